"""The pages on which answers are marked by hand: one part for the class, or one student's paper."""

from flask import Response, abort, request

from quizgen.grading.marks import Mark, MarkedPaper, MarkerInput, total_of
from quizgen.grading.parts import parts_of_paper
from quizgen.jobs.history import history
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.render.html import PROBLEM_STYLES
from quizgen.render.html.problem import problem_html
from quizgen.web.background import SOLVING
from quizgen.web.guard import PREVIEW, under
from quizgen.web.marking import Marking, run_page
from quizgen.web.marks_view import name_in_run, part_in
from quizgen.web.messages import on_page
from quizgen.web.routes import Json, Routes, marker, page, posted, state

routes = Routes("answers", "/runs/<name>")

PAGE_LENGTH = 100  # answers
_VERDICTS = {
    "right": "Right",
    "follow-through": "Follows from an earlier slip",
    "partial": "Partly right",
    "wrong": "Wrong",
    "blank": "Left blank",
}
_RULED = {"drop": "Dropped", "full": "Given to everyone"}


@routes.get("/part")
def part(name: str, *, part: str, start: int = 0) -> str:
    """Show the class's answers to one part. A page starts at a student, as the list shrinks."""
    run, marking = state().runs.read(name), Marking(name)
    shown = part_in(run, part)
    lines, waiting, scanned = [], [], marking.book.only_scanned
    for index, paper in enumerate(marking.current().papers):
        for place in parts_of_paper(paper.version):
            if name_in_run(run, place) == shown.name:
                lines.append((index, paper, place))
                if place.name in paper.waiting and (paper.student.id, place.name) not in scanned:
                    waiting.append(lines[-1])
    only_waiting = "waiting" in request.args
    left = [line for line in (waiting if only_waiting else lines) if line[0] >= start]
    following = [line for line in left[PAGE_LENGTH:] if line[0] > left[0][0]]
    return run_page(
        "part",
        name,
        part=shown,
        lines=left[:PAGE_LENGTH],
        next_start=following[0][0] if following else None,
        counts=(len(waiting), len(lines)),
        only_waiting=only_waiting,
        scanned=scanned,
        view=answer_view,
    )


@routes.get("/student")
def student(name: str, *, id: str) -> str:
    run, marking = state().runs.read(name), Marking(name)
    with SOLVING:
        found = history(marking.home(), id)
    dealt = next((each for each in run.versions if each.label == found.student.version), None)
    version = found.paper.version if found.paper else dealt
    codes = {entry.code for entry in marking.book.answers if entry.student == found.student.id}
    codes |= {entry.code for entry in marking.book.points if entry.student == found.student.id}
    return run_page(
        "student",
        name,
        history=found,
        version=version,
        papers=[each for each in run.versions if each.code in codes or each in (dealt, version)],
        places=list(parts_of_paper(version)) if version else [],
        total=total_of(found.paper),
        scanned=marking.book.only_scanned,
        view=answer_view,
    )


@routes.post("/answer")
def change(name: str) -> Json:
    """Save one line, and return the whole paper: a retyped answer can change later marks."""
    form, home = posted(MarkChange), Marking(name).home()
    with SOLVING:
        with MarkBook.open(home, "write", marker=marker()) as book:
            warnings = book.change([form])
        paper = history(home, form.id).paper
    parts = {part: answer_view(paper, part) for part in (paper.parts if paper else [form.part])}
    if form.check and form.answer is None and not _is_for(form.check, parts.get(form.part)):
        warnings.append("The answer has changed since this page was loaded. Mark it again.")
    return {"parts": parts, "total": total_of(paper), "warnings": list(map(on_page, warnings))}


def _is_for(check: str, view: Json | None) -> bool:
    """Whether a line's `check` is for the answer that counts now."""
    return view is not None and check.partition("-")[0] == view["check"].partition("-")[0]


@routes.get("/question")
def question(name: str, *, code: str, part: str) -> Response:
    """Show one part of one paper under the start of its question, as on the key."""
    run = state().runs.read(name)
    version = run.version_with(code)
    place = {each.name: each for each in parts_of_paper(version)}.get(part) or abort(404)
    problem = place.problem.model_copy(update={"parts": (place.part,)})
    shown = problem_html(problem, run.sheet.mistakes, key=True, pictures=run.sheet.pictures)
    return under(PREVIEW, page("example", problem=shown, styles=PROBLEM_STYLES, scrolls=True))


def answer_view(paper: MarkedPaper | None, name: str) -> Json:
    """Return what the line for one answer shows. It is sent again after each change."""
    mark = paper.parts[name] if paper else None
    cells = (mark.given if mark and mark.given else MarkerInput()).cells()
    typed = paper.typed.get(name, "") if paper else ""
    return {
        "check": paper.check(name) if paper else "",
        "fields": {key: cells[key] for key in ("points", "bonus", "comment")} | {"answer": typed},
        "waits": mark is None or mark.score is None,
        "score": "" if mark is None or mark.score is None else f"{mark.score:g} of {mark.out_of:g}",
        "status": _status(mark) if mark else "",
    }


def _status(mark: Mark) -> str:
    if mark.score is None:
        return mark.reason
    if mark.ruling:
        return _RULED[mark.ruling]
    plain = mark.automatic or mark
    automatic = _VERDICTS.get(plain.verdict, "")
    if not mark.given or mark.given.points is None:
        return automatic
    by = f"Marked by {mark.given.marker}" if mark.given.marker else "Marked by hand"
    return f"{by}. The automatic mark was {plain.score:g}." if automatic else by
