"""What in a roster is not a student: staff, those who left, totals, or the whole file."""

import re

from quizgen.errors import QuizgenError
from quizgen.sheet.people import reads_as_a_phrase
from quizgen.tables.headers import ID_FIELDS, NAME_FIELDS, Field, field_of, fold
from quizgen.tables.table import Row, Table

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


def refuse_other_lists(table: Table, header: Row | None, columns: dict[Field, int]) -> None:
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


def why_gone(row: Row, headers: tuple[str, ...]) -> str:
    cells = (row.cell(i) for i, title in enumerate(headers) if field_of(title) == "status")
    return next((f"the status is {cell[:40]}" for cell in cells if LEFT.fullmatch(cell)), "")


def why_not_a_student(row: Row, details: Details) -> str:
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
