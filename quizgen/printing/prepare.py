"""From what a teacher asks for to a recipe with a seed and with every question chosen."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizgen.bank.folders import Bank, ForgivingBank
from quizgen.course.plan import course_in, stated_keys, with_defaults, without_repeats
from quizgen.errors import QuizgenError
from quizgen.printing.proofread import check_symbols
from quizgen.printing.publish import RECIPE
from quizgen.printing.unsat import Unsat, keeping_out, kept_out_notes
from quizgen.problem.draw import new_seed
from quizgen.sheet.choose import choose, fitted
from quizgen.sheet.recipe import Recipe, read_recipe, shipped_recipes, with_formula_file
from quizgen.sheet.resit import resit_recipe
from quizgen.sheet.run import Run
from quizgen.sheet.run_bank import RunBank
from quizgen.sheet.store import RUN_FILE, read_run


@dataclass(frozen=True)
class Prepared:
    recipe: Recipe
    bank: Bank
    source: Run | None  # the run whose own recipe was given
    notes: list[str]
    warnings: list[str]


def prepare(
    given: str | Path | Recipe | None,
    settings: dict[str, Any],
    exams: list[Unsat],
    out: Path | None = None,
    open_bank: type[Bank] = Bank,
) -> Prepared:
    """Put `settings` on top of a recipe, and choose its questions so as to keep `exams` out.

    If the run's folder `out` is in a course, that adds its defaults and its earlier runs.
    """
    source = _run_of(given)
    base = given if isinstance(given, Recipe) else read_recipe(given) if given else Recipe()
    asked = _with_settings(base, settings)
    if out and not source and (course := course_in(out.resolve().parent)):
        stated = stated_keys(given, base) | {k for k, v in settings.items() if v is not None}
        asked = with_defaults(asked, course, stated)
        asked = asked if base.seed else without_repeats(asked, course, out)
    check_symbols(asked.symbols)
    # A run's own recipe outlasts the banks and the other runs that it names.
    lost_banks = [folder for folder in asked.bank if source and not folder.is_dir()]
    lost_runs = [run for run in asked.exclude if source and not (run / RUN_FILE).is_file()]
    bank = RunBank(source, asked.bank) if source and lost_banks else open_bank(asked.bank)
    # The same seed must give the same problems again, so a stored recipe keeps nothing more out.
    exams = [] if base.seed else [exam for exam in exams if exam.run.seed != asked.seed]
    exclude = [run for run in asked.exclude if run not in lost_runs]
    seeded = asked.changed(seed=asked.seed or new_seed(), exclude=exclude)
    chosen = choose(keeping_out(seeded, exams), bank)

    listed = bool(asked.picks) and all(pick.id for pick in asked.picks)
    is_shipped_exam = listed and str(given) in shipped_recipes() and asked.picks == base.picks
    if is_shipped_exam and asked.minutes and asked.minutes != base.minutes:
        chosen = fitted(chosen, asked.minutes, bank)
    on_offer = () if listed and not (asked.topics or asked.count) else bank.ids(asked.topics)
    passed_over = set(on_offer).difference(pick.id for pick in chosen.picks)
    warnings = [f'The excluded run "{x}" is gone, so its questions may return.' for x in lost_runs]
    warnings += [
        f'The bank "{folder}" is not there, so the questions were taken from {RUN_FILE}.'
        for folder in lost_banks
    ]
    notes: list[str] = [*kept_out_notes(exams, passed_over, "questions")]
    return Prepared(chosen, bank, source, notes, warnings)


def settle(recipe: Recipe) -> tuple[Recipe, Bank]:
    """Return the recipe with a seed and with its questions chosen, and their bank."""
    prepared = prepare(recipe, {}, [], open_bank=ForgivingBank)
    return prepared.recipe, prepared.bank


def _with_settings(base: Recipe, settings: dict[str, Any]) -> Recipe:
    """A resit that names no questions starts from the recipe of its run."""
    asked = base.changed(**settings)
    if asked.resit and not base.picks:
        first = resit_recipe(asked.resit)
        own = {name: value for name, value in base if value != Recipe.model_fields[name].default}
        banks = [folder for folder in first.bank if folder.is_dir()]
        asked = first.changed(**own).changed(**settings).changed(bank=[*banks, *asked.bank])
    return with_formula_file(asked, Path())


def _run_of(recipe: str | Path | Recipe | None) -> Run | None:
    """Return the run whose own recipe this is, if there is one."""
    if not isinstance(recipe, str | Path):
        return None
    try:
        run = read_run(Path(recipe).parent if Path(recipe).name == RECIPE else recipe)
    except QuizgenError:  # making a damaged run again from its recipe is the way to mend it
        return None
    if run.mixed:
        raise QuizgenError(
            "Remedial sheets come from students' marks, and not from a recipe.",
            code="remedial-run",
            hint='Print them again with "quizgen reprint", or make new ones with '
            '"quizgen remedial".',
        )
    return run
