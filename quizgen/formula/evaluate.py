"""Working out one formula with either arithmetic.

A class's papers run the same formula thousands of times. So its tree is walked once, and each node
becomes a small function that calls those of the nodes below it.
"""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np

from quizgen.formula.arithmetic import (
    Arithmetic,
    Value,
    binary,
    broadcast,
    compare,
    described,
    is_truth,
    negative,
    stack,
    truth,
)
from quizgen.formula.chance import CHANCE
from quizgen.formula.checks import CHECKS
from quizgen.formula.functions import FUNCTIONS
from quizgen.formula.limits import MAX_AXES, MAX_HELD, MAX_LETTERS, RUNNING, Clock, Refusal, fit
from quizgen.formula.sampler import Sampler
from quizgen.formula.syntax import CONSTANTS, SIGNS, Formula

Code = Callable[["Evaluator"], Any]


@dataclass(slots=True)
class Evaluator:
    """The formula must use only the names in `values`, and only functions allowed in its place."""

    m: Arithmetic
    values: Mapping[str, Value]
    clock: Clock
    sampler: Sampler | None = None

    @np.errstate(all="ignore")
    def run(self, formula: Formula, node: ast.expr) -> Value:
        """The value of a node of `formula`, such as its whole tree."""
        outer = RUNNING.set(self.clock)
        try:
            self.clock.check()
            return self.m.settle(_compiled(node)(self))
        except Refusal as refusal:
            raise formula.error(refusal) from None
        except (ValueError, IndexError, TypeError, ArithmeticError) as error:  # NumPy's refusals
            raise formula.error(f"cannot be worked out: {error}") from None
        finally:
            RUNNING.reset(outer)

    def checked(self, operation: Code) -> Value:
        """The result of `operation`, if it is within the limits."""
        result = np.asarray(operation(self))
        fit(result.shape)
        if result.size > 16:
            if result.dtype.kind == "U" and result.nbytes > 4 * MAX_LETTERS:
                raise Refusal(f"makes words of more than {MAX_LETTERS:,} characters in all")
            self.clock.check()
        return result

    def each(self, items: Iterable[Code]) -> list[Value]:
        """The values of a list's items, or of a call's arguments."""
        values, held = [], 0
        for item in items:
            values.append(value := item(self))
            held += value.nbytes // 8  # a long word counts as several entries
            if held > MAX_HELD:
                raise Refusal(f"lists values of more than {MAX_HELD:,} entries in all")
        self.clock.check()
        return values


def _code(node: ast.expr) -> Code:
    if isinstance(node, ast.Name):
        name = node.id
        return (lambda e: e.m.constant(name)) if name in CONSTANTS else lambda e: e.values[name]
    if _is_literal(node):
        return lambda e: _literal(e.m, node)
    operation = _operation(node)
    return lambda e: e.checked(operation)


_compiled = lru_cache(maxsize=512)(_code)


def _is_literal(node: ast.expr) -> bool:
    """Such as 2, -1 or [[1, 0], [0, 1]], which is the same in every draw."""
    if isinstance(node, ast.List | ast.Tuple):
        return all(map(_is_literal, node.elts))
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


@lru_cache(maxsize=1024)
def _literal(m: Arithmetic, node: ast.expr) -> Value:
    return Evaluator(m, {}, RUNNING.get()).checked(_operation(node))


def _operation(node: ast.expr) -> Code:
    match node:
        case ast.Constant(value=bool() | str() as plain):
            return lambda e: plain
        case ast.Constant(value=int() | float() as number):
            return lambda e: _number(e.m, repr(number))
        case ast.BinOp(left=left, op=op, right=right):
            sign, a, b = SIGNS[type(op)], _code(left), _code(right)
            return lambda e: binary(e.m, sign, a(e), b(e))
        case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords):
            named = {str(keyword.arg): _code(keyword.value) for keyword in keywords}
            return partial(_call, name, [*map(_code, args)], named)
        case ast.List(elts=nodes) | ast.Tuple(elts=nodes):
            if all(isinstance(x, ast.Constant) and type(x.value) is int for x in nodes):
                return lambda e: e.m.integers(np.array(ast.literal_eval(node), dtype=object))
            items = [*map(_code, nodes)]
            return lambda e: stack(e.m, e.each(items))
        case ast.UnaryOp(op=op, operand=operand):
            unary, x = _UNARY[type(op)], _code(operand)
            return lambda e: unary(e.m, x(e))
        case ast.BoolOp(op=op, values=nodes):
            items = [*map(_code, nodes)]
            return lambda e: _joined(e.each(items), either=isinstance(op, ast.Or))
        case ast.Compare(left=left, ops=ops, comparators=rest):
            return partial(_compare, [SIGNS[type(op)] for op in ops], [*map(_code, [left, *rest])])
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return partial(_either, _code(test), _code(body), _code(otherwise))
        case ast.Subscript(value=whole, slice=index):
            nodes = index.elts if isinstance(index, ast.Tuple) else [index]
            return partial(_subscript, _code(whole), [*map(_index, nodes)])
    raise Refusal('has "None" or ":" outside square brackets')


