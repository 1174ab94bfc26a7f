"""Worksheets, exams and practice on transformer attention, with machine-checked keys."""

from importlib import import_module
from typing import TYPE_CHECKING

from quizgen.errors import QuizgenError

if TYPE_CHECKING:
    from quizgen.jobs.export import export_run
    from quizgen.jobs.heads import heads
    from quizgen.jobs.history import history
    from quizgen.jobs.make import make
    from quizgen.jobs.makeup import makeup
    from quizgen.jobs.mark import mark
    from quizgen.jobs.practice import practice
    from quizgen.jobs.regrade import regrade
    from quizgen.jobs.remedial import remedial
    from quizgen.jobs.reprint import reprint
    from quizgen.jobs.scan import scan

__all__ = [
    "QuizgenError",
    "export_run",
    "heads",
    "history",
    "make",
    "makeup",
    "mark",
    "practice",
    "regrade",
    "remedial",
    "reprint",
    "scan",
]


def __getattr__(name: str) -> object:
    """Each job is imported when first used, so that the quick commands stay quick."""
    if name in __all__:
        return getattr(import_module(f"quizgen.jobs.{name.removesuffix('_run')}"), name)
    raise AttributeError(f"module 'quizgen' has no attribute {name!r}")
