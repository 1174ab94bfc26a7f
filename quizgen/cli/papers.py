"""The commands that print papers."""

from argparse import BooleanOptionalAction, Namespace
from collections.abc import Iterator
from pathlib import Path

import quizgen
from quizgen.bank.notes import LEVELS
from quizgen.cli.command import call, command, command_line, job, say, say_list, warn
from quizgen.cli.flags import BANK, JOBS, QUESTIONS, RUN, TOPICS, choice, repeated, switch, value
from quizgen.errors import counted
from quizgen.jobs.remedial import MINUTES
from quizgen.printing.publish import RECIPE
from quizgen.sheet.recipe import Recipe, read_recipe, shipped_recipes

MAX_LISTED = 4  # files of one sort that are named one by one
_TOPS = ("handouts", "solutions", "keys")

_FORMATS = choice("--format", ["pdf", "html", "tex", "docx"], action="append", dest="formats")
_PRINTING = (
    choice("--paper", ["a4", "letter"]),
    switch("--large-print", "18 pt or more"),
    repeated("--large-print-for", "ID", "large print for one student"),
    choice("--engine", ["weasyprint", "typst"], "what makes the PDFs"),
    JOBS,
    switch("--force", "replace the run that is in --out"),
)


@command(
    value("recipe", "RECIPE", f"a TOML file, or {', '.join(shipped_recipes())}", nargs="?"),
    choice("--kind", ["worksheet", "quiz", "exam"]),
    value("--title", "T"),
    value("--course", "C"),
    value("--date", "TEXT", "when it is sat, for the heading"),
    TOPICS,
    QUESTIONS,
    value("-n", "N", "the number of questions", type=int, dest="count"),
    value("--minutes", "M", "the time to fill (default: about 45)", type=float),
    choice("--level", LEVELS, "may be repeated", action="append"),
    switch("--no-calculator", action="store_false", dest="calculator"),
    switch("--multiple-choice", "numeric parts as choices"),
    BANK,
    value("--seed", "S", "any text; the same seed gives the same problems"),
    value("--versions", "N", "the same questions with other numbers", type=int),
    value("--roster", "FILE", "a class list; alone, it gives everyone their own numbers"),
    value("--spares", "N", "papers without a name", type=int),
    value("--points", "N", "make the sheet add up to this", type=float),
    repeated("--exclude", "RUN", "keep an earlier run's questions out", default=[]),
    value("--resit", "RUN", "a second sitting of this run"),
    _FORMATS,
    value("--language", "L", "of the fixed wording for students, such as de"),
    switch("--cover", "a cover page with a table of points", action=BooleanOptionalAction),
    switch("--compact", "no room to work and no boxes"),
    switch("--solutions", "worked solutions for students", action=BooleanOptionalAction),
    switch("--scan", "the marks that a scanner needs", action=BooleanOptionalAction),
    switch("--online", "a page on which students type answers", action=BooleanOptionalAction),
    *_PRINTING,
    value("--out", "DIR", "default: a new folder under output/"),
)
def run_make(args: Namespace) -> None:
    recipe = read_recipe(args.recipe) if args.recipe else Recipe()
    args.bank, args.exclude = [*recipe.bank, *args.bank], [*recipe.exclude, *args.exclude]
    _report(made := call(quizgen.make, **vars(args)))
    again = command_line("make", made.folder / RECIPE)
    say_list(f"\nThe same sheet again (seed {made.run.seed})", [again])


@command(
    RUN,
    *_PRINTING,
    value("--out", "DIR", "default: RUN, or a new folder beside it for other paper or large print"),
)
def run_reprint(args: Namespace) -> None:
    _report(call(quizgen.reprint, **vars(args)))


@command(
    RUN,
    value("--minutes", "M", f"a sheet (default: {MINUTES})", type=float),
    _FORMATS,
    JOBS,
    value("--out", "DIR", "default: a new folder beside the run"),
)
def run_remedial(args: Namespace) -> None:
    _report(call(quizgen.remedial, **vars(args)))


@job("makeup", RUN, value("ids", "ID", "a student who will sit it", nargs="+"))
def run_makeup(made: quizgen.Made, args: Namespace) -> None:
    version = made.run.versions[-1]
    papers = [s.handouts[0] for s in made.run.students if s.version == version.label]
    say("\n".join([*made.notes, ""]))
    say_list("For students", [made.folder / name for name in papers])
    say_list("For you alone", [made.folder / name for name in version.keys + version.solutions])


def _report(made: quizgen.Made) -> None:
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
    say_list("For students", _shortened(made.handouts))
    say_list("For students, afterwards", _shortened(made.solutions))
    say_list("For you alone", _shortened(made.keys))
    warn(made.warnings)


def _shortened(files: list[Path]) -> Iterator[object]:
    """Yield the files, with one line for all of a sort if there are many."""
    sorts: dict[tuple[Path, str], list[Path]] = {}
    for path in files:
        sort = path.stem.partition("-")[0] if path.parent.name in _TOPS else ""
        sorts.setdefault((path.parent, sort), []).append(path)
    for paths in sorts.values():
        yield from [f"{paths[0]} and {len(paths) - 1} more"] if paths[MAX_LISTED:] else paths
