"""What a student's feedback says, in the run's language. Its two writers only set it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple, assert_never

from quizgen.answers.kinds import written
from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from quizgen.grading.marks import Mark, MarkedPaper
from quizgen.grading.paper import questions_of
from quizgen.grading.remedies import weaknesses
from quizgen.language import amount, points, words
from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.problem.model import Part, Problem
from quizgen.render.page.blocks import Picture
from quizgen.render.page.final_answers import answer
from quizgen.render.page.traces import TraceWriter
from quizgen.sheet.run import Run

MAX_SHOWN = 5000  # characters of an answer
MOST_TO_PRACTISE = 3  # topics, and questions in each


class FeedbackNote(NamedTuple):
    """Prose under a caption or, as advice, set off with the caption leading into it."""

    caption: str
    markdown: str = ""
    text: str = ""  # plain, as someone typed it
    advice: bool = False


class AnswerGrid(NamedTuple):
    caption: str
    rows: Sequence[Sequence[tuple[str, bool]]]  # each entry, and whether it lost points
    is_key: bool = False


class Comparison(NamedTuple):
    """What they wrote, if it could be read, beside the key."""

    grids: Sequence[AnswerGrid]


class PartFeedback(NamedTuple):
    name: str
    mark: Mark
    verdict: str
    points: str  # "1 / 2"
    ask: str  # Markdown; empty where nothing needs explaining
    details: Sequence[FeedbackNote | Comparison]


class QuestionFeedback(NamedTuple):
    problem: Problem
    points: str
    prompt: str  # Markdown, likewise
    parts: Sequence[PartFeedback]


class Feedback:
    """All that one student's feedback says. It ends with their scanned `pages`."""

    def __init__(
        self, builder: "FeedbackBuilder", paper: MarkedPaper, pages: Sequence[Picture] = ()
    ) -> None:
        sheet, _ = builder.sheet, builder.said.gettext
        self.sheet, self.paper = sheet, paper
        self.large_print = paper.student.large_print or sheet.large_print
        self.title = _("{title}: feedback").format(title=sheet.title)
        out_of = points(paper.out_of, builder.said)
        total = _("{score} of {points}").format(score=amount(paper.score), points=out_of)
        waiting = ", ".join(paper.waiting) or ("…" if paper.unplaced else "")
        incomplete = _("Incomplete: your teacher has still to mark {parts}.")
        self.total = _("{score} so far").format(score=total) if waiting else total
        self.incomplete = incomplete.format(parts=waiting) if waiting else ""
        self.beside = "" if builder.worked else _("Read this beside your paper.")
        self.questions = list(builder.questions(paper))
        parts = (part for question in self.questions for part in question.parts if part.details)
        self.has_wrong_entries = any(not all(row) for p in parts for row in p.mark.cells or ())
        self.practise_title, self.practise = _("What to practise next"), [*builder.practise(paper)]
        self.pages_title, self.pages = _("Your paper"), pages


class _PartKey(NamedTuple):
    room: shapes.Room
    final: shapes.Final
    working: str


