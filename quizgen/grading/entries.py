"""What the mark book holds. Nothing in it is ever changed: a later entry stands beside it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from quizgen.grading.marks import Notice

# "file" is a responses file that the next such file replaces; "added" is one that stays, until
# a "removal" of that name.
SourceKind = Literal["file", "added", "removal", "scan", "correction", "blank", "points", "ruling"]
Action = Literal["drop", "full", "accept", "undo"]

SCORES_ONLY = Notice(
    "column",
    "The responses behind the earlier marks were not found, so the scores were kept as they stood. "
    "To get the answers back into the feedback and the history, mark that file once more.",
)


class Source(NamedTuple):
    """Where some entries came from."""

    kind: SourceKind
    name: str = ""  # of the file, if there was one
    marker: str = ""
    digest: str = ""  # of the file's bytes
    notices: tuple[Notice, ...] = ()  # what reading the file found amiss
    # The book fills these in.
    number: int = 0  # later sources have higher ones
    step: int = 0  # the same for all that were written together
    time: str = ""  # ISO 8601, with its offset
    user: str = ""  # the login name

    @property
    def author(self) -> str:
        return self.marker or self.user

    @property
    def is_responses_file(self) -> bool:
        return self.kind in ("file", "added")

    @property
    def is_scores_only(self) -> bool:
        """Whether it is earlier marks, which stand in for responses that were not found."""
        return SCORES_ONLY in self.notices


UNWRITTEN = Source("added")


class Answer(NamedTuple):
    """What one source says that a student gave for one part.

    With neither text nor points, it withdraws the earlier answers from that kind of source.
    """

    student: str  # their id
    code: str  # of the paper
    part: str  # its name on that paper, such as "1a"
    text: str | None  # as it is typed; "" if the place is empty; None if there are only points
    doubt: str = ""  # why a person must look at it. Until one has, the part waits
    points: float | None = None  # from a column such as "1a points"
    name: str = ""  # the student's, if they are not on the roster
    assumed: bool = False  # the source did not show the code, which is the one we expected
    since: int = 0  # the number of the replaced file that first said the same
    source: Source = UNWRITTEN


class Points(NamedTuple):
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
    place: int = 0  # how many entries for this student and part came before it
    source: Source = UNWRITTEN

    @property
    def author(self) -> str:
        return self.marker or self.source.author


class Ruling(NamedTuple):
    """What happens to one part for everyone."""

    question: str  # its id
    repeat: int | None  # which of a paper's problems from that question, from 0; None for all
    label: str  # the part's letter
    action: Action
    answer: str = ""  # to accept: an answer as it is typed, or a mistake's id
    code: str = ""  # the paper on which that answer is meant; "" for all
    why: str = ""
    source: Source = UNWRITTEN


@dataclass(frozen=True)
class Book:
    """The entries of each kind, oldest first."""

    sources: tuple[Source, ...] = ()
    answers: tuple[Answer, ...] = ()  # those of replaced files only if they were asked for
    points: tuple[Points, ...] = ()
    rulings: tuple[Ruling, ...] = ()

    @cached_property
    def last_files(self) -> list[Source]:
        """The responses files that the next plain `mark RUN FILE` replaces."""
        files = [source for source in self.sources if source.kind == "file"]
        return [source for source in files if source.step == files[-1].step]

    @cached_property
    def added_files(self) -> list[Source]:
        """Those that stand. A removal takes back the last one with its name."""
        files: list[Source] = []
        for source in self.sources:
            if source.kind == "added":
                files.append(source)
            elif source.kind == "removal":
                for last in [file for file in files if file.name == source.name][-1:]:
                    files.remove(last)
        return files

    @cached_property
    def set_aside(self) -> set[int]:
        """The numbers of the responses files that were replaced or removed."""
        files = {source.number for source in self.sources if source.is_responses_file}
        return files - {source.number for source in (*self.last_files, *self.added_files)}

    @cached_property
    def only_scanned(self) -> set[tuple[str, str]]:
        """The student and part of each answer that is on a scan, and in no typed file."""
        answers = [a for a in self.answers if a.source.number not in self.set_aside]
        typed = {(a.student, a.part) for a in answers if a.text and a.source.is_responses_file}
        return {(a.student, a.part) for a in answers if a.source.kind == "scan"} - typed

    def joined(self, other: "Book") -> "Book":
        return Book(
            tuple(sorted(self.sources + other.sources, key=lambda source: source.number)),
            tuple(sorted(self.answers + other.answers, key=_age)),
            tuple(sorted(self.points + other.points, key=_age)),
            tuple(sorted(self.rulings + other.rulings, key=_age)),
        )


def _age(entry: Answer | Points | Ruling) -> int:
    return entry.source.number
