"""The letters that stand for a question's variables, and how they are printed and typed."""

import re
from functools import lru_cache

import numpy as np
import sympy
from sympy.printing.latex import greek_letters_set
from sympy.printing.str import StrPrinter

from quizgen.formula.arithmetic import Value
from quizgen.formula.exact_numbers import Expr
from quizgen.formula.limits import Refusal

_TYPABLE = {sympy.exp, sympy.log, sympy.sin, sympy.cos}


def letter(index: int, name: str, *, positive: bool) -> Value:
    """SymPy sorts by name, so the index makes the key list variables as the question does."""
    symbol = sympy.Symbol(f"{index:02d} {name}", **{"positive" if positive else "real": True})
    return np.asarray(symbol, dtype=object)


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
    if not functions <= _TYPABLE or x.has(sympy.oo, -sympy.oo, sympy.nan, sympy.Float):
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
