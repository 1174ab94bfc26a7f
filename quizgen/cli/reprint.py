"""quizgen reprint"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from quizgen.cli import options
from quizgen.cli.make import report
from quizgen.cli.progress import progress_bar
from quizgen.jobs.reprint import reprint


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run(parser)
    options.add_page(parser)
    options.add_engine(parser, "default: the run's own")
    options.add_jobs(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="default: RUN itself, or a new folder beside it for other paper or large print",
    )
    parser.add_argument("--force", action="store_true", help="replace the run that is in --out")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        made = reprint(**options.for_job(args), progress=progress)
    report(made)
    return 0
