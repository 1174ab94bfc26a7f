"""A page as a PDF by WeasyPrint, with the space that is left on each page made room to work.

CSS cannot share out that space, and laying the page out twice would double the time. So the
finished boxes are moved, which costs next to nothing.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from quizgen.render.html import html, styles
from quizgen.render.page.blocks import Block, Page, Question
from quizgen.render.page.sizes import height
from quizgen.render.page.walk import lead_in
from quizgen.render.weasy.engine import to_pdf

_SPARE = 2  # CSS pixels that stay free at the foot of a page
_USUAL_LINES = 10  # as in templates/typst/answers.typ


def weasy_pdf(page: Page) -> bytes:
    page = replace(page, blocks=tuple(_with_headings_kept(page)))
    return to_pdf(html(page, on_paper=True), styles(page, on_paper=True), _fill_pages, page.tagged)


def _with_headings_kept(page: Page) -> Iterator[Block]:
    """Let a question break if, kept whole, it might leave its section's heading alone on a page."""
    for n, block in enumerate(page.blocks):
        if isinstance(block, Question) and (start := lead_in(page.blocks[:n])) < n:
            fits = height(page.blocks[start : n + 1], page.width) <= page.height
            block = replace(block, whole=block.whole and fits)
        yield block


def _fill_pages(document: Any) -> None:
    for index, page in enumerate(document.pages):
        sheet = page._page_box
        root = sheet.children[0]
        if rooms := list(_rooms(root)):
            left = sheet.content_box_y() + sheet.height - _bottom(root) - _SPARE
            _grow(root, _gains(rooms, max(left, 0)))
            document.pages[index] = type(page)(sheet)  # which notes where the links are now


def _gains(rooms: list[Any], left: float) -> dict[int, float]:
    """Share what is `left` among the rooms. Ruled ones take whole lines, and so choose first."""
    gains, shares = {}, sum(map(_share, rooms))
    for room in sorted(rooms, key=lambda room: not room.children):
        gain = left * min(_share(room) / shares, 1)
        if room.children:
            pitch = room.children[-1].margin_height()
            gain = pitch * min(gain // pitch, _most_added(room))
        gains[id(room)] = gain
        left, shares = left - gain, max(shares - _share(room), 1e-9)
    return gains


def _most_added(lines: Any) -> float:
    """Return how many lines a room may gain. A page full of lines would ask for an essay."""
    if "frame" in lines.element.get("class").split():
        return math.inf
    return max(_USUAL_LINES - sum(not line.link for line in lines.children), 2)


def _grow(box: Any, gains: dict[int, float]) -> float:
    """Make the rooms in `box` taller, and move down what follows them. Returns what it gained."""
    gain = gains.get(id(box), 0.0)
    if id(box) not in gains:
        for child in box.children if _holds_blocks(box) else ():
            child.translate(dy=gain)
            gain += _grow(child, gains)
    elif box.children:
        _rule(box, gain)
    if gain:
        box.height += gain
    return gain


def _rule(lines: Any, gain: float) -> None:
    first, last = lines.children[0], lines.children[-1]
    if first.link:
        first.height += gain
    for count in range(1, round(gain / last.margin_height()) + 1):
        another = last.copy()
        another.translate(dy=count * last.margin_height())
        lines.children = [*lines.children, another]


def _rooms(box: Any) -> Iterator[Any]:
    if _share(box):
        yield box
    elif _holds_blocks(box):
        for child in box.children:
            yield from _rooms(child)


def _share(box: Any) -> float:
    return float(box.element.get("data-share", 0))


def _bottom(box: Any) -> float:
    """Return where the last content ends. A box that goes on overleaf reaches the foot."""
    if _holds_blocks(box) and not box.border_bottom_width:
        return max(map(_bottom, box.children))
    return float(box.border_box_y() + box.border_height())


def _holds_blocks(box: Any) -> bool:
    from weasyprint.formatting_structure.boxes import BlockBox

    return isinstance(box, BlockBox) and any(isinstance(each, BlockBox) for each in box.children)
