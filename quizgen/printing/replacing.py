"""Writing a run into a folder that may hold one already, so that no printed paper is lost."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from quizgen.errors import Message, QuizgenError
from quizgen.markbook.files import RESPONSES
from quizgen.printing.file_names import WHO_HAS_WHICH, who_has_which
from quizgen.printing.publish import input_files
from quizgen.sheet.run import Run
from quizgen.sheet.store import REPLACED, REPRINT_OF, RUN_FILE, read_run
from quizgen.system.edits import DIGESTS, as_record, write_digests
from quizgen.system.folders import duplicate, files_inside, staged, taking_turns, unused, write_file

REPRINTS = "reprints"  # inside a run: the papers that the teacher's page printed in other sizes
# What later jobs add to a run's folder.
_ADDED = (
    *("markbook*", "marks", "scans", REPRINTS, REPRINT_OF),
    *("moodle.xml", "canvas.zip", "practice.html", "outbox", "sent.jsonl"),
)


def locked(folder: Path) -> AbstractContextManager[None]:
    """Wait for any other job that changes the run in `folder`. Read the run only after this."""
    return taking_turns(folder, "run") if (folder / RUN_FILE).is_file() else nullcontext()


def run_to_replace(folder: Path, force: bool) -> Run | None:
    """Return the run in `folder`, if there is one. Without `force`, that is an error."""
    if not (folder / RUN_FILE).is_file():
        return None
    if not force:
        raise QuizgenError(
            f"{folder} holds an earlier run.",
            code="run-exists",
            hint="Choose another folder, or replace it with --force.",
        )
    return read_run(folder)


@contextmanager
def updating(
    folder: Path,
    stored: Run,
    warnings: list[str],
    *,
    leaving: Collection[str] = (RESPONSES,),
    adding: bool = False,
    removing: Collection[str] = (),
) -> Iterator[Path]:
    """Yield a scratch folder for new files of the run `stored`, whose scans and marks stay.

    A file in `leaving` stays in place if the teacher has changed it, as she will want it read from
    there. With `adding`, so does every file that is neither written again nor in `removing`.
    """
    replacing: list[str] = []
    with staged(folder, replacing=replacing, keep_edits=warnings) as scratch:
        yield scratch
        names = {*stored.files, RUN_FILE}
        inputs = input_files(stored)
        if not (folder / DIGESTS).exists():
            write_file(folder / DIGESTS, as_record(inputs | {WHO_HAS_WHICH: who_has_which(stored)}))
        for name, blank in inputs.items():
            if (folder / name).is_file() and (scratch / name).is_file():
                now = (folder / name).read_bytes()
                if (name in leaving and now != blank) or now == (scratch / name).read_bytes():
                    (scratch / name).unlink()
                    names.discard(name)
        replacing += [name for name in names if not adding or (scratch / name).exists()]
        replacing += removing


@contextmanager
def replacing(folder: Path, earlier: Run | None, notes: list[str]) -> Iterator[Path]:
    """Yield a scratch folder for a new run. The run `earlier` is moved, whole, beside `folder`."""
    names: list[str] = [DIGESTS]
    aside = None
    try:
        with staged(folder, replacing=names) as scratch:
            yield scratch
            if earlier:  # only now, since the teacher may have saved or marked something meanwhile
                names += [*earlier.files, RUN_FILE, *_added_files(folder)]
                aside = _copy_aside(folder, names)
            write_digests(folder, files_inside(folder, names), scratch)
    except QuizgenError:  # the earlier run is as it was
        if aside:
            shutil.rmtree(aside, ignore_errors=True)
        raise
    if aside:
        said = f"The earlier run was moved, whole, to {aside}. Scan and mark its papers there."
        notes.append(Message(said, code="run-replaced"))


def _added_files(folder: Path) -> list[str]:
    tops = [path for pattern in _ADDED for path in folder.glob(pattern)]
    paths = [path for top in tops for path in (top, *top.rglob("*")) if path.is_file()]
    return [path.relative_to(folder).as_posix() for path in paths]


def _copy_aside(folder: Path, names: list[str]) -> Path:
    aside = unused(folder.resolve().with_name(folder.resolve().name + REPLACED))
    with staged(aside) as scratch:
        for name in files_inside(folder, names):
            duplicate(folder / name, scratch / name)
    return aside
