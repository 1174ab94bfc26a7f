"""The values that pass between the processes that lay out, stamp and bind papers."""

from dataclasses import dataclass
from functools import cached_property

from quizgen.sheet.layout import BlankPages, Box, Rect, layout_name


@dataclass(frozen=True)
class Line:
    """A text, and where it is in a PDF of names."""

    text: str
    page: int
    width: float  # in points


@dataclass(frozen=True)
class Stamp:
    """One student's name and id, in a PDF of names."""

    name: Line
    id: Line

    @property
    def lines(self) -> dict[str, Line]:
        """By the blank line that each goes on. An id that is only the name again is left out."""
        with_id = self.id.text != self.name.text
        return {"name-line": self.name} | ({"id-line": self.id} if with_id else {})

    @property
    def text(self) -> str:
        return ", ".join(line.text for line in self.lines.values())


@dataclass(frozen=True)
class Places:
    """What is where on a handout."""

    blank: BlankPages  # its size, and how many pages it has
    lines: dict[str, tuple[int, Rect]]  # each line for a name or id: its page, from 1, and rect
    boxes: tuple[Box, ...]

    @cached_property
    def layout(self) -> str:
        return layout_name(self.blank, self.boxes)


@dataclass(frozen=True)
class Overlay:
    """What is drawn over one copy of a handout, as PDF operators."""

    stamp: Stamp | None = None
    named: bytes = b""  # on the first page, and read out as the stamp's text
    unread: tuple[bytes, ...] = ()  # for each page: the running name, and the scanner's marks


@dataclass(frozen=True)
class Chapter:
    """One of the documents that are joined into one PDF.

    Its objects are written in PDF's own syntax, but one refers to another by a digest of its
    content, between two zero bytes. So what chapters share has one name, whoever made them.
    """

    bookmark: str
    pages: tuple[bytes, ...]  # the entries of each page's dictionary
    objects: dict[bytes, tuple[bytes, bytes]]  # by digest: the object, and its stream if it has one
