"""The cells of an .xlsx, .xls or .ods file. Errors and percentages come as the text they show."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any
from xml.parsers import expat

from quizgen.errors import QuizgenError
from quizgen.tables.cell_formats import PERCENT, Shown, is_percent, survey

MAX_ROWS = 50_000
MAX_COLUMNS = 2_000
MAX_CELLS = 2_000_000

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Values = list[list[Any]]


def check_size(rows: int, columns: int, name: str) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise QuizgenError(
            f"{name} reaches row {rows:,} and column {columns:,}. The limits are {MAX_ROWS:,} "
            f"rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
            "Copy the cells that you need into a new file."
        )


def read_sheets(data: bytes, name: str) -> dict[str, Values]:
    """The values of each visible sheet from cell A1 on, by the sheet's name."""
    import python_calamine as calamine
    import xlrd

    sheets: dict[str, Values] = {}
    cells = 0
    try:
        for title, values in (_zipped if data.startswith(ZIP) else _old_excel)(data, name):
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


def _zipped(data: bytes, name: str) -> Iterator[tuple[str, Values]]:
    import python_calamine as calamine

    shown = survey(data, name, partial(check_size, name=name))
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    for about in book.sheets_metadata:
        visible = about.visible == calamine.SheetVisibleEnum.Visible
        if visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            check_size(last_row + 1, last_column + 1, name)
            values: Values = sheet.to_python(skip_empty_area=False)
            for cells in shown.get(about.name, ()):
                _show(values, cells)
            yield about.name, values


def _show(values: Values, cells: Shown) -> None:
    for row, column in product(cells.rows, cells.columns):
        values += [[] for _ in range(row + 1 - len(values))]
        line = values[row]
        line += [""] * (column + 1 - len(line))
        line[column] = _percentage(line[column]) if cells.text == PERCENT else cells.text


def _percentage(value: object) -> object:
    return f"{value * 100:.15g}%" if isinstance(value, int | float) else value


def _old_excel(data: bytes, name: str) -> Iterator[tuple[str, Values]]:
    """Calamine reads .xls too, but leaves out its errors and formats."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    percent = [
        is_percent(book.format_map[style.format_key].format_str or "") for style in book.xf_list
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
