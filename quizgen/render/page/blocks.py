"""A page as a frozen tree, in no particular format. Writers match `Block` exhaustively.

Every `str` is plain text, already in the page's language, unless its comment says TeX. Lengths
are in ems of the body text. The comments say how a block looks on paper.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlencode

from quizgen.problem.model import Figure
from quizgen.render.page.inline import Line

SCHEME = "quizgen:"  # prose can link only to http and https, so a question cannot forge these
UNMARKED = "-"  # in place of a part's name, for boxes that nobody marks
ANSWER_URL = f"{SCHEME}answer?"

Blocks = tuple["Block", ...]
Align = Literal["left", "centre", "right"]
PictureType = Literal["png", "jpeg", "svg"]

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # millimetres


@dataclass(frozen=True, slots=True)
class Heading:
    """Bold, kept with what follows. A section's prose stays with its first question."""

    content: Line
    # section: 1.27 em over a thin rule. topic: 1.09 em, as a question's title. minor: body size.
    rank: Literal["section", "topic", "minor"]


@dataclass(frozen=True, slots=True)
class Paragraph:
    content: Line  # ragged right, not indented, 0.45 em below the block before it


@dataclass(frozen=True, slots=True)
class Formula:
    tex: str  # displayed and centred, kept with the line before it; never wider than the page


@dataclass(frozen=True, slots=True)
class Items:
    items: tuple[Blocks, ...]
    start: int | None = None  # the first number; None for bullets


@dataclass(frozen=True, slots=True)
class Group:
    """Blocks that are set off in one way. Groups nest."""

    # small: 0.91 em, except in large print.    indented: by 1.4 em.    framed: in a 0.8 pt box.
    # asked: paragraphs in italics, as a key repeats what was asked.
    # recap: small, with a thin rule below.     reading: small, a thin rule above, on one page.
    # cover: a page of its own, generously spaced; what follows starts overleaf.
    role: Literal["small", "indented", "framed", "asked", "recap", "reading", "cover"]
    blocks: Blocks


@dataclass(frozen=True, slots=True)
class Cell:
    blocks: Blocks  # mostly one paragraph; none for an empty cell
    header: bool = False  # it names its row or, in a divider row, what is below
    span: int = 1  # columns
    sum_of: int | Literal["all"] | None = None  # the question whose points it shows, on a cover


def placed(row: Sequence[Cell]) -> Iterator[tuple[int, Cell]]:
    """Yield each cell with the column in which it starts."""
    column = 0
    for cell in row:
        yield column, cell
        column += cell.span


@dataclass(frozen=True, slots=True)
class Table:
    """A row stays on one page. A long table goes on overleaf, where its head is repeated."""

    # data: centred, as wide as it needs; rules above, below and under the head, which is italic.
    # slips: the same rules, full width, small, kept with the block before it.
    # points: centred, every cell ruled, rows about 2 em high for a marker's pen; headers are bold.
    # marking: full width, a thin grey rule under each row.
    role: Literal["data", "slips", "points", "marking"]
    head: tuple[tuple[Cell, ...], ...]
    rows: tuple[tuple[Cell, ...], ...]
    align: tuple[Align, ...]  # one for each column
    widths: tuple[float, ...] = ()  # each column's share of the line; none: as the cells need
    caption: str = ""  # centred below
    alt: str = ""


@dataclass(frozen=True, slots=True)
class Chart:
    """A heat map, grid or plot, centred. `render.svg.figures` draws it."""

    figure: Figure  # with its `caption`, which goes below, and `alt`; never of kind "table"
    width: float  # at which its lettering is 0.91 em, or a little less; it shrinks to the line


@dataclass(frozen=True, slots=True)
class Picture:
    """Centred. Its size fits the page; in a narrower place it shrinks in proportion."""

    data: bytes
    type: PictureType
    alt: str
    width: float
    height: float
    name: str = ""  # among the run's pictures, if it is one of them
    markup: str = ""  # of a diagram: SVG to put into a page, in the colour of its text

    @property
    def uri(self) -> str:
        kind = "svg+xml" if self.type == "svg" else self.type
        return f"data:image/{kind};base64,{b64encode(self.data).decode()}"


