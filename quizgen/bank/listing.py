"""What `list` says of a question."""

import tomllib
from typing import NamedTuple

from quizgen.bank.notes import Level
from quizgen.bank.question import PartSpec, Question
from quizgen.formula.syntax import parse


class Listing(NamedTuple):
    id: str
    topic: str
    title: str
    level: Level
    minutes: float
    points: float
    calculator: bool
    randomized: bool


def listing_of(q: Question) -> Listing:
    return Listing(
        q.id, q.topic, q.title, q.level, q.minutes, q.points, q.calculator, bool(q.chances)
    )


def skim(id: str, text: str) -> Listing:
    """The listing of a file that is known to be sound, without the time it takes to check it."""
    data = tomllib.loads(text)
    data["given"] = {name: parse(str(formula)) for name, formula in data.get("given", {}).items()}
    data["parts"] = [PartSpec.model_construct(**part) for part in data["parts"]]
    return listing_of(Question.model_construct(id=id, file=id, text=text, **data))
