"""quizgen history"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from datetime import datetime

from quizgen.cli import options
from quizgen.cli.output import command, print_json, say, warn
from quizgen.grading.marks import Mark, called, total_of
from quizgen.grading.parts import named_parts
from quizgen.jobs.history import History, history, list_changes
from quizgen.markbook.book import MarkBook


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument("id", nargs="?", metavar="ID", help="without it, list the run's changes")
    parser.add_argument("--out", metavar="DIR", help="for a read-only run: as given to mark")
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(args: Namespace) -> int:
    if args.id is None:
        return _print_changes(args)
    found = history(args.run, args.id, out=args.out)
    warn(found.warnings)
    if args.json:
        print_json(found.as_data())
        return 0
    if paper := found.paper:
        version = paper.version
        say(f"{called(found.student)}, version {version.label} ({version.code}): {total_of(paper)}")
    else:
        say(f"{called(found.student)} is missing or excused: no answers count for them.")
    for name in dict.fromkeys([*found.automatic, *(event.part for event in found.events)]):
        _print_part(found, name)
    return 0


def _print_changes(args: Namespace) -> int:
    with MarkBook.open(args.run, out=args.out) as book:
        changes = list_changes(book)
    if args.json:
        print_json({"changes": [asdict(change) for change in changes]})
        return 0
    for change in changes:
        what = ": ".join(filter(None, (change.author, change.what)))
        when = change.time[:16].replace("T", " ")
        say(f"{change.number:4}  {when}  {what}{' (undone)' if change.undone else ''}")
    undo = command("mark", args.run, "--undo", "NUMBER")
    say(f"\nTo take one back:\n  {undo}" if changes else "Nothing has been entered yet.")
    return 0


def _print_part(found: History, name: str) -> None:
    if found.paper and name in found.paper.parts:
        mark, part = found.paper.parts[name], named_parts(found.paper.version)[name]
        say(f"\n{name}: {_current_mark(mark)}")
        _print_line("Answer", found.paper.typed.get(name) or "(none)")
        if part.printed:
            _print_line("Key", part.printed)
        _print_line("Automatic mark", _automatic_mark(found.automatic[name]))
    else:
        say(f"\n{name or 'Paper'}:")
    for event in (event for event in found.events if event.part == name):
        when = datetime.fromisoformat(event.time).strftime("%Y-%m-%d %H:%M")
        _print_line(when, f"{event.author}: {event.what}" if event.author else event.what)


def _print_line(label: str, text: str) -> None:
    say(f"  {label:18}" + text.replace("\n", "\n" + " " * 20))


def _current_mark(mark: Mark) -> str:
    if mark.score is None:
        return "waits for points"
    dropped = " (dropped)" if mark.ruling == "drop" else ""
    return f"{mark.score:g} of {mark.out_of:g}{dropped}"


def _automatic_mark(mark: Mark) -> str:
    if mark.score is None:
        return f"none. {mark.reason}"
    mistake = f", mistake {mark.mistake}" if mark.mistake else ""
    follows = f", going on from {' and '.join(mark.follows)}" if mark.follows else ""
    return f"{mark.score:g} ({mark.verdict}{mistake}{follows})"
