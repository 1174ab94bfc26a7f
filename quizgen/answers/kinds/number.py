"""One number, and what numbers earn. Its twin is templates/practice/kinds/number.js."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from itertools import chain

import numpy as np

from quizgen.answers import compare
from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.kinds.base import AnswerKind, CarriedForward, Earned, beyond_guessing
from quizgen.answers.numerals import COMMON, common_number, in_lower_case, read_number
from quizgen.answers.reading import MAX_CELL_LENGTH, Number, Reading, bare, unit_of
from quizgen.formula.arithmetic import Floats
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Change, Working
from quizgen.problem import answers
from quizgen.problem.model import Part, Problem, cells
from quizgen.problem.tolerance import WIDEST, tolerances

GUESSABLE = (0, 1, float("-inf"))
GAP = "inf"  # stands for a cell that was left empty, as it is wrong for every ordinary key
COMMON_GRID = re.compile(rf"{COMMON.pattern}(;? {COMMON.pattern})*")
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
        if part.unit in IN_UNITS or len(typed) > MAX_CELL_LENGTH:
            return None
        grid = cells(typed)
        if COMMON_GRID.fullmatch(typed) and compare.has_shape_of(grid, part.printed):
            return Reading(tuple(tuple(map(common_number, row)) for row in grid))
        return None

    def read(self, text: str, part: Part) -> Reading:
        number = self.cell(bare(in_lower_case(text), unit_of(part)), part)
        short_key = not re.search(r"(?<![0-9./])[0-9]{5}", part.printed)
        if part.unit in IN_UNITS and short_key and WRITTEN_OUT <= number.value < math.inf:
            raise UnreadableError(IN_UNITS[part.unit])
        return Reading(((number,),))

    def cell(self, text: str, part: Part) -> Number:
        return read_number(text, part)

    def credit(self, reading: Reading, printed: str, part: Part) -> Earned:
        """Return the share of the right entries, with little for those that are easy to guess."""
        if part.tolerance and compare.is_just(reading, printed):  # as most are; it is quick
            return Earned(1, [[True] * len(row) for row in reading.cells])
        boxes = compare.matching_cells(reading, printed, part)
        right = list(chain(*boxes))
        if all(right) or not any(right):
            return Earned(float(right[0]), boxes)
        filled = [number.near for number in chain(*reading.cells) if number.near != float(GAP)]
        values = set(filled)
        if len(filled) > 1 and len(values) == 1:
            return Earned(0, boxes)
        key = [cell if "/" in cell else float(cell) for cell in printed.replace(";", " ").split()]
        worked = [ok for ok, value in zip(right, key, strict=True) if value not in GUESSABLE]
        if not worked:
            return Earned(beyond_guessing(right, key), boxes)
        one_slip = right.count(False) == 1 and not values.issubset(GUESSABLE)
        counted = right if one_slip or 2 * sum(worked) >= len(worked) else worked
        return Earned(sum(counted) / len(right), boxes)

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
        value, exact = _recomputed(carried), not carried.part.tolerance
        return "" if value is None else answers.printed_floats(carried.spec, value, exact)

    def going_on(self, reading: Reading, carried: CarriedForward, to_beat: float) -> Earned:
        spec, part, value = carried.spec, carried.part, _recomputed(carried)
        if value is None:
            return Earned(0)
        written = answers.as_asked(spec, value)
        if _became_trivial(written, part) and not carried.chosen:
            return Earned(0)
        if np.array_equal(reading.floats.ravel(), written.ravel()):
            return Earned(1)
        printed = answers.printed_floats(spec, value, not part.tolerance)

        def within(tolerance: float) -> Earned:
            wanted = part.model_copy(update={"tolerance": tolerance, "tolerances": ()})
            return self.credit(reading, printed, wanted)

        if not part.tolerance:
            return within(0)
        largest = float(np.abs(value[np.isfinite(value)]).max(initial=0))
        unit = 10.0 ** -int(answers.places_of(spec, np.asarray(largest)))
        widest = max(unit, WIDEST * largest)
        # Deriving a tolerance is slow, so first see whether it could matter.
        loose = within(widest)
        if loose.share <= to_beat:
            return Earned(0)
        strict = within(unit)
        if strict.share == loose.share:
            return strict
        return within(min(widest, _tolerance(carried) + _unwritten(carried)))

    def repeats(self, reading: Reading, earlier: Reading) -> bool:
        later, before = ({x.near for x in chain(*each.cells)} for each in (reading, earlier))
        # Picking one entry out of several can be the very thing that is asked.
        return later <= before and (len(later) > 1 or len(before) == 1)

    def needs_no_work(self, reading: Reading, part: Part, problem: Problem) -> bool:
        value = reading.floats
        return _became_trivial(value, part) or (value.size > 1 and _is_a_given(value, problem))


def is_trivial(x: Floats) -> bool:
    """Whether it holds only 0s, 1s and minus infinity, or is a constant matrix."""
    values = set(x.flat)
    return values.issubset(GUESSABLE) or (x.size > 1 and len(values) == 1)


def _became_trivial(written: Floats, part: Part) -> bool:
    """Whether there is nothing left to work out. A count or an index may well be 1."""
    if written.size == 1 and not part.tolerance:
        return not written.any()
    if is_trivial(answers.numbers_in(part.printed)):
        return len(set(written.flat)) == 1
    return is_trivial(written)


def _recomputed(carried: CarriedForward) -> Floats | None:
    """Return the part's value, or None if the earlier answers leave it without one."""
    value = answers.answer_of(carried.spec, carried.question, carried.working)
    fits = value.shape == np.shape(carried.part.answer) and not np.isnan(value).any()
    return value if fits else None


