"""A file that the teacher chose in the browser."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import request

from quizgen.errors import QuizgenError
from quizgen.system.safe_names import file_stem
from quizgen.tables.table import MAX_BYTES

MAX_UPLOAD = MAX_BYTES
TOO_LARGE = f"That file is over {MAX_UPLOAD // 10**6} MB. Keep only the rows and columns you need."


@dataclass(frozen=True)
class Upload:
    name: str  # safe as the name of a file
    data: bytes

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A private copy. Errors call it by its name, and not by its passing place."""
        with TemporaryDirectory(prefix="quizgen-") as folder:
            path = Path(folder, self.name)
            path.write_bytes(self.data)
            try:
                yield path
            except QuizgenError as error:
                raise error.reworded(lambda text: text.replace(str(path), self.name)) from None


def uploaded() -> Upload:
    """The request's body, under the name in its address."""
    return Upload(safe_name(request.args.get("name", "")), request.get_data())


def safe_name(name: str) -> str:
    """`name` itself if it is an ordinary one, so that sheet.toml finds the teacher's own copy."""
    ordinary = name.isprintable() and re.fullmatch(r'[\w(\[][^<>:"/\\|?*]*(?<![ .])', name)
    if not ordinary or len(name.encode()) > 150:
        return "upload"
    stem = name.partition(".")[0]
    is_device = stem.isascii() and stem.isalnum() and len(stem) < 5 and file_stem(stem) != stem
    return f"_{name}" if is_device else name  # such as con.csv, on Windows
