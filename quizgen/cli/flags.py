"""How a command's arguments are declared, and those that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

Argument = tuple[str, dict[str, Any]]  # its name, and the keywords for `add_argument`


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
