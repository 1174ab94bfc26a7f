"""Cutting a matrix that is too wide or too tall for the page into labelled tiles."""

import math
import re
from collections.abc import Iterator
from itertools import product

from quizgen.language import Words
from quizgen.render.page.settings import PageSettings

_MATRIX = re.compile(r"\\begin\{([bp]matrix)\}((?:(?!\\begin).)*?)\\end\{\1\}", re.DOTALL)
_UNSEEN = re.compile(r"\\(?:text|math|operator)[a-z]*|\\[,;! ]|[{}^_\s]")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_OWN_BRACE = re.compile(r"(?<![a-zA-Z}^_])\{$")  # an inserted value comes in braces
_LEAD = 3  # ems for the "S =" that stays beside a matrix
_BOLD = 1.15  # how much wider bold digits are
_LABEL = 9  # ems


def tiles(tex: str, settings: PageSettings, *, bold: bool = False) -> list[str]:
    """Cut a formula into pieces that each fit a page. Most are one piece, and unchanged."""
    pieces, end = [""], 0
    for matrix in _MATRIX.finditer(tex):
        first, *others = _cut(matrix, settings, (settings.line - _LEAD) / (_BOLD if bold else 1))
        start, stop = matrix.span()
        if _OWN_BRACE.search(tex, max(start - 1, 0), start) and tex.startswith("}", stop):
            start, stop = start - 1, stop + 1
        if first != matrix[0] and _at_top_level(tex[:start]):
            pieces[-1] += tex[end:start] + first
            pieces += others
            end = stop
    pieces[-1] += tex[end:]
    return pieces


def runs(count: int, most: int) -> list[range]:
    """Split the numbers below `count` into the fewest even runs of at most `most`."""
    step = math.ceil(count / math.ceil(count / max(most, 1)))
    return [range(start, min(start + step, count)) for start in range(0, count, step)]


def _cut(matrix: re.Match[str], settings: PageSettings, room: float) -> list[str]:
    kind, body = matrix.groups()
    rows = [row.split("&") for row in body.strip().removesuffix(r"\\").split(r"\\")]
    pitch = 2.4 if "frac" in body else 1.4
    down = runs(len(rows), int(settings.height / pitch))
    if len(down) == 1 and max(len(row) * (1 + max(map(len, row))) for row in rows) < room:
        return [matrix[0]]
    columns = max(map(len, rows))
    widths = [max(_width(row[n]) for row in rows if n < len(row)) for n in range(columns)]
    across = runs(columns, columns if sum(widths) <= room else int(room / max(widths)))
    if len(down) == len(across) == 1:
        return [matrix[0]]
    cut = []
    for these, those in product(down, across):
        label = ", ".join(_names(these, len(rows), those, columns, settings.words))
        cells = r" \\ ".join("&".join(rows[n][those.start : those.stop]) for n in these)
        tile = rf"\text{{{label}:}} \\ \begin{{{kind}}}{cells}\end{{{kind}}}"
        cut.append(rf"\begin{{array}}{{l}}{tile}\end{{array}}")
    abreast = 1 if len(across) > 1 else int(room / max(sum(widths) + 2, _LABEL))
    return [r" \quad ".join(cut[run.start : run.stop]) for run in runs(len(cut), abreast)]


def _names(rows: range, height: int, columns: range, width: int, words: Words) -> Iterator[str]:
    if len(rows) < height:
        name = words.ngettext("row {last}", "rows {first} to {last}", len(rows))
        yield name.format(first=rows.start + 1, last=rows.stop)
    if len(columns) < width:
        name = words.ngettext("column {last}", "columns {first} to {last}", len(columns))
        yield name.format(first=columns.start + 1, last=columns.stop)


def _width(cell: str) -> float:
    """Estimate the ems that a cell takes, with the gap beside it."""
    signs = _COMMAND.sub("xx", _UNSEEN.sub("", cell))
    return 1 + 0.5 * len(signs) + 0.3 * signs.count("-") - 0.2 * signs.count(".")


def _at_top_level(before: str) -> bool:
    pairs = ("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end")
    return all(before.count(opener) == before.count(closer) for opener, closer in pairs)
