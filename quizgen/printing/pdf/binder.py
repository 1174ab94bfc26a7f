"""Joining chapters into one PDF, with a bookmark for each.

The file is written as the chapters come, since pikepdf would hold a fifth of a megabyte for each
paper until the last. What they share is stored once. Each page is tagged as one paragraph: the full
tags of a thousand papers would be millions of objects.
"""

import io
import re
from array import array
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

_REFERENCE = re.compile(rb"\0(\w+)\0")
_CATALOGUE, _PAGES, _OUTLINE, _TAGS, _DOCUMENT, _INFO = range(1, 7)  # objects' numbers


class Chapter(NamedTuple):
    """One of the documents that are joined into one PDF.

    Its objects are written in PDF's own syntax, but one refers to another by a digest of its
    content, between two zero bytes. So what chapters share has one name, whoever made them.
    """

    bookmark: str
    pages: tuple[bytes, ...]  # the entries of each page's dictionary
    objects: dict[bytes, tuple[bytes, bytes]]  # by digest: the object, and its stream if it has one


class Binder:
    def __init__(self, file: BinaryIO, title: str, language: str = "en") -> None:
        self._file, self._title, self._language = file, title, language
        self._offsets = array("Q", [0] * _INFO)  # of each object in the file
        self._numbers: dict[bytes, int] = {}  # of each object, by its digest
        self._chapters: dict[int, tuple[str, int, list[int]]] = {}  # bookmark, tag and pages
        self._tags: list[int] = []  # of each page, in the order in which they came
        file.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def add(self, place: int, chapter: Chapter, padding: Chapter | None = None) -> None:
        """Chapters may come in any order. `padding` follows one with an odd number of pages."""
        leaves = [self._resolved(page, chapter) for page in chapter.pages]
        if padding and len(leaves) % 2:
            leaves.append(self._resolved(padding.pages[0], padding))
        part, pages, first = self._new(), [], len(self._tags)
        for leaf in leaves:
            page, tag = self._new(), self._new()
            given = _PAGES, leaf, len(self._tags)
            self._write(page, b"<</Type/Page/Parent %d 0 R%s/StructParents %d>>" % given)
            self._write(tag, b"<</S/P/P %d 0 R/Pg %d 0 R/K 0>>" % (part, page))
            pages.append(page)
            self._tags.append(tag)
        inside = _DOCUMENT, _text(chapter.bookmark), _list(self._tags[first:])
        self._write(part, b"<</S/Part/P %d 0 R/T%s/K%s>>" % inside)
        self._chapters[place] = chapter.bookmark, part, pages

    def finish(self) -> None:
        chapters = [self._chapters[place] for place in sorted(self._chapters)]
        pages = [page for _, _, own in chapters for page in own]
        self._write(_PAGES, b"<</Type/Pages/Count %d/Kids%s>>" % (len(pages), _list(pages)))
        self._outline([(bookmark, own[0]) for bookmark, _, own in chapters])
        parts = _list(part for _, part, _ in chapters)
        self._write(_DOCUMENT, b"<</S/Document/P %d 0 R/K%s>>" % (_TAGS, parts))
        by_page = b"\n".join(b"%d[%d 0 R]" % pair for pair in enumerate(self._tags))
        tags = b"<</Type/StructTreeRoot/K %d 0 R/ParentTree<</Nums[%s]>>>>" % (_DOCUMENT, by_page)
        self._write(_TAGS, tags)
        self._write(_INFO, b"<</Title%s>>" % _text(self._title))
        self._write(
            _CATALOGUE,
            b"<</Type/Catalog/Pages %d 0 R/Outlines %d 0 R/StructTreeRoot %d 0 R/Lang%s"
            b"/MarkInfo<</Marked true>>/ViewerPreferences<</DisplayDocTitle true>>"
            b"/PageMode/UseOutlines>>" % (_PAGES, _OUTLINE, _TAGS, _text(self._language)),
        )
        start, size = self._file.tell(), len(self._offsets) + 1
        self._file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self._file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets)
        self._file.write(
            b"trailer\n<</Size %d/Root %d 0 R/Info %d 0 R>>\nstartxref\n%d\n%%%%EOF\n"
            % (size, _CATALOGUE, _INFO, start)
        )

    def _outline(self, bookmarks: list[tuple[str, int]]) -> None:
        items = [self._new() for _ in bookmarks]
        for item, (bookmark, page) in zip(items, bookmarks, strict=True):
            links = b"/Prev %d 0 R" % (item - 1) if item > items[0] else b""
            links += b"/Next %d 0 R" % (item + 1) if item < items[-1] else b""
            given = _text(bookmark), _OUTLINE, links, page
            self._write(item, b"<</Title%s/Parent %d 0 R%s/Dest[%d 0 R/Fit]>>" % given)
        ends = items[0], items[-1], len(items)
        self._write(_OUTLINE, b"<</Type/Outlines/First %d 0 R/Last %d 0 R/Count %d>>" % ends)

    def _resolved(self, text: bytes, chapter: Chapter) -> bytes:
        """The text with a number for each digest. The objects that are new are written."""

        def reference(found: re.Match[bytes]) -> bytes:
            if found[1] not in self._numbers:
                self._numbers[found[1]] = number = self._new()
                entries, stream = chapter.objects[found[1]]
                self._write(number, self._resolved(entries, chapter) + stream)
            return b"%d 0 R" % self._numbers[found[1]]

        return _REFERENCE.sub(reference, text)

    def _new(self) -> int:
        self._offsets.append(0)
        return len(self._offsets)

    def _write(self, number: int, text: bytes) -> None:
        self._offsets[number - 1] = self._file.tell()
        self._file.write(b"%d 0 obj\n%s\nendobj\n" % (number, text))


def bound_alone(chapter: Chapter) -> bytes:
    binder = Binder(file := io.BytesIO(), chapter.bookmark)
    binder.add(0, chapter)
    binder.finish()
    return file.getvalue()


def _text(text: str) -> bytes:
    """A PDF string in hexadecimal, so that no character of it is syntax."""
    return b"<%s>" % f"\ufeff{text}".encode("utf-16-be", "replace").hex().encode()


def _list(numbers: Iterable[int]) -> bytes:
    return b"[%s]" % b"\n".join(b"%d 0 R" % number for number in numbers)
