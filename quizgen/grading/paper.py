"""Marking one student's answers."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple

from quizgen.answers.follow_through import FollowThrough
from quizgen.answers.kinds import kind_of, read_answer, without_label
from quizgen.answers.kinds.written import OPEN
from quizgen.answers.reading import Reading, Unreadable
from quizgen.bank.files import parse_question
from quizgen.bank.question import Question
from quizgen.bank.source import Source
from quizgen.grading.marks import LEFT_BLANK, Mark, Verdict, tidy
from quizgen.grading.notices import DOUBTS
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Run, Version

ON_PAPER = "It is an open question, and its cell is empty. The answer may be on paper."
NO_COLUMN = "No answer has been entered for this part."
MAY_FOLLOW = "It may follow from {0}, which has not been read. Retype {0}, or give points here."


class _Given(NamedTuple):
    typed: str | None
    doubt: str
    accepted: tuple[str, ...]  # printed answers that the teacher has ruled right too


def questions_of(run: Run) -> dict[str, Question]:
    """The run's questions, from its own copies of their files."""
    return {id: _stored_question(id, text) for id, text in run.questions.items()}


@lru_cache(maxsize=512)
def _stored_question(id: str, text: str) -> Question:
    return parse_question(id, Source(f"{id} in run.json", text))


def mark_paper(
    version: Version,
    questions: Mapping[str, Question],
    typed: Mapping[str, str],
    doubts: Mapping[str, str] = {},
    remembered: dict[Hashable, dict[str, Mark]] | None = None,
    accepted: Mapping[str, tuple[str, ...]] = {},
) -> dict[str, Mark]:
    """Return a mark for each part, by its name. An answer in `doubts` waits for a person.

    Classmates often give the same answers to a problem, so its marks are kept in `remembered`.
    """
    marks: dict[str, Mark] = {}
    remembered = {} if remembered is None else remembered
    for number, problem in enumerate(version.problems, 1):
        names = [problem.part_name(number, part) for part in problem.parts]
        given = [_Given(typed.get(n), doubts.get(n, ""), accepted.get(n, ())) for n in names]
        if (key := (version.code, number, *given)) not in remembered:
            remembered[key] = _mark_problem(questions[problem.question], problem, names, given)
        marks |= remembered[key]
    return marks


def _mark_problem(
    question: Question, problem: Problem, names: list[str], given: list[_Given]
) -> dict[str, Mark]:
    read = [_read(problem, part, each) for part, each in zip(problem.parts, given, strict=True)]
    readings = {i: each for i, each in enumerate(read) if isinstance(each, Reading)}
    unread = [i for i, each in enumerate(read) if isinstance(each, Mark) and each.score is None]
    follow = FollowThrough(question, problem, readings, {i: given[i].accepted for i in readings})

    def credit(index: int, reading: Reading) -> Mark:
        earned, mistake = follow.credit(index)
        points, typed = problem.parts[index].points, given[index].typed or ""
        verdict: Verdict
        if earned.share == 1:
            score, verdict = tidy(points, 6), "follow-through"
            if all(follow.direct(i).share == 1 for i in earned.follows):
                return Mark("right", score, points, typed, reading, earned.cells)
        elif awaited := [names[i] for i in unread if follow.may_follow(index, i)]:
            reason = MAY_FOLLOW.format(" and ".join(awaited))
            return Mark("by-hand", None, points, typed, reading, reason=reason)
        else:  # to two decimals, but never rounded up to all the points
            score = tidy(max(0, min(earned.share * points, points - 0.01)), 2)
            verdict = "partial" if score else "wrong"
        follows = tuple(names[i] for i in earned.follows)
        return Mark(verdict, score, points, typed, reading, earned.cells, mistake, follows)

    marks = (each if isinstance(each, Mark) else credit(i, each) for i, each in enumerate(read))
    return dict(zip(names, marks, strict=True))


def _read(problem: Problem, part: Part, given: _Given) -> Mark | Reading:
    """Return the answer's reading, or its mark if there is nothing to compare with the key."""
    typed, doubt, by_hand = given.typed, given.doubt, kind_of(part).by_hand
    if doubt and not by_hand:
        return Mark("unreadable", None, part.points, typed or "", reason=DOUBTS[doubt], doubt=doubt)
    if typed is None:
        return Mark("by-hand", None, part.points, reason=NO_COLUMN)
    if typed in LEFT_BLANK and not doubt:
        return Mark("blank", 0, part.points)
    if by_hand:
        return Mark("by-hand", None, part.points, typed, reason=OPEN if typed else ON_PAPER)
    reading = read_answer(without_label(typed, problem), part)
    if isinstance(reading, Unreadable):
        return Mark("unreadable", None, part.points, typed, reason=reading.reason)
    return reading or Mark("blank", 0, part.points)
