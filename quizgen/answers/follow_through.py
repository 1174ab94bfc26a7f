"""One student's answers to one problem: what each earns alone, and going on from earlier ones."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from quizgen.answers.credit import Earned
from quizgen.answers.kinds import fitting, kind_of, read_answer
from quizgen.answers.possible import is_possible
from quizgen.answers.reading import Reading
from quizgen.answers.reworking import CarriedForward
from quizgen.bank.question import PartSpec, Question
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Change, Working
from quizgen.problem import answers
from quizgen.problem.draw import resume
from quizgen.problem.model import Problem


class FollowThrough:
    """Credits one student's answers to one problem. Nothing is worked out until it is needed."""

    def __init__(
        self,
        question: Question,
        problem: Problem,
        readings: Mapping[int, Reading],
        further: Mapping[int, list[str]] = {},
    ):
        self.question = question.without_parts(problem.left_out)
        self.problem = problem
        self.readings = readings  # by the part's index; blank and unreadable ones are left out
        self.shares: dict[int, float] = {}  # what the parts that are marked so far have earned
        self.chosen: set[int] = set()  # the parts where theirs is one of several right answers
        self._further = further  # the printed answers that the teacher has ruled right too
        self._kinds = [kind_of(part) for part in problem.parts]
        self._direct: dict[int, Earned] = {}

    def direct(self, index: int) -> Earned:
        """What an answer earns as it stands."""
        if index not in self._direct:
            self._direct[index] = self._as_it_stands(index)
        return self._direct[index]

    def followed(self, index: int, best: Earned) -> Earned:
        """What an answer earns going on from earlier ones, if that beats `best`."""
        if not self._is_possible(index):
            return best
        for earlier in self.starts(index):
            with if_workable():  # their number may not stand there, say as an index
                earned = self._going_on(index, earlier, best.share)
                if earned.share > best.share and not self._only_copies(index, earlier):
                    best = replace(earned, follows=earlier)
            if best.share == 1:
                break
        return best

    def may_continue(self, earlier: int, index: int) -> bool:
        """Whether two answers that fit one mistake show any work."""
        if earlier in self.chosen:
            return True
        if not self._is_possible(index):
            return False
        first, later = self.problem.parts[earlier], self.problem.parts[index]
        if self._kinds[index].needs_no_work(self.readings[index], later, self.problem):
            return False
        return not all(
            self._kinds[i].is_guessable(self.readings[i], part, self.problem)
            for i, part in ((earlier, first), (index, later))
        )

    def sources(self, index: int) -> list[int]:
        """The earlier parts whose answers go into this one."""
        parts = self.problem.parts
        if self.question.parts[index].answer and not parts[index].step:
            return []  # it was turned into a choice, whose options are fixed
        asked = [i for i in range(index) if parts[i].step]
        needed = _needs(self.question, self.question.parts[index]) if asked else set()
        return [i for i in asked if parts[i].step in needed and self._kinds[i].feeds(parts[index])]

    def starts(self, index: int) -> Iterator[tuple[int, ...]]:
        """Each earlier answer that could change this part, latest first; then all of them."""
        usable = [
            i for i in self.sources(index) if i in self.readings and self._allows_follow_through(i)
        ]
        yield from ((i,) for i in reversed(usable))
        if len(usable) > 1:
            yield tuple(usable)

    def carried(self, index: int, earlier: tuple[int, ...]) -> CarriedForward:
        return CarriedForward(
            self.question,
            self.problem,
            index,
            {i: self.readings[i] for i in earlier},
            slipped=tuple(i for i in earlier if self.direct(i).share < 1),
            chosen=self.chosen.issuperset(earlier),
            working=self._with(earlier),
        )

    @cached_property
    def _working(self) -> Working:
        return resume(self.question, self.problem)

    def _as_it_stands(self, index: int) -> Earned:
        kind, part, reading = self._kinds[index], self.problem.parts[index], self.readings[index]
        if part.accept:
            exact_key = not part.tolerance and kind.matches(reading, part.printed, part)
            best = Earned(float(exact_key or self._accepts(index, ())))
        else:
            best = kind.credit(reading, part.printed, part)
            if best.share == 1:
                return best
        for printed in self._further.get(index, ()):
            best = max(best, kind.credit(reading, printed, part), key=lambda each: each.share)
        if best.share == 1:
            self.chosen.add(index)
        return best

    def _is_possible(self, index: int) -> bool:
        return is_possible(self.readings[index], self.problem.parts[index], self.question)

    def _allows_follow_through(self, index: int) -> bool:
        kind, part, reading = self._kinds[index], self.problem.parts[index], self.readings[index]
        return kind.allows_follow_through(
            reading, part, self.direct(index).share == 1 and index in self.chosen
        )

    def _with(self, indices: tuple[int, ...]) -> Working:
        changes: dict[str, Change] = {}
        for i in indices:
            changes |= self._kinds[i].changes(self.readings[i], self.problem.parts[i])
        return self._working.replace(changes)

    def _accepts(self, index: int, earlier: tuple[int, ...]) -> bool:
        accept = self.question.parts[index].accept
        working = self._with((*earlier, index))
        with if_workable():
            return accept is not None and answers.holds(accept, working)
        return False

    def _going_on(self, index: int, earlier: tuple[int, ...], to_beat: float) -> Earned:
        if self.problem.parts[index].accept:
            return Earned(float(self._accepts(index, earlier)))
        carried = self.carried(index, earlier)
        return self._kinds[index].going_on(self.readings[index], carried, to_beat)

    def _only_copies(self, index: int, earlier: tuple[int, ...]) -> bool:
        """Whether it repeats an earlier answer behind which no work shows."""
        kind, reading = self._kinds[index], self.readings[index]
        return any(
            kind.repeats(reading, self.readings[i]) and not self._shows_work(i) for i in earlier
        )

    def _shows_work(self, index: int) -> bool:
        kind, part, reading = self._kinds[index], self.problem.parts[index], self.readings[index]
        if self.shares.get(index, 0) >= 0.5:
            return True
        if kind.is_guessable(reading, part, self.problem):
            return False
        if fitting(reading, part):
            return True
        # One number is often near the key by luck, so the steps before it must bear it out.
        before = [self.shares.get(i, 0) for i in self.sources(index)]
        if " " not in part.printed and before and not any(before):
            return False
        needs = _needs(self.question, self.question.parts[index])
        return kind.is_slip(reading, part, self._working, needs)


def _needs(question: Question, part: PartSpec) -> set[str]:
    """The names from which a part's answer is worked out, or by which it is judged."""
    formulas = [part.accept, *(option.right for option in part.options)]
    needed = {part.answer, *(name for formula in formulas if formula for name in formula.names)}
    for name, step in reversed(question.steps.items()):
        if name in needed:
            needed |= step.names
    return needed - {part.answer, ""}


def likely_answers(
    question: Question, problem: Problem, index: int, typed: Mapping[int, str]
) -> list[str]:
    """As printed: the key, the mistakes' answers, and what follows from the earlier answers."""
    part = problem.parts[index]
    read = {i: read_answer(text, problem.parts[i]) for i, text in typed.items() if i < index}
    readings = {i: each for i, each in sorted(read.items()) if isinstance(each, Reading)}
    rework = FollowThrough(question, problem, readings)
    found = [part.printed, *(wrong.printed for wrong in part.wrong)]
    for earlier in () if part.accept else rework.starts(index):
        with if_workable():
            found.append(kind_of(part).following(rework.carried(index, earlier)))
    return list(dict.fromkeys(filter(None, found)))
