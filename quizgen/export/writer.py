"""HTML and XML for a course system, which has MathJax but none of our style sheets."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from markupsafe import Markup

from quizgen.answers.compare import is_rounded
from quizgen.bank.macros import expand_usual
from quizgen.bank.pictures import Picture
from quizgen.export import numbers
from quizgen.export.inputs import drop_downs, input_of
from quizgen.language import words
from quizgen.problem import kinds
from quizgen.problem.kinds.shapes import Boxes
from quizgen.problem.model import Part, Problem
from quizgen.render.html.target import HtmlTarget
from quizgen.render.page import answering
from quizgen.render.page import blocks as b
from quizgen.render.page import final_answers as key
from quizgen.render.page.prose import Figures
from quizgen.render.svg.figures import figure_svg
from quizgen.templating import environment, render

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r'(<span class="maths".*?</span>)', re.DOTALL)
# The first character of what would start a Moodle field or a Canvas blank, and of what would
# start MathJax.
_FIELD_START = re.compile(r"\{(?=\d*:[A-Z]|#\d)|\[(?=cell_)")
_MATHS_START = re.compile(r"\\(?=[()[\]]|begin|ref|eqref)|\$(?=\$)")
_TABLE_STYLE = re.compile(r'(?<=<table )class="data[^"]*"( tabindex="0")?')


class WrittenOption(NamedTuple):
    text: Markup
    why: Markup
    per_cent: float  # as in `mark`, right ticks share the points, and all wrong ones cancel them


class HtmlWriter:
    """Turns prose into HTML, and collects the pictures that it names."""

    def __init__(self, folder: str, stored: Mapping[str, Picture]) -> None:
        self._stored = stored  # the run's pictures
        self._folder = folder  # what stands before a picture's name in its address
        self._named = re.compile(rf'<img src="{re.escape(folder)}(\w+\.\w+)"')
        self.pictures: dict[str, bytes] = {}

    def html(self, macro: str, *values: Any, **named: Any) -> Markup:
        """A macro of templates/export/pieces.html, filled in."""
        return Markup(getattr(_pieces(), macro)(self, *values, **named)).strip()

    def text(self, text: str) -> Markup:
        return _inert(Markup.escape(text))

    def blocks(self, text: str, figures: Figures) -> Markup:
        return _inert(self._target(embed=False).blocks(text, figures))

    def inline(self, text: str, figures: Figures, *, embed: bool = False) -> Markup:
        """Write a line of prose. With `embed`, pictures are data URLs and not files."""
        return _inert(self._target(embed=embed).inline(text, figures))

    def maths(self, tex: str, *, display: bool = False) -> Markup:
        return _inert(_maths(tex, display=display))

    def option(
        self, part: Part, index: int, problem: Problem, ordered: bool, embed: bool = False
    ) -> Markup:
        """Write an option, with its letter if the options keep their order."""
        option = part.options[index]
        letter = f"{option.letter}. " if ordered else ""
        return letter + self.inline(option.text, problem.figures, embed=embed)

    def options(
        self, part: Part, problem: Problem, ordered: bool, *, embed: bool = False
    ) -> list[WrittenOption]:
        """Write a choice's options, each with its feedback and what a tick on it earns."""
        right = part.printed.split()
        wrong = len(part.options) - len(right)
        cost = -100 / wrong if part.many and wrong else 0
        return [
            WrittenOption(
                self.option(part, index, problem, ordered, embed=embed),
                self.inline(option.why, problem.figures, embed=embed),
                100 / len(right) if option.letter in right else cost,
            )
            for index, option in enumerate(part.options)
        ]

    def pictures_in(self, html: str) -> dict[str, str]:
        """Return the pictures that `html` shows, in base64, by name."""
        return {name: b64encode(self.pictures[name]).decode() for name in self._named.findall(html)}

    def _target(self, *, embed: bool) -> HtmlTarget:
        folder = None if embed else self._folder
        return _CourseSystem(False, pictures=self._stored, folder=folder, files=self.pictures)


@dataclass(frozen=True)
class _CourseSystem(HtmlTarget):
    """Leaves formulas to MathJax, and adds each picture to `files` if it has a `folder`."""

    folder: str | None = None
    files: dict[str, bytes] = field(default_factory=dict, compare=False)

    def formula(self, tex: str, *, display: bool = False) -> Markup:
        return _maths(tex, display=display)

    def clinging(self, following: str) -> str:
        return ""

    def chart(self, chart: b.Chart) -> Markup:
        figure = chart.figure
        drawn = b.Picture(as_bytes(figure_svg(figure)), "svg", figure.alt, 0, 0)
        return Markup(_pieces().picture(figure, self.address(drawn))).strip()

    def picture(self, picture: b.Picture) -> Markup:
        return super().picture(replace(picture, markup=""))  # course systems strip inline SVG

    def address(self, picture: b.Picture) -> str:
        if self.folder is None:
            return picture.uri
        name = picture.name or f"figure_{digest(picture.data)}.svg"
        self.files[name] = picture.data
        return self.folder + name


def xml(template: str, /, **context: Any) -> bytes:
    """A template of templates/export/, filled in."""
    return as_bytes(render(f"export/{template}", **context))


def as_bytes(document: str) -> bytes:
    """Encode a document, without the characters that XML forbids."""
    return _NOT_XML.sub("", document).encode("utf-8")


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def how_to_type(part: Part) -> str:
    """What a student needs to know to have a numeric answer understood."""
    room = numbers.boxes(part)
    if room.precision == "bits":
        return "Type 1 or 0 in each box."
    if is_rounded(part):
        return f"Answer {_precision(room)}."
    if "/" in part.printed:
        return "Type a fraction as a decimal, rounded to two places or more."
    return "Answer exactly, with no thousands separators."


def _precision(room: Boxes) -> str:
    """Say how precise to be, in words that also suit an essay, which has no boxes."""
    if room.precision == "bits":
        return "1 or 0 in each cell"
    return answering.precision(room, words("en"))


@cache
def _pieces() -> Any:
    helpers = {
        "answer": key.answer,
        "drop_downs": drop_downs,
        "how_to_type": how_to_type,
        "input_of": input_of,
        "precision": _precision,
        "room": kinds.room,
    }
    return environment().get_template("export/pieces.html").make_module(helpers)


@lru_cache(maxsize=4096)
def _maths(tex: str, /, *, display: bool = False) -> Markup:
    return Markup(_pieces().formula(expand_usual(tex), display))


def _inert(html: str) -> Markup:
    """HTML in which no text reads as a field, and none outside a formula as maths.

    A word joiner breaks the pattern and does not show. Inside TeX, a space does the same.
    """
    pieces = _FORMULA.split(_NOT_XML.sub("", html))
    for index, piece in enumerate(pieces):
        if index % 2:
            pieces[index] = _FIELD_START.sub(r"\g<0> ", piece)
        else:
            piece = _TABLE_STYLE.sub(str(_pieces().table_style), piece)
            for start in (_FIELD_START, _MATHS_START):
                piece = start.sub("\\g<0>\N{WORD JOINER}", piece)
            pieces[index] = piece
    return Markup("".join(pieces))
