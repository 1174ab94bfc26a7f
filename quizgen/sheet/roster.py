"""A class list, as a course system exports it or a teacher types it."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen.errors import QuizgenError, some_of
from quizgen.sheet.people import SUFFIX, full_name, is_degree, reads_as_a_phrase
from quizgen.sheet.run import Student
from quizgen.tables.autocorrect import is_error, is_rounded
from quizgen.tables.headers import (
    ID_FIELDS,
    NAME_FIELDS,
    Field,
    field_of,
    find_columns,
    fold,
    is_header,
    titles,
)
from quizgen.tables.table import Row, Table, read_bytes, read_table

MAX_LENGTH = 200  # of a name, id or address

ADD_HEADER = 'Put a header row above the students, such as "id,name" or "id,first name,last name".'
STAFF = re.compile(
    r"instructor|teach|assistant|\bta\b|reader|grader|tutor|staff|observer|designer|manager"
    r"|profess?or|lecturer|trainer|dozent|enseignant",
    re.IGNORECASE,
)
LABEL = re.compile(r"points|pointspossible|date|(class)?average|(grand)?totals?|sum|count|muted")
LEFT = re.compile(
    r"(drop|withdr[ae]w|inactiv|suspend|delet|cancel|remov|unenrol|deregist|not ?(enrol|regist)"
    r"|abgemeld|exmatrik|inaktiv|désinscri|retirad|baja|ritirat).*|.*\b(dropped|withdrawn)|wd?",
    re.IGNORECASE,
)
TASKS = {"task", "tasks", "taskname", "todo", "todolist", "due", "duedate", "deadline", "priority"}
NAME_AND_ADDRESS = re.compile(r"(.+) <(\S+@\S+)>[,;]?")
LIST_MARK = re.compile(r"^(\d{1,4}[.)]|[-*•]) ")
Details = dict[Field, str]


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]
    skipped: tuple[str, ...]  # a sentence for each row that is not a student
    summary: str


def read_roster(data: bytes, name: str) -> Roster:
    """Return the students in a file, in its order. `name` is what messages call the file."""
    table = read_table(data, name, is_header)
    header = table.header(is_header)
    table = _rejoin_names(table, header, spaced=b", " in data.replace(b"\x00", b""))
    headers = titles(table, header) if header else ()
    if header:
        columns = find_columns(headers, f"{table.name}, row {header.number}")
    else:
        columns = _columns_by_content(table)
    _refuse_other_lists(table, header, columns)

    students: dict[int, Student] = {}
    skipped = []
    for row in table.rows:
        if header and row.cells == header.cells:
            continue
        details = {field: _clean(row.cell(index)) for field, index in columns.items()}
        if list(details) == ["name"]:
            details["name"] = LIST_MARK.sub("", details["name"])
        above = header is not None and row.number < header.number
        if left := "" if above else _why_gone(row, headers):
            student = _student(details, {})
            skipped.append(f'Row {row.number} ("{student.name[:40]}") was skipped: {left}.')
        elif reason := "it is above the header" if above else _why_not_a_student(row, details):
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


def read_roster_file(path: Path) -> Roster:
    return read_roster(read_bytes(path), str(path))


def section_of(student: Student) -> str:
    """Return the student's section or group, as the roster gave it; or ""."""
    cells = (text for header, text in student.columns.items() if field_of(header) == "section")
    return next(filter(None, cells), "")


def _clean(text: str) -> str:
    """Return one line, without invisible characters but the joiners that some scripts need."""
    kept = (
        c
        for c in text
        if c.isspace() or c in "\u200c\u200d" or unicodedata.category(c) not in ("Cc", "Cf")
    )
    return unicodedata.normalize("NFC", " ".join("".join(kept).split()))


def _rejoin_names(table: Table, header: Row | None, spaced: bool) -> Table:
    """Return the table with lines such as `Lee, Ann` as one column, though they look like two."""
    if header:
        is_list = len(header.cells) == 1 and field_of(header.cells[0]) == "name"
    else:
        cells = [cell for row in table.rows for cell in row.cells]
        is_list = (
            spaced
            and not any(_field_by_content(cell) in ID_FIELDS for cell in cells)
            and all(map(_is_one_name, table.rows))
        )
    if table.separator != "," or not is_list:
        return table
    rows = (Row(row.number, (", ".join(filter(None, row.cells)),)) for row in table.rows)
    return replace(table, rows=tuple(rows))


