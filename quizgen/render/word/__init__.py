"""A page as a Word document, with named styles, Word's own numbering and real equations."""

from quizgen.render.page.blocks import Page
from quizgen.render.word.body import write_blocks
from quizgen.render.word.package import Package
from quizgen.render.word.place import WordPosition
from quizgen.render.word.room import filled


def write_word(page: Page) -> bytes:
    package = Package(page)
    return package.saved(write_blocks(filled(page), WordPosition(package, page.width)))
