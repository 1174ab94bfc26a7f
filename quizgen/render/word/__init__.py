"""A page as a Word document, with named styles, Word's own numbering and real equations."""

from quizgen.render.estimates import measures, numbering
from quizgen.render.page import blocks

__all__ = ["write_word"]


def write_word(page: blocks.Page) -> bytes:
    from quizgen.render.word.body import written
    from quizgen.render.word.package import Package
    from quizgen.render.word.place import WordPosition
    from quizgen.render.word.room import filled

    package = Package(page)
    body = written(filled(page), WordPosition(package, measures.page_room(page)))
    return package.saved(body, full_labels=numbering.has_full_labels(page))
