"""Calling a student's function once, and saying in plain words what became of the call."""

import sysconfig
import traceback
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from quizgen.engine.inputs import Array
from quizgen.exercises.catalogue import Case, Exercise

StudentFunction = Callable[..., Any]

TOLERANCE = 5e-4  # room for float32, with scores near 1000

_LIBRARIES = (__file__, *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
_ADVICE: dict[type[Exception], str] = {
    NameError: "Check the spelling, and run the code that defines or imports that name first.",
    AttributeError: "Check the spelling, and the type of what stands before the dot.",
    TypeError: "If you use PyTorch, add convert=torch.tensor to the check.",
    IndexError: "Check the index or axis against the shapes below. Counting starts at 0.",
    ValueError: "Often two shapes do not fit. Print the .shape of each array in that line.",
    RuntimeError: "Often two shapes do not fit. Print the .shape of each array in that line.",
}


@dataclass(frozen=True)
class Attempt:
    case: Case
    arrays: tuple[Array, ...] = ()  # what was returned, if it was numbers
    problem: str = ""  # why there are no arrays
    error: Exception | None = None
    changed: tuple[str, ...] = ()  # the arguments that were written to

    @cached_property
    def right(self) -> bool:
        return agree(self.arrays, self.case.expected)


def agree(arrays: Sequence[Any], model: Sequence[Any]) -> bool:
    """Whether the arrays are equal but for rounding. Anything may stand where `model` has NaN."""
    return len(arrays) == len(model) and all(
        a.shape == b.shape and (np.isclose(a, b, TOLERANCE, TOLERANCE) | np.isnan(b)).all()
        for a, b in zip(arrays, model, strict=True)
    )


def attempt(
    exercise: Exercise, function: StudentFunction, case: Case, convert: StudentFunction | None
) -> Attempt:
    """Call `function` on copies of the case's arguments."""
    try:
        returned, given = call(function, case.arguments.values(), convert)
    except Exception as error:  # whatever the student's code raises is theirs to see
        return Attempt(case, problem=_describe_error(exercise, error), error=error)
    pairs = zip(case.arguments.items(), map(as_numbers, given), strict=True)
    changed = tuple(
        name
        for (name, old), new in pairs
        if np.shape(old) != new.shape or not np.allclose(old, new)
    )
    if returned is None:
        return Attempt(case, problem="Your function returned None. Is its last line a return?")
    several = len(exercise.returns) > 1 and isinstance(returned, tuple | list)
    try:
        arrays = tuple(map(as_numbers, returned if several else [returned]))
    except (TypeError, ValueError):
        arrays = ()
    if len(arrays) != len(exercise.returns):
        size = f" of {len(returned)} items" if isinstance(returned, tuple | list) else ""
        wanted = "one array of numbers"
        if len(exercise.returns) > 1:
            wanted = f"{len(exercise.returns)} arrays: {', '.join(exercise.returns)}"
        found = f"Your function returned a value of type {type(returned).__name__}{size}."
        return Attempt(case, problem=f"{found} It should return {wanted}.")
    return Attempt(case, arrays, changed=changed)


def call(
    function: StudentFunction, values: Collection[Any], convert: StudentFunction | None
) -> tuple[Any, list[Any]]:
    """What `function` returns for copies of `values`, and those copies."""

    def copy(array: Any, width: type) -> Any:
        fresh = array.astype(width if array.dtype.kind == "f" else array.dtype, order="C")
        return convert(fresh) if convert else fresh

    def call_with(width: type) -> tuple[Any, list[Any]]:
        given = [copy(value, width) if isinstance(value, np.ndarray) else value for value in values]
        with np.errstate(all="ignore"):
            return function(*given), given

    if convert:  # PyTorch refuses to mix the two widths, and the function may use either
        with suppress(RuntimeError):
            return call_with(np.float64)
    return call_with(np.float32 if convert else np.float64)


def as_numbers(value: Any) -> Array:
    """A copy in floats of a list, an array, or a tensor on any device."""
    if isinstance(value, list | tuple):
        value = [as_numbers(item) for item in value]
    elif hasattr(value, "detach"):
        value = value.detach().cpu()
    return np.asarray(value).astype(np.float64, casting="same_kind")


def _describe_error(exercise: Exercise, error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)]
    if isinstance(error, NotImplementedError) and own and not error.args:
        return f"{own[-1].name} is not written yet. Put your code in place of its raise line."
    lines = [f"Your function stopped with {type(error).__name__}: {str(error).strip()[:500]}"]
    if own:
        lines.append(f"That was in {own[-1].name}, line {own[-1].lineno}: {own[-1].line}")
        lines += [advice for kind, advice in _ADVICE.items() if isinstance(error, kind)][:1]
    else:
        lines.append(f"It is called as {exercise.name}({', '.join(exercise.arguments)}).")
    return "\n".join(lines)
