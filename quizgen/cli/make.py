"""quizgen make"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from quizgen.bank.notes import LEVELS
from quizgen.cli import options
from quizgen.cli.output import command, say, warn
from quizgen.cli.progress import progress_bar
from quizgen.errors import counted
from quizgen.jobs.make import Made, make
from quizgen.printing.publish import RECIPE
from quizgen.sheet.recipe import Recipe, read_recipe, shipped_recipes

MAX_LISTED = 4  # files of one sort that are named one by one
_TOPS = ("handouts", "solutions", "keys")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    shipped = ", ".join(shipped_recipes())
    add("recipe", nargs="?", metavar="RECIPE", help=f"a TOML file, or {shipped}")
    add("--kind", choices=["worksheet", "quiz", "exam"], type=str.lower)
    add("--title", metavar="T")
    add("--course", metavar="C")
    add("--date", metavar="TEXT", help="when it is sat, for the heading")
    options.add_topics(parser)
    add("--question", action="append", dest="questions", metavar="ID", help="may be repeated")
    add("-n", type=int, dest="count", metavar="N", help="the number of questions")
    add("--minutes", type=float, metavar="M", help="the time to fill (default: about 45)")
    add("--level", action="append", choices=LEVELS, type=str.lower, help="may be repeated")
    add("--no-calculator", action="store_false", dest="calculator", default=None)
    add("--multiple-choice", action="store_true", default=None, help="numeric parts as choices")
    options.add_bank(parser)
    add("--seed", metavar="S", help="any text; the same seed gives the same problems")
    add("--versions", type=int, metavar="N", help="the same questions with other numbers")
    add("--roster", metavar="FILE", help="a class list; alone, it gives everyone their own numbers")
    add("--spares", type=int, metavar="N", help="papers without a name")
    add("--points", type=float, metavar="N", help="make the sheet add up to this")
    add("--exclude", action="append", metavar="RUN", help="keep an earlier run's questions out")
    add("--resit", metavar="RUN", help="a second sitting of this run")
    options.add_formats(parser)
    options.add_engine(parser, "what makes the PDFs")
    add("--language", metavar="L", help="of the fixed wording for students, such as de")
    add("--cover", action=BooleanOptionalAction, help="a cover page with a table of points")
    add("--compact", action="store_true", default=None, help="no room to work and no boxes")
    add("--solutions", action=BooleanOptionalAction, help="worked solutions for students")
    add("--scan", action=BooleanOptionalAction, help="the marks that a scanner needs")
    add("--online", action=BooleanOptionalAction, help="a page on which students type answers")
    options.add_page(parser)
    options.add_jobs(parser)
    add("--out", type=Path, metavar="DIR", help="default: a new folder under output/")
    add("--force", action="store_true", help="replace the run that is in --out")


def run(args: Namespace) -> int:
    recipe = read_recipe(args.recipe) if args.recipe else Recipe()
    bank, exclude = [*recipe.bank, *args.bank], [*recipe.exclude, *(args.exclude or ())]
    with progress_bar() as progress:
        made = make(**options.for_job(args, bank=bank, exclude=exclude), progress=progress)
    report(made)
    again = command("make", made.folder / RECIPE)
    say(f"\nThe same sheet again (seed {made.run.seed}):\n  {again}")
    return 0


def report(made: Made) -> None:
    """Print what `make`, `reprint` or `remedial` wrote."""
    for note in made.notes:
        say(note)
    run = made.run
    problems = run.versions[0].problems
    facts = [
        counted(len(problems), "question"),
        counted(round(sum(problem.points for problem in problems), 6), "point"),
        f"about {counted(round(sum(problem.minutes for problem in problems)), 'minute')}",
    ]
    if len(run.versions) > 1:
        facts.append(counted(len(run.versions), "version"))
    say(f"{run.sheet.title}.\n" if run.mixed else f"{run.sheet.title}: {', '.join(facts)}.\n")
    for heading, files in (
        ("For students", made.handouts),
        ("For students, afterwards", made.solutions),
        ("For you alone", made.keys),
    ):
        if files:
            say("\n  ".join([f"{heading}:", *_shortened(files)]))
    warn(made.warnings)


def _shortened(files: list[Path]) -> list[str]:
    sorts: dict[tuple[Path, str], list[Path]] = {}
    for path in files:
        sort = path.stem.partition("-")[0] if path.parent.name in _TOPS else ""
        sorts.setdefault((path.parent, sort), []).append(path)
    lines = []
    for paths in sorts.values():
        many = len(paths) > MAX_LISTED
        lines += [f"{paths[0]} and {len(paths) - 1} more"] if many else list(map(str, paths))
    return lines
