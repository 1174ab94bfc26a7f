"""Stamping a student's name and id, and the scanner's marks, on a finished PDF."""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, NumberTree, Object, Page, Pdf

from quizgen.printing.pdf.places import Places
from quizgen.render.page.warnings import warn
from quizgen.render.typst.compiler import compiled, lacking
from quizgen.render.typst.values import call
from quizgen.sheet.layout import MM, PageCode, Rect, black_rects
from quizgen.sheet.run import Student

SIZE = 11  # points, before a text is scaled to its place
MARGIN = 30  # points on each side of a text's baseline, which its letters may reach into

TEXT_WIDTH = 170 * MM  # of every portrait page
LARGE = 18  # points
SMALL = 9
_HEADER_DROP = 11 * MM  # from the top of the page to the header's baseline
_CLEARANCE = 3  # points between a text and its blank line, below it and at either end


class Line(NamedTuple):
    """A text, and where it is in a PDF of names."""

    text: str
    page: int
    width: float  # in points


Stamp = dict[str, Line]  # a student's name, and any other id, by the blank line that each goes on


class Overlay(NamedTuple):
    """What is drawn over one copy of a handout, as PDF operators."""

    stamp: Stamp
    named: bytes  # on the first page, and read out as `text`
    unread: list[bytes]  # for each page: the running name, and the scanner's marks

    @property
    def text(self) -> str:
        return ", ".join(line.text for line in self.stamp.values())


def opened(data: bytes) -> Pdf:
    return pikepdf.open(io.BytesIO(data), inherit_page_attributes=False)


def saved(pdf: Pdf) -> bytes:
    """The same PDF always gives the same bytes."""
    file = io.BytesIO()
    pdf.save(
        file,
        deterministic_id=True,
        object_stream_mode=pikepdf.ObjectStreamMode.generate,
        stream_decode_level=pikepdf.StreamDecodeLevel.none,
        fix_metadata_version=False,
    )
    return file.getvalue()


def stamps_for(students: Sequence[Student]) -> tuple[Pdf, list[Stamp]]:
    """Set each name and id on a page of a PDF, by Typst and so in any script, for a stamp each."""
    if not students:
        return Pdf.new(), []
    texts = [_one_line(text) for student in students for text in (student.name, student.id)]
    pdf = opened(compiled(call("names", list(texts), SIZE, MARGIN), pdf_tags=False))
    widths = [float(page.mediabox[2]) - 2 * MARGIN for page in pdf.pages]
    lines = [Line(text, page, widths[page]) for page, text in enumerate(texts)]
    stamps = []
    for name, id in zip(lines[::2], lines[1::2], strict=True):
        stamps.append({"name-line": name} | ({"id-line": id} if id.text != name.text else {}))
        if lacking(f"{name.text} {id.text}"):
            warn(
                f"No installed font has all the characters of {name.text} (id {id.text}), so it "
                "is misprinted. Install a font for that script, such as Noto, and reprint."
            )
    return pdf, stamps


def _one_line(text: str) -> str:
    """The text without line breaks or control characters, and with its accents composed."""
    return unicodedata.normalize("NFC", re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip())


def overlay(places: Places, stamp: Stamp, codes: Sequence[PageCode], large_print: bool) -> Overlay:
    """`codes` has one for each page, or none for a paper that is not to be scanned."""
    pages = [b""] * places.blank.pages
    if stamp:
        header = _header(places, stamp, LARGE if large_print else SMALL)
        filled = [b""] * len(pages)
        for blank, line in stamp.items():
            page, (left, _, right, bottom) = places.lines[blank]
            scale = _fitted(line, LARGE if large_print else SIZE, right - left - 2 * _CLEARANCE)
            y = places.blank.height - bottom + _CLEARANCE
            filled[page - 1] += _draw(blank, left + _CLEARANCE, y, scale)
        pages = [drawing or header for drawing in filled]
    named, pages[0] = pages[0], b""
    for index, code in enumerate(codes):
        pages[index] += _marks(code, places.blank.width, places.blank.height)
    return Overlay(stamp, named, pages)


