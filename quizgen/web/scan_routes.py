"""Bringing in scans, and saying where the pages belong that were not placed unaided."""

import secrets
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Literal

from flask import Response, abort, request
from markupsafe import Markup

from quizgen.errors import QuizgenError, counted
from quizgen.grading.parts import part_names
from quizgen.jobs.scan import require_scanning, scan
from quizgen.scanning.collation import Pile, SortedPage
from quizgen.scanning.pictures import SCANS
from quizgen.scanning.review.placing import Placement, UnconfirmedError
from quizgen.scanning.review.scans import Scans
from quizgen.scanning.trial import report_trial
from quizgen.sheet.layout import LAYOUT_FILE
from quizgen.system.safe_names import safe_name
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.marking import Marking, run_page
from quizgen.web.messages import by_file_name, naming_files, on_page
from quizgen.web.routes import Json, Routes, marker, state

routes = Routes("scans", "/runs/<name>/scans")

UNPLACED = "unknown", "unnamed", "foreign", "damaged"
_KEPT = "The pages read so far are kept. Upload the same files again to go on."


def scans_of(name: str) -> Scans:
    state().runs.place(name, SCANS)  # a link is refused
    return Scans(Marking(name).home(), marker())


def is_scannable(name: str) -> bool:
    return (state().runs.place(name) / LAYOUT_FILE).is_file()


def scan_panel(name: str) -> Markup | str:
    if not is_scannable(name):
        return ""
    listing: Json = {"pile": None}
    try:
        scans = scans_of(name)
        listing = _listing(pile := scans.pile())
        require_scanning()
    except QuizgenError as error:
        return run_page("scan-panel", name, **listing, fault=on_page(error))
    from quizgen.scanning.files import MAX_BYTES

    trial = report_trial(scans.printed, pile)
    return run_page("scan-panel", name, **listing, trial=trial, fault="", most=MAX_BYTES)


@routes.post("/batch")
def begin_batch(name: str) -> Json:
    """Begin an upload. Files come in pieces, so they need little memory and can be stopped."""
    require_scanning()
    scans_of(name)
    state().jobs.require_idle()
    shutil.rmtree(_incoming(), ignore_errors=True)
    batch = secrets.randbits(48)
    (_incoming() / str(batch)).mkdir(parents=True)
    return {"batch": batch}


@routes.post("/batch/<int:batch>/<int:number>/<int:offset>")
def add_piece(name: str, batch: int, number: int, offset: int) -> Json:
    path = _batch(batch) / str(number) / safe_name(request.args.get("name", ""))
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as file:
            if file.tell() != offset:
                raise QuizgenError(f"A piece of {path.name} was lost. Upload it again.")
            file.write(request.get_data())
    except OSError as error:
        raise QuizgenError(f"{path.name} cannot be saved: {error.strerror}.") from None
    return {}


@routes.post("/batch/<int:batch>/drop")
def drop_batch(name: str, batch: int) -> Json:
    if not state().jobs.busy:
        shutil.rmtree(_incoming() / str(batch), ignore_errors=True)
    return {}


@routes.job("/batch/<int:batch>/read", "Reading the scans", if_stopped=_KEPT)
def read_batch(name: str, batch: int) -> Outcome:
    folder = _batch(batch)
    files = sorted(folder.glob("*/*"), key=lambda path: int(path.parent.name))
    try:
        with naming_files(*files):
            scanned = scan(scans_of(name).printed.folder, files, **state().in_parallel)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    warnings = [by_file_name(warning, *files) for warning in scanned.warnings]
    note = f"The last upload added {counted(scanned.new, 'page')}."
    return Outcome(name, "scans", [note], warnings)


@routes.get("")
def index(name: str) -> str:
    return _page("scan-pages", name)


@routes.get("/paper")
def pages(name: str, *, id: str) -> str:
    return _page("scan-paper", name, student=id)


@routes.post("/place")
def place(
    name: str,
    *,
    action: Literal["place", "extra", "ignore", "undo", "spare"],
    page: str = "",  # its id; to ignore, any number of ids with spaces between
    student: str = "",
    number: int = 0,
    part: str = "",
    spare: int = 0,
    printed_for: str = "",
    confirmed: bool = False,
) -> Json:
    """Change where a page belongs, or return a question to `ask` the teacher first."""
    placement = Placement(scans_of(name), confirmed=confirmed)
    try:
        match action:
            case "place":
                with SOLVING:
                    placement.place(page, student, number)
            case "extra":
                placement.attach(page, student, part)
            case "ignore":
                placement.ignore(*page.split())
            case "undo":
                placement.undo(page)
            case "spare":
                placement.give(spare or printed_for, student or None)
    except UnconfirmedError as question:
        return {"ask": str(question)}
    return {}


@routes.get("/page/<page>.jpg")
def page_picture(name: str, page: str) -> Response:
    width = 500 if "small" in request.args else None
    return jpeg(scans_of(name).page_picture(page, width))


def jpeg(data: bytes) -> Response:
    return Response(data, mimetype="image/jpeg")


def _page(template: str, name: str, **more: str) -> str:
    scans = scans_of(name)
    run, blanks = scans.printed.run, scans.printed.layouts.blanks.values()
    return run_page(
        template,
        name,
        **_listing(scans.pile()),
        **more,
        names={student.id: student.name for student in run.students},
        most_pages=max(blank.pages for blank in blanks),
        part_names=part_names(run),
    )


def _listing(pile: Pile) -> Json:
    """Return the pile as the pages list it. A spare paper is one thing, however many its pages."""
    loose: dict[int | str, list[SortedPage]] = defaultdict(list)
    for page in pile.pages.values():
        paper = pile.loose_paper(page.scan)
        if paper and (page.state == "unnamed" or pile.owners.get(paper)):
            loose[paper].append(page)
    unplaced = [page for each in UNPLACED for page in pile.in_state(each)]
    return {
        "pile": pile,
        "unplaced": unplaced,
        "strays": [page for page in unplaced if not pile.loose_paper(page.scan)],
        "loose": {paper: sorted(own, key=lambda p: p.scan.page) for paper, own in loose.items()},
        "by_hand": [page for id, page in pile.pages.items() if page.student and id in pile.decided],
    }


def _incoming() -> Path:
    return state().drafts.folder / "incoming"


def _batch(batch: int) -> Path:
    folder = _incoming() / str(batch)
    if not folder.is_dir():
        abort(400, "Another upload has taken the place of this one. Upload the files again.")
    return folder