_UNARY: dict[type, Callable[[Arithmetic, Value], Value]] = {
    ast.Not: lambda m, x: ~truth(x),
    ast.USub: negative,
    ast.UAdd: Arithmetic.numeric,
}


@lru_cache(maxsize=1024)  # many formulas hold the same few numbers
def _number(m: Arithmetic, digits: str) -> Value:
    return m.number(Fraction(digits))  # 0.1 is one tenth


def _call(name: str, args: list[Code], keywords: dict[str, Code], e: Evaluator) -> Any:
    named = dict(zip(keywords, e.each(keywords.values()), strict=True)) if keywords else {}
    if name in CHANCE:
        return call(name, partial(CHANCE[name], e.sampler, e.m), e.each(args), named)
    return call(name, partial(FUNCTIONS.get(name) or CHECKS[name], e.m), e.each(args), named)


def call(name: str, function: Any, args: list[Value], named: dict[str, Value]) -> Any:
    """Call a function of the language. If the arguments do not suit it, say what it takes."""
    try:
        return function(*args, **named)
    except TypeError:
        signature = inspect.signature(function)
        try:
            signature.bind(*args, **named)
        except TypeError as error:
            takes = ", ".join(
                p.name + ("" if p.default is p.empty else "=…")
                for p in signature.parameters.values()
            )
            raise Refusal(f"calls {name} wrongly ({error}). It is {name}({takes})") from None
        raise


def _compare(signs: list[str], operands: list[Code], e: Evaluator) -> Value:
    sides = e.each(operands)
    return _joined([*map(partial(compare, e.m), signs, sides, sides[1:])])


def _joined(conditions: list[Value], *, either: bool = False) -> Value:
    broadcast(*conditions)
    result = truth(conditions[0])
    for condition in conditions[1:]:
        result = result | truth(condition) if either else result & truth(condition)
    return result


def _either(test: Code, body: Code, otherwise: Code, e: Evaluator) -> Any:
    condition = truth(test(e))
    if condition.ndim:
        raise Refusal('has several truth values after "if". Use "where" or "all"')
    return body(e) if condition else otherwise(e)


def _subscript(code: Code, indices: list[Code], e: Evaluator) -> Any:
    whole = code(e)
    if len(indices) > 2 * MAX_AXES:
        raise Refusal(f"has {len(indices):,} indices for {described(whole)}")
    items = [index(e) for index in indices]
    try:
        if lists := [item for item in items if isinstance(item, np.ndarray)]:
            broadcast(*(item for item in lists if not is_truth(item)))
            # They can make a larger value, so try a stand-in whose entries take no memory.
            fit(np.empty(whole.shape, dtype=[])[(*items, ...)].shape)
        return whole[(*items, ...)]
    except IndexError as error:
        raise Refusal(
            f"has an index that does not fit {described(whole)} ({error}). Counting starts at 0"
        ) from None


def _index(node: ast.expr) -> Code:
    match node:
        case ast.Constant(value=None):
            return lambda e: None
        case ast.Slice(lower=lower, upper=upper, step=step):
            ends = [_code(end) if end else None for end in (lower, upper, step)]
            return lambda e: slice(*(end and e.m.whole(end(e), "a slice") for end in ends))
    code = _code(node)
    return lambda e: _as_index(e.m, code(e))


def _as_index(m: Arithmetic, x: Value) -> Value | int:
    if not x.ndim:
        return m.whole(x, "an index")
    return x if is_truth(x) else m.wholes(x, "an index")
