"""The parts of a paper, and their names, such as "1a"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import NamedTuple

from quizgen.grading.entries import Ruling
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Run, Version
from quizgen.tables.headers import fold

# The start of "1a", "Q1 a)", "Question 1(a): Find…", "1. Part a", "1.1" or "2. What is…"
NUMBER = re.compile(
    r"(?:q(?:uestion|n|u)?|problem|part|exercise|answer(?: to)?|frage|aufgabe|pregunta|questão"
    r"|domanda|vraag|exercice)?[\s._#]*0*(\d{1,3})(?!\d)"
)


class PartOfPaper(NamedTuple):
    """A part of one paper."""

    name: str  # such as "1a"
    number: int  # of its problem, from 1
    repeat: int  # how many earlier problems are from the same question
    problem: Problem
    part: Part

    def is_under(self, ruling: Ruling) -> bool:
        same = (self.problem.question, self.part.label) == (ruling.question, ruling.label)
        return same and ruling.repeat in (None, self.repeat)


def parts_of_paper(version: Version) -> Iterator[PartOfPaper]:
    """Yield every part of a paper, in order."""
    repeats: Counter[str] = Counter()
    for number, problem in enumerate(version.problems, 1):
        for part in problem.parts:
            name = problem.part_name(number, part)
            yield PartOfPaper(name, number, repeats[problem.question], problem, part)
        repeats[problem.question] += 1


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
