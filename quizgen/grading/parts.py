"""The names of a paper's parts, such as "1a"."""

import re
import unicodedata
from collections.abc import Iterable
from string import ascii_lowercase

from quizgen.problem.model import Part
from quizgen.sheet.run import Run, Version
from quizgen.tables.headers import fold

# The start of "1a", "Q1 a)", "Question 1(a): Find…", "1. Part a", "1.1" or "2. What is…"
NUMBER = re.compile(
    r"(?:q(?:uestion|n|u)?|problem|part|exercise|answer(?: to)?|frage|aufgabe|pregunta|questão"
    r"|domanda|vraag|exercice)?[\s._#]*0*(\d{1,3})(?!\d)"
)


def named_parts(version: Version) -> dict[str, Part]:
    """Every part of a paper, under the name of its column: "1a", "1b", "2"."""
    return {
        problem.part_name(number, part): part
        for number, problem in enumerate(version.problems, 1)
        for part in problem.parts
    }


def part_names(run: Run) -> list[str]:
    """The names of the parts of all versions, which differ if they hold different questions."""
    return in_order(name for version in run.versions for name in named_parts(version))


def part_named(text: str) -> str:
    """The part that a cell names: "3" for "3.0", and "1a" for "Q1 (a)"."""
    return fold(re.sub(r"[.,]0+$", "", NUMBER.sub(r"\1", normalised(text), count=1)))


def question_of(name: str) -> str:
    """The number in a part's name: "1" for "1b"."""
    return name.rstrip(ascii_lowercase)


def in_order(names: Iterable[str]) -> list[str]:
    """Each of the parts' names once, as they stand on a paper."""
    return sorted(set(names), key=lambda name: (int(question_of(name)), len(name), name))


def normalised(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).lower().split())
