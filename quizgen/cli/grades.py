"""quizgen grades"""

from argparse import ArgumentParser, Namespace

from quizgen.cli import options
from quizgen.cli.output import print_json, say, warn
from quizgen.cli.progress import progress_bar
from quizgen.errors import counted
from quizgen.jobs.grades import grades


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", default=".", metavar="FOLDER", help="with course.toml and the runs")
    options.add_jobs(parser)
    add("--json", action="store_true", help="print every grade as JSON")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        graded = grades(args.folder, jobs=args.jobs, progress=progress)
    if args.json:
        print_json(graded.as_data())
    else:
        ungraded = sum(student.percent is None for student in graded.students)
        rest = f"; {ungraded} without a grade yet, and left out of any import file"
        count = counted(len(graded.students) - ungraded, "student")
        say(f"Graded {count}{rest if ungraded else ''}.\n\nFor you alone:")
        say("\n".join(f"  {graded.folder / name}" for name in graded.files))
    warn(graded.warnings)
    return 0
