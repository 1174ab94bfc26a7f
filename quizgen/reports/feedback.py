"""What one student's feedback says, in the run's language. Its two writers only set it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from quizgen.grading.marks import MarkedPaper
from quizgen.grading.remedies import weaknesses
from quizgen.language import Words, amount, points, words
from quizgen.render.page.blocks import Picture
from quizgen.render.page.traces import TraceWriter
from quizgen.reports.explanations import Explainer, Keys, QuestionFeedback
from quizgen.sheet.run import Sheet

MOST_TO_PRACTISE = 3  # topics, and questions in each

PracticeQuestions = Mapping[
    str, Sequence[tuple[str, str]]
]  # by mistake: the id and title of each question


@dataclass(frozen=True)
class Feedback:
    sheet: Sheet
    paper: MarkedPaper
    title: str
    total: str  # "7 of 10 points"
    incomplete: str  # a sentence, or nothing
    beside: str  # likewise, if it cannot be read without the paper
    questions: Sequence[QuestionFeedback]
    practise_title: str
    practise: Sequence[tuple[str, str]]  # a topic, and what to do about it
    pages_title: str
    pages: Sequence[Picture]

    @property
    def large_print(self) -> bool:
        return self.paper.student.large_print or self.sheet.large_print

    @property
    def has_wrong_entries(self) -> bool:
        parts = (part for question in self.questions for part in question.parts if part.details)
        return any(not all(row) for part in parts for row in part.mark.cells or ())


def feedback(
    sheet: Sheet,
    paper: MarkedPaper,
    *,
    worked: bool = True,
    practice: PracticeQuestions | None = None,
    pages: Sequence[Picture] = (),
    traces: TraceWriter | None = None,
    keys: Keys | None = None,
) -> Feedback:
    """Build a student's feedback: with the solutions if `worked`, and their scanned `pages`."""
    said = words(sheet.language)
    _ = said.gettext
    total = _("{score} of {points}").format(
        score=amount(paper.score), points=points(paper.out_of, said)
    )
    waiting = ", ".join(paper.waiting) or ("…" if paper.unplaced else "")
    explainer = Explainer(sheet, said, worked, traces, {} if keys is None else keys)
    return Feedback(
        sheet,
        paper,
        title=_("{title}: feedback").format(title=sheet.title),
        total=explainer.so_far(total) if waiting else total,
        incomplete=waiting
        and _("Incomplete: your teacher has still to mark {parts}.").format(parts=waiting),
        beside="" if worked else _("Read this beside your paper."),
        questions=[
            explainer.question(paper, number, problem)
            for number, problem in enumerate(paper.version.problems, 1)
        ],
        practise_title=_("What to practise next"),
        practise=list(_practise(sheet, paper, practice or {}, said)),
        pages_title=_("Your paper"),
        pages=pages,
    )


def _practise(
    sheet: Sheet, paper: MarkedPaper, practice: PracticeQuestions, said: Words
) -> Iterator[tuple[str, str]]:
    """The costliest topics, each with questions in which the student's mistakes would show."""
    lost: dict[str, float] = {}
    to_try: dict[str, dict[str, str]] = {}
    for weakness in weaknesses(paper):
        problem = weakness.problem
        lost[problem.topic] = lost.get(problem.topic, 0) + weakness.lost
        again = [(problem.question, problem.title)] if problem.given else []
        to_try.setdefault(problem.topic, {}).update([*again, *practice.get(weakness.mistake, ())])
    for topic in sorted(lost, key=lambda topic: -lost[topic])[:MOST_TO_PRACTISE]:
        _ = said.gettext
        names = [f"“{title}”" for title in to_try[topic].values()][:MOST_TO_PRACTISE]
        advice = _("Read the notes again.")
        if names:
            advice = _("Try these with new numbers: {questions}.")
        yield sheet.topics[topic].title, advice.format(questions="; ".join(names))
