"""A trace: the lines that work out one entry, and what they read their numbers from."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from quizgen.bank.notes import Frozen
from quizgen.tracing.notation import TEX, TEXT, TermFormat
from quizgen.tracing.terms import CellAddress, Index, Term, is_close

LineAction = Literal["dot", "exp", "sum", "share", "copy", "masked", "stated", "arithmetic"]


class TraceInput(Frozen):
    """A given or an earlier answer."""

    name: str  # in the question's file
    symbol: str  # TeX; empty if the question shows it without one
    part: str  # the label of the part that asks for it; empty for a given
    shape: tuple[int, ...]


@dataclass(frozen=True)
class TraceLine:
    """One sum to do. Its result follows from its numbers as they are written."""

    left: Term
    result: Term
    value: float  # unrounded
    action: LineAction
    step: str  # the step of the question that it belongs to

    @property
    def cells(self) -> tuple[CellAddress, ...]:
        """The entries of givens and earlier answers that it uses."""
        return tuple(dict.fromkeys(term.source for term in self.left.walk() if term.source))

    @property
    def text(self) -> str:
        return self.write(TEXT)

    @property
    def tex(self) -> str:
        return self.write(TEX)

    @property
    def is_bare(self) -> bool:
        """Whether it only names a number, as "1 / 3 = 1/3" would."""
        return len({TEXT.write(side).replace(" ", "") for side in (self.left, self.result)}) == 1

    def relation(self, notation: TermFormat) -> str:
        left, result = self.left.value, self.result.value
        vanishes = self.left.operation == "exp" and left > result == 0
        return notation.signs["=" if is_close(left, result) and not vanishes else "≈"]

    def write(self, notation: TermFormat) -> str:
        left, result = notation.write(self.left), notation.write(self.result)
        return left if self.is_bare else f"{left} {self.relation(notation)} {result}"


@dataclass(frozen=True)
class Trace:
    part: str  # its label
    at: Index  # the entry, counted from 0: (), (entry,) or (row, column)
    lines: tuple[TraceLine, ...]  # the last gives the entry
    sources: tuple[TraceInput, ...]  # in the order of their first use

    @property
    def is_worked(self) -> bool:
        """Whether it says more than the answer does."""
        return self.lines[-1].action != "stated"


class Parting(NamedTuple):
    """Where a wrong way leaves the right one."""

    line: int  # the index of the first line of the right trace that the wrong way does not reach
    instead: TraceLine | None  # what the wrong way does there; None if it leaves the line out


def find_parting(right: Trace, wrong: Trace) -> Parting | None:
    """Compare two traces of one entry, line by line. None if they end alike."""
    if is_close(right.lines[-1].value, wrong.lines[-1].value):
        return None

    def alike(a: TraceLine, b: TraceLine) -> bool:
        return is_close(a.value, b.value) and (a.step == b.step or a.text == b.text)

    def missing(lines: tuple[TraceLine, ...], others: tuple[TraceLine, ...]) -> list[TraceLine]:
        return [x for x in lines if not any(alike(x, other) for other in others)]

    skipped, added = missing(right.lines, wrong.lines), missing(wrong.lines, right.lines)
    line = right.lines.index(skipped[0]) if skipped else len(right.lines) - 1
    step = right.lines[line].step
    if all(later.step != step for later in right.lines[line + 1 :]):  # then compare its results
        added = [x for x in added if x.step == step][-1:] or added
    return Parting(line, added[0] if added else None)
