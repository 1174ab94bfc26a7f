"""A class list, as a course system exports it or a teacher types it."""

import re
import unicodedata
from dataclasses import dataclass, replace

from quizgen.errors import QuizgenError, some_of
from quizgen.sheet.not_students import (
    LIST_MARK,
    NAME_AND_ADDRESS,
    Details,
    refuse_other_lists,
    why_gone,
    why_not_a_student,
)
from quizgen.sheet.people import SUFFIX, full_name, is_degree
from quizgen.sheet.run import Student
from quizgen.tables.autocorrect import is_error, is_rounded
from quizgen.tables.headers import (
    ID_FIELDS,
    NAME_FIELDS,
    Field,
    field_of,
    find_columns,
    is_header,
    titles,
)
from quizgen.tables.table import Row, Table, read_table

MAX_LENGTH = 200  # of a name, id or address

ADD_HEADER = 'Put a header row above the students, such as "id,name" or "id,first name,last name".'


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]
    skipped: tuple[str, ...]  # a sentence for each row that is not a student
    summary: str


def read_roster(data: bytes, name: str) -> Roster:
    """The students in a file, in its order. `name` is what messages call the file."""
    table = read_table(data, name, is_header)
    header = table.header(is_header)
    table = _rejoin_names(table, header, spaced=b", " in data.replace(b"\x00", b""))
    headers = titles(table, header) if header else ()
    if header:
        columns = find_columns(headers, f"{table.name}, row {header.number}")
    else:
        columns = _columns_by_content(table)
    refuse_other_lists(table, header, columns)

    students: dict[int, Student] = {}
    skipped = []
    for row in table.rows:
        if header and row.cells == header.cells:
            continue
        details = {field: _clean(row.cell(index)) for field, index in columns.items()}
        if list(details) == ["name"]:
            details["name"] = LIST_MARK.sub("", details["name"])
        above = header is not None and row.number < header.number
        if left := "" if above else why_gone(row, headers):
            student = _student(details, {})
            skipped.append(f'Row {row.number} ("{student.name[:40]}") was skipped: {left}.')
        elif reason := "it is above the header" if above else why_not_a_student(row, details):
            shown = _clean(next(filter(None, row.cells)))[:40]
            skipped.append(f'Row {row.number} ("{shown}") was skipped: {reason}.')
        else:
            _check_row(row, header, columns, table)
            students[row.number] = _student(details, _kept_columns(row, headers))
    if not students:
        fix = "Put one student in each row under the header." if header else ADD_HEADER
        raise QuizgenError(" ".join([f"{table.name} lists no students.", *skipped[:3], fix]))
    _check_ids(students, table.name)
    summary = _summary(len(students), header, columns, table)
    alike = [number for number, student in students.items() if student.id == student.name]
    if alike and columns.keys() & ID_FIELDS and columns.keys() & NAME_FIELDS:
        rows = some_of([str(row) for row in alike], 10)
        summary += f" Where a name or an id is missing, the other stands for it: row {rows}."
    return Roster(tuple(students.values()), tuple(skipped), summary)


def section_of(student: Student) -> str:
    """The student's section or group, as the roster gave it; or ""."""
    cells = (text for header, text in student.columns.items() if field_of(header) == "section")
    return next(filter(None, cells), "")


def _clean(text: str) -> str:
    """One line, without invisible characters other than the joiners that some scripts need."""
    kept = (
        c
        for c in text
        if c.isspace() or c in "\u200c\u200d" or unicodedata.category(c) not in ("Cc", "Cf")
    )
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _rejoin_names(table: Table, header: Row | None, spaced: bool) -> Table:
    """A list of lines such as `Lee, Ann` has one column, though it looks like two."""
    if header:
        is_list = len(header.cells) == 1 and field_of(header.cells[0]) == "name"
    else:
        cells = [cell for row in table.rows for cell in row.cells]
        is_list = (
            spaced
            and not any(_content(cell) in ID_FIELDS for cell in cells)
            and all(map(_is_one_name, table.rows))
        )
    if table.separator != "," or not is_list:
        return table
    rows = (Row(row.number, (", ".join(filter(None, row.cells)),)) for row in table.rows)
    return replace(table, rows=tuple(rows))


def _is_one_name(row: Row) -> bool:
    return sum(not (SUFFIX.fullmatch(cell) or is_degree(cell)) for cell in row.cells if cell) <= 2


