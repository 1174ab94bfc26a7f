"""quizgen makeup"""

from argparse import ArgumentParser, Namespace

from quizgen.cli import options
from quizgen.cli.output import say, warn
from quizgen.cli.progress import progress_bar
from quizgen.jobs.makeup import makeup


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument("ids", nargs="+", metavar="ID", help="a student who will sit it")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        made = makeup(args.run, args.ids, progress=progress)
    version = made.run.versions[-1]
    papers = [s.handouts[0] for s in made.run.students if s.version == version.label]
    say("\n".join([*made.notes, ""]))
    secret = (*version.keys, *version.solutions)
    for heading, names in (("For students", papers), ("For you alone", secret)):
        say("\n  ".join([f"{heading}:", *(str(made.folder / name) for name in names)]))
    warn(made.warnings)
    return 0
