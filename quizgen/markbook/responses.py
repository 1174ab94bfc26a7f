"""The sheet in which a class's answers are entered."""

from collections.abc import Iterator
from dataclasses import dataclass

from quizgen.answers.kinds import kind_of
from quizgen.errors import QuizgenError, counted, some_of
from quizgen.grading.marks import Notice, called, tidy
from quizgen.grading.paper import A_DATE, SHORTENED
from quizgen.markbook.answer_table import AnswerTable, read_answer_table
from quizgen.markbook.columns import in_order, question_of
from quizgen.markbook.point_cells import read_points, shared_out
from quizgen.markbook.student_matching import Register, Sitting
from quizgen.problem.model import Part
from quizgen.sheet.run import Run, Version
from quizgen.tables.autocorrect import is_date, is_error
from quizgen.tables.table import Row, write_csv

RESPONSES = "responses.csv"  # in a run's folder


@dataclass(frozen=True)
class Response:
    """One student's row."""

    row: int
    sitting: Sitting
    typed: dict[str, str]  # by the part's name; a part without a column has no entry
    spoilt: dict[str, str]  # the parts whose answers a spreadsheet changed, and the reason to give
    points: dict[str, str]  # what the teacher put in columns such as "1a points"
    assumed: bool = False  # the row shows no code or version, so the roster's was taken
    anonymous: bool = False  # the row names nobody, so its id is made up: "row 5"


@dataclass(frozen=True)
class Responses:
    name: str  # of the file, for messages
    rows: tuple[Response, ...]  # one for each student
    notices: tuple[Notice, ...]


def named_parts(version: Version) -> dict[str, Part]:
    """Every part of a paper, under the name of its column: "1a", "1b", "2"."""
    return {
        problem.part_name(number, part): part
        for number, problem in enumerate(version.problems, 1)
        for part in problem.parts
    }


def part_names(run: Run) -> list[str]:
    """The names of the parts of all versions, which differ if they hold different questions."""
    return in_order(name for version in run.versions for name in named_parts(version))


def blank_responses(run: Run) -> bytes:
    """A CSV file with a row for each student of the roster, and an empty column for each part."""
    names = part_names(run)
    codes = {version.label: version.code for version in run.versions}
    rows = [[s.id, s.name, codes[s.version], *[""] * len(names)] for s in run.students]
    return write_csv([["id", "name", "code", *names], *rows])


def read_responses(run: Run, data: bytes, name: str) -> Responses:
    """A filled-in sheet, or a form's export. `name` is what messages call the file."""
    table = read_answer_table(run, part_names(run), data, name)
    register = Register(run)
    rows, repeats = _last_of_each(list(_responses(table, register)))
    if not rows:
        why = [notice.text for notice in register.notices[:3]]
        fix = why or ["Enter the answers under the header, a row for each student."]
        raise QuizgenError(" ".join([f"{table.name} has no row that can be marked.", *fix]))
    notices = [Notice("column", text) for text in _odd_columns(table, rows)]
    return Responses(
        table.name, tuple(rows), (*table.notices, *notices, *register.notices, *repeats)
    )


def _responses(table: AnswerTable, register: Register) -> Iterator[Response]:
    columns = table.columns
    for row in table.rows:
        who = {field: row.cell(index) for field, index in columns.who.items()}
        if not any(map(row.cell, [*columns.answers.values(), *columns.points.values()])):
            if not register.run.students and (said := next(filter(None, who.values()), "")):
                text = f'Row {row.number} ("{said[:40]}") has no answers, and was not marked.'
                register.notices.append(Notice("missing", text))
            continue
        papers = [row.cell(index) for index in columns.paper if row.cell(index)]
        if sitting := register.identify(row.number, who, papers):
            yield _response(row, sitting, table, register.notices)


