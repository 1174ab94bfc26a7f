"""Reviewing scans: doubtful boxes, accepted readings, and one part across the class."""

from io import BytesIO
from itertools import groupby

from flask import Response, abort, request, send_file, url_for
from markupsafe import Markup

from quizgen.errors import QuizgenError
from quizgen.scanning.review.boxes import (
    Selection,
    correct_each,
    doubtful_boxes,
    is_doubtful,
    reading_of,
    settled_boxes,
)
from quizgen.scanning.review.marking_page import assistant_file, marking_data
from quizgen.scanning.review.page_pictures import anonymous_picture
from quizgen.scanning.review.parts import (
    MarkerEdits,
    ScannedPart,
    comments_for,
    enter_edits,
    scanned_parts,
)
from quizgen.web import guard
from quizgen.web.marking import Marking, run_page
from quizgen.web.routes import Json, Routes, posted, state
from quizgen.web.scan_routes import is_scannable, jpeg, scans_of

routes = Routes("review", "/runs/<name>/review")

CHANGED = "An answer was changed elsewhere, so what you gave it was not saved. Reload this page."
BOXES_PER_PAGE = 300
# A key may hold the figures and pictures of its question.
_WITH_KEYS = guard.PAGE.replace("style-src", "style-src 'unsafe-inline'")
_WITH_KEYS = _WITH_KEYS.replace("img-src", "img-src data:")


def review_panel(name: str) -> Markup | str:
    if not is_scannable(name) or state().jobs.busy:
        return ""
    try:
        entries = scans_of(name).entries()
        parts = list(_parts(name).values()) if entries else []
    except QuizgenError:  # the step before this one says why
        return ""
    doubtful = sum(map(is_doubtful, entries))
    return run_page("review-panel", name, doubtful=doubtful, parts=parts) if entries else ""


@routes.get("/boxes")
def boxes(name: str) -> str:
    return run_page("review-boxes", name, boxes=doubtful_boxes(scans_of(name)))


@routes.post("/boxes")
def correct(name: str, *, texts: dict[str, str | None]) -> Json:
    return {"refused": correct_each(scans_of(name), texts)}


@routes.get("/readings")
def readings(name: str, *, show: Selection = "all", page: int = 1) -> str:
    every = settled_boxes(scans_of(name), show)
    pages = max(1, -(-len(every) // BOXES_PER_PAGE))
    at = min(max(page, 1), pages)
    shown = every[(at - 1) * BOXES_PER_PAGE : at * BOXES_PER_PAGE]
    groups = [(text, list(group)) for (_, text), group in groupby(shown, reading_of)]
    return run_page("review-readings", name, show=show, groups=groups, at=at, pages=pages)


@routes.get("/box/<id>.jpg")
def box_picture(name: str, id: str) -> Response:
    return jpeg(scans_of(name).entry_picture(id))


@routes.get("/part")
def part(name: str) -> Response:
    parts = _parts(name)
    shown = _requested_part(parts)

    def source(page: str, strip: str) -> str:
        return url_for("review.picture", name=name, page=page, part=strip or None)

    data = marking_data(scans_of(name), shown, source)
    following = next((each for each in parts.values() if each.waiting and each is not shown), None)
    page = run_page("review-part", name, part=shown, data=data, following=following)
    return guard.under(_WITH_KEYS, page)


@routes.post("/part")
def save(name: str) -> Json:
    """Save a marker's changes. If their page is out of date, the answer brings the `news`."""
    scans, form = scans_of(name), posted(MarkerEdits)
    is_whole, is_behind = enter_edits(scans, form)
    answer: Json = {} if is_whole else {"warning": CHANGED}
    if (is_behind or form.refresh) and (part := _parts(name).get(request.args.get("part", ""))):
        answers = [each.as_data() for each in part.answers]
        answer["news"] = {"comments": comments_for(scans, part), "answers": answers}
    return answer


@routes.post("/expression")
def expression(name: str, *, alias: str, text: str) -> Json:
    """Store what a student wrote, or take that back with "". Return the answer as it now stands."""
    answers = {answer.alias: answer for answer in _requested_part(_parts(name)).answers}
    entries = (answers.get(alias) or abort(400, CHANGED)).entries
    scans_of(name).correct({each.id: text.strip() or None for each in entries})
    return next(a for a in _requested_part(_parts(name)).answers if a.alias == alias).as_data()


@routes.get("/page/<page>.jpg")
def picture(name: str, page: str, *, part: str = "") -> Response:
    return jpeg(anonymous_picture(scans_of(name), page, part))


@routes.get("/assistant")
def for_assistant(name: str) -> Response:
    called, page = assistant_file(scans_of(name), _requested_part(_parts(name)))
    file = send_file(BytesIO(page.encode()), as_attachment=True, download_name=called)
    return guard.under(guard.RUN_FILE, file)


def _parts(name: str) -> dict[str, ScannedPart]:
    return scanned_parts(scans_of(name), Marking(name).current())


def _requested_part(parts: dict[str, ScannedPart]) -> ScannedPart:
    if (id := request.args.get("part", "")) not in parts:
        raise QuizgenError("No scanned answer to this part is open or has lost points.")
    return parts[id]
