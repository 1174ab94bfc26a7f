"""Exercises in code: write a part of a transformer, and be told which mistake you made."""

from quizgen.exercises.catalogue import find_exercise
from quizgen.exercises.checking import check
from quizgen.exercises.generation import finish_sentence
from quizgen.exercises.result import Result

__all__ = ["Result", "check", "finish_sentence", "hint", "solution"]


def hint(name: str) -> str:
    """A hint for the exercise `name`."""
    return find_exercise(name).hint.strip()


def solution(name: str) -> str:
    """The code of a solution, which may call the functions of earlier exercises."""
    return find_exercise(name).solution.strip()
