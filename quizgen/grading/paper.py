"""Marking one student's answers."""

from collections.abc import Hashable, Mapping

from quizgen.answers.accepted_answers import Accepted
from quizgen.answers.credit import Earned
from quizgen.answers.follow_through import FollowThrough
from quizgen.answers.kinds import fitting, kind_of, matches, read_answer, without_label
from quizgen.answers.kinds.written import OPEN
from quizgen.answers.reading import BlankAnswer, Reading, Unreadable
from quizgen.answers.reworking import stored_question
from quizgen.bank.question import Question
from quizgen.grading.marks import LEFT_BLANK, Mark, Verdict, tidy
from quizgen.grading.notices import DOUBTS
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Run, Version

ON_PAPER = "It is an open question, and its cell is empty. The answer may be on paper."
NO_COLUMN = "No answer has been entered for this part."
MAY_FOLLOW = "It may follow from {0}, which has not been read. Retype {0}, or give points here."


def questions_of(run: Run) -> dict[str, Question]:
    """The run's questions, from its own copies of their files."""
    return {id: stored_question(id, text) for id, text in run.questions.items()}


def mark_paper(
    version: Version,
    questions: Mapping[str, Question],
    typed: Mapping[str, str],
    *,
    doubts: Mapping[str, str] = {},
    accepted: Mapping[str, Accepted] = {},
    remembered: dict[Hashable, dict[str, Mark]] | None = None,
) -> dict[str, Mark]:
    """Return a mark for each part, by its name. An answer in `doubts` waits for a person.

    Classmates often give the same answers to a problem, so its marks are kept in `remembered`.
    """
    marks: dict[str, Mark] = {}
    remembered = {} if remembered is None else remembered
    for number, problem in enumerate(version.problems, 1):
        names = [problem.part_name(number, part) for part in problem.parts]
        given = [(typed.get(name), doubts.get(name, ""), accepted.get(name)) for name in names]
        if (key := (version.code, number, *given)) not in remembered:
            remembered[key] = _mark_problem(questions[problem.question], problem, names, given)
        marks |= remembered[key]
    return marks


def _mark_problem(
    question: Question,
    problem: Problem,
    names: list[str],
    given: list[tuple[str | None, str, Accepted | None]],
) -> dict[str, Mark]:
    """`given` has, for each part, what was typed, its doubt, and what else is accepted."""
    read, further = list[Mark | Reading](), {}
    for index, (part, (typed, doubt, accepted)) in enumerate(
        zip(problem.parts, given, strict=True)
    ):
        read.append(_read(problem, part, typed, doubt))
        if accepted:
            further[index] = accepted.printed(part)
    readings = {i: each for i, each in enumerate(read) if isinstance(each, Reading)}
    rework = FollowThrough(question, problem, readings, further)
    unread = [i for i, each in enumerate(read) if isinstance(each, Mark) and each.score is None]
    return {
        names[i]: each
        if isinstance(each, Mark)
        else _mark(rework, i, names, given[i][0] or "", unread)
        for i, each in enumerate(read)
    }


def _read(problem: Problem, part: Part, typed: str | None, doubt: str) -> Mark | Reading:
    """Return the answer's reading, or its mark if there is nothing to compare with the key."""
    by_hand = kind_of(part).by_hand
    if doubt and not by_hand:
        return Mark("unreadable", None, part.points, typed or "", reason=DOUBTS[doubt], doubt=doubt)
    if typed is None:
        return Mark("by-hand", None, part.points, reason=NO_COLUMN)
    if typed in LEFT_BLANK and not doubt:
        return Mark("blank", 0, part.points)
    if by_hand:
        return Mark("by-hand", None, part.points, typed, reason=OPEN if typed else ON_PAPER)
    reading = read_answer(without_label(typed, problem), part)
    if isinstance(reading, BlankAnswer):
        return Mark("blank", 0, part.points)
    if isinstance(reading, Unreadable):
        return Mark("unreadable", None, part.points, typed, reason=reading.reason)
    return reading


def _mark(
    rework: FollowThrough, index: int, names: list[str], typed: str, unread: list[int]
) -> Mark:
    part, reading = rework.problem.parts[index], rework.readings[index]
    earned, mistake = rework.direct(index), None
    fits: list[str] = []
    if earned.share < 1:
        fits = [wrong.mistake for wrong in fitting(reading, part)]
        if continued := _continued(rework, index, fits):
            mistake, began = continued
            earned = Earned(1, None, (began,))
        else:
            mistake = _likeliest(fits, rework.problem, rework.readings)
            earned = rework.followed(index, earned)
    rework.shares[index] = earned.share
    if earned.share == 1 and all(rework.direct(i).share == 1 for i in earned.follows):
        return Mark("right", tidy(part.points, 6), part.points, typed, reading, earned.cells)
    if earned.share < 1 and (awaited := [i for i in unread if _may_follow(rework, index, i, fits)]):
        reason = MAY_FOLLOW.format(" and ".join(names[i] for i in awaited))
        return Mark("by-hand", None, part.points, typed, reading, reason=reason)

    score = tidy(part.points, 6) if earned.share == 1 else _part_marks(earned.share, part.points)
    verdict: Verdict = "follow-through" if earned.share == 1 else "partial" if score else "wrong"
    follows = tuple(names[i] for i in earned.follows)
    return Mark(verdict, score, part.points, typed, reading, earned.cells, mistake, follows)


def _part_marks(share: float, points: float) -> float:
    """Return a share of the points to two decimals, never rounded up to all of them."""
    return tidy(max(0, min(share * points, points - 0.01)), 2)


def _may_follow(rework: FollowThrough, index: int, earlier: int, fits: list[str]) -> bool:
    """Whether an earlier answer, once it is read, could earn this one more."""
    listed = {wrong.mistake for wrong in rework.problem.parts[earlier].wrong}
    carried = listed.intersection(fits, rework.question.mistakes)
    return earlier < index and (bool(carried) or earlier in rework.sources(index))


def _likeliest(fits: list[str], problem: Problem, readings: Mapping[int, Reading]) -> str | None:
    """The mistake that fits most of the student's answers; of several, the first."""

    def support(mistake: str) -> int:
        total = 0
        for index, reading in readings.items():
            part = problem.parts[index]
            gives = [wrong.printed for wrong in part.wrong if wrong.mistake == mistake]
            total += any(matches(reading, printed, part) for printed in gives or [part.printed])
        return total

    return max(fits, key=support) if len(fits) > 1 else next(iter(fits), None)


def _continued(rework: FollowThrough, index: int, fits: list[str]) -> tuple[str | None, int] | None:
    """A mistake that fits this answer and an earlier one, and the part where it began."""
    # An option's own `mistake` is a belief, and not a value from which one can go on.
    fits = [mistake for mistake in fits if mistake in rework.question.mistakes]
    for earlier, reading in rework.readings.items():
        if earlier >= index or not fits:
            break
        part = rework.problem.parts[earlier]
        # It must have cost points there, unless the teacher has since accepted it.
        if rework.direct(earlier).share < 1 or (earlier in rework.chosen and not part.accept):
            there = {wrong.mistake for wrong in fitting(reading, part)}
            shared = [mistake for mistake in fits if mistake in there]
            if shared and rework.may_continue(earlier, index):
                return _likeliest(shared, rework.problem, rework.readings), earlier
    return None
