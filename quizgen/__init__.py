"""Worksheets, exams and practice on transformer attention, with machine-checked keys."""

from importlib import import_module
from typing import TYPE_CHECKING

from quizgen.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.jobs.check import Checked, check
    from quizgen.jobs.export import Exported, export_run
    from quizgen.jobs.heads import Heads, heads
    from quizgen.jobs.history import History, history
    from quizgen.jobs.make import Made, make
    from quizgen.jobs.makeup import makeup
    from quizgen.jobs.mark import Marked, mark
    from quizgen.jobs.practice import Practice, practice
    from quizgen.jobs.regrade import Regraded, regrade
    from quizgen.jobs.remedial import remedial
    from quizgen.jobs.reprint import reprint
    from quizgen.jobs.scan import Scanned, scan

# Each module of `jobs`, with its function and the type of its result.
_JOBS = {
    "check": ["check", "Checked"],
    "export": ["export_run", "Exported"],
    "heads": ["heads", "Heads"],
    "history": ["history", "History"],
    "make": ["make", "Made"],
    "makeup": ["makeup"],
    "mark": ["mark", "Marked"],
    "practice": ["practice", "Practice"],
    "regrade": ["regrade", "Regraded"],
    "remedial": ["remedial"],
    "reprint": ["reprint"],
    "scan": ["scan", "Scanned"],
}
__all__ = ["QuizgenError", *(name for names in _JOBS.values() for name in names)]


def __getattr__(name: str) -> object:
    """Import a job when it is first used, so that the quick commands stay quick."""
    for module, names in _JOBS.items():
        if name in names:
            return getattr(import_module(f"quizgen.jobs.{module}"), name)
    raise AttributeError(f"module 'quizgen' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
