"""The other runs in a run's folder."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from quizgen.errors import Message, QuizgenError
from quizgen.sheet.layout import PageCode, has_blank_for, read_layouts
from quizgen.sheet.run import Run
from quizgen.sheet.store import REPLACED, RUN_FILE, read_run, read_seed_and_kind, run_folder
from quizgen.system.folders import OUTPUT


def runs_in(place: Path) -> list[Path]:
    """Return the folders of the runs in `place`, without their reprints.

    A folder and its output/ count as one place, since a run goes to either, with or without `out`.
    """
    place = place.resolve()
    top = place.parent if place.name == OUTPUT.name else place
    return list(dict.fromkeys(run for each in (top, top / OUTPUT) for run in _runs_in(each)))


def run_with_page(folder: Path, code: PageCode) -> Path | None:
    """Return the run near the one in `folder` that printed a page, such as the run it replaced."""
    for other in runs_in(folder.resolve().parent):
        if other != folder.resolve() and has_blank_for(other, code):
            with suppress(QuizgenError):
                run, papers = read_run(other), read_layouts(other).papers
                if any(PageCode.of(run, copy, code.page) == code for copy in papers):
                    return other
    return None


def is_same_or_replaced(other: Path, folder: Path) -> bool:
    """Whether `other`, a resolved path, holds the run in `folder` or one that was there before."""
    return other == folder.resolve() or str(other).startswith(f"{folder.resolve()}{REPLACED}")


def shared_seed_warnings(run: Run, folder: Path, excluded: Iterable[Path]) -> Iterator[Message]:
    """Yield a warning for each run with the same seed, unless its problems were `excluded`."""
    known = {path.resolve() for path in excluded}
    for other in runs_in(folder.resolve().parent):
        is_new = other not in known and not is_same_or_replaced(other, folder)
        if is_new and read_seed_and_kind(other)[0] == run.seed:
            yield Message(
                f'"{other.name}" has the same seed, so a question that is in both can have the '
                "same answers. If one class gets both, choose another seed.",
                code="shared-seed",
            )


def _runs_in(place: Path) -> Iterator[Path]:
    for folder in sorted(place.glob("[!.]*")):
        with suppress(QuizgenError):
            yield run_folder(folder / RUN_FILE).resolve()
