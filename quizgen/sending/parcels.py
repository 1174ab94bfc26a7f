"""Who gets which files, and who must be left out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Literal

from quizgen.errors import QuizgenError, some_of
from quizgen.grading.marks import called
from quizgen.markbook.book import MarkBook
from quizgen.markbook.files import FEEDBACK, STAMP
from quizgen.markbook.student_matching import IdIndex
from quizgen.sheet.run import Student
from quizgen.system.safe_names import file_stem

Contents = Literal["feedback", "papers"]
# "ready" has not gone yet. "unsure" may have arrived, since the server broke off at the end.
ParcelStatus = Literal["ready", "written", "sent", "sent before", "unsure", "failed", "left out"]

ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[\w-]+(\.[\w-]+)*", re.A)


@dataclass(frozen=True)
class Parcel:
    """What one student gets."""

    student: Student
    files: tuple[Path, ...] = ()
    digest: str = ""  # the same for as long as they would get the same thing
    address: str = ""  # of mail, or their number in Moodle's assignment
    status: ParcelStatus = "ready"
    reason: str = ""  # why it has not gone, if something is amiss

    def left_out(self, reason: str) -> "Parcel":
        """This parcel held back, for the first reason that was found."""
        return self if self.reason else replace(self, status="left out", reason=reason)


def feedback_parcels(book: MarkBook) -> list[Parcel]:
    """Return a parcel for each student. Feedback holds answers, so a make-up must have been sat."""
    book.add_by_hand()
    stamp = book.marks_folder / STAMP
    if not stamp.is_file() or stamp.read_bytes() != b"%d" % book.last_number():
        raise QuizgenError(
            "The feedback has not been written, or lacks the latest answers or points.",
            code="no-marks",
            hint=f'Run "quizgen mark {book.home}" first.',
        )
    if names := some_of([called(student) for student in _awaiting_makeup(book)]):
        raise QuizgenError(
            f"Feedback holds answers, and a make-up paper is still to be sat by {names}. Send it "
            "once that paper is marked, or the student is excused.",
            code="unsat-makeup",
        )
    marks, parcels = book.marks(), []
    for paper in marks.papers:
        stem = book.marks_folder / FEEDBACK / file_stem(paper.student.id)
        page, pdf = stem.with_suffix(".html"), stem.with_suffix(".pdf")
        parcel = _parcel(paper.student, [pdf if pdf.is_file() else page])
        if page.is_file():
            parcel = replace(parcel, digest=sha256(page.read_bytes()).hexdigest()[:16])
        parcels.append(
            parcel if paper.is_complete else parcel.left_out("their total is incomplete")
        )
    parcels += [Parcel(student).left_out("they have no marked paper") for student in marks.missing]
    return parcels + [Parcel(student).left_out("they are excused") for student in marks.excused]


def paper_parcels(book: MarkBook) -> list[Parcel]:
    """Return each student's own handout, in the first of its formats."""
    codes = {version.label: version.code for version in book.run.versions}
    return [
        replace(
            _parcel(student, [book.home / name for name in student.handouts[:1]]),
            digest=codes[student.version] + (" large" if student.large_print else ""),
        )
        for student in book.run.students
    ]


def with_newer_addresses(parcels: Sequence[Parcel], roster: Sequence[Student]) -> list[Parcel]:
    """Return the parcels with each address that `roster` has for the same id."""
    newer, found = IdIndex((s.id, s.email) for s in roster if s.email), []
    for parcel in parcels:
        emails = newer.find(parcel.student.id)
        email = emails[0] if len(emails) == 1 else parcel.student.email
        found.append(replace(parcel, student=parcel.student.model_copy(update={"email": email})))
    return found


def addressed(parcels: Sequence[Parcel], addresses: Mapping[str, str], lack: str) -> list[Parcel]:
    """Return the parcels with their `addresses`, by id. One that two students share is not used."""
    users, found = Counter(address.lower() for address in addresses.values()), []
    for parcel in parcels:
        parcel = replace(parcel, address=addresses.get(parcel.student.id, ""))
        if not parcel.address:
            parcel = parcel.left_out(lack)
        elif users[parcel.address.lower()] > 1:
            parcel = parcel.left_out(f'another student has "{parcel.address}" too')
        found.append(parcel)
    return found


def by_mail(parcels: Sequence[Parcel]) -> list[Parcel]:
    emails = {parcel.student.id: parcel.student.email for parcel in parcels}
    return [
        each if ADDRESS.fullmatch(each.address) else each.left_out("that is not one mail address")
        for each in addressed(parcels, emails, "the roster has no address for them")
    ]


def _parcel(student: Student, files: list[Path]) -> Parcel:
    parcel = Parcel(student, tuple(files))
    is_there = files and all(file.is_file() and not file.is_symlink() for file in files)
    return parcel if is_there else parcel.left_out("their file is gone, and must be written again")


def _awaiting_makeup(book: MarkBook) -> Iterator[Student]:
    found = book.submissions
    chosen = {(each.student, each.dealt) for each in book.entries.sittings if each.source.counts}
    for student in book.run.students:
        dealt, paper = found.dealt(student), found.papers.get(student.id)
        settled = student.id in found.excused or (paper and paper.version is dealt)
        if dealt and dealt.makeup and not settled and (student.id, dealt.code) not in chosen:
            yield student
