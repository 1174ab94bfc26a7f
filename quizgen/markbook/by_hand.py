"""by-hand.csv: the form that goes out to markers, and any points file that comes back.

A row's `check` is a fingerprint of the paper and the answer, followed by the number of entries that
the book then had for that part. So it tells which answer the marker saw, and which cells they
changed, whatever a spreadsheet did to the rest of the row.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from quizgen.errors import QuizgenError
from quizgen.grading.marks import ClassMarks, Mark, MarkedPaper
from quizgen.markbook.files import File
from quizgen.problem.model import Part
from quizgen.tables.headers import ID_FIELDS, field_of, fold
from quizgen.tables.table import MAX_CELL_LENGTH, read_table, write_csv

COLUMNS = ("id", "name", "part", "answer", "points", "out of", "comment", "key", "why", "check")
COLUMNS_ADDED = ("bonus", "marker")
TYPED_IN = ("points", "bonus", "comment")  # as is any column that the marker adds
OURS = {fold(column): column for column in (*COLUMNS, *COLUMNS_ADDED)}
MAX_TEXT = MAX_CELL_LENGTH // 2  # leaves room for guards against formulas

CHANGED = "Not used: the answer or the paper has changed. Empty the check cell to use it anyway."
NOBODY = "Not used: no paper has this id and part."

RowCells = dict[str, str]
Plain = Callable[[str], str]  # from Markdown with TeX to text that reads well in a cell


@dataclass(frozen=True)
class PointsRow:
    where: str  # for messages
    cells: RowCells  # by header. A column that the file lacks is not there

    @property
    def notes(self) -> RowCells:
        """What is in the marker's own columns."""
        return {name: text for name, text in self.cells.items() if text and fold(name) not in OURS}

    @property
    def is_filled(self) -> bool:
        return bool(self.notes or any(self.cells.get(column) for column in TYPED_IN))

    @property
    def check(self) -> tuple[str, int | None]:
        """The answer's fingerprint, and how many entries the row showed."""
        text = self.cells.get("check", "").lower()
        found = re.fullmatch(r"(.*)-([0-9]{1,9})", text)
        return (found[1], int(found[2])) if found else (text, 0 if text else None)


def read_rows(file: File) -> list[PointsRow]:
    """The rows of by-hand.csv, or of a file with just the columns id, part and points."""
    table = read_table(file.data, file.called, _is_header)
    header = table.header(_is_header)
    if header is None:
        raise QuizgenError(
            f'{table.name} needs the columns "id", "part" and "points". Put their headers back, '
            "or check that it is the right file."
        )
    known = _titles(header.cells)
    titles: list[str] = []
    for index in range(max(len(row.cells) for row in table.rows)):
        title = known[index] if index < len(known) else ""
        titles.append(title if title and title not in titles else f"column {index + 1}")
    return [
        PointsRow(
            f"{table.name}, row {row.number}",
            {title: row.cell(index) for index, title in enumerate(titles)},
        )
        for row in table.rows
        if row.number > header.number and row.cells != header.cells
    ]


def by_hand_csv(marks: ClassMarks, plain: Plain, strays: Sequence[PointsRow] = ()) -> bytes:
    """Return the file: what waits for points, what was given, and `strays`, which fit no paper."""
    rows = [*_listed_rows(marks, plain), *(row.cells | {"why": NOBODY} for row in strays)]
    own = (title for row in rows for title, text in row.items() if text)
    header = list(dict.fromkeys([*COLUMNS, *COLUMNS_ADDED, *own]))
    cells = ([row.get(title, "")[:MAX_TEXT] for title in header] for row in rows)
    return write_csv([header, *cells])


def _listed_rows(marks: ClassMarks, plain: Plain) -> list[RowCells]:
    """Return the rows part by part, since marking one part for everyone is fair and quick."""
    by_part: dict[object, list[RowCells]] = {}
    numbered = len({tuple(p.question for p in each.version.problems) for each in marks.papers}) == 1
    for paper in marks.papers:
        for (name, _, _, problem, part), mark in paper.by_part():
            rows = by_part.setdefault(name if numbered else (problem.question, part.label), [])
            if mark.score is None or (mark.given and mark.given.seen):
                rows.append(_row(paper, name, part, plain))
    unused = [
        {"id": each.student.id, "name": each.student.name, "part": each.part, "why": CHANGED}
        | {"answer": each.answer, "check": f"{each.check}-{each.given.seen}"}
        | each.given.cells()
        for each in marks.unused
    ]
    return [*(row for rows in by_part.values() for row in rows), *unused]


def _row(paper: MarkedPaper, name: str, part: Part, plain: Plain) -> RowCells:
    mark = paper.parts[name]
    key = part.printed or str(part.answer)
    if part.credit:
        key += ("\nCredit:\n" if part.credit_steps else "\nCredit: ") + plain(part.credit)
    return (mark.given.cells() if mark.given else {}) | {
        "id": paper.student.id,
        "name": paper.student.name,
        "part": name,
        "answer": mark.typed,
        "out of": f"{part.points:g}",
        "key": key,
        "why": _why(mark),
        "check": paper.check(name),
    }


def _why(mark: Mark) -> str:
    if mark.ruling:
        return "The part is dropped." if mark.ruling == "drop" else "Everyone gets full marks."
    plain = mark.automatic or mark
    return plain.reason or f"Without your points it is {plain.verdict}, and earns {plain.score:g}."


def _titles(cells: Sequence[str]) -> list[str]:
    """Our own spelling of each header. Without an "id", another header for ids stands for it."""
    titles = [OURS.get(fold(cell), cell) for cell in cells]
    ids = [i for field in ID_FIELDS for i, cell in enumerate(cells) if field_of(cell) == field]
    if ids and "id" not in titles:
        titles[ids[0]] = "id"
    return titles


def _is_header(cells: Sequence[str]) -> bool:
    return {"id", "part", "points"} <= set(_titles(cells))
