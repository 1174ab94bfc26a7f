"""Printing a run again from its run.json, or printing a version that was added to it."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.jobs.make import Made
from quizgen.markbook.responses import RESPONSES, blank_responses
from quizgen.printing.layout_file import carry_blanks
from quizgen.printing.plan import useful_workers
from quizgen.printing.publish import RECIPE, ROSTER, publish, with_files
from quizgen.printing.replacing import run_staged
from quizgen.render.weasy.engine import has_pango
from quizgen.sheet.layout import LAYOUT_FILE, read_layouts
from quizgen.sheet.plan import find_students
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Paper, PdfEngine, Run
from quizgen.sheet.store import RUN_FILE, read_run, run_folder, write_run
from quizgen.system.folders import staged, unused
from quizgen.system.pool import Progress, workers


def reprint(
    run: str | Path,
    *,
    out: str | Path | None = None,
    paper: Paper | None = None,
    large_print: bool = False,
    large_print_for: Sequence[str] = (),
    engine: PdfEngine | None = None,
    force: bool = False,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Made:
    """Print the run in the folder `run` again. The bank is not needed.

    Without `out`, the files are rebuilt where they are, or in a new folder beside the run if the
    paper or the size of print changes. Papers that were printed before can still be scanned.
    """
    source = run_folder(run)
    stored = read_run(source)
    asked = Recipe().changed(
        paper=paper or stored.sheet.paper, large_print_for=large_print_for, engine=engine
    )
    wanted = _on_other_paper(stored, asked.paper, large_print, asked.large_print_for)
    if out is not None:
        folder = Path(out)
    elif (wanted.sheet, wanted.students) == (stored.sheet, stored.students):
        folder = source
    else:
        suffix = "large-print" if large_print or large_print_for else wanted.sheet.paper
        folder = unused(source.resolve().with_name(f"{source.resolve().name}-{suffix}"))
    wanted, notes = _by_engine(wanted, asked.engine)
    in_place = folder.resolve() == source.resolve()
    # The teacher may have edited these since.
    kept = {name for name in (RECIPE, ROSTER, RESPONSES) if in_place and (folder / name).exists()}
    replacing = {*stored.files, RUN_FILE} - kept
    useful = useful_workers(wanted.sheet, len(wanted.versions), len(wanted.students))
    with (
        staged(folder, replacing=replacing)
        if in_place
        else run_staged(folder, force, notes) as new,
        workers(jobs, executor, useful) as pool,
    ):
        printed, warnings = publish(wanted, new, pool, progress, earlier=source)
        for name in kept:
            (new / name).unlink(missing_ok=True)
    if not in_place and LAYOUT_FILE in printed.files:
        warnings += _share_layouts(folder, source, stored)
    return Made(folder, printed, tuple(notes), tuple(warnings))


def print_added(
    run: Run,
    label: str,
    folder: Path,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> tuple[Run, list[str]]:
    """Store `run` in `folder`, whose run lacks the version `label` and has its students on others.

    Their papers are printed, and the lists and the marking sheet are brought up to date. No other
    paper changes, nor a file that the teacher may have edited.
    """
    stored = read_run(folder)
    run, notes = _by_engine(run.model_copy(update={"files": stored.files}), None)
    replacing: list[str] = []
    with staged(folder, replacing=replacing) as scratch:
        run, warnings = publish(run, scratch, executor, progress, earlier=folder, only=label)
        ours = {RECIPE: stored.recipe.encode(), RESPONSES: blank_responses(stored), ROSTER: None}
        for name, unedited in ours.items():
            if (folder / name).is_file() and (folder / name).read_bytes() != unedited:
                (scratch / name).unlink(missing_ok=True)
        replacing += [name for name in {*stored.files, RUN_FILE} if (scratch / name).exists()]
    return run, [*notes, *warnings]


def _by_engine(run: Run, asked: PdfEngine | None) -> tuple[Run, list[str]]:
    """The run with the engine that was asked for, or else its own if that works here."""
    engine, notes = asked or run.sheet.engine, []
    if not asked and engine == "weasyprint" and not has_pango():
        engine = "typst"
        notes.append(
            "This computer lacks Pango, so Typst made the PDFs. Pages may break elsewhere."
        )
    engines = {"engine": engine} | ({"solutions_engine": None} if asked else {})
    return run.model_copy(update={"sheet": run.sheet.model_copy(update=engines)}), notes


def _share_layouts(folder: Path, source: Path, stored: Run) -> list[str]:
    """Tell the first run of the papers in `folder`, so that all of a class scans into one run."""
    known = read_layouts(source)
    layouts = known.after(read_layouts(folder))
    if layouts == known:
        return []
    replacing = [LAYOUT_FILE, RUN_FILE]
    try:
        with staged(source, replacing=replacing) as scratch:
            blanks = carry_blanks(layouts, folder, scratch)
            replacing += blanks
            (scratch / LAYOUT_FILE).write_bytes(layouts.as_json())
            write_run(with_files(stored, {*stored.files, *blanks, LAYOUT_FILE}), scratch)
    except QuizgenError:
        return [f"{source} cannot be written to, so scan these papers into {folder}."]
    return []


def _on_other_paper(run: Run, paper: Paper, large_print: bool, large_for: Sequence[str]) -> Run:
    large = find_students(large_for, run.students)
    sheet = run.sheet.model_copy(
        update={"paper": paper, "large_print": large_print or run.sheet.large_print}
    )
    students = tuple(
        student.model_copy(update={"large_print": student.large_print or student.id in large})
        for student in run.students
    )
    return run.model_copy(update={"sheet": sheet, "students": students})
