"""One number. Its twin is templates/practice/kinds/number.js."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain

import numpy as np

from quizgen.answers import compare
from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.credit import GAP, Earned, credit_cells, is_trivial
from quizgen.answers.kinds.base import AnswerKind
from quizgen.answers.numerals import COMMON, common_number, in_lower_case, read_number
from quizgen.answers.reading import MAX_CELL_LENGTH, Number, Reading, bare, unit_of
from quizgen.answers.reworking import CarriedForward, became_trivial, numbers_going_on
from quizgen.formula.arithmetic import Floats
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Change, Working
from quizgen.problem import answers
from quizgen.problem.model import Part, Problem, cells

IN_UNITS = {
    "million": "Give this in millions: 2.5 for 2,500,000.",
    "billion": "Give this in billions: 2.5 for 2,500,000,000.",
}
WRITTEN_OUT = 100_000  # a count of millions from here up is surely the whole number
NEAR = 0.2  # of the key's largest entry
NEAR_A_WHOLE_NUMBER = 2
MAX_SIGNS = 100  # how many entries are tried with the wrong sign


class OneNumber(AnswerKind):
    """One number. Its rules for credit and follow-through hold for matrices too."""

    def read_quickly(self, typed: str, part: Part) -> Reading | None:
        if part.unit in IN_UNITS or len(typed) > MAX_CELL_LENGTH or not COMMON.fullmatch(typed):
            return None
        return Reading(((common_number(typed),),))

    def read(self, text: str, part: Part) -> Reading:
        number = self.cell(bare(in_lower_case(text), unit_of(part)), part)
        short_key = not re.search(r"(?<![0-9./])[0-9]{5}", part.printed)
        if part.unit in IN_UNITS and short_key and WRITTEN_OUT <= number.value < math.inf:
            raise UnreadableError(IN_UNITS[part.unit])
        return Reading(((number,),))

    def cell(self, text: str, part: Part) -> Number:
        return read_number(text, part)

    def credit(self, reading: Reading, printed: str, part: Part) -> Earned:
        return credit_cells(reading, printed, part)

    def matches(self, reading: Reading, printed: str, part: Part) -> bool:
        return compare.all_match(reading, printed, part)

    def distance(self, reading: Reading, printed: str) -> Fraction:
        pairs = zip(chain(*reading.cells), chain(*cells(printed)), strict=True)
        finite = ((x.value, key) for x, key in pairs if isinstance(x.value, Fraction))
        return sum((abs(x - Fraction(key)) for x, key in finite), Fraction(0))

    def printed(self, reading: Reading) -> str:
        return "; ".join(" ".join(map(_printed, row)) for row in reading.cells)

    def allows_follow_through(self, reading: Reading, part: Part, chosen: bool) -> bool:
        if compare.is_just(reading, part.printed):
            return False  # the key's own tolerance covers going on from the key
        value = reading.floats
        return float(GAP) not in value and (chosen or not is_trivial(value))

    def changes(self, reading: Reading, part: Part) -> dict[str, Change]:
        return {part.step: reading.floats.reshape(np.shape(part.answer))}

    def is_guessable(self, reading: Reading, part: Part, problem: Problem) -> bool:
        return is_trivial(reading.floats) or _is_a_given(reading.floats, problem)

    def is_slip(self, reading: Reading, part: Part, working: Working, needs: Iterable[str]) -> bool:
        """Whether it is near the key, in any order, or is what one wrong sign on the way gives."""
        value, key = reading.floats, working[part.step].astype(float)
        margin = NEAR * np.abs(key[np.isfinite(key)]).max(initial=0)
        if key.size == 1 and not part.tolerance and float(key.flat[0]).is_integer():
            margin = max(margin, NEAR_A_WHOLE_NUMBER)
        if _within(np.sort(value, axis=None), np.sort(key, axis=None), margin):
            return True
        names = [name for name in (part.step, *sorted(needs)) if working[name].dtype == float]
        places = [(name, cell) for name in names for cell in range(working[name].size)]
        for name, cell in places[:MAX_SIGNS]:
            flipped = working[name].copy()
            flipped.flat[cell] *= -1
            with if_workable():
                slipped = working.replace({name: flipped})[part.step]
                if _within(value, slipped, 2 * part.tolerance or 0.005):
                    return True
        return False

    def following(self, carried: CarriedForward) -> str:
        value, exact = carried.numbers(), not carried.part.tolerance
        return "" if value is None else answers.printed_floats(carried.spec, value, exact)

    def going_on(self, reading: Reading, carried: CarriedForward, to_beat: float) -> Earned:
        return numbers_going_on(reading, carried, to_beat)

    def repeats(self, reading: Reading, earlier: Reading) -> bool:
        later, before = ({x.near for x in chain(*each.cells)} for each in (reading, earlier))
        # Picking one entry out of several can be the very thing that is asked.
        return later <= before and (len(later) > 1 or len(before) == 1)

    def needs_no_work(self, reading: Reading, part: Part, problem: Problem) -> bool:
        value = reading.floats
        return became_trivial(value, part) or (value.size > 1 and _is_a_given(value, problem))


def _printed(number: Number) -> str:
    if isinstance(number.value, float) or number.places is None:
        return str(number.value)
    return answers.decimal_text(int(number.value * 10**number.places), number.places)


def _is_a_given(value: Floats, problem: Problem) -> bool:
    givens = (np.array(given) for given in problem.given.values())
    return any(x.dtype.kind in "if" and np.array_equal(x.flat, value.flat) for x in givens)


def _within(value: Floats, other: Floats, margin: float) -> bool:
    return value.size == other.size and np.allclose(value.ravel(), other.ravel(), 0, margin)
