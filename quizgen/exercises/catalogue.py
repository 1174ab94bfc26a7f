"""The exercises, read from templates/exercises/, with the inputs that each is tried on."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from quizgen import engine
from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError, did_you_mean


@dataclass(frozen=True)
class Case:
    """One call of an exercise's function."""

    arguments: dict[str, Any]
    expected: tuple[Any, ...]  # an array for each thing that is returned
    law: str  # what this input is there to test; empty for an ordinary one
    overflows: bool  # whether a plain exp of its scores leaves the range of floats


@dataclass(frozen=True)
class Exercise:
    """One function to write. Its prose is Markdown."""

    name: str
    text: str
    arguments: dict[str, str]  # the axes of each, such as "n, d_k"; empty for a number
    returns: dict[str, str]
    right: str  # an expression that asks the engine
    stub: str
    hint: str
    solution: str
    inputs: list[dict[str, Any]]
    title: str = ""  # empty if it goes under the heading before it

    def cases(self) -> list[Case]:
        """Return the calls, alike every time: ordinary ones from small to large, then the laws."""
        cases = []
        for seed, given in enumerate(self.inputs):
            arguments = {name: self._draw(name, given, seed) for name in self.arguments}
            right = eval(self.right, {"engine": engine, "np": np, **arguments})
            expected = right if isinstance(right, tuple) else (right,)
            cases.append(Case(arguments, expected, given.get("law", ""), "overflows" in given))
        return cases

    def _draw(self, name: str, given: dict[str, Any], seed: int) -> Any:
        """An argument as `given` spells it out, or else drawn with the sizes that it names."""
        if name in given:
            return np.array(given[name]) if self.arguments[name] else given[name]
        shape = [given[axis] for axis in self.arguments[name].split(", ") if axis in given]
        chance = np.random.RandomState([seed, *name.encode()])  # its stream never changes
        if name == "mask":
            rows, columns = np.indices(shape)
            return (rows - columns) % 3 != 1
        if seed == 0:  # easy to follow by hand
            return chance.randint(-1, 2, shape).astype(np.float64)
        spread = shape[0] ** -0.5 if name.startswith("W_") else 1.5
        return chance.normal(0, spread, shape).round(1) + 0.0  # "+ 0.0" turns -0.0 into 0.0


@cache
def all_exercises() -> dict[str, Exercise]:
    """Every exercise by its function's name, in the order of the notebook."""
    tables = tomllib.loads((TEMPLATES / "exercises" / "exercises.toml").read_text("utf-8"))
    return {name: Exercise(name, **table) for name, table in tables.items()}


def find_exercise(name: str) -> Exercise:
    known = all_exercises()
    if not isinstance(name, str) or name not in known:
        raise QuizgenError(
            f'There is no exercise "{name}".{did_you_mean(str(name), known)} '
            f"Give one of these names, in quotes: {', '.join(known)}."
        )
    return known[name]
