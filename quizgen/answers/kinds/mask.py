"""A grid of 1s and 0s. Its twin is templates/practice/kinds/mask.js."""

import re
from fractions import Fraction

import numpy as np

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.credit import floats_of
from quizgen.answers.kinds.base import Samples
from quizgen.answers.kinds.matrix import Matrix
from quizgen.answers.reading import Number, Reading
from quizgen.answers.splitting import unwrap
from quizgen.formula.working import Change
from quizgen.problem.model import Part

NOT_A_MASK = "Give 1 or 0 for each cell."
TRUTHS = {"1": ("true", "t", "yes", "✓", "✔"), "0": ("false", "f", "no", "✗", "✘", "x", "*")}


class Mask(Matrix):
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
        raise UnreadableError(NOT_A_MASK)

    def changes(self, reading: Reading, part: Part) -> dict[str, Change]:
        return {part.step: floats_of(reading).reshape(np.shape(part.answer)).astype(bool)}

    def samples(self, part: Part) -> Samples:
        key = part.printed
        return Samples(
            right=(key, key.replace(" ", ""), key.replace("1", "True").replace("0", "False")),
            wrong=() if part.accept else (key.translate(str.maketrans("01", "10")),),
            unreadable=("no idea?", f"2{key[1:]}"),
        )
