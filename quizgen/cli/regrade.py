"""quizgen regrade"""

from argparse import ArgumentParser, Namespace

from quizgen.cli import options
from quizgen.cli.output import command, say, warn
from quizgen.errors import counted
from quizgen.grading.marks import called, total_of
from quizgen.jobs.regrade import Regraded, regrade


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_run(parser)
    add("part", metavar="PART", help="such as 1b, or 3 for a whole question")
    add("--drop", action="store_true", help="do not count it: the paper is out of fewer points")
    add("--full", action="store_true", help="give everyone full marks for it")
    add("--accept", metavar="ANSWER-OR-MISTAKE", help="right too; a negative one: --accept=-1/4")
    add("--version", metavar="V", help="the version on which you read that answer")
    add("--undo", action="store_true", help="take back the last ruling on it")
    add("--why", default="", metavar="TEXT", help="your reason, for the history")
    add("--marker", metavar="NAME", help="your name (default: your login)")
    add("--out", metavar="DIR", help="for a read-only run: as given to mark")
    add("--dry-run", action="store_true", help="only show who would gain or lose")


def run(args: Namespace) -> int:
    done = regrade(**options.for_job(args))
    say("\n".join(done.rulings))
    _report_effects(done)
    if args.dry_run:
        say("\nThis was a dry run, so nothing was changed.")
    elif done.written:
        again = command("mark", args.run, *(["--out", args.out] if args.out else []))
        say(f"\nTo write the new grades and feedback:\n  {again}")
    else:
        say("\nThat ruling was made before, so nothing was changed.")
    warn(done.warnings)
    return 0


def _report_effects(done: Regraded) -> None:
    if not done.effects:
        say("No student's total changes." if done.marks.papers else "Nobody has been marked yet.")
        return
    say(f"It changes {len(done.effects)} of {counted(len(done.marks.papers), 'total')}:")
    names = [called(effect.after.student) for effect in done.effects]
    for name, effect in zip(names, done.effects, strict=True):
        change = f"{total_of(effect.before)} -> {total_of(effect.after)}"
        say(f"  {name:{max(map(len, names))}}  {change}")
