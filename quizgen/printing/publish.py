"""Writing every file of a run, from the run alone."""

from concurrent.futures import Executor
from pathlib import Path

from quizgen.markbook.files import RESPONSES
from quizgen.markbook.responses import blank_responses
from quizgen.online.page import ONLINE, online_page
from quizgen.printing.collator import Collator
from quizgen.printing.file_names import WHO_HAS_WHICH, owners, who_has_which, with_file_names
from quizgen.printing.plan import first_round
from quizgen.printing.tasks import BATCH, with_warnings
from quizgen.render import choose_engine
from quizgen.render.weasy.engine import has_pango
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import PdfEngine, Run, Sheet
from quizgen.sheet.store import RUN_FILE, write_run
from quizgen.system.folders import relative_path
from quizgen.system.pool import Progress, run_all, stretch
from quizgen.tables.table import write_csv

RECIPE = "sheet.toml"
ROSTER = "roster.csv"
INPUTS = (RECIPE, ROSTER, RESPONSES)  # written for the teacher to change, and to be read again


def with_engine(sheet: Sheet, own_numbers: bool) -> Sheet:
    """The sheet with the engine that will make its PDFs. One that cannot run here is refused."""
    if "pdf" not in sheet.formats:
        return sheet
    engine = choose_engine(sheet.engine, many=own_numbers)
    settled = {"engine": engine}
    if sheet.solutions and not sheet.engine and engine != "typst":
        settled["solutions_engine"] = "typst"  # or they would make the job a third longer
    return sheet.model_copy(update=settled)


def with_working_engine(run: Run, asked: PdfEngine | None = None) -> tuple[Run, list[str]]:
    """Return the run with the engine `asked`, or else its own if that works here; and any note."""
    engine, notes = asked or run.sheet.engine, []
    if not asked and engine == "weasyprint" and not has_pango():
        engine = "typst"
        notes.append(
            "This computer lacks Pango, so Typst made the PDFs. Pages may break elsewhere."
        )
    engines = {"engine": engine} | ({"solutions_engine": None} if asked else {})
    return run.model_copy(update={"sheet": run.sheet.model_copy(update=engines)}), notes


def as_stored(recipe: Recipe, folder: Path) -> Recipe:
    """Return the recipe as it must read from inside the run's folder, wherever that is moved to."""
    moved = recipe.with_paths(lambda path: relative_path(path, folder))
    return moved.changed(roster=recipe.roster and ROSTER)


def input_files(run: Run) -> dict[str, bytes]:
    """Return those of `INPUTS` that the run has, as they are before anyone changes them."""
    files = {RECIPE: run.recipe.encode()}
    if run.students:
        files |= {ROSTER: _roster_csv(run), RESPONSES: blank_responses(run)}
    return files


def publish(
    run: Run,
    folder: Path,
    executor: Executor | None,
    progress: Progress | None,
    *,
    earlier: Path | None = None,
    only: str | None = None,
) -> tuple[Run, list[str]]:
    """Fill the empty `folder`. Gives the run with its files' names in it, and any warnings.

    The layouts of the same run in the folder `earlier` are carried over, so that its papers can
    still be scanned. With `only`, no version is printed but the one with that label.
    """
    sheet = with_engine(run.sheet, bool(owners(run)))
    run = with_file_names(run.model_copy(update={"sheet": sheet}))
    tasks = list(first_round(run, only))
    share = 0.7 if len(run.students) > BATCH * len(run.versions) else 1  # of the time, roughly
    with Collator(run, folder, earlier) as collator:
        for bar in stretch(progress, 0, share), stretch(progress, share, 1):
            results = run_all(with_warnings, tasks, jobs=1, executor=executor, progress=bar)
            tasks = []
            for printed in results:
                collator.take(printed)
                tasks += printed.later
        collator.finish()
    write = collator.write
    for name, data in input_files(run).items():
        write(name, data)
    if run.sheet.online and not run.mixed:
        write(ONLINE, online_page(run))
    if run.sheet.logo:  # a run.json that was edited cannot send it to another folder
        write(Path(run.sheet.logo).name, run.sheet.pictures[run.sheet.logo].content)
    if run.students:
        write(WHO_HAS_WHICH, who_has_which(run))
    run = with_files(run, {*collator.written, *(run.files if only else ())})
    write_run(run, folder)
    return run, list(dict.fromkeys(collator.warnings))


def with_files(run: Run, names: set[str]) -> Run:
    def pdf_first(name: str) -> tuple[int, bool, str]:
        return name.count("/"), not name.endswith(".pdf"), name

    return run.model_copy(update={"files": (*sorted(names - {RUN_FILE}, key=pdf_first), RUN_FILE)})


def _roster_csv(run: Run) -> bytes:
    """The class under the roster's own headers, so that it reads as the same students."""
    rows = [s.columns or {"id": s.id, "name": s.name, "email": s.email} for s in run.students]
    return write_csv([list(rows[0]), *(row.values() for row in rows)])