Token = Literal["plain", "keyword", "comment", "string"]  # upright, bold, grey italic, dark grey


@dataclass(frozen=True, slots=True)
class Listing:
    """Typewriter text with its spaces kept. A line that wraps hangs 2 spaces inside its indent."""

    lines: tuple[tuple[tuple[Token, str], ...], ...]  # tabs are already spaces
    numbered: bool = False  # small grey numbers from 1 in the margin; indented by 2.2 em

    @property
    def texts(self) -> list[str]:
        return ["".join(text for _, text in line) for line in self.lines]


@dataclass(frozen=True, slots=True)
class Address:
    """Where a student writes. By its link, that place is found in a finished PDF.

    A box has a row and a column, a tick box an option, and a ruled area neither.
    """

    part: str  # "1a", or "2" where the question has one part
    row: int | None = None
    column: int | None = None
    option: str | None = None

    @property
    def url(self) -> str:
        """Its query has the fields that are set, as layout.json names them."""
        every = {"part": self.part, "row": self.row, "column": self.column, "option": self.option}
        return ANSWER_URL + urlencode({name: x for name, x in every.items() if x is not None})


@dataclass(frozen=True, slots=True)
class Room:
    """Blank space to work in. It may shrink to nothing at the foot of a page."""

    least: float
    share: float  # its weight when the space that is left on its page is shared out


@dataclass(frozen=True, slots=True)
class Boxes:
    """Empty 0.5 pt boxes, 0.2 em apart, flush right, as `lead [boxes] unit`, with `note` below.

    They fit the line. The note stays with them. A grid too tall for a page comes as several.
    """

    addresses: tuple[tuple[Address, ...], ...]  # by row, and consecutive; links lead to their `url`
    width: float  # of one box
    height: float
    lead: str = ""  # TeX, such as "A ="
    unit: str = ""
    note: str = ""  # "to 2 decimals": italic, 0.82 em, flush right
    brackets: bool = False  # square ones, as around a matrix
    between: str = ""  # a sign between the boxes of a row, such as "×"
    row_labels: tuple[str, ...] = ()  # 0.91 em, to the left
    column_labels: tuple[str, ...] = ()  # 0.91 em, above; one that is wider than its box wraps


@dataclass(frozen=True, slots=True)
class Option:
    letter: str  # bold, hanging 1.7 em to the left of the text
    blocks: Blocks
    tick: Address | None = None  # a 1.1 em square to cross, before the letter; a link to `url`
    right: bool = False  # on a key: the letter is in a 0.8 pt box


@dataclass(frozen=True, slots=True)
class Options:
    options: tuple[Option, ...]
    abreast: int = 1  # 1 to 5 to a row, in equal columns


@dataclass(frozen=True, slots=True)
class Lines:
    """Grey 0.4 pt lines to write on, 2.1 em apart. The whole area is one link."""

    address: Address
    least: int  # lines; they fit on one page
    share: float  # as for `Room`; the space that it gets becomes more lines
    frame: bool = False  # in place of the lines, a blank 0.5 pt frame as high, to draw in


@dataclass(frozen=True, slots=True)
class Result:
    """A final answer, centred: `formula  lead [value unit] note  remark`. It may wrap."""

    value: str  # TeX: bold, in a 0.8 pt box
    formula: str = ""  # TeX in display style: the last step of the working
    lead: str = ""  # TeX, such as "A \approx"; it stays with the box
    continues: bool = False  # `lead` goes on from `formula`; otherwise 2 em part them
    unit: str = ""
    note: str = ""  # "accept ±0.01": 0.82 em
    remark: Line = ()  # "exactly 2/7": 0.91 em
    table: Table | None = None  # the value with its labels: box this instead, with no rules


