"""A formula's tree as the LaTeX that a person would type.

A bank's own TeX never reaches the file: only what the parser understood is written again.
"""

import re
from collections.abc import Iterable
from typing import assert_never

from quizgen.render.maths import symbols, tree
from quizgen.render.maths.latex_characters import escaped, maths_letter
from quizgen.render.maths.spacing import spaced
from quizgen.render.maths.tables import alignment

_SPACES = {symbols.SPACES[name]: f"\\{name}" for name in (*",:;! ", "enspace", "quad", "qquad")}
_ACCENTS = {mark: name for name, mark in reversed(symbols.ACCENTS.items())}
_ALPHABETS = {"regular": "mathrm", "italic": "mathit", "bold": "mathbf", "maths-bold": "boldsymbol"}
_TEXTS = {"italic": "textit", "bold": "textbf"}
_MATRICES = {pair: name for name, pair in symbols.MATRICES.items()}
_BIG = {height: name for name, height in symbols.BIG.items()}
_SIDES = {"open": "l", "close": "r", "rel": "m"}
_SIDED = {("|", "open"): r"\lvert", ("|", "close"): r"\rvert", (":", "punct"): r"\colon"}
_SIDED |= {("‖", "open"): r"\lVert", ("‖", "close"): r"\rVert"}
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_ENDS_IN_SCRIPT = re.compile(r"[_^]\w$")


def formula(node: tree.Node) -> str:
    """Write what goes between the dollar signs."""
    if isinstance(node, tree.Row) and node.display is None and node.kind == "ord":
        return _sequence(node.items) if len(node.items) != 1 else formula(node.items[0])
    return _atom(node)


def _sequence(nodes: Iterable[tree.Node]) -> str:
    """Write nodes side by side, with a space in the source where there is one on the page."""
    text, nodes = "", tuple(nodes)
    gaps = {id(item.node): item.gap for item in spaced(nodes)}
    for node in nodes:
        written = _atom(node)
        text = text.rstrip(" ") if written == "," and text[-2:] != "\\ " else text
        wide = isinstance(node, tree.Space) and node.width >= 1
        text = _joined(text.rstrip(" ") + " " if wide and text[-2:] != "\\ " else text, written)
        if wide or (gaps.get(id(node), 0) > 0 and not text.endswith(" ")):
            text += " "
    return text if text.endswith("\\ ") else text.rstrip(" ")


def _joined(left: str, right: str) -> str:
    touches = _ENDS_IN_COMMAND.search(left[-20:]) or _ENDS_IN_SCRIPT.search(left[-2:])
    return f"{left} {right}" if touches and right[:1].isalnum() else left + right


def _atom(node: tree.Node) -> str:
    match node:
        case tree.Symbol():
            return _symbol(node)
        case tree.Space(width):
            return _SPACES.get(width) or rf"\hspace{{{width:.2f}em}}"
        case tree.Row():
            return _group(node)
        case tree.Scripts():
            return _scripts(node)
        case tree.Fraction(top, bottom, bar):
            command = r"\frac" if bar else r"\genfrac{}{}{0pt}{}"
            return f"{command}{{{formula(top)}}}{{{formula(bottom)}}}"
        case tree.Root(body, index):
            degree = f"[{{{formula(index)}}}]" if index else ""
            return rf"\sqrt{degree}{{{formula(body)}}}"
        case tree.Fenced():
            return _fenced(node)
        case tree.Accent(body, mark):
            wide = mark in "ˆ˜" and isinstance(tree.unwrapped(body), tree.Row)
            return f"\\{'wide' if wide else ''}{_ACCENTS[mark]}{{{formula(body)}}}"
        case tree.Decorated(body, how):
            return f"\\{how}{{{formula(body)}}}"
        case tree.Table():
            return _table(node, "matrix")
    assert_never(node)


def _symbol(node: tree.Symbol) -> str:
    text = node.text
    if node.prose:
        return f"\\{_TEXTS.get(node.font, 'text')}{{{escaped(text)}}}"
    if node.kind == "op" and node.font == "regular":
        known = symbols.FUNCTIONS_WITH_LIMITS if node.limits else symbols.FUNCTIONS
        if text in known:
            return f"\\{text}"
        name = escaped(text).replace(" ", r"\,")
        name = name if name.replace(r"\,", "").isalnum() and name.isascii() else rf"\text{{{name}}}"
        return rf"\operatorname{'*' if node.limits else ''}{{{name}}}"
    if (text, node.kind) == ("mod", "bin"):
        return r"\bmod"
    if node.height:
        return _joined(f"\\{_BIG[node.height]}{_SIDES.get(node.kind, '')}", _letters(text))
    letters = _SIDED.get((text, node.kind)) or _letters(text)
    if node.font == "maths":
        return letters
    greek = node.font == "bold" and not text.isascii()
    return f"\\{'boldsymbol' if greek else _ALPHABETS[node.font]}{{{letters}}}"


