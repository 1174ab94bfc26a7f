"""The cells of an .xlsx, .xls or .ods file. Errors and percentages come as the text they show."""

import io
import posixpath
import re
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from quizgen.errors import QuizgenError

MAX_ROWS = 50_000
MAX_COLUMNS = 2_000
MAX_CELLS = 2_000_000
MAX_UNPACKED = 100_000_000  # bytes

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"

NO_VALUE = "#FORMULA!"  # stands for a formula that was saved without its result
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}

Values = list[list[Any]]
# Cells that show something other than their value: rows and columns from 0, and what they show.
_SpecialCells = tuple[range, range, Callable[[Any], Any]]


def check_size(rows: int, columns: int, name: str) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise QuizgenError(
            f"{name} reaches row {rows:,} and column {columns:,}. The limits are {MAX_ROWS:,} "
            f"rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
            "Copy the cells that you need into a new file."
        )


def read_sheets(data: bytes, name: str) -> dict[str, Values]:
    """Return the values of each visible sheet from cell A1 on, by the sheet's name."""
    import python_calamine as calamine
    import xlrd

    sheets: dict[str, Values] = {}
    cells = 0
    try:
        found = _read_zipped(data, name) if data.startswith(ZIP) else _read_old_excel(data)
        for title, values in found:
            cells += sum(map(len, values))
            if cells > MAX_CELLS:
                raise QuizgenError(
                    f"{name} has over {MAX_CELLS:,} cells. Save the sheet you need by itself."
                )
            sheets[title] = values
    except (
        calamine.CalamineError,
        xlrd.XLRDError,
        xlrd.compdoc.CompDocError,
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        ElementTree.ParseError,
        struct.error,
        AssertionError,  # this and the next three are xlrd's answers to a broken record
        LookupError,
        OverflowError,
        TypeError,
        EOFError,
        RuntimeError,  # zipfile's answer to a password or an unknown compression
        ValueError,
    ) as error:
        raise QuizgenError(
            f"{name} is damaged, has a password, or is not a spreadsheet. "
            'Open it and save it as "CSV UTF-8" or as .xlsx.'
        ) from error
    return sheets


def _read_zipped(data: bytes, name: str) -> Iterator[tuple[str, Values]]:
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    shown = _survey(data, name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in book.sheets_metadata:
        visible = about.visible == SheetVisibleEnum.Visible
        if visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            check_size(last_row + 1, last_column + 1, name)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            values: Values = [[x.value if isinstance(x, CellError) else x for x in r] for r in rows]
            for cells in shown.get(about.name, ()):
                _show(values, *cells)
            yield about.name, values


def _show(values: Values, rows: range, columns: range, shows: Callable[[Any], Any]) -> None:
    for row, column in product(rows, columns):
        values += [[] for _ in range(row + 1 - len(values))]
        line = values[row]
        line += [""] * (column + 1 - len(line))
        line[column] = shows(line[column])


def _result(value: object) -> object:
    return NO_VALUE if value == "" else value


def _percentage(value: object) -> object:
    return f"{value * 100:.15g}%" if isinstance(value, int | float) else value


def _read_old_excel(data: bytes) -> Iterator[tuple[str, Values]]:
    """Yield the sheets of an .xls file. Calamine would leave out their formats."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    percent = [
        _is_percent(book.format_map[style.format_key].format_str or "") for style in book.xf_list
    ]

    def value(cell: Any) -> object:
        match cell.ctype:
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[cell.value]
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
            case xlrd.XL_CELL_DATE if 0 <= cell.value < 10**6:
                time = xlrd.xldate_as_datetime(cell.value, book.datemode)
                return time.date() if cell.value.is_integer() else time
        return _percentage(cell.value) if percent[cell.xf_index] else cell.value

    for sheet in book.sheets():
        if not sheet.visibility:
            values = [[value(cell) for cell in row] for row in sheet.get_rows()]
            while values and all(each == "" for each in values[-1]):  # formatted, but empty
                values.pop()
            yield sheet.name, values


def _is_percent(number_format: str) -> bool:
    """Whether a number format shows percent. A quoted or escaped sign is only a label."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _survey(data: bytes, name: str) -> dict[str, list[_SpecialCells]]:
    """Return each sheet's formulas and percentages, which calamine does not tell.

    This also checks the size, before calamine sets memory aside for every cell up to the last.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise QuizgenError(
                f"{name} unpacks to over {MAX_UNPACKED // 10**6} MB. Save the sheet as CSV."
            )
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise ValueError("neither .xlsx nor .ods")
        walk, titles = _SheetWalker(name, _percent_styles(archive)), _sheet_titles(archive)
        for member in archive.infolist():
            if member.filename.lower().endswith(".xml"):
                walk.begin(titles.get(member.filename, ""))
                parser = expat.ParserCreate()
                parser.StartElementHandler = walk.visit
                parser.Parse(archive.read(member), True)
        return walk.shown


def _elements(archive: zipfile.ZipFile, member: str, path: str) -> list[dict[str, str]]:
    """Return the attributes, without their namespaces, of each element at `path` in a member."""
    if member not in archive.namelist():
        return []
    found = ElementTree.fromstring(archive.read(member)).iterfind(path)
    return [{key.rpartition("}")[2]: value for key, value in each.items()} for each in found]


def _sheet_titles(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the titles of an .xlsx file's sheets, by the name of each sheet's file."""
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "*")
    files = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    sheets = _elements(archive, "xl/workbook.xml", "{*}sheets/*")
    return {files.get(sheet.get("id"), ""): sheet.get("name", "") for sheet in sheets}


