"""quizgen remedial"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from quizgen.cli import options
from quizgen.cli.make import report
from quizgen.cli.progress import progress_bar
from quizgen.jobs.remedial import MINUTES, remedial


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_run(parser)
    add("--minutes", type=float, default=MINUTES, metavar="M", help=f"a sheet (default: {MINUTES})")
    options.add_formats(parser)
    options.add_jobs(parser)
    add("--out", type=Path, metavar="DIR", help="default: a new folder beside the run")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        made = remedial(**options.for_job(args), progress=progress)
    report(made)
    return 0
