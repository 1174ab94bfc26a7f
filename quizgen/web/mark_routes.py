"""The routes by which answers and points get into a run's mark book, and grades come out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal
from urllib.parse import urlencode

from flask import Blueprint, request

from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError
from quizgen.grading.marks import total_of
from quizgen.grading.rulings import whole_question
from quizgen.jobs.regrade import regrade
from quizgen.markbook.book import MarkBook
from quizgen.markbook.files import File
from quizgen.render.html.target import HtmlTarget
from quizgen.system.pool import Progress
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.marks_view import part_in
from quizgen.web.messages import by_file_name, on_page
from quizgen.web.state import Json, marker, posted, state
from quizgen.web.steps import marking_of, run_page
from quizgen.web.uploads import uploaded

routes = Blueprint("marks", __name__, url_prefix="/runs/<name>")


class StudentForm(Frozen):
    name: str  # a student's id
    part: str = ""
    version: str = ""


class NumberForm(Frozen):
    number: int  # of a file's source, or of a change


class MarkAgainForm(Frozen):
    place: Literal["marking", "grading"] = "marking"
    pdf: bool = False


class RegradeForm(Frozen):
    part: str
    action: Literal["drop", "full", "answer", "mistake", "undo"] | None = None
    answer: str = ""
    mistake: str = ""
    version: str = ""  # on which the answer was read
    whole: bool = False  # all parts of its question
    why: str = ""

    def arguments(self) -> dict[str, Any]:
        """Return the keyword arguments for `regrade`."""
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
def marks_stamp(name: str) -> Json:
    """Return the stamp of the marks, by which a page can tell that it is out of date."""
    marking = marking_of(name)
    return {"stamp": marking.stamp, "behind": marking.is_behind}


@routes.post("/mark")
def mark_again(name: str) -> Json:
    form = posted(MarkAgainForm)
    jobs = state().processes
    return _marking_job(name, form.place, "Bringing the grades up to date", pdf=form.pdf, jobs=jobs)


@routes.post("/responses")
def mark_responses(name: str) -> Json:
    """Mark an upload. With `add` it joins the other files, and `replaces` may number one."""
    file, replaces = uploaded(), request.args.getlist("replaces", type=int)
    add = request.args.get("add", "false").lower() not in ("false", "0", "no")
    responses = File(file.name, file.data)
    return _marking_job(
        name,
        "marking",
        "Marking",
        responses=responses,
        add=add,
        remove=replaces,
        force="force" in request.args,
    )


@routes.post("/responses/remove")
def remove_responses(name: str) -> Json:
    return _marking_job(name, "responses", "Marking again", remove=[posted(NumberForm).number])


@routes.post("/blank")
def blank_paper(name: str) -> Json:
    return _marking_job(name, "missing", "Marking again", blank=[posted(StudentForm).name])


@routes.post("/excuse")
def excuse(name: str) -> Json:
    return _marking_job(name, "missing", "Marking again", excuse=[posted(StudentForm).name])


@routes.post("/paper")
def choose_paper(name: str) -> Json:
    form, marking, by = posted(StudentForm), marking_of(name), marker()

    def work(progress: Progress) -> Outcome:
        outcome = marking.mark("total", progress, paper={form.name: form.version}, marker=by)
        return replace(outcome, page=f"student?{urlencode({'id': form.name})}")

    return _start("Marking again", work)


@routes.post("/undo")
def undo(name: str) -> Json:
    return _marking_job(name, "marking", "Undoing", undo=posted(NumberForm).number)


@routes.post("/agree")
def agree(name: str) -> Json:
    form = posted(StudentForm)
    with MarkBook.open(marking_of(name).home(), "write", marker=marker()) as book:
        book.agree(form.name, form.part)
    return _marking_job(name, "marking", "Marking again")


@routes.post("/merge")
def merge(name: str) -> Json:
    file, marking, by = uploaded(), marking_of(name), marker()

    def work(progress: Progress) -> Outcome:
        with file.on_disk() as path:
            outcome = marking.mark("marking", progress, merge=[path], marker=by)
        return replace(outcome, warnings=[by_file_name(each, path) for each in outcome.warnings])

    return _start("Merging", work)


@routes.post("/points-file")
def mark_with_file(name: str) -> Json:
    file = uploaded()
    return _marking_job(name, "marking", "Marking again", points=File(file.name, file.data))


@routes.get("/regrade")
def show_regrade(name: str) -> str:
    """Show the form and, once it names an action, who would gain. Nothing is written."""
    fields = {key: text for key, text in request.args.items() if key in RegradeForm.model_fields}
    form = posted(RegradeForm, fields)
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
    marking, arguments, by = marking_of(name), posted(RegradeForm).arguments(), marker()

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
