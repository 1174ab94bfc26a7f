"""Marking one part across a scanned class, from the pictures, without seeing any name."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quizgen.answers.kinds import kind_of
from quizgen.bank.notes import Frozen
from quizgen.formula.sampler import key_of
from quizgen.grading.marks import ClassMarks, Mark, MarkedPaper
from quizgen.grading.parts import PartOfPaper, parts_of_paper
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.scanning.answers import GAP, REVIEW, by_part
from quizgen.scanning.collation import Paper, PaperEntry
from quizgen.scanning.review.boxes import is_doubtful
from quizgen.scanning.review.comments import (
    Comment,
    comments_key,
    guide_comments,
    read_comments,
    save_comments,
)
from quizgen.scanning.review.scans import Scans


class ScannedAnswer(NamedTuple):
    scanned: Paper
    marked: MarkedPaper
    place: PartOfPaper
    entries: list[PaperEntry]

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
        return self.scanned.extras_for(self.place.name)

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
        return comments_key(self.place)


class MarkerEdit(Frozen):
    """What a marker changed beside one answer. None leaves a thing as it is."""

    alias: str
    check: str
    points: str | None = None  # "" takes them back
    comment: str | None = None


class MarkerEdits(Frozen):
    """All that a marker changed in one part since their page last saved."""

    about: str  # the key of the part's comments
    edits: tuple[MarkerEdit, ...] = ()
    comments: tuple[Comment, ...] = ()  # that they made or edited
    known: tuple[Comment, ...] = ()  # all that their page shows
    refresh: bool = False  # their page wants the comments and answers as they stand


def scanned_parts(scans: Scans, marks: ClassMarks) -> dict[str, ScannedPart]:
    """Open questions, expressions, and the other parts in which someone lost points."""
    pile, found = scans.pile(), dict[str, ScannedPart]()
    mixed = scans.printed.run.mixed
    for marked in marks.papers:
        paper = pile.papers.get(marked.student.id)
        if not (paper and paper.is_used):
            continue
        if scans.printed.version(paper.layout).code != marked.version.code:
            continue
        entries, every = by_part(paper), list(parts_of_paper(marked.version))
        unsure = {p.number for p in every if any(map(is_doubtful, entries.get(p.name, ())))}
        for place in every:
            id = f"{place.problem.question} {place.repeat + 1}{place.part.label}"
            label = f"({place.part.label})" if len(place.problem.parts) > 1 else ""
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


def comments_for(scans: Scans, part: ScannedPart) -> list[dict[str, Any]]:
    """A part's comments as data. They start with the marking guide, if all papers have the same."""
    first = part.place.part
    same = all(answer.place.part.credit == first.credit for answer in part.answers)
    in_use = {line for answer in part.answers for line in answer.mark.comment.splitlines()}
    with MarkBook.open(scans.printed.folder) as book:
        comments = read_comments(book, part.about, guide_comments(first, in_use) if same else ())
    return [comment.model_dump() for comment in comments]


def enter_edits(scans: Scans, marking: MarkerEdits) -> tuple[bool, bool]:
    """Store a marker's changes, and carry edited comments to every answer that has them.

    Returns whether every edit was for the answer as it stands, and whether the marker's comments
    or answers are now out of date.
    """
    with MarkBook.open(scans.printed.folder, "write", marker=scans.marker) as book:
        papers = book.submissions.papers
        by_alias = {
            _alias(id, paper.version.code, name): (id, name)
            for id, paper in papers.items()
            for name in paper.answers
        }
        changes = []
        for edit in marking.edits:
            id, name = by_alias.get(edit.alias, ("", ""))
            if id and papers[id].check(name) == edit.check.partition("-")[0]:
                changes.append(MarkChange(id, name, edit.points, comment=edit.comment))
        book.change(changes)
        edited = [(change.id, change.part) for change in changes]
        is_behind = save_comments(book, marking.about, marking.comments, marking.known, edited)
    return len(changes) == len(marking.edits), is_behind


def _alias(student: str, code: str, part: str) -> str:
    """A name for an answer. It differs from part to part, so it never gives a student away."""
    return "p" + key_of("alias", student, code, part)[:12]
