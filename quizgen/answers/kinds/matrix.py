"""Vectors and matrices. Each class has a twin in templates/practice/kinds/."""

import re
from fractions import Fraction

import numpy as np

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.compare import has_shape_of
from quizgen.answers.kinds.number import GAP, OneNumber
from quizgen.answers.numerals import in_lower_case
from quizgen.answers.reading import (
    Number,
    Numbers,
    Reading,
    bare,
    normalise,
    unit_of,
    without_units,
)
from quizgen.answers.splitting import Grid, grids, unwrap
from quizgen.formula.working import Change
from quizgen.problem.model import Part, cells

UNCLEAR_MATRIX = (
    "This can be read in two ways. Use points for decimals, and spaces between numbers."
)
PLAIN_GRID = re.compile(r"-?([0-9./]+|inf)(;? -?([0-9./]+|inf))*")
LEFT_EMPTY = re.compile(r"(?<![^\s,;(\[])\?(?![^\s,;)\]])")
TRUTHS = {"1": ("true", "t", "yes", "✓", "✔"), "0": ("false", "f", "no", "✗", "✘", "x", "*")}


class Matrix(OneNumber):
    has_gaps = True  # whether "?" may stand for a cell that was left empty

    def read(self, text: str, part: Part) -> Reading:
        if " " not in part.printed:
            return super().read(text, part)
        return Reading(self._cut(text, part)[1])

    def written(self, typed: str, part: Part) -> list[list[str]]:
        if " " not in part.printed:
            return [[typed]]
        if PLAIN_GRID.fullmatch(typed) and has_shape_of(cells(typed), part.printed):
            return cells(typed)
        grid = self._cut(normalise(typed), part)[0]
        return [["?" if x == GAP and "?" in typed else x for x in row] for row in grid]

    def spaced(self, text: str) -> str:
        """The text with this kind's own separators made spaces."""
        return text

    def _cut(self, text: str, part: Part) -> tuple[Grid, Numbers]:
        key = cells(part.printed)
        height, width = len(key), len(key[0])
        unit = unit_of(part)
        text = self.spaced(without_units(bare(in_lower_case(text), unit), unit))
        if self.has_gaps and GAP not in part.printed.replace("-inf", ""):
            text = LEFT_EMPTY.sub(GAP, text)
        readings: list[tuple[Grid, Numbers]] = []
        failure = UnreadableError(_shape_wanted(height, width))
        for grid in grids(text, height, width):
            try:
                readings.append((grid, tuple(tuple(self.cell(x, part) for x in r) for r in grid)))
            except UnreadableError as error:
                if not any(" " in x for row in grid for x in row):  # else the shape is at fault
                    failure = error
        if not readings:
            raise failure
        if any(numbers != readings[0][1] for _, numbers in readings[1:]):
            raise UnreadableError(UNCLEAR_MATRIX)
        return readings[-1]


class Mask(Matrix):
    """A grid of 1s and 0s."""

    has_gaps = False

    def read_quickly(self, typed: str, part: Part) -> Reading | None:
        if not set(typed.replace(";", "").split()) <= {"0", "1"}:
            return None
        return super().read_quickly(typed, part)

    def spaced(self, text: str) -> str:
        """Put spaces between digits that were typed together, as in 110; 111."""
        return re.sub(r"(?<![0-9.,])[01]{2,}(?![0-9.,])", lambda row: " ".join(row[0]), text)

    def cell(self, text: str, part: Part) -> Number:
        text = unwrap(text)
        for digit, words in TRUTHS.items():
            if text in words or re.fullmatch(rf"{digit}(\.0*)?", text):
                return Number(Fraction(digit), 0)
        raise UnreadableError("Give 1 or 0 for each cell.")

    def changes(self, reading: Reading, part: Part) -> dict[str, Change]:
        return {part.step: reading.floats.reshape(np.shape(part.answer)).astype(bool)}


class TensorShape(Matrix):
    """The sizes of a tensor, as in 2 × 8 × 64."""

    def spaced(self, text: str) -> str:
        return re.sub(r"[x*·,]|by", " ", text)


def _shape_wanted(height: int, width: int) -> str:
    if min(height, width) == 1:
        return f"Give {height * width} numbers, with spaces between them."
    return (
        f"Give {height} rows of {width} numbers, with spaces between numbers "
        "and a semicolon between rows."
    )
