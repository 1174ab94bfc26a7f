"""Moodle's cloze fields, such as {2:NUMERICAL:=0.25:0.01~%0%0.5:0.01#feedback}."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from markupsafe import Markup

from quizgen.export import numbers
from quizgen.export.inputs import drop_downs, input_of
from quizgen.export.numbers import NumberBox, Span
from quizgen.export.pools import Export, Pool
from quizgen.problem.model import Part, Problem
from quizgen.render.text import plain

MAX_MARK = 99_999  # Moodle's column for the sum of a question's weights holds no more
NARROWEST_BOX = 6  # characters


def weights(problem: Problem) -> tuple[int, ...]:
    """The weight of one field of each part: whole numbers, in proportion to the points."""
    return _weights(tuple((part.points, field_count(part)) for part in problem.parts))


def field_count(part: Part) -> int:
    return 1 if input_of(part) == "options" else len(part.printed.split())


def fields(export: Export, pool: Pool, problem: Problem) -> dict[str, object]:
    """Return each part's fields by its label. No part may be an essay."""
    found: dict[str, object] = {}
    for part, weight in zip(problem.parts, weights(problem), strict=True):
        if input_of(part) == "numbers":
            found[part.label] = _number_fields(export, part, weight)
        elif input_of(part) == "letters":
            found[part.label] = _drop_down_fields(export, part, weight)
        else:
            ordered = part.label in pool.ordered
            found[part.label] = _choice_field(export, part, weight, problem, ordered)
    return found


def _number_fields(export: Export, part: Part, weight: int) -> list[list[Markup]]:
    """A field for each cell. The first alternative that matches counts, so the key leads."""
    rows = [[_alternatives(export, cell) for cell in row] for row in numbers.grid(part)]
    # Moodle makes a box as wide as its longest alternative, which would tell of the answer.
    # So every box gets one more, which earns nothing and is the longest of the whole part.
    values = (value for _, found in chain(*rows) for _, value, _ in found)
    least = 1 if numbers.boxes(part).precision == "bits" else NARROWEST_BOX
    widest = max(least, *(len(value.partition(":")[0]) for value in values))
    filler = (0, "9" * widest, "")
    return [[_field(weight, kind, [*found, filler]) for kind, found in row] for row in rows]


def _choice_field(
    export: Export, part: Part, weight: int, problem: Problem, ordered: bool
) -> Markup:
    """Buttons or tick boxes, one under another, since a drop-down cannot show maths."""
    alternatives = [
        (100 if per_cent > 0 else math.floor(per_cent), _escaped(text), _escaped(why))
        for text, why, per_cent in export.writer.options(part, problem, ordered, embed=True)
    ]
    kind = ("MR" if part.many else "MCV") + ("" if ordered else "S")
    return _field(weight, kind, alternatives)


def _drop_down_fields(export: Export, part: Part, weight: int) -> list[Markup]:
    """A field for each row of an order or a matching."""
    shown = drop_downs(part)
    texts = [_escaped(export.writer.text(choice)) for choice in shown.choices]
    return [
        _field(weight, "MC", [(100 if at == right else 0, t, "") for at, t in enumerate(texts)])
        for right in shown.right
    ]


Alternative = tuple[int, str, str]  # per cent, answer and feedback


def _alternatives(export: Export, cell: NumberBox) -> tuple[str, list[Alternative]]:
    def feedback(names: Sequence[str]) -> str:
        # It pops up after MathJax has run, so its maths is plain text.
        mistakes = [export.sheet.mistakes[name] for name in names]
        causes = " Or if you ".join(plain(mistake.did) for mistake in mistakes)
        advice = plain(mistakes[0].next) if len(mistakes) == 1 else ""
        return _escaped(export.writer.text(f"You get this if you {causes} {advice}".strip()))

    if numbers.is_infinite(cell.key):
        slips = [
            (0, text, feedback([name for name in cell.slips if cell.slips[name] == value]))
            for value in dict.fromkeys(cell.slips.values())
            for text in (value, *numbers.decimal_spellings(value))
        ]
        return "SHORTANSWER", [(100, text, "") for text in numbers.spellings(cell.key)] + slips
    right = [(100, _within(span), "") for span in cell.accepted]
    slips = [(0, _within(span), feedback(names)) for span, names in numbers.slip_spans(cell)]
    return "NUMERICAL", right + slips


def _within(span: Span) -> str:
    """Return "value:tolerance". Moodle widens it by a few floats, so the ends are included."""
    low, high = span
    return f"{numbers.decimal((low + high) / 2)}:{numbers.decimal((high - low) / 2)}"


def _field(weight: int, kind: str, alternatives: Sequence[Alternative]) -> Markup:
    listed = "~".join(
        f"{'=' if share == 100 else f'%{share}%'}{answer}{f'#{feedback}' if feedback else ''}"
        for share, answer, feedback in alternatives
    )
    return Markup(f"{{{weight}:{kind}:{listed}}}")


@lru_cache(maxsize=1024)
def _escaped(html: str) -> str:
    r"""HTML inside a field. Moodle decodes entities once, and then turns \} and \# back.

    It has no escape for ~, and a final backslash would escape what follows.
    """
    text = str(html).replace("~", "&#126;")
    if text.endswith("\\"):
        text = text[:-1] + "&#92;"
    return text.replace("&", "&amp;").replace("#", r"\#").replace("}", r"\}")


@lru_cache(maxsize=256)
def _weights(parts: tuple[tuple[float, int], ...]) -> tuple[int, ...]:
    """Return the smallest weights in proportion, or the nearest that Moodle has room for."""
    shares = [points / count for points, count in parts]
    room = MAX_MARK - sum(count for _, count in parts)
    most = room / sum(points for points, _ in parts)
    for scale in range(1, int(most) + 1):
        if all(math.isclose(round(s * scale), s * scale, rel_tol=1e-5) for s in shares):
            return tuple(round(share * scale) for share in shares)
    return tuple(math.ceil(share * most) for share in shares)
