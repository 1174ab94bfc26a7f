"""A page as a PDF, by Typst, which is quick and needs nothing from the system.

`writer` turns blocks into calls to templates/typst/, with `tables` and `lines` for what is in
them. `values` keeps users' text apart from code, and `compiler` runs Typst.
"""

from quizgen.render.page.blocks import Page
from quizgen.render.page.warnings import warn
from quizgen.render.typst.compiler import compiled, forget, lacking
from quizgen.render.typst.values import call
from quizgen.render.typst.writer import TypstWriter


def typst_pdf(page: Page) -> bytes:
    """Write a tagged PDF, with a link on each blank line and on each box that is scanned."""
    writer = TypstWriter(page)
    document = writer.document()
    for char in lacking(document):
        warn(f'No installed font has "{char}" (U+{ord(char):04X}), so it prints as an empty box.')
    data = compiled(document, writer.files, pdf_tags=page.tagged)
    forget()
    return data


def blank_pdf(paper: str, wording: str) -> bytes:
    """Write a PDF of one page that holds only `wording`."""
    return compiled(call("blank-page", paper, wording))
