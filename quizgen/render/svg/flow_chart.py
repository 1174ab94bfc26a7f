"""Boxes in rows, joined by arrows, as SVG. Lengths are in tenths of an em."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from markupsafe import Markup

from quizgen.render.svg.figures import text_width
from quizgen.templating import render

Look = Literal["plain", "shaded", "bare", "heading", "kept", "dropped", "blank"]
Point = tuple[float, float]

_LINE, _PADDING, _MARGIN = 12, 5, 2


@dataclass(frozen=True)
class FlowBox:
    name: str
    row: int
    x: float  # of its centre
    width: float
    label: str
    look: Look = "plain"
    note: str = ""
    top: float = 0
    height: float = 0

    @property
    def lines(self) -> list[str]:
        """The label and the note, on one line if they fit."""
        both = f"{self.label}: {self.note}" if self.note else self.label
        return [both] if not self.note or text_width(both) < self.width else [self.label, self.note]

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def middle(self) -> float:
        return self.top + self.height / 2

    def spans(self, x: float) -> bool:
        return abs(x - self.x) < self.width / 2


class Arrow(NamedTuple):
    start: str
    end: str
    via: float | None = None  # how far from the left it passes the boxes between


@dataclass(frozen=True)
class FlowChart:
    title: str
    boxes: list[FlowBox]
    arrows: list[Arrow]
    gap: float = 12  # below a row from which an arrow starts

    @property
    def alt(self) -> str:
        """All that the chart shows, in words."""
        said = {box.name: _described(box) for box in self.boxes}
        links = [f"{said[start]} → {said[end]}" for start, end, _ in self.arrows]
        linked = {name for arrow in self.arrows for name in arrow[:2]}
        alone = [words for name, words in said.items() if name not in linked]
        return f"{self.title}. {'; '.join([*alone, *links])}."

    @property
    def size(self) -> Point:
        boxes = self._placed().values()
        edges = [*(box.left + box.width for box in boxes), *(a.via or 0 for a in self.arrows)]
        return max(edges) + _MARGIN, max(box.top + box.height for box in boxes) + _MARGIN

    def svg(self, *, alone: bool, zoom: float = 1) -> Markup:
        """Draw it: `alone` as a file, black on white, or else in the colour of the page's text."""
        boxes, (width, height) = self._placed(), self.size
        routes = (_route(boxes[start], boxes[end], via) for start, end, via in self.arrows)
        return render(
            "figures/diagram.svg",
            boxes=boxes.values(),
            arrows=[(points, _heading(*points[-2:])) for points in routes],
            alt=self.alt,
            width=width,
            height=height,
            alone=alone,
            zoom=zoom,
        )

    def _placed(self) -> dict[str, FlowBox]:
        placed: dict[str, FlowBox] = {}
        top: float = _MARGIN
        starts = {arrow.start for arrow in self.arrows}
        for row in sorted({box.row for box in self.boxes}):
            boxes = [box for box in self.boxes if box.row == row]
            height = _PADDING + _LINE * max(len(box.lines) for box in boxes)
            placed |= {box.name: replace(box, top=top, height=height) for box in boxes}
            top += height + (self.gap if any(box.name in starts for box in boxes) else _MARGIN + 2)
        return placed


def _described(box: FlowBox) -> str:
    numbered = box.name.startswith(f"{box.label} ") and box.name[-1].isdigit()  # as "add 2" is
    label = f"blank {box.label}" if box.look == "blank" else box.name if numbered else box.label
    remarks = ", ".join(filter(None, [box.note, box.look if box.look == "kept" else ""]))
    return f"{label} ({remarks})" if remarks else label


def _route(start: FlowBox, end: FlowBox, via: float | None) -> list[Point]:
    """Return an arrow's corners: straight down or across where that leads to its end."""
    bottom = start.top + start.height
    side = end.left if (via or start.x) < end.x else end.left + end.width
    if via:
        return [(start.x, bottom + 4), (via, bottom + 4), (via, end.middle), (side, end.middle)]
    if start.row == end.row:
        edge = start.left + start.width if start.x < end.x else start.left
        return [(edge, end.middle), (side, end.middle)]
    if start.spans(end.x) or end.spans(start.x):
        x = min(start, end, key=lambda box: box.width).x
        return [(x, bottom), (x, end.top)]
    if start.look == "bare":
        return [(start.left + start.width, start.middle), (end.x, start.middle), (end.x, end.top)]
    return [(start.x, bottom), (start.x, end.middle), (side, end.middle)]


def _heading(start: Point, end: Point) -> Point:
    return (end[0] > start[0]) - (end[0] < start[0]), int(end[1] > start[1])
