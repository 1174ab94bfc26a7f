"""Finding the known mistakes that give exactly what a student's function gave.

templates/exercises/faults.toml describes them. It is quizgen's own file, and no bank can add to it,
so its steps are run as Python.
"""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations
from types import CodeType
from typing import Any

import numpy as np

from quizgen.assets import TEMPLATES
from quizgen.exercises.attempt import Attempt, agree

_FUNCTIONS = tomllib.loads((TEMPLATES / "exercises" / "faults.toml").read_text("utf-8"))
MOST_AT_ONCE = 2
OVERFLOW, OVERWRITTEN = "exp-out-of-range", "input-overwritten"


@dataclass(frozen=True)
class CodeFault:
    mistake: str  # its id in mistakes.toml
    steps: dict[tuple[str, str], str]  # the new expressions, by function and step


def faults_of(function: str) -> Iterator[CodeFault]:
    """The faults of this function and of those that it calls."""
    table = _FUNCTIONS[function]
    for mistake, ways in table.get("faults", {}).items():
        for way in ways:
            yield CodeFault(mistake, {(function, step): text for step, text in way.items()})
    for called in _FUNCTIONS:
        if any(f"{called}(" in text for text in table["steps"].values()):
            yield from faults_of(called)


def run_with(faults: Iterable[CodeFault], function: str, *arguments: Any) -> Any:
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


def diagnose(exercise: str, attempts: Sequence[Attempt]) -> list[str]:
    """The ids of the fewest mistakes that explain every array that was returned.

    Where several explanations fit equally well, only what they have in common is named.
    """
    first = next(each for each in attempts if not each.right)
    broken = any(not np.isfinite(array).all() for array in first.arrays)
    if first.case.overflows and (broken or isinstance(first.error, ArithmeticError)):
        return [OVERFLOW]
    # A wrong result rules most faults out at once, so those come first.
    returned = sorted((each for each in attempts if each.arrays), key=lambda each: each.right)
    for count in range(1, MOST_AT_ONCE + 1):
        fits = [
            [fault.mistake for fault in faults]
            for faults in combinations(faults_of(exercise), count)
            if _gives_same_arrays(faults, exercise, returned)
        ]
        if fits:
            return [id for id in dict.fromkeys(fits[0]) if all(id in fit for fit in fits)]
    return []


def _gives_same_arrays(
    faults: Sequence[CodeFault], exercise: str, attempts: Sequence[Attempt]
) -> bool:
    """Whether these faults give all the same arrays, among them a wrong one that has no NaN."""
    if any(a.steps.keys() & b.steps.keys() for a, b in combinations(faults, 2)):
        return False
    shown = False
    for each in attempts:
        try:
            with np.errstate(all="ignore"):
                returned = run_with(faults, exercise, *each.case.arguments.values())
        except ValueError:  # with these faults, the shapes do not fit
            return False
        model = returned if isinstance(returned, tuple) else (returned,)
        if not agree(each.arrays, model):
            return False
        shown |= not each.right and not any(np.isnan(array).any() for array in model)
    return shown
