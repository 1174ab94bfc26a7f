"""What the mark book knows: about one student, as for an appeal, and of every change."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, Literal

from quizgen.errors import counted, some_of
from quizgen.grading.entries import AnswerEntry, BookEntry, Entries, EntrySource, PointsEntry
from quizgen.grading.marks import Mark, MarkedPaper
from quizgen.grading.notices import DOUBTS
from quizgen.grading.parts import parts_of_paper
from quizgen.grading.rulings import describe_ruling
from quizgen.grading.submissions import Submission
from quizgen.grading.whole_class import PaperMarker
from quizgen.markbook.book import MarkBook
from quizgen.sheet.run import Student

EventKind = Literal["answer", "points", "ruling"]
_CHANGES = {
    "file": "Responses from {name}",
    "added": "Responses from {name}",
    "scores": "The scores of the earlier marking",
    "removal": "Removed {targets}",
    "correction": "Retyped {cells}",
    "points": "Points or comments for {cells}",
    "blank": "A blank paper from {who}",
    "excuse": "Excused {who}",
    "paper": "Chose the paper that counts for {who}",
    "merge": "Merged the mark book {name}",
}


@dataclass(frozen=True)
class Event:
    part: str
    time: str  # ISO 8601
    author: str
    kind: EventKind
    what: str  # a sentence


@dataclass(frozen=True)
class History:
    student: Student
    paper: MarkedPaper | None  # None if they are missing
    automatic: dict[str, Mark]  # by the key alone, without any marker or ruling
    events: tuple[Event, ...]  # oldest first
    warnings: tuple[str, ...] = ()

    def as_data(self) -> dict[str, Any]:
        paper = self.paper.as_data() if self.paper else {"parts": {}}
        for name, mark in self.automatic.items():
            typed = self.paper.typed.get(name) if self.paper else None
            automatic = {"verdict": mark.verdict, "score": mark.score}
            paper["parts"][name] |= {"answer": typed, "automatic": automatic}
        events = [asdict(event) for event in self.events]
        return {"id": self.student.id, "name": self.student.name, **paper, "events": events}


@dataclass(frozen=True)
class BookChange:
    """One change to a run's book."""

    number: int  # by which it is undone
    time: str
    author: str
    kind: str
    what: str
    undone: bool


def history(run: str | Path, id: str, *, out: str | Path | None = None) -> History:
    """Return what a student wrote, how it was marked, and who changed what and when.

    For a read-only run, `out` is the folder that `mark` was given.
    """
    with MarkBook.open(run, out=out) as opened:
        stored, book, everyone = opened.run, opened.all_entries(), opened.submissions
        student = opened.find_student(str(id))
    sat = everyone.papers.get(student.id)
    paper, automatic = None, {}
    if sat:
        paper = PaperMarker(stored, book.rulings).mark(sat, everyone.points.get(student.id, {}))
        automatic = PaperMarker(stored, ()).mark(replace(sat, points={}), {}).parts
    points = (e for e in book.points if e.student == student.id and not e.source.is_undo)
    events = [*_answer_events(book, student, sat), *(_points_event(e, sat) for e in points)]
    for sitting in (each for each in book.sittings if each.student == student.id):
        what = f"The paper {sitting.code} counts." if sitting.code else "Excused."
        events.append(_event(sitting.source, "", "ruling", what))
    version = everyone.version_of(student)
    for ruling, place in product(book.rulings, parts_of_paper(version) if version else ()):
        if place.is_under(ruling):
            what = describe_ruling(stored, ruling) + (f" Why: {ruling.why}" if ruling.why else "")
            events.append(_event(ruling.source, place.name, "ruling", what))
    in_order = tuple(event for _, event in sorted(events, key=lambda pair: pair[0]))
    return History(student, paper, automatic, in_order, tuple(opened.warnings))


def list_changes(book: MarkBook) -> list[BookChange]:
    """Return every change that can be undone, or has been, oldest first."""
    entries, changes = book.all_entries(), book.changes()
    about: dict[int, list[Any]] = {}
    for entry in list[BookEntry]([*entries.answers, *entries.points, *entries.rulings]):
        about.setdefault(entry.source.number, []).append(entry)
    names = {student.id: student.name for student in book.run.students}
    listed: dict[int, BookChange] = {}
    for number, source in changes.items():
        own = about.get(source.number, [])
        if source.kind == "ruling":
            what = " ".join(describe_ruling(book.run, ruling) for ruling in own)
        elif source.is_undo:
            what = "".join(f"Undid: {listed[n].what}" for n in source.targets if n in listed)
        else:
            id = own[0].student if own else source.name
            what = _CHANGES[source.kind].format(
                name=source.name,
                who=names.get(id, id),
                cells=some_of([f"{names.get(e.student, e.student)} ({e.part})" for e in own], 3),
                targets=some_of([s.name for s in entries.sources if s.number in source.targets]),
            )
        undone = source.state == "undone"
        listed[source.number] = BookChange(
            number, source.time, source.author, source.kind, what, undone
        )
    return list(listed.values())


_NumberedEvent = tuple[int, Event]  # with the number of its source, by which events are sorted


def _event(
    source: EntrySource, part: str, kind: EventKind, what: str, by: str = ""
) -> _NumberedEvent:
    what += " This was undone later." if source.state == "undone" else ""
    return source.number, Event(part, source.time, by or source.author, kind, what)


def _answer_events(
    book: Entries, student: Student, sat: Submission | None
) -> Iterator[_NumberedEvent]:
    """Yield an event for each answer, but none where a file repeats the one that it replaced."""
    own = [answer for answer in book.answers if answer.student == student.id]
    kept = {(a.since or a.source.number, a.part) for a in own if a.source.state != "replaced"}
    for answer in (answer for answer in own if not answer.since):
        what = _describe_answer(answer)
        if sat and answer.code != sat.version.code:
            what += f" It is for the paper {answer.code}."
        if (answer.source.number, answer.part) not in kept:
            what += " The file was replaced or removed later."
        yield _event(answer.source, answer.part, "answer", what)


def _describe_answer(answer: AnswerEntry) -> str:
    source = answer.source
    if source.kind == "blank":
        return "Entered as a blank paper."
    if answer.text is None and answer.points is None:
        return f"The {source.kind} was taken back."
    if source.kind == "correction":
        return f'Corrected to "{answer.text}".'
    said = [f'"{answer.text}"' if answer.text else "nothing"] if answer.text is not None else []
    said += [] if answer.points is None else [counted(answer.points, "point")]
    name = f"The scan {source.name}".rstrip() if source.kind == "scan" else source.name
    return f"{name} has {' and '.join(said)}. {DOUBTS.get(answer.doubt, '')}".rstrip()


def _points_event(entry: PointsEntry, sat: Submission | None) -> _NumberedEvent:
    did = []
    if entry.points is not None:
        did.append(f"gave {counted(entry.points, 'point')}")
    if entry.withdrawn:
        did.append("took the points back")
    if entry.bonus is not None:
        did.append(f"gave a bonus of {entry.bonus:g}" if entry.bonus else "took the bonus back")
    if entry.comment is not None:
        did.append(f'wrote "{entry.comment}"' if entry.comment else "removed the comment")
    if entry.notes is not None:
        did.append(f"noted {entry.notes}" if entry.notes else "removed the notes")
    what = " and ".join(did) + (f" (in {entry.source.name})." if entry.source.name else ".")
    if not (sat and sat.fits(entry)):
        what += f' Not used: that was for the answer "{entry.answer}" on the paper {entry.code}.'
    return _event(entry.source, entry.part, "points", what[0].upper() + what[1:], entry.author)
