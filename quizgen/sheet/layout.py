"""layout.json, which says where each paper's boxes are, and the marks that a scanner looks for.

Lengths are in points from the top left of a page. Pages count from 1, rows and columns from 0.
"""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError
from quizgen.sheet.run import Run

LAYOUT_FILE = "layout.json"
MM = 72 / 25.4

Rect = tuple[float, float, float, float]  # left, top, right, bottom

# 27 digits fill the smallest QR code at level Q, which survives the loss of a quarter of its data.
CODE_MODULES = 21
_CODE = re.compile(r"(\d{6})(\d{8})(\d{10})(\d{3})", re.ASCII)
_CODE_SIDE = CODE_MODULES * 0.55 * MM  # a module is over three pixels wide at 150 dpi
_EDGE = 6.5 * MM  # printers and copiers leave this much blank
_MARK_SIDE = 3 * MM


class Box(Frozen):
    """A box for one entry, a box to cross or, with neither row nor option, room to write."""

    part: str  # "1a"
    row: int | None = None
    column: int | None = None
    option: str | None = None
    page: int
    rect: Rect


class BlankPages(Frozen):
    """The pages of a layout before a name is stamped on them. They are kept in `blank_file`."""

    code: str  # of the version
    pages: int
    width: float
    height: float
    head: float = 0  # how far down the first page the lines for the name and the id reach


class Copy(Frozen):
    """One printed paper. With neither student nor spare, it is a handout to be photocopied."""

    student: str | None = None  # their id
    spare: int | None = None  # counted from 1
    file: str  # inside the run's folder
    layout: str


class Layouts(Frozen):
    """Every paper that was ever printed for a run. The latest come first."""

    papers: tuple[Copy, ...] = ()
    layouts: dict[str, tuple[Box, ...]] = {}  # noqa: RUF012 (pydantic copies defaults)
    blanks: dict[str, BlankPages] = {}  # noqa: RUF012

    def after(self, earlier: "Layouts") -> "Layouts":
        """Return these with the earlier ones, so that a reprint spoils no paper already sat."""
        return Layouts(
            papers=tuple(dict.fromkeys([*self.papers, *earlier.papers])),
            layouts=earlier.layouts | self.layouts,
            blanks=earlier.blanks | self.blanks,
        )

    def as_json(self) -> bytes:
        return self.model_dump_json(exclude_none=True).encode() + b"\n"


class PageCode(NamedTuple):
    """What a page's QR code says. The first three are digests, which give nothing away."""

    run: str
    layout: str
    paper: str
    page: int

    @classmethod
    def of(cls, run: Run, copy: Copy, page: int) -> "PageCode":
        first = run.versions[0].code
        paper = _digits(10, first, copy.student, copy.spare)
        return cls(_digits(6, first), _digits(8, copy.layout), paper, page)

    @classmethod
    def read(cls, text: str) -> "PageCode | None":
        found = _CODE.fullmatch(text)
        return cls(found[1], found[2], found[3], int(found[4])) if found else None

    @property
    def text(self) -> str:
        return f"{self.run}{self.layout}{self.paper}{self.page:03}"


def layout_name(blank: BlankPages, boxes: Sequence[Box]) -> str:
    """Return a name for a layout, which changes whenever a box moves."""
    return "L" + _digits(14, blank.model_dump_json(), *(box.model_dump_json() for box in boxes))


def blank_file(layout: str) -> str:
    """Return where, inside the run's folder, the layout's PDF is kept."""
    return f"layouts/{layout}.pdf"


def has_blank_for(folder: Path, code: PageCode) -> bool:
    """Whether the run in `folder` has the page's layout, going by the names of its files."""
    return any(_digits(8, path.stem) == code.layout for path in folder.glob(blank_file("*")))


def code_rect(width: float, height: float) -> Rect:
    """Return the QR code's place: bottom right, clear of the text and far from a staple."""
    right, bottom = width - _EDGE, height - _EDGE
    return right - _CODE_SIDE, bottom - _CODE_SIDE, right, bottom


def corner_marks(width: float, height: float) -> list[Rect]:
    """Return the black squares in the other three corners. Any one of them may be lost."""
    near = _EDGE + (_CODE_SIDE - _MARK_SIDE) / 2
    right, bottom = width - near - _MARK_SIDE, height - near - _MARK_SIDE
    corners = (near, near), (right, near), (near, bottom)
    return [(x, y, x + _MARK_SIDE, y + _MARK_SIDE) for x, y in corners]


def black_rects(code: PageCode, width: float, height: float) -> list[Rect]:
    """Return all that is stamped on a page. Fill them as one path, so that no seams show."""
    import segno

    symbol = segno.make_qr(code.text, version=1, error="Q", mask=code.page % 8)
    left, top, _, _ = code_rect(width, height)
    side = _CODE_SIDE / CODE_MODULES
    return corner_marks(width, height) + [
        (left + side * run.start(), top + side * y, left + side * run.end(), top + side * (y + 1))
        for y, row in enumerate(symbol.matrix)
        for run in re.finditer(b"\x01+", bytes(row))
    ]


def read_layouts(folder: Path) -> Layouts:
    """Return the layouts of the run in `folder`: none, if it was not printed for scanning."""
    path = folder / LAYOUT_FILE
    try:
        return Layouts.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Layouts()
    except OSError as error:
        raise QuizgenError(f"{path} cannot be read: {error.strerror}.") from None
    except ValidationError:
        raise QuizgenError(
            f"{path} is damaged. Restore it from a copy.",
            code="needs-reprint",
            hint='Or delete it and run "quizgen reprint".',
        ) from None


def _digits(count: int, *facts: object) -> str:
    digest = hashlib.sha256(repr(facts).encode()).digest()
    return f"{int.from_bytes(digest, 'big') % 10**count:0{count}}"
