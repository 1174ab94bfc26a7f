"""The page that shows who gets what, and sends it."""

from typing import Any

from quizgen.errors import QuizgenError
from quizgen.jobs.send import OUTBOX, Route, Sent, send
from quizgen.sending.parcels import Contents, Parcel
from quizgen.sheet.roster import read_roster
from quizgen.system.folders import write_file
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.marking import Marking, run_page
from quizgen.web.messages import on_page
from quizgen.web.routes import Json, Routes, on_disk, posted_for, state, uploaded

routes = Routes("send", "/runs/<name>/send/<any(feedback, papers):what>")

ADDRESSES = f"{OUTBOX}/newer-roster"  # as it was uploaded


@routes.get("")
def show(name: str, what: Contents) -> str:
    parcels, fault = list[Parcel](), ""
    try:
        with SOLVING:
            parcels += _send(name, what, "mail", dry_run=True).parcels
    except QuizgenError as error:
        fault = on_page(error)
    files = state().runs.files(name, OUTBOX)
    written = {"files": files, "has_drafts": any(f.startswith(f"{OUTBOX}/{what}/") for f in files)}
    return run_page("send", name, what=what, parcels=parcels, fault=fault, **written)


@routes.job("/mail", "Sending", if_stopped="Those who have had their mail will not get it again.")
def mail(name: str, what: Contents) -> Outcome:
    asked = posted_for(send, "sender", "smtp", "user", "password", "again")
    return _deliver(name, what, "mail", **asked)


@routes.job("/drafts", "Writing")
def drafts(name: str, what: Contents) -> Outcome:
    return _deliver(name, what, "drafts")


@routes.job("/moodle", "Writing")
def moodle(name: str, what: Contents) -> Outcome:
    with on_disk(uploaded()) as worksheet:
        return _deliver(name, what, "moodle", participants=worksheet)


@routes.post("/roster")
def newer_roster(name: str, what: Contents) -> Json:
    file = uploaded()
    if not any(student.email for student in read_roster(file.data, file.called).students):
        raise QuizgenError(f"{file.called} has no addresses.")
    write_file(state().runs.place(name, ADDRESSES), file.data)
    return Outcome(name, "who", page=f"send/{what}").status()


def _send(name: str, what: Contents, to: Route, **options: Any) -> Sent:
    home, roster = Marking(name).home(), state().runs.place(name, ADDRESSES)
    return send(home, to, what=what, roster=roster if roster.is_file() else None, **options)


def _deliver(name: str, what: Contents, to: Route, **options: Any) -> Outcome:
    sent = _send(name, what, to, progress=state().jobs.progress, **options)
    note = f"Last time: {sent.summary}."
    return Outcome(name, f"{what}-{to}", [note], sent.warnings, page=f"send/{what}")
