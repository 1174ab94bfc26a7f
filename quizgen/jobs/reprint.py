"""Printing a run again from its run.json."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.jobs.make import Made
from quizgen.printing.layout_file import carry_blanks
from quizgen.printing.plan import useful_workers
from quizgen.printing.publish import INPUTS, publish, with_files, with_working_engine
from quizgen.printing.replacing import REPRINTS, locked, replacing, run_to_replace, updating
from quizgen.printing.unsat import unsat_papers
from quizgen.sheet.layout import LAYOUT_FILE, read_layouts
from quizgen.sheet.plan import find_students
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import PaperSize, PdfEngine, Run
from quizgen.sheet.store import RUN_FILE, link_reprint, read_run, run_folder, write_run
from quizgen.system.folders import staged, unused
from quizgen.system.pool import Progress, workers


def reprint(
    run: str | Path,
    *,
    out: str | Path | None = None,
    paper: PaperSize | None = None,
    large_print: bool = False,
    large_print_for: Sequence[str] = (),
    engine: PdfEngine | None = None,
    force: bool = False,
    inside: bool = False,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Made:
    """Print the run in the folder `run` again. The bank is not needed.

    Without `out`, the files are rebuilt where they are, or in a new folder beside the run if the
    paper or the size of print changes; with `inside`, that folder is in the run's reprints/. Scans
    and marks for either folder go into the first.
    """
    home = run_folder(run)
    asked = Recipe().changed(
        paper=paper, large_print=large_print, large_print_for=large_print_for, engine=engine
    )
    paper = paper and asked.paper
    if out is not None:
        folder = Path(out)
    elif _resized(stored := read_run(home), paper, asked) == stored:
        folder = home
    else:
        sizes: list[str] = [paper] if paper and paper != stored.sheet.paper else []
        sizes += ["large-print"] if large_print or large_print_for else []
        beside = home.resolve().with_name(f"{home.resolve().name}-{sizes[-1]}")
        folder = unused(home / REPRINTS / "-".join(sizes) if inside else beside)
    in_place = folder.resolve() == home.resolve()
    warnings: list[str] = []
    with locked(folder):
        stored = read_run(home)
        wanted, notes = with_working_engine(_resized(stored, paper, asked), asked.engine)
        if wanted.solutions_held and not any(v.makeup for v in unsat_papers(home).versions):
            wanted = wanted.model_copy(update={"solutions_held": False})
        useful = useful_workers(wanted.sheet, len(wanted.versions), len(wanted.students))
        with (
            updating(folder, stored, warnings, leaving=INPUTS)
            if in_place
            else replacing(folder, run_to_replace(folder, force), notes) as scratch,
            workers(jobs, executor, useful) as pool,
        ):
            printed, printing = publish(wanted, scratch, pool, progress, earlier=home)
    if not in_place:
        try:
            _share_layouts(folder, home, printed)
            link_reprint(folder, home, printed)
            notes.append(f"These papers belong to {home}, which keeps their scans and marks.")
        except QuizgenError as error:
            warnings.append(f"{error.what} So scan and mark these papers in {folder}.")
    return Made(folder, printed, tuple(notes), (*printing, *warnings))


def _share_layouts(folder: Path, home: Path, printed: Run) -> None:
    """Tell the run in `home` of the papers in `folder`, so that all of a class scans into it."""
    with locked(home):
        stored, known = read_run(home), read_layouts(home)
        if stored.versions[0].code != printed.versions[0].code:
            raise QuizgenError(f"The run in {home} was replaced meanwhile.")
        if (layouts := known.after(read_layouts(folder))) == known:
            return
        names = [LAYOUT_FILE, RUN_FILE]
        with staged(home, replacing=names, keep_edits=[]) as scratch:
            names += carry_blanks(layouts, folder, scratch)
            (scratch / LAYOUT_FILE).write_bytes(layouts.as_json())
            write_run(with_files(stored, {*stored.files, *names}), scratch)


def _resized(run: Run, paper: PaperSize | None, asked: Recipe) -> Run:
    large = find_students(asked.large_print_for, run.students)
    size = {
        "paper": paper or run.sheet.paper,
        "large_print": asked.large_print or run.sheet.large_print,
    }
    students = tuple(
        student.model_copy(update={"large_print": student.large_print or student.id in large})
        for student in run.students
    )
    return run.model_copy(update={"sheet": run.sheet.model_copy(update=size), "students": students})
