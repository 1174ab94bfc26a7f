"""Marking one part across a scanned class, from the pictures, without seeing any name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quizgen.answers.kinds import kind_of
from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError
from quizgen.formula.sampler import key_of
from quizgen.grading.marks import ClassMarks, Mark, MarkedPaper, tidy
from quizgen.grading.rulings import PartOfPaper, places
from quizgen.markbook.book import Change, MarkBook
from quizgen.render.text import plain
from quizgen.scanning.answers import GAP, REVIEW, by_part
from quizgen.scanning.collation import Paper, Reviewed
from quizgen.scanning.review.boxes import correct_each, is_doubtful
from quizgen.scanning.review.comments import MOST_CHARACTERS, Comment, keep_comments, read_comments
from quizgen.scanning.review.scans import Scans


class ScannedAnswer(NamedTuple):
    scanned: Paper
    marked: MarkedPaper
    place: PartOfPaper
    entries: list[Reviewed]

    @property
    def alias(self) -> str:
        return _alias(self.scanned.student, self.marked.version.code, self.place.name)

    @property
    def mark(self) -> Mark:
        return self.marked.parts[self.place.name]

    @property
    def pages(self) -> list[str]:
        return list(dict.fromkeys(each.page for each in self.entries))

    @property
    def extras(self) -> list[str]:
        return [each.scan.id for each in self.scanned.extras if each.part in ("", self.place.name)]

    def as_data(self) -> dict[str, Any]:
        mark, part = self.mark, self.place.part
        automatic = mark.automatic or mark
        is_open = kind_of(part).by_hand
        written = any(each.entry.text for each in self.entries)
        return {
            "alias": self.alias,
            "check": self.marked.check(self.place.name),
            "most": part.points,
            "automatic": automatic.score,
            "start": None if is_open else automatic.score,  # that comments add to
            "points": mark.given.points if mark.given else None,
            "comment": mark.comment,
            "read": None if is_open else "" if mark.typed == GAP or not written else mark.typed,
            "retype": part.printed if part.variables else None,
            "why": "" if is_open or automatic.doubt == REVIEW else automatic.reason,
            "blank": automatic.verdict == "blank",
        }


@dataclass
class ScannedPart:
    """The answers to one part at which a person may want to look."""

    id: str  # its name, such as "1a", unless the papers hold different questions
    place: PartOfPaper  # on the first paper
    label: str  # its number, if it has the same on every paper
    answers: list[ScannedAnswer] = field(default_factory=list)
    held: int = 0  # left out until the boxes of their question have been checked

    @property
    def title(self) -> str:
        return f"{self.label} {self.place.problem.title}".strip()

    @property
    def is_open(self) -> bool:
        return kind_of(self.place.part).by_hand or bool(self.place.part.variables)

    @property
    def waiting(self) -> int:
        return sum(answer.mark.score is None for answer in self.answers)

    @property
    def about(self) -> str:
        return f"{self.place.problem.question} {self.place.part.label}"


class Edit(Frozen):
    """What a marker changed beside one answer. None leaves a thing as it is."""

    alias: str
    check: str
    points: str | None = None  # "" takes them back
    comment: str | None = None


def scanned_parts(scans: Scans, marks: ClassMarks) -> dict[str, ScannedPart]:
    """Open questions, expressions, and the other parts in which someone lost points."""
    pile, found = scans.pile(), dict[str, ScannedPart]()
    mixed = scans.printed.run.mixed
    for marked in marks.papers:
        paper = pile.papers.get(marked.student.id)
        if not paper or scans.printed.version(paper.layout).code != marked.version.code:
            continue
        entries, every = by_part(paper), list(places(marked.version))
        unsure = {p.number for p in every if any(map(is_doubtful, entries.get(p.name, ())))}
        for place in every:
            id = f"{place.problem.question} {place.repeat + 1}{place.part.label}"
            label = f"({place.part.label})" * (len(place.problem.parts) > 1)
            id, label = (id, label) if mixed else (place.name, f"{place.name}.")
            part = found.setdefault(id, ScannedPart(id, place, label))
            mark = marked.parts[place.name]
            if mark.ruling or place.name not in entries:
                continue
            if place.number in unsure and not kind_of(place.part).by_hand:
                part.held += 1
            elif part.is_open or mark.given or (mark.score or 0) < mark.out_of:
                part.answers.append(ScannedAnswer(paper, marked, place, entries[place.name]))
    for part in found.values():
        part.answers.sort(key=lambda answer: answer.alias)
    return {id: part for id, part in found.items() if part.answers or part.held}


def comments_for(scans: Scans, part: ScannedPart) -> list[Comment]:
    """The steps of the marking guide are there from the start, if all papers have the same."""
    first = part.place.part
    same = all(answer.place.part.credit == first.credit for answer in part.answers)
    ready = [
        Comment(
            id=f"step-{number}",
            text=" ".join(plain(step.text).split())[:MOST_CHARACTERS],
            points=tidy(step.share * first.points),
        )
        for number, step in enumerate(first.credit_steps if same else ())
    ]
    return read_comments(scans.printed.folder, part.about, ready)


def enter_edits(
    scans: Scans, about: str, comments: Sequence[Comment], edits: Sequence[Edit], marker: str = ""
) -> bool:
    """False if some edit was left out, as its answer is no longer the one that the marker saw."""
    folder, changes = scans.printed.folder, []
    if comments:
        keep_comments(folder, about, comments)
    if not edits:
        return True
    with MarkBook.open(folder) as book:
        found = book.submissions
    by_alias = {
        _alias(id, paper.version.code, name): (paper, name)
        for id, paper in found.papers.items()
        for name in paper.answers
    }
    for edit in edits:
        paper, name = by_alias.get(edit.alias, (None, ""))
        if paper and paper.check(name) == edit.check.partition("-")[0]:
            changes.append(Change(paper.student.id, name, edit.points, comment=edit.comment))
    with MarkBook.open(folder, "write", marker=marker) as book:
        book.change(changes)
    return len(changes) == len(edits)


def enter_expression(scans: Scans, answer: ScannedAnswer, text: str) -> None:
    """Say what a student wrote, so that it is marked like a typed answer. "" takes that back."""
    texts = {each.id: text.strip() or None for each in answer.entries}
    for why in correct_each(scans, texts).values():
        raise QuizgenError(why)


def _alias(student: str, code: str, part: str) -> str:
    """It differs from part to part, so that no marker learns to know a student by it."""
    return "p" + key_of("alias", student, code, part)[:12]