@dataclass(frozen=True, slots=True)
class Part:
    """It stays on one page if it fits on one. Label and points share its first line."""

    label: str  # "(a)", or "4b" on a key, hanging in a 1.9 em indent; "" for an only part
    points: float
    worth: str  # "[2 points]": 0.82 em, flush right in a 5 em margin that `ask` leaves free
    ask: Blocks
    blocks: Blocks  # room to answer in, or the solution


@dataclass(frozen=True, slots=True)
class Question:
    """Headed "3. Title" as a topic. The heading and `intro` stay with the first part."""

    number: int | None  # they run from 1 through a page; None for a question shown alone
    title: str
    intro: Blocks
    parts: tuple[Part, ...]
    after: Blocks = ()  # at full width, kept with the last part
    whole: bool = False  # start a new page rather than break it, if it fits on one


@dataclass(frozen=True, slots=True)
class Masthead:
    """Course, title and facts, over a 0.8 pt rule."""

    title: str  # bold, 1.55 em
    course: str = ""  # above the title
    label: str = ""  # "Version A": bold, top right
    code: str = ""  # below the label
    facts: tuple[str, ...] = ()  # one line, joined by " · ": points, time, calculator, due date
    small: Line = ()  # below the facts, 0.86 em
    logo: Picture | None = None  # left of course and title, at its own size; on a cover, above
    cover: bool = False  # all is centred and larger


@dataclass(frozen=True, slots=True)
class Blank:
    name: Literal["name-line", "id-line", "signature-line"]
    caption: str
    length: float  # of its 0.4 pt line, in millimetres
    value: str = ""  # in any script; PDFs leave it empty, and are stamped later

    @property
    def url(self) -> str:
        return f"{SCHEME}{self.name}"


@dataclass(frozen=True, slots=True)
class Blanks:
    """Captions with lines to write on."""

    blanks: tuple[Blank, ...]
    cover: bool = False  # one to a row, and not side by side as they fit


@dataclass(frozen=True, slots=True)
class PageBreak:
    pass


Prose = Heading | Paragraph | Formula | Items | Group | Table | Chart | Picture | Listing
Answering = Room | Boxes | Options | Lines | Result
Block = Prose | Answering | Question | Masthead | Blanks | PageBreak


@dataclass(frozen=True, slots=True)
class Page:
    """A whole document."""

    title: str  # for the file's properties
    blocks: Blocks
    footer: str  # bottom left of every page, 9 pt: "Version A · K7Q2-9XM4"
    page_number: str = "page {page} of {pages}"  # bottom right, with those two filled in
    point_words: tuple[str, str] = ("point", "points")  # for a writer that counts points itself
    language: str = "en"
    paper: Literal["a4", "letter"] = "a4"
    landscape: bool = False  # a marking sheet, whose text is 9 pt
    large_print: bool = False  # 18 pt in place of 11, and nothing smaller, in maths or footer
    compact: bool = False  # small type and margins, and half the space above headings and parts
    squeezed: bool = False  # compact, in smaller type still
    scan: bool = False  # corner marks and a code will be stamped in its margins
    tagged: bool = True  # as a PDF. Pages that are bound with others lose their tags anyway.

    @property
    def type_size(self) -> int:
        """The size of the body text, in points."""
        if self.large_print:
            return 18
        return 9 if self.landscape or self.squeezed else 10 if self.compact else 11

    @property
    def line_length(self) -> float:
        """A line's millimetres. They are the same on both papers, so that text breaks alike."""
        return 249.4 if self.landscape else 184 if self.compact else 170

    @property
    def width(self) -> float:
        """The length of a line, in ems."""
        return self.line_length * 72 / 25.4 / self.type_size

    @property
    def height(self) -> float:
        """The height of the text, in ems, that both papers have room for."""
        return (505 if self.landscape else 680) / self.type_size

    @property
    def questions(self) -> list[Question]:
        return [block for block in self.blocks if isinstance(block, Question)]

    @property
    def has_full_labels(self) -> bool:
        """Whether a part is labelled with its question's number, as 4b, and not as (b)."""
        return any(p.label.startswith(str(q.number)) for q in self.questions for p in q.parts)
