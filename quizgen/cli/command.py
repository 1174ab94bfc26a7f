"""How a command is declared, the arguments that several share, and how it calls its job."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

_Result = TypeVar("_Result")
Argument = tuple[str, dict[str, Any]]  # its name, and the keywords for `add_argument`
Action = Callable[[Namespace], int | None]  # it may return an exit status


class Command(NamedTuple):
    arguments: Sequence[Argument]
    run: Action


def command(*arguments: Argument) -> Callable[[Action], Command]:
    return partial(Command, arguments)


def value(name: str, metavar: str, help: str = "", **how: Any) -> Argument:
    return name, {"metavar": metavar, "help": help, **how}


def repeated(name: str, metavar: str, help: str = "may be repeated", **how: Any) -> Argument:
    return value(name, metavar, help, action="append", **how)


def choice(name: str, choices: Sequence[str], help: str = "", **how: Any) -> Argument:
    return name, {"choices": choices, "type": str.lower, "help": help, **how}


def switch(name: str, help: str = "", **how: Any) -> Argument:
    """Return a flag without a value. It is None if it is not given, so a recipe's key can stand."""
    return name, {"action": "store_true", "default": None, "help": help, **how}


RUN = value("run", "RUN", "a run's folder", type=Path)
BANK = repeated("--bank", "DIR", "add your own questions to the bank", type=Path, default=[])
TOPICS = repeated("--topic", "T", "a topic; may be repeated", dest="topics")
QUESTIONS = repeated("--question", "ID", dest="questions")
JOBS = value("--jobs", "N", "processes (default: one per core)", type=int)
JSON = switch("--json", "print JSON")


def call(job: Callable[..., _Result], /, json: bool | None = None, **options: Any) -> _Result:
    """Call a job with the flags, which are named after its parameters. A terminal shows progress.

    A flag that was not given is left to the job's default, except that `jobs` then uses every core.
    """
    given = {name: value for name, value in options.items() if value is not None or name == "jobs"}
    if not sys.stderr.isatty() or "progress" not in signature(job).parameters:
        return job(**given)
    from rich import console, progress

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = bar.add_task("")

    def show(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # no sooner, since its thread would keep the workers from being forked

    try:
        return job(**given, progress=show)
    finally:
        bar.stop()
