"""A file that the teacher chose in the browser."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import request

from quizgen.markbook.files import File
from quizgen.system.safe_names import file_stem
from quizgen.web.messages import naming_files


def uploaded() -> File:
    """Return the request's body, under the name in its address."""
    return File(safe_name(request.args.get("name", "")), request.get_data())


@contextmanager
def on_disk(file: File) -> Iterator[Path]:
    """Yield a private copy. Errors call it by its name, and not by its temporary path."""
    with TemporaryDirectory(prefix="quizgen-") as folder:
        path = Path(folder, file.called)
        path.write_bytes(file.data)
        with naming_files(path):
            yield path


def safe_name(name: str) -> str:
    """Return a safe file name. An ordinary one stays, so that sheet.toml finds the original."""
    ordinary = name.isprintable() and re.fullmatch(r'[\w(\[][^<>:"/\\|?*]*(?<![ .])', name)
    if not ordinary or len(name.encode()) > 150:
        return "upload"
    stem = name.partition(".")[0]
    is_device = stem.isascii() and stem.isalnum() and len(stem) < 5 and file_stem(stem) != stem
    return f"_{name}" if is_device else name  # such as con.csv, on Windows
