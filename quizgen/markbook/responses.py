"""The sheet in which a class's answers are entered."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from quizgen.answers.reading import MAX_CELL_LENGTH
from quizgen.errors import QuizgenError, counted, some_of
from quizgen.grading.entries import AnswerEntry
from quizgen.grading.marks import called, tidy
from quizgen.grading.notices import FileNotice
from quizgen.grading.parts import named_parts, part_names, question_of
from quizgen.markbook.answer_table import AnswerTable, read_answer_table
from quizgen.markbook.student_matching import StudentMatcher
from quizgen.problem.answers import numbers_in
from quizgen.problem.model import Part
from quizgen.sheet.run import Run, Student, Version
from quizgen.tables.autocorrect import is_date, is_error
from quizgen.tables.table import Row, write_csv

_POINTS = re.compile(r"\+?(\d{1,9}([.,]\d*)?|[.,]\d+)(e[-+]?0\d|e[-+]?\d)?", re.ASCII | re.I)
DAY_COUNT = re.compile(r"(4[5-9]|5[0-4])[0-9]{3}")  # the days from 2023 to 2050
DAYS_IN_A_MONTH = 31
LONG_DIGITS = 12  # a spreadsheet shows only the first digits of so long a number
LONG = re.compile(rf"-?[0-9]{{{LONG_DIGITS},}}")
SHOWN = re.compile(r"-?[0-9]([.,][0-9]+)?E\+(1[1-9]|[2-9][0-9])", re.IGNORECASE)
DIGITS_KEPT = (6, 15)  # from what it shows, and in what it holds


class Response:
    """One student's row. Its cells go by the part's name; a part without a column has none."""

    def __init__(self, row: Row, student: Student, version: Version, table: AnswerTable) -> None:
        self.row, self.student, self.version = row.number, student, version
        self.where = f"{table.name}, row {row.number}"
        self.assumed = not any(map(row.cell, table.paper))  # so the roster's version was taken
        parts = named_parts(version)
        own = {name: index for name, index in table.answers.items() if name in parts}
        self.typed = {name: row.cell(index) for name, index in own.items()}
        # The answers that a spreadsheet has changed, each with a code for how.
        self.doubts = {
            name: doubt
            for name, index in own.items()
            if (doubt := spreadsheet_doubt(self.typed[name], parts[name], index in row.dates))
        }
        # What the teacher put in columns such as "1a points", and what this paper has no part for.
        given = {name: row.cell(index) for name, index in table.points.items() if row.cell(index)}
        self.points = {name: text for name, text in given.items() if name in parts}
        self.unread = [name for name, i in table.answers.items() if name not in own and row.cell(i)]
        for number in (number for number in given if number not in parts):
            if f"{number}a" in parts:
                self.points |= _from_total(number, given, parts, self.where)
            else:
                self.unread.append(number)

    @property
    def anonymous(self) -> bool:
        """Whether the row names nobody, so that its id is made up: "row 5"."""
        return not self.student.version and self.student.id == f"row {self.row}"

    def entries(self, id: str, code: str, name: str) -> Iterator[AnswerEntry]:
        """Yield the cells as the book stores them, under this id and for the paper `code`."""
        for part_name, part in named_parts(self.version).items():
            text, points = self.typed.get(part_name), None
            if part_name in self.points:
                where = f"{self.where}, {part_name} points"
                points = read_points(self.points[part_name], where, part.points)
            if text is not None or points is not None:
                doubt = self.doubts.get(part_name, "")
                yield AnswerEntry(id, code, part_name, text, doubt, points, name, self.assumed)


class Responses(NamedTuple):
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
    table, matcher = read_answer_table(run, part_names(run), data, name), StudentMatcher(run)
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
    return Responses(rows, tuple(notices))


def read_points(text: str, where: str, most: float) -> float:
    """The points in a cell: 3, 0.5, 0,5 or 3E+00. `where` starts the message if there are none."""
    text = text.strip()
    if _POINTS.fullmatch(text):
        points = tidy(float(text.replace(",", ".")), 6)
        if points <= tidy(most, 6):
            return points
    why = ""
    if text.endswith("%"):
        why = " It is a percentage: format the column as plain numbers."
    elif is_error(text) or is_date(text):
        why = " A spreadsheet has changed what was typed."
    raise QuizgenError(
        f'{where}: "{text[:40]}" cannot be the points.{why} Give a number from 0 to {most:g}.'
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


def _responses(table: AnswerTable, matcher: StudentMatcher) -> Iterator[Response]:
    for row in table.rows:
        who = {field: row.cell(index) for field, index in table.who.items()}
        papers = [row.cell(index) for index in table.paper if row.cell(index)]
        if not any(map(row.cell, [*table.answers.values(), *table.points.values()])):
            if not matcher.run.students and (said := next(filter(None, who.values()), "")):
                matcher.note("missing/empty", row=row.number, typed=said[:40])
        elif match := matcher.identify(row.number, who, papers):
            response = Response(row, *match, table)
            if parts := some_of(response.unread):
                matcher.note("column/no-part", who=called(response.student), parts=parts)
            yield response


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


def spreadsheet_doubt(typed: str, part: Part, is_a_date: bool) -> str:
    """Return the code for how a spreadsheet has changed an answer, if it has."""
    is_one_number = part.kind in ("number", "matrix") and " " not in part.printed
    if is_a_date or is_date(typed) or (is_one_number and _may_be_a_date(typed, part)):
        return "date"
    return "shortened" if is_one_number and _may_be_shortened(typed, part) else ""


def _may_be_a_date(typed: str, part: Part) -> bool:
    """Whether it is a count of days, where the answer could be a fraction like 1/2."""
    if not DAY_COUNT.fullmatch(typed) or part.printed.isdigit():
        return False
    return bool(0 < numbers_in(part.printed).item() <= DAYS_IN_A_MONTH)


def _may_be_shortened(typed: str, part: Part) -> bool:
    """Whether it is the key cut short, as 137438953472 becomes 1.37439E+11."""
    shown = SHOWN.fullmatch(typed)
    if len(typed) > MAX_CELL_LENGTH or not (shown or LONG.fullmatch(typed)):
        return False
    if "inf" in part.printed or 0 < (part.digits or 0) <= DIGITS_KEPT[0]:
        return False
    value, key = Fraction(typed.replace(",", ".")), Fraction(part.printed)
    length = len(str(int(abs(key))))
    if length < LONG_DIGITS or abs(value - key) <= part.tolerance:
        return False
    units = (10 ** max(length - kept, 0) for kept in DIGITS_KEPT)
    return bool(shown) or any(value % unit == 0 and abs(value - key) < unit for unit in units)


def _column_notices(table: AnswerTable, version: Version) -> Iterator[FileNotice]:
    parts = named_parts(version)
    for name, stated in table.worth.items():
        worth = sum(part.points for n, part in parts.items() if name in (n, question_of(n)))
        if worth and tidy(worth, 2) != tidy(stated, 2):
            raise QuizgenError(
                f"In {table.name} the column for {name} is out of {stated:g}, but the paper gives "
                f'{counted(worth, "point")} for it. Scale its points, and head it "{name} points".'
            )
    if strays := [f'"{table.header.cell(index)[:40]}"' for index in table.strays]:
        yield FileNotice("column/strays", {"headers": some_of(strays)})
    if table.worth:
        yield FileNotice("column/points", {"parts": some_of(list(table.worth))})
    if totals := [name for name in table.points if f"{name}a" in parts]:
        yield FileNotice("column/total", {"parts": some_of(totals)})
