"""The SymPy evaluator, with letters for a question's variables. It gives an expression's key."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from sympy.printing.latex import greek_letters_set
from sympy.printing.str import StrPrinter

from quizgen.formula.arithmetic import Floats, Value
from quizgen.formula.exact import BINARY, ExactArithmetic
from quizgen.formula.exact_numbers import LONGEST, Expr, has_letter, length
from quizgen.formula.limits import Refusal, check_time

_UNARY = {name: getattr(sympy, name) for name in ("exp", "log", "sqrt", "sin", "cos")}
_NO_LETTERS = (
    "does to a variable what cannot be done to a letter. With variables, use only "
    "+ - * / ** @, sum, mean, prod, dot, norm, sqrt, exp, log, log2, sin, cos, sigmoid and softmax"
)


def letter(index: int, name: str, *, positive: bool) -> Value:
    """SymPy sorts by name, so the index makes the key list variables as the question does."""
    symbol = sympy.Symbol(f"{index:02d} {name}", **{"positive" if positive else "real": True})
    return np.asarray(symbol, dtype=object)


def has_letters(*values: Value) -> bool:
    return any(x.dtype == object and any(map(has_letter, x.flat)) for x in values)


def name_tex(name: str) -> str:
    r"""d_k as it is; d_model as d_{\text{model}}; tau as \tau."""
    base, _, index = name.partition("_")
    if base in greek_letters_set or re.fullmatch("Gamma|Delta|Theta|Lambda|Sigma|Phi|Omega", base):
        base = f"\\{base}"
    elif len(base) > 1:
        base = rf"\text{{{base}}}"
    if len(index) > 1:
        index = f"{{{index}}}" if index.isdigit() else rf"{{\text{{{index}}}}}"
    return f"{base}_{index}" if index else base


def letter_names(x: Expr) -> dict[Expr, str]:
    """The TeX for each letter in `x`."""
    return {symbol: name_tex(_name(symbol)) for symbol in x.free_symbols}


@lru_cache(maxsize=1024)
def as_typed(x: Expr) -> str:
    """Such as "4*d^2 + ln(n)"."""
    functions = {type(call) for call in x.atoms(sympy.Function)}
    if not functions <= {*_UNARY.values()} or x.has(sympy.oo, -sympy.oo, sympy.nan, sympy.Float):
        raise Refusal("is an expression that a student could not type. Make it simpler")
    return str(_Typed().doprint(x)).replace("**", "^")


def _name(symbol: Expr) -> str:
    return str(symbol.name.partition(" ")[2])


class _Typed(StrPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Expr) -> str:
        return _name(symbol)

    def _print_log(self, call: Expr) -> str:
        return f"ln({self._print(call.args[0])})"

    def _print_Exp1(self, _: Expr) -> str:
        return "exp(1)"


def _each(function: Callable[..., Expr], *values: Any) -> Value:
    def short(*cells: Expr) -> Expr:
        check_time()
        result = function(*cells)
        if length(result) > LONGEST:
            raise Refusal("makes an expression that is too long to print")
        return result

    return np.asarray(np.frompyfunc(short, len(values), 1)(*values), dtype=object)


class SymbolicArithmetic(ExactArithmetic):
    """What holds no letter is worked out as ever."""

    def floats(self, x: Value) -> Floats:
        if has_letters(x):
            raise Refusal(_NO_LETTERS)
        return super().floats(x)

    def exceeds(self, x: Value, limit: float) -> bool:
        return not has_letters(x) and super().exceeds(x, limit)

    def binary(self, operator: str, a: Value, b: Value) -> Value:
        if not has_letters(a, b):
            return super().binary(operator, a, b)
        return _each((BINARY | {"**": sympy.Pow})[operator], a, b)

    def unary(self, function: str, x: Value) -> Value:
        if not has_letters(x):
            return super().unary(function, x)
        if function not in _UNARY:
            raise Refusal(_NO_LETTERS)
        return _each(_UNARY[function], x)

    def matmul(self, a: Value, b: Value) -> Value:
        return _each(sympy.Add, a @ b) if has_letters(a, b) else super().matmul(a, b)

    def sum(self, x: Value, axis: int | None) -> Value:
        return _each(sympy.Add, x.sum(axis)) if has_letters(x) else super().sum(x, axis)

    def softmax(self, x: Value) -> Value:
        if not has_letters(x):
            return super().softmax(x)
        powers = self.unary("exp", x)
        return self.binary("/", powers, self.sum(powers, -1)[..., None])

    def round(self, x: Value, places: int) -> Value:
        if has_letters(x):
            raise Refusal(_NO_LETTERS)
        return super().round(x, places)

    def settle(self, x: Value) -> Value:
        return x if has_letters(x) else super().settle(x)


SYMBOLIC = SymbolicArithmetic()
