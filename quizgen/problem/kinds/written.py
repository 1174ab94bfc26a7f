"""An open answer in words, which a person marks."""

from typing import Any

from quizgen.bank.question import PartSpec
from quizgen.problem.kinds.shapes import Final, Lines, Sign
from quizgen.problem.model import Part, Wrong
from quizgen.problem.solved import Solved


def build(spec: PartSpec, index: int, solved: Solved) -> dict[str, Any]:
    return {"kind": "open", "answer": solved.key(spec.model), "draw": spec.draw}


def room(part: Part) -> Lines:
    return Lines(part.draw)


def final(part: Part) -> Final:
    return Final(prose=str(part.answer))


def sign(part: Part, wrong: Wrong) -> Sign:
    return Sign((wrong.printed,))
