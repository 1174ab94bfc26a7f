"""Refusing LaTeX outside maths, which a paper would print as it is typed."""

import re

from quizgen.bank.source import Source
from quizgen.errors import QuizgenError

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


def refuse_stray_latex(text: str, where: str | Source) -> None:
    """Raise QuizgenError at the first command outside maths, with its line if `where` is a file."""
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
