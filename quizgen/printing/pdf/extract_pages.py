"""Taking the pages out of PDFs, as chapters for the binder."""

import re
import zlib
from hashlib import sha256
from typing import Any

from pikepdf import Array, Dictionary, Name, Object, Page, Pdf, Stream

from quizgen.printing.pdf.chapter import Chapter, Overlay
from quizgen.printing.pdf.stamp import as_artifact, marked

_TAG = re.compile(rb"/\w+\s*<<[^<>]*?/MCID\s+\d+[^<>]*?>>\s*BDC")
_SUBSET = re.compile(rb"/[A-Z]{6}\+")

_Known = dict[tuple[int, int], bytes]  # how to refer to each object of one PDF that has been copied


class PageExtractor:
    """The pages of one PDF as pictures, which lose their tags, and chapters made of them."""

    def __init__(self, pdf: Pdf, names: Pdf | None = None) -> None:
        self._objects: dict[bytes, tuple[bytes, bytes]] = {}
        known: _Known = {}
        self._pages = [(Array(p.mediabox).unparse(), self._form(p, known)) for p in pdf.pages]
        known = {}
        self._names = [self._form(page, known) for page in names.pages] if names else []

    def chapter(self, bookmark: str, overlay: Overlay | None = None) -> Chapter:
        overlay = overlay or Overlay(unread=(b"",) * len(self._pages))
        lines = overlay.stamp.lines.items() if overlay.stamp else ()
        names = b"".join(b"/%s %s" % (k.encode(), self._names[line.page]) for k, line in lines)
        pages: list[bytes] = []
        for (box, form), unread in zip(self._pages, overlay.unread, strict=True):
            read = (b"" if pages else overlay.named) + b"/page Do\n"
            drawing = self._packed(b"", marked(read, 0) + as_artifact(unread))
            resources = b"<</XObject<</page %s%s>>>>" % (form, names)
            pages.append(b"/MediaBox%s/Resources%s/Contents %s" % (box, resources, drawing))
        return Chapter(bookmark, tuple(pages), self._objects)

    def _form(self, page: Page, known: _Known) -> bytes:
        contents = page.obj.Contents
        streams = contents.as_list() if isinstance(contents, Array) else [contents]
        drawing = _TAG.sub(b"/Span BMC", b"\n".join(stream.read_bytes() for stream in streams))
        given = Array(page.mediabox).unparse(), self._copy(page.obj.Resources, known)
        return self._packed(b"/Type/XObject/Subtype/Form/BBox%s/Resources %s" % given, drawing)

    def _packed(self, entries: bytes, data: bytes) -> bytes:
        return self._stream(entries + b"/Filter/FlateDecode", zlib.compress(data))

    def _stream(self, entries: bytes, data: bytes) -> bytes:
        text = b"<<%s/Length %d>>" % (entries, len(data))
        return self._stored(text, b"\nstream\n%s\nendstream" % data)

    def _stored(self, text: bytes, stream: bytes = b"") -> bytes:
        digest = sha256(text + stream).hexdigest()[:24].encode()
        self._objects[digest] = text, stream
        return b"\0%s\0" % digest

    def _copy(self, source: Any, known: _Known) -> bytes:
        if not isinstance(source, Object):
            return Array([source]).unparse()[1:-1]
        if not source.is_indirect:
            return self._direct(source, known)
        if source.objgen not in known:
            if isinstance(source, Stream):
                entries = self._entries(source.stream_dict, known, without="/Length")
                known[source.objgen] = self._stream(entries, source.read_raw_bytes())
            else:
                known[source.objgen] = self._stored(self._direct(source, known))
        return known[source.objgen]

    def _direct(self, source: Object, known: _Known) -> bytes:
        text = source.unparse(resolved=True)
        if b" 0 R" in text and isinstance(source, Array):
            return b"[%s]" % b" ".join(self._copy(item, known) for item in source.as_list())
        if b" 0 R" in text and isinstance(source, Dictionary):
            return _named_apart(b"<<%s>>" % self._entries(source, known), source)
        return text

    def _entries(self, source: Object, known: _Known, without: str = "") -> bytes:
        kept = sorted(key for key in source.keys() if key != without)  # noqa: SIM118
        return b"".join(b"%s %s" % (Name(k).unparse(), self._copy(source[k], known)) for k in kept)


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
