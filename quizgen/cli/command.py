"""How a command is declared, how it calls its job, and how it prints."""

import io
import json
import os
import re
import shlex
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from inspect import signature
from typing import Any, NamedTuple, TypeVar

import quizgen
from quizgen.cli.flags import Argument

_Result = TypeVar("_Result")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

Action = Callable[[Namespace], int | None]  # it may return an exit status
Report = Callable[[Any, Namespace], None]  # it prints a job's result


class Command(NamedTuple):
    arguments: Sequence[Argument]
    run: Action


def command(*arguments: Argument) -> Callable[[Action], Command]:
    return partial(Command, arguments)


def job(name: str, *arguments: Argument) -> Callable[[Report], Command]:
    """Make a command of a report on the result of `quizgen.<name>`. Its warnings follow."""

    def run(report: Report, args: Namespace) -> None:
        result = call(getattr(quizgen, name), **vars(args))
        if getattr(args, "json", None):
            print_json(result.as_data())
        else:
            report(result, args)
        warn(result.warnings)

    return lambda report: Command(arguments, partial(run, report))


def call(work: Callable[..., _Result], /, json: bool | None = None, **options: Any) -> _Result:
    """Call a job with the flags, which are named after its parameters. A terminal shows progress.

    A flag that was not given is left to the job's default, except that `jobs` then uses every core.
    """
    given = {name: value for name, value in options.items() if value is not None or name == "jobs"}
    if not sys.stderr.isatty() or "progress" not in signature(work).parameters:
        return work(**given)
    from rich import console, progress

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = bar.add_task("")

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # no sooner, since its thread would keep the workers from being forked

    try:
        return work(**given, progress=show)
    finally:
        bar.stop()


def prepare_streams() -> None:
    """Make any text printable. Windows would redirect it in a code page that lacks √ and ⎡."""
    unicode = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if unicode else None, errors="backslashreplace")


def say(text: str = "", *, error: bool = False) -> None:
    """Print text that may come from a user's file, without letting it steer the terminal."""
    print(_CONTROL.sub("?", text), file=sys.stderr if error else sys.stdout)


def say_list(heading: str, items: Iterable[object]) -> None:
    """Print the items under a heading, or nothing if there are none."""
    if lines := [f"  {item}" for item in items]:
        say("\n".join([f"{heading}:", *lines]))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", error=True)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=1, allow_nan=False))


def command_line(*words: object) -> str:
    """Return a quizgen command to copy, started the way this one was."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([os.environ.get("QUIZGEN_COMMAND", "quizgen"), *map(str, words)])
