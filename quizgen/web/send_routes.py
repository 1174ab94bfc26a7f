"""The page that shows who gets what, and sends it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from flask import Blueprint

from quizgen.bank.notes import Frozen
from quizgen.errors import QuizgenError
from quizgen.jobs.send import OUTBOX, Route, Sent, send
from quizgen.sending.parcels import Contents, Parcel
from quizgen.sheet.roster import read_roster
from quizgen.system.folders import write_file
from quizgen.system.pool import Progress
from quizgen.web.background import SOLVING, Outcome
from quizgen.web.messages import on_page
from quizgen.web.state import Json, posted, state
from quizgen.web.steps import marking_of, run_page
from quizgen.web.uploads import uploaded

routes = Blueprint("send", __name__, url_prefix="/runs/<name>/send/<any(feedback, papers):what>")

ADDRESSES = f"{OUTBOX}/newer-roster"  # as it was uploaded


class MailForm(Frozen):
    sender: str | None = None
    smtp: str | None = None
    user: str | None = None
    password: str | None = None
    again: tuple[str, ...] = ()


@routes.get("")
def show(name: str, what: Contents) -> str:
    job, parcels, fault = _sending(name, what), list[Parcel](), ""
    try:
        with SOLVING:
            parcels += job("mail", dry_run=True).parcels
    except QuizgenError as error:
        fault = on_page(error)
    files = state().runs.files(name, OUTBOX)
    written = {"files": files, "has_drafts": any(f.startswith(f"{OUTBOX}/{what}/") for f in files)}
    return run_page("send", name, what=what, parcels=parcels, fault=fault, **written)


@routes.post("/mail")
def mail(name: str, what: Contents) -> Json:
    return _start(name, what, "mail", nullcontext(), **dict(posted(MailForm)))


@routes.post("/drafts")
def drafts(name: str, what: Contents) -> Json:
    return _start(name, what, "drafts", nullcontext())


@routes.post("/moodle")
def moodle(name: str, what: Contents) -> Json:
    return _start(name, what, "moodle", uploaded().on_disk())


@routes.post("/roster")
def newer_roster(name: str, what: Contents) -> Json:
    file = uploaded()
    if not any(student.email for student in read_roster(file.data, file.name).students):
        raise QuizgenError(f"{file.name} has no addresses.")
    write_file(state().runs.place(name, ADDRESSES), file.data)
    return Outcome(name, "who", page=f"send/{what}").status()


def _sending(name: str, what: Contents) -> Callable[..., Sent]:
    roster = state().runs.place(name, ADDRESSES)
    home = marking_of(name).home()
    return partial(send, home, what=what, roster=roster if roster.is_file() else None)


def _start(
    name: str,
    what: Contents,
    to: Route,
    upload: AbstractContextManager[Path | None],
    **form: object,
) -> Json:
    job = _sending(name, what)

    def work(progress: Progress) -> Outcome:
        with upload as participants:
            sent = job(to, participants=participants, progress=progress, **form)
        note = f"Last time: {sent.summary}."
        return Outcome(name, f"{what}-{to}", [note], sent.warnings, page=f"send/{what}")

    kept = "Those who have had their mail will not get it again." if to == "mail" else ""
    return state().jobs.start("Sending" if to == "mail" else "Writing", work, if_stopped=kept)
