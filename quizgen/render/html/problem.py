"""One problem, for another page to show."""

from collections.abc import Mapping

from markupsafe import Markup

from quizgen.bank.notes import Mistake
from quizgen.bank.pictures import Picture
from quizgen.problem.model import Problem
from quizgen.render.html import body
from quizgen.render.page.blocks import Page
from quizgen.render.page.handout import asked
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.solving import solved


def problem_html(
    problem: Problem,
    mistakes: Mapping[str, Mistake],
    *,
    key: bool,
    pictures: Mapping[str, Picture] | None = None,
) -> Markup:
    """Write one unnumbered problem, or its key, for a page that has PROBLEM_STYLES."""
    settings = PageSettings(pictures=pictures or {})
    block = solved(problem, None, settings, mistakes) if key else asked(problem, None, settings)
    return body(Page(problem.title, (block,), ""))