def _tolerance(carried: CarriedForward) -> float:
    """Derive a tolerance as for the key, but with the earlier answers taken as givens."""
    question = carried.question
    given = {carried.problem.parts[i].step for i in carried.earlier}
    steps = {name: step for name, step in question.steps.items() if name not in given}
    parts = [part for part in question.parts[: carried.index + 1] if part.answer not in given]
    rest = question.model_copy(update={"steps": steps, "parts": parts})
    return tolerances(rest, carried.working)[-1]


def _unwritten(carried: CarriedForward) -> float:
    """How far the digits that were rounded off wrong earlier answers can move this one.

    A student may write 0.61 and go on from 0.6137, which we cannot know.
    """
    working, step = carried.working, carried.part.step
    moved = np.zeros(working[step].shape)
    for i in carried.slipped:
        part = carried.problem.parts[i]
        if not part.tolerance:
            continue
        written = working[part.step]
        asked = answers.places_of(carried.question.parts[i], written)
        for cell, number in enumerate(chain(*carried.earlier[i].cells)):
            nudged = written.copy()
            nudged.flat[cell] += 0.5 * 10.0 ** -max(int(asked.flat[cell]), number.places or 0)
            # An infinity stays where it is, and a nudge may leave a formula's domain.
            with if_workable(), suppress(ValueError), np.errstate(invalid="ignore"):
                gaps = np.abs(working.replace({part.step: nudged})[step] - working[step])
                moved += np.where(np.isfinite(gaps), gaps, 0)
    return float(moved.max())


def _printed(number: Number) -> str:
    if isinstance(number.value, float) or number.places is None:
        return str(number.value)
    return answers.decimal_text(int(number.value * 10**number.places), number.places)


def _is_a_given(value: Floats, problem: Problem) -> bool:
    givens = (np.array(given) for given in problem.given.values())
    return any(x.dtype.kind in "if" and np.array_equal(x.flat, value.flat) for x in givens)


def _within(value: Floats, other: Floats, margin: float) -> bool:
    return value.size == other.size and np.allclose(value.ravel(), other.ravel(), 0, margin)
