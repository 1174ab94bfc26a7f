"""Feedback for the screen, in colour, and quick enough to write for a thousand students."""

import re
from functools import cache, lru_cache, partial

from markupsafe import Markup

from quizgen.assets import TEMPLATES
from quizgen.language import words
from quizgen.problem.model import Problem
from quizgen.render.html.target import HtmlTarget
from quizgen.reports.feedback import Feedback
from quizgen.templating import render

STYLES = ("maths-screen.css", "../marks/marks.css", "../marks/feedback.css", "../marks/screen.css")


def feedback_html(feedback: Feedback) -> str:
    """One small offline file. It uses the reader's fonts, as ours would be most of its size."""
    sheet = feedback.sheet
    medium = HtmlTarget(False, feedback.large_print, sheet.pictures)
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
        prose=partial(_prose, medium),
        verdict_line=_verdict_line,
    )
    return str(page)


@lru_cache(maxsize=4096)  # a class has many parts, and few different marks
def _verdict_line(
    name: str, verdict: str, points: str, score: float | None, out_of: float
) -> Markup:
    about = {"name": name, "verdict": verdict, "points": points, "score": score, "out_of": out_of}
    return render("marks/verdict.html", **about)


def _prose(medium: HtmlTarget, text: str, problem: Problem) -> Markup:
    return medium.inline(text, problem.figures) if "![" in text else _plain(medium, text)


@lru_cache(maxsize=2048)  # most of what a class's pages say is the same
def _plain(medium: HtmlTarget, text: str) -> Markup:
    return medium.inline(text)


@cache
def _styles() -> Markup:
    css = "".join((TEMPLATES / "css" / name).read_text(encoding="utf-8") for name in STYLES)
    return Markup(re.sub(r"@font-face \{.*?\}\s*|/\*.*?\*/\s*", "", css, flags=re.DOTALL))
