"""Finding a handout's blank lines and boxes, each of which the engines make a link."""

import re
from functools import lru_cache

from pikepdf import Array, Dictionary, Name, NumberTree, Object, Pdf

from quizgen.printing.pdf.chapter import Places
from quizgen.render.page.address import SCHEME, UNMARKED, Address
from quizgen.sheet.layout import BlankPages, Box, Rect

_URL = re.compile(rb"/URI \((%s[^()]*)\)" % SCHEME.encode())  # within a string, a ( is escaped
_RECT = re.compile(rb"/Rect \[([^\]]*)\]")
_PARENT = re.compile(rb"/StructParent (\d+)")


def take_places(pdf: Pdf, code: str) -> Places:
    """Where those links are in the paper with `code`. They are removed, and others stay."""
    _, _, width, height = map(float, pdf.pages[0].mediabox.as_list())
    lines: dict[str, tuple[int, Rect]] = {}
    boxes, tags = [], NumberTree(pdf.Root.StructTreeRoot.ParentTree)
    for number, page in enumerate(pdf.pages, 1):
        others = []
        for link in page.obj["/Annots"].as_list() if "/Annots" in page.obj else ():
            entries = link.unparse(resolved=True)  # one call is much quicker than one for each
            if not (ours := _URL.search(entries)) or not (rect := _RECT.search(entries)):
                others.append(link)
                continue
            url, (x0, y0, x1, y1) = ours[1].decode(), map(float, rect[1].split())
            edges = min(x0, x1), height - max(y0, y1), max(x0, x1), height - min(y0, y1)
            left, top, right, bottom = (round(edge, 1) for edge in edges)
            if fields := _fields(url):
                place = {"page": number, "rect": (left, top, right, bottom)}
                if fields["part"] != UNMARKED:
                    boxes.append(Box.model_validate(fields | place))
            else:
                lines[url.removeprefix(SCHEME)] = number, (left, top, right, bottom)
            if parent := _PARENT.search(entries):
                _untag(tags[int(parent[1])])
        if others:
            page.obj.Annots = Array(others)
        elif "/Annots" in page.obj:
            del page.obj.Annots
    head = max((rect[3] for page, rect in lines.values() if page == 1), default=0)
    wide, high = round(width, 2), round(height, 2)
    blank = BlankPages(code=code, pages=len(pdf.pages), width=wide, height=high, head=head)
    return Places(blank, lines, tuple(boxes))


@lru_cache(maxsize=4096)  # every student's paper has the same ones
def _fields(url: str) -> dict[str, str | int]:
    address = Address.from_url(url)
    return address.fields if address else {}


def _untag(tag: Object) -> None:
    """Or a screen reader would still announce the link."""
    kids = tag["/K"]
    each = kids.as_list() if isinstance(kids, Array) else [kids]
    tag["/K"] = Array([kid for kid in each if not (isinstance(kid, Dictionary) and "/Obj" in kid)])
    if tag["/S"] == "/Link":
        tag["/S"] = Name.NonStruct
