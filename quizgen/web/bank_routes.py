"""The routes of the question bank: examples, and the teacher's own questions."""

from pathlib import Path

from flask import Blueprint, Response, request

from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError, counted
from quizgen.jobs.check import SEEDS, check
from quizgen.jobs.new import new_question
from quizgen.render.html import PROBLEM_STYLES
from quizgen.system.pool import Progress
from quizgen.web.guard import PREVIEW, under
from quizgen.web.outcomes import NO_RUN, Outcome
from quizgen.web.state import Json, page, posted, state

routes = Blueprint("bank", __name__)

PAGE = "questions"


class Typed(Frozen):
    text: str = ""


class Checking(Frozen):
    seeds: int = SEEDS


@routes.get("/example/<path:id>")
def example(id: str) -> Response:
    problem = state().catalogue.example(id, key="key" in request.args)
    return under(PREVIEW, page("example", problem=problem, styles=PROBLEM_STYLES, scrolls=False))


@routes.get(f"/{PAGE}")
def own() -> str:
    here = state()
    return page(PAGE, folders=here.catalogue.folders, outcomes=here.outcomes.of(NO_RUN))


@routes.post(f"/{PAGE}/check")
def check_own() -> Json:
    here, seeds = state(), posted(Checking).seeds
    _own_bank()

    def work(progress: Progress) -> Outcome:
        here.outcomes.keep(Outcome(NO_RUN, "check"))  # the last verdict goes, even if this fails
        banks = here.catalogue.folders
        checked = check(banks=banks, seeds=seeds, jobs=here.processes, progress=progress)
        found = counted(len(checked.faults), "fault") if checked.faults else "No faults"
        tried = f"{counted(len(checked.audits), 'question')} on {counted(seeds, 'seed')}"
        notes = [f"{found} in {tried}.", *checked.warnings]
        return Outcome(NO_RUN, "check", notes, checked.faults, PAGE)

    return here.jobs.start("Checking your questions", work)


@routes.post(f"/{PAGE}/new")
def new() -> Json:
    id, bank = posted(Typed).text, _own_bank()

    def work(_: Progress) -> Outcome:
        note = f"Open {new_question(id, bank)} in a text editor, and make it your own."
        return Outcome(NO_RUN, "new", [note], page=PAGE)

    return state().jobs.start("Starting a question", work)


@routes.post(f"/{PAGE}/heads")
def from_sentence() -> Json:
    from quizgen.jobs.heads import heads

    sentence, bank = posted(Typed).text, _own_bank()

    def work(_: Progress) -> Outcome:
        found = heads(sentence, bank)
        note = f"{counted(len(found.questions), 'question')} in your bank"
        notes = [f"{note}: {', '.join(found.questions)}."] if found.questions else []
        return Outcome(NO_RUN, "heads", notes, found.warnings, PAGE)

    return state().jobs.start("Running the model on your sentence", work)


def _own_bank() -> Path:
    """The folder that new questions go in."""
    if not state().catalogue.folders:
        raise QuizgenError('You have no bank of your own. Start "quizgen serve --bank FOLDER".')
    return state().catalogue.folders[-1]
