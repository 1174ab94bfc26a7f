"""Writing files all or nothing, and never over a file that is not ours.

A job that is killed outright cannot undo its work. Each file is then either the old one or the new
one, and the next job in that folder clears up.
"""

import errno
import json
import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from itertools import count
from pathlib import Path
from unicodedata import normalize

from quizgen.errors import Message, QuizgenError, cannot_write, some_of
from quizgen.system import edits
from quizgen.system.interrupts import uninterrupted

OUTPUT = Path("output")

_SCRATCH = ".unfinished-"  # starts the name of a scratch folder, and of the lock that guards it
_JOURNAL = "journal.json"  # in a scratch folder: the files that are about to change
_IN_USE = (32, 33)  # Windows' errors for a file that another program has open


def new_folder(name: str, parent: Path = OUTPUT) -> Path:
    """Return a path such as output/2026-09-14-midterm that nothing has yet."""
    return unused(_dated(name, parent))


def unused(path: Path) -> Path:
    """Return `path`, or else the first of path-2, path-3, … that does not exist."""
    return next(candidate for candidate in _numbered(path) if not candidate.exists())


def relative_path(path: Path, folder: Path) -> Path:
    """Return `path` as seen from `folder`, so that it holds when the two are moved together."""
    path, folder = path.resolve(), folder.resolve()
    return Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path


@contextmanager
def reserved_folder(name: str, parent: Path = OUTPUT) -> Iterator[Path]:
    """Yield a `new_folder` that no other process is given while the block lasts."""
    with _writing(parent), _made(parent):
        for candidate in _numbered(_dated(name, parent)):
            with _lock(parent / f"{_SCRATCH}{candidate.name}", wait=False) as ours:
                if ours and not candidate.exists():
                    yield candidate
                    return


@contextmanager
def staged(
    target: Path, *, replacing: Collection[str] = (), keep_edits: list[str] | None = None
) -> Iterator[Path]:
    """Yield a scratch folder whose files then move into `target`: all of them, or none.

    `replacing` names the files inside `target` that we wrote earlier. They alone may be
    overwritten, and those of them that are not written again are removed.

    Give a list of warnings as `keep_edits` for files that people may change. One that was changed
    is then kept beside the new one, as in handout-A.edited.tex, and the list is told so.
    """
    with _writing(target):
        if target.exists() and not target.is_dir():
            raise QuizgenError(f"{target} is a file, so it cannot be the folder to write to.")
        home = target if target.is_dir() else target.parent
        scratch = home / f"{_SCRATCH}{secrets.token_hex(4)}"
        with _made(home), _lock(scratch):
            try:
                (scratch / "new").mkdir(parents=True)
                yield scratch / "new"
                if not target.is_dir():
                    if keep_edits is not None:
                        edits.write_digests(target, (), scratch / "new")
                    (scratch / "new").rename(target)
                    _clear(home, merging=False)
                    return
                with taking_turns(target, "merge"):
                    if keep_edits is not None:
                        keep_edits += _keep_edits(scratch / "new", target, replacing)
                        replacing = [*replacing, edits.DIGESTS]
                    _merge(scratch, target, replacing)
                    _clear(target, merging=True)
            finally:
                with uninterrupted():
                    shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def taking_turns(folder: Path, job: str) -> Iterator[None]:
    """Wait until no other process or thread is in the block for this job and folder."""
    with _writing(folder), _lock(folder / f"{_SCRATCH}{job}"):
        yield


def write_file(path: Path, data: bytes, *, keep_edits: list[str] | None = None) -> None:
    """Write one file, whole or not at all. `keep_edits` is as for `staged`."""
    if path.is_dir():
        raise QuizgenError(f"{path} is a folder. Give the name of a file to write.")
    with staged(path.parent, replacing=[path.name], keep_edits=keep_edits) as folder:
        (folder / path.name).write_bytes(data)


