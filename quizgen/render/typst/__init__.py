"""A page as a PDF, by Typst, which is quick and needs nothing from the system.

`writer` turns blocks into calls to templates/typst/, with `tables` and `lines` for what is in
them. `values` keeps users' text apart from code, and `compiler` runs Typst.
"""

from quizgen.render.page.blocks import Page
from quizgen.render.page.warnings import warn
from quizgen.render.typst.compiler import compiled, forget, lacking
from quizgen.render.typst.values import call
from quizgen.render.typst.writer import Writer


def typst_pdf(page: Page) -> bytes:
    """A tagged PDF, with a link on each blank line and, if it is to be scanned, on each box."""
    writer = Writer(page)
    document = writer.document()
    for char in lacking(document):
        warn(f'No installed font has "{char}" (U+{ord(char):04X}), so it prints as an empty box.')
    data = compiled(document, writer.files)
    forget()
    return data


def blank_pdf(paper: str, wording: str) -> bytes:
    """One page, which says only that."""
    return compiled(call("blank-page", paper, wording))
