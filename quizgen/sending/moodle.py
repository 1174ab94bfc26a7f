"""The zip of feedback files that a Moodle assignment hands out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from string import digits
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from quizgen.errors import QuizgenError
from quizgen.sending.parcels import Contents, Parcel, addressed
from quizgen.sheet.people import name_key
from quizgen.tables.headers import ID_FIELDS, Field, find_columns, is_header
from quizgen.tables.table import Row, read_bytes, read_table

COMMENT = b"quizgen files for Moodle"
_PARTICIPANT = re.compile(r"[^\d@]+([0-9]{1,18})")  # "Participant 1234", in the site's language


def by_participant(parcels: Sequence[Parcel], worksheet: Path) -> list[Parcel]:
    """Return the parcels with each student's number in the assignment's grading worksheet."""
    table = read_table(read_bytes(worksheet), str(worksheet), is_header)
    header = table.header(is_header) or Row(0, ())
    rows = [row for row in table.rows if row.number > header.number]
    columns = find_columns(header.cells, table.name)
    others = (n for n in range(len(header.cells)) if n not in columns.values())
    at = next((n for n in others if _is_numbered(rows, n)), None)
    if at is None:
        raise QuizgenError(
            f'{table.name} is not a grading worksheet, whose rows start like "Participant 1234" '
            'and name the student. In the assignment, switch on "Offline grading worksheet", and '
            "download that."
        )
    numbers: dict[tuple[Field, str], set[str]] = {}
    for row in rows:
        number = _PARTICIPANT.fullmatch(row.cell(at))
        for field, index in columns.items():
            text = name_key(row.cell(index)) if field == "name" else row.cell(index).casefold()
            if text and number:
                numbers.setdefault((field, text), set()).add(number[1])

    def number_of(parcel: Parcel) -> str:
        """Return the student's number, found by name only if there is no address or id."""
        student = parcel.student
        keys = [(field, student.id.casefold()) for field in ID_FIELDS if field != "id"]
        keys.append(("email", student.email.casefold()))
        if not ("email" in columns and student.email) and "number" not in columns:
            keys.append(("name", name_key(student.name)))
        fitting = set().union(*(numbers.get(key, ()) for key in keys))
        return fitting.pop() if len(fitting) == 1 else ""

    addresses = {parcel.student.id: number_of(parcel) for parcel in parcels}
    return addressed(parcels, addresses, "no one row of the grading worksheet is theirs")


def _is_numbered(rows: Sequence[Row], column: int) -> bool:
    """Whether each row has a number of its own there, after the same word."""
    cells = {row.cell(column) for row in rows if _PARTICIPANT.fullmatch(row.cell(column))}
    return len(cells) == len(rows) and len({cell.rstrip(digits) for cell in cells}) == 1


def write_zip(path: Path, parcels: Sequence[Parcel], what: Contents) -> None:
    """Write the zip. Moodle cuts each name at "_", and skips one that starts with "." or "~"."""
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.comment = COMMENT
        for parcel in parcels:
            name = re.sub(r"[\W_]+", " ", parcel.student.name)[:60].strip() or "Student"
            for file in parcel.files:
                called = f"{what.removesuffix('s')}{file.suffix}"
                archive.write(file, f"{name}_{parcel.address}_assignsubmission_file_{called}")


def is_ours(path: Path) -> bool:
    with suppress(OSError, BadZipFile), ZipFile(path) as archive:
        return archive.comment == COMMENT
    return False