class FeedbackBuilder:
    """Explains the marks on a run's papers. If `worked`, it gives the prompts and solutions too."""

    def __init__(self, run: Run, *, worked: bool = True) -> None:
        self.sheet, self.said, self.worked = run.sheet, words(run.sheet.language), worked
        self._traces = TraceWriter(run.sheet, questions_of(run))
        self._keys: dict[int, _PartKey] = {}  # by the `id` of a part, which classmates share
        # Those who answer alike share their marks. Each value keeps alive what its key has ids of.
        self._explained: dict[tuple[int, ...], QuestionFeedback] = {}
        self._practice: dict[str, dict[str, str]] = {"": {}}  # by mistake
        _ = self.said.gettext
        self._verdicts = {
            "right": _("Right"),
            "follow-through": _("Follows through"),
            "partial": _("Partly right"),
            "wrong": _("Not right"),
            "blank": _("No answer"),
            "unreadable": _("Could not be read"),
            "waiting": _("Not marked yet"),
            "by-hand": _("Marked by your teacher"),
            "drop": _("Not counted for anyone"),
            "full": _("Full marks for everyone"),
        }

    def questions(self, paper: MarkedPaper) -> Iterator[QuestionFeedback]:
        may_trace = True
        for number, problem, marks in paper.by_problem():
            key = id(problem), number, *map(id, marks.values())
            if (question := self._explained.get(key)) is None:
                traced = self._traces.first_wrong(problem, marks) if may_trace else {}
                question = self._question(number, problem, marks, traced)
                if self.worked:
                    self._explained[key] = question
                elif traced:  # then a paper gets only one
                    may_trace = False
            yield question

    def _question(
        self, number: int, problem: Problem, by_label: dict[str, Mark], traced: dict[str, str]
    ) -> QuestionFeedback:
        marks = by_label.values()
        parts = [
            self._part(problem.part_name(number, part), part, mark, traced.get(part.label))
            for part, mark in zip(problem.parts, marks, strict=True)
        ]
        score = _fraction(sum(m.score or 0 for m in marks), sum(m.out_of for m in marks))
        if any(mark.score is None for mark in marks):
            score = self.said.gettext("{score} so far").format(score=score)
        prompt = problem.prompt if self.worked and any(map(_needs_explaining, marks)) else ""
        return QuestionFeedback(problem, score, prompt, parts)

    def _part(self, name: str, part: Part, mark: Mark, trace: str | None) -> PartFeedback:
        _ = self.said.gettext
        details: list[FeedbackNote | Comparison] = []
        if explained := _needs_explaining(mark):
            details += *self._answers(part, mark), *self._advice(part, mark)
        if mark.given and mark.given.bonus:
            bonus = points(mark.given.bonus, self.said)
            text = _("Your teacher has added a bonus of {points}.").format(points=bonus)
            details.append(FeedbackNote("", text=text, advice=True))
        if mark.comment:
            details.append(FeedbackNote(_("From your teacher."), text=mark.comment, advice=True))
        if trace:
            details.append(FeedbackNote("", trace))
        score, ask = _fraction(mark.score, mark.out_of), part.ask if explained else ""
        waits = mark.verdict == "by-hand" and mark.score is None
        verdict = self._verdicts[mark.ruling or ("waiting" if waits else mark.verdict)]
        return PartFeedback(name, mark, verdict, score, ask, details)

    def _key(self, part: Part) -> _PartKey:
        if id(part) not in self._keys:
            working = _working(part) if self.worked and part.solution else ""
            self._keys[id(part)] = _PartKey(kinds.room(part), kinds.final(part), working)
        return self._keys[id(part)]

    def _answers(self, part: Part, mark: Mark) -> Iterator[FeedbackNote | Comparison]:
        """Yield what they wrote, and the key."""
        _, key = self.said.gettext, self._key(part)
        room, final = key.room, key.final
        typed = mark.typed if len(mark.typed) <= MAX_SHOWN else f"{mark.typed[:MAX_SHOWN]}…"
        wrote = FeedbackNote(_("You wrote"), text=typed)
        if mark.typed and not mark.reading:
            yield wrote
            if mark.verdict == "unreadable" and self.sheet.language == "en":
                yield FeedbackNote(mark.reason)
        match room:
            case shapes.Boxes(precision="expression"):
                yield from [wrote] if mark.reading else []
                yield FeedbackNote(_("Key"), f"${final.tex}$")
            case shapes.Boxes():
                yield self._compared(part, mark, final.cells)
            case shapes.Letters():
                numbered = "\n".join(f"{n}. {text}" for n, text in enumerate(room.prompts, 1))
                lettered = "\n\n".join(f"**{letter}** {text}" for letter, text in room.items)
                yield FeedbackNote("", f"{numbered}\n\n{lettered}".strip())
                yield self._compared(part, mark, [final.letters])
            case shapes.Options():
                yield from self._options(part, mark, final.letters)
            case shapes.Lines():
                yield FeedbackNote(_("A model answer"), final.prose)
            case _:
                assert_never(room)

    def _compared(self, part: Part, mark: Mark, key: Sequence[Sequence[str]]) -> Comparison:
        _ = self.said.gettext
        about = [_("one of many right answers")] if part.accept else []
        about += [f"±{part.tolerance:g}"] if part.tolerance and not part.tolerances else []
        about += [_("in {unit}").format(unit=part.unit)] if part.unit else []
        caption = f"{_('Key')} ({', '.join(about)})" if about else _("Key")
        grids = [AnswerGrid(caption, [[(text, False) for text in row] for row in key], is_key=True)]
        if mark.reading:
            typed = written(part, mark.typed)
            right = mark.cells or [[True] * len(row) for row in typed]
            rows = [
                [(text.replace("-", "−"), not ok) for text, ok in zip(texts, oks, strict=True)]
                for texts, oks in zip(typed, right, strict=True)
            ]
            grids.insert(0, AnswerGrid(_("You wrote"), rows))
        return Comparison(grids)

    def _options(self, part: Part, mark: Mark, key: Sequence[str]) -> Iterator[FeedbackNote]:
        _, chosen = self.said.gettext, mark.reading.letters if mark.reading else ()
        for option in part.options:
            if option.letter in chosen:
                right = option.letter in key
                caption = _("You rightly chose {letter}") if right else _("You chose {letter}")
            elif option.letter in key:
                left = chosen and part.many
                caption = _("You left out {letter}") if left else _("The key has {letter}")
            else:
                continue
            yield FeedbackNote(caption.format(letter=option.letter), option.text)
            if option.why and option.place is not None:  # not one made from a numeric part
                yield FeedbackNote("", option.why)

    def _advice(self, part: Part, mark: Mark) -> Iterator[FeedbackNote]:
        _, earlier = self.said.gettext, ", ".join(mark.follows)
        lost = (mark.score or 0) < mark.out_of
        if _was_guessable(mark):
            yield FeedbackNote(
                _("Entries that are easy to guess, such as 0 or 1, earn little on their own.")
            )
        if earlier:
            if mark.verdict != "follow-through":
                text = _("Part of this is right, going on from your answer to {parts}.")
            elif mark.mistake:
                text = _("This carries on the mistake in {parts}.")
            else:
                text = _("This is right, going on from your answer to {parts}.")
            once = _("One slip costs points only once.")
            yield FeedbackNote("", text=f"{text.format(parts=earlier)} {once}", advice=True)
        solved = self.worked and part.solution
        if mark.mistake and lost:
            mistake = self.sheet.mistakes[mark.mistake]
            yield FeedbackNote(_("You probably"), f"{mistake.did} {mistake.next}", advice=True)
        elif part.hint and mark.verdict in ("wrong", "partial", "blank") and not solved:
            yield FeedbackNote(_("Hint."), part.hint, advice=True)
        if solved and lost and mark.score is not None:
            yield FeedbackNote(_("The working"), self._key(part).working)

    def practise(self, paper: MarkedPaper) -> Iterator[tuple[str, str]]:
        """Yield the costliest topics, each with questions in which their mistakes would show."""
        _, found = self.said.gettext, weaknesses(paper)
        lost: dict[str, float] = {}
        for weakness in found:
            lost[weakness.problem.topic] = lost.get(weakness.problem.topic, 0) + weakness.lost
        for topic in sorted(lost, key=lambda topic: -lost[topic])[:MOST_TO_PRACTISE]:
            titles: dict[str, str] = {}
            for weakness in found:
                if (problem := weakness.problem).topic == topic and len(titles) < MOST_TO_PRACTISE:
                    titles |= {problem.question: problem.title} if problem.given else {}
                    titles |= self._questions_testing(weakness.mistake)
            names = "; ".join(f"“{title}”" for title in islice(titles.values(), MOST_TO_PRACTISE))
            advice = _("Try these with new numbers: {questions}.").format(questions=names)
            yield self.sheet.topics[topic].title, advice if names else _("Read the notes again.")

    def _questions_testing(self, mistake: str) -> dict[str, str]:
        """Return the titles, by id, of shipped questions with fresh numbers that list a mistake."""
        if mistake not in self._practice:
            self._practice[mistake] = {}
            with suppress(QuizgenError, OSError, ValueError, KeyError):  # marks need no sound bank
                fresh = (each for each in self._bank.with_mistake(mistake) if each.randomized)
                self._practice[mistake] = {q.id: q.title for q in islice(fresh, MOST_TO_PRACTISE)}
        return self._practice[mistake]

    @cached_property
    def _bank(self) -> Bank:
        return Bank()


def _needs_explaining(mark: Mark) -> bool:
    return mark.verdict != "right" and not mark.ruling


@lru_cache(maxsize=1024)
def _fraction(score: float | None, out_of: float) -> str:
    return f"{'–' if score is None else amount(score)} / {amount(out_of)}"


def _was_guessable(mark: Mark) -> bool:
    """Whether right entries of a matrix earned less than their share."""
    if mark.mistake or mark.verdict not in ("wrong", "partial") or not mark.reading:
        return False
    cells = [ok for row in mark.cells or () for ok in row] if mark.reading.cells else []
    return bool(cells) and (mark.score or 0) + 0.01 < mark.out_of * sum(cells) / len(cells)


def _working(part: Part) -> str:
    """Return the solution, with the answer in place if its last formula leads up to it."""
    if not (part.step and (end := answer(part)).continues):
        return part.solution
    return f"{end.working}\n\n$${end.formula} {end.lead} {end.value}$$"
