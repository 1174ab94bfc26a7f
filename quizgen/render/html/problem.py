"""One problem, for another page to show."""

from collections.abc import Mapping

from markupsafe import Markup

from quizgen.bank.notes import Mistake
from quizgen.bank.pictures import Picture
from quizgen.problem.model import Problem
from quizgen.render.html import body
from quizgen.render.page import key as keys
from quizgen.render.page.blocks import Page
from quizgen.render.page.handout import asked
from quizgen.render.page.settings import PageSettings


def problem_html(
    problem: Problem,
    mistakes: Mapping[str, Mistake],
    *,
    key: bool,
    pictures: Mapping[str, Picture] | None = None,
) -> Markup:
    """Write one unnumbered problem, or its key, for a page that has PROBLEM_STYLES."""
    setting = PageSettings(pictures=pictures or {})
    block = keys.solved(problem, None, setting, mistakes) if key else asked(problem, None, setting)
    return body(Page(problem.title, (block,), ""))
