"""The table of formats. Each writer takes a `Page`, and is imported when it is first used."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from quizgen.errors import QuizgenError
from quizgen.render.page.blocks import Page
from quizgen.sheet.run import Format, PdfEngine


@dataclass(frozen=True)
class WrittenFile:
    data: bytes
    beside: dict[str, bytes] = field(default_factory=dict)  # files that it needs in its folder


def choose_engine(asked: PdfEngine | None = None, *, many: bool = False) -> PdfEngine:
    """Return the engine `asked` for, or else Typst for `many` papers or where Pango is missing."""
    if asked == "typst" or (many and not asked):
        return "typst"
    from quizgen.render.weasy.engine import NO_PANGO, has_pango

    if has_pango():
        return "weasyprint"
    if asked:
        raise QuizgenError(NO_PANGO)
    return "typst"


def page_pdf(page: Page, engine: PdfEngine | None = None) -> bytes:
    """Write any page as a tagged PDF. Its blank lines and boxes are still links."""
    if (engine or choose_engine()) == "typst":
        from quizgen.render.typst import typst_pdf as write_pdf
    else:
        from quizgen.render.weasy import weasy_pdf as write_pdf
    pdf = write_pdf(page)
    if page.compact and _page_count(pdf) == 3:  # smaller type may get it onto one leaf
        squeezed = write_pdf(replace(page, squeezed=True))
        return squeezed if _page_count(squeezed) < 3 else pdf
    return pdf


def _page_count(data: bytes) -> int:
    import pikepdf

    with pikepdf.open(io.BytesIO(data)) as pdf:
        return len(pdf.pages)


def _html(page: Page, _: PdfEngine | None) -> WrittenFile:
    from quizgen.render.html import html

    return WrittenFile(html(page).encode())


def _tex(page: Page, _: PdfEngine | None) -> WrittenFile:
    from quizgen.render.latex import write_latex

    return WrittenFile(*write_latex(page))


def _docx(page: Page, _: PdfEngine | None) -> WrittenFile:
    from quizgen.render.word import write_word

    return WrittenFile(write_word(page))


# By each file's suffix, in the order in which a run lists its files.
WRITERS: dict[Format, Callable[[Page, PdfEngine | None], WrittenFile]] = {
    "pdf": lambda page, engine: WrittenFile(page_pdf(page, engine)),
    "html": _html,
    "tex": _tex,
    "docx": _docx,
}
