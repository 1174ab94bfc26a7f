"""The routes of the page on which a sheet is put together."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from io import BytesIO

from flask import Blueprint, Response, abort, send_file

from quizgen.bank.notes import LEVELS, Frozen
from quizgen.bank.pictures import parse_picture
from quizgen.errors import QuizgenError
from quizgen.jobs.make import make
from quizgen.language import languages
from quizgen.printing.preview import What, drawn, preview
from quizgen.printing.publish import RECIPE
from quizgen.sheet.plan import plan_of, sheet_of
from quizgen.sheet.recipe import SHIPPED, Recipe, read_recipe, shipped_recipes
from quizgen.sheet.recipe_text import recipe_text
from quizgen.system.folders import new_folder
from quizgen.system.pool import Progress
from quizgen.web import edits, new_draft
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.catalogue import notes_wording, wording
from quizgen.web.draft import ClassList, Draft, revised
from quizgen.web.draft_view import check_prose, draft_view
from quizgen.web.guard import PREVIEW, under
from quizgen.web.messages import by_title, naming_questions, on_page
from quizgen.web.state import Json, page, posted, posted_object, state
from quizgen.web.uploads import uploaded

routes = Blueprint("draft", __name__)

PICKING = {"topics", "minutes", "count", "level", "calculator"}
TRIAL = "scanner-trial"  # a recipe that is made as it is, and is no start for a sheet


class ExcludeForm(Frozen):
    runs: tuple[str, ...]


@routes.get("/")
def home() -> str:
    from babel import Locale

    questions, faults = state().catalogue.questions()
    return page(
        "sheet",
        topics=state().catalogue.bank.topics,
        questions=questions,
        faults=faults,
        own=state().catalogue.bank.own_files,
        wording=wording,
        notes_wording=notes_wording,
        levels=LEVELS,
        languages=[(code, Locale("en").languages.get(code, code)) for code in languages()],
        recipes={name: _shipped(name) for name in shipped_recipes() if name != TRIAL},
        runs=[run for run in state().runs.newest_first() if run.code],
        used=state().runs.where_used(),
    )


@routes.get("/preview/<any(handout, key, solutions):what>/<int:paper>")
def paper(what: What, paper: int) -> Response:
    draft = state().drafts.current
    draft.require_questions()
    recipe, bank = state().drafts.whole(draft), state().catalogue.bank
    with SOLVING, naming_questions(bank):
        return under(PREVIEW, preview(recipe, bank, draft.students, paper, what))


@routes.get("/sheet.toml")
def download() -> Response:
    draft = state().drafts.current
    draft.require_questions()
    text = recipe_text(state().drafts.whole(draft))
    return send_file(BytesIO(text.encode()), as_attachment=True, download_name=RECIPE)


@routes.get("/draft")
def show() -> Json:
    return _view(state().drafts.current)


@routes.get("/draft/numbers/<int:number>")
def numbers(number: int) -> Json:
    """Return the givens of question `number`, from 1, on the first paper, as they are typed."""
    draft, bank = state().drafts.current, state().catalogue.bank
    if not 1 <= number <= len(draft.recipe.picks):
        abort(404)
    with SOLVING, naming_questions(bank):
        _, version, _ = drawn(state().drafts.whole(draft), bank, draft.students, 0)
    return dict(version.problems[number - 1].exact_given)


@routes.post("/draft/settings")
def set_settings() -> Json:
    changes = posted_object()
    return _change(lambda draft: edits.with_settings(draft, changes))


@routes.post("/draft/add")
def add() -> Json:
    bank = state().catalogue.bank
    id = bank.question(str(posted_object().get("id"))).id
    return _change(lambda draft: edits.added(draft, id, bank))


@routes.post("/draft/edit")
def edit() -> Json:
    change = posted(edits.RowForm)

    def checked(draft: Draft) -> Draft:
        after = edits.edited(draft, change)
        if change.action == "options":
            check_prose(after.recipe)
            new_draft.check_own_numbers(after.recipe)
        return after

    return _change(checked)


@routes.post("/draft/undo")
def undo() -> Json:
    return _view(state().drafts.undo())


@routes.post("/draft/roster")
def set_roster() -> Json:
    class_list = ClassList.read(uploaded())
    return _change(lambda draft: edits.with_roster(draft, class_list))


@routes.post("/draft/roster/remove")
def remove_roster() -> Json:
    return _change(lambda draft: Draft(revised(draft.recipe, large_print_for=None)))


@routes.post("/draft/logo")
def set_logo() -> Json:
    file = uploaded()
    return _revise(logo=state().drafts.keep_logo(parse_picture(file.data, file.name)))


@routes.post("/draft/logo/remove")
def remove_logo() -> Json:
    return _revise(logo=None)


@routes.post("/draft/exclude")
def exclude() -> Json:
    return _revise(exclude=[state().runs.place(name) for name in posted(ExcludeForm).runs])


@routes.post("/draft/swap-repeats")
def swap_repeats() -> Json:
    return _change(lambda draft: edits.without_repeats(draft, state().catalogue.bank))


@routes.post("/draft/fit")
def fit() -> Json:
    return _change(lambda draft: edits.fitted_to_minutes(draft, state().catalogue.bank))


@routes.post("/draft/start/empty")
def start_empty() -> Json:
    return _change(lambda draft: new_draft.from_recipe(draft, Recipe(), empty=True))


@routes.post("/draft/start/balanced")
def start_balanced() -> Json:
    return _change(lambda draft: new_draft.from_recipe(draft, Recipe()))


@routes.post("/draft/start/picked")
def start_picked() -> Json:
    asked = Recipe().changed(
        **{name: value for name, value in posted_object().items() if name in PICKING}
    )
    return _change(lambda draft: new_draft.from_recipe(draft, asked))


@routes.post("/draft/start/shipped/<name>")
def start_shipped(name: str) -> Json:
    recipe = _shipped(name) if name in shipped_recipes() else abort(404)
    return _change(lambda draft: new_draft.from_recipe(draft, recipe))


@routes.post("/draft/start/upload")
def start_uploaded() -> Json:
    return _change(lambda draft: new_draft.from_upload(draft, uploaded()))


@routes.post("/draft/start/run/<name>")
def start_from_run(name: str) -> Json:
    return _change(lambda _: new_draft.from_run(name))


@routes.post("/draft/start/resit/<name>")
def start_resit(name: str) -> Json:
    return _change(lambda _: new_draft.for_resit(name))


@routes.post("/draft/make")
def make_run() -> Json:
    here, draft = state(), state().drafts.current
    if posted_object().get("revision") != draft.revision:
        raise QuizgenError("The sheet was changed in another tab. Look it over, then try again.")
    draft.require_questions()
    recipe, bank = here.drafts.whole(draft), here.catalogue.bank
    title = sheet_of(recipe, plan_of(recipe, bank), bank).title

    def work(progress: Progress) -> Outcome:
        out = new_folder(title, here.runs.folder)
        on_disk = draft.class_list.file.on_disk() if draft.class_list else nullcontext()
        with on_disk as roster, naming_questions(bank):
            made = make(recipe, roster=roster, out=out, jobs=here.processes, progress=progress)
        return Outcome(
            out.name, "papers", warnings=[by_title(on_page(w), bank) for w in made.warnings]
        )

    return here.jobs.start("Making the papers", work)


@routes.post("/draft/trial")
def make_trial() -> Json:
    out = new_folder(TRIAL, state().runs.folder)

    def work(progress: Progress) -> Outcome:
        return Outcome(make(_shipped(TRIAL), out=out, progress=progress).folder.name, "papers")

    return state().jobs.start("Making the trial sheet", work)


def _view(draft: Draft) -> Json:
    here = state()
    return draft_view(draft, here.drafts, here.catalogue.bank, here.runs.where_used())


def _change(edit: Callable[[Draft], Draft]) -> Json:
    return _view(state().drafts.change(edit))


def _revise(**changes: object) -> Json:
    return _change(lambda draft: replace(draft, recipe=revised(draft.recipe, **changes)))


def _shipped(name: str) -> Recipe:
    return read_recipe(SHIPPED / f"{name}.toml")
