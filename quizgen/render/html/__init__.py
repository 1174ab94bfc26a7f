"""A page as HTML: for the screen, or for WeasyPrint to print."""

from collections.abc import Sequence

from markupsafe import Markup

from quizgen.render.html.target import HtmlTarget
from quizgen.render.page.blocks import Page
from quizgen.templating import render, stylesheets

# The files of templates/css/ that `body` needs around it on another page.
PROBLEM_STYLES = ("maths-screen.css", "problem.css", "problem-screen.css")


def html(page: Page, bodies: Sequence[Markup] = (), *, on_paper: bool = False) -> str:
    """Write one offline file. A long page can be written in pieces, given here as `bodies`."""
    css = "" if on_paper else stylesheets(*styles(page, on_paper=False))
    bodies = bodies or [body(page, on_paper=on_paper)]
    return str(render("pages/page.html", page=page, css=css, bodies=bodies))


def body(page: Page, *, on_paper: bool = False) -> Markup:
    return HtmlTarget(on_paper, page.large_print, links=on_paper and page.scan).write(page.blocks)


def styles(page: Page, *, on_paper: bool) -> tuple[str, ...]:
    """Return the files of templates/css/ that the page needs."""
    screen = ("maths-screen", "problem", "page", "problem-screen", "page-screen")
    always = ("maths-print", "problem", "page") if on_paper else screen
    extra = {"large-print": page.large_print, "compact": page.compact}
    extra["marking-sheet"] = page.landscape
    return tuple(f"{name}.css" for name in (*always, *filter(extra.get, extra)))
