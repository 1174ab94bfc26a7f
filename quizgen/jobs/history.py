"""All that the mark book knows about one student, as for an appeal."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from quizgen.errors import counted
from quizgen.grading.entries import Answer, Book, Points, Source
from quizgen.grading.marks import Mark, MarkedPaper
from quizgen.grading.rulings import described, places
from quizgen.grading.submissions import Submission, Submissions
from quizgen.grading.whole_class import Marker
from quizgen.markbook.entering import looking, student_with
from quizgen.sheet.run import Run, Student
from quizgen.sheet.store import read_run, run_folder


@dataclass(frozen=True)
class Event:
    part: str
    time: str  # ISO 8601
    author: str
    kind: Literal["answer", "points", "ruling"]
    what: str  # a sentence


@dataclass(frozen=True)
class History:
    student: Student
    paper: MarkedPaper | None  # None if they are missing
    automatic: dict[str, Mark]  # by the key alone, without any marker or ruling
    events: tuple[Event, ...]  # oldest first

    def as_data(self) -> dict[str, Any]:
        paper = self.paper.as_data() if self.paper else {"parts": {}}
        for name, mark in self.automatic.items():
            typed = self.paper.typed.get(name) if self.paper else None
            automatic = {"verdict": mark.verdict, "score": mark.score}
            paper["parts"][name] |= {"answer": typed, "automatic": automatic}
        events = [asdict(event) for event in self.events]
        return {"id": self.student.id, "name": self.student.name, **paper, "events": events}


def history(run: str | Path, id: str, *, out: str | Path | None = None) -> History:
    """What the student with this id wrote, how it was marked, and who changed what and when.

    For a read-only run, `out` is the folder that `mark` was given.
    """
    home = run_folder(run)
    stored = read_run(home)
    with looking(stored, home, out) as opened:
        book = opened.whole_book()
    everyone = Submissions(stored, book)
    student = student_with(everyone, str(id))
    sat = everyone.papers.get(student.id)
    paper, automatic = None, {}
    if sat:
        paper = Marker(stored, book).mark(sat, everyone.points.get(student.id, {}))
        automatic = Marker(stored, Book()).mark(replace(sat, points={}), {}).parts
    events = [
        *_answers(book, student, sat),
        *(_points(entry, sat) for entry in book.points if entry.student == student.id),
        *_rulings(stored, book, everyone, student),
    ]
    events.sort(key=lambda pair: pair[0])
    return History(student, paper, automatic, tuple(event for _, event in events))


Dated = tuple[int, Event]


def _event(
    source: Source, part: str, kind: Literal["answer", "points", "ruling"], what: str, by: str = ""
) -> Dated:
    return source.number, Event(part, source.time, by or source.author, kind, what)


def _answers(book: Book, student: Student, sat: Submission | None) -> Iterator[Dated]:
    """A file that says what the one before it said is not news."""
    own = [answer for answer in book.answers if answer.student == student.id]
    kept = {
        (a.since or a.source.number, a.part) for a in own if a.source.number not in book.set_aside
    }
    for answer in (answer for answer in own if not answer.since):
        what = _told(answer)
        if sat and answer.code != sat.version.code:
            what += f" It is for the paper {answer.code}."
        if (answer.source.number, answer.part) not in kept:
            added = answer.source.kind == "added"
            what += " The file was removed later." if added else " A later file took its place."
        yield _event(answer.source, answer.part, "answer", what)


def _told(answer: Answer) -> str:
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
    return f"{name} has {' and '.join(said)}. {answer.doubt}".rstrip()


def _points(entry: Points, sat: Submission | None) -> Dated:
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


def _rulings(run: Run, book: Book, everyone: Submissions, student: Student) -> Iterator[Dated]:
    version = everyone.version_of(student)
    for ruling in book.rulings:
        for place in places(version) if version else ():
            if place.is_under(ruling):
                why = f" Why: {ruling.why}" if ruling.why else ""
                yield _event(ruling.source, place.name, "ruling", described(run, ruling) + why)
