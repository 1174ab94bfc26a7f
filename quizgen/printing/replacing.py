"""Writing a run where there may be one already, without losing that one's seed or marks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.markbook.responses import RESPONSES, blank_responses
from quizgen.printing.publish import RECIPE
from quizgen.sheet.run import Run
from quizgen.sheet.store import RUN_FILE, read_run
from quizgen.system.folders import duplicate, files_inside, staged, unused

REPLACED = ".replaced"  # inside a run: the records of the unmarked runs that stood there before
_MARKING = ("markbook*", "marks", "scans")  # what marking and scanning add to a run's folder


@contextmanager
def run_staged(folder: Path, force: bool, notes: list[str]) -> Iterator[Path]:
    """Like `staged`. What becomes of an earlier run in `folder` is added to `notes`."""
    if not (folder / RUN_FILE).is_file():
        with staged(folder) as scratch:
            yield scratch
        return
    if not force:
        raise QuizgenError(
            f"{folder} holds an earlier run.",
            code="run-exists",
            hint="Choose another folder, or replace it with --force.",
        )
    earlier = read_run(folder)
    _keep_responses(folder, earlier)
    replacing = [*earlier.files, RUN_FILE]
    with staged(folder, replacing=replacing) as scratch:
        yield scratch
        # Printing takes a while, and the teacher may have saved or marked something meanwhile.
        _keep_responses(folder, earlier)
        if marking := _marking_files(folder):
            replacing += marking
            beside = unused(folder.resolve().with_name(f"{folder.resolve().name}-replaced"))
            _copy(folder, replacing, beside)
            notes.append(f"The earlier run had marks, so it was moved, whole, to {beside}.")
        elif (scratch / RECIPE).read_text("utf-8") != earlier.recipe:
            kept = unused(folder / REPLACED / "run")
            _copy(folder, [RUN_FILE, RECIPE], kept)
            notes.append(f"If the earlier run's papers are in use, its record is kept in {kept}.")


def left_over(folder: Path, run: Run) -> list[str]:
    """What lies beside a run and is not part of it, such as an export."""
    ours = {name.partition("/")[0] for name in run.files}
    return sorted(p.name for p in folder.iterdir() if p.name not in ours and p.name[0] != ".")


def _marking_files(folder: Path) -> list[str]:
    tops = [path for pattern in _MARKING for path in folder.glob(pattern)]
    paths = [path for top in tops for path in (top, *top.rglob("*")) if path.is_file()]
    return [path.relative_to(folder).as_posix() for path in paths]


def _keep_responses(folder: Path, earlier: Run) -> None:
    """Answers that were typed in and never marked stop the job. Marked ones move with the run."""
    responses = folder / RESPONSES
    if (
        RESPONSES in earlier.files
        and responses.is_file()
        and responses.read_bytes() != blank_responses(earlier)
        and not _marking_files(folder)
    ):
        raise QuizgenError(
            f"{responses} has been filled in, and replacing the run would lose it. "
            "Move it, or choose another folder."
        )


def _copy(folder: Path, names: list[str], target: Path) -> None:
    with staged(target) as scratch:
        for name in files_inside(folder, names):
            duplicate(folder / name, scratch / name)
