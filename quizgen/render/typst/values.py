"""Python values as Typst source. Users' text enters a document through `string` alone."""

from collections.abc import Iterable
from itertools import groupby

from quizgen.render.maths.typst import string


class TypstCode(str):
    """An expression that we wrote. Any other `str` is text, and gets quoted."""

    __slots__ = ()


NOTHING = TypstCode("[]")

Value = str | bool | int | float | list["Value"] | None


def call(function: str, /, *given: Value, **named: Value) -> TypstCode:
    arguments = [*map(_literal, given), *[f"{key}:{_literal(v)}" for key, v in named.items()]]
    return TypstCode(f"{function}({','.join(arguments)})")


def joined(pieces: Iterable[str]) -> TypstCode:
    """Join texts and expressions into one expression."""
    literals: list[str] = []
    for kind, run in groupby(pieces, type):
        each = list(run)
        literals += (
            [x for x in each if x != NOTHING] if kind is TypstCode else [string("".join(each))]
        )
    if len(literals) > 1:
        return TypstCode("{[];" + ";".join(literals) + "}")
    return TypstCode(literals[0]) if literals else NOTHING


def em(length: float) -> TypstCode:
    return TypstCode(f"{length:.3f}em")


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return value if type(value) is TypstCode else string(value)
    if isinstance(value, list):
        return "(" + "".join([f"{_literal(item)}," for item in value]) + ")"
    return f"{value:.4f}" if isinstance(value, float) else str(value).lower()
