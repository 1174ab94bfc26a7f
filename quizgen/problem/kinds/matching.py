"""Prompts, each to be given the letter of the item that goes with it."""

from typing import Any

from quizgen.bank.question import PartSpec
from quizgen.errors import QuizgenError
from quizgen.formula.sampler import Sampler
from quizgen.problem.kinds.order import final, lettered, sign, wrong_answers
from quizgen.problem.kinds.shapes import Letters, items
from quizgen.problem.model import Part
from quizgen.problem.solved import Solved

__all__ = ["build", "final", "room", "sign"]


def build(spec: PartSpec, index: int, solved: Solved) -> dict[str, Any]:
    prompts = solved.distinct([solved.handout(prompt) for prompt, _ in spec.pairs])
    partners = [solved.handout(partner) for _, partner in spec.pairs]
    extras = [solved.handout(item) for item in spec.extra]
    texts = solved.distinct([*dict.fromkeys(partners), *extras])
    if len(texts) < 2:
        raise QuizgenError(
            f'{solved.question.file}: "pairs" needs two different items to pick from.'
        )
    sampler = Sampler(solved.exact.key, "match", index)
    fields = lettered(texts, list(map(texts.index, partners)), sampler)
    return {
        "kind": "match",
        "prompts": prompts,
        "many": len(set(partners)) < len(partners),
        "wrong": wrong_answers(spec, solved, partners + extras, fields),
        **fields,
    }


def room(part: Part) -> Letters:
    return Letters(items(part), len(part.prompts), part.prompts, part.many)
