"""A formula as a tree. The parser builds it; the MathML writer and the typesetter read it."""

from dataclasses import dataclass
from typing import Literal

from quizgen.render.maths.symbols import Kind

# "maths" is TeX's own choice: italic letters, upright digits and signs.
Font = Literal["maths", "maths-bold", "regular", "italic", "bold"]


@dataclass(frozen=True, slots=True)
class Symbol:
    """A letter, a sign, a whole number, a function's name, or the words of a \\text."""

    text: str
    kind: Kind = "ord"
    font: Font = "maths"
    prose: bool = False
    limits: bool = False  # in a display, scripts go above and below it
    height: float = 0  # of a bracket enlarged by \big and its like, in em


@dataclass(frozen=True, slots=True)
class Space:
    width: float


@dataclass(frozen=True, slots=True)
class Row:
    items: tuple["Node", ...]
    kind: Kind = "ord"
    display: bool | None = None  # set by \displaystyle, \textstyle, \dfrac and \tfrac


@dataclass(frozen=True, slots=True)
class Scripts:
    base: "Node"
    below: "Node | None"
    above: "Node | None"
    stacked: bool | None = None  # None leaves it to the base and the style


@dataclass(frozen=True, slots=True)
class Fraction:
    top: "Node"
    bottom: "Node"
    bar: bool = True


@dataclass(frozen=True, slots=True)
class Root:
    body: "Node"
    index: "Node | None"


@dataclass(frozen=True, slots=True)
class Fenced:
    """Brackets that grow with what they hold. A missing one is an empty string."""

    left: str
    body: "Node"
    right: str


@dataclass(frozen=True, slots=True)
class Accent:
    body: "Node"
    mark: str


@dataclass(frozen=True, slots=True)
class Decorated:
    body: "Node"
    how: str  # overline, underline, boxed, overbrace or underbrace


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple["Node", ...], ...]  # all of one length
    form: Literal["matrix", "array", "aligned"]
    align: str  # l, c or r for each column
    numbers: tuple[tuple[str, ...], ...] = ()  # the cells as text, if each is a plain number


Node = Symbol | Space | Row | Scripts | Fraction | Root | Fenced | Accent | Decorated | Table


def unwrapped(node: Node) -> Node:
    """Return the node inside any braces that hold only it."""
    while isinstance(node, Row) and len(node.items) == 1 and node.display is None:
        node = node.items[0]
    return node


def is_stacked(node: Scripts, display: bool) -> bool:
    """Whether the scripts go above and below their base, not beside it."""
    if node.stacked is not None:
        return node.stacked
    if isinstance(node.base, Decorated):
        return node.base.how.endswith("brace")
    return display and isinstance(node.base, Symbol) and node.base.limits
