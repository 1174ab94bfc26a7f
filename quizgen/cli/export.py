"""quizgen export"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import fill

from quizgen.cli import options
from quizgen.cli.output import say, warn
from quizgen.jobs.export import SYSTEMS, export_run


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_run(parser)
    add("--to", required=True, choices=list(SYSTEMS), type=str.lower, help="the course system")
    add("--out", type=Path, metavar="FILE", help="default: moodle.xml or canvas.zip in RUN")
    add("--force", action="store_true", help="replace --out even if it is not an export")


def run(args: Namespace) -> int:
    exported = export_run(args.run, args.to, out=args.out, force=args.force)
    say(f"For you alone, as it holds the answers:\n  {exported.path}\n")
    say(fill(SYSTEMS[args.to].HOW_TO_IMPORT, 88))
    if exported.losses:
        say(f"\nWhat {args.to.title()} cannot hold:")
    for loss in exported.losses:
        say(fill(loss, 88, initial_indent="- ", subsequent_indent="  "))
    warn(exported.warnings)
    return 0
