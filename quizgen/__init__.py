"""Worksheets, exams and practice on transformer attention, with machine-checked keys."""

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

__all__ = [
    "Checked",
    "Exercises",
    "Exported",
    "Graded",
    "Heads",
    "History",
    "Made",
    "Marked",
    "Practice",
    "QuizgenError",
    "Regraded",
    "Scanned",
    "Sent",
    "Started",
    "check",
    "code",
    "export_run",
    "grades",
    "heads",
    "history",
    "make",
    "makeup",
    "mark",
    "new",
    "practice",
    "regrade",
    "remedial",
    "reprint",
    "scan",
    "send",
]
# The module of `jobs` that has each name. A function that is not listed names its own.
_MODULES = {
    "Checked": "check",
    "export_run": "export",
    "Exercises": "code",
    "Exported": "export",
    "Graded": "grades",
    "Heads": "heads",
    "History": "history",
    "Made": "make",
    "Marked": "mark",
    "Practice": "practice",
    "Regraded": "regrade",
    "Scanned": "scan",
    "Sent": "send",
    "Started": "new",
}


def __getattr__(name: str) -> object:
    """Import a job when it is first used, so that the quick commands stay quick."""
    if name in __all__:
        return getattr(import_module(f"quizgen.jobs.{_MODULES.get(name, name)}"), name)
    raise AttributeError(f"module 'quizgen' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
