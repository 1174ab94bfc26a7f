"""The page on which a sheet is put together: its draft, its previews, and making the run."""

from contextlib import nullcontext
from io import BytesIO

from flask import Response, abort, send_file

from quizgen.bank.notes import LEVELS
from quizgen.errors import QuizgenError
from quizgen.jobs.make import make
from quizgen.language import languages
from quizgen.printing.preview import What, drawn, preview
from quizgen.printing.publish import RECIPE
from quizgen.sheet.plan import plan_of, sheet_of
from quizgen.sheet.recipe import SHIPPED, Recipe, read_recipe, shipped_recipes
from quizgen.sheet.recipe_text import recipe_text
from quizgen.system.folders import new_folder
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.catalogue import notes_wording, wording
from quizgen.web.draft_view import draft_view
from quizgen.web.guard import PREVIEW, under
from quizgen.web.routes import Json, Routes, on_disk, page, state

routes = Routes("draft")

TRIAL = "scanner-trial"  # a recipe that is made as it is, and is no start for a sheet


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
    with SOLVING:
        return under(PREVIEW, preview(recipe, bank, draft.students, paper, what))


@routes.get("/sheet.toml")
def download() -> Response:
    draft = state().drafts.current
    draft.require_questions()
    text = recipe_text(state().drafts.whole(draft))
    return send_file(BytesIO(text.encode()), as_attachment=True, download_name=RECIPE)


@routes.get("/draft")
def show() -> Json:
    return draft_view(state().drafts.current)


@routes.get("/draft/numbers/<int:number>")
def numbers(number: int) -> Json:
    """Return the givens of question `number`, from 1, on the first paper, as they are typed."""
    draft, bank = state().drafts.current, state().catalogue.bank
    if not 1 <= number <= len(draft.recipe.picks):
        abort(404)
    with SOLVING:
        _, version, _ = drawn(state().drafts.whole(draft), bank, draft.students, 0)
    return dict(version.problems[number - 1].exact_given)


@routes.post("/draft/undo")
def undo() -> Json:
    return draft_view(state().drafts.undo())


@routes.post("/draft/make")
def make_run(*, revision: str) -> Json:
    here, draft = state(), state().drafts.current
    if revision != draft.revision:
        raise QuizgenError("The sheet was changed in another tab. Look it over, then try again.")
    draft.require_questions()
    recipe, bank = here.drafts.whole(draft), here.catalogue.bank
    title = sheet_of(recipe, plan_of(recipe, bank), bank).title

    def work() -> Outcome:
        out = new_folder(title, here.runs.folder)
        with on_disk(draft.class_list.file) if draft.class_list else nullcontext() as roster:
            made = make(recipe, roster=roster, out=out, **here.in_parallel)
        return Outcome(out.name, "papers", warnings=made.warnings)

    return here.jobs.start("Making the papers", work)


@routes.job("/draft/trial", "Making the trial sheet")
def make_trial() -> Outcome:
    out = new_folder(TRIAL, state().runs.folder)
    make(_shipped(TRIAL), out=out, progress=state().jobs.progress)
    return Outcome(out.name, "papers")


def _shipped(name: str) -> Recipe:
    return read_recipe(SHIPPED / f"{name}.toml")