def _letters(text: str) -> str:
    written = ""
    for char in text:
        if char in ",\u2006" and len(text) > 1:  # between a number's thousands
            letter = "{,}" if char == "," else r"\,"
        else:
            letter = maths_letter(char) or (char if char.isascii() else rf"\text{{{char}}}")
        written = _joined(written, letter)
    return written


def _group(row: tree.Row) -> str:
    only = row.items[0] if len(row.items) == 1 else None
    if isinstance(only, tree.Fraction) and only.bar:
        name = {None: "frac", True: "dfrac", False: "tfrac"}[row.display]
        return f"\\{name}{{{formula(only.top)}}}{{{formula(only.bottom)}}}"
    inside = _sequence(row.items)
    if row.display is not None:
        return f"{{\\{'display' if row.display else 'text'}style {inside}}}"
    if row.kind != "ord":
        return f"\\math{row.kind}{{{inside}}}"
    plain = isinstance(inner := tree.unwrapped(row), tree.Symbol) and inner.kind == "ord"
    return _atom(inner) if plain else f"{{{inside}}}"


def _scripts(node: tree.Scripts) -> str:
    base = _atom(node.base)
    is_operator = isinstance(node.base, tree.Symbol | tree.Row) and node.base.kind == "op"
    if node.stacked and not is_operator:
        for command, script in (("underset", node.below), ("overset", node.above)):
            base = f"\\{command}{{{formula(script)}}}{{{base}}}" if script else base
        return base
    if isinstance(node.base, tree.Scripts | tree.Space) or base.endswith((r"^\circ", "'")):
        base = f"{{{base}}}"
    if is_operator and node.stacked is not None:
        base += r"\limits" if node.stacked else r"\nolimits"
    return base + _script("_", node.below) + _script("^", node.above)


def _script(mark: str, node: tree.Node | None) -> str:
    if node is None:
        return ""
    text = formula(node)
    if mark == "^" and text and not text.replace(r"\prime", ""):
        return "'" * text.count(r"\prime")
    return mark + (text if re.fullmatch(r"[a-zA-Z0-9]|\\top", text) else f"{{{text}}}")


def _fenced(node: tree.Fenced) -> str:
    body, pair = node.body, node.left + node.right
    if isinstance(body, tree.Table) and body.form == "matrix" and pair in _MATRICES:
        return _table(body, _MATRICES[pair])
    if isinstance(body, tree.Table) and (node.left, node.right, body.align) == ("{", "", "ll"):
        return _environment("cases", "", body)
    if isinstance(body, tree.Fraction) and not body.bar and pair == "()":
        return rf"\binom{{{formula(body.top)}}}{{{formula(body.bottom)}}}"
    left, right = _letters(node.left) or ".", _letters(node.right) or "."
    return rf"\left{left} {formula(body)} \right{right}"


def _table(table: tree.Table, matrix: str) -> str:
    match table.form:
        case "matrix" if alignment(table).startswith("r") and _is_ragged(table):
            return _environment(f"{matrix}*", "[r]", table)
        case "matrix":
            return _environment(matrix, "", table)
        case "array":
            return _environment("array", f"{{{table.align}}}", table)
        case "aligned":
            return _environment("gathered" if "c" in table.align else "aligned", "", table)
    assert_never(table.form)


def _is_ragged(table: tree.Table) -> bool:
    columns = zip(*table.rows, strict=True)
    return any(len({len(formula(cell)) for cell in column}) > 1 for column in columns)


def _environment(name: str, argument: str, table: tree.Table) -> str:
    rows = [" & ".join(formula(cell) for cell in row) for row in table.rows]
    if name == "aligned":  # LaTeX adds the empty group that the parser has put after each &
        rows = [re.sub(r"& \{\}(?![_^'])", "&", row) for row in rows]
    # A bracket or star that starts a row would be read as an argument of what comes before it.
    body = r" \\ ".join(re.sub(r"^[\[*]", r"{\g<0>}", row) for row in rows)
    return rf"\begin{{{name}}}{argument} {body} \end{{{name}}}"
