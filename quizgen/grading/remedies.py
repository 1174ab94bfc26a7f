"""From the points that a student lost to their remedial sheet, and whether it helped."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from quizgen.bank.folders import Bank
from quizgen.bank.notes import LEVELS
from quizgen.bank.question import Question
from quizgen.formula.sampler import key_of
from quizgen.grading.marks import Cures, MarkedPaper, RemedialOutcome
from quizgen.problem.draw import DrawKey, draw
from quizgen.problem.model import Problem
from quizgen.sheet.run import RemedialLesson, Version
from quizgen.sheet.seen import SeenByQuestion, SeenProblems, seen_in
from quizgen.sheet.versions import code_of

PROBLEMS_A_LESSON = 2  # at most
TRIES = 8  # draws of one question, to find one in which the mistake shows


@dataclass
class StudentWeakness:
    """One mistake, or one problem's losses that no known mistake explains."""

    mistake: str
    number: int
    problem: Problem
    lost: float = 0
    wrote: dict[str, str] = field(default_factory=dict)
    working: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Remedy:
    """A weakness, and the questions that can test it, best first."""

    weakness: StudentWeakness
    topic: str
    questions: Sequence[Question]

    def lesson(self, start: int, count: int) -> RemedialLesson:
        shown = {name: value for name, value in vars(self.weakness).items() if name != "lost"}
        return RemedialLesson(start=start, count=count, topic=self.topic, **shown)


def weaknesses(paper: MarkedPaper) -> list[StudentWeakness]:
    """Where a paper lost points: named mistakes first, then the costliest."""
    found: dict[str | int, StudentWeakness] = {}
    for number, problem, marks in paper.by_problem():
        losses = [(p, m, m.out_of - m.score) for p, m in marks.items() if m.score is not None]
        losses = [loss for loss in losses if loss[2] > 1e-9]
        # An unexplained loss is taught together with a known mistake in the same problem.
        named = next((mark.mistake for _, mark, _ in losses if mark.mistake), "")
        for label, mark, lost in losses:
            mistake = mark.mistake or named
            weakness = found.setdefault(
                mistake or number, StudentWeakness(mistake, number, problem)
            )
            weakness.lost += lost
            if weakness.number == number and (mark.mistake or not named):
                weakness.wrote[label] = mark.typed
    return sorted(found.values(), key=lambda w: (not w.mistake, -w.lost))


def remedy(
    weakness: StudentWeakness, paper: Version, bank: Bank, calculator: bool, seed: str
) -> Remedy:
    """Choose problems that test a weakness. One without numbers never comes back unchanged."""
    old, mistake = bank.question(weakness.problem.question), weakness.mistake
    sat = {problem.question for problem in paper.problems}

    def suits(question: Question) -> bool:
        fresh = bool(question.chances) or question.id not in sat
        return fresh and (calculator or not question.calculator)

    def remoteness(question: Question) -> tuple[object, ...]:
        return (
            question.id != old.id,
            not question.chances,
            question.topic != old.topic,
            abs(LEVELS.index(question.level) - LEVELS.index(old.level)),
            key_of(seed, paper.label, question.id),
        )

    pool = [*filter(suits, {q.id: q for q in (old, *bank.questions())}.values())]
    testing = [question for question in pool if mistake in question.mistake_ids]
    related = [question for question in pool if question.topic == old.topic]
    topic = bank.mistakes[mistake].topic if mistake else ""
    questions = sorted(testing or related, key=remoteness)[: 2 * PROBLEMS_A_LESSON]
    return Remedy(weakness, topic if topic in bank.topics else old.topic, questions)


def remedial_version(
    student: str,
    sat: Version,
    remedies: Sequence[Remedy],
    minutes: float,
    seed: str,
    secret: SeenByQuestion,
) -> Version:
    """A problem for each weakness while there is time, and at least one; then a second for each.

    No problem has an answer that is `secret`.
    """
    seen = seen_in([sat], {problem.question for problem in sat.problems})
    repeats: Counter[str] = Counter()
    chosen: list[list[Problem]] = [[] for _ in remedies]

    def fresh(remedy: Remedy, left: float) -> Iterator[Problem]:
        for question in sorted(remedy.questions, key=lambda question: repeats[question.id]):
            if question.minutes > left or (repeats[question.id] and not question.chances):
                continue
            earlier, mistake = seen.setdefault(question.id, SeenProblems()), remedy.weakness.mistake
            for roll in range(TRIES if question.chances else 1):
                key = DrawKey(seed, f"remedial {student} {roll}", repeats[question.id])
                problem = draw(question, key, avoid=earlier.variants)
                shows = mistake not in question.mistake_ids or telling_parts(problem, mistake)
                known = question.chances and earlier.has_numbers_of(problem)
                is_secret = question.id in secret and secret[question.id].tells(problem)
                if shows and not known and not is_secret:
                    yield problem

    for turn in range(PROBLEMS_A_LESSON):
        for remedy, problems in zip(remedies, chosen, strict=True):
            used = sum(problem.minutes for lesson in chosen for problem in lesson)
            left = minutes - used if used else float("inf")
            if len(problems) == turn and (problem := next(fresh(remedy, left), None)):
                problems.append(problem)
                repeats[problem.question] += 1
                seen[problem.question].add(problem)

    lessons: list[RemedialLesson] = []
    whole: list[Problem] = []
    for remedy, problems in zip(remedies, chosen, strict=True):
        if problems:
            lessons.append(remedy.lesson(len(whole), len(problems)))
            whole += problems
    code = code_of(seed, f"remedial {student}", whole)
    return Version(label=student, code=code, problems=tuple(whole), lessons=tuple(lessons))


def telling_parts(problem: Problem, mistake: str) -> list[str]:
    """The labels of the parts in which the mistake would show."""
    return [part.label for part in problem.parts if any(w.mistake == mistake for w in part.wrong)]


def remedial_results(papers: Iterable[MarkedPaper]) -> Cures:
    """Return how each mistake of a remedial run went, the commonest first. Other runs have none."""
    found: Cures = {}
    for paper in papers:
        for lesson in (lesson for lesson in paper.version.lessons if lesson.mistake):
            students = found.setdefault(lesson.mistake, {"cured": [], "again": [], "unclear": []})
            students[_outcome(paper, lesson)].append(paper.student)
    return dict(sorted(found.items(), key=lambda each: -sum(map(len, each[1].values()))))


def _outcome(paper: MarkedPaper, lesson: RemedialLesson) -> RemedialOutcome:
    if any(mark.mistake == lesson.mistake for mark in paper.parts.values()):
        return "again"
    marks = [
        mark
        for place, mark in paper.by_part()
        if lesson.start < place.number <= lesson.start + lesson.count
        and mark.out_of
        and place.part.label in telling_parts(place.problem, lesson.mistake)
    ]
    passed = [mark.score is not None and mark.score >= mark.out_of for mark in marks]
    return "cured" if passed and all(passed) else "unclear"
