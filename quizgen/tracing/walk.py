"""Walking back from one entry through the formulas, as far as the givens and earlier answers."""

import ast
import copy
import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from quizgen.formula.arithmetic import Value
from quizgen.formula.syntax import Formula
from quizgen.formula.working import Working
from quizgen.tracing.terms import OPERATIONS, CellAddress, Index, Term, apply

MAX_OPERANDS = 40  # a longer sum is stated, and not written out
MAX_DEPTH = 80  # operations behind an entry; likewise
MAX_TERMS = 20_000  # for one answer; likewise
LARGE_SCORE = 20  # beyond it, softmax subtracts the largest score first

_OPERATORS: dict[type, str] = {
    **{ast.Add: "sum", ast.Sub: "-", ast.Mult: "product", ast.Div: "/"},
    **{ast.Pow: "**", ast.Mod: "mod"},
}
_ENTRYWISE = {"maximum": "max", "minimum": "min"}
_REDUCTIONS = {"sum": "sum", "mean": "sum", "norm": "sum", "prod": "product"}
_REDUCTIONS |= {"max": "max", "min": "min"}
# Functions that only move entries, and how many of their first arguments hold those entries.
_MOVES = {"transpose": 1, "reshape": 1, "diag": 1, "interleave": 2, "concat": None}
_ZERO, _ONE, _TWO = Term(0), Term(1), Term(2)


