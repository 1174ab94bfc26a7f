"""The commands that show how a paper was marked, and that change it for everyone."""

from argparse import Namespace
from dataclasses import asdict
from datetime import datetime

from quizgen.cli.command import call, command, command_line, job, print_json, say, say_list, warn
from quizgen.cli.flags import JSON, RUN, switch, value
from quizgen.errors import counted
from quizgen.grading.marks import Mark, called, total_of
from quizgen.grading.parts import named_parts
from quizgen.jobs.history import History, history, list_changes
from quizgen.jobs.regrade import Regraded
from quizgen.markbook.book import MarkBook

_OUT = value("--out", "DIR", "for a read-only run: as given to mark")


@job(
    "regrade",
    RUN,
    value("part", "PART", "such as 1b, or 3 for a whole question"),
    switch("--drop", "do not count it: the paper is out of fewer points"),
    switch("--full", "give everyone full marks for it"),
    value("--accept", "ANSWER-OR-MISTAKE", "right too; a negative one: --accept=-1/4"),
    value("--version", "V", "the version on which you read that answer"),
    switch("--undo", "take back the last ruling on it"),
    value("--why", "TEXT", "your reason, for the history"),
    value("--marker", "NAME", "your name (default: your login)"),
    _OUT,
    switch("--dry-run", "only show who would gain or lose"),
)
def run_regrade(done: Regraded, args: Namespace) -> None:
    say("\n".join(done.rulings))
    if done.effects:
        say(f"It changes {len(done.effects)} of {counted(len(done.marks.papers), 'total')}:")
    else:
        say("No student's total changes." if done.marks.papers else "Nobody has been marked yet.")
    names = [called(effect.after.student) for effect in done.effects]
    for name, effect in zip(names, done.effects, strict=True):
        change = f"{total_of(effect.before)} -> {total_of(effect.after)}"
        say(f"  {name:{max(map(len, names))}}  {change}")
    if args.dry_run:
        say("\nThis was a dry run, so nothing was changed.")
    elif done.written:
        again = command_line("mark", args.run, *(["--out", args.out] if args.out else []))
        say_list("\nTo write the new grades and feedback", [again])
    else:
        say("\nThat ruling was made before, so nothing was changed.")


@command(RUN, value("id", "ID", "without it, list the run's changes", nargs="?"), _OUT, JSON)
def run_history(args: Namespace) -> None:
    if args.id is None:
        _print_changes(args)
        return
    found = call(history, **vars(args))
    warn(found.warnings)
    if args.json:
        print_json(found.as_data())
        return
    if paper := found.paper:
        version = paper.version
        say(f"{called(found.student)}, version {version.label} ({version.code}): {total_of(paper)}")
    else:
        say(f"{called(found.student)} is missing or excused: no answers count for them.")
    for name in dict.fromkeys([*found.automatic, *(event.part for event in found.events)]):
        _print_part(found, name)


def _print_changes(args: Namespace) -> None:
    with MarkBook.open(args.run, out=args.out) as book:
        changes = list_changes(book)
    if args.json:
        print_json({"changes": [asdict(change) for change in changes]})
        return
    for change in changes:
        what = ": ".join(filter(None, (change.author, change.what)))
        when = change.time[:16].replace("T", " ")
        say(f"{change.number:4}  {when}  {what}{' (undone)' if change.undone else ''}")
    undo = command_line("mark", args.run, "--undo", "NUMBER")
    say(f"\nTo take one back:\n  {undo}" if changes else "Nothing has been entered yet.")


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
