"""What calamine does not tell of an .xlsx or .ods file: its size, errors and percentages."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from xml.parsers import expat

from quizgen.errors import QuizgenError

MAX_UNPACKED = 100_000_000
PERCENT = "%"
NO_VALUE = "#FORMULA!"  # stands for a formula that was saved without its result
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


@dataclass
class Shown:
    """Cells that show something other than their value. Rows and columns count from 0."""

    rows: range
    columns: range
    text: str  # PERCENT, or an error such as "#NAME?"


def is_percent(number_format: str) -> bool:
    """A sign that is quoted or escaped is only a label, and multiplies nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def survey(
    data: bytes, name: str, check_size: Callable[[int, int], None]
) -> dict[str, list[Shown]]:
    """By sheet. Calamine sets memory aside for every cell up to the last, so this comes first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise QuizgenError(
                f"{name} unpacks to over {MAX_UNPACKED // 10**6} MB. Save the sheet as CSV."
            )
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise ValueError("neither .xlsx nor .ods")
        walk, titles = _Walk(check_size, _percent_styles(archive)), _sheet_titles(archive)
        for member in archive.infolist():
            if member.filename.lower().endswith(".xml"):
                walk.begin(titles.get(member.filename, ""))
                parser = expat.ParserCreate()
                parser.StartElementHandler, parser.CharacterDataHandler = walk.visit, walk.read
                parser.Parse(archive.read(member), True)
        return walk.shown


def _elements(archive: zipfile.ZipFile, member: str, *tags: str) -> list[dict[str, str]]:
    """The attributes of each element with one of the tags, and its tag under "<"."""
    found = []

    def visit(tag: str, attributes: dict[str, str]) -> None:
        if (tag := tag.rpartition(":")[2]) in tags:
            found.append({key.rpartition(":")[2]: v for key, v in attributes.items()} | {"<": tag})

    if member in archive.namelist():
        parser = expat.ParserCreate()
        parser.StartElementHandler = visit
        parser.Parse(archive.read(member), True)
    return found


def _sheet_titles(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the name of the sheet's file in an .xlsx."""
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    files = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    sheets = _elements(archive, "xl/workbook.xml", "sheet")
    return {files.get(sheet.get("id"), ""): sheet.get("name", "") for sheet in sheets}


def _percent_styles(archive: zipfile.ZipFile) -> set[str]:
    formats = dict(BUILT_IN_FORMATS)
    styles: list[str] = []
    for element in _elements(archive, "xl/styles.xml", "numFmt", "cellXfs", "xf", "dxfs"):
        match element["<"]:
            case "numFmt":
                formats[element.get("numFmtId", "")] = element.get("formatCode", "")
            case "cellXfs":  # the styles before it are not those of cells
                styles = []
            case "xf":
                styles.append(element.get("numFmtId", ""))
            case _:
                break
    percent = {id for id, code in formats.items() if is_percent(code)}
    return {str(index) for index, id in enumerate(styles) if id in percent}


class _Walk:
    """Follows the XML of sheets cell by cell, and refuses a value that lies past the limits."""

    def __init__(self, check_size: Callable[[int, int], None], percent_styles: set[str]) -> None:
        self.check_size, self.percent_styles = check_size, percent_styles
        self.shown: dict[str, list[Shown]] = defaultdict(list)
        self.begin("")

    def begin(self, title: str) -> None:
        self.title, self.tag, self.widest = title, "", 0
        self.rows = self.columns = range(0)
        self.cell: dict[str, str] = {}
        self.noted: Shown | None = None  # of this cell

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
        elif tag == "f" and before == "c" and self.cell.get("t") != "str":
            self._note(NO_VALUE)
        if tag in ("v", "is", "f") or "office:value-type" in attributes:
            self.widest = max(self.widest, self.columns.stop)
            self.check_size(self.rows.stop, self.widest)

    def _enter(self, cell: dict[str, str]) -> None:
        self.cell, self.noted, first = cell, None, self.columns.stop
        if place := re.fullmatch(r"([A-Z]{1,9})(\d+)", cell.get("r", "").upper()):
            self.rows = range(int(place[2]) - 1, int(place[2]))
            letters = enumerate(reversed(place[1]))
            first = sum((ord(letter) - ord("@")) * 26**i for i, letter in letters) - 1
        self.columns = range(first, first + int(cell.get("table:number-columns-repeated", 1)))
        if cell.get("office:value-type") == "percentage":
            self._note(PERCENT)

    def read(self, text: str) -> None:
        if self.tag not in ("v", "p") or text.isspace():
            return
        if self.cell.get("t") == "e" or self.cell.get("calcext:value-type") == "error":
            self._note(text)
        elif self.tag == "v" and self.cell.get("s", "0") in self.percent_styles:
            self._note(PERCENT)
        elif self.tag == "v" and self.noted:  # the formula has its result
            self.shown[self.title].pop()
            self.noted = None

    def _note(self, text: str) -> None:
        if self.noted is None:
            self.noted = Shown(self.rows, self.columns, text)
            self.shown[self.title].append(self.noted)
        self.noted.text = text
