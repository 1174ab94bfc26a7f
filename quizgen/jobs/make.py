"""Making a run: from a recipe to a folder of handouts and keys."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

from quizgen.errors import QuizgenError, some_of
from quizgen.markbook.files import RESPONSES
from quizgen.markbook.responses import blank_responses
from quizgen.printing.plan import useful_workers
from quizgen.printing.prepare import prepare
from quizgen.printing.proofread import (
    faults_in_lessons,
    faults_in_problems,
    faults_in_sheet,
    naming_the_text,
)
from quizgen.printing.publish import as_stored, publish, with_engine
from quizgen.printing.replacing import locked, replacing, run_to_replace, updating
from quizgen.printing.tasks import warm_up
from quizgen.printing.unsat import leak_warnings, unsat_exams, unsat_exams_beside
from quizgen.sheet.neighbours import shared_seed_warnings
from quizgen.sheet.plan import deal, has_own_numbers, plan_of, recipe_warnings, sheet_of
from quizgen.sheet.points import changed_points
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.recipe_text import recipe_text
from quizgen.sheet.remake import changes_from, continues, dealt_like, newcomers
from quizgen.sheet.roster import Roster, read_roster_file
from quizgen.sheet.run import Run
from quizgen.sheet.store import run_folder
from quizgen.sheet.versions import lettered_versions, own_version
from quizgen.system.folders import OUTPUT, new_folder, reserved_folder
from quizgen.system.pool import Progress, run_all, stretch, workers

_DRAWING = 0.1  # about its share of the time, where students have their own numbers


@dataclass(frozen=True)
class Made:
    """What `make` or `reprint` wrote."""

    folder: Path
    run: Run  # as in run.json
    notes: tuple[str, ...] = ()  # such as who was read from the roster, and changed points
    warnings: tuple[str, ...] = ()

    @property
    def handouts(self) -> list[Path]:
        return self._files("handouts/")

    @property
    def keys(self) -> list[Path]:
        return self._files("keys/")

    @property
    def solutions(self) -> list[Path]:
        return self._files("solutions/")

    def _files(self, prefix: str) -> list[Path]:
        return [self.folder / name for name in self.run.files if name.startswith(prefix)]


def make(
    recipe: str | Path | Recipe | None = None,
    *,
    out: str | Path | None = None,
    force: bool = False,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Made:
    """Make handouts and keys in the folder `out`, or in a new one under output/.

    `recipe` is a TOML file or the name of a shipped recipe. `settings` are a recipe's keys, and
    override it: `make(topics=["masks"], count=4, seed="week 3")`. The work is shared between
    `jobs` processes (None: one for each core), or handed to `executor`.

    With `force`, a run in `out` is brought up to date if all its papers stay as they were, as when
    a student is added. If they do not, it is moved beside the new one.
    """
    exams = unsat_exams(OUTPUT) if out is None else unsat_exams_beside(Path(out))
    prepared = prepare(recipe, settings, exams, Path(out or new_folder("run")))
    chosen, bank, source = prepared.recipe, prepared.bank, prepared.source
    plan, own_numbers = plan_of(chosen, bank), has_own_numbers(chosen)
    sheet = with_engine(sheet_of(chosen, plan, bank), own_numbers)
    roster = read_roster_file(chosen.roster) if chosen.roster else Roster((), (), "")
    students, spares = deal(chosen, roster.students)

    owners = [(s.id, "student") for s in students] + [(label, "unnamed") for label in spares]
    count = len(owners) if own_numbers else chosen.versions or 1
    useful = useful_workers(sheet, count, len(students))
    notes = [roster.summary, *roster.skipped] if students else []
    notes += [*changed_points(plan.picks, plan.points), *prepared.notes]
    warnings = [*recipe_warnings(chosen, plan), *prepared.warnings]
    with (
        reserved_folder(sheet.title) if out is None else nullcontext(Path(out)) as folder,
        locked(folder),
        workers(jobs, executor, useful, partial(warm_up, sheet, own_numbers)) as pool,
    ):
        earlier = _earlier_run(folder, force)
        if own_numbers:
            tasks = [partial(own_version, plan.only_for(id), id, owner) for id, owner in owners]
            bar, progress = stretch(progress, 0, _DRAWING), stretch(progress, _DRAWING, 1)
            versions = list(run_all(call, tasks, jobs=1, executor=pool, progress=bar))
        else:
            versions = lettered_versions(plan, count)
        run = Run(
            seed=plan.seed,
            sheet=sheet,
            recipe=recipe_text(as_stored(chosen, folder).changed(logo=sheet.logo or None)),
            questions={question.id: question.text for _, question in plan.picks},
            students=students,
            spares=spares,
            versions=tuple(versions),
        )
        if first := earlier or source:
            run = dealt_like(first, run, own_numbers=own_numbers)
        same = earlier if earlier and continues(earlier, run) else None
        if same:
            run = run.model_copy(update={"solutions_held": same.solutions_held})
        drawn = ((bank.question(p.question), p) for v in versions for p in v.problems)
        with (
            updating(folder, same, warnings) if same else replacing(folder, earlier, notes) as new,
            naming_the_text(
                faults_in_sheet(sheet), faults_in_problems(drawn), faults_in_lessons(bank)
            ),
        ):
            run, printing = publish(run, new, pool, progress, earlier=folder if same else None)
    warnings += [*(text for version in versions for text in version.warnings()), *printing]
    warnings += leak_warnings(run, exams)
    if not source:
        warnings += shared_seed_warnings(run, folder, chosen.exclude)
    elif source != earlier:
        warnings += changes_from(source, run)
    if same:
        notes += _update_notes(same, run, folder)
    return Made(folder, run, tuple(notes), tuple(dict.fromkeys(warnings)))


def _earlier_run(folder: Path, force: bool) -> Run | None:
    earlier = run_to_replace(folder, force)
    if earlier and (home := run_folder(folder)) != folder:
        raise QuizgenError(f"{folder} is a reprint of {home}. Make the run again there.")
    return earlier


def _update_notes(first: Run, run: Run, folder: Path) -> Iterator[str]:
    yield "Everyone keeps their version. Papers that are already printed scan into this run."
    if added := newcomers(first, run):
        yield f"New papers to print: {some_of([student.handouts[0] for student in added])}."
        if (folder / RESPONSES).read_bytes() != blank_responses(run):
            ids = some_of([student.id for student in added])
            yield f"{RESPONSES} holds answers, so it was left as it is. Add a row for {ids}."
