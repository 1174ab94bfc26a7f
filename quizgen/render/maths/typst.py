"""A formula's tree as Typst maths. The names that it calls are in templates/typst/text.typ.

A character is written by its number and a word as a string, so none can be taken for syntax.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from quizgen.render.maths import tree
from quizgen.render.maths.boxes import padding
from quizgen.render.maths.layout import MathsStyle
from quizgen.render.maths.symbols import COMBINING
from quizgen.render.maths.tables import Margins, columns_as_text, number_margins

_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_CLASSES = {"ord": "normal", "op": "large", "bin": "binary", "rel": "relation", "inner": "normal"}
_CLASSES |= {"open": "opening", "close": "closing", "punct": "punctuation"}
_CLASSED_OTHERWISE = "|‖:!?/\\⊺†@%∣∙⋆∗⋯⋱⋮"  # by Typst than by TeX
_FONTS = {"maths-bold": "bold({})", "regular": "upright({})", "italic": "italic({})"}
_FONTS |= {"bold": "bold(upright({}))", "maths": "{}"}
_NOTHING = '""'
_COLUMN_GAP = 0.9  # ems
_GAPS = {"matrix": "", "array": "row-gap:#0.4em,", "aligned": "row-gap:#0.5em,column-gap:#0em,"}


def string(text: str) -> str:
    """Write a string literal, in which nothing is markup or code."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _escape(char: str) -> str:
    return f"\\u{{{ord(char):x}}}"


def source(node: tree.Node, style: MathsStyle) -> str:
    """Return what stands between Typst's dollar signs."""
    match node:
        case tree.Symbol():
            return _symbol(node, style)
        case tree.Space():
            return f"#h({node.width:.3f}em);"
        case tree.Row():
            return _row(node, style)
        case tree.Scripts(base, below, above):
            side = "limits" if tree.is_stacked(node, style.display) else "scripts"
            scripts = [("b", below), ("t", above)]
            given = "".join(f",{key}:{_small(s, style)}" for key, s in scripts if s)
            return f"attach({side}({source(base, style)}){given})"
        case tree.Fraction(top, bottom, bar):
            halves = f"{_small(top, style)},{_small(bottom, style)}"
            return f"frac({halves})" if bar else f"vec(delim:#none,{halves})"
        case tree.Root(body, index):
            degree = f"root({_small(index, style)}," if index else "sqrt("
            return f"{degree}{source(body, style)})"
        case tree.Fenced(left, tree.Table() as table, right):
            return _table(table, left, right, style)
        case tree.Fenced(left, body, right):
            opening, closing = _bracket(left, "opening"), _bracket(right, "closing")
            return f"lr({opening}{source(body, style)}{closing})"
        case tree.Accent(body, mark):
            return f"accent({source(body, style)},{_escape(mark.translate(COMBINING))})"
        case tree.Decorated(body, how):
            return f"{how}({source(body, style)})"
        case tree.Table():
            return _table(node, "", "", style)
    assert_never(node)


def _row(row: tree.Row, style: MathsStyle) -> str:
    if row.display is not None:
        inside = _row(replace(row, display=None), replace(style, display=row.display))
        return f"{'display' if row.display else 'inline'}({inside})"
    inside = "".join([source(item, style) for item in row.items]) or _NOTHING
    lone = row.items[0] if len(row.items) == 1 else None
    # Braces round a sign, as in 1{,}5, take its space away.
    if row.kind != "ord" or (isinstance(lone, tree.Symbol) and lone.kind not in ("ord", "op")):
        return f'class("{_CLASSES[row.kind]}",{inside})'
    return inside


def _small(node: tree.Node, style: MathsStyle) -> str:
    """Write a script, or half of a fraction."""
    written = source(node, replace(style, display=False))
    is_prime = tree.unwrapped(node) == tree.Symbol("′")  # which is drawn raised at full size
    return f"inline({written})" if style.large and not is_prime else written


def _symbol(symbol: tree.Symbol, style: MathsStyle) -> str:
    text = symbol.text
    if symbol.prose:
        font = "bold" if style.bold else symbol.font
        return f'words(#{string(text)},"{font}")'
    if symbol.height:
        sized = f"stretch({_escape(text)},size:#{symbol.height}em)"
        return f'class("{_CLASSES[symbol.kind]}",{sized})'
    if symbol.font == "regular" and symbol.kind != "ord":
        named = f"op(#{string(text)})"
        return named if symbol.kind == "op" else f'class("{_CLASSES[symbol.kind]}",{named})'
    if style.bold and text[0] in "0123456789":
        return f"heavy(#{string(text)})"  # Unicode's bold digits could not be searched for
    if _NUMBER.fullmatch(text):
        written = text
    else:
        written = _escape(text) if len(text) == 1 else f"#{string(text)};"
    if text in _CLASSED_OTHERWISE:
        return f'class("{_CLASSES[symbol.kind]}",{written})'
    return _FONTS["maths-bold" if style.bold and text.isalpha() else symbol.font].format(written)


def _bracket(char: str, side: str) -> str:
    return f'class("{side}",{_escape(char)})' if char else _NOTHING


def _table(table: tree.Table, left: str, right: str, style: MathsStyle) -> str:
    brackets = ",".join(string(char) if char else "none" for char in (left, right))
    columns = columns_as_text(table)
    numbers = number_margins(table, "text-bold" if style.bold else "text-regular")
    if all(numbers):
        lines = "\n".join(map(_line, zip(*columns, strict=True), zip(*numbers, strict=True)))
        return (
            f"display(mat(delim:#({brackets}),#entries({string(lines)},{str(style.bold).lower()})))"
        )
    inner, written = replace(style, display=table.form == "aligned"), []
    for n, cells in enumerate(zip(*table.rows, strict=True)):
        texts = [source(cell, inner) for cell in cells]
        if inner.display:
            texts = [f"{'#h(2em);' if n and not n % 2 else ''}display({text})" for text in texts]
        # An alignment point in each cell sets the side of a column that is not centred.
        form = {"l": "&{}", "c": "{}", "r": "{}&"}["r" if numbers[n] else table.align[n]]
        written.append(list(map(form.format, texts)))
    rows = ";".join(",".join(row) + " " for row in zip(*written, strict=True))
    return f"display(mat(delim:#({brackets}),{_GAPS[table.form]}{rows}))"


def _line(row: Sequence[str], margins: Sequence[Margins]) -> str:
    """Write a row as one text, padded with spaces. Typst would set each digit apart."""
    line, owed = "", 0.0
    for text, (before, after) in zip(row, margins, strict=True):
        spaces, width = padding(owed + before)
        line, owed = line + spaces + text, owed + before - width + after + _COLUMN_GAP
    return line
