"""Parse \\begin ... \\end: matrices, cases, arrays and aligned lines."""

import re
from collections.abc import Callable
from dataclasses import replace

from quizgen.errors import did_you_mean
from quizgen.render.maths.scanner import Scanner
from quizgen.render.maths.symbols import MATRICES
from quizgen.render.maths.tree import Fenced, Fraction, Node, Row, Symbol, Table, unwrapped

MAX_SIDE = 40  # rows, and columns
MAX_CELLS = 5000  # in one formula

_NAMES = (*MATRICES, "matrix", "cases", "aligned", "gathered", "array")
_ROW_GAP = re.compile(r"\[[0-9]?\.?[0-9]{1,2}(?:pt|ex|em|mm)\]")  # rows space themselves
_NUMBERS = re.compile(r"((?: ?-?[0-9]+(?:\.[0-9]+)? ?(?:&|\\\\|(?=\\end)))+)\\end\{([a-zA-Z]+)\}")


def read_environment(scanner: Scanner, read_cell: Callable[[], Row]) -> Node:
    """Read the environment whose \\begin has just been read."""
    name = scanner.words("\\begin")
    if name not in _NAMES:
        advice = did_you_mean(name, sorted(_NAMES)) or f" Use one of: {', '.join(_NAMES)}."
        scanner.fail(f'"{name[:40]}" is not a known environment.{advice}')
    if name in MATRICES and (table := _read_numbers(scanner, name)):
        return Fenced(MATRICES[name][0], table, MATRICES[name][1])
    align = scanner.words("\\begin{array}").replace(" ", "") if name == "array" else ""
    rows = _read_rows(scanner, read_cell, name)
    columns = len(rows[0])
    if name == "array":
        if set(align) - set("lcr") or len(align) < columns:
            scanner.fail("an array needs l, c or r for each column, as in \\begin{array}{lr}.")
        return Table(rows, "array", align[:columns])
    if name == "cases":
        return Fenced("{", Table(rows, "array", "l" * columns), "")
    if name == "gathered":
        return Table(rows, "aligned", "c" * columns)
    if name == "aligned":
        # An empty group before "= b" gives the sign its space on both sides, as in LaTeX.
        rows = tuple(
            tuple(Row((Row(()), *c.items)) if n % 2 else c for n, c in enumerate(row))
            for row in rows
        )
        return Table(rows, "aligned", ("rl" * columns)[:columns])
    table = Table(tuple(tuple(map(_slashed, row)) for row in rows), "matrix", "c" * columns)
    return Fenced(MATRICES[name][0], table, MATRICES[name][1]) if name in MATRICES else table


def _read_numbers(scanner: Scanner, name: str) -> Table | None:
    """Read a matrix of plain numbers, as most of a paper's are, in one go."""
    if not (found := _NUMBERS.match(scanner.tex, scanner.at)) or found[2] != name:
        return None
    lines = found[1].replace("-", "−").replace(" ", "").split("\\\\")
    numbers = tuple(tuple(line.split("&")) for line in lines)
    width, cells = len(numbers[0]), scanner.cells + len(lines) * len(numbers[0])
    fits = max(len(lines), width) <= MAX_SIDE and cells <= MAX_CELLS
    if not fits or not all(len(row) == width and row[-1] for row in numbers):
        return None
    scanner.at, scanner.cells = found.end(), cells
    return Table((), "matrix", "c" * width, numbers)


def _read_rows(
    scanner: Scanner, read_cell: Callable[[], Row], name: str
) -> tuple[tuple[Row, ...], ...]:
    rows = [[read_cell()]]
    while (token := scanner.take()) in ("&", "\\\\"):
        if token == "\\\\":
            scanner.match(_ROW_GAP)
            if scanner.peek() == "\\end":
                continue
            rows.append([])
        rows[-1].append(read_cell())
        if max(len(rows), len(rows[-1])) > MAX_SIDE:
            scanner.fail(f"{name} is limited to {MAX_SIDE} rows and columns. Show less of it.")
    if token != "\\end" or scanner.words("\\end") != name:
        scanner.fail(f"\\begin{{{name}}} is never closed. End it with \\end{{{name}}}.")
    columns = max(map(len, rows))
    scanner.cells += columns * len(rows)
    if scanner.cells > MAX_CELLS:
        scanner.fail(f"its matrices have more than {MAX_CELLS:,} entries in all. Split it up.")
    return tuple((*row, *[Row(())] * (columns - len(row))) for row in rows)


def _slashed(cell: Node) -> Node:
    """Rewrite a cell that is only a fraction of whole numbers, signed or not, as 2/7."""
    inner = unwrapped(cell)
    items = inner.items if isinstance(inner, Row) else (inner,)
    if not items or items[:-1] not in ((), (Symbol("−", "bin"),)):
        return cell
    last = unwrapped(items[-1])
    if isinstance(last, Row) and last.display is False and last.items:
        last = unwrapped(replace(last, display=None))
    if isinstance(last, Fraction) and last.bar:
        top, bottom = unwrapped(last.top), unwrapped(last.bottom)
        if all(isinstance(part, Symbol) and part.text.isdigit() for part in (top, bottom)):
            return Row((*items[:-1], top, Symbol("/"), bottom))
    return cell
