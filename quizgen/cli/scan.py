"""quizgen scan"""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from quizgen.cli import options
from quizgen.cli.output import command, print_json, say, warn
from quizgen.cli.progress import progress_bar
from quizgen.errors import counted, some_of
from quizgen.jobs.scan import Scanned, scan
from quizgen.system.folders import OUTPUT

STATES = {
    "unknown": "Not recognised",
    "damaged": "Could not be opened",
    "foreign": "Not from this run",
    "unnamed": "Spares, and papers with no name or a changed one, which need a student",
    "repeated": "Repeated, and not used",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    options.add_run(parser)
    add("files", nargs="+", type=Path, metavar="FILE", help="scans or photos; a folder or a zip")
    options.add_jobs(parser)
    add("--json", action="store_true", help="print every page and reading as JSON")


def run(args: Namespace) -> int:
    with progress_bar() as progress:
        scanned = scan(args.run, args.files, jobs=args.jobs, progress=progress)
    if args.json:
        print_json(scanned.as_data())
    else:
        say("\n".join(scanned.trial or _report(scanned, args.run)))
    warn(scanned.warnings)
    return 0


def _report(scanned: Scanned, folder: Path) -> Iterator[str]:
    pile = scanned.pile
    states = [page.state for page in pile.pages.values()]
    yield (
        f"Read {counted(scanned.new, 'new page')}. The run now has "
        f"{counted(states.count('placed'), 'page')} of {counted(len(pile.papers), 'student')}."
    )
    if blank := states.count("blank"):
        yield f"Blank: {counted(blank, 'page')}."
    for state, heading in STATES.items():
        by_cause = defaultdict(list)
        for page in (each.scan for each in pile.pages.values() if each.state == state):
            by_cause[page.note].append(f"{page.file} page {page.number}")
        for cause, pages in by_cause.items():
            yield f"{heading}: {some_of(pages)}. {cause}".rstrip()
    if gaps := [f"{id} page {page}" for id, page in pile.missing if id in pile.papers]:
        yield f"Missing: {some_of(gaps)}."
    if absent := list(dict.fromkeys(id for id, _ in pile.missing if id not in pile.papers)):
        yield f"No pages yet: {some_of(absent)}."

    entries = [each for paper in pile.papers.values() for each in paper.entries]
    if waiting := sum(bool(each.reason) for each in entries):
        yield f"To review: {waiting} of {counted(len(entries), 'answer field')}."
    if waiting or STATES.keys() & states:
        home = scanned.printed.folder.parent
        serve = command("serve", *([] if home == OUTPUT.resolve() else ["--out", home]))
        yield f"\nPlace pages and review on the teacher's page:\n  {serve}"
    yield f"\nTo get the grades:\n  {command('mark', folder)}"
