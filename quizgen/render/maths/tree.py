"""A formula as a tree. The parser builds it, and the writers only read it.

The nodes are not frozen, as that would make each several times as slow to build.
"""

from dataclasses import dataclass
from typing import Literal

from quizgen.render.maths.symbols import LARGE_OPERATORS, Kind

# "maths" is TeX's own choice: italic letters, upright digits and signs.
Font = Literal["maths", "maths-bold", "regular", "italic", "bold"]


@dataclass(slots=True)
class Symbol:
    """A letter, a sign, a whole number, a function's name, or the words of a \\text."""

    text: str
    kind: Kind = "ord"
    font: Font = "maths"
    prose: bool = False
    limits: bool = False  # in a display, scripts go above and below it
    height: float = 0  # of a bracket enlarged by \big and its like, in em

    @property
    def is_large(self) -> bool:
        return self.kind == "op" and len(self.text) == 1 and self.text in LARGE_OPERATORS


@dataclass(slots=True)
class Space:
    width: float


@dataclass(slots=True)
class Row:
    items: tuple["Node", ...]
    kind: Kind = "ord"
    display: bool | None = None  # set by \displaystyle, \textstyle, \dfrac and \tfrac


@dataclass(slots=True)
class Scripts:
    base: "Node"
    below: "Node | None"
    above: "Node | None"
    stacked: bool | None = None  # None leaves it to the base and the style


@dataclass(slots=True)
class Fraction:
    top: "Node"
    bottom: "Node"
    bar: bool = True


@dataclass(slots=True)
class Root:
    body: "Node"
    index: "Node | None"


@dataclass(slots=True)
class Fenced:
    """Brackets that grow with what they hold. A missing one is an empty string."""

    left: str
    body: "Node"
    right: str


@dataclass(slots=True)
class Accent:
    body: "Node"
    mark: str


@dataclass(slots=True)
class Decorated:
    body: "Node"
    how: str  # overline, underline, boxed, overbrace or underbrace


@dataclass(slots=True)
class Table:
    cells: tuple[tuple["Node", ...], ...]  # in rows, all of one length
    form: Literal["matrix", "array", "aligned"]
    align: str  # l, c or r for each column
    numbers: tuple[tuple[str, ...], ...] = ()  # in place of `cells`, if each is a plain number

    @property
    def rows(self) -> tuple[tuple["Node", ...], ...]:
        return self.cells or tuple(tuple(map(_number, row)) for row in self.numbers)


Node = Symbol | Space | Row | Scripts | Fraction | Root | Fenced | Accent | Decorated | Table


def _number(text: str) -> Row:
    digits = Symbol(text.removeprefix("−"))
    return Row((digits,) if digits.text == text else (Symbol("−", "bin"), digits))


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
