"""References to parts, when another part is left out."""

import pytest

from quizgen.errors import QuizgenError
from quizgen.problem.model import CreditStep, Option
from quizgen.sheet.parts import without_parts
from tests.render.samples import part, problem


def three_parts(prompt="", **last):
    parts = part("1", label="a"), part("2", label="b"), part("3", label="c")
    return problem(*parts[:2], parts[2].model_copy(update=last), prompt=prompt)


REFERRING = [
    {"prompt": "Do (b) first."},
    {"ask": "Use (b)."},
    {"hint": "Use (b)."},
    {"answer": "It follows from (b)."},
    {"credit": "Uses (b)."},
    {"credit_steps": (CreditStep(text="Uses (b).", share=1),)},
    {"options": (Option(letter="A", text="As in (b).", why="It is."),)},
    {"options": (Option(letter="A", text="The same.", why="See (b)."),)},
    {"prompts": ("The weights in (b)",)},
    {"row_labels": ("in (b)",)},
]


@pytest.mark.parametrize("texts", REFERRING, ids=lambda texts: next(iter(texts)))
def test_a_reference_follows_its_part_and_keeps_it_in(texts):
    written = without_parts(three_parts(**texts), ("a",)).model_dump_json()
    assert (written.count("(a)"), written.count("(b)")) == (1, 0)
    with pytest.raises(QuizgenError, match=r"refers to part \(b\)"):
        without_parts(three_parts(**texts), ("b",))


def test_brackets_in_maths_are_no_reference():
    maths = {"ask": "Find $2 (b)$ and f(b).", "printed": "2*(b)", "symbol": "(b)"}
    kept = without_parts(three_parts(**maths), ("a",)).parts[-1]
    assert kept.model_dump(include=set(maths)) == maths
