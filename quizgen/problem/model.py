"""A problem: one draw of a question, solved, in no particular output format.

Prose is Markdown with TeX between dollar signs, with the numbers already in it. A paragraph
`![](figure:NAME)` stands for the problem's figure of that name, and a paragraph
`![text alternative](picture:NAME)` for one of the run's pictures.
"""

from typing import Annotated, Literal

from pydantic import Field

from quizgen.bank.notes import Frozen, Level

Cell = Annotated[float | int | bool | str, Field(union_mode="smart")]  # minus infinity is "-inf"
# The likeliest is tried first, here and above, since each failure is slow.
Data = Annotated[list[list[Cell]] | list[Cell] | Cell, Field(union_mode="left_to_right")]
Kind = Literal["number", "matrix", "choice", "open", "expression", "order", "match"]


def cells(printed: str) -> list[list[str]]:
    """The rows of a printed answer. A number is one cell, and a vector is one row."""
    return [row.split() for row in printed.split(";")]


def shown_cells(printed: str) -> list[list[str]]:
    """The cells of a printed answer or figure, with true minus and infinity signs."""
    return cells(printed.replace("-", "−").replace("inf", "∞"))


class Wrong(Frozen):
    """What a known mistake gives for one part. Parts that it leaves right have no entry."""

    mistake: str
    answer: Data
    printed: str
    tex: str = ""  # of an expression


class Variable(Frozen):
    """A letter in an expression."""

    name: str  # as it is typed: "d_k"
    tex: str
    values: tuple[str, ...]  # "37" or "2/7": its value at each point where answers are compared


class CreditStep(Frozen):
    """One line of a marking guide."""

    text: str
    share: float  # of the part's points; a guide's shares add up to 1


class Unscaled(Frozen):
    """A marking guide in prose, as its question has it."""

    credit: str
    points: int | float


class Option(Frozen):
    letter: str
    text: str
    why: str  # for the key alone
    place: int | None = None  # its index in the question's file; for marking alone


class Part(Frozen):
    """One thing to answer."""

    # These may go on a handout, as may the shape of `printed` and the options' letters and text.
    label: str  # "a", "b", …, also where the problem has one part
    kind: Kind
    points: int | float
    ask: str
    symbol: str = ""  # TeX for what stands before the "=" of the answer box
    unit: str = ""  # plain text after the answer box
    form: Literal["plain", "mask", "shape"] = "plain"  # 1s and 0s; or sizes such as 2 × 8 × 64
    decimals: int | None = None  # a numeric part is exact if it has neither of these two
    digits: int | None = None
    row_labels: tuple[str, ...] = ()  # plain text beside and above an answer grid
    column_labels: tuple[str, ...] = ()
    many: bool = False  # a choice of any number of options; a matching that reuses letters
    draw: bool = False  # an open part that is answered with a drawing
    room: float = 1  # how much room to work, against the usual amount
    options: tuple[Option, ...] = ()  # of a choice; the lettered items of an order or a matching
    prompts: tuple[str, ...] = ()  # of a matching: what each box stands beside
    variables: tuple[Variable, ...] = ()  # of an expression: all that its question has

    # These give the answer away.
    # Unrounded numbers; the right letters; an expression's value at each point; a model answer.
    answer: Data
    printed: str = ""  # the key as it is typed: "0.19 0.81; 1 0", "2/7", "A C", "4*d^2 + 4*d"
    tolerance: float = 0  # around `printed`, inclusive; 0 if exact; the widest of `tolerances`
    tolerances: tuple[tuple[float, ...], ...] = ()  # for each cell, where they differ
    rounded: bool = False  # whether `printed` differs from `answer`
    exact_form: str = ""  # TeX for an expression, or for a short value that `printed` rounds
    wrong: tuple[Wrong, ...] = ()
    hint: str = ""
    solution: str = ""  # the working, up to but without the final answer
    credit: str = ""  # the whole marking guide, as it reads for `points`
    credit_steps: tuple[CreditStep, ...] = ()  # the same, where it is a list of steps
    unscaled: Unscaled | None = None  # where it is prose, and the part's points were changed
    step: str = ""  # the step of the question that a number, matrix or expression asks for
    accept: bool = False  # many answers are right, and `answer` is one of them
    expressions: bool = True  # whether a typed "sqrt(64)" may stand for 8

    def tolerance_at(self, row: int, column: int) -> float:
        return self.tolerances[row][column] if self.tolerances else self.tolerance


class Figure(Frozen):
    """A picture as data. Labels and titles are plain text."""

    kind: Literal["heatmap", "grid", "lines", "table"]
    values: list[list[float]]  # grid: 1 and 0; lines: one row for each curve
    printed: str  # the values as they print, in the form of `Part.printed`
    row_labels: tuple[str, ...]  # lines: the curves' names
    column_labels: tuple[str, ...]
    row_title: str = ""  # lines: the vertical axis
    column_title: str = ""  # lines: the horizontal axis
    x: tuple[float, ...] = ()  # lines: where each column lies
    numbers: bool = True  # heatmap: whether the cells show their values
    caption: str = ""
    alt: str  # the text alternative


class Problem(Frozen):
    question: str  # its id
    title: str
    level: Level
    minutes: int | float
    calculator: bool
    source: str = ""
    asks: tuple[str, ...] = ()  # tags for the facts that nothing else on its paper should tell
    prompt: str
    given: dict[str, Data]  # the visible givens
    exact_given: dict[str, str]  # every given, hidden ones too, as a formula without chance
    parts: tuple[Part, ...]
    left_out: tuple[str, ...] = ()  # the letters, in its question, of parts that the recipe omits
    figures: dict[str, Figure] = {}  # noqa: RUF012 (pydantic copies defaults)
    warnings: tuple[str, ...] = ()  # for the teacher

    @property
    def topic(self) -> str:
        return self.question.partition("/")[0]

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 6)

    def part_name(self, number: int, part: Part) -> str:
        """Return "1b" for a part of question 1, or plain "1" if it is the only part."""
        return f"{number}{part.label if len(self.parts) > 1 else ''}"
