"""Keeping a generated file that a person has changed, when a new one takes its place."""

import hashlib
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

DIGESTS = ".written.json"  # in a folder: the SHA-256 of each file, as quizgen wrote it
# Where no digest was recorded, a file of these types that differs from the new one may be edited.
_EDITABLE = (".csv", ".docx", ".tex", ".toml", ".xml", ".zip")


def as_record(files: Mapping[str, bytes]) -> bytes:
    """Return the content of DIGESTS for files that were written before there was such a record."""
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    return json.dumps(digests).encode()


def copies_of_edited(folder: Path, old: Collection[Path], new: Path) -> dict[Path, Path]:
    """Return a free name, such as handout-A.edited-2.tex, for each file that a person changed.

    Those are the files `old` in `folder` that are neither as they were written, nor as in `new`.
    """
    written, copies = _read_digests(folder), {}
    for name in sorted(old):
        recorded = written.get(name.as_posix())
        if recorded or name.suffix in _EDITABLE:
            now = _digest(folder / name)
            if now != recorded and not ((new / name).is_file() and now == _digest(new / name)):
                stems = (f"{name.stem}.edited{f'-{n}' if n > 1 else ''}" for n in count(1))
                names = map(name.with_stem, stems)
                copies[name] = next(free for free in names if not (folder / free).exists())
    return copies


def write_digests(folder: Path, old: Collection[Path], new: Path) -> None:
    """Put into `new` the record that `folder` needs once `new` has replaced the files `old`."""
    gone = {name.as_posix() for name in old}
    digests = {name: digest for name, digest in _read_digests(folder).items() if name not in gone}
    files = (path for path in new.rglob("*") if path.is_file())
    digests |= {path.relative_to(new).as_posix(): _digest(path) for path in files}
    (new / DIGESTS).write_text(json.dumps(digests, indent=0, sort_keys=True), "utf-8")


def _read_digests(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / DIGESTS).read_bytes()))
    return {}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
