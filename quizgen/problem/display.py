"""How an exact value prints, in TeX."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import sympy

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Value, described, is_words
from quizgen.formula.exact import EXACT, has_letters
from quizgen.formula.exact_numbers import Expr, as_float, fraction, in_units, is_finite, length
from quizgen.formula.limits import Refusal
from quizgen.formula.symbolic import letter_names
from quizgen.problem.answers import decimal_text, grouped, joined, places_of

SHORT = 14  # nodes in an exact form that is worth printing
LONGEST_EXACT = 60  # nodes in one that a question asks for with `exact(…)`
# Long numbers, fractions or signs in an exponent, higher roots, and brackets within an entry.
_UNSIGHTLY = re.compile(r"\d{4}|\d\\,\d|\^\{[^}]*[-\\]|\\sqrt\[|.\\left\(")


class Shown(NamedTuple):
    tex: str
    rounded: bool = False
    letters: bool = False  # whether it is one expression in a question's variables


def default(x: Value) -> Shown:
    """Short decimals, fractions and multiples of ln 2 or π as they are; the rest to 4 places."""
    return _arranged(_cells(x), x.shape)


def fixed(x: Value, places: Value) -> Shown:
    count = EXACT.whole(places, "places")
    if has_letters(x):
        raise Refusal("asks for the decimals of an expression, which has none")
    if not 0 <= count <= 10:
        raise Refusal("asks for a number of places outside 0 to 10")
    return _arranged([_decimal(cell, count) for cell in EXACT.numeric(x).flat], x.shape)


def exact(x: Value) -> Shown:
    """Fractions, roots and exponentials as they are, unless they are very long."""
    entries = list(EXACT.numeric(x).flat)
    if has_letters(x) or max(map(length, entries)) > LONGEST_EXACT:
        return default(x)
    return _arranged([Shown(_tex(cell)) for cell in entries], x.shape)


def terms(a: Value, b: Value) -> Shown:
    """A dot product, term by term."""
    if a.ndim != 1 or a.shape != b.shape:
        raise Refusal(f"needs two vectors of one length, not {described(a)} and {described(b)}")
    left, right = listed(a), listed(b)
    tex = " + ".join(
        rf"{bracketed(x.tex)} \cdot {bracketed(y.tex)}" for x, y in zip(left, right, strict=True)
    )
    return Shown(tex, any(cell.rounded for cell in left + right))


def added(x: Value) -> Shown:
    """A sum, term by term."""
    return _between(" + ", listed(x), lambda tex: tex.replace("+ -", "- "))


def sizes(x: Value) -> Shown:
    cells = [
        Shown(bracketed(cell.tex), cell.rounded) if cell.letters else cell for cell in listed(x)
    ]
    return _between(r" \times ", cells)


def listed(x: Value) -> list[Shown]:
    """Each entry on its own, for a list in a sentence."""
    return _cells(x.ravel())


def key_as_typed(spec: PartSpec, value: Value, exact: bool, question: Question) -> tuple[str, bool]:
    """The key as it is typed, from SymPy's value, and whether that took rounding."""
    cells, rounded = [], False
    near = EXACT.floats(value) if spec.digits else value
    for cell, places in zip(value.flat, places_of(spec, near).ravel().tolist(), strict=True):
        if not is_finite(cell):
            cells.append(str(float(cell)))
        elif exact and cell.is_Rational:
            cells.append(str(cell))
        elif exact:
            raise question.steps[spec.answer].error(
                f"is asked for exactly, but {float(cell):.6g}… is no whole number or fraction. "
                'Ask for "decimals", or for the factor that multiplies the root or logarithm'
            )
        else:
            units, changed = in_units(fraction(cell), places)
            rounded |= changed
            cells.append(decimal_text(units, places))
    return joined(cells, value.shape), rounded


def short_exact_form(x: Value) -> str:
    """The exact form of an answer if it is short enough to help, or nothing."""
    lengths = [length(cell) for cell in x.flat]
    if max(lengths) > SHORT or sum(lengths) > 3 * SHORT:
        return ""
    if any(map(_is_awkward_root, x.flat)):
        return ""
    tex = (default if max(map(_places, x.flat)) <= 4 else exact)(x).tex
    return "" if _UNSIGHTLY.search(tex) else tex


def _is_awkward_root(x: Expr) -> bool:
    """Whether `x` is like 2 − √10/5 or 9√14/7, which no student would leave an answer as."""
    roots = [power.base for power in x.atoms(sympy.Pow) if not power.exp.is_Integer]
    return bool(roots) and (x.is_Add or any(base.is_Rational and base > 10 for base in roots))


