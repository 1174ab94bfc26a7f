"""The course on "Your runs": how its runs add up, and the grades of its term."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from flask import Response, abort, request, send_file
from markupsafe import Markup
from tomlkit.exceptions import TOMLKitError

from quizgen.bank.source import Source, read_text
from quizgen.course.files import TERM_FILES, TERM_PAGE
from quizgen.course.plan import COURSE_FILE, CoursePlan, course_file, parse_course
from quizgen.errors import QuizgenError
from quizgen.jobs.grades import GRADES, grades
from quizgen.sheet.neighbours import runs_in
from quizgen.system.folders import write_file
from quizgen.web import guard
from quizgen.web.background import NO_RUN, Outcome
from quizgen.web.marking import SOURCES
from quizgen.web.messages import on_page
from quizgen.web.routes import Json, Routes, page, posted_object, state

routes = Routes("course", "/course")


def course_panel() -> Markup:
    """Return the course's part of the page."""
    file, text, plan, fault = _file(), "", CoursePlan(), ""
    try:
        text = read_text(file) if file.is_file() else ""
        course = parse_course(Source(COURSE_FILE, text), file.parent)
        plan = course.plan
        course.run_folders()
    except QuizgenError as error:
        fault = on_page(error)
    runs = runs_in(file.parent)
    sources = [file, *(run / name for run in runs for name in SOURCES)]
    written = {name: _modified_at(file.parent / GRADES / name) for name in TERM_FILES}
    is_current = written[TERM_PAGE] > max(map(_modified_at, sources))
    return page(
        "course",
        text=text,
        plan=plan,
        fault=fault,
        names=[run.name for run in runs],
        files=[name for name in written if written[name] and is_current],
        outcomes=state().outcomes.of(NO_RUN),
    )


@routes.post("/text")
def save(*, text: str = "") -> Json:
    """Check and write course.toml, and add up the grades. A fault changes nothing."""
    file = _file()
    course = parse_course(Source(COURSE_FILE, text), file.parent)
    course.run_folders()
    write_file(file, text.encode())
    if course.plan.assessments:
        return add_up_grades()
    return Outcome(NO_RUN, "course", page="runs").status()


@routes.post("/assessments")
def save_assessments() -> Json:
    """Save a form with numbered fields, as in "weight-0". The file's defaults stay as they are."""
    form, file = posted_object(), _file()
    try:
        document = tomlkit.parse(read_text(file) if file.is_file() else "")
    except TOMLKitError:
        raise QuizgenError(f"{COURSE_FILE} cannot be read. Mend it as text first.") from None
    rows = [key.removeprefix("runs") for key in form if key.startswith("runs-")]
    if not rows:
        raise QuizgenError("Tick the runs that count, under at least one assessment.")
    document["assessments"] = [_assessment(form, row) for row in rows]
    letters = tomlkit.inline_table()
    for entry in filter(str.strip, re.split(r"[,;]", str(form.get("letters", "")))):
        found = re.fullmatch(r"\s*(\S.*?)\s*[=:\s]\s*([\d.]+)\s*%?\s*", entry[:200])
        if not found:
            raise QuizgenError(f'"{entry[:40]}" is not a letter with its least percentage: A = 90.')
        letters[found[1]] = _number(found[2], f"The percentage for {found[1]}")
    document["letters"] = letters
    return save(text=tomlkit.dumps(document))


@routes.job("/grades", "Working out the term's grades")
def add_up_grades() -> Outcome:
    graded = grades(_file().parent, **state().in_parallel)
    return Outcome(NO_RUN, "course", warnings=graded.warnings, page="runs")


@routes.get("/grades/<name>")
def file(name: str) -> Response:
    path = _file().parent / GRADES / name
    if name not in TERM_FILES or not path.is_file() or path.resolve() != path:
        abort(404)
    shown = name == TERM_PAGE and "view" in request.args
    called = name if name == TERM_PAGE else f"term-{name}"
    sent = send_file(path, as_attachment=not shown, download_name=called, etag=False)
    return guard.under(guard.RUN_FILE, sent)


def _assessment(form: Mapping[str, Any], row: str) -> dict[str, Any]:
    name = str(form.get(f"name{row}", "")).strip()
    if not name:
        raise QuizgenError("Give a name to each assessment that has runs.")
    weight = _number(form.get(f"weight{row}", ""), f'The weight of "{name}"')
    drop = _number(form.get(f"drop{row}", "0"), f'The number to drop from "{name}"')
    optional = {"drop_lowest": drop, "resit": form.get(f"resit{row}")}
    table = {"name": name, "runs": form[f"runs{row}"], "weight": weight}
    return table | {key: value for key, value in optional.items() if value}


def _number(typed: object, what: str) -> float:
    text = str(typed).replace(",", ".").strip().removesuffix("%").strip()
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text):
        raise QuizgenError(f"{what} must be a number, such as 30.")
    return int(text) if text.isdigit() else float(text)


def _file() -> Path:
    return course_file(state().runs.folder)


def _modified_at(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
