"""quizgen mark"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from quizgen.cli import options
from quizgen.cli.output import print_json, say, warn
from quizgen.cli.progress import progress_bar
from quizgen.errors import counted
from quizgen.jobs.mark import Marked, mark
from quizgen.markbook.files import BY_HAND, FEEDBACK
from quizgen.reports.marks_folder import REPORT, TOPICS

MAX_NOTICES = 4  # of one kind; the report has them all


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_run(parser)
    add("responses", nargs="*", type=Path, metavar="FILE", help="CSV, .xlsx, a folder or a zip")
    add("--add", action="store_true", help="these stand beside the earlier files, and correct none")
    add("--force", action="store_true", help="enter a file though almost nothing in it fits")
    add("--remove", action="append", metavar="FILE", help="drop a file's answers")
    add("--points", action="append", type=Path, metavar="FILE", help="a marker's points")
    add("--marker", metavar="NAME", help="who these are from (default: your login)")
    add("--blank", action="append", metavar="ID", help="give a blank paper 0")
    add("--excuse", action="append", metavar="ID", help="give a student no grade")
    add("--paper", action="append", default=[], type=_pair, metavar="ID=V", help="which one counts")
    add("--merge", action="append", metavar="BOOK", help="another book of this run")
    add(
        "--undo", nargs="?", const="last", type=_step, metavar="N", help="change N, or the last one"
    )
    add("--out", type=Path, metavar="DIR", help="default: marks/ in the run's folder")
    add("--pdf", action="store_true", help="write the feedback as PDFs too")
    options.add_jobs(parser)
    add("--json", action="store_true", help="print every mark as JSON")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        marked = mark(**options.for_job(args, paper=dict(args.paper)), progress=progress)
    if args.json:
        print_json(marked.marks.as_data())
    else:
        _report(marked)
    warn([*_first_notices(marked), *marked.warnings])
    return 0


def _pair(text: str) -> tuple[str, str]:
    id, _, version = text.rpartition("=")
    if not id:
        raise ArgumentTypeError("give a student's id and a version, as in 00417=C")
    return id, version


def _step(text: str) -> int | str:
    if text != "last" and not text.isdecimal():
        raise ArgumentTypeError('give the number of a change, as "quizgen history RUN" lists it')
    return text if text == "last" else int(text)


def _report(marked: Marked) -> None:
    marks, folder = marked.marks, marked.folder
    missing = f"; {len(marks.missing)} missing" if marks.missing else ""
    missing += f"; {len(marks.excused)} excused" if marks.excused else ""
    say(f"Marked {counted(len(marks.papers), 'student')}{missing}.\n\nFor you alone:")
    for name in [REPORT, *(name for name in marked.files if name.startswith("grades")), TOPICS]:
        say(f"  {folder / name}")
    say(f"For students, a page each:\n  {folder / FEEDBACK}")
    if marks.rulings:
        say("\nRulings:\n" + "\n".join(f"  {ruling}" for ruling in marks.rulings))
    if marked.notes:
        say("\n" + "\n".join(marked.notes))
    if marks.waiting:
        incomplete = sum(not paper.is_complete for paper in marks.papers)
        say(
            f"\n{counted(incomplete, 'total')} incomplete, and left out of any import file.\n"
            f"Enter points for {counted(marks.waiting, 'answer')} here, then mark again:\n"
            f"  {folder / BY_HAND}"
        )


def _first_notices(marked: Marked) -> list[str]:
    by_kind: dict[str, list[str]] = {}
    for notice in marked.marks.notices:
        by_kind.setdefault(notice.kind, []).append(notice.text)
    lines = []
    for texts in by_kind.values():
        lines += texts[:MAX_NOTICES]
        if more := texts[MAX_NOTICES:]:
            lines.append(f"The report lists {len(more)} more of that kind.")
    return lines
