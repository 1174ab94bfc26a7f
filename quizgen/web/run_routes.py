"""The pages and files of the runs that have been made, and the job under way."""

from io import BytesIO
from pathlib import Path
from unicodedata import normalize

from flask import Response, abort, request, send_file

from quizgen.jobs.export import SYSTEMS
from quizgen.markbook.files import RESPONSES
from quizgen.markbook.responses import blank_responses
from quizgen.online.page import ONLINE
from quizgen.printing.file_names import owners
from quizgen.render.html import html
from quizgen.render.page.key import key
from quizgen.system.safe_names import file_stem
from quizgen.web import guard
from quizgen.web.background import Outcome
from quizgen.web.course_routes import course_panel
from quizgen.web.downloads import PRACTICE, ZIPS, papers_in, reprinted_papers, zipped
from quizgen.web.marking import STEPS, TAKEN, Marking, run_page
from quizgen.web.marks_view import parts_of, rulings_of
from quizgen.web.review_routes import review_panel
from quizgen.web.routes import Json, Routes, page, state
from quizgen.web.scan_routes import scan_panel

routes = Routes("runs")


@routes.get("/runs")
def index() -> str:
    runs = state().runs
    listed = {"runs": runs.newest_first(), "folder": runs.folder, "course": course_panel()}
    return page("runs", steps=STEPS, status=lambda name: Marking(name).status, **listed)


@routes.get("/runs/<name>")
def show(name: str) -> str:
    runs, marking = state().runs, Marking(name)
    run, files = runs.read(name), runs.files(name)
    return run_page(
        "run",
        name,
        folder=runs.place(name),
        files=set(files),
        papers=lambda folder: papers_in(run, [f for f in files if f.startswith(f"{folder}/")]),
        reprinted=reprinted_papers(run, files),
        systems=SYSTEMS,
        panels={"scan": scan_panel(name), "review": review_panel(name)},
        marking=marking,
        parts=parts_of(run, marking).values(),
        rulings=list(rulings_of(run, marking.book.rulings)),
    )


@routes.get("/runs/<name>/key")
def key_by_code(name: str, *, code: str = "") -> Response:
    run = state().runs.read(name)
    version = run.version_with(code)
    shown = html(key(run.sheet, version, owners(run).get(version.label)))
    return guard.under(guard.RUN_FILE, shown)


@routes.get("/runs/<name>/files/<path:inside>")
def file(name: str, inside: str) -> Response:
    """Send a run's file. Only HTML is shown in the browser, and then in a sandbox."""
    path = state().runs.file(name, inside)
    _note_taken(name, inside)
    if path.suffix == ".html" and "view" in request.args:
        policy = guard.PRACTICE if inside in (PRACTICE, ONLINE) else guard.RUN_FILE
        return guard.under(policy, send_file(path, "text/html", etag=False))
    # A student's handout and key have one name, in two folders.
    called = f"key-{path.name}" if inside.startswith("keys/students/") else path.name
    return _download(path, f"{name}-{called}")


@routes.get("/runs/<name>/blank-responses")
def responses(name: str) -> Response:
    return _download(BytesIO(blank_responses(state().runs.read(name))), f"{name}-{RESPONSES}")


@routes.get("/runs/<name>/<which>.zip")
def archive(name: str, which: str) -> Response:
    runs = state().runs
    inside = ZIPS[which] if which in ZIPS else abort(404)
    _note_taken(name, inside)
    home, top = runs.place(name), f"{_in_ascii(name)}-{which}"
    files = {
        f"{top}/{(home / path).relative_to(home / inside).as_posix()}": home / path
        for path in runs.files(name, inside)
    }
    response = Response(zipped(files), mimetype="application/zip")
    response.headers.set("Content-Disposition", "attachment", filename=f"{top}.zip")
    return response


@routes.get("/job")
def job() -> Json:
    return state().jobs.status


@routes.post("/job/stop")
def stop() -> Json:
    state().jobs.stop()
    return state().jobs.status


def _note_taken(name: str, inside: str) -> None:
    """Record that handouts were downloaded, so that the run is past printing."""
    if inside.partition("/")[0] == "handouts" and "view" not in request.args:
        state().outcomes.keep(Outcome(name, TAKEN))


def _in_ascii(name: str) -> str:
    """Return a safe name for a zip, in which "übung" becomes "ubung"."""
    return file_stem(normalize("NFKD", name).encode("ascii", "ignore").decode())


def _download(source: Path | BytesIO, name: str) -> Response:
    plain = "".join(filter(str.isprintable, name))
    response = send_file(source, as_attachment=True, download_name=plain, etag=False)
    return guard.under(guard.RUN_FILE, response)
