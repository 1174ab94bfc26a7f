"""The commands that bring answers into the mark book, and that hand out the grades."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from collections import defaultdict
from pathlib import Path

import quizgen
from quizgen.cli.command import call, command, command_line, job, print_json, say, say_list, warn
from quizgen.cli.flags import JOBS, JSON, RUN, choice, repeated, switch, value
from quizgen.errors import counted, some_of
from quizgen.grading.marks import called
from quizgen.markbook.files import BY_HAND, FEEDBACK
from quizgen.system.folders import OUTPUT

MAX_NOTICES = 4  # of one kind; the report has them all
UNPLACED = {
    "unknown": "Not recognised",
    "damaged": "Could not be opened",
    "foreign": "Not from this run",
    "unnamed": "Spares, and papers with no name or a changed one, which need a student",
    "repeated": "Repeated, and not used",
}


@job(
    "scan", RUN, value("files", "FILE", "scans or photos; a folder or a zip", nargs="+"), JOBS, JSON
)
def run_scan(scanned: quizgen.Scanned, args: Namespace) -> None:
    if trial := scanned.trial:
        say("\n".join(trial))
        return
    pile = scanned.pile
    placed = counted(len(pile.in_state("placed")), "page")
    students = counted(len(pile.papers), "student")
    say(f"Read {counted(scanned.new, 'new page')}. The run now has {placed} of {students}.")
    if blank := pile.in_state("blank"):
        say(f"Blank: {counted(len(blank), 'page')}.")
    for state, heading in UNPLACED.items():
        by_cause = defaultdict(list)
        for page in pile.in_state(state):
            by_cause[page.scan.note].append(f"{page.scan.file} page {page.scan.number}")
        for cause, pages in by_cause.items():
            say(f"{heading}: {some_of(pages)}. {cause}".rstrip())
    if gaps := [f"{id} page {n}" for id, numbers in pile.incomplete.items() for n in numbers]:
        say(f"Missing: {some_of(gaps)}.")
    if pile.absent:
        say(f"No pages yet: {some_of([*pile.absent])}.")

    entries = [each for paper in pile.papers.values() for each in paper.entries]
    if waiting := sum(bool(each.reason) for each in entries):
        say(f"To review: {waiting} of {counted(len(entries), 'answer field')}.")
    if waiting or pile.in_state(*UNPLACED):
        home = scanned.printed.folder.parent
        serve = command_line("serve", *([] if home == OUTPUT.resolve() else ["--out", home]))
        say(f"\nPlace pages and review on the teacher's page:\n  {serve}")
    say(f"\nTo get the grades:\n  {command_line('mark', args.run)}")


def _id_and_version(text: str) -> tuple[str, str]:
    id, _, version = text.rpartition("=")
    if not id:
        raise ArgumentTypeError("give a student's id and a version, as in 00417=C")
    return id, version


def _change_number(text: str) -> int | str:
    if text != "last" and not text.isdecimal():
        raise ArgumentTypeError('give the number of a change, as "quizgen history RUN" lists it')
    return text if text == "last" else int(text)


@command(
    RUN,
    value("responses", "FILE", "CSV, .xlsx, a folder or a zip", nargs="*", type=Path),
    switch("--add", "these stand beside the earlier files, and correct none"),
    switch("--force", "enter a file though almost nothing in it fits"),
    repeated("--remove", "FILE", "drop a file's answers"),
    repeated("--points", "FILE", "a marker's points", type=Path),
    value("--marker", "NAME", "who these are from (default: your login)"),
    repeated("--blank", "ID", "give a blank paper 0"),
    repeated("--excuse", "ID", "give a student no grade"),
    repeated("--paper", "ID=V", "which one counts", default=[], type=_id_and_version),
    repeated("--merge", "BOOK", "another book of this run"),
    value("--undo", "N", "change N, or the last one", nargs="?", const="last", type=_change_number),
    value("--out", "DIR", "default: marks/ in the run's folder", type=Path),
    switch("--pdf", "write the feedback as PDFs too"),
    JOBS,
    JSON,
)
def run_mark(args: Namespace) -> None:
    args.paper = dict(args.paper)
    marked = call(quizgen.mark, **vars(args))
    if args.json:
        print_json(marked.marks.as_data())
    else:
        _report_marks(marked)
    by_kind = defaultdict(list)
    for notice in marked.marks.notices:
        by_kind[notice.kind].append(notice.text)
    for texts in by_kind.values():
        warn(texts[:MAX_NOTICES])
        if more := texts[MAX_NOTICES:]:
            warn([f"The report lists {len(more)} more of that kind."])
    warn(marked.warnings)


def _report_marks(marked: quizgen.Marked) -> None:
    from quizgen.reports.marks_folder import REPORT, TOPICS

    marks, folder = marked.marks, marked.folder
    missing = f"; {len(marks.missing)} missing" if marks.missing else ""
    missing += f"; {len(marks.excused)} excused" if marks.excused else ""
    say(f"Marked {counted(len(marks.papers), 'student')}{missing}.\n")
    grade_files = [name for name in marked.files if name.startswith("grades")]
    say_list("For you alone", [folder / name for name in (REPORT, *grade_files, TOPICS)])
    say_list("For students, a page each", [folder / FEEDBACK])
    say_list("\nRulings", marks.rulings)
    if marked.notes:
        say("\n" + "\n".join(marked.notes))
    if marks.waiting:
        incomplete = sum(not paper.is_complete for paper in marks.papers)
        say(
            f"\n{counted(incomplete, 'total')} incomplete, and left out of any import file.\n"
            f"Enter points for {counted(marks.waiting, 'answer')} here, then mark again:\n"
            f"  {folder / BY_HAND}"
        )


@command(
    RUN,
    choice("--to", ["drafts", "mail", "moodle"], required=True),
    choice("--what", ["feedback", "papers"], default="feedback"),
    value("--out", "PATH", "default: in outbox/ in the run's folder"),
    switch("--dry-run", "only show who would get what"),
    value("--sender", "ADDRESS", "your own"),
    value("--smtp", "HOST:PORT", "its password comes from QUIZGEN_SMTP_PASSWORD"),
    value("--user", "LOGIN", "for the mail server (default: the sender)"),
    value("--participants", "FILE", "Moodle's grading worksheet", type=Path),
    value("--roster", "FILE", "a class list with newer addresses", type=Path),
    repeated("--again", "ID", "mail this student once more"),
)
def run_send(args: Namespace) -> int:
    sent = call(quizgen.send, **vars(args) | {"dry_run": True})
    ready = [parcel for parcel in sent.parcels if parcel.status == "ready"]
    for parcel in ready:
        say(f"{called(parcel.student)} <{parcel.address}>: {', '.join(map(str, parcel.files))}")
    if args.dry_run:
        say(f"{counted(len(ready), 'student')} would get their {args.what}. Nothing was sent.")
        warn(sent.warnings)
        return 0
    sent = call(quizgen.send, **vars(args))
    say(f"\n{sent.summary}.")
    if sent.out and ready:
        say(f"  {sent.out}")
    warn(sent.warnings)
    return int(any(parcel.status in ("failed", "unsure") for parcel in sent.parcels))


@job("grades", value("folder", "FOLDER", "with course.toml and the runs", nargs="?"), JOBS, JSON)
def run_grades(graded: quizgen.Graded, args: Namespace) -> None:
    ungraded = sum(student.percent is None for student in graded.students)
    rest = f"; {ungraded} without a grade yet, and left out of any import file" if ungraded else ""
    say(f"Graded {counted(len(graded.students) - ungraded, 'student')}{rest}.\n")
    say_list("For you alone", [graded.folder / name for name in graded.files])
