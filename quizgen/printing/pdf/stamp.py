"""Putting an overlay on a finished PDF, whose tags are kept."""

from collections.abc import Iterator, Sequence

from pikepdf import Array, Dictionary, Name, NumberTree, Object, Page, Pdf

from quizgen.printing.pdf.objects import saved
from quizgen.printing.pdf.overlay import Overlay


def stamped(pdf: Pdf, overlays: Sequence[Overlay], names: Pdf) -> Iterator[bytes]:
    """A copy of `pdf` for each overlay. Those with a name, from `names`, must come last."""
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
