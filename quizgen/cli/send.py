"""quizgen send"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from quizgen.cli import options
from quizgen.cli.output import say, warn
from quizgen.cli.progress import progress_bar
from quizgen.errors import counted
from quizgen.grading.marks import called
from quizgen.jobs.send import Route, send
from quizgen.sending.parcels import Contents


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_run(parser)
    add("--to", required=True, choices=get_args(Route), type=str.lower)
    add("--what", default="feedback", choices=get_args(Contents), type=str.lower)
    add("--out", type=Path, metavar="PATH", help="default: in outbox/ in the run's folder")
    add("--dry-run", action="store_true", help="only show who would get what")
    add("--sender", metavar="ADDRESS", help="your own")
    add("--smtp", metavar="HOST:PORT", help="its password comes from QUIZGEN_SMTP_PASSWORD")
    add("--user", metavar="LOGIN", help="for the mail server (default: the sender)")
    add("--participants", type=Path, metavar="FILE", help="Moodle's grading worksheet")
    add("--roster", type=Path, metavar="FILE", help="a class list with newer addresses")
    add("--again", action="append", default=[], metavar="ID", help="mail this student once more")


def run(args: Namespace) -> int:
    planned = send(**options.for_job(args, dry_run=True))
    ready = [parcel for parcel in planned.parcels if parcel.status == "ready"]
    for parcel in ready:
        say(f"{called(parcel.student)} <{parcel.address}>: {', '.join(map(str, parcel.files))}")
    if args.dry_run:
        say(f"{counted(len(ready), 'student')} would get their {args.what}. Nothing was sent.")
        warn(planned.warnings)
        return 0
    with progress_bar() as progress:
        sent = send(**options.for_job(args), progress=progress)
    say(f"\n{sent.summary}.")
    if sent.out and ready:
        say(f"  {sent.out}")
    warn(sent.warnings)
    return 1 if any(parcel.status in ("failed", "unsure") for parcel in sent.parcels) else 0
