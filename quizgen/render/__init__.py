"""The table of formats. Each writer takes a page, and is imported when it is first used."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from quizgen.render.page.blocks import Page
from quizgen.render.page.warnings import warn
from quizgen.sheet.run import Format, PdfEngine


@dataclass(frozen=True)
class WrittenFile:
    data: bytes
    beside: dict[str, bytes] = field(default_factory=dict)  # files that it needs in its folder


def choose_engine(asked: PdfEngine | None = None, *, many: bool = False) -> PdfEngine:
    """Unless one is `asked` for: Typst for `many` different papers, or where Pango is missing."""
    if asked == "typst" or (many and not asked):
        return "typst"
    from quizgen.render.weasy.engine import has_pango, require_pdf

    if asked:
        require_pdf()
    return "weasyprint" if has_pango() else "typst"


def page_pdf(page: Page, engine: PdfEngine | None = None) -> bytes:
    """Any page as a tagged PDF, on any computer. Its blank lines and boxes are still links."""
    write = ENGINES[engine or choose_engine()]
    pdf = write(page)
    if page.compact and _page_count(pdf) == 3:  # smaller type may get it onto one leaf
        squeezed = write(replace(page, squeezed=True))
        return squeezed if _page_count(squeezed) < 3 else pdf
    return pdf


def _page_count(data: bytes) -> int:
    import pikepdf

    with pikepdf.open(io.BytesIO(data)) as pdf:
        return len(pdf.pages)


def _weasyprint(page: Page) -> bytes:
    from quizgen.render.weasy import weasy_pdf

    return weasy_pdf(page)


def _typst(page: Page) -> bytes:
    from quizgen.render.typst import typst_pdf

    return typst_pdf(page)


def _pdf(page: Page, engine: PdfEngine | None) -> WrittenFile:
    return WrittenFile(page_pdf(page, engine))


def _html(page: Page, _: PdfEngine | None) -> WrittenFile:
    from quizgen.render.html import html

    return WrittenFile(html(page).encode())


def _tex(page: Page, _: PdfEngine | None) -> WrittenFile:
    from quizgen.render.latex import write_latex

    files = write_latex(page)
    if files.unset:
        warn(
            "Some .tex files hold letters that pdflatex cannot set, such as Chinese or Arabic "
            "ones, and prints as numbers in boxes. To print them, name a font in the file and "
            "compile it with lualatex; see docs/editing.md."
        )
    return WrittenFile(files.source, files.pictures)


def _docx(page: Page, _: PdfEngine | None) -> WrittenFile:
    from quizgen.render.word import write_word

    return WrittenFile(write_word(page))


ENGINES: dict[PdfEngine, Callable[[Page], bytes]] = {"weasyprint": _weasyprint, "typst": _typst}

# By each file's suffix, in the order in which a run lists its files.
WRITERS: dict[Format, Callable[[Page, PdfEngine | None], WrittenFile]] = {
    "pdf": _pdf,
    "html": _html,
    "tex": _tex,
    "docx": _docx,
}
