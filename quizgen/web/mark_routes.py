"""The routes by which answers and points get into a run's mark book, and grades come out."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from flask import Blueprint, request

from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError
from quizgen.grading.rulings import whole_question
from quizgen.jobs.regrade import regrade
from quizgen.markbook.inputs import File
from quizgen.render.html.target import HtmlTarget
from quizgen.system.pool import Progress
from quizgen.web.background import SOLVING
from quizgen.web.marking import Points
from quizgen.web.marks_view import part_in, total_of
from quizgen.web.messages import on_page
from quizgen.web.outcomes import Outcome
from quizgen.web.state import Json, marker, posted, state
from quizgen.web.steps import marking_of, run_page
from quizgen.web.uploads import uploaded

routes = Blueprint("marks", __name__, url_prefix="/runs/<name>")


class Named(Frozen):
    name: str  # of a file, or a student's id


class Again(Frozen):
    place: Literal["marking", "grading"] = "marking"
    pdf: bool = False


class Regrading(Frozen):
    part: str
    action: Literal["drop", "full", "answer", "mistake", "undo"] | None = None
    answer: str = ""
    mistake: str = ""
    version: str = ""  # on which the answer was read
    whole: bool = False  # all parts of its question
    why: str = ""

    def arguments(self) -> dict[str, Any]:
        """For `regrade`."""
        part, action = self.part, self.action
        if action in ("answer", "mistake"):
            if not getattr(self, action).strip():
                raise QuizgenError(f"Give the {action} to accept.")
            version = self.version if action == "answer" else ""
            how: dict[str, Any] = {"accept": getattr(self, action), "version": version or None}
        else:
            how = {str(action): True} if action else {}
            if self.whole:
                part = whole_question(part)
        return {"part": part, "why": self.why, **how}


@routes.get("/standing")
def standing(name: str) -> Json:
    """So that a page can tell that it is out of date."""
    marking = marking_of(name)
    return {"stamp": marking.stamp, "behind": marking.is_behind}


@routes.post("/mark")
def mark_again(name: str) -> Json:
    form = posted(Again)
    jobs = state().processes
    return _marking_job(name, form.place, "Bringing the grades up to date", pdf=form.pdf, jobs=jobs)


@routes.post("/responses")
def mark_responses(name: str) -> Json:
    """With `add` the file joins the others, and then `replaces` may name one that was added."""
    file, replaces = uploaded(), request.args.getlist("replaces")
    add = request.args.get("add", "false").lower() not in ("false", "0", "no")
    responses = File(file.name, file.data)
    return _marking_job(name, "marking", "Marking", responses=responses, add=add, remove=replaces)


@routes.post("/responses/remove")
def remove_responses(name: str) -> Json:
    return _marking_job(name, "responses", "Marking again", remove=[posted(Named).name])


@routes.post("/blank")
def blank_paper(name: str) -> Json:
    return _marking_job(name, "missing", "Marking again", blank=[posted(Named).name])


@routes.post("/points-file")
def mark_with_file(name: str) -> Json:
    return _start("Marking again", partial(marking_of(name).with_points_file, uploaded(), marker()))


@routes.post("/points")
def mark_with_points(name: str) -> Json:
    return _start("Marking again", partial(marking_of(name).with_points, posted(Points), marker()))


@routes.get("/regrade")
def show_regrade(name: str) -> str:
    """The form and, once it names an action, who would gain. Nothing is written."""
    fields = {key: text for key, text in request.args.items() if key in Regrading.model_fields}
    form = posted(Regrading, fields)
    part, trial, fault = part_in(state().runs.read(name), form.part), None, ""
    if form.action:
        try:
            with SOLVING:
                trial = regrade(marking_of(name).home(), dry_run=True, **form.arguments())
        except QuizgenError as error:
            fault = on_page(error)
    shown = {"total_of": total_of, "typeset": HtmlTarget(on_paper=False).inline}
    return run_page("regrade", name, part=part, form=form, trial=trial, fault=fault, **shown)


@routes.post("/regrade")
def apply_regrade(name: str) -> Json:
    marking, arguments, by = marking_of(name), posted(Regrading).arguments(), marker()

    def work(progress: Progress) -> Outcome:
        if regrade(marking.home(), marker=by, **arguments).marks.papers:
            return marking.mark("marking", progress)
        return Outcome(name, "marking")

    return _start("Regrading", work)


def _marking_job(name: str, place: str, title: str, /, **options: Any) -> Json:
    return _start(title, partial(marking_of(name).mark, place, marker=marker(), **options))


def _start(title: str, work: Callable[[Progress], Outcome]) -> Json:
    kept = "What you entered is kept, but the grades are not up to date yet."
    return state().jobs.start(title, work, if_stopped=kept)