def _header(places: Places, stamp: Stamp, size: float) -> bytes:
    """The name on the left of the top margin, and the id on its right."""
    left, y = (places.blank.width - TEXT_WIDTH) / 2, places.blank.height - _HEADER_DROP
    drawing = _draw("name-line", left, y, _fitted(stamp["name-line"], size, 0.62 * TEXT_WIDTH))
    if id := stamp.get("id-line"):
        scale = _fitted(id, size, 0.35 * TEXT_WIDTH)
        drawing += _draw("id-line", left + TEXT_WIDTH - scale * id.width, y, scale)
    return drawing


def _marks(code: PageCode, width: float, height: float) -> bytes:
    path = b"".join([_rectangle(rect, height) for rect in black_rects(code, width, height)])
    return b"q 0 g\n%sf Q\n" % path


@lru_cache(maxsize=8192)  # a QR code's runs of black are the same few thousand on every page
def _rectangle(rect: Rect, height: float) -> bytes:
    left, top, right, bottom = rect
    return b"%.2f %.2f %.2f %.2f re\n" % (left, height - bottom, right - left, bottom - top)


def _fitted(line: Line, size: float, room: float) -> float:
    return min(size / SIZE, room / max(line.width, 1))


def _draw(name: str, x: float, y: float, scale: float) -> bytes:
    x, y = x - scale * MARGIN, y - scale * MARGIN
    return f"q {scale:.5f} 0 0 {scale:.5f} {x:.2f} {y:.2f} cm /{name} Do Q\n".encode()


def stamped(pdf: Pdf, overlays: Sequence[Overlay], names: Pdf) -> Iterator[bytes]:
    """A tagged copy of `pdf` for each overlay. Those with a name, from `names`, must come last."""
    pages = list(pdf.pages)
    drawings = [pdf.make_stream(b"") for _ in pages]
    push, pop = pdf.make_stream(b"q\n"), pdf.make_stream(b"\nQ\n")
    for page, drawing in zip(pages, drawings, strict=True):
        page.contents_add(push, prepend=True)
        page.contents_add(pop)
        page.contents_add(drawing)
        if "/XObject" not in page.obj.Resources:
            page.obj.Resources.XObject = Dictionary()
    pictures = [page.obj.Resources.XObject for page in pages]
    tag, mark = None, 0
    for overlay in overlays:
        written = [as_artifact(unread) for unread in overlay.unread]
        if overlay.stamp:
            forms = {
                f"/{blank}": pdf.copy_foreign(names.pages[line.page].as_form_xobject())
                for blank, line in overlay.stamp.items()
            }
            for known in pictures:
                if "/id-line" in known:
                    del known["/id-line"]
                for name, form in forms.items():
                    known[name] = form
            if tag is None:
                tag, mark = _new_tag(pdf, pages[0])
            tag.ActualText = overlay.text
            written[0] += marked(overlay.named, mark)
        for drawing, operators in zip(drawings, written, strict=True):
            drawing.write(operators)
        yield saved(pdf)


def marked(drawing: bytes, mark: int) -> bytes:
    """A drawing as the content of the tag that holds `mark`."""
    return b"/P <</MCID %d>> BDC\n%sEMC\n" % (mark, drawing)


def as_artifact(drawing: bytes) -> bytes:
    """A drawing that a screen reader passes over."""
    return b"/Artifact BMC\n%sEMC\n" % drawing if drawing else b""


def _new_tag(pdf: Pdf, page: Page) -> tuple[Object, int]:
    """A paragraph on `page` that is read before all else, and the number that marks its content."""
    root = pdf.Root.StructTreeRoot
    document = root.K[0] if isinstance(root.K, Array) else root.K
    tags = NumberTree(root.ParentTree)[int(page.obj.StructParents)]
    mark = len(tags)
    tag = pdf.make_indirect(
        Dictionary(Type=Name.StructElem, S=Name.P, P=document, Pg=page.obj, K=mark)
    )
    tags.append(tag)
    others = document.K.as_list() if isinstance(document.K, Array) else [document.K]
    document.K = Array([tag, *others])
    return tag, mark
