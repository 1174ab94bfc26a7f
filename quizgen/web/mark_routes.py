"""The routes by which answers and points get into a run's mark book, and grades come out."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal
from urllib.parse import urlencode

from flask import request

from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError
from quizgen.grading.marks import total_of
from quizgen.grading.rulings import whole_question
from quizgen.jobs.mark import mark
from quizgen.jobs.regrade import regrade
from quizgen.markbook.book import MarkBook
from quizgen.render.html.target import HtmlTarget
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.marking import POINTS, Marking, run_page
from quizgen.web.marks_view import part_in
from quizgen.web.messages import by_file_name, naming_files, on_page
from quizgen.web.routes import Json, Routes, marker, on_disk, posted, state, uploaded

routes = Routes("marks", "/runs/<name>")

_KEPT = "What you entered is kept, but the grades are not up to date yet."
_marking_job = partial(routes.job, title="Bringing the grades up to date", if_stopped=_KEPT)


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
    marking = Marking(name)
    return {"stamp": marking.stamp, "behind": marking.is_behind}


@routes.post("/mark")
@_marking_job("/mark/<any(marking, responses, missing, grading):place>")
def mark_again(
    name: str,
    place: str = "marking",
    *,
    blank: str | None = None,
    excuse: str | None = None,
    remove: int | None = None,
    undo: int | None = None,
    pdf: bool = False,
) -> Outcome:
    """Mark again, after the one change that the form names, if any."""
    return _mark(name, place, blank=blank, excuse=excuse, remove=remove, undo=undo, pdf=pdf)


@_marking_job("/responses")
def mark_responses(name: str) -> Outcome:
    """Mark an upload. With `add` it joins the other files, and `replaces` may number one."""
    replaces = request.args.getlist("replaces", type=int)
    flags = {flag: flag in request.args for flag in ("add", "force")}
    return _mark(name, "marking", responses=uploaded(), remove=replaces, **flags)


@_marking_job("/points-file")
def mark_with_points(name: str) -> Outcome:
    return _mark(name, "marking", points=uploaded())


@_marking_job("/paper")
def choose_paper(name: str, *, student: str, version: str) -> Outcome:
    outcome = _mark(name, "total", paper={student: version})
    return replace(outcome, page=f"student?{urlencode({'id': student})}")


@_marking_job("/agree")
def agree(name: str, *, student: str, part: str) -> Outcome:
    with MarkBook.open(Marking(name).home(), "write", marker=marker()) as book:
        book.agree(student, part)
    return _mark(name, "marking")


@_marking_job("/merge")
def merge(name: str) -> Outcome:
    with on_disk(uploaded()) as path:
        outcome = _mark(name, "marking", merge=[path])
    return replace(outcome, warnings=[by_file_name(each, path) for each in outcome.warnings])


@routes.get("/regrade")
def show_regrade(name: str) -> str:
    """Show the form and, once it names an action, who would gain. Nothing is written."""
    form = posted(RegradeForm)
    part, trial, fault = part_in(state().runs.read(name), form.part), None, ""
    if form.action:
        try:
            with SOLVING:
                trial = regrade(Marking(name).home(), dry_run=True, **form.arguments())
        except QuizgenError as error:
            fault = on_page(error)
    shown = {"total_of": total_of, "typeset": HtmlTarget(on_paper=False).inline}
    return run_page("regrade", name, part=part, form=form, trial=trial, fault=fault, **shown)


@_marking_job("/regrade")
def apply_regrade(name: str) -> Outcome:
    done = regrade(Marking(name).home(), marker=marker(), **posted(RegradeForm).arguments())
    return _mark(name, "marking") if done.marks.papers else Outcome(name, "marking")


def _mark(name: str, place: str, **options: Any) -> Outcome:
    """Mark with the `options` of `quizgen.mark`, and show the warnings at `place`."""
    home = Marking(name).home()
    with naming_files(home / POINTS):
        marked = mark(home, marker=marker(), **options, **state().in_parallel)
    return Outcome(name, place, warnings=marked.warnings)
