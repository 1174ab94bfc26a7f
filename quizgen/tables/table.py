"""Tables as people save them: any CSV or spreadsheet in, and one safe kind of CSV out."""

import csv
import datetime
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from quizgen.errors import QuizgenError
from quizgen.system.text_files import decode
from quizgen.tables.workbook import MAX_CELLS, MAX_COLUMNS, OLD_EXCEL, ZIP, check_size, read_sheets

MAX_BYTES = 20_000_000
MAX_CELL_LENGTH = 32_767  # as in Excel
HEADER_WITHIN = 50  # rows
SEPARATORS = "\t;,|"  # of two that fit equally well, the first wins

# Where a formula could start: at the start of a cell, or where a spreadsheet that expects another
# separator would cut it. Apostrophes already there count, so that the guard can be taken off.
CUT = r"(?:^|(?<=[;\t\r\n]))"
FORMULA = r"""(?=['"]*[-=+@＝＋－＠])"""
NUMBER = re.compile(r"-\d+(\.\d+)?")
ALL_QUOTED = re.compile(r'(?:(?:(?:"[^"]*+")++|[-+.0-9e]++)[,\n])++')
# PNG, JPEG, GIF, TIFF, BMP, WebP, HEIC and the Netpbm formats
PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|\0...ftyp"
    rb"|P[1-6]\n\d+ \d+\n",
    re.DOTALL,
)

HeaderTest = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it, from 1
    cells: tuple[str, ...]  # without spaces at their ends
    dates: frozenset[int] = frozenset()  # the columns that a spreadsheet held as a date or time

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    name: str  # for messages: the file, and the sheet if there are several
    rows: tuple[Row, ...]  # all that are not empty, titles and header included
    separator: str = ""  # of a text file
    is_unicode: bool = True  # if not, its accents may have been misread

    def header(self, is_header: HeaderTest) -> Row | None:
        """Return the fullest of the first rows that pass the test; those above it are titles."""
        found = [row for row in self.rows[:HEADER_WITHIN] if is_header(row.cells)]
        return max(found, key=lambda row: sum(map(bool, row.cells)), default=None)