def duplicate(source: Path, destination: Path) -> None:
    """Give a file a second name, or copy it on a disk that has no links."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        destination.hardlink_to(source)
    except OSError:
        shutil.copy2(source, destination)


def files_inside(folder: Path, names: Collection[str]) -> set[Path]:
    """Return those of `names` that are files inside `folder`. The names are not trusted."""
    found = {
        name
        for name in map(Path, names)
        if not name.anchor and ".." not in name.parts and (folder / name).is_file()
    }
    top = folder.resolve()
    inside = {p for p in {n.parent for n in found} if (folder / p).resolve().is_relative_to(top)}
    return {name for name in found if name.parent in inside}


def _keep_edits(new: Path, target: Path, replacing: Collection[str]) -> list[str]:
    """Add to `new` its digests, and each edited file under another name. Return any warning."""
    old = files_inside(target, replacing)
    copies = edits.copies_of_edited(target, old, new)
    edits.write_digests(target, old, new)
    for name, copy in copies.items():
        duplicate(target / name, new / copy)
    names = some_of([copy.as_posix() for copy in copies.values()])
    said = f"Files that you may have changed are kept beside the new ones: {names}."
    return [Message(said, code="edit-kept", where=str(target))] if copies else []


def _merge(scratch: Path, target: Path, replacing: Collection[str]) -> None:
    new = [p.relative_to(scratch / "new") for p in (scratch / "new").rglob("*") if p.is_file()]
    old = files_inside(target, replacing)
    old |= files_inside(target, [*_half_written(target)]).intersection(new)
    for name in new:
        if name not in old and os.path.lexists(target / name):
            raise QuizgenError(
                f"{target / name} is in the way, and is not quizgen's to overwrite. "
                "Move it, or write to another folder."
            )
    # The files at the top say what the rest are, so they change last.
    new.sort(key=lambda name: (-len(name.parts), name.suffix == ".json", name))
    new.sort(key=lambda name: name.name == edits.DIGESTS)  # or a file not yet moved seems edited
    unwanted = sorted(old.difference(new))
    kept = {name: scratch / "kept" / str(index) for index, name in enumerate(old)}
    for name, copy in kept.items():
        duplicate(target / name, copy)
    (scratch / _JOURNAL).write_text(json.dumps([name.as_posix() for name in new]), "utf-8")
    begun = []
    try:
        for name in unwanted:
            begun.append(name)
            (target / name).unlink()
        for name in new:
            begun.append(name)
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / "new" / name).replace(target / name)
    except BaseException:
        with uninterrupted():
            for name in reversed(begun):
                with suppress(OSError):  # the one that failed is as it was
                    kept[name].replace(target / name) if name in old else (target / name).unlink()
        raise
    finally:
        folders = {target / parent for name in (*old, *new) for parent in name.parents[:-1]}
        _remove_if_empty(sorted(folders, reverse=True))


def _abandoned(home: Path) -> Iterator[Path]:
    """Yield the scratch folders of jobs that were killed."""
    for lock in home.glob(f"{_SCRATCH}*.lock"):
        with _lock(lock.with_suffix(""), wait=False, keep=True) as free:
            if free:
                yield lock.with_suffix("")


def _half_written(target: Path) -> Iterator[str]:
    """Yield the files that killed jobs had moved into `target`, which no record may list yet."""
    for scratch in _abandoned(target):
        with suppress(OSError, ValueError):
            names = json.loads((scratch / _JOURNAL).read_bytes())
            yield from (name for name in names if not (scratch / "new" / name).exists())


def _clear(home: Path, *, merging: bool) -> None:
    """Remove what killed jobs left. A journal stays until a job in that folder has used it."""
    for scratch in _abandoned(home):
        if merging or not (scratch / _JOURNAL).exists():
            shutil.rmtree(scratch, ignore_errors=True)
            with suppress(OSError):
                Path(f"{scratch}.lock").unlink()


@contextmanager
def _lock(guarded: Path, *, wait: bool = True, keep: bool = False) -> Iterator[bool]:
    """Yield whether the lock was taken. The system frees it when its process dies."""
    from filelock import FileLock, Timeout

    path = Path(f"{guarded}.lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path, blocking=wait))
        except Timeout:
            yield False
            return
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP):
                raise
            with suppress(OSError):
                path.unlink()
            raise QuizgenError(
                f"The disk that holds {path.parent} cannot lock files, as happens on some network "
                "drives. quizgen needs locks to keep two jobs from undoing each other's work. "
                "Work in a folder on this computer, and copy it there afterwards.",
                code="no-locks",
            ) from None
        try:
            yield True
        finally:
            if not keep:
                with suppress(OSError):  # Windows removes it as it is released
                    path.unlink()


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make a folder for the block, and remove it again if it is new and stays empty."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        _remove_if_empty(made)


def _dated(name: str, parent: Path) -> Path:
    words = re.sub(r"[\W_]+", "-", normalize("NFC", name).lower())[:40].strip("-")
    return parent / f"{date.today()}-{words or 'run'}"


def _numbered(path: Path) -> Iterator[Path]:
    return (path.with_name(f"{path.name}-{n}") if n > 1 else path for n in count(1))


def _remove_if_empty(folders: list[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        file = error.filename2 or error.filename
        denied = isinstance(error, PermissionError) and file and Path(file).is_file()
        refusal = cannot_write(target, error).adding("Nothing was changed.")
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise QuizgenError(f"{refusal.what} Free some space.", code="disk-full") from None
        if denied or getattr(error, "winerror", 0) in _IN_USE:
            name = Path(file or target).name
            fix = f"Close {name} if it is open in another program, such as Excel, and try again"
            raise QuizgenError(f"{refusal.what} {fix}.", code="file-in-use") from None
        raise refusal from None