def _is_one_name(row: Row) -> bool:
    return sum(not (SUFFIX.fullmatch(cell) or is_degree(cell)) for cell in row.cells if cell) <= 2


def _field_by_content(cell: str) -> Field:
    if " " in cell:
        return "name"
    return "email" if "@" in cell else "id" if re.search(r"\d", cell) else "name"


def _columns_by_content(table: Table) -> dict[Field, int]:
    """Find the columns of a table with no header: at most one each of ids, names and addresses."""
    rows = [row for row in table.rows if sum(map(bool, row.cells)) > 1] or list(table.rows)
    columns: dict[Field, int] = {}
    for index in range(max(len(row.cells) for row in rows)):
        fields = {_field_by_content(row.cell(index)) for row in rows if row.cell(index)}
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
    def sources(fields: tuple[Field, ...]) -> list[str]:
        found = [columns[field] for field in fields if field in columns]
        return [f'"{header.cells[i]}"' if header else f"column {i + 1}" for i in found]

    ids = ", or else ".join(sources(ID_FIELDS)[:2]) or "the names"
    names = " and ".join(sources(NAME_FIELDS)[:2]) or "the ids"
    summary = (
        f"Read {count:,} student{'' if count == 1 else 's'} from {table.name}: "
        f"names from {names}; ids from {ids}."
    )
    accented = [cell for row in table.rows for cell in row.cells if not cell.isascii()]
    if accented and not table.is_unicode:
        summary += (
            f" The file is not UTF-8, so check these: {some_of(accented, 3)}. "
            'If they are wrong, save it as "CSV UTF-8".'
        )
    return summary


def _refuse_other_lists(table: Table, header: Row | None, columns: dict[Field, int]) -> None:
    if columns.keys() & {"number", "email", "username", "first", "last"}:
        return
    top = header or table.rows[0]
    odd = [cell for cell in top.cells if fold(cell) in TASKS]
    if header and any(fold(cell).startswith("student") for cell in header.cells):
        return
    if not (odd or header) and "name" in columns:
        names = [LIST_MARK.sub("", row.cell(columns["name"])) for row in table.rows]
        phrases = [name for name in names if reads_as_a_phrase(NAME_AND_ADDRESS.sub(r"\1", name))]
        odd = phrases if 2 * len(phrases) > len(names) else []
    if odd:
        raise QuizgenError(
            f'{table.name} does not look like a class list: it has "{odd[0][:40]}". Check that it '
            'is the right file. If it is, put the header "student" above the names.'
        )


def _why_gone(row: Row, headers: tuple[str, ...]) -> str:
    cells = (row.cell(i) for i, title in enumerate(headers) if field_of(title) == "status")
    return next((f"the status is {cell[:40]}" for cell in cells if LEFT.fullmatch(cell)), "")


def _why_not_a_student(row: Row, details: Details) -> str:
    ids = [details[field] for field in ID_FIELDS if details.get(field)]
    names = [details[field] for field in NAME_FIELDS if details.get(field)]
    role = details.get("role", "")
    if STAFF.search(role) and "student" not in role.lower():
        return f"the role is {role}"
    if not any(map(fold, ids + names)):
        return "it has no name or id"
    # Canvas's stand-in has no student number, and its login is a hash.
    if names in (["Student, Test"], ["Test", "Student"]) and not details.get("number"):
        login = details.get("username", "")
        if "id" in details and "section" in details and re.fullmatch(r"[0-9a-f]{8,}|", login):
            return "it is Canvas's test student"
    words = [text for text in ids + names if any(map(str.isalpha, text))]
    if len(words) == 1 and len(details) > 1 and LABEL.fullmatch(fold(words[0])):
        counted = all(text.isdigit() for text in names)
        if not ids or (counted and ids[0] == words[0]):
            return "it holds points, dates or totals"
    filled = [LIST_MARK.sub("", cell) for cell in row.cells if cell]
    lone_phrase = len(filled) == 1 and " " in filled[0] and "@" not in filled[0]
    if lone_phrase and ((ids and len(details) > 1) or re.search(r"\d\d|:|^#", filled[0])):
        return "it looks like a title or a note"
    return ""
