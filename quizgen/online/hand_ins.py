"""The files that a class handed in, as a folder or as the zip from Moodle or Canvas."""

import io
import os
import re
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from quizgen.errors import Message, QuizgenError, some_of
from quizgen.grading.entries import AnswerEntry, Entries, EntrySource
from quizgen.grading.marks import called
from quizgen.markbook.book import MarkBook
from quizgen.markbook.files import File
from quizgen.markbook.responses_file import read_answers
from quizgen.markbook.student_matching import IdIndex
from quizgen.sheet.run import Run, Student, plain_code
from quizgen.tables.headers import fold
from quizgen.tables.table import read_table

MAX_FILES = 20_000
MAX_FILE_BYTES = 1_000_000  # the page saves a few hundred bytes
MAX_READ_BYTES = 200_000_000  # of all the files that are small enough to be read
MAX_ZIP_BYTES = 2_000_000_000

_Listed = tuple[str, int, Callable[[], IO[Any]]]  # a file's path, its size, and how to open it
_ZIP_END = b"PK\5\6"  # starts the last record of a zip, which counts its files
_TABLES = (".csv", ".txt", ".tsv", ".xlsx", ".xls", ".ods")
_LITTER = re.compile(r"(^|/)(\.|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_SENDER = re.compile(r"(?:^|/)([^/_]+)_(?:(?i:late)_)?\d+_")  # as Moodle and Canvas name files


@dataclass(frozen=True)
class HandIns:
    name: str
    files: tuple[File, ...]  # each is called by its path inside. One that was not read is empty


def hand_ins_in(given: str | Path | File) -> HandIns | None:
    """Return the files of a folder or a zip, or None if `given` is neither."""
    if isinstance(given, File):
        return _from_zip(Path(given.called).name, io.BytesIO(given.data))
    path = Path(given)
    try:
        if path.is_dir():
            files = sorted(islice(filter(Path.is_file, path.rglob("*")), MAX_FILES + 1))
            listed = [
                (file.relative_to(path).as_posix(), file.stat().st_size, partial(file.open, "rb"))
                for file in files
            ]
            return _read_files(path.resolve().name, listed)
        if not path.is_file():  # a pipe can be read only once
            return None
        with path.open("rb") as stream:
            return _from_zip(path.name, stream)
    except OSError as error:
        raise QuizgenError(f"{error.filename} cannot be read: {error.strerror}.") from None


def split_off_rivals(run: Run, files: Sequence[File]) -> tuple[HandIns | None, list[File]]:
    """Return those of `files` that are several hand-ins of one student, and the other files."""
    if len(files) < 2:
        return None, list(files)
    reader, by_student = _HandInReader(run), dict[str, list[File]]()
    for file in (file for file in files if len(file.data) <= MAX_FILE_BYTES):
        with suppress(QuizgenError):  # then it is no hand-in
            answers = reader.read(file)
            if all(answer.points is None for answer in answers):  # else it is the teacher's own
                by_student.setdefault(answers[0].student, []).append(file)
    rivals = tuple(file for own in by_student.values() if len(own) > 1 for file in own)
    name = some_of([Path(file.called).name for file in rivals], 2)
    return HandIns(name, rivals) if rivals else None, [f for f in files if f not in rivals]


def add_hand_ins(book: MarkBook, hand_ins: HandIns) -> None:
    """Enter each student's file, and warn of every file that cannot be used.

    Where a student's files differ, here or from an earlier one, those parts wait for the teacher.
    """
    reader, by_student = _HandInReader(book.run), dict[str, list[tuple[str, list[AnswerEntry]]]]()
    for file in hand_ins.files:
        try:
            answers = [a._replace(points=None) for a in reader.read(file) if a.text]
            by_student.setdefault(answers[0].student, []).append((file.called, answers))
        except QuizgenError as error:
            book.warnings.append(Message(f"Not used: {error.what}", code="hand-in-unused"))
    if not by_student:
        causes = " ".join(book.warnings[-3:])
        raise QuizgenError(f"{hand_ins.name} holds no answers to this run. {causes}".strip())
    entered = []
    for id, files in by_student.items():
        earlier = [a for a in book.submissions.answers.get(id, ()) if a.source.is_responses_file]
        answers, parts = _merged(earlier, [answers for _, answers in files])
        entered += answers
        if parts:
            names = " and ".join([*dict.fromkeys(a.source.name for a in earlier), *dict(files)])
            text = (
                f"{called(book.submissions.students[id])} handed in different answers to "
                f"{some_of(parts)}, in {names}. Those parts wait. To choose a file, bring it in "
                "by itself."
            )
            book.warnings.append(Message(text, code="hand-ins-differ"))
    book.add(EntrySource("added", hand_ins.name, book.marker), entered)


def _merged(
    earlier: list[AnswerEntry], files: list[list[AnswerEntry]]
) -> tuple[list[AnswerEntry], list[str]]:
    """Return the answers in one student's new files, and the parts in which any files differ."""
    known = {(a.code, a.part, a.text) for a in earlier if a.text}
    new = [each for each in files if any((a.code, a.part, a.text) not in known for a in each)]
    answers = {(a.code, a.part, a.text): a for each in new for a in each}
    texts: dict[tuple[str, str], set[str | None]] = {}
    for code, part, text in (*answers, *known):
        texts.setdefault((code, part), set()).add(text)
    marked = [
        a._replace(doubt="two-files") if len(texts[a.code, a.part]) > 1 else a
        for a in answers.values()
    ]
    return marked, list(dict.fromkeys(a.part for a in marked if a.doubt == "two-files"))


class _HandInReader:
    """Reads one student's file, in a time that does not depend on the size of the class."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._versions = {plain_code(version.code): version for version in run.versions}
        self._makeups = {version.label for version in run.versions if version.makeup}
        self._by_id = IdIndex((student.id, student) for student in run.students)
        self._by_letters = {_letters(student.name): student for student in run.students}

    def read(self, file: File) -> list[AnswerEntry]:
        """Return the file's answers. Raise QuizgenError, naming the file, if it cannot be used."""
        name = file.called
        if not file.data:
            raise QuizgenError(f"{name} is not a file of answers, as the homework page saves them.")
        cells = [cell for row in read_table(file.data, name).rows for cell in row.cells]
        codes = self._versions.keys() & {plain_code(cell[:20]) for cell in cells}
        if len(codes) != 1:
            how_many = "the codes of several papers" if codes else "no code of a paper of this run"
            raise QuizgenError(f"{name} has {how_many}. It may be for another homework.")
        version = self._versions[codes.pop()]
        named = {each.id: each for cell in cells for each in self._by_id.find(cell[:200])}
        students = tuple(
            student.model_copy(update={"version": version.label})
            for student in named.values()
            if version.label in (student.version, student.id)
            or (student.version in self._makeups and not self._by_id.find(version.label))
        )
        own = self._run.model_copy(update={"versions": (version,), "students": students})
        source, answers = read_answers(own, file, file.source("added", ""), Entries(), ())
        answers = [answer for answer in answers if answer.is_filled]
        strange = any(notice.code.startswith("matched/") for notice in source.notices)
        if self._run.students and (strange or any(answer.name for answer in answers)):
            raise QuizgenError(f"{name} has an id that was not given the paper {version.code}.")
        repeats = any(notice.code == "repeated/rows" for notice in source.notices)
        if repeats or len({a.student for a in answers}) != 1 or not any(a.text for a in answers):
            raise QuizgenError(f"{name} does not hold one row of answers, for one student.")
        if owner := named.get(answers[0].student):
            self._check_sender(name, owner)
        return answers

    def _check_sender(self, name: str, owner: Student) -> None:
        for around in _SENDER.findall(name):
            sender = self._by_letters.get(_letters(around))
            if sender and _letters(sender.name) != _letters(owner.name):
                raise QuizgenError(
                    f"{name} was handed in by {sender.name}, but has the id and the problems of "
                    f"{called(owner)}."
                )


def _letters(name: str) -> str:
    """Return a key that is the same for "Ann Lee", "Lee, Ann" and Canvas's "leeann"."""
    return "".join(sorted(fold(name)))


def _from_zip(name: str, stream: BinaryIO) -> HandIns | None:
    if stream.read(4) not in (b"PK\3\4", _ZIP_END):
        return None
    if (size := stream.seek(0, os.SEEK_END)) > MAX_ZIP_BYTES:
        raise QuizgenError(f"{name} is over {MAX_ZIP_BYTES // 10**9} GB. Unpack it first.")
    stream.seek(max(size - 2**17, 0))
    _, found, end = stream.read().rpartition(_ZIP_END)
    _check_count(name, int.from_bytes(end[6:8], "little") if found else 0)  # before listing them
    try:
        with ZipFile(stream) as archive:
            if {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
                return None  # a spreadsheet
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            listed = [(e.filename, e.file_size, partial(archive.open, e)) for e in entries]
            return _read_files(name, listed)
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError):
        if not name.lower().endswith(".zip"):
            return None  # the reader of spreadsheets names the cause
        raise QuizgenError(f"{name} is damaged or has a password. Download it again.") from None


def _read_files(name: str, listed: Sequence[_Listed]) -> HandIns:
    """Read those files that could be a student's answers."""
    _check_count(name, len(listed))
    small = [
        (path, size if size <= MAX_FILE_BYTES and path.lower().endswith(_TABLES) else 0, opened)
        for path, size, opened in listed
        if not _LITTER.search(path)
    ]
    if sum(size for _, size, _ in small) > MAX_READ_BYTES:
        raise QuizgenError(f"{name} has over the limit of {MAX_READ_BYTES // 10**6} MB of tables.")
    files = []
    for path, size, opened in small:
        with opened() if size else io.BytesIO() as file:
            files.append(File(path, file.read(size)))
    return HandIns(name, tuple(files))


def _check_count(name: str, count: int) -> None:
    if count > MAX_FILES:
        raise QuizgenError(f"{name} holds more than the limit of {MAX_FILES:,} files.")
