"""Finding the table of answers in a file, and refusing a file that holds something else."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

from quizgen.errors import QuizgenError, some_of
from quizgen.grading.notices import FileNotice
from quizgen.markbook.columns import Columns, is_header, names_a_part, read_columns
from quizgen.sheet.people import name_key
from quizgen.sheet.run import Run
from quizgen.tables.headers import Field, field_of, fold, titles
from quizgen.tables.table import HEADER_WITHIN, Row, Table, read_table

GRADES = "holds grades, and not the students' answers. Choose the file with the answers"
POINTS = "lists points by hand, and not the students' answers. Give it as a points file"
OTHER_FILES = {
    frozenset({"pointssofar"}): GRADES,
    frozenset({"status", "score", "outof"}): GRADES,
    frozenset({"id", "part", "points"}): POINTS,
}
SHORTEST_ID = 4  # in a column with an unknown header; a shorter number could be anything
SAMPLE = 50  # rows


@dataclass(frozen=True)
class AnswerTable:
    name: str  # for messages
    header: Row
    columns: Columns
    rows: tuple[Row, ...]  # under the header
    notices: tuple[FileNotice, ...]


def read_answer_table(run: Run, parts: Collection[str], data: bytes, name: str) -> AnswerTable:
    test = partial(is_header, names=parts)
    table = read_table(data, name, test)
    _refuse_other_files(table, run.sheet.title)
    people = _people(run)
    header = table.header(test) or table.header(partial(names_a_part, names=parts))
    # A student's row has numbers in it too, so one that names a student is no header.
    if header and (test(header.cells) or not any(_field(c, people) for c in header.cells)):
        columns = read_columns(titles(table, header), parts, f"{table.name}, row {header.number}")
        rows = [r for r in table.rows if r.number > header.number and r.cells != header.cells]
        found = _who_by_content(rows[:SAMPLE], columns, people)
        if columns.who or columns.paper or found:
            _check_widths(rows, header, table)
            notices = (
                FileNotice("column/lookup", {"header": header.cell(index)[:40]})
                for field, index in found.items()
                if field != "email"
            )
            columns = replace(columns, who=columns.who | found)
            return AnswerTable(table.name, header, columns, tuple(rows), tuple(notices))
    example = ",".join(["id", *["code"] * (not run.students), *list(parts)[:3]])
    raise QuizgenError(
        f"{table.name} has no header that names both the students and the parts of this run "
        f"({some_of(list(parts))}). Check that it is the right file, or put a row such as "
        f'"{example}" above the answers.'
    )


def _refuse_other_files(table: Table, title: str) -> None:
    for row in table.rows[:HEADER_WITHIN]:
        cells = set(map(fold, row.cells))
        why = next((why for headers, why in OTHER_FILES.items() if headers <= cells), "")
        unknown = [cell for cell in row.cells if not field_of(cell)]
        is_import = unknown == [title] and row.cells[0] != title and row is table.rows[0]
        if why or is_import or fold(row.cell(0)) == "pointspossible":
            raise QuizgenError(f"{table.name} {why or GRADES}.")


def _people(run: Run) -> dict[str, Field]:
    names: dict[str, Field] = {name_key(student.name): "name" for student in run.students}
    return names | {s.id.casefold(): "number" for s in run.students if s.id != s.name}


def _field(cell: str, people: dict[str, Field]) -> Field | None:
    if "@" in cell and " " not in cell:
        return "email"
    if len(cell) < SHORTEST_ID and cell.isascii():
        return None
    return people.get(cell.casefold()) or people.get(name_key(cell))


def _who_by_content(
    rows: list[Row], columns: Columns, people: dict[str, Field]
) -> dict[Field, int]:
    """Where no header says who the students are, as in a form in another language."""
    found: dict[Field, int] = {}
    for index in () if columns.who else columns.others:
        fields = [_field(row.cell(index), people) for row in rows if row.cell(index)]
        field = max(dict.fromkeys(fields), key=fields.count, default=None)
        if field and 2 * fields.count(field) > len(fields):
            found.setdefault(field, index)
    return found


def _check_widths(rows: list[Row], header: Row, table: Table) -> None:
    for row in rows:
        if table.separator and any(row.cells[len(header.cells) :]):
            raise QuizgenError(
                f"{table.name}, row {row.number} has more cells than the header, so its answers "
                "may have slipped. Put quotation marks around an answer that holds "
                f'"{table.separator}".'
            )
