"""Where a run's marks and mark book are, and the files that marking reads."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from quizgen.errors import QuizgenError
from quizgen.grading.entries import Source
from quizgen.markbook.book import BOOK, is_writable
from quizgen.markbook.by_hand import PointsRow, read_rows
from quizgen.sheet.store import RUN_FILE
from quizgen.tables.table import read_bytes

MARKS = "marks"
BY_HAND = "by-hand.csv"
RECORD = "marks.json"


@dataclass(frozen=True)
class File:
    called: str  # in messages
    data: bytes

    @classmethod
    def at(cls, path: str | Path) -> "File":
        return cls(str(path), read_bytes(Path(path)))

    @property
    def digest(self) -> str:
        return sha256(self.data).hexdigest()

    def rows(self) -> list[PointsRow]:
        return read_rows(self.data, self.called) if self.data else []

    def source(self, kind: Literal["file", "added", "points"], marker: str) -> Source:
        return Source(kind, Path(self.called).name, marker, self.digest)


def marks_folder(home: Path, out: str | Path | None) -> Path:
    return home / MARKS if out is None else Path(out)


def place_of_book(home: Path, folder: Path) -> Path:
    """The run's folder or, if that is read-only, the one for the results."""
    if folder.resolve() == home.resolve() or (not (folder / BOOK).exists() and is_writable(home)):
        return home
    if (folder / RUN_FILE).exists():
        raise QuizgenError(f"{folder} holds another run. Write to another folder.")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise QuizgenError(
            f"Cannot write to {folder}.",
            code="cannot-write",
            hint="Choose another place with --out.",
        )
    return folder


def by_hand_in(folder: Path) -> File:
    path = folder / BY_HAND
    return File.at(path) if path.is_file() else File(str(path), b"")


def record_in(folder: Path) -> dict[str, Any]:
    """What the last marking wrote about itself; nothing if that cannot be read."""
    with suppress(OSError, ValueError):
        record = json.loads((folder / RECORD).read_bytes())
        return record if isinstance(record, dict) else {}
    return {}
