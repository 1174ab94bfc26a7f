"""Feedback for the screen, in colour, and quick enough to write for a thousand students."""

import re
from collections.abc import Hashable
from functools import cache, lru_cache

from markupsafe import Markup

from quizgen.assets import TEMPLATES
from quizgen.language import words
from quizgen.problem.model import Problem
from quizgen.render.html.target import HtmlTarget
from quizgen.reports.feedback import Feedback
from quizgen.templating import render

STYLES = ("maths-screen.css", "../marks/marks.css", "../marks/feedback.css", "../marks/screen.css")


def feedback_html(feedback: Feedback, remembered: dict[Hashable, Markup] | None = None) -> str:
    """Return one small offline page. It has no fonts, as they would be most of its size.

    Most of what one run's pages say is the same, so their prose is kept in `remembered`.
    """
    sheet, typeset = feedback.sheet, {} if remembered is None else remembered
    medium = HtmlTarget(False, feedback.large_print, sheet.pictures)

    def prose(text: str, problem: Problem) -> Markup:
        key = text, medium.large_print, id(problem) if "![" in text else None  # for its figures
        if key not in typeset:
            typeset[key] = medium.inline(text, problem.figures)
        return typeset[key]

    legend = words(sheet.language).gettext("An entry that is underlined is not right.")
    page = render(
        "marks/feedback.html",
        feedback=feedback,
        sheet=sheet,
        title=feedback.title,
        language=sheet.language,
        legend=legend if feedback.has_wrong_entries else "",
        medium=medium,
        css=_styles(),
        prose=prose,
        verdict_line=_verdict_line,
    )
    return str(page)


@lru_cache(maxsize=4096)  # a class has many parts, and few different marks
def _verdict_line(
    name: str, verdict: str, points: str, score: float | None, out_of: float
) -> Markup:
    about = {"name": name, "verdict": verdict, "points": points, "score": score, "out_of": out_of}
    return render("marks/verdict.html", **about)


@cache
def _styles() -> Markup:
    css = "".join((TEMPLATES / "css" / name).read_text(encoding="utf-8") for name in STYLES)
    return Markup(re.sub(r"@font-face \{.*?\}\s*|/\*.*?\*/\s*", "", css, flags=re.DOTALL))
