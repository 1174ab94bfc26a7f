"""Worksheets, exams and practice on transformer attention, with machine-checked keys."""

# mypy: implicit-reexport
# ruff: noqa: F401
from importlib import import_module
from typing import TYPE_CHECKING

from quizgen.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.jobs.check import Checked, check
    from quizgen.jobs.code import Exercises, code
    from quizgen.jobs.export import Exported, export_run
    from quizgen.jobs.grades import Graded, grades
    from quizgen.jobs.heads import Heads, heads
    from quizgen.jobs.history import History, history
    from quizgen.jobs.make import Made, make
    from quizgen.jobs.makeup import makeup
    from quizgen.jobs.mark import Marked, mark
    from quizgen.jobs.new import Started, new
    from quizgen.jobs.practice import Practice, practice
    from quizgen.jobs.regrade import Regraded, regrade
    from quizgen.jobs.remedial import remedial
    from quizgen.jobs.reprint import reprint
    from quizgen.jobs.scan import Scanned, scan
    from quizgen.jobs.send import Sent, send

# For each module of `jobs`, its function and the type of its result.
_JOBS = {
    "check": ("check", "Checked"),
    "code": ("code", "Exercises"),
    "export": ("export_run", "Exported"),
    "grades": ("grades", "Graded"),
    "heads": ("heads", "Heads"),
    "history": ("history", "History"),
    "make": ("make", "Made"),
    "makeup": ("makeup", "Made"),
    "mark": ("mark", "Marked"),
    "new": ("new", "Started"),
    "practice": ("practice", "Practice"),
    "regrade": ("regrade", "Regraded"),
    "remedial": ("remedial", "Made"),
    "reprint": ("reprint", "Made"),
    "scan": ("scan", "Scanned"),
    "send": ("send", "Sent"),
}
__all__ = sorted({"QuizgenError"}.union(*_JOBS.values()))


def __getattr__(name: str) -> object:
    """Import a job when it is first used, so that the quick commands stay quick."""
    for module, names in _JOBS.items():
        if name in names:
            return getattr(import_module(f"quizgen.jobs.{module}"), name)
    raise AttributeError(f"module 'quizgen' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