def _percent_styles(archive: zipfile.ZipFile) -> set[str]:
    """Return the numbers of an .xlsx file's cell styles that show percent."""
    own = _elements(archive, "xl/styles.xml", "{*}numFmts/*")
    formats = BUILT_IN_FORMATS | {f.get("numFmtId", ""): f.get("formatCode", "") for f in own}
    percent = {id for id, code in formats.items() if _is_percent(code)}
    styles = _elements(archive, "xl/styles.xml", "{*}cellXfs/*")
    return {str(index) for index, style in enumerate(styles) if style.get("numFmtId") in percent}


class _SheetWalker:
    """Follows the XML of sheets cell by cell, and refuses a value that lies past the limits."""

    def __init__(self, name: str, percent_styles: set[str]) -> None:
        self.name, self.percent_styles = name, percent_styles
        self.shown: dict[str, list[_SpecialCells]] = defaultdict(list)
        self.begin("")

    def begin(self, title: str) -> None:
        self.title, self.tag, self.widest = title, "", 0
        self.rows = self.columns = range(0)
        self.cell: dict[str, str] = {}

    def visit(self, tag: str, attributes: dict[str, str]) -> None:
        before, tag = self.tag, tag.rpartition(":")[2]
        self.tag = tag
        if tag == "table":
            self.begin(attributes.get("table:name", ""))
        elif tag in ("row", "table-row"):
            first = int(attributes.get("r", self.rows.stop + 1)) - 1
            self.rows = range(first, first + int(attributes.get("table:number-rows-repeated", 1)))
            self.columns = range(0)
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self._enter(attributes)
        if tag in ("v", "is", "f") or "office:value-type" in attributes:
            self.widest = max(self.widest, self.columns.stop)
            check_size(self.rows.stop, self.widest, self.name)
            is_styled = tag == "v" and self.cell.get("s", "0") in self.percent_styles
            if is_styled or attributes.get("office:value-type") == "percentage":
                self.shown[self.title].append((self.rows, self.columns, _percentage))
            elif tag == "f" and before == "c" and self.cell.get("t") != "str":
                self.shown[self.title].append((self.rows, self.columns, _result))

    def _enter(self, cell: dict[str, str]) -> None:
        self.cell, first = cell, self.columns.stop
        if place := re.fullmatch(r"([A-Z]{1,9})(\d+)", cell.get("r", "").upper()):
            self.rows = range(int(place[2]) - 1, int(place[2]))
            letters = enumerate(reversed(place[1]))
            first = sum((ord(letter) - ord("@")) * 26**i for i, letter in letters) - 1
        self.columns = range(first, first + int(cell.get("table:number-columns-repeated", 1)))