def _content(cell: str) -> Field:
    if " " in cell:
        return "name"
    return "email" if "@" in cell else "id" if re.search(r"\d", cell) else "name"


def _columns_by_content(table: Table) -> dict[Field, int]:
    """Without a header, there can be one column each of ids, names and addresses."""
    rows = [row for row in table.rows if sum(map(bool, row.cells)) > 1] or list(table.rows)
    columns: dict[Field, int] = {}
    for index in range(max(len(row.cells) for row in rows)):
        fields = {_content(row.cell(index)) for row in rows if row.cell(index)}
        if len(fields) > 1 or fields & columns.keys():
            raise QuizgenError(
                f"{table.name}, row {rows[0].number}: there is no known header, and it is not "
                f"clear what column {index + 1} holds. {ADD_HEADER}"
            )
        columns |= dict.fromkeys(fields, index)
    return columns


def _check_row(row: Row, header: Row | None, columns: dict[Field, int], table: Table) -> None:
    where = f"{table.name}, row {row.number}"
    if header and table.separator and any(row.cells[len(header.cells) :]):
        raise QuizgenError(
            f"{where} has more cells than the header. Give every column a header, "
            f'and put quotation marks around a name that holds "{table.separator}".'
        )
    for field, index in columns.items():
        text = row.cell(index)
        if field not in ID_FIELDS + NAME_FIELDS:
            continue
        if len(text) > MAX_LENGTH or ("\n" in text and (table.separator or "\t") in text):
            raise QuizgenError(
                f"{where}: column {index + 1} runs over several rows or {MAX_LENGTH} characters. "
                "Shorten it, or close its quotation marks."
            )
        if index in row.dates or is_rounded(text) or is_error(text):
            raise QuizgenError(
                f'{where}: a spreadsheet has turned a name or id into "{text}". '
                "Format the column as text and enter it again, or export the list afresh."
            )


def _student(details: Details, columns: dict[str, str]) -> Student:
    if both := NAME_AND_ADDRESS.fullmatch(details.get("name", "")):
        details = {**details, "name": both[1], "email": details.get("email") or both[2]}
    email = details.get("email", "")
    ids = (email.lower() if field == "email" else details.get(field, "") for field in ID_FIELDS)
    # Brightspace writes "#00417", and a table that went through floats has "417.0".
    plain = (re.sub(r"^(\d+)\.0$", r"\1", text.lstrip("#'")) for text in ids)
    name = full_name(*(details.get(field, "") for field in NAME_FIELDS))
    student_id = next(filter(None, plain), name)
    return Student(id=student_id, name=name or student_id, email=email, columns=columns)


def _kept_columns(row: Row, headers: tuple[str, ...]) -> dict[str, str]:
    dropped = (None, "role", "status")
    return {title: row.cell(i) for i, title in enumerate(headers) if field_of(title) not in dropped}


def _check_ids(students: dict[int, Student], name: str) -> None:
    seen: dict[str, int] = {}
    for number, student in students.items():
        earlier = seen.setdefault(student.id.casefold(), number)
        if earlier != number:
            shared = "name" if student.id == student.name else "id"
            raise QuizgenError(
                f'{name}, rows {earlier} and {number}: both have the {shared} "{student.id}". '
                'Delete one row, or give each student an id of their own in an "id" column.'
            )


def _summary(count: int, header: Row | None, columns: dict[Field, int], table: Table) -> str:
    def titles(fields: tuple[Field, ...]) -> list[str]:
        found = [columns[field] for field in fields if field in columns]
        return [f'"{header.cells[i]}"' if header else f"column {i + 1}" for i in found]

    ids = ", or else ".join(titles(ID_FIELDS)[:2]) or "the names"
    names = " and ".join(titles(NAME_FIELDS)[:2]) or "the ids"
    summary = (
        f"Read {count:,} student{'s' * (count != 1)} from {table.name}: "
        f"names from {names}; ids from {ids}."
    )
    accented = [cell for row in table.rows for cell in row.cells if not cell.isascii()]
    if accented and not table.is_unicode:
        summary += (
            f" The file is not UTF-8, so check these: {some_of(accented, 3)}. "
            'If they are wrong, save it as "CSV UTF-8".'
        )
    return summary
