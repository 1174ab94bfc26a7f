"""A handout or a key, built and written in one call."""

from quizgen.render.html import html
from quizgen.render.html.target import HtmlTarget
from quizgen.render.page.handout import handout
from quizgen.render.page.key import key
from quizgen.render.page.settings import PageSettings
from quizgen.render.weasy import weasy_pdf


def handout_html(sheet, version, student=None):
    return html(handout(sheet, version, student))


def key_html(sheet, version):
    return html(key(sheet, version))


def handout_pdf(sheet, version):
    return weasy_pdf(handout(sheet, version))


def key_pdf(sheet, version):
    return weasy_pdf(key(sheet, version))


class Unbounded(HtmlTarget):
    """Writes for paper that is wide and tall enough for any formula."""

    settings = PageSettings(scrolls=True)


typeset = Unbounded(on_paper=True).maths
mathml = HtmlTarget(on_paper=False).maths
