"""Cutting a term into lines, with enough decimals that the written arithmetic comes out right."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from quizgen.tracing.model import LineAction, TraceLine
from quizgen.tracing.terms import Term, apply, is_close

PI = Term(math.pi, "pi")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
MAX_LINES = 20  # beyond this, the earliest results are stated without their working


class Style(NamedTuple):
    places: int = 4  # of a number that is rounded
    fractions: bool = False  # whether a third is 1/3


def rounded(value: float, places: int) -> Term:
    """Return `value` with that many decimals. Halves go away from zero, as on the key."""
    if not math.isfinite(value):
        return Term(value, digits=str(value))
    unit = Decimal(1).scaleb(-places)
    meant = Decimal(f"{value:.15g}" if value % 1 else repr(value))  # without the float's error
    decimal = _ROUNDING.plus(_ROUNDING.quantize(meant, unit))
    return Term(float(decimal), digits=f"{decimal:f}")


def typed(text: str) -> Term:
    """Return the number in a cell of a key, such as "0.50", "-2/7" or "-inf"."""
    if "/" in text:
        return apply("fraction", *map(typed, text.split("/")))
    return Term(float(text), digits=text)


@lru_cache(maxsize=4096)
def numeral(value: float, style: Style, *, given: bool = False) -> Term:
    """Return `value` as it is written. A given keeps a form such as 1/3 or ln 2."""
    if not math.isfinite(value) or is_close(value, round(value)):
        return rounded(value, 0)
    small = max(0, -2 - math.floor(math.log10(abs(value))))
    places = style.places + min(small, 8)
    for count in range(1, places + (3 if given else 1)):
        if is_close(value, round(value, count)):
            return rounded(value, count)
    if (given or style.fractions) and (ratio := _fraction(value, 9999)):
        return typed(str(ratio))
    if ratio := _fraction(value / math.pi, 12):
        top = PI if ratio.numerator == 1 else apply("product", typed(str(ratio.numerator)), PI)
        return top if ratio.denominator == 1 else apply("/", top, typed(str(ratio.denominator)))
    if given and abs(value) < 7 and (ratio := _fraction(math.exp(value), 12)):
        return apply("log", typed(str(ratio)))
    return rounded(value, places)


def _fraction(value: float, largest_denominator: int) -> Fraction | None:
    near = Fraction(value).limit_denominator(largest_denominator)
    return near if abs(near.numerator) < 100_000 and is_close(value, float(near)) else None


def write_lines(
    root: Term, key: str, places: int | None, order: Sequence[str], givens: Sequence[str]
) -> tuple[TraceLine, ...]:
    """Return lines that end in `key`, which has that many `places`, or None if it is exact.

    Each line goes on from the rounded results above it, as a student would. If that does not
    reach the key, all is written again with more decimals. `order` lists the steps.
    """
    terms, answer = _terms_with_lines(root, order), typed(key)
    decimals, short = 4 if places is None else places, numeral(answer.value, Style(15))
    wanted, first = rounded(answer.value, decimals).value, max(4, (places or 0) + 1)
    for count, fractions in product(range(first, first + 7), (places is None, places is not None)):
        *lines, last = _lines(terms, Style(count, fractions), givens)
        if rounded(last.left.value, decimals).value == wanted:
            ends = places and is_close(last.left.value, answer.value) and short.value == wanted
            return *lines, replace(last, result=short if ends else answer)  # 1, and not 1.00
    return (TraceLine(answer, answer, root.value, "stated", ""),)


def _terms_with_lines(root: Term, order: Sequence[str]) -> list[Term]:
    """Return the terms nearest to `root` that get a line, in the order in which they are done."""
    found, layer = [root], [root]
    while layer:
        layer = list(dict.fromkeys(x for term in layer for x in _inputs(term) if x not in found))
        if len(found) + len(layer) > MAX_LINES:
            break
        found += layer
    levels: dict[Term, int] = {}

    def level(term: Term) -> int:
        """Count the lines of its own step that must come before it."""
        if term not in levels:
            own = (x for x in _inputs(term) if _step(x) == _step(term))
            levels[term] = 1 + max(map(level, own), default=0)
        return levels[term]

    return [*sorted(found[1:], key=lambda x: (order.index(_step(x)), level(x), x.line or ())), root]


def _step(term: Term) -> str:
    return term.line.name if term.line else ""


def _inputs(term: Term) -> Iterator[Term]:
    """Yield the results of other lines that a term's line uses."""
    for operand in term.operands:
        yield from [operand] if operand.line else _inputs(operand)


def _lines(terms: list[Term], style: Style, givens: Sequence[str]) -> list[TraceLine]:
    results: dict[Term, Term] = {}

    def written(term: Term, *, whole: bool = False) -> Term:
        if term in results:
            return results[term]
        if term.operands and (whole or not term.line):
            return apply(term.operation, *map(written, term.operands))
        given = term.source.name in givens if term.source else not term.operands
        return replace(numeral(term.value, style, given=given), source=term.source)

    lines: dict[str, TraceLine] = {}
    for term in terms:
        left = written(term, whole=True)
        results[term] = numeral(left.value, style)
        line = TraceLine(left, results[term], term.value, _action(term), _step(term))
        if term is terms[-1]:
            return [*lines.values(), line]
        if not line.is_bare:
            lines.setdefault(f"{line.text} {line.cells}", line)
    return []


def _action(term: Term) -> LineAction:
    match term.operation, term.operands:
        case "number", _:
            return "copy" if term.source else "masked" if term.value == -math.inf else "stated"
        case "sum", operands if all(x.operation == "product" and not x.line for x in operands):
            return "dot"
        case "sum", operands if all(x.operation == "exp" and x.line for x in operands):
            return "sum"
        case "/", (top, bottom) if bottom.operation == "sum" and top in bottom.operands:
            return "share"
    return "exp" if term.operation == "exp" else "arithmetic"
