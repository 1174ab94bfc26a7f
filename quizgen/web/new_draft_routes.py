"""The routes that start a draft from a recipe. No file or folder that it names is ever opened."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import abort

from quizgen.bank.source import Source, read_text
from quizgen.course.plan import course_file
from quizgen.errors import QuizgenError, some_of
from quizgen.printing.publish import RECIPE, ROSTER
from quizgen.sheet.plan import find_students, plan_of, sheet_of
from quizgen.sheet.recipe import (
    SHIPPED,
    Recipe,
    names_a_file,
    parse_recipe,
    read_recipe,
    shipped_recipes,
)
from quizgen.sheet.resit import resit_recipe
from quizgen.web.draft import ClassList, Draft, revised
from quizgen.web.draft_view import changes_draft, check_own_numbers, check_prose
from quizgen.web.routes import Routes, on_disk, posted_object, state, uploaded

routes = Routes("start", "/draft/start")

PICKING = {"topics", "minutes", "count", "level", "calculator"}
CLASS_KEYS = ("versions", "spares", "paper", "large_print", "large_print_for")
COURSE_KEYS = (*CLASS_KEYS, "course", "logo", "language", "symbols", "exclude")


class _UploadedSource(Source):
    """A recipe whose formula sheet is taken as text, even if it is the name of a file."""

    def data(self) -> dict[str, Any]:
        data = super().data()
        if names_a_file(data.get("formula_sheet")):
            data["formula_sheet"] += "\n"
        return data


@changes_draft(routes, "/shipped/<name>")
def from_shipped(draft: Draft, name: str) -> Draft:
    path = SHIPPED / f"{name}.toml" if name in shipped_recipes() else abort(404)
    return _from_recipe(draft, read_recipe(path))


@changes_draft(routes, "/<any(empty, balanced, picked):how>")
def from_form(draft: Draft, how: str) -> Draft:
    asked = {name: value for name, value in posted_object().items() if name in PICKING}
    return _from_recipe(draft, Recipe().changed(**asked), empty=how == "empty")


def _from_recipe(draft: Draft, recipe: Recipe, *, empty: bool = False) -> Draft:
    """Return a draft of a shipped recipe or the page's form. The course's settings stay."""
    draft, recipe = state().drafts.with_course_defaults(draft, recipe)
    drafts, before = state().drafts, revised(recipe, **_non_defaults(draft.recipe, COURSE_KEYS))
    recipe = drafts.keeping_exams_out(before)
    names = [folder.name for folder in recipe.exclude if folder not in before.exclude]
    why = "In the course" if course_file(state().runs.folder).is_file() else "Not marked yet"
    note = f"{why}, so ticked under Earlier runs: {some_of(names)}." if names else ""
    return replace(draft, recipe=recipe if empty else drafts.settled(recipe), note=note)


@changes_draft(routes, "/upload")
def from_upload(draft: Draft) -> Draft:
    """Return a draft of an uploaded recipe. Class settings that it does not name stay."""
    with on_disk(file := uploaded()) as path:
        source = _UploadedSource(file.called, read_text(path))
    recipe = parse_recipe(source, Path())
    if recipe == Recipe():
        raise QuizgenError(f"{file.called} is empty. Choose a recipe, such as a run's {RECIPE}.")
    notes = []
    if recipe.roster:
        notes.append(f"This recipe is for {recipe.roster.name}. Upload that as the roster.")
    else:
        unsaid = [name for name in CLASS_KEYS if name not in source.data()]
        recipe = recipe.changed(**_non_defaults(draft.recipe, unsaid))
    logo = _known_logo(recipe) or draft.recipe.logo if recipe.logo else None
    if recipe.logo and not logo:
        notes.append(f"Upload {recipe.logo.name} as the logo, under Heading and cover.")
    adopted, bank = _adopted(recipe, logo, notes), state().catalogue.bank
    sheet_of(adopted, plan_of(adopted, bank), bank)  # each refuses values that `make` would
    if not recipe.roster or (
        draft.class_list and draft.class_list.file.called == recipe.roster.name
    ):
        find_students(recipe.large_print_for, draft.students)
    return replace(draft, recipe=adopted, note=" ".join(notes))


@changes_draft(routes, "/run/<name>")
def from_run(_: Draft, name: str) -> Draft:
    """Return a draft of a run's recipe, with that run's roster or with none."""
    runs = state().runs
    if runs.read(name).mixed:
        raise QuizgenError("Remedial sheets come from students' marks, so they cannot be edited.")
    recipe = parse_recipe(_UploadedSource(RECIPE, read_text(runs.file(name, RECIPE))), Path())
    class_list = ClassList.at(runs.file(name, ROSTER)) if recipe.roster else None
    notes = [f"This is the recipe of {name}, with the same numbers. Undo brings your draft back."]
    return Draft(_adopted(recipe, _logo_of(name), notes), class_list, " ".join(notes))


@changes_draft(routes, "/resit/<name>")
def for_resit(_: Draft, name: str) -> Draft:
    notes = [f"This is a resit of {name}. Upload a roster of the students who sit it."]
    recipe = _adopted(resit_recipe(state().runs.place(name)), _logo_of(name), notes)
    return Draft(recipe, note=" ".join(notes))


def _non_defaults(recipe: Recipe, names: Sequence[str]) -> dict[str, object]:
    plain = Recipe()
    return {
        name: value for name, value in recipe if name in names and value != getattr(plain, name)
    }


def _known_logo(recipe: Recipe) -> Path | None:
    """Return the logo of an earlier draft or of a run, if the recipe came from one of those."""
    here = state()
    for path in here.drafts.folder.glob("logos/*"):
        if recipe.logo and path.name == recipe.logo.name:
            return path
    runs = (run for run in here.runs.newest_first() if run.seed == recipe.seed)
    return next(filter(None, (_logo_of(run.name) for run in runs)), None)


def _logo_of(name: str) -> Path | None:
    sheet = state().runs.read(name).sheet
    return state().drafts.keep_logo(sheet.pictures[sheet.logo]) if sheet.logo else None


def _adopted(recipe: Recipe, logo: Path | None, notes: list[str]) -> Recipe:
    """Return the recipe, checked and with the page's own paths. `notes` get what was left out."""
    here = state()
    known = {run.name: here.runs.place(run.name) for run in here.runs.newest_first() if run.code}
    for path in filter(None, (*recipe.exclude, recipe.resit)):
        if path.name not in known:
            notes.append(f'"{path.name}" is not one of your runs, so its questions may come again.')
    formula_sheet = recipe.formula_sheet
    if names_a_file(named := str(formula_sheet).strip()):
        notes.append(f"Paste the text of {named} as the formula sheet, under Contents and layout.")
        formula_sheet = False
    own = revised(
        recipe,
        logo=logo,
        formula_sheet=formula_sheet,
        exclude=[known[path.name] for path in recipe.exclude if path.name in known],
        resit=recipe.resit and known.get(recipe.resit.name),
    )
    try:
        settled = here.drafts.settled(own)
    except QuizgenError as error:
        if not recipe.bank:
            raise
        raise error.adding(
            f'This recipe uses a bank of its own, "{recipe.bank[0].name}". '
            "The page has only the banks that it was started with: see the manual's web.md."
        ) from None
    check_prose(settled)
    check_own_numbers(settled)
    return settled
