"""What a kind of answer hands to the code that prints, scans or exports it.

A `Room` never holds an answer, so it may go on a handout. `Final` and `Sign` are for keys.
"""

from dataclasses import dataclass
from typing import Literal

from quizgen.problem.model import Part

# What goes in a box. "digits" and "decimals" come with `Boxes.places`.
Precision = Literal[
    "decimals",  # to so many decimals; with none, to a whole number
    "digits",  # to so many significant digits
    "exact",  # a whole number or a fraction
    "worked out",  # the same, and "sqrt(64)" does not count for 8
    "any",  # any answer that fits
    "bits",  # 1 or 0
    "sizes",  # whole numbers
    "expression",  # in terms of `Boxes.variables`
]
Item = tuple[str, str]  # a letter, and Markdown with TeX


@dataclass(frozen=True)
class Boxes:
    """A grid of boxes, each for a number; or one long box for an expression."""

    rows: int
    columns: int
    precision: Precision
    places: int = 0
    width: Literal["narrow", "wide", "line"] = "wide"
    bracketed: bool = False  # as a matrix is
    between: str = ""  # plain text between the boxes of a row
    symbol: str = ""  # TeX for what stands before the "="
    unit: str = ""  # plain text
    row_labels: tuple[str, ...] = ()  # plain text
    column_labels: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # TeX

    @property
    def fractions(self) -> bool:
        """Whether a box must be tall enough for a stacked fraction."""
        return self.precision in ("exact", "worked out", "any", "expression")


@dataclass(frozen=True)
class Options:
    """Lettered options to tick."""

    items: tuple[Item, ...]
    many: bool


@dataclass(frozen=True)
class Letters:
    """Lettered items, and boxes that take one letter each. The boxes count as one row."""

    items: tuple[Item, ...]
    count: int  # of boxes
    prompts: tuple[str, ...] = ()  # Markdown beside each box; without any, first to last
    repeats: bool = False  # whether a letter may be used more than once


@dataclass(frozen=True)
class Lines:
    """Room to write in words, or to draw in."""

    draw: bool = False


Room = Boxes | Options | Letters | Lines


@dataclass(frozen=True)
class Final:
    """The right answer. The fields that are set follow from the part's `Room`."""

    text: str = ""  # all but Lines: plain text, with the unit; a matrix is in aligned lines
    tex: str = ""  # Boxes: without the unit
    cells: tuple[tuple[str, ...], ...] = ()  # Boxes: plain text for each box
    accepts: str = ""  # Boxes and Letters: a few words for the marker, such as "accept ±0.01"
    letters: tuple[str, ...] = ()  # Options: those to tick. Letters: one for each box
    prose: str = ""  # Lines: the model answer


@dataclass(frozen=True)
class Sign:
    """What a mistake puts on a paper, in brief and in plain text."""

    entries: tuple[str, ...]
    row: str = ""  # where they stand, such as "row 2", if they are only part of the answer
    tex: str = ""  # the same, where it reads better as maths


def items(part: Part) -> tuple[Item, ...]:
    return tuple((option.letter, option.text) for option in part.options)
