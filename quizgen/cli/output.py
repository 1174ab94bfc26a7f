"""What the commands print."""

import io
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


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
