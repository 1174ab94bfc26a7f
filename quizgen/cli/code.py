"""quizgen code"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from quizgen.cli.output import say
from quizgen.jobs.code import DEFAULT_OUT, code


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, default=DEFAULT_OUT, metavar="FILE", help="a .ipynb or a .py file")
    add("--force", action="store_true", help="replace --out, with any work that is in it")


def run(args: Namespace) -> int:
    path = code(args.out, force=args.force).path
    how = "Edit it, and run it with Python" if path.suffix == ".py" else "Open it in Jupyter"
    say(f"Wrote {path}. {how}.")
    return 0
