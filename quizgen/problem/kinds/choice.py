"""A choice of one option, or of any number."""

from string import ascii_uppercase
from typing import Any

import numpy as np

from quizgen.bank.question import PartSpec
from quizgen.formula.arithmetic import Value
from quizgen.formula.sampler import Sampler
from quizgen.problem import answers
from quizgen.problem.kinds.shapes import Final, Options, Sign, items
from quizgen.problem.model import Option, Part, Wrong
from quizgen.problem.solved import Solved


def build(spec: PartSpec, index: int, solved: Solved) -> dict[str, Any]:
    sampler = Sampler(solved.exact.key, "options", index)
    indices = range(len(spec.options))
    order = sampler.shuffled(indices) if spec.shuffle else list(indices)
    letter = dict(zip(order, ascii_uppercase, strict=False))
    options = [
        Option(
            letter=letter[i],
            text=solved.handout(spec.options[i].text),
            why=solved.key(spec.options[i].why),
            place=i,
        )
        for i in order
    ]
    solved.distinct([option.text for option in options])

    def letters(right: Value) -> list[str]:
        return sorted(letter[i] for i in indices if right[i])

    key = answers.answer_of(spec, solved.question, solved.exact)
    many = spec.select == "many"
    picks = list(solved.slips(index).items())
    for i, option in enumerate(spec.options):
        if option.mistake:
            picks.append((option.mistake, (np.arange(len(key)) == i) | (key & many)))
    wrong = [
        Wrong(mistake=mistake, answer=list(letters(right)), printed=" ".join(letters(right)))
        for mistake, right in picks
        if (right != key).any() and (right.any() if many else right.sum() == 1)
    ]
    return {
        "kind": "choice",
        "many": many,
        "options": options,
        "answer": letters(key),
        "printed": " ".join(letters(key)),
        "wrong": wrong,
    }


def room(part: Part) -> Options:
    return Options(items(part), part.many)


def final(part: Part) -> Final:
    return Final(text=part.printed or "none", letters=tuple(part.printed.split()))


def sign(part: Part, wrong: Wrong) -> Sign:
    return Sign((wrong.printed or "none",))
