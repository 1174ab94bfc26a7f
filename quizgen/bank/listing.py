"""What `list` says of a question."""

import tomllib
from typing import NamedTuple

from quizgen.bank.notes import Level
from quizgen.bank.question import OptionSpec, PartSpec, Question
from quizgen.formula.syntax import RANDOM, parse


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


def skim(id: str, text: str) -> Question:
    """Read a file that is known to be sound, quickly, and just far enough to list it."""
    data = tomllib.loads(text)
    given = {name: str(formula) for name, formula in data.get("given", {}).items()}
    data["given"] = {name: parse(x) for name, x in given.items() if any(f in x for f in RANDOM)}
    for part in data["parts"]:
        part["options"] = [OptionSpec.model_construct(**each) for each in part.get("options", ())]
    data["parts"] = [PartSpec.model_construct(**part) for part in data["parts"]]
    return Question.model_construct(id=id, file=id, text=text, **data)
