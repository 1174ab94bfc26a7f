"""Cutting a typed matrix into cells. Its twin is templates/practice/splitting.js."""

import re
from itertools import accumulate

Grid = list[list[str]]


def unwrap(text: str) -> str:
    """The text without the brackets that enclose all of it."""
    text = text.strip()
    while text.startswith("(") and text.endswith(")") and 0 not in _depths(text)[:-1]:
        text = text[1:-1].strip()
    return text


def grids(text: str, height: int, width: int) -> list[Grid]:
    """Each way to cut the text into this shape. A vector may stand as a row or as a column."""
    text = re.sub(
        r"^[a-z.]*(?:array|tensor|matrix|size)(?=\()|, ?(?:dtype|grad_fn)=[^)]*", "", text
    )
    found: list[Grid] = []
    for rows in _ways_to_rows(unwrap(text)):
        rows = [unwrap(row) for row in rows]
        for gap in ("\t", ",", " "):
            grid = [_at_spaces(row) if gap == " " else _split(row, gap) for row in rows]
            flat = [cell for row in grid for cell in row]
            if min(height, width) == 1 and len(grid) in (1, len(flat)) and all(grid):
                grid = [flat] if height == 1 else [[cell] for cell in flat]
            if [len(row) for row in grid] == [width] * height and grid not in found:
                found.append(grid)
    return found


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    return list(accumulate((c == "(") - (c == ")") for c in text))


def _split(text: str, separators: str) -> list[str]:
    """The pieces between separators that stand outside all brackets. Empty ones are dropped."""
    pieces: list[str] = []
    depth = 0
    for piece in re.split(f"(?<=[{separators}])", text):
        if depth:
            pieces[-1] += piece
        else:
            pieces.append(piece)
        depth += piece.count("(") - piece.count(")")
    return [kept for piece in pieces if (kept := piece.rstrip(separators).strip())]


def _ways_to_rows(text: str) -> list[list[str]]:
    groups = _split(text.replace(")(", ") ("), ",; \t\n")
    ways = [_split(text, ";\n")]
    if all(unwrap(group) != group for group in groups):
        ways.append(groups)
    if "\n" in text:  # those who write 0,5 put semicolons between cells
        ways.append([line.replace(";", "\t") for line in _split(text, "\n")])
    return ways


def _at_spaces(row: str) -> list[str]:
    """Cut a row at its spaces, but not at those inside a calculation such as 2 * sqrt 3."""
    row = " ".join(row.split())
    row = re.sub(r" (?=[*/^])|(?<=[*/^]) ", "", row)
    row = re.sub(r"(-|\+|sqrt|cbrt|exp|ln|log|sin|cos|tanh?) ", r"\1", row).replace(" %", "%")
    return _split(re.sub(r",( |$)", " ", row), " ")
