"""Making a run: from a recipe to a folder of handouts and keys."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError, some_of
from quizgen.markbook.files import RESPONSES
from quizgen.markbook.responses import blank_responses
from quizgen.printing.plan import useful_workers
from quizgen.printing.proofread import (
    check_symbols,
    faults_in_problems,
    faults_in_sheet,
    naming_the_text,
)
from quizgen.printing.publish import RECIPE, as_stored, publish, with_engine
from quizgen.printing.replacing import locked, replacing, run_to_replace, updating
from quizgen.printing.tasks import warm_up
from quizgen.printing.unsat import (
    keeping_out,
    kept_out_notes,
    leak_warnings,
    unsat_exams,
    unsat_exams_beside,
)
from quizgen.problem.draw import new_seed
from quizgen.sheet.choose import choose, fitted
from quizgen.sheet.neighbours import shared_seed_warnings
from quizgen.sheet.plan import cautions, deal, has_own_numbers, plan_of, sheet_of
from quizgen.sheet.points import changed_points
from quizgen.sheet.recipe import Recipe, read_recipe, shipped_recipes, with_formula_file
from quizgen.sheet.recipe_text import recipe_text
from quizgen.sheet.remake import changes_from, continues, dealt_like, newcomers
from quizgen.sheet.resit import resit_recipe
from quizgen.sheet.roster import Roster, read_roster
from quizgen.sheet.run import Run, Version
from quizgen.sheet.run_bank import RunBank
from quizgen.sheet.store import RUN_FILE, read_run, run_folder
from quizgen.sheet.versions import Plan, lettered_versions, own_version
from quizgen.system.folders import OUTPUT, reserved_folder
from quizgen.system.pool import Progress, run_all, stretch, workers
from quizgen.tables.table import read_bytes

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
    source = _run_of(recipe)
    if source and source.mixed:
        raise QuizgenError(
            "Remedial sheets come from students' marks, and not from a recipe.",
            code="remedial-run",
            hint='Print them again with "quizgen reprint", or make new ones with '
            '"quizgen remedial".',
        )
    base = recipe if isinstance(recipe, Recipe) else read_recipe(recipe) if recipe else Recipe()
    asked = _asked_for(base, settings)
    lost = [run for run in asked.exclude if source and not (run / RUN_FILE).is_file()]
    asked = asked.changed(exclude=[run for run in asked.exclude if run not in lost])
    exams = unsat_exams(OUTPUT) if out is None else unsat_exams_beside(Path(out))
    # A recipe with a seed must give its own problems again, so it keeps nothing more out.
    avoided = [] if base.seed else [exam for exam in exams if exam.run.seed != asked.seed]
    fit = str(recipe) in shipped_recipes() and asked.picks == base.picks != []
    fit = fit and asked.minutes != base.minutes
    chosen, bank = settle(keeping_out(asked, avoided), source, fit=fit)
    plan, own_numbers = plan_of(chosen, bank), has_own_numbers(chosen)
    sheet = with_engine(sheet_of(chosen, plan, bank), own_numbers)
    roster = _roster(chosen.roster)
    students, spares = deal(chosen, roster.students)

    owners = [(s.id, "student") for s in students] + [(label, "unnamed") for label in spares]
    count = len(owners) if own_numbers else chosen.versions or 1
    useful = useful_workers(sheet, count, len(students))
    notes = [roster.summary, *roster.skipped] if students else []
    notes += changed_points(plan.picks, plan.points)
    notes += kept_out_notes(avoided, _passed_over(asked, chosen, bank), "questions")
    warnings = cautions(chosen, plan)
    warnings += [f'The excluded run "{run}" is gone, so its questions may return.' for run in lost]
    with (
        reserved_folder(sheet.title) if out is None else nullcontext(Path(out)) as folder,
        locked(folder),
        workers(jobs, executor, useful, partial(warm_up, sheet)) as pool,
    ):
        earlier = _run_in(folder, force)
        if own_numbers:
            tasks = [(plan.only_for(label), label, owner) for label, owner in owners]
            bar, progress = stretch(progress, 0, _DRAWING), stretch(progress, _DRAWING, 1)
            versions = list(run_all(_own_version, tasks, jobs=1, executor=pool, progress=bar))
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
        drawn = ((bank.question(p.question), p) for v in versions for p in v.problems)
        with (
            updating(folder, same, warnings) if same else replacing(folder, earlier, notes) as new,
            naming_the_text(faults_in_sheet(sheet), faults_in_problems(drawn)),
        ):
            run, printing = publish(run, new, pool, progress, earlier=folder if same else None)
    warnings += [*(text for version in versions for text in version.warnings()), *printing]
    warnings += leak_warnings(run, exams)
    warnings += () if source else shared_seed_warnings(run, folder, chosen.exclude)
    if same:
        notes += _what_stays(same, run, folder)
    if source:
        warnings += _lost_banks(chosen)
        warnings += () if source == earlier else changes_from(source, run)
    return Made(folder, run, tuple(notes), tuple(dict.fromkeys(warnings)))


def settle(recipe: Recipe, source: Run | None = None, *, fit: bool = False) -> tuple[Recipe, Bank]:
    """Return `recipe` with a seed and with its questions chosen, and the bank that they are from.

    If it is the recipe of the run `source`, that run's questions stand in for a bank that is gone.
    With `fit`, listed questions are dropped or added to fill its minutes.
    """
    check_symbols(recipe.symbols)
    stands_in = source and not all(folder.is_dir() for folder in recipe.bank)
    bank = RunBank(source, recipe.bank) if source and stands_in else Bank(recipe.bank)
    chosen = choose(recipe.changed(seed=recipe.seed or new_seed()), bank)
    return fitted(chosen, chosen.minutes, bank) if fit and chosen.minutes else chosen, bank


def _passed_over(asked: Recipe, chosen: Recipe, bank: Bank) -> set[str]:
    """The ids of the questions that quizgen could have picked, and did not."""
    if all(pick.id for pick in asked.picks) and asked.picks and not (asked.topics or asked.count):
        return set()
    return set(bank.ids(asked.topics)).difference(pick.id for pick in chosen.picks)


def _run_in(folder: Path, force: bool) -> Run | None:
    earlier = run_to_replace(folder, force)
    if earlier and (home := run_folder(folder)) != folder:
        raise QuizgenError(f"{folder} is a reprint of {home}. Make the run again there.")
    return earlier


def _what_stays(first: Run, run: Run, folder: Path) -> Iterator[str]:
    yield "Everyone keeps their version. Papers that are already printed scan into this run."
    if added := newcomers(first, run):
        yield f"New papers to print: {some_of([student.handouts[0] for student in added])}."
        if (folder / RESPONSES).read_bytes() != blank_responses(run):
            ids = some_of([student.id for student in added])
            yield f"{RESPONSES} holds answers, so it was left as it is. Add a row for {ids}."


def _asked_for(base: Recipe, settings: dict[str, Any]) -> Recipe:
    """The settings on top of the recipe. A resit that names no questions starts from its run's."""
    asked = base.changed(**settings)
    if asked.resit and not base.picks:
        first = resit_recipe(asked.resit)
        own = {name: value for name, value in base if value != Recipe.model_fields[name].default}
        banks = [folder for folder in first.bank if folder.is_dir()]
        asked = first.changed(**own).changed(**settings).changed(bank=[*banks, *asked.bank])
    return with_formula_file(asked, Path())


def _run_of(recipe: str | Path | Recipe | None) -> Run | None:
    """The run whose own recipe this is, if it is one's."""
    if not isinstance(recipe, str | Path):
        return None
    folder = Path(recipe).parent if Path(recipe).name == RECIPE else Path(recipe)
    try:
        return read_run(folder)
    except QuizgenError:  # making a damaged run again from its recipe is the way to mend it
        return None


def _lost_banks(recipe: Recipe) -> Iterator[str]:
    for folder in recipe.bank:
        if not folder.is_dir():
            yield f'The bank "{folder}" is not there, so the questions were taken from {RUN_FILE}.'


def _own_version(task: tuple[Plan, str, str]) -> Version:
    return own_version(*task)


def _roster(path: Path | None) -> Roster:
    return read_roster(read_bytes(path), str(path)) if path else Roster((), (), "")
