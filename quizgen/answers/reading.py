"""What a typed answer is read as, and the tidying that comes first.

Its twin is templates/practice/reading.js.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from quizgen.answers.arithmetic import TOO_LARGE, UnreadableError
from quizgen.formula.arithmetic import Floats
from quizgen.problem.model import Part

MAX_LENGTH = 10_000
MAX_CELL_LENGTH = 200
MAX_BRACKETS = 400

TOO_LONG = "This is too long to read. Give just the answer."

AND_A = "\u2064"  # Unicode's invisible plus, which keeps 1½ in one piece
BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
TEX = (
    (r"\\(?:text[a-z]*|math[a-z]+|operatorname) ?\{([^{}]*)\}", r"{\1}"),
    (rf"\\[dt]?frac ?{BRACED} ?{BRACED}", r"((\1)/(\2))"),
    (r"\\(?:cdot|times)", "×"),
    (r"\\(?:left|right|[,!])", ""),
)
SPELLINGS = (
    (r"\\(?=[a-zA-Z%])|[\u200b-\u200f\u202a-\u202e\u2060\ufeff$]", ""),
    (r"[−‐‑‒–—]", "-"),
    (r"\*\*", "^"),
    (r"[×⋅]|(?<![0-9])·|·(?![0-9])", "*"),  # between digits, a raised dot may be a decimal point
    (r"[÷⁄∕]", "/"),
    (r"_(?:\{\{([^{}]*)\}\}|\{([^{}]*)\})", r"_\1\2"),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"√", "sqrt "),
    (r"π", "pi"),
    (r"[\r\v\f\u2028\u2029]", "\n"),
)
SHORT_UNITS = {  # what may stand for a unit
    "*": ("x", "times"),
    "times": ("x", "*"),
    "million": ("m",),
    "billion": ("bn", "b"),
    "%": ("percent", "per cent"),
    "percent": ("%", "per cent"),
    "radians": ("rad",),
}
COUNTED = re.compile(r"\b(?:[Hh]ow many|number of) (?:[a-z]+ ){0,2}?([A-Za-z-]{3,}s)\b")
LABEL = r"(?![0-9.+-])(?:[^=≈<>!(),;\n]|\([^=()]*\)){0,40}"  # such as x, QK^T or (b_2, b_3)


@dataclass(frozen=True)
class Number:
    value: Fraction | float  # a float only for plus or minus infinity
    places: int | None = None  # the decimals typed; None for a fraction or an expression

    @cached_property
    def near(self) -> float:
        """The nearest float, which is infinite for a value beyond them all."""
        try:
            return float(self.value)
        except OverflowError:
            return math.inf if self.value > 0 else -math.inf


Numbers = tuple[tuple[Number, ...], ...]


@dataclass(frozen=True)
class Expression:
    text: str  # with the question's own names for the variables
    values: tuple[Fraction | None, ...]  # at each of the part's points; None where it has none
    exact: bool  # whether they were found without floats
    bare: bool  # whether it is a lone variable, or has no variable


@dataclass(frozen=True)
class Unreadable:
    reason: str  # for the student: what to type instead


@dataclass(frozen=True)
class Reading:
    """An answer that could be read. One of the three fields is set."""

    cells: Numbers = ()  # in the shape of the part's printed key
    letters: tuple[str, ...] = ()  # of a choice, in the order of its options; else one for each box
    expression: Expression | None = None

    @property
    def floats(self) -> Floats:
        """A numeric answer as a matrix."""
        return np.array([[number.near for number in row] for row in self.cells], dtype=float)


def normalise(typed: str) -> str:
    """The text with one spelling for each sign. Capitals are kept."""
    if len(typed) > MAX_LENGTH:
        raise UnreadableError(TOO_LONG)
    # Left to NFKC, 2³ would become 23, 4/½ would become 4/1/2, and 1½ would become 11/2.
    text = re.sub(r"[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^(\g<0>)", typed)
    text = re.sub(r"(?<![0-9])(?<![0-9] )[¼-¾⅐-⅞]", r"(\g<0>)", text)
    text = re.sub(r"(?<=[0-9])(?=[¼-¾⅐-⅞])", AND_A, text)
    text = unicodedata.normalize("NFKC", text)
    for pattern, spelling in (*TEX, *TEX, *SPELLINGS) if "\\" in text else SPELLINGS:
        text = re.sub(pattern, spelling, text)  # TeX twice, for a fraction inside a fraction
    if text.count("(") > MAX_BRACKETS:
        raise UnreadableError(TOO_LARGE)
    return text.strip()


def unit_of(part: Part) -> str:
    """The part's unit, or else what it counts: "layers" for "How many layers…?"."""
    counted = None if part.unit else COUNTED.search(part.ask)
    return counted[1] if counted else part.unit


def bare(text: str, unit: str, shortest: int = 1) -> str:
    """The answer without a leading "x =", a final full stop, or a unit of `shortest` letters."""
    text = re.sub(rf"^{LABEL}[=≈]|^~|\.$", "", text).strip()
    for ending in _endings(unit):
        if text.lower().endswith(ending) and shortest <= len(ending) < len(text):
            return text[: -len(ending)].strip()
    return text


def without_units(text: str, unit: str) -> str:
    """Several numbers, in small letters, without the unit after each."""
    endings = [re.escape(ending) for ending in _endings(unit) if ending not in ("x", "*")]
    return re.sub(rf"(?<=[0-9]) ?({'|'.join(endings)})(?![^\s,;)])", "", text) if endings else text


def _endings(unit: str) -> list[str]:
    unit = unit and normalise(unit).lower()
    return list(filter(None, (unit, unit.removesuffix("s"), *SHORT_UNITS.get(unit, ()))))
