"""The .docx file around the text: its styles, lists, pictures, links, header and footer."""

import io
import re
import zipfile
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal, NamedTuple

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from markupsafe import Markup

from quizgen.render.page.blocks import PAPERS, Page
from quizgen.templating import macro, printable

ListKind = Literal["bullets", "numbers", "line numbers", "options", "ticked options"]

_NO_DATE = datetime(1980, 1, 1, tzinfo=UTC)  # the earliest that a zip file can hold
_UNUSED = ("thumbnail", "stylesWithEffects", "customXml")  # parts of python-docx's blank file
_FIRST_LIST = 2  # the questions and their parts are list 1
_xml = partial(macro, "word/document.xml")


class NumberedList(NamedTuple):
    id: int
    kind: ListKind
    start: int


class Package:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.size = page.type_size
        self.lists: list[NumberedList] = []
        self.pictures = 0
        self._document = docx.Document()

    def new_list(self, kind: ListKind, start: int = 1) -> int:
        """Add a list that counts from `start`, and return its id."""
        self.lists.append(NumberedList(_FIRST_LIST + len(self.lists), kind, start))
        return self.lists[-1].id

    def link(self, url: str) -> str:
        return self._document.part.relate_to(url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)

    def picture(self, data: bytes) -> str:
        self.pictures += 1
        return self._document.part.get_or_add_image(io.BytesIO(data))[0]

    def saved(self, body: Markup) -> bytes:
        document, page = self._document, self.page
        width, height = sorted(PAPERS[page.paper], reverse=page.landscape)
        line = page.line_length
        content = _xml("body", body, width, height, line, page.landscape)
        _fill(document.element.body, content)
        _fill(document.styles.element, macro("word/styles.xml", "styles", page, self.size, line))
        _fill(document.settings.element, _xml("settings"))
        numbering = _xml("numbering", self.lists, self.size, page.has_full_labels)
        _fill(document.part.numbering_part.element, numbering)
        self._margins()
        self._properties()
        saved = io.BytesIO()
        document.save(saved)
        return _undated(saved)

    def _margins(self) -> None:
        """Fill the header, on every page but the first, and the footer."""
        section, page = self._document.sections[0], self.page
        counter = re.split(r"\{(pages?)\}", printable(page.page_number))
        footer = _xml("footer", printable(page.footer), counter)
        _fill(section.footer.part.element, footer)
        _fill(section.first_page_footer.part.element, footer)
        title = "" if page.large_print else printable(page.title)
        _fill(section.header.part.element, _xml("header", title))
        _fill(section.first_page_header.part.element, _xml("header", ""))

    def _properties(self) -> None:
        properties, part = self._document.core_properties, self._document.part
        properties.title, properties.language = printable(self.page.title)[:255], self.page.language
        properties.author = properties.comments = ""
        properties.created = properties.modified = _NO_DATE
        assert part.package
        for relations in (part.rels, part.package.rels):
            for name in [n for n, to in relations.items() if to.reltype.endswith(_UNUSED)]:
                del relations[name]


def _fill(element: Any, content: Markup) -> None:
    element[:] = list(parse_xml(str(_xml("fragment", content))))


def _undated(package: io.BytesIO) -> bytes:
    """Return the same zip file without the time at which it was made, so that its bytes repeat."""
    undated = io.BytesIO()
    with zipfile.ZipFile(package) as source, zipfile.ZipFile(undated, "w") as target:
        for name in source.namelist():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 0
            target.writestr(entry, source.read(name), zipfile.ZIP_DEFLATED)
    return undated.getvalue()
