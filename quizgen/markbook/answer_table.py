"""Finding the table of answers in a file, and what each of its columns holds."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from string import ascii_lowercase

from quizgen.errors import QuizgenError, some_of
from quizgen.grading.notices import FileNotice
from quizgen.grading.parts import NUMBER, normalised, part_named
from quizgen.sheet.people import name_key
from quizgen.sheet.run import Run
from quizgen.tables.headers import (
    ID_FIELDS,
    NAME_FIELDS,
    Field,
    field_of,
    find_columns,
    fold,
    titles,
)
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
_LETTER = re.compile(r"[\s._:,-]*(?:part\s*)?[(\[]?([a-z])(?![^\W_])[)\]]?")
_PLACE = re.compile(r"[.,](\d\d?)(?![^\W_])")
_POINTS = re.compile(r"[\s._:(\[-]*(points?|pts|marks?|score|punkte|p[uo]ntos|punti|punten)[)\]]?")
_COMMENT = re.compile(r"[\s._:(-]*(comments?|feedback|notes?)\)?")
_GRADESCOPE = re.compile(r"(?P<name>.*?) ?\((?P<worth>\d+\.\d+) pts?\)")
# What Google Forms adds to each question of a quiz, in the form's language: "1a [Punktzahl]".
_ADDED = re.compile(r"(.*?) ?\[([^\[\]]+)\]")
_PAPER = re.compile(
    r"(your|the)?(printed|paper|papers|version|handout|sheet|quiz|exam|test)?"
    r"(code|version)(letter)?((printed)?on(your|the)\w+)?"
)
_ASKING = re.compile(r"^(please )?(what is |what's |enter |type |write )?(your )?")


class AnswerTable:
    """The rows under a header, and the index of each column that means something to a run."""

    def __init__(self, table: Table, header: Row, parts: Collection[str]) -> None:
        self.name, self.header = table.name, header
        self.rows = [r for r in table.rows if r.number > header.number and r.cells != header.cells]
        self.answers: dict[str, int] = {}  # by the part's name
        self.points: dict[str, int] = {}  # the teacher's own, by the part or the question
        self.worth: dict[str, float] = {}  # what the headers of `points` say that they are out of
        self.strays: list[int] = []  # those that seem to name a part, but none of this run
        self.notices: list[FileNotice] = []

        cells, where = titles(table, header), f"{table.name}, row {header.number}"
        headers, unnamed = [normalised(cell) for cell in cells], list[int]()
        for index, (name, is_points) in enumerate(_meanings(headers, parts)):
            columns = self.points if is_points else self.answers
            if not _is_known(name, is_points, parts):
                (self.strays if name else unnamed).append(index)
            elif columns.setdefault(name, index) != index:
                raise QuizgenError(
                    f'{where}: the columns "{cells[columns[name]][:40]}" and '
                    f'"{cells[index][:40]}" both stand for {name}. Rename or delete one of them.'
                )
            elif is_points and (score := _GRADESCOPE.fullmatch(headers[index])):
                self.worth[name] = float(score["worth"])
        # Those that hold a printed code or a version's letter.
        self.paper = [index for index, header in enumerate(headers) if _is_paper(header)]

        shown = [c if field_of(c) else _unasked(h) for c, h in zip(cells, headers, strict=True)]
        if "completiontime" in map(fold, headers):
            # Microsoft Forms has a "Name" of its own, and the form may ask for one as well.
            for index in [i for i, cell in enumerate(shown) if field_of(cell) == "name"][:-1]:
                shown[index] = ""
        found = find_columns(shown, where)
        self.who = {field: at for field, at in found.items() if field in ID_FIELDS + NAME_FIELDS}
        self._unknown = [index for index in unnamed if shown[index] and not field_of(shown[index])]

    def find_students_by_cells(self, people: dict[str, Field]) -> None:
        """Find the columns that name students, for a table whose headers do not say."""
        for index in self._unknown:
            fields = [_field(r.cell(index), people) for r in self.rows[:SAMPLE] if r.cell(index)]
            field = max(dict.fromkeys(fields), key=fields.count, default=None)
            if field and field not in self.who and 2 * fields.count(field) > len(fields):
                self.who[field] = index
                if field != "email":
                    header = self.header.cell(index)[:40]
                    self.notices.append(FileNotice("column/lookup", {"header": header}))


def read_answer_table(run: Run, parts: Collection[str], data: bytes, name: str) -> AnswerTable:
    test = partial(_is_header, names=parts)
    table = read_table(data, name, test)
    _refuse_other_files(table, run.sheet.title)
    people = _people(run)
    header = table.header(test) or table.header(partial(_names_a_part, names=parts))
    # A student's row has numbers in it too, so one that names a student is no header.
    if header and (test(header.cells) or not any(_field(c, people) for c in header.cells)):
        found = AnswerTable(table, header, parts)
        if not found.who:
            found.find_students_by_cells(people)
        if found.who or found.paper:
            _check_widths(found.rows, header, table)
            return found
    example = ",".join(["id" if run.students else "id,code", *list(parts)[:3]])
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


def _check_widths(rows: list[Row], header: Row, table: Table) -> None:
    for row in rows:
        if table.separator and any(row.cells[len(header.cells) :]):
            raise QuizgenError(
                f"{table.name}, row {row.number} has more cells than the header, so its answers "
                "may have slipped. Put quotation marks around an answer that holds "
                f'"{table.separator}".'
            )


def _is_header(cells: Sequence[str], names: Collection[str]) -> bool:
    """Whether a row names a part, and something that tells students or papers apart."""
    headers = [normalised(cell) for cell in cells]
    tells = any(field_of(_unasked(h)) in ID_FIELDS + NAME_FIELDS or _is_paper(h) for h in headers)
    return tells and _names_a_part(cells, names)


def _names_a_part(cells: Sequence[str], names: Collection[str]) -> bool:
    meanings = _meanings([normalised(cell) for cell in cells], names)
    return any(_is_known(name, is_points, names) for name, is_points in meanings)


def _is_known(name: str, is_points: bool, names: Collection[str]) -> bool:
    return name in names or (is_points and f"{name}a" in names)


def _unasked(header: str) -> str:
    """Return "student id" for "what is your student id?" or "student id (8 digits)"."""
    return _ASKING.sub("", header.partition(" (")[0])


def _is_paper(header: str) -> bool:
    return bool(_PAPER.fullmatch(fold(_unasked(header[:100]))))


def _meanings(headers: list[str], names: Collection[str]) -> list[tuple[str, bool]]:
    """For each header, the part that it seems to name, or "", and whether it holds points."""
    present = set(headers)
    # A form's question may say what it is worth too, but seldom as Gradescope does: "(1.0 pts)".
    are_scores = not present & {"timestamp", "completion time"} and not any(
        re.search(r"\(\d+ pts?\)$", header) for header in headers
    )
    meanings = []
    for header in headers:
        added = _ADDED.fullmatch(header) if header.endswith("]") else None
        score = _GRADESCOPE.fullmatch(header) if are_scores and header.endswith(")") else None
        if added and _is_forms_own(added[1], added[2], present):
            meanings.append(("", False))
        elif score:
            meanings.append((_scored(score["name"], names), True))
        else:
            meanings.append(_part_of(header, names))
    return meanings


def _is_forms_own(question: str, word: str, headers: set[str]) -> bool:
    teachers = re.fullmatch(r"points?|pts|marks?|[a-z]", word)
    return word in ("score", "feedback") or (question in headers and not teachers)


def _scored(header: str, names: Collection[str]) -> str:
    """Return the part that a Gradescope header names: 2a for "3: 2a", where 3 is its own count."""
    title = part_named(header.partition(": ")[2])
    return title if title and _is_known(title, True, names) else _part_of(header, names)[0]


def _part_of(header: str, names: Collection[str]) -> tuple[str, bool]:
    number = NUMBER.match(header)
    if not number:
        return "", False
    name, rest = number[1], header[number.end() :]
    if (place := _PLACE.match(rest)) and int(place[1]) <= len(ascii_lowercase):
        rest = ["", *ascii_lowercase][int(place[1])] + rest[place.end() :]  # "1.2" is 1b
        if name in names and rest[:1] == "a":
            rest = rest[1:]
    letter = _LETTER.match(rest)
    # In "2. A head has…", where question 2 has one part, the "A" is a word.
    if letter and (name not in names or _ends(rest[letter.end() :]) or rest[0] == letter[1]):
        is_only_part = letter[1] == "a" and name in names and f"{name}a" not in names
        name, rest = name if is_only_part else name + letter[1], rest[letter.end() :]
    elif letter and re.match(r"\(?[b-z]", rest):
        return name + letter[1], False
    elif rest[:1].isalnum() and not _POINTS.fullmatch(rest):  # "1st attempt"
        return "", False
    return ("", False) if _COMMENT.fullmatch(rest) else (name, bool(_POINTS.fullmatch(rest)))


def _ends(rest: str) -> bool:
    return not rest or bool(_POINTS.fullmatch(rest))
