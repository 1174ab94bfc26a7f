"""Writing the exercises in code for a student to fill in."""

import os
from dataclasses import dataclass
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.exercises.notebook import write_notebook, write_script
from quizgen.system.folders import write_file

DEFAULT_OUT = Path("attention-exercises.ipynb")
_WRITERS = {".ipynb": write_notebook, ".py": write_script}


@dataclass(frozen=True)
class Exercises:
    """What `code` wrote."""

    path: Path
    warnings: tuple[str, ...] = ()


def code(out: str | Path = DEFAULT_OUT, *, force: bool = False) -> Exercises:
    """Write the exercises as a notebook or a Python file, by the suffix of `out`.

    A file that is there may hold a student's work, so only `force` replaces it.
    """
    path = Path(out)
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise QuizgenError(f"{path} must end in .ipynb, for a notebook, or in .py.")
    if os.path.lexists(path) and not force:
        raise QuizgenError(
            f"{path} exists already and may hold your work, so it was left alone.",
            code="exercises-exist",
            hint="Choose another name with --out, or replace it with --force.",
        )
    write_file(path, write().encode())
    return Exercises(path)
