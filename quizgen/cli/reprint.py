"""quizgen reprint"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from quizgen.cli import options
from quizgen.cli.make import report
from quizgen.cli.progress import progress_bar
from quizgen.jobs.reprint import reprint
from quizgen.sheet.run import PdfEngine


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run(parser)
    options.add_page(parser)
    parser.add_argument(
        "--engine", choices=get_args(PdfEngine), type=str.lower, help="default: the run's own"
    )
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
        made = reprint(
            args.run,
            out=args.out,
            paper=args.paper,
            large_print=bool(args.large_print),
            large_print_for=args.large_print_for or (),
            engine=args.engine,
            force=args.force,
            jobs=args.jobs,
            progress=progress,
        )
    report(made)
    return 0
