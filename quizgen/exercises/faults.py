"""Running an exercise with known faults in it, as templates/exercises/faults.toml describes them.

That file is quizgen's own, like this one. No bank can add to it, so its steps are run as Python.
"""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from types import CodeType
from typing import Any

import numpy as np

from quizgen.assets import TEMPLATES

_FUNCTIONS = tomllib.loads((TEMPLATES / "exercises" / "faults.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Fault:
    mistake: str  # its id in mistakes.toml
    steps: dict[tuple[str, str], str]  # the new expressions, by function and step


def faults_of(function: str) -> Iterator[Fault]:
    """The faults of this function and of those that it calls."""
    table = _FUNCTIONS[function]
    for mistake, ways in table.get("faults", {}).items():
        for way in ways:
            yield Fault(mistake, {(function, step): text for step, text in way.items()})
    for called in _FUNCTIONS:
        if any(f"{called}(" in text for text in table["steps"].values()):
            yield from faults_of(called)


def run_with(faults: Iterable[Fault], function: str, *arguments: Any) -> Any:
    """What the function returns with these faults. With none, it is right."""
    replaced = {step: text for fault in faults for step, text in fault.steps.items()}

    def run(name: str, *given: Any) -> Any:
        values = shared | dict(zip(_FUNCTIONS[name]["arguments"], given, strict=True))
        for step, text in _FUNCTIONS[name]["steps"].items():
            values[step] = eval(_compile(replaced.get((name, step), text)), values)
        return values["output"]

    shared: dict[str, Any] = {"np": np} | {name: partial(run, name) for name in _FUNCTIONS}
    return run(function, *arguments)


@cache
def _compile(expression: str) -> CodeType:
    return compile(expression, "faults.toml", "eval")
