"""quizgen practice"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from quizgen.cli import options
from quizgen.cli.output import say, warn
from quizgen.cli.progress import progress_bar
from quizgen.errors import counted
from quizgen.jobs.practice import TITLE, VARIANTS, Practice, practice


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_topics(parser)
    add("--question", action="append", dest="questions", metavar="ID", help="may be repeated")
    options.add_bank(parser)
    add("--exclude", action="append", metavar="RUN", help="leave out what it asks; may be repeated")
    add("--seed", metavar="S", help="any text; the same seed gives the same page")
    add("--title", default=TITLE, metavar="T")
    add("--variants", type=int, default=VARIANTS, metavar="N", help=f"default: {VARIANTS} of each")
    options.add_jobs(parser)
    add("--out", type=Path, metavar="FILE.html", help="default: output/practice.html")
    add("--force", action="store_true", help="replace --out even if it is not a practice page")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        made = practice(**options.for_job(args), progress=progress)
    for note in made.notes:
        say(note)
    if args.exclude or made.notes:
        _report_exclusions(made)
    questions = counted(len(made.variants), "question")
    problems = counted(sum(made.variants.values()), "problem")
    size = made.path.stat().st_size / 1e6
    say(f"{questions}, {problems}, {size:.1f} MB (seed {made.seed}).\n")
    say(f"For students, to open in a browser or to post:\n  {made.path}")
    warn(made.warnings)
    return 0


def _report_exclusions(made: Practice) -> None:
    if made.left_out:
        say("Left out altogether:")
        for id in made.left_out:
            say(f"  {id}")
    if made.avoided:
        say("Kept, with other numbers:")
        for id, count in made.avoided.items():
            say(f"  {id} ({counted(count, 'variant')} left out, {made.variants[id]} on the page)")
    if not (made.left_out or made.avoided):
        say("The excluded runs ask none of these questions, so nothing was left out.")
    say()
