"""A question's prose: Markdown with TeX, with places for values and figures."""

import posixpath
import re
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from quizgen.bank.source import Place, Source
from quizgen.errors import QuizgenError
from quizgen.formula.sampler import key_of
from quizgen.formula.syntax import Formula, parse

MAX_INSERTS = 200  # in one piece of prose

Setting = Literal["text", "maths", "code"]

_PICTURE = re.compile(r"!\[(?P<alt>[^\[\]]*)\]\((?!figure:)(?P<path>(?:[^()\n]|\([^()\n]*\))+)\)")
_MARK = re.compile(r"\{\{([^{}]*)\}\}|\\.|\$\$|\$|`+|!(?=\[)", re.DOTALL)
_AS_DOLLARS = {r"\(": "$", r"\)": "$", r"\[": "$$", r"\]": "$$"}

_SPANS = re.compile(
    r"```.*?```|~~~.*?~~~|(`+).+?\1|\$\$(?:\\.|[^\\])+?\$\$|\$(?:\\.|[^\\$])+\$"
    r"|(?P<latex>\\(?:begin\s*\{(?P<environment>[a-zA-Z]+)|(?P<command>[a-zA-Z]{2,})))|\\.",
    re.DOTALL,
)
_ADVICE = {
    "textbf bf": "Write **bold**.",
    "emph textit textsl it em underline": "Write *italics*.",
    "texttt verb tt": "Write `code` between backticks.",
    "item itemize description": 'Start each item on a new line with "- ".',
    "enumerate": 'Start each item on a new line with "1. ", "2. " and so on.',
    "section subsection subsubsection paragraph": 'Start a heading with "## ".',
    "tabular table hline": "Write a table as lines of | a | b |, with | --- | --- | as its second.",
    "verbatim lstlisting minted": "Put the code between two lines of ```.",
    "includegraphics figure": "Write ![What it shows](picture.png).",
    "url href": "Write [the words](https://the.address).",
    "par newline linebreak newpage noindent vspace medskip bigskip smallskip center": (
        "Take it out. An empty line starts a new paragraph."
    ),
    "align aligned equation gather multline": "Put $$ before its \\begin and after its \\end.",
}
_OTHERWISE = "Put maths between dollar signs, and code or a path between backticks."


@dataclass(frozen=True)
class Insert:
    """One {{ formula }}."""

    formula: Formula
    setting: Setting


@dataclass(frozen=True)
class PictureLink:
    """One ![text alternative](file)."""

    alt: str
    path: str  # from the question's folder
    place: Place

    def name(self, topic: str) -> str:
        """What a run calls the picture. A file's own name could give an answer away."""
        path = posixpath.normpath(posixpath.join(topic, self.path))
        suffix = posixpath.splitext(path)[1].lower().replace("jpeg", "jpg")
        return key_of(path)[:16] + suffix


@dataclass(frozen=True)
class Prose:
    pieces: tuple[str | Insert | PictureLink, ...] = ()

    def __bool__(self) -> bool:
        return any(self.pieces)

    @property
    def inserts(self) -> list[Insert]:
        return [piece for piece in self.pieces if isinstance(piece, Insert)]

    @property
    def pictures(self) -> list[PictureLink]:
        return [piece for piece in self.pieces if isinstance(piece, PictureLink)]


def parse_prose(text: str, place: Place) -> Prose:
    text = text.strip()
    pieces: list[str | Insert | PictureLink] = []
    written, end = "", 0
    opened = ""  # the dollars or backticks that wait for their partner
    opened_at = 0
    while mark := _MARK.search(text, end):
        written += text[end : mark.start()]
        end = mark.end()
        in_code = opened.startswith("`")
        link = None if opened else _PICTURE.match(text, mark.start())
        if (link or mark[1] is not None) and len(pieces) == 2 * MAX_INSERTS:
            raise QuizgenError(place.message(f"inserts more than {MAX_INSERTS} values."))
        if link:
            pieces += [written, _picture_link(link, place)]
            written, end = "", link.end()
            continue
        if mark[1] is not None:
            setting: Setting = "code" if in_code else "maths" if opened else "text"
            pieces += [written, Insert(parse(mark[1], replace(place, snippet=mark[0])), setting)]
            written = ""
            continue
        sign = mark[0] if in_code else _AS_DOLLARS.get(mark[0], mark[0])
        written += sign
        if sign == opened:
            opened = ""
        elif not opened and sign[0] in "$`":
            opened, opened_at = sign, mark.start()
    if opened:
        line = text[opened_at:].partition("\n")[0]
        fix = f"Close it, or write \\{opened[0]} for the sign itself."
        raise QuizgenError(
            replace(place, snippet=line).message(f"has a {opened} that is never closed. {fix}")
        )
    return Prose((*pieces, written + text[end:]))


def _picture_link(link: re.Match[str], place: Place) -> PictureLink:
    path = link["path"].partition(' "')[0].strip(" <>")  # Markdown allows a title after the file
    alt = " ".join(link["alt"].replace("\\", " ").split())
    return PictureLink(alt, unquote(path).replace("\\", "/"), replace(place, snippet=link["path"]))


def refuse_stray_latex(text: str, where: str | Source) -> None:
    """Refuse LaTeX outside maths, which would print as it is typed. A `Source` gives the line."""
    for found in _SPANS.finditer(text):
        if found["latex"]:
            name = found["environment"] or found["command"]
            advice = next((v for k, v in _ADVICE.items() if name in k.split()), _OTHERWISE)
            snippet = re.split("[\n\0]", text[found.start() : found.end() + 12])[0]
            if isinstance(where, Source):
                where = where.where((), snippet)
            shown = f"\\begin{{{name}}}" if found["environment"] else found["latex"]
            raise QuizgenError(
                f"{shown[:40]} is LaTeX outside maths, where the text is Markdown. {advice}",
                code="stray-latex",
                where=where,
            )
