"""A problem worked again from some of a student's answers, and the numbers that it then gives."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from quizgen.answers.credit import Earned, credit_cells, is_trivial
from quizgen.answers.reading import Reading
from quizgen.bank.files import parse_question
from quizgen.bank.question import PartSpec, Question
from quizgen.bank.source import Source
from quizgen.formula.arithmetic import Floats
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Working
from quizgen.problem import answers
from quizgen.problem.model import Part, Problem
from quizgen.problem.tolerance import WIDEST, tolerances


@dataclass(frozen=True)
class CarriedForward:
    """A part of a problem, with some of the student's earlier answers in place of the key's."""

    question: Question
    problem: Problem
    index: int  # of the part that is being marked
    earlier: Mapping[int, Reading]  # the answers that it goes on from
    slipped: tuple[int, ...]  # those of them that are not right
    chosen: bool  # whether each is one of several right answers
    working: Working  # with their numbers in it

    @property
    def part(self) -> Part:
        return self.problem.parts[self.index]

    @property
    def spec(self) -> PartSpec:
        return self.question.parts[self.index]

    def numbers(self) -> Floats | None:
        """Return the part's value, or None if the earlier answers leave it without one."""
        value = answers.answer_of(self.spec, self.question, self.working)
        fits = value.shape == np.shape(self.part.answer) and not np.isnan(value).any()
        return value if fits else None


@lru_cache(maxsize=512)
def stored_question(id: str, text: str) -> Question:
    """Return the question whose file a run has a copy of."""
    return parse_question(id, Source(f"{id} in run.json", text))


def became_trivial(written: Floats, part: Part) -> bool:
    """Whether there is nothing left to work out. A count or an index may well be 1."""
    if written.size == 1 and not part.tolerance:
        return not written.any()
    if is_trivial(answers.numbers_in(part.printed)):
        return len(set(written.flat)) == 1
    return is_trivial(written)


def numbers_going_on(reading: Reading, carried: CarriedForward, to_beat: float) -> Earned:
    """What a numeric answer earns if its key is the recomputed value."""
    spec, part, value = carried.spec, carried.part, carried.numbers()
    if value is None:
        return Earned(0)
    written = answers.as_asked(spec, value)
    if became_trivial(written, part) and not carried.chosen:
        return Earned(0)
    if np.array_equal(reading.floats.ravel(), written.ravel()):
        return Earned(1)
    printed = answers.printed_floats(spec, value, not part.tolerance)

    def within(tolerance: float) -> Earned:
        wanted = part.model_copy(update={"tolerance": tolerance, "tolerances": ()})
        return credit_cells(reading, printed, wanted)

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