class Walker:
    """Builds terms. An operation that it does not know gives a plain number."""

    def __init__(self, working: Working, steps: Mapping[str, Formula], sources: Collection[str]):
        """`steps` are walked through. A number that is read from `sources` remembers its cell."""
        self.working, self.steps, self.sources = working, steps, sources
        self._values: dict[ast.expr, Value] = {}
        self._terms: dict[tuple[object, ...], Term] = {}
        self._depth = 0

    def entry(self, name: str, at: Index) -> Term:
        """Return the term for one entry of a named value."""
        if name not in self.steps:
            source = CellAddress(name, at) if name in self.sources else None
            return Term(float(self.working[name][at]), source=source)
        if (name, at) not in self._terms:
            term = self._term(name, self.steps[name].tree, at)
            if term.operands and not term.line:
                term = replace(term, line=CellAddress(name, at))
            self._terms[name, at] = term
        return self._terms[name, at]

    def _value(self, step: str, node: ast.expr) -> Value:
        if node not in self._values:
            self._values[node] = self.working.evaluate(self.steps[step], node)
        return self._values[node]

    def _term(self, step: str, node: ast.expr, at: Index) -> Term:
        """Return the term for an entry of a node. `at` may index a value it is broadcast to."""
        value = self._value(step, node)
        own = at[len(at) - value.ndim :]
        at = tuple(i % size for i, size in zip(own, value.shape, strict=True))
        if (step, node, at) not in self._terms:
            self._depth += 1
            within = self._depth <= MAX_DEPTH and len(self._terms) <= MAX_TERMS
            term, number = self._operation(step, node, at) if within else None, float(value[at])
            self._depth -= 1
            agrees = term and math.isclose(term.value, number, rel_tol=1e-9, abs_tol=1e-9)
            self._terms[step, node, at] = term if term and agrees else Term(number)
        return self._terms[step, node, at]

    def _operation(self, step: str, node: ast.expr, at: Index) -> Term | None:
        def terms(*nodes: ast.expr) -> list[Term]:
            return [self._term(step, each, at) for each in nodes]

        match node:
            case ast.Name(id=name) if name in self.working.formulas:
                return self.entry(name, at)
            case ast.UnaryOp(op=ast.USub(), operand=x) if not isinstance(x, ast.Constant):
                [term] = terms(x)
                return None if math.isinf(term.value) else apply("negative", term)
            case ast.BinOp(left=a, op=ast.MatMult(), right=b):
                return self._dot(step, a, b, at)
            case ast.BinOp(left=a, op=ast.FloorDiv(), right=b):
                return apply("floor", apply("/", *terms(a, b)))
            case ast.BinOp(left=a, op=op, right=b):
                return apply(_OPERATORS[type(op)], *terms(a, b))
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return self._term(step, items[at[0]], at[1:])
            case ast.IfExp(test=test, body=a, orelse=b):
                return terms(a if self._value(step, test) else b)[0]
            case ast.Subscript(value=whole):
                return self._moved(step, node, (whole,), at)
            case ast.Call(func=ast.Name(id=name), args=[_, *_] as args) if name in _MOVES:
                return self._moved(step, node, tuple(args[: _MOVES[name]]), at)
            case ast.Call(func=ast.Name(id=name), args=[x, *rest], keywords=named):
                if name not in (*_REDUCTIONS, "cumsum"):
                    return self._call(step, name, [x, *rest], at)
                axes = [int(self._value(step, a)) for a in (*rest, *(k.value for k in named))]
                return self._reduction(step, name, x, axes[0] if axes else None, at)
        return None

    def _call(self, step: str, name: str, args: list[ast.expr], at: Index) -> Term | None:
        def term(node: ast.expr) -> Term:
            return self._term(step, node, at)

        match name, args:
            case "where", [ast.Compare(left=x, ops=[ast.Gt()], comparators=[low]), a, b] if (
                ast.dump(x) == ast.dump(a) and ast.dump(low) == ast.dump(b)
            ):
                return apply("max", term(b), term(a))
            case "where", [condition, a, b]:
                return term(a if term(condition).value else b)
            case "round", [x, *_]:  # this holds only where rounding changes nothing
                return term(x)
            case "relu", [x]:
                return apply("max", _ZERO, term(x))
            case "sigmoid", [x]:
                power = apply("exp", apply("negative", term(x)))
                return apply("/", _ONE, apply("sum", _ONE, power))
            case "dot", [a, b]:
                return self._dot(step, a, b, at)
            case "outer", [a, b] if self._value(step, a).ndim == self._value(step, b).ndim == 1:
                return apply("product", self._term(step, a, at[:1]), self._term(step, b, at[1:]))
            case "sort", [x] if row := self._along(step, x, -1, at[:-1]):
                return sorted(row, key=lambda each: each.value)[at[-1]]
            case "softmax", [x] if row := self._along(step, x, -1, at[:-1]):
                return _softmax(row, CellAddress(step, at))
            case "entropy", [x] if row := self._along(step, x, -1, at):
                products = [apply("product", p, apply("log", p)) for p in row if p.value]
                return apply("negative", apply("sum", *products))
        operation = _ENTRYWISE.get(name, name)
        return apply(operation, *map(term, args)) if operation in OPERATIONS else None

    def _along(self, step: str, node: ast.expr, axis: int | None, at: Index) -> list[Term]:
        """Return the entries along an axis, or all if it is None. `at` indexes the other axes."""
        shape = self._value(step, node).shape
        if axis is None:
            places = list(np.ndindex(shape))
        else:
            axis %= len(shape)
            places = [(*at[:axis], i, *at[axis:]) for i in range(shape[axis])]
        return [self._term(step, node, i) for i in places] if len(places) <= MAX_OPERANDS else []

    def _dot(self, step: str, a: ast.expr, b: ast.expr, at: Index) -> Term | None:
        left, right = self._value(step, a).ndim, self._value(step, b).ndim
        batch = at[: len(at) - (left > 1) - (right > 1)]
        i, j = at[len(batch) :][: left > 1], at[-1:][: right > 1]
        row = self._along(step, a, -1, (*batch[len(batch) + 2 - left :], *i))
        column = self._along(step, b, -min(right, 2), (*batch[len(batch) + 2 - right :], *j))
        products = [apply("product", x, y) for x, y in zip(row, column, strict=True)]
        return apply("sum", *products, line=CellAddress(step, at)) if products else None

    def _reduction(
        self, step: str, name: str, x: ast.expr, axis: int | None, at: Index
    ) -> Term | None:
        if name == "cumsum":
            axis = (-1 if axis is None else axis) % len(at)
            entries = self._along(step, x, axis, at[:axis] + at[axis + 1 :])[: at[axis] + 1]
        else:
            entries = self._along(step, x, axis, at)
        if not entries:
            return None
        line = CellAddress(step, at)
        if name == "norm":
            return apply("sqrt", apply("sum", *(apply("**", x, _TWO) for x in entries)), line=line)
        if name == "mean":
            return apply("/", apply("sum", *entries), Term(len(entries)), line=line)
        return apply(_REDUCTIONS.get(name, "sum"), *entries, line=line)

    def _moved(
        self, step: str, node: ast.expr, inputs: tuple[ast.expr, ...], at: Index
    ) -> Term | None:
        """Find where an entry came from, by making the same move on serial numbers."""
        serials = {}
        places: list[tuple[ast.expr, Index]] = []
        for number, each in enumerate(inputs):
            value = self._value(step, each)
            serials[f"#{number}"] = len(places) + 1.0 + np.arange(value.size).reshape(value.shape)
            places += [(each, index) for index in np.ndindex(value.shape)]
        moved = self.working.evaluate(self.steps[step], _on_serials(node, len(inputs)), serials)
        return self._term(step, *places[int(moved[at]) - 1]) if moved[at] else None


@lru_cache(maxsize=1024)
def _on_serials(node: ast.expr, count: int) -> ast.expr:
    """Return a subscript or a call with the names #0, #1, … in place of its first inputs."""
    changed = copy.copy(node)
    if isinstance(changed, ast.Subscript):
        changed.value = ast.Name("#0")
    elif isinstance(changed, ast.Call):
        changed.args = [*(ast.Name(f"#{n}") for n in range(count)), *changed.args[count:]]
    return changed


def _softmax(scores: list[Term], entry: CellAddress) -> Term:
    step, (*row, column) = entry
    largest = apply("max", *scores, line=entry)
    if abs(largest.value) > LARGE_SCORE:
        scores = [apply("-", score, largest) for score in scores]
    powers = [apply("exp", x, line=CellAddress(step, (*row, i))) for i, x in enumerate(scores)]
    return apply("/", powers[column], apply("sum", *powers, line=entry), line=entry)
