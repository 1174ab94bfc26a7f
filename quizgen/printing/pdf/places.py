"""Finding a handout's blank lines and boxes, each of which the engines make a link."""

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple
from urllib.parse import parse_qsl

from pikepdf import Array, Dictionary, Name, NumberTree, Object, Pdf

from quizgen.render.page.blocks import ANSWER_URL, SCHEME, UNMARKED
from quizgen.sheet.layout import BlankPages, Box, Rect

_URL = re.compile(rb"/URI \((%s[^()]*)\)" % SCHEME.encode())  # within a string, a ( is escaped
_RECT = re.compile(rb"/Rect \[([^\]]*)\]")
_PARENT = re.compile(rb"/StructParent (\d+)")


class Places(NamedTuple):
    """What is where on a handout."""

    blank: BlankPages  # its size, and how many pages it has
    lines: dict[str, tuple[int, Rect]]  # each line for a name or id: its page, from 1, and rect
    boxes: list[Box]


def take_places(pdf: Pdf, code: str) -> Places:
    """Where those links are in the paper with `code`. They are removed, and others stay."""
    _, _, width, height = map(float, pdf.pages[0].mediabox.as_list())
    lines: dict[str, tuple[int, Rect]] = {}
    boxes: list[Box] = []
    tags = NumberTree(pdf.Root.StructTreeRoot.ParentTree)
    for number, page in enumerate(pdf.pages, 1):
        others = []
        for link in page.obj["/Annots"].as_list() if "/Annots" in page.obj else ():
            entries = link.unparse(resolved=True)  # one call is much quicker than one for each
            if not (ours := _URL.search(entries)) or not (rect := _RECT.search(entries)):
                others.append(link)
                continue
            url, (x0, y0, x1, y1) = ours[1].decode(), map(float, rect[1].split())
            edges = min(x0, x1), height - max(y0, y1), max(x0, x1), height - min(y0, y1)
            if url.startswith(ANSWER_URL):
                boxes += _boxes(url.removeprefix(ANSWER_URL), number, edges)
            else:
                lines[url.removeprefix(SCHEME)] = number, _rounded(*edges)
            if parent := _PARENT.search(entries):
                _untag(tags[int(parent[1])])
        if others:
            page.obj.Annots = Array(others)
        elif "/Annots" in page.obj:
            del page.obj.Annots
    head = max((rect[3] for page, rect in lines.values() if page == 1), default=0)
    wide, high = round(width, 2), round(height, 2)
    blank = BlankPages(code=code, pages=len(pdf.pages), width=wide, height=high, head=head)
    return Places(blank, lines, boxes)


@lru_cache(maxsize=256)  # most students' papers have the same ones
def _boxes(link: str, page: int, edges: Rect) -> list[Box]:
    """Return the marked boxes under a link. In Typst one link covers a grid, and says how."""
    query, _, division = link.partition("#")
    first = Box.model_validate({**dict(parse_qsl(query)), "page": page, "rect": edges})
    rows, columns, high, wide = map(float, (division or "1,1,1,1").split(","))
    down, across = _spans(*edges[1::2], rows, high), _spans(*edges[::2], columns, wide)
    boxes = []
    for (row, top, bottom), (column, left, right) in product(down, across):
        fields: dict[str, object] = {"rect": _rounded(left, top, right, bottom)}
        if first.row is not None and first.column is not None:
            fields |= {"row": first.row + row, "column": first.column + column}
        boxes.append(first.model_copy(update=fields))
    return [] if first.part == UNMARKED else boxes


def _spans(start: float, end: float, count: float, share: float) -> list[tuple[int, float, float]]:
    """Return the index and ends of `count` evenly spaced boxes, each a `share` of the length."""
    size = share * (end - start)
    pitch = (end - start - size) / max(count - 1, 1)
    return [(n, start + n * pitch, start + n * pitch + size) for n in range(int(count))]


def _rounded(left: float, top: float, right: float, bottom: float) -> Rect:
    return round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)


def _untag(tag: Object) -> None:
    """Or a screen reader would still announce the link."""
    kids = tag["/K"]
    each = kids.as_list() if isinstance(kids, Array) else [kids]
    tag["/K"] = Array([kid for kid in each if not (isinstance(kid, Dictionary) and "/Obj" in kid)])
    if tag["/S"] == "/Link":
        tag["/S"] = Name.NonStruct
