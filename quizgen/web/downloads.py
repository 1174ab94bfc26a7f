"""A run's files as downloads: what to call each, and several as one zip."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from quizgen.errors import some_of
from quizgen.markbook.files import FEEDBACK, MARKS
from quizgen.online.page import ONLINE
from quizgen.printing.file_names import (
    MARKING_SHEET,
    PRINT_FILE,
    WHO_HAS_WHICH,
    owners,
    print_file_of,
)
from quizgen.printing.replacing import REPRINTS
from quizgen.sheet.run import Run

# By the name of each zip, the folder of the run that it holds.
ZIPS = {
    "handouts": "handouts",
    "solutions": "solutions",
    "feedback": f"{MARKS}/{FEEDBACK}",
    "feedback-drafts": "outbox/feedback",
    "papers-drafts": "outbox/papers",
    "with-answers": "",
}
PRACTICE = "practice.html"
CHUNK = 1 << 18


@dataclass(frozen=True)
class Download:
    """One thing, in each of its formats."""

    title: str
    files: tuple[str, ...]
    about: str = ""
    personal: bool = False  # one student's


def papers_in(run: Run, files: Iterable[str]) -> list[Download]:
    """Return `files` under the titles that a teacher knows them by, the most useful first."""
    left = dict.fromkeys(files)
    papers = []
    for paper in _known(run):
        if present := tuple(name for name in paper.files if name in left):
            papers.append(replace(paper, files=present))
            for name in present:
                del left[name]
    return papers + [Download(PurePosixPath(name).stem, (name,)) for name in left]


def reprinted_papers(run: Run, files: Iterable[str]) -> list[Download]:
    """Return the handouts that were printed in another size, each with that size as `about`."""
    by_size: dict[str, list[str]] = {}
    for top, size, *inside in (name.split("/") for name in files if "/" in name):
        if top == REPRINTS and inside[:1] == ["handouts"]:
            by_size.setdefault(size, []).append("/".join(inside))
    return [
        replace(
            paper,
            files=tuple(f"{REPRINTS}/{size}/{name}" for name in paper.files),
            about=f"{paper.about} · {size.replace('-', ' ')}",
        )
        for size, names in by_size.items()
        for paper in papers_in(run, names)
    ]


def _known(run: Run) -> Iterator[Download]:
    owned = owners(run)
    everyone = "The whole class" if run.students else "All papers"
    yield Download("Homework page", (ONLINE,), "post this one file for the whole class")
    yield Download(everyone, (PRINT_FILE,), "in one file, ready to print")
    for version in (version for version in run.versions if version.makeup):
        sitting = [student for student in run.students if student.version == version.label]
        files = sitting[0].handouts if len(sitting) == 1 else (print_file_of(version.label),)
        names = some_of([student.name for student in sitting], 3)
        yield Download(f"Make-up paper {version.label}", files, names)
    for student in run.students:
        yield Download(student.name, student.handouts, student.id, personal=True)
    for version in run.versions:
        if owner := owned.get(version.label):
            yield Download(owner.name, version.keys, version.code, personal=True)
            yield Download(owner.name, version.solutions, version.code, personal=True)
        else:
            which = f" {version.label}" if len(run.versions) > 1 else ""
            yield Download(f"Handout{which}", version.handouts, version.code)
            yield Download(f"Key{which}", version.keys, version.code)
            yield Download(f"Solutions{which}", version.solutions, version.code)
    sheets = (f"{MARKING_SHEET}.pdf", f"{MARKING_SHEET}.html")
    yield Download("Marking sheet", sheets, "the final answers alone")
    yield Download("Who has which paper", (WHO_HAS_WHICH,))


class _Pipe(io.RawIOBase):
    """Takes what a zip writes, until it is drained."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return len(data)

    def drain(self) -> bytes:
        held, self._held = bytes(self._held), bytearray()
        return held


def zipped(files: dict[str, Path]) -> Iterator[bytes]:
    """Yield a zip of `files` in pieces, so that it is never whole in memory or on disk."""
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for name, path in files.items():
            entry = ZipInfo.from_file(path, name, strict_timestamps=False)
            entry.compress_type = ZIP_DEFLATED
            with path.open("rb") as source, archive.open(entry, "w") as target:
                while chunk := source.read(CHUNK):
                    target.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()
