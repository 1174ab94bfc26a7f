"""Students' names and ids, set in type by Typst, so in any script and on any computer."""

import re
import unicodedata
from collections.abc import Sequence

from pikepdf import Pdf

from quizgen.printing.pdf.chapter import Line, Stamp
from quizgen.printing.pdf.objects import opened
from quizgen.render.page.warnings import warn
from quizgen.render.typst.compiler import compiled, lacking
from quizgen.render.typst.values import call
from quizgen.sheet.run import Student

SIZE = 11  # points, before a text is scaled to its place
MARGIN = 30  # points on each side of a text's baseline, which its letters may reach into


def stamps_for(students: Sequence[Student]) -> tuple[Pdf, list[Stamp]]:
    """A PDF with a page for each name and each id, and a stamp for each student."""
    if not students:
        return Pdf.new(), []
    texts = [_one_line(text) for student in students for text in (student.name, student.id)]
    pdf = opened(compiled(call("names", list(texts), SIZE, MARGIN), pdf_tags=False))
    widths = [float(page.mediabox[2]) - 2 * MARGIN for page in pdf.pages]
    lines = [Line(text, page, widths[page]) for page, text in enumerate(texts)]
    stamps = [Stamp(*lines[n : n + 2]) for n in range(0, len(lines), 2)]
    for stamp in stamps:
        if lacking(stamp.text):
            warn(
                f"No installed font has all the characters of {stamp.name.text} (id "
                f"{stamp.id.text}), so it is misprinted. Install a font for that script, such as "
                "Noto, and reprint."
            )
    return pdf, stamps


def _one_line(text: str) -> str:
    """The text without line breaks or control characters, and with its accents composed."""
    return unicodedata.normalize("NFC", re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip())
