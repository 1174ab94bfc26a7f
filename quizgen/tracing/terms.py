"""The arithmetic behind one entry, as a tree of single numbers."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

Index = tuple[int, ...]

OPERATIONS: dict[str, Callable[..., float]] = {
    "sum": lambda *numbers: sum(numbers),
    "product": lambda *numbers: math.prod(numbers),
    "max": lambda *numbers: max(numbers),
    "min": lambda *numbers: min(numbers),
    "-": operator.sub,
    "/": operator.truediv,
    "fraction": operator.truediv,  # written as one number
    "**": math.pow,
    "mod": operator.mod,
    "negative": operator.neg,
    "abs": abs,
    "floor": lambda x: math.floor(round(x, 11)),
    "ceil": lambda x: math.ceil(round(x, 11)),
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "sqrt", "sin", "cos", "tanh")},
}


class CellAddress(NamedTuple):
    """An entry of a given or of a step. Its index counts from 0."""

    name: str
    at: Index


@dataclass(frozen=True, eq=False, slots=True)
class Term:
    """A number, or one of `OPERATIONS` on other terms."""

    value: float
    operation: str = "number"
    operands: tuple["Term", ...] = ()
    source: CellAddress | None = None  # the given or earlier answer that it is read from
    line: CellAddress | None = None  # if it gets a line of its own, the entry that is worked on
    digits: str = ""  # how a number is written, once that is settled

    def walk(self) -> Iterator["Term"]:
        """Yield this term and all below it, from left to right."""
        yield self
        for operand in self.operands:
            yield from operand.walk()


def apply(operation: str, *operands: Term, line: CellAddress | None = None) -> Term:
    """Return the term for an operation. Its value is NaN where the operation has none."""
    if len(operands) == 1 and operation in ("sum", "product", "max", "min"):
        return operands[0]
    if operation == "negative" == operands[0].operation:
        return operands[0].operands[0]
    try:
        value = float(OPERATIONS[operation](*(operand.value for operand in operands)))
    except (ArithmeticError, ValueError):
        value = math.nan
    return Term(value, operation, operands, line=line)


def is_close(a: float, b: float) -> bool:
    """Whether two numbers differ only by the error of floating point."""
    return math.isclose(a, b, rel_tol=1e-13, abs_tol=1e-13)
