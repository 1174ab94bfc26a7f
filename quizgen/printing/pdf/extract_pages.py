"""Taking the pages out of PDFs, as chapters for the binder."""

import re
import zlib
from hashlib import sha256

from pikepdf import Array, Object, Page, Pdf, Stream

from quizgen.printing.pdf.binder import Chapter
from quizgen.printing.pdf.stamp import Overlay, as_artifact, marked

_TAG = re.compile(rb"/\w+\s*<<[^<>]*?/MCID\s+\d+[^<>]*?>>\s*BDC")
_SUBSET = re.compile(rb"/[A-Z]{6}\+")
_STRING_OR_REFERENCE = re.compile(rb"\((?:\\.|[^\\)])*\)|(\d+) (\d+) R\b")


class PageExtractor:
    """The pages of one PDF as pictures, which lose their tags, and chapters made of them."""

    def __init__(self, pdf: Pdf, names: Pdf | None = None) -> None:
        self._objects: dict[bytes, tuple[bytes, bytes]] = {}
        self._copied: dict[tuple[int, bytes], bytes] = {}  # by a PDF's `id`, and a reference in it
        self._pages = [
            (Array(page.mediabox).unparse(), self._form(pdf, page)) for page in pdf.pages
        ]
        self._names = [self._form(names, page) for page in names.pages] if names else []

    def chapter(self, bookmark: str, overlay: Overlay | None = None) -> Chapter:
        overlay = overlay or Overlay({}, b"", [b""] * len(self._pages))
        lines = overlay.stamp.items()
        names = b"".join(b"/%s %s" % (k.encode(), self._names[line.page]) for k, line in lines)
        pages: list[bytes] = []
        for (box, form), unread in zip(self._pages, overlay.unread, strict=True):
            read = (b"" if pages else overlay.named) + b"/page Do\n"
            drawing = self._packed(b"", marked(read, 0) + as_artifact(unread))
            resources = b"<</XObject<</page %s%s>>>>" % (form, names)
            pages.append(b"/MediaBox%s/Resources%s/Contents %s" % (box, resources, drawing))
        return Chapter(bookmark, tuple(pages), self._objects)

    def _form(self, pdf: Pdf, page: Page) -> bytes:
        contents = page.obj.Contents
        streams = contents.as_list() if isinstance(contents, Array) else [contents]
        drawing = _TAG.sub(b"/Span BMC", b"\n".join(stream.read_bytes() for stream in streams))
        given = Array(page.mediabox).unparse(), self._copy(pdf, page.obj.Resources.unparse())
        return self._packed(b"/Type/XObject/Subtype/Form/BBox%s/Resources %s" % given, drawing)

    def _packed(self, entries: bytes, data: bytes) -> bytes:
        data = zlib.compress(data)
        return self._stored(b"<<%s/Filter/FlateDecode/Length %d>>" % (entries, len(data)), data)

    def _stored(self, text: bytes, data: bytes | None = None) -> bytes:
        stream = b"" if data is None else b"\nstream\n%s\nendstream" % data
        digest = sha256(text + stream).hexdigest()[:24].encode()
        self._objects[digest] = text, stream
        return b"\0%s\0" % digest

    def _copy(self, pdf: Pdf, text: bytes) -> bytes:
        """Store the objects of `pdf` that `text` refers to, and return it with their digests."""

        def copied(found: re.Match[bytes]) -> bytes:
            if found[1] and (key := (id(pdf), found[0])) not in self._copied:
                self._copied[key] = self._object(pdf, pdf.get_object(int(found[1]), int(found[2])))
            return self._copied[key] if found[1] else found[0]

        return _STRING_OR_REFERENCE.sub(copied, text)

    def _object(self, pdf: Pdf, source: object) -> bytes:
        if not isinstance(source, Object):  # pikepdf gives a number as Python's own
            return Array([source]).unparse()[1:-1]
        if isinstance(source, Stream):
            entries = self._copy(pdf, source.stream_dict.unparse())
            return self._stored(entries, source.read_raw_bytes())
        return self._stored(_named_apart(self._copy(pdf, source.unparse(resolved=True)), source))


def _named_apart(text: bytes, font: Object) -> bytes:
    """Give each subset of a font a name of its own: a printer may take one for another."""
    if not _SUBSET.search(text):
        return text
    font = font.DescendantFonts[0] if "/DescendantFonts" in font else font
    font = font.get("/FontDescriptor", font)
    if (file := font.get("/FontFile2", font.get("/FontFile3"))) is None:
        return text
    tag = bytes(65 + byte % 26 for byte in sha256(file.read_raw_bytes()).digest()[:6])
    return _SUBSET.sub(b"/%s+" % tag, text)