def read_bytes(path: Path) -> bytes:
    """Read a user's file, up to just past the size that `read_table` takes."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise QuizgenError(f"{path} cannot be read: {error.strerror}. Check its name.") from None


def read_table(data: bytes, name: str, is_header: HeaderTest = lambda cells: False) -> Table:
    """Read a file by its content. `is_header` helps to choose among sheets and separators."""
    if len(data) > MAX_BYTES:
        raise QuizgenError(
            f"{name} is over {MAX_BYTES // 10**6} MB. Keep only the rows and columns you need."
        )
    if PICTURE.match(data):
        raise QuizgenError(f"{name} is a picture, and not a table. Choose a CSV or .xlsx file.")
    read = _read_workbook if data.startswith((ZIP, OLD_EXCEL)) else _read_text
    table = read(data, name, is_header)
    if not table.rows:
        raise QuizgenError(f"{name} is empty. Check that it is the right file, and was saved.")
    return table


def write_csv(rows: Iterable[Iterable[str | int | float]]) -> bytes:
    """Return CSV that Excel opens as UTF-8. Text that looks like a formula gets an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guarded(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _guarded(text: str) -> str:
    text = text.replace("\x00", "").strip()
    return text if NUMBER.fullmatch(text) else re.sub(CUT + FORMULA, "'", text)


def _unguarded(text: str) -> str:
    if kept_as_text := re.fullmatch(r'="([^"]*)"', text):  # how some exports keep leading zeros
        return kept_as_text[1]
    return re.sub(f"{CUT}'{FORMULA}", "", text) if "'" in text else text


def _read_workbook(data: bytes, name: str, is_header: HeaderTest) -> Table:
    sheets = {
        title: _rows(values, name, _text) for title, values in read_sheets(data, name).items()
    }
    tables = {
        title: Table(f'{name}, sheet "{title}"', rows) for title, rows in sheets.items() if rows
    }
    if len(tables) <= 1:
        return Table(name, tuple(chain(*sheets.values())))
    fitting = [title for title, table in tables.items() if table.header(is_header)]
    if len(fitting) != 1:
        titles = ", ".join(f'"{title}"' for title in fitting or tables)
        raise QuizgenError(
            f"{name} has several sheets that could be meant: {titles}. "
            "Hide the others, or save the one you want as CSV."
        )
    return tables[fitting[0]]


def _read_text(data: bytes, name: str, is_header: HeaderTest) -> Table:
    text, encoding = decode(data)
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    start = "".join(text[:2000].split())
    controls = sum(unicodedata.category(c) in ("Cc", "Co", "Cn") for c in start)
    is_other = not encoding or "\x00" in text or text.startswith(("%PDF", "{\\rtf"))
    if is_other or controls > 2 + len(start) / 50:
        raise QuizgenError(f'{name} is not a table. Save the table as "CSV UTF-8" or as .xlsx.')
    text = re.sub(r"\r\r?\n|\r", "\n", text)
    if re.match(r"\s*<[!?a-zA-Z]", text):
        raise QuizgenError(f'{name} is a web page or XML. Open it and save it as "CSV UTF-8".')
    if stated := re.match(r'"?sep=([^\w"\n])"?[,;\t]*\n', text, re.IGNORECASE):
        separator, text = stated[1], text[stated.end() :]
    elif ALL_QUOTED.fullmatch(text):
        separator = ","  # as `write_csv` writes it, whatever the cells hold
    else:
        separator = max(SEPARATORS, key=lambda each: _fit(text[:200_000], each, is_header))
    if text.count(separator) > 2 * MAX_CELLS:  # which allows for those inside cells
        raise QuizgenError(
            f"{name} has over {MAX_CELLS:,} cells. Keep only the rows and columns you need."
        )
    rows = _rows(_records(text, separator, name), name, lambda cell: _unguarded(cell.strip()))
    return Table(name, rows, separator, encoding.startswith("utf"))


def _fit(text: str, separator: str, is_header: HeaderTest) -> tuple[bool, int, bool]:
    """Score a separator: whether it gives a header, the rows that it cuts, and the default."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows.extend(islice(filter(None, reader), HEADER_WITHIN))
    # A wrong separator that cuts inside quotes leaves a cell with one half of the pair.
    cut = [row[:MAX_COLUMNS] for row in rows if len(row) > 1]
    whole = [row for row in cut if not any(cell.count('"') % 2 for cell in row)]
    return any(map(is_header, cut)), len(whole), separator == "," and not cut


def _records(text: str, separator: str, name: str) -> Iterator[list[str]]:
    end = "\x00"  # no text holds it, so it shows whether a quote ran on to the end of the file
    lines = chain(io.StringIO(text.removesuffix("\n") + "\n"), [end])
    number = 1
    with suppress(csv.Error):
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                break
            yield cells
            number += 1
    raise QuizgenError(
        f'{name}, row {number}: a quotation mark (") is never closed, or a cell is far too long. '
        "Close the quotation or shorten the cell."
    )


def _rows(
    records: Iterable[Sequence[Any]], name: str, as_text: Callable[[Any], str]
) -> tuple[Row, ...]:
    rows = []
    widest = 0
    for number, values in enumerate(records, start=1):
        widest = max(widest, len(values))
        check_size(number, widest, name)
        cells = tuple(as_text(value).strip() for value in values)
        if any(len(cell) > MAX_CELL_LENGTH for cell in cells):
            raise QuizgenError(
                f"{name}, row {number}: a cell has over {MAX_CELL_LENGTH:,} characters. Shorten it."
            )
        if any(cells):
            times = (datetime.date, datetime.time, datetime.timedelta)
            dates = frozenset(i for i, value in enumerate(values) if isinstance(value, times))
            rows.append(Row(number, cells, dates))
    return tuple(rows)


def _text(value: object) -> str:
    if isinstance(value, float):  # spreadsheets keep 15 digits; the rest is binary noise
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
    return str(value)
