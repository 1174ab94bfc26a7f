"""One student's answers to one problem: what each earns alone, and going on from earlier ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from quizgen.answers.kinds import fitting, kind_of, read_answer
from quizgen.answers.kinds.base import AnswerKind, CarriedForward, Earned
from quizgen.answers.possible import is_possible
from quizgen.answers.reading import Reading
from quizgen.bank.question import PartSpec, Question
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Change, Working
from quizgen.problem import answers
from quizgen.problem.draw import resume
from quizgen.problem.model import Part, Problem


class FollowThrough:
    """Credits one student's answers to one problem, which go by the index of their part.

    `readings` has those that could be read, and `accepted` the answers that the teacher has ruled
    right too. Nothing is worked out until it is needed.
    """

    def __init__(
        self,
        question: Question,
        problem: Problem,
        readings: Mapping[int, Reading],
        accepted: Mapping[int, Sequence[str]] = {},
    ):
        self.question = question.without_parts(problem.left_out)
        self.problem, self.readings, self._accepted = problem, readings, accepted
        self._shares: dict[int, float] = {}  # what the parts that are credited so far have earned
        self._chosen: set[int] = set()  # the parts where theirs is one of several right answers
        self._direct: dict[int, Earned] = {}

    def credit(self, index: int) -> tuple[Earned, str | None]:
        """Return what an answer earns, and the mistake that it shows. Ask in the parts' order."""
        earned, mistake = self.direct(index), None
        if earned.share < 1:
            fits = self._mistakes_fitting(index)
            if continued := self._continued(index, fits):
                began, fits = continued
                earned = Earned(1, None, (began,))
            else:
                earned = self._followed(index, earned)
            mistake = max(fits, key=self._support) if len(fits) > 1 else next(iter(fits), None)
        self._shares[index] = earned.share
        return earned, mistake

    def direct(self, index: int) -> Earned:
        """Return what an answer earns as it stands."""
        if index not in self._direct:
            self._direct[index] = self._as_it_stands(index)
        return self._direct[index]

    def may_follow(self, index: int, earlier: int) -> bool:
        """Whether an earlier answer, once it is read, could earn this one more."""
        listed = {wrong.mistake for wrong in self.problem.parts[earlier].wrong}
        carried = listed.intersection(self._mistakes_fitting(index), self.question.mistakes)
        return earlier < index and (bool(carried) or earlier in self._sources(index))

    def ways_to_go_on(self, index: int) -> Iterator[tuple[int, ...]]:
        """Yield each earlier answer that could change this part, latest first; then all of them."""
        usable = [i for i in self._sources(index) if self._allows_follow_through(i)]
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
            chosen=self._chosen.issuperset(earlier),
            working=self._working_from(earlier),
        )

    def _answer(self, index: int) -> tuple[AnswerKind, Reading, Part]:
        part = self.problem.parts[index]
        return kind_of(part), self.readings[index], part

    def _as_it_stands(self, index: int) -> Earned:
        kind, reading, part = self._answer(index)
        if part.accept:
            exact_key = not part.tolerance and kind.matches(reading, part.printed, part)
            best = Earned(float(exact_key or self._accepts(index, ())))
        else:
            best = kind.credit(reading, part.printed, part)
            if best.share == 1:
                return best
        for printed in self._accepted.get(index, ()):
            best = max(best, kind.credit(reading, printed, part), key=lambda each: each.share)
        if best.share == 1:
            self._chosen.add(index)
        return best

    def _accepts(self, index: int, earlier: tuple[int, ...]) -> bool:
        accept = self.question.parts[index].accept
        working = self._working_from((*earlier, index))
        with if_workable():
            return accept is not None and answers.holds(accept, working)
        return False

    # A listed mistake, carried on.

    def _mistakes_fitting(self, index: int) -> list[str]:
        return [wrong.mistake for wrong in fitting(self.readings[index], self.problem.parts[index])]

    def _support(self, mistake: str) -> int:
        """Return how many of the student's answers fit a mistake."""
        total = 0
        for kind, reading, part in map(self._answer, self.readings):
            gives = [wrong.printed for wrong in part.wrong if wrong.mistake == mistake]
            total += any(kind.matches(reading, each, part) for each in gives or [part.printed])
        return total

    def _continued(self, index: int, fits: list[str]) -> tuple[int, list[str]] | None:
        """Return the first earlier part that some of these mistakes fit too, and those mistakes."""
        # An option's own `mistake` is a belief, and not a value from which one can go on.
        fits = [mistake for mistake in fits if mistake in self.question.mistakes]
        for earlier in (i for i in self.readings if fits and i < index):
            # It must have cost points there, unless the teacher has since accepted it.
            is_wrong, chosen = self.direct(earlier).share < 1, earlier in self._chosen
            if is_wrong or (chosen and not self.problem.parts[earlier].accept):
                there = self._mistakes_fitting(earlier)
                shared = [mistake for mistake in fits if mistake in there]
                if shared and (chosen or self._took_work(earlier, index)):
                    return earlier, shared
        return None

    def _took_work(self, earlier: int, index: int) -> bool:
        """Whether two answers that fit one mistake show any work."""
        kind, reading, part = self._answer(index)
        is_guess = self._is_guessable(earlier) and self._is_guessable(index)
        is_idle = is_guess or kind.needs_no_work(reading, part, self.problem)
        return not is_idle and is_possible(reading, part, self.question)

    def _is_guessable(self, index: int) -> bool:
        kind, reading, part = self._answer(index)
        return kind.is_guessable(reading, part, self.problem)

    # Any other slip: the problem is worked again from the student's earlier answers.

    def _followed(self, index: int, direct: Earned) -> Earned:
        """Return what an answer earns going on from earlier ones, if that beats `direct`."""
        (kind, reading, part), best = self._answer(index), direct
        for earlier in self.ways_to_go_on(index):
            with if_workable():  # their number may not stand there, say as an index
                if part.accept:
                    earned = Earned(float(self._accepts(index, earlier)))
                else:
                    earned = kind.going_on(reading, self.carried(index, earlier), best.share)
                copied = (i for i in earlier if kind.repeats(reading, self.readings[i]))
                if earned.share > best.share and all(map(self._shows_work, copied)):
                    best = replace(earned, follows=earlier)
            if best.share == 1:
                break
        return best if best is direct or is_possible(reading, part, self.question) else direct

    def _sources(self, index: int) -> list[int]:
        """Return the earlier parts whose answers go into this one."""
        parts, later = self.problem.parts, self.problem.parts[index]
        if self.question.parts[index].answer and not later.step:
            return []  # it was turned into a choice, whose options are fixed
        asked = [i for i in range(index) if parts[i].step]
        needed = _needs(self.question, self.question.parts[index]) if asked else set()
        return [i for i in asked if parts[i].step in needed and kind_of(parts[i]).feeds(later)]

    def _allows_follow_through(self, index: int) -> bool:
        if index not in self.readings:
            return False
        kind, reading, part = self._answer(index)
        chosen = self.direct(index).share == 1 and index in self._chosen
        return kind.allows_follow_through(reading, part, chosen)

    @cached_property
    def _working(self) -> Working:
        return resume(self.question, self.problem)

    def _working_from(self, indices: tuple[int, ...]) -> Working:
        changes: dict[str, Change] = {}
        for kind, reading, part in map(self._answer, indices):
            changes |= kind.changes(reading, part)
        return self._working.replace(changes)

    def _shows_work(self, index: int) -> bool:
        """Whether an answer that a later one only copies was worked for."""
        kind, reading, part = self._answer(index)
        if self._shares.get(index, 0) >= 0.5:
            return True
        if self._is_guessable(index):
            return False
        if fitting(reading, part):
            return True
        # One number is often near the key by luck, so the steps before it must bear it out.
        before = [self._shares.get(i, 0) for i in self._sources(index)]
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
    """Return, as printed, the key, the mistakes' answers and what follows from earlier answers."""
    part = problem.parts[index]
    read = {i: read_answer(text, problem.parts[i]) for i, text in typed.items() if i < index}
    readings = {i: each for i, each in sorted(read.items()) if isinstance(each, Reading)}
    follow = FollowThrough(question, problem, readings)
    found = [part.printed, *(wrong.printed for wrong in part.wrong)]
    for earlier in () if part.accept else follow.ways_to_go_on(index):
        with if_workable():
            found.append(kind_of(part).following(follow.carried(index, earlier)))
    return list(dict.fromkeys(filter(None, found)))
