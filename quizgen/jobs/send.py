"""Giving each student their own feedback or paper."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from typing import Literal, get_args

from quizgen.errors import Message, QuizgenError, some_of
from quizgen.grading.marks import called
from quizgen.jobs.arguments import as_list
from quizgen.markbook.book import MarkBook
from quizgen.sending import moodle
from quizgen.sending.mail import PASSWORD, MailServer, compose, deliver, sender_of
from quizgen.sending.parcels import (
    Contents,
    Parcel,
    by_mail,
    feedback_parcels,
    paper_parcels,
    with_newer_addresses,
)
from quizgen.sending.record import SendingLog
from quizgen.sheet.roster import read_roster_file
from quizgen.sheet.store import is_for_students, run_folder
from quizgen.system.folders import staged, taking_turns
from quizgen.system.pool import Progress
from quizgen.system.safe_names import file_stem

Route = Literal["drafts", "mail", "moodle"]
OUTBOX = "outbox"  # in a run's folder


@dataclass(frozen=True)
class Sent:
    """What `send` did or, in a dry run, would do."""

    parcels: tuple[Parcel, ...]  # one for each student, with its `status`
    out: Path | None  # the folder of drafts, or the zip
    warnings: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """For example "148 sent, 2 left out"."""
        tally = Counter(parcel.status for parcel in self.parcels)
        return ", ".join(f"{count} {status}" for status, count in tally.items())


def send(
    run: str | Path,
    to: Route,
    *,
    what: Contents = "feedback",
    out: str | Path | None = None,
    dry_run: bool = False,
    sender: str | None = None,
    smtp: str | None = None,
    user: str | None = None,
    password: str | None = None,
    participants: str | Path | None = None,
    roster: str | Path | None = None,
    again: Sequence[str] = (),
    progress: Progress | None = None,
) -> Sent:
    """Give each student of the run in the folder `run` their own feedback or paper.

    "drafts" writes a mail for each into the folder `out`. "moodle" writes the zip `out`, for the
    assignment whose grading worksheet is `participants`. "mail" sends from `sender` through the
    server `smtp`, as `user` with `password` (default: the sender, and QUIZGEN_SMTP_PASSWORD).
    Nobody is mailed the same thing twice, unless their id is in `again`. `roster` has newer
    addresses.
    """
    if to not in get_args(Route) or what not in get_args(Contents):
        raise QuizgenError('Send "feedback" or "papers", to "drafts", "mail" or "moodle".')
    if to == "mail" and not (dry_run or (sender and smtp)):
        hint = "Give --sender and --smtp."
        raise QuizgenError("Mail needs your own address, and a mail server.", hint=hint)
    if to == "moodle" and not participants:
        hint = "Give it with --participants."
        raise QuizgenError("Moodle's zip needs the assignment's grading worksheet.", hint=hint)
    home, author = run_folder(run), sender_of(sender) if sender else None
    target = None if to == "mail" else _target(home, to, what, out)
    record, server = SendingLog(home, what, to), None
    if to == "mail" and smtp and author:
        secret = os.environ.get(PASSWORD, "") if password is None else password
        server = MailServer.at(smtp, user or author.addr_spec, secret)

    with nullcontext() if dry_run else taking_turns(home, "send"):
        with MarkBook.open(home) as book:
            parcels = feedback_parcels(book) if what == "feedback" else paper_parcels(book)
            repeated = {book.find_student(id).id for id in as_list(again)}
            write = partial(compose, book.run.sheet, what, author)
        if not parcels:
            raise QuizgenError("This run was made without a roster, so nobody has a paper.")
        if roster:
            parcels = with_newer_addresses(parcels, read_roster_file(Path(roster)).students)
        if to == "moodle" and participants:
            parcels = moodle.by_participant(parcels, Path(participants))
        else:
            parcels = by_mail(parcels)
        parcels = record.without_repeats(parcels, repeated) if to == "mail" else parcels
        ready = [] if dry_run else [each for each in parcels if each.status == "ready"]
        done = []
        if server and ready:
            with closing(deliver(ready, write, server, record)) as results:
                for result in results:
                    done.append(result)
                    if progress:
                        progress(len(done), len(ready))
        elif target and ready:
            if to == "moodle":
                with staged(target.parent, replacing=[target.name]) as scratch:
                    moodle.write_zip(scratch / target.name, ready, what)
            else:
                _write_drafts(target, parcels, write)
            record.add(*(done := [replace(each, status="written") for each in ready]))
    by_id = {each.student.id: each for each in (*parcels, *done)}
    warnings = [*_warnings([*by_id.values()]), *dict.fromkeys(server.warnings if server else ())]
    return Sent(tuple(by_id.values()), target, tuple(warnings))


def _target(home: Path, to: Route, what: Contents, out: str | Path | None) -> Path:
    path = Path(out or home / OUTBOX / (f"{what}-moodle.zip" if to == "moodle" else what))
    if is_for_students(path, home):
        raise QuizgenError(
            f"{path} is for the whole class, and these are private. Write elsewhere."
        )
    if to == "moodle" and path.exists() and not moodle.is_ours(path):
        raise QuizgenError(f"{path} is not a zip that quizgen wrote, so it was left alone.")
    return path


def _write_drafts(
    folder: Path, parcels: Sequence[Parcel], write: Callable[[Parcel], EmailMessage]
) -> None:
    """Write a mail for each ready parcel, and remove the drafts of students now left out."""
    names = {f"{file_stem(each.student.id)}.eml": each for each in parcels}
    with staged(folder, replacing=names) as scratch:
        for name, parcel in names.items():
            if parcel.status == "ready":
                mail = write(parcel)
                mail["X-Unsent"] = "1"  # so that Outlook opens it ready to send
                (scratch / name).write_bytes(mail.as_bytes())


def _warnings(parcels: Sequence[Parcel]) -> list[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for each in (each for each in parcels if each.reason):
        groups.setdefault((each.status, each.reason), []).append(called(each.student))
    hints = {"unsure": "To send it again, add --again ID.", "failed": "Run this again to retry."}
    words = {"unsure": "Not sure", "failed": "Not sent", "left out": "Left out"}
    return [
        Message(
            f"{words[status]}: {some_of(names, len(names))}. {reason[0].upper()}{reason[1:]}.",
            code=status,
            hint=hints.get(status, ""),
        )
        for (status, reason), names in groups.items()
    ]