def _response(row: Row, sitting: Sitting, table: AnswerTable, notices: list[Notice]) -> Response:
    parts, columns = named_parts(sitting.version), table.columns
    own = {name: index for name, index in columns.answers.items() if name in parts}
    typed = {name: row.cell(index) for name, index in own.items()}
    spoilt = {
        n: why for n, i in own.items() if (why := _spoilt(typed[n], parts[n], i in row.dates))
    }
    given = {name: row.cell(index) for name, index in columns.points.items() if row.cell(index)}
    points = {name: text for name, text in given.items() if name in parts}
    unread = [name for name, i in columns.answers.items() if name not in parts and row.cell(i)]
    for number in given:
        if number not in parts and f"{number}a" in parts:
            where = f"{table.name}, row {row.number}"
            points |= _from_total(number, given, parts, where)
        elif number not in parts:
            unread.append(number)

    whose = f"Row {row.number}, {called(sitting.student)}"
    if unread:
        text = f"{whose}: this paper has no part {some_of(unread)}, so that cell was not read."
        notices.append(Notice("column", text))
    for name, cell in typed.items():
        if is_error(cell) or spoilt.get(name) == SHORTENED:
            text = (
                f'{whose}: a spreadsheet has turned the answer to {name} into "{cell}". Format '
                "the column as text and enter the answer again, or give the points by hand."
            )
            notices.append(Notice("date", text))
    assumed = not any(map(row.cell, columns.paper))
    anonymous = not sitting.student.version and sitting.student.id == f"row {row.number}"
    return Response(row.number, sitting, typed, spoilt, points, assumed, anonymous)


def _from_total(
    number: str, given: dict[str, str], parts: dict[str, Part], where: str
) -> dict[str, str]:
    """A question's total, shared among those of its parts that have no points of their own."""
    worth = {name: part.points for name, part in parts.items() if question_of(name) == number}
    total = read_points(given[number], f"{where}, {number} points", sum(worth.values()))
    for name in [name for name in worth if name in given]:
        total -= read_points(given[name], f"{where}, {name} points", worth.pop(name))
    if not 0 <= tidy(total) <= tidy(sum(worth.values())):
        raise QuizgenError(
            f"{where}: the points for the parts of question {number} cannot add up to its total "
            f"of {given[number]}. Correct or delete one of them."
        )
    return {name: str(share) for name, share in shared_out(max(total, 0), worth).items()}


def _spoilt(typed: str, part: Part, is_a_date: bool) -> str:
    """Why an answer is not what was typed into the spreadsheet, if it is not."""
    kind = kind_of(part)
    if is_a_date or is_date(typed) or kind.may_be_a_date(typed, part):
        return A_DATE
    return SHORTENED if kind.may_be_shortened(typed, part) else ""


def _last_of_each(rows: list[Response]) -> tuple[list[Response], list[Notice]]:
    by_student: dict[str, list[Response]] = {}
    for row in rows:
        by_student.setdefault(row.sitting.student.id.casefold(), []).append(row)
    notices = [
        Notice(
            "repeated",
            f"{called(same[-1].sitting.student)} is repeated, in rows "
            f"{some_of([str(each.row) for each in same])}. The last one, row {same[-1].row}, "
            "was marked. Delete it if another should count.",
        )
        for same in by_student.values()
        if len(same) > 1
    ]
    return [same[-1] for same in by_student.values()], notices


def _odd_columns(table: AnswerTable, rows: list[Response]) -> Iterator[str]:
    columns, parts = table.columns, named_parts(rows[0].sitting.version)
    if strays := [f'"{table.header.cell(index)[:40]}"' for index in columns.strays]:
        yield f"Columns that name no part of this run were not read: {some_of(strays)}."
    if columns.worth:
        yield f"The columns for {some_of(list(columns.worth))} were read as points, not answers."
    for name, stated in columns.worth.items():
        worth = sum(part.points for n, part in parts.items() if name in (n, question_of(n)))
        if worth and tidy(worth, 2) != tidy(stated, 2):
            yield (
                f"The column for {name} is out of {stated:g}, but the paper gives "
                f"{counted(worth, 'point')} for it. The points were not scaled: check them."
            )
    if totals := [name for name in columns.points if f"{name}a" in parts]:
        yield f"The total for question {some_of(totals)} was shared among the question's parts."
