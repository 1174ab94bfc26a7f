"""What the mark book holds. Nothing in it is ever changed: a later entry stands beside it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from quizgen.grading.notices import FileNotice

# Responses: a "file" corrects the earlier ones and an "added" one stands beside them. "scores"
# are marks from before the book, whose responses are lost.
ResponsesKind = Literal["file", "added", "scores"]
EntryKind = Literal["scan", "correction", "blank", "points", "ruling", "excuse", "paper"]
SourceKind = ResponsesKind | EntryKind | Literal["removal", "undo", "merge", "unmerge"]
RulingAction = Literal["drop", "full", "accept", "undo"]

FROM_SCANS = "scans"  # the digest of the sources that follow from the scanned pages
SHARED_LOGINS = ("root", "admin", "administrator", "user")  # which name no person


class EntrySource(NamedTuple):
    """One thing that was done, and from which some entries came."""

    kind: SourceKind
    name: str = ""  # of the file, or the id of the student whom it is about
    marker: str = ""
    digest: str = ""  # of the file's bytes
    notices: tuple[FileNotice, ...] = ()  # what reading the file found amiss
    targets: tuple[int, ...] = ()  # the numbers that it replaces, removes, undoes or merges
    # The book fills these in.
    number: int = 0  # later sources have higher ones
    time: str = ""  # ISO 8601, with its offset
    user: str = ""  # the login name
    state: Literal["standing", "replaced", "undone"] = "standing"  # follows from later sources

    @property
    def author(self) -> str:
        return self.marker or ("" if self.user.lower() in SHARED_LOGINS else self.user)

    @property
    def is_responses_file(self) -> bool:
        return self.kind in ("file", "added", "scores")

    @property
    def is_undo(self) -> bool:
        return self.kind in ("undo", "unmerge")

    @property
    def counts(self) -> bool:
        """Whether its entries count. Those of an undo only record what the markers saw next."""
        return self.state == "standing" and not self.is_undo


UNWRITTEN = EntrySource("added")


class AnswerEntry(NamedTuple):
    """What one source says that a student gave for one part.

    With neither text nor points, it withdraws the earlier answers from that kind of source.
    """

    student: str  # their id
    code: str  # of the paper
    part: str  # its name on that paper, such as "1a"
    text: str | None  # as it is typed; "" if the place is empty; None if there are only points
    doubt: str = ""  # a key of `notices.DOUBTS`. The part waits until a person has looked
    points: float | None = None  # from a column such as "1a points"
    name: str = ""  # the student's, if they are not on the roster
    assumed: bool = False  # the source did not show the code, which is the one we expected
    since: int = 0  # the number of the replaced file that first said the same
    writing: str = ""  # a digest of the scanned pages that show it. Points are for those pages
    unplaced: bool = False  # a scanned page that may be this student's has not been placed
    source: EntrySource = UNWRITTEN

    @property
    def is_filled(self) -> bool:
        return bool(self.text) or self.points is not None


class PointsEntry(NamedTuple):
    """What a marker changed for one part of one paper. None leaves a thing as it was."""

    student: str
    code: str
    part: str
    answer: str  # that they were looking at
    check: str  # its fingerprint; "" if the student had no answers yet
    seen: int | None  # how many entries for this part they knew of, if their file says
    points: float | None = None
    withdrawn: bool = False  # the earlier points are taken back
    bonus: float | None = None
    comment: str | None = None
    notes: str | None = None  # the marker's own columns, as a JSON object
    marker: str = ""
    place: int = 0  # how many entries for this student and part came into the book before it
    source: EntrySource = UNWRITTEN

    @property
    def author(self) -> str:
        return self.marker or self.source.author

    def had_seen(self, earlier: "PointsEntry") -> bool:
        """Whether its marker had seen an earlier entry."""
        return self.seen is not None and self.seen > earlier.place


class Ruling(NamedTuple):
    """What happens to one part for everyone."""

    question: str  # its id
    repeat: int | None  # which of a paper's problems from that question, from 0; None for all
    label: str  # the part's letter
    action: RulingAction
    answer: str = ""  # to accept: an answer as it is typed, or a mistake's id
    code: str = ""  # the paper on which that answer is meant; "" for all
    why: str = ""
    source: EntrySource = UNWRITTEN


class Sitting(NamedTuple):
    """The teacher's choice of the paper that counts for a student."""

    student: str
    code: str | None  # None if they are excused
    dealt: str  # the code of the paper that they then had. A later make-up ends the choice
    source: EntrySource = UNWRITTEN


BookEntry = AnswerEntry | PointsEntry | Ruling | Sitting


@dataclass(frozen=True)
class Entries:
    """A book's entries of each kind, oldest first. One counts only if its source does."""

    sources: tuple[EntrySource, ...] = ()  # in the order in which they came into this book
    answers: tuple[AnswerEntry, ...] = ()
    points: tuple[PointsEntry, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    sittings: tuple[Sitting, ...] = ()

    @cached_property
    def files(self) -> list[EntrySource]:
        """The responses files that count."""
        return [source for source in self.sources if source.is_responses_file and source.counts]

    @cached_property
    def only_scanned(self) -> set[tuple[str, str]]:
        """The student and part of each answer that is on a scan, and in no typed file."""
        answers = [answer for answer in self.answers if answer.source.counts]
        typed = {(a.student, a.part) for a in answers if a.text and a.source.is_responses_file}
        return {(a.student, a.part) for a in answers if a.source.kind == "scan"} - typed


def that_count(entries: Iterable[PointsEntry]) -> list[PointsEntry]:
    return [entry for entry in entries if entry.source.counts]
