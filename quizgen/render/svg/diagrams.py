"""The diagrams that prose can ask for, from the lines of a ```diagram block."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from string import ascii_uppercase
from typing import Any, NoReturn

from quizgen.assets import TEMPLATES
from quizgen.errors import did_you_mean
from quizgen.problem.findings import Unsound
from quizgen.render.maths.text import longest_line
from quizgen.render.svg.figures import text_width
from quizgen.render.svg.flow_chart import Arrow, FlowBox, FlowChart, Look
from quizgen.templating import printable

MAX_LINES = 40
MAX_TOKENS = 8  # in a cache, and in a sequence of a beam

_SETTINGS = {"cache": ("tokens",), "beam": ("start", "keep")}
_LINE = re.compile(r"([^:=]+)([:=])(.*)")
_MATHS = re.compile(r"\$([^$]+)\$")


def read_diagram(kind: str, text: str) -> FlowChart:
    """Build a diagram from its lines: `box: note`, or `setting = a, b`."""
    _expect(kind, [*_fixed(), *_SETTINGS], "kind of diagram")
    notes, settings = _read_lines(text, (*_SETTINGS.get(kind, ("without",)), "blank", "letters"))
    if kind == "beam":
        chart = _beam(notes, ", ".join(settings.get("start", ["start"])), settings.get("keep"))
    elif kind == "cache":
        chart = _cache(settings.get("tokens", ["The", "cat", "sat", "on"]))
    else:
        shape = _fixed()[kind]
        drawn = [FlowBox(**{"label": box["name"], **box}) for box in shape["boxes"]]
        chart = FlowChart(shape["title"], drawn, [Arrow(*arrow) for arrow in shape["arrows"]])
    for name in settings.get("without", ()):
        chart = _without(chart, name)
    boxes = {box.name: box for box in chart.boxes}
    for name, note in notes.items():
        boxes[name] = replace(boxes[_expect(name, boxes, "box")], note=note)
        if text_width(note) > boxes[name].width + 8:
            _fail(f'the note "{note[:60]}" is wider than its box. Shorten it.')
    blanks, letters = settings.get("blank", []), settings.get("letters", ascii_uppercase)
    if len(blanks) > len(letters):
        _fail('"letters" needs a letter for each blank, as in "letters = X, Y, Z".')
    for name, letter in zip(blanks, letters, strict=False):
        boxes[name] = replace(boxes[_expect(name, boxes, "box")], label=letter, look="blank")
    return replace(chart, boxes=list(boxes.values()))


def _read_lines(text: str, known: Collection[str]) -> tuple[dict[str, str], dict[str, list[str]]]:
    notes, settings = {}, {}
    lines = [printable(line) for line in text.splitlines() if line.strip()]
    if len(lines) > MAX_LINES:
        _fail(f"there may be at most {MAX_LINES} lines.")
    for line in lines:
        if not (found := _LINE.fullmatch(line)):
            _fail(f'"{line[:60]}" is neither "box: note" nor "setting = value".')
        name = " ".join(found[1].split())
        value = _MATHS.sub(lambda maths: longest_line(maths[1]), found[3]).strip()
        if found[2] == ":":
            notes[name] = value
        else:
            items = (" ".join(item.split()) for item in value.split(","))
            settings[_expect(name, known, "setting")] = list(filter(None, items))
    return notes, settings


def _without(chart: FlowChart, name: str) -> FlowChart:
    """Take a box out. What led into it then leads to what followed it."""
    _expect(name, [box.name for box in chart.boxes], "box")
    if len(chart.boxes) == 1:
        _fail('"without" leaves no box.')
    ways_in = [arrow for arrow in chart.arrows if arrow.end == name and not arrow.via]
    arrows = []
    for arrow in chart.arrows:
        if arrow.start == name:
            arrows += [arrow._replace(start=way.start) for way in ways_in]
        elif arrow.end != name:
            arrows.append(arrow)
    return replace(chart, boxes=[box for box in chart.boxes if box.name != name], arrows=arrows)


def _cache(tokens: list[str]) -> FlowChart:
    """Build one step of generation. The last token is new, and the others are in the cache."""
    if not 2 <= len(tokens) <= MAX_TOKENS:
        _fail(f'"tokens" needs 2 to {MAX_TOKENS} tokens, with commas between them.')
    pitch, last = max(44, text_width(*tokens) + 8), len(tokens)
    cached, right = pitch * (last - 1), pitch * last + 6
    boxes = [
        FlowBox("cache", 0, 3 + cached / 2, cached, "cached", "heading"),
        FlowBox("new", 0, right - 3 - pitch / 2, pitch, "new", "heading"),
        FlowBox("query", 4, right + 36, 48, "query"),
        FlowBox("attention", 4, right / 2, right - 10, "attention"),
        FlowBox("output", 5, right / 2, right - 10, "one output", "shaded"),
    ]
    arrows = [Arrow(f"token {last}", f"key {last}"), Arrow(f"token {last}", "query")]
    for n, token in enumerate(tokens, 1):
        x = 3 + pitch * (n - 0.5)
        look: Look = "plain" if n == last else "shaded"
        boxes.append(FlowBox(f"token {n}", 1, x, pitch - 4, token, "bare"))
        for row, name in ((2, f"key {n}"), (3, f"value {n}")):
            boxes.append(FlowBox(name, row, x, pitch - 4, name, look))
        arrows.append(Arrow(f"value {n}", "attention"))
    arrows += [Arrow("query", "attention"), Arrow("attention", "output")]
    return FlowChart("One step of generation with a key–value cache", boxes, arrows)


def _beam(notes: dict[str, str], start: str, kept: list[str] | None) -> FlowChart:
    """Build a tree that grows to the right, from sequences such as "the cat" and their notes."""
    paths = {tuple(name.split()): note for name, note in notes.items()}
    for name in kept or ():
        _expect(name, notes, "sequence")
    if not paths or any(len(p) > MAX_TOKENS or (p[1:] and p[:-1] not in paths) for p in paths):
        _fail(f'a beam needs a line for "the" as well as "the cat", with 1 to {MAX_TOKENS} words.')
    width = text_width(start, *(f"{path[-1]}: {note}" for path, note in paths.items())) + 8
    boxes, arrows = [FlowBox("", 0, 2 + width / 2, width, start, "shaded")], []

    def grow(parent: tuple[str, ...], row: int) -> int:
        children = [path for path in paths if path[:-1] == parent]
        for path in children:
            name, x = " ".join(path), 2 + width / 2 + (width + 20) * len(path)
            look: Look = "plain" if kept is None else "kept" if name in kept else "dropped"
            boxes.append(FlowBox(name, row, x, width, path[-1], look))
            arrows.append(Arrow(" ".join(parent), name))
            row = grow(path, row)
        return row if children else row + 1

    grow((), 0)
    return FlowChart("A tree of sequences", boxes, arrows, gap=4)


@cache
def _fixed() -> dict[str, Any]:
    return tomllib.loads((TEMPLATES / "figures/diagrams.toml").read_text(encoding="utf-8"))


def _expect(name: str, known: Collection[str], what: str) -> str:
    if name not in known:
        advice = did_you_mean(name, known) or f" Use one of: {', '.join(filter(None, known))}."
        _fail(f'"{name[:40]}" is not a known {what}.{advice}')
    return name


def _fail(problem: str) -> NoReturn:
    raise Unsound(f"In a diagram, {problem}", "render")
