"""The sheet in which a class's answers are entered."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from quizgen.answers.kinds import kind_of
from quizgen.errors import QuizgenError, counted, some_of
from quizgen.grading.marks import called, tidy
from quizgen.grading.notices import FileNotice
from quizgen.grading.parts import named_parts, part_names, question_of
from quizgen.markbook.answer_table import AnswerTable, read_answer_table
from quizgen.markbook.student_matching import Matcher
from quizgen.problem.model import Part
from quizgen.sheet.run import Run, Student, Version
from quizgen.tables.autocorrect import is_date, is_error
from quizgen.tables.table import Row, write_csv

_POINTS = re.compile(r"\+?(\d{1,9}([.,]\d*)?|[.,]\d+)(e[-+]?0\d|e[-+]?\d)?", re.ASCII | re.I)


@dataclass(frozen=True)
class Response:
    """One student's row."""

    row: int
    student: Student
    version: Version
    typed: dict[str, str]  # by the part's name; a part without a column has no entry
    doubts: dict[str, str]  # the parts whose answers a spreadsheet changed, and a code for how
    points: dict[str, str]  # what the teacher put in columns such as "1a points"
    assumed: bool  # the row shows no code or version, so the roster's was taken

    @property
    def anonymous(self) -> bool:
        """Whether the row names nobody, so that its id is made up: "row 5"."""
        return not self.student.version and self.student.id == f"row {self.row}"


@dataclass(frozen=True)
class Responses:
    name: str  # of the file, for messages
    rows: tuple[Response, ...]  # one for each student
    notices: tuple[FileNotice, ...]


def blank_responses(run: Run) -> bytes:
    """A CSV file with a row for each student of the roster, and an empty column for each part."""
    names = part_names(run)
    codes = {version.label: version.code for version in run.versions}
    rows = [[s.id, s.name, codes[s.version], *[""] * len(names)] for s in run.students]
    return write_csv([["id", "name", "code", *names], *rows])


def read_responses(run: Run, data: bytes, name: str) -> Responses:
    """Read a filled-in sheet, or a form's export. `name` is what messages call the file."""
    table, matcher = read_answer_table(run, part_names(run), data, name), Matcher(run)
    by_student: dict[str, list[Response]] = {}
    for row in _responses(table, matcher):
        by_student.setdefault(row.student.id.casefold(), []).append(row)
    if not (rows := tuple(same[-1] for same in by_student.values())):
        why = [notice.worded().text for notice in matcher.notices[:3]]
        fix = why or ["Enter the answers under the header, a row for each student."]
        raise QuizgenError(" ".join([f"{table.name} has no row that can be marked.", *fix]))
    notices = [*table.notices, *_column_notices(table, rows[0].version), *matcher.notices]
    for same in (same for same in by_student.values() if len(same) > 1):
        numbers = some_of([str(each.row) for each in same])
        values = {"who": called(same[-1].student), "rows": numbers, "row": same[-1].row}
        notices.append(FileNotice("repeated/rows", values))
    return Responses(table.name, rows, tuple(notices))


def read_points(text: str, where: str, most: float | None = None) -> float:
    """The points in a cell: 3, 0.5, 0,5 or 3E+00. `where` starts the message if there are none."""
    text = text.strip()
    if _POINTS.fullmatch(text):
        points = tidy(float(text.replace(",", ".")), 6)
        if most is None or points <= tidy(most, 6):
            return points
    why = ""
    if text.endswith("%"):
        why = " It is a percentage: format the column as plain numbers."
    elif is_error(text) or is_date(text):
        why = " A spreadsheet has changed what was typed."
    allowed = "of 0 or more" if most is None else f"from 0 to {most:g}"
    raise QuizgenError(
        f'{where}: "{text[:40]}" cannot be the points.{why} Give a number {allowed}.'
    )


def shared_out(total: float, worth: Mapping[str, float]) -> dict[str, float]:
    """Points for each part that add up to `total`, in proportion to what the parts are worth."""
    shares, room = {}, sum(worth.values())
    for name, most in worth.items():
        fair = round(total * most / room, 2) if room > 0 else 0
        room -= most
        shares[name] = tidy(min(max(fair, total - room), most, total), 6)
        total -= shares[name]
    return shares


def _responses(table: AnswerTable, matcher: Matcher) -> Iterator[Response]:
    columns = table.columns
    for row in table.rows:
        who = {field: row.cell(index) for field, index in columns.who.items()}
        papers = [row.cell(index) for index in columns.paper if row.cell(index)]
        if any(map(row.cell, [*columns.answers.values(), *columns.points.values()])):
            if match := matcher.identify(row.number, who, papers):
                yield _response(row, *match, table, matcher.notices)
        elif not matcher.run.students and (said := next(filter(None, who.values()), "")):
            values = {"row": row.number, "typed": said[:40]}
            matcher.notices.append(FileNotice("missing/empty", values))


def _response(
    row: Row, student: Student, version: Version, table: AnswerTable, notices: list[FileNotice]
) -> Response:
    parts, columns = named_parts(version), table.columns
    own = {name: index for name, index in columns.answers.items() if name in parts}
    typed = {name: row.cell(index) for name, index in own.items()}
    doubts = {n: why for n, i in own.items() if (why := _doubt(typed[n], parts[n], i in row.dates))}
    given = {name: row.cell(index) for name, index in columns.points.items() if row.cell(index)}
    points = {name: text for name, text in given.items() if name in parts}
    unread = [name for name, i in columns.answers.items() if name not in parts and row.cell(i)]
    for number in (number for number in given if number not in parts):
        if f"{number}a" in parts:
            points |= _from_total(number, given, parts, f"{table.name}, row {row.number}")
        else:
            unread.append(number)
    if unread:
        values = {"row": row.number, "who": called(student), "parts": some_of(unread)}
        notices.append(FileNotice("column/no-part", values))
    assumed = not any(map(row.cell, columns.paper))
    return Response(row.number, student, version, typed, doubts, points, assumed)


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


def _doubt(typed: str, part: Part, is_a_date: bool) -> str:
    """The code for how a spreadsheet has changed an answer, if it has."""
    kind = kind_of(part)
    if is_a_date or is_date(typed) or kind.may_be_a_date(typed, part):
        return "date"
    return "shortened" if kind.may_be_shortened(typed, part) else ""


def _column_notices(table: AnswerTable, version: Version) -> Iterator[FileNotice]:
    columns, parts = table.columns, named_parts(version)
    for name, stated in columns.worth.items():
        worth = sum(part.points for n, part in parts.items() if name in (n, question_of(n)))
        if worth and tidy(worth, 2) != tidy(stated, 2):
            raise QuizgenError(
                f"In {table.name} the column for {name} is out of {stated:g}, but the paper gives "
                f'{counted(worth, "point")} for it. Scale its points, and head it "{name} points".'
            )
    if strays := [f'"{table.header.cell(index)[:40]}"' for index in columns.strays]:
        yield FileNotice("column/strays", {"headers": some_of(strays)})
    if columns.worth:
        yield FileNotice("column/points", {"parts": some_of(list(columns.worth))})
    if totals := [name for name in columns.points if f"{name}a" in parts]:
        yield FileNotice("column/total", {"parts": some_of(totals)})
