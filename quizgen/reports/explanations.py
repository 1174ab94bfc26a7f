"""What feedback says about one question: each verdict, the answer beside the key, and advice."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, assert_never

from quizgen.answers import kinds as reading
from quizgen.grading.marks import Mark, MarkedPaper
from quizgen.language import Words, amount, points
from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.problem.model import Part, Problem
from quizgen.render.page.final_answers import answer
from quizgen.render.page.traces import TraceWriter
from quizgen.sheet.run import Sheet

MAX_SHOWN = 5000  # characters of an answer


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


class PartKey(NamedTuple):
    """What feedback shows of a part's key."""

    final: shapes.Final
    working: str


Keys = dict[int, PartKey]  # by the `id` of a part, which the papers of a version share


class Explainer:
    """Explains the marks on one paper. If `worked`, it gives the prompts and solutions too."""

    def __init__(
        self, sheet: Sheet, said: Words, worked: bool, traces: TraceWriter | None, keys: Keys
    ) -> None:
        self._keys = keys
        self.sheet, self.said, self.worked, self.traces = sheet, said, worked, traces

    def so_far(self, score: str) -> str:
        return self.said.gettext("{score} so far").format(score=score)

    def question(self, paper: MarkedPaper, number: int, problem: Problem) -> QuestionFeedback:
        names = [problem.part_name(number, part) for part in problem.parts]
        marks = [paper.parts[name] for name in names]
        parts = list(map(self._part, names, problem.parts, marks))
        labels = [part.label for part in problem.parts]
        by_label = dict(zip(labels, marks, strict=True))
        traced = self.traces.first_wrong(problem, by_label) if self.traces else {}
        for label, text in traced.items():
            at = labels.index(label)
            parts[at] = parts[at]._replace(details=[*parts[at].details, FeedbackNote("", text)])
            self.traces = self.traces if self.worked else None  # else only one to a paper
        score = _fraction(sum(m.score or 0 for m in marks), sum(m.out_of for m in marks))
        score = self.so_far(score) if any(mark.score is None for mark in marks) else score
        prompt = problem.prompt if self.worked and any(map(_needs_explaining, marks)) else ""
        return QuestionFeedback(problem, score, prompt, parts)

    def _part(self, name: str, part: Part, mark: Mark) -> PartFeedback:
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
        score, ask = _fraction(mark.score, mark.out_of), part.ask if explained else ""
        return PartFeedback(name, mark, self._verdict(mark), score, ask, details)

    def _key(self, part: Part) -> PartKey:
        if id(part) not in self._keys:
            working = _working(part) if self.worked and part.solution else ""
            self._keys[id(part)] = PartKey(kinds.final(part), working)
        return self._keys[id(part)]

    def _verdict(self, mark: Mark) -> str:
        _ = self.said.gettext
        if mark.ruling:
            dropped = mark.ruling == "drop"
            return _("Not counted for anyone") if dropped else _("Full marks for everyone")
        match mark.verdict:
            case "right":
                return _("Right")
            case "follow-through":
                return _("Follows through")
            case "partial":
                return _("Partly right")
            case "wrong":
                return _("Not right")
            case "blank":
                return _("No answer")
            case "unreadable":
                return _("Could not be read")
            case "by-hand":
                return _("Not marked yet") if mark.score is None else _("Marked by your teacher")
            case _:
                assert_never(mark.verdict)

    def _answers(self, part: Part, mark: Mark) -> Iterator[FeedbackNote | Comparison]:
        """What they wrote, and the key."""
        _, room, final = self.said.gettext, kinds.room(part), self._key(part).final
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
            typed = reading.written(part, mark.typed)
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
    """The solution, with the answer in place if its last formula leads up to it."""
    if not (part.step and (end := answer(part)).continues):
        return part.solution
    return f"{end.working}\n\n$${end.formula} {end.lead} {end.value}$$"
