"""The names of the files that marking reads and writes, and a file that is brought in."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from quizgen.grading.entries import EntrySource, SourceKind
from quizgen.tables.table import read_bytes

# In a run's folder.
BOOK = "markbook.sqlite"
RESPONSES = "responses.csv"
MARKS = "marks"
# In a folder of marks.
BY_HAND = "by-hand.csv"
FEEDBACK = "feedback"
MARKS_JSON = "marks.json"
STAMP = ".book"  # the number of the book's last change when the folder was written
MANIFEST = ".manifest.json"  # the files that were written, and what the teacher's page shows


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

    def source(self, kind: SourceKind, marker: str) -> EntrySource:
        return EntrySource(kind, Path(self.called).name, marker, self.digest)


def by_hand_in(folder: Path) -> File:
    path = folder / BY_HAND
    return File.at(path) if path.is_file() else File(str(path), b"")