def bracketed(tex: str, *, base: bool = False) -> str:
    """`tex`, made safe to follow a sign or, with `base`, to carry a power."""
    if tex.startswith((r"\begin", "(", r"\left(", r"\text")):
        return tex
    outside = re.sub(r"\{[^{}]*\}", "", tex)
    if re.search("[-+]", outside) or (
        base and not re.fullmatch(r"[\d.\\,]+|[A-Za-z](_.)?|\\pi", tex)
    ):
        return _in_brackets(tex)
    return tex


def _in_brackets(tex: str) -> str:
    return rf"\left({tex}\right)" if r"\frac" in tex else f"({tex})"


def _between(sign: str, cells: list[Shown], tidy: Callable[[str], str] = str) -> Shown:
    return Shown(tidy(sign.join(cell.tex for cell in cells)), any(cell.rounded for cell in cells))


def _arranged(cells: list[Shown], shape: tuple[int, ...]) -> Shown:
    if len(shape) > 2:
        raise Refusal("inserts a value with more than two axes. Insert one matrix of it at a time")
    if len(shape) < 2:
        return _between(r",\ ", cells, _in_brackets) if shape else cells[0]
    rows = (cells[start : start + shape[1]] for start in range(0, len(cells), shape[1]))
    body = r" \\ ".join(" & ".join(cell.tex for cell in row) for row in rows).replace(r"\,", "")
    return Shown(rf"\begin{{bmatrix}}{body}\end{{bmatrix}}", any(cell.rounded for cell in cells))


def _cells(x: Value) -> list[Shown]:
    """The entries in one style. A matrix's decimals all have as many places."""
    if is_words(x):
        return [Shown(_word(word)) for word in x.flat]
    entries = list(EXACT.numeric(x).flat)
    if all(cell.is_Integer for cell in entries):
        return [Shown(grouped(str(cell.p))) for cell in entries]
    if has_letters(x):
        return [Shown(_tex(cell), letters=True) for cell in entries]
    finite = list(filter(is_finite, entries))
    places = [_places(cell) for cell in finite]
    fractions = all(cell.is_Rational and cell.q < 1000 for cell in finite)
    if max(places, default=0) <= (4 if fractions else 8):
        common = max(places, default=0) if x.ndim == 2 else 0
        return [_decimal(cell, max(common, _places(cell))) for cell in entries]
    if all(map(_is_plain, finite)):
        return [Shown(_tex(cell)) for cell in entries]
    largest = max(map(abs, map(as_float, finite)))
    count = min(10, 3 - math.floor(math.log10(largest))) if 1e-30 < largest < 0.01 else 4
    return [_decimal(cell, count if x.ndim == 2 else min(count, _places(cell))) for cell in entries]


def _places(x: Expr) -> int:
    """The decimal places in which `x` ends, or 99."""
    if not x.is_Rational:
        return 99 if is_finite(x) else 0
    return 0 if x.q == 1 else next((n for n in range(9) if 10**n % x.q == 0), 99)


@lru_cache(maxsize=4096)
def _is_plain(x: Expr) -> bool:
    """Whether a reader would rather see `x` than its decimals: 2/7, 3 ln 2, π/2."""
    return (
        length(x) <= 6
        and not x.has(sympy.exp, sympy.E, sympy.Pow, sympy.sin, sympy.cos, sympy.tanh)
        and all(r.q < 1000 and (r.q == 1 or abs(r.p) < 10_000) for r in x.atoms(sympy.Rational))
    )


@lru_cache(maxsize=4096)
def _decimal(x: Expr, places: int) -> Shown:
    if not is_finite(x):
        return Shown(_tex(x))
    units, rounded = in_units(fraction(x), places)
    return Shown(grouped(decimal_text(units, places)), rounded)


@lru_cache(maxsize=4096)
def _tex(x: Expr) -> str:
    if x is sympy.nan:
        raise Refusal("inserts a value that is not a number")
    if x.is_Integer:
        return grouped(str(x))
    tex: str = sympy.latex(x, ln_notation=True, symbol_names=letter_names(x))
    tex = re.sub(r"\\ln\{\\left\((\d+) \\right\)\}", r"\\ln \1", tex)
    tex = re.sub(r"\\ln\{\\left\((\w) \\right\)\}(?![ ^]*[\w\\{])", r"\\ln \1", tex)
    # Brackets stay where cos 1 + 1 would read two ways.
    tex = re.sub(r"\\(sin|cos|tanh)\{\\left\((\d+) \\right\)\}(?! [-+])", r"\\\1 \2", tex)
    return re.sub(r"^- ", "-", tex)


def _word(word: str) -> str:
    return r"\text{" + re.sub(r"([%&#_])", r"\\\1", re.sub(r"[\\{}$^~]", "", word)) + "}"
