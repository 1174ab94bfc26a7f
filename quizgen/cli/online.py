"""The commands that put questions online: on a practice page, or in a course system."""

from argparse import Namespace
from textwrap import fill

from quizgen.cli.command import job, say, say_list
from quizgen.cli.flags import BANK, JOBS, QUESTIONS, RUN, TOPICS, choice, repeated, switch, value
from quizgen.errors import counted
from quizgen.jobs.export import SYSTEMS, Exported
from quizgen.jobs.practice import VARIANTS, Practice


@job(
    "practice",
    TOPICS,
    QUESTIONS,
    BANK,
    repeated("--exclude", "RUN", "leave out what it asks; may be repeated"),
    value("--seed", "S", "any text; the same seed gives the same page"),
    value("--title", "T"),
    value("--variants", "N", f"default: {VARIANTS} of each", type=int),
    JOBS,
    value("--out", "FILE.html", "default: output/practice.html"),
    switch("--force", "replace --out even if it is not a practice page"),
)
def run_practice(made: Practice, args: Namespace) -> None:
    for note in made.notes:
        say(note)
    if args.exclude or made.notes:
        _report_exclusions(made)
    questions = counted(len(made.variants), "question")
    problems = counted(sum(made.variants.values()), "problem")
    say(f"{questions}, {problems}, {made.path.stat().st_size / 1e6:.1f} MB (seed {made.seed}).\n")
    say_list("For students, to open in a browser or to post", [made.path])


def _report_exclusions(made: Practice) -> None:
    kept = [
        f"{id} ({counted(count, 'variant')} left out, {made.variants[id]} on the page)"
        for id, count in made.avoided.items()
    ]
    say_list("Left out altogether", made.left_out)
    say_list("Kept, with other numbers", kept)
    if not (made.left_out or kept):
        say("The excluded runs ask none of these questions, so nothing was left out.")
    say()


@job(
    "export_run",
    RUN,
    choice("--to", list(SYSTEMS), "the course system", required=True),
    value("--out", "FILE", "default: moodle.xml or canvas.zip in RUN"),
    switch("--force", "replace --out even if it is not an export"),
)
def run_export(exported: Exported, args: Namespace) -> None:
    say(f"For you alone, as it holds the answers:\n  {exported.path}\n")
    say(fill(SYSTEMS[args.to].HOW_TO_IMPORT, 88))
    if exported.losses:
        say(f"\nWhat {args.to.title()} cannot hold:")
    for loss in exported.losses:
        say(fill(loss, 88, initial_indent="- ", subsequent_indent="  "))
