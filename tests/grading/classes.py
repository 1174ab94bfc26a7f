"""A small run whose answers can be worked by hand, for the tests of marking."""

from functools import cache

from quizgen.bank.files import parse_question
from quizgen.bank.notes import Mistake, Topic
from quizgen.bank.source import Source
from quizgen.problem.draw import DrawKey, draw
from quizgen.sheet.run import Run, Sheet, Student, Version
from quizgen.tables.table import write_csv

DOUBLING = """
title = "Doubling"
prompt = "Let $x = {{ x }}$."
[given]
x = "[[2, 3], [4, 7]]"
[steps]
doubled = "2 * x"
total = "sum(doubled)"
[mistakes]
no-doubling = { doubled = "x" }
[[parts]]
ask = "Double $x$."
answer = "doubled"
exact = true
points = 4
solution = "Multiply each entry by two."
[[parts]]
ask = "Add up the entries."
answer = "total"
exact = true
points = 2
"""
WHY = """
title = "Why"
[[parts]]
ask = "Why double?"
model = "To have more."
credit = "Any reason."
points = 4
"""
CODES = {"A": "K7Q2-9XM4", "B": "3RTD-HW8C"}
KEY = {"A": ["4 6; 8 14", "32"], "B": ["10 12; 16 18", "56"]}
STUDENTS = (
    Student(id="00417", name="Ann Lee", email="ann@example.edu", version="A"),
    Student(id="00418", name="José Núñez", email="jose@example.edu", version="B"),
    Student(id="00522", name="Kim Park", email="kim@example.edu", version="A"),
)


def question_from(text):
    return parse_question("sums/question", Source("question.toml", text))


@cache
def _versions():
    doubling = parse_question("sums/doubling", Source("doubling.toml", DOUBLING))
    why = draw(parse_question("sums/why", Source("why.toml", WHY)), DrawKey("1"))
    return tuple(
        Version(label=label, code=CODES[label], problems=(draw(doubling, DrawKey("1"), own=x), why))
        for label, x in (("A", {}), ("B", {"x": "[[5, 6], [8, 9]]"}))
    )


def small_run(students=STUDENTS):
    """Parts 1a (4 points), 1b (2) and the open 2 (4), in versions A and B."""
    sheet = Sheet(
        title="Week 3",
        topics={"sums": Topic(title="Sums")},
        mistakes={"no-doubling": Mistake(did="forgot to double.", next="Multiply by $2$.")},
    )
    return Run(
        seed="1",
        sheet=sheet,
        recipe="",
        questions={"sums/doubling": DOUBLING, "sums/why": WHY},
        students=students,
        versions=_versions(),
    )


def sheet(header, *rows):
    return write_csv([header.split(",") if isinstance(header, str) else header, *rows])
