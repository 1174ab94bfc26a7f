"""Reading and checking the arguments that several jobs take."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from quizgen.errors import QuizgenError, cannot_write


def as_list(given: object) -> list[Any]:
    """Return one thing or several as a list. A lone name does not stand for its letters."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


def check_destination(
    path: Path, kind: str, suffixes: Sequence[str], signature: str, force: bool
) -> None:
    """Refuse a place for a `kind` of file, if it has the wrong name or holds something else."""
    suffix = suffixes[0]
    try:
        if path.is_dir():
            raise QuizgenError(f"{path} is a folder. Name a file, such as {path / 'quiz'}{suffix}.")
        if path.suffix.lower() not in suffixes:
            raise QuizgenError(f"{path} has the wrong type. End its name in {suffix}.")
        if path.exists() and not force and not _is_signed(path, signature.encode()):
            raise QuizgenError(
                f"{path} is not a quizgen {kind}, so it was left alone.",
                code="not-ours",
                hint="Choose another name with --out, or replace it with --force.",
            )
    except OSError as error:
        raise cannot_write(path, error) from None


def _is_signed(path: Path, signature: bytes) -> bool:
    """Whether a file has `signature` near its start or, as a zip's comment, at its end."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(500)
        file.seek(max(0, path.stat().st_size - len(signature)))
        return signature in start or signature == file.read()
