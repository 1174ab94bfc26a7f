"""Scanning: files of pages go in, and the answers on them go into the mark book."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from operator import call
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from quizgen.errors import QuizgenError, some_of
from quizgen.jobs.arguments import as_list
from quizgen.markbook.book import MarkBook
from quizgen.problem.model import cells
from quizgen.scanning import pictures
from quizgen.scanning.answers import GAP, by_part
from quizgen.scanning.collation import Paper, Pile
from quizgen.scanning.printed import Printed
from quizgen.scanning.records import ScannedPage, add_pages
from quizgen.scanning.review.scans import Scans
from quizgen.scanning.trial import report_trial
from quizgen.system.pool import Progress, run_all, workers

if TYPE_CHECKING:
    from quizgen.scanning.files import ScanFile

LIBRARIES = "cv2", "zxingcpp", "onnxruntime", "pypdfium2", "pi_heif"
PAGES_PER_WORKER = 6  # fewer do not repay its start


@dataclass(frozen=True)
class Scanned:
    """All that has been scanned for a run, in this batch and in earlier ones."""

    printed: Printed
    pile: Pile
    new: int  # the pages that this batch added
    refused: dict[str, str]  # why each file that could not be used was refused
    warnings: tuple[str, ...] = ()

    @property
    def trial(self) -> list[str]:
        """How the printer, pens and scanner did, if the run is the trial sheet."""
        return report_trial(self.printed, self.pile)

    def as_data(self) -> dict[str, Any]:
        """What `scan --json` prints."""
        pile = self.pile

        def listed(*states: str) -> list[dict[str, Any]]:
            return [{"file": p.scan.file, "page": p.scan.number} for p in pile.in_state(*states)]

        pages = {
            "read": len(listed("placed")),
            "unknown": listed("unknown", "foreign", "damaged", "unnamed"),
            "missing": [{"student": id, "page": page} for id, page in pile.missing],
            **{state: listed(state) for state in ("repeated", "blank", "foreign", "damaged")},
            **{state: listed(state) for state in ("unnamed", "extra", "ignored")},
        }
        return {
            "pages": pages,
            "students": [
                {"id": id, "parts": dict(self._parts(p))} for id, p in pile.papers.items()
            ],
            "refused": [{"file": file, "reason": why} for file, why in self.refused.items()],
        }

    def _parts(self, paper: Paper) -> Iterator[tuple[str, dict[str, Any]]]:
        parts = self.printed.parts(paper.layout)
        for name, own in by_part(paper).items():
            entries, sure = [each.entry for each in own], not any(each.reason for each in own)
            if entries[0].row is not None:
                unseen = {"text": "", "sure": False}
                grid = [[unseen] * len(row) for row in cells(parts[name].printed)]
                for entry in entries:
                    said = {"text": entry.text.strip(GAP), "sure": not entry.doubt}
                    grid[entry.row or 0][entry.column or 0] = said
                yield name, {"cells": grid}
            elif parts[name].options:
                yield name, {"ticked": " ".join(e.text for e in entries).split(), "sure": sure}
            else:
                yield name, {"written": any(entry.text for entry in entries), "sure": sure}


def scan(
    run: str | Path,
    files: str | Path | Sequence[str | Path],
    *,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Scanned:
    """Read scanned papers of the run in the folder `run` into its mark book.

    `files` are PDF, TIFF, JPEG, PNG or HEIC files, or folders or zips of them. One that cannot be
    used is listed in `refused`, and the others are read. Pages that were read before are passed
    over, so a job that was stopped goes on where it left off.
    """
    require_scanning()
    from quizgen.scanning.batch import Batch

    scans = Scans(run)
    paths = list(map(Path, as_list(files)))
    with TemporaryDirectory(prefix="quizgen-") as scratch:
        batch = Batch(paths, Path(scratch))
        if not batch.files:
            said = [f"{file}: {why}" for file, why in batch.refused.items()]
            raise QuizgenError(" ".join(said[:20]) or "There are no files to scan.")
        with MarkBook.open(scans.printed.folder, "write"):  # find out now if it is read-only
            pass
        before = scans.pile()
        try:
            _read_pages(scans, before, batch.files, jobs, progress)
        finally:
            pile = scans.enter(before=before)
    unread = (f"{file} was not read. {why}" for file, why in batch.refused.items())
    new = len(pile.pages.keys() - before.pages.keys())
    return Scanned(scans.printed, pile, new, batch.refused, (*unread, *_warnings(pile)))


def require_scanning() -> None:
    """Refuse, with the way to install them, if the libraries for scanning are missing."""
    if not all(map(find_spec, LIBRARIES)):
        raise QuizgenError(
            'Scanning needs more libraries. Start it with "scripts/run scan", which installs them, '
            "or run \"pip install '.[scan]'\" in quizgen's folder."
        )


def _read_pages(
    scans: Scans, pile: Pile, files: list["ScanFile"], jobs: int | None, progress: Progress | None
) -> None:
    """Read and store the pages that are new, and those whose numbers have never been read."""
    from quizgen.scanning.pages import page_id, read_again, read_new

    folder, known = scans.printed.folder, {id: page.scan for id, page in pile.pages.items()}
    every = {page_id(file, n): (file, n) for file in files for n in range(1, file.pages + 1)}
    new = {id: task for id, task in every.items() if not _is_done(known.get(id), folder)}
    unread = [
        page
        for id, page in known.items()
        if id not in new and any(entry.doubt == "no-model" for entry in page.entries)
    ]
    tasks = [partial(read_new, folder, task) for task in new.values()]
    tasks += [partial(read_again, folder, page) for page in unread]
    with workers(jobs, None, -(-len(tasks) // PAGES_PER_WORKER)) as pool:
        for done, reads in enumerate(run_all(call, tasks, jobs=1, executor=pool), 1):
            for page, jpeg in reads:
                pictures.keep(folder, page, jpeg)
            if changed := [page for page, _ in reads if page != known.get(page.id)]:
                with MarkBook.open(folder, "write") as book:
                    add_pages(book, *changed)
            if progress:
                progress(done, len(tasks))


def _warnings(pile: Pile) -> Iterator[str]:
    """Say whose papers get no total, or no complete one."""
    if unused := pile.unused:
        yield (
            f"Nothing is written on the paper of {some_of(unused)}, so they count as absent. If "
            "they wrote in pencil, scan it again in grey. If they handed it in blank, give it 0."
        )
    if held := [id for id in pile.papers if id in pile.with_strays and id not in unused]:
        yield (
            f"The totals of {some_of(held)} are not complete until you have placed, or left out, "
            "the pages that were not recognised."
        )


def _is_done(page: ScannedPage | None, folder: Path) -> bool:
    """Whether a page needs no second try: it was recognised, and its picture is still there."""
    return bool(page and page.kind in ("paper", "blank") and (folder / page.picture).is_file())
