"""What stands within a line, and displayed formulas, as LaTeX."""

import re
import textwrap
from typing import assert_never
from urllib.parse import quote

from quizgen.render.latex.templates import Tex
from quizgen.render.maths.latex import formula
from quizgen.render.maths.latex_characters import escaped
from quizgen.render.maths.parser import parse
from quizgen.render.maths.sizes import measure, split_lines
from quizgen.render.maths.tree import Row
from quizgen.render.page import inline

_COLUMNS = 92  # in a line of the source
_TALL = 30  # ems. A taller formula may not fit a page in large print.
_LONG_WORD = re.compile(r"\S{28,}")
_LONG_WORD_PIECE = re.compile(r"[^/._]{0,15}.")
_STYLES = {"italic": "emph", "bold": "textbf"}


def line(content: inline.Line, room: float) -> Tex:
    """Write running text, in source lines that are short enough to edit."""
    source = "".join(_piece(piece, room) for piece in content).strip(" ")
    return Tex("\n".join(map(wrapped, source.split("\n"))))


def wrapped(source: str) -> Tex:
    return Tex(textwrap.fill(source, _COLUMNS, break_long_words=False, break_on_hyphens=False))


def maths(tex: str) -> Tex:
    """Write TeX from a page as it goes between dollar signs."""
    return Tex(formula(parse(tex)))


def display_lines(tex: str, room: float) -> list[Tex]:
    """Write a displayed formula, line by line. A line that is still too large shrinks."""
    return [
        wrapped(rf"\fit{{$\displaystyle {formula(row)}$}}" if _large(row, room) else formula(row))
        for row in split_lines(tex, room)
    ]


def _large(row: Row, room: float) -> bool:
    box = measure(row)
    return box.width > 0.95 * room or box.height + box.depth > _TALL


def _piece(piece: inline.Inline, room: float) -> str:
    match piece:
        case inline.Text(text):
            return _breakable(text)
        case inline.Styled(style, content):
            return f"\\{_STYLES[style]}{{{''.join(_piece(inner, room) for inner in content)}}}"
        case inline.Code(text):
            spaced = re.sub("(?<= ) |^ ", r"\\ ", _breakable(text))
            return r"\texttt{" + spaced.replace("'", r"\textquotesingle{}") + "}"
        case inline.Link(url, content):
            address = re.sub("[%#&~]", r"\\\g<0>", quote(url, safe="%#&/:?=+,;@()!*"))
            return rf"\href{{{address}}}{{{''.join(_piece(inner, room) for inner in content)}}}"
        case inline.Maths(tex):
            rows = [(formula(row) or "{}", row) for row in split_lines(tex, room)]
            return " ".join(rf"\fit{{${f}$}}" if _large(row, room) else f"${f}$" for f, row in rows)
        case inline.LineBreak():
            return "\\leavevmode\\newline\n"
    assert_never(piece)


def _breakable(text: str) -> str:
    """Write text in which a very long word, such as an address, may break."""
    marked = _LONG_WORD.sub(lambda word: "\u200b".join(_LONG_WORD_PIECE.findall(word[0])), text)
    return escaped(marked).replace("\u200b", r"\allowbreak{}")
