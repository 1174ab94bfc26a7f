from itertools import combinations

import numpy as np
import pytest

from quizgen.bank.files import parse_question
from quizgen.bank.folders import Bank
from quizgen.bank.source import Source
from quizgen.problem.draw import DrawKey, draw
from quizgen.problem.multiple_choice import as_multiple_choice
from scripts.measure_guessing import success, values_of

BANK = Bank()


def choices(given, step, part="", mistakes="", seeds=1):
    """The only part of a small question, before and after, for each seed."""
    text = (
        f'title = "T"\n[given]\nx = "{given}"\n[steps]\ny = "{step}"\n[mistakes]\n{mistakes}\n'
        f'[[parts]]\nask = "Find it from {{{{ x }}}}."\nanswer = "y"\n{part}'
    )
    question = parse_question("own/q", Source("q.toml", text))
    for key in map(DrawKey, map(str, range(seeds))):
        problem = draw(question, key)
        yield problem.parts[0], as_multiple_choice(question, problem, key, BANK.mistakes).parts[0]


def text_of(part, letter):
    return next(option.text for option in part.options if option.letter == letter)


def test_a_mistake_is_an_option_with_its_reason_and_the_rest_of_the_part_is_kept():
    fields = "points = 3\nhint = 'Root.'\nunit = 'MB'\nsolution = '$$20 / 8 =$$'"
    made = choices("64", "20 / sqrt(x)", fields, 'scale-by-dk = { y = "20 / x" }', seeds=8)
    part = next(part for _, part in made if part.wrong)
    (wrong,) = part.wrong
    assert (part.kind, part.points, part.hint, len(part.options)) == ("choice", 3, "Root.", 4)
    assert (text_of(part, part.printed), part.answer) == ("$2.50$ MB", [part.printed])
    assert (wrong.mistake, text_of(part, wrong.printed)) == ("scale-by-dk", "$0.31$ MB")
    assert BANK.mistakes["scale-by-dk"].did in part.options["ABCD".index(wrong.printed)].why
    assert part.solution == "$$20 / 8 = 2.50$$"
    assert all(option.why for option in part.options)


@pytest.mark.parametrize(
    ("given", "step", "fields"),
    [
        ("0", "x", "exact = true"),
        ("integers(1, 3)", "0 * x + 1", ""),
        ("integers(2, 9)", "x / 30011", "exact = true"),
        ("integers(2, 9)", "x * 2**40", "exact = true"),
        ("integers(2, 9)", "exp(-x)", "digits = 3"),
        ("integers(2, 9, shape=3)", "x", "shape = true"),
        ("integers(2, 4)", "causal_mask(x)", ""),
        ("integers(-2, 2, shape=(2, 2))", "where(causal_mask(2), x, -inf)", ""),
    ],
)
def test_any_answer_gets_four_options_that_lie_apart(given, step, fields):
    for before, part in choices(given, step, fields, seeds=3):
        values = [values_of(option.text) for option in part.options]
        assert len(values) == 4
        for a, b in combinations(values, 2):
            assert np.abs(a - b).max() > 2 * before.tolerance
        assert len({"." in option.text for option in part.options}) == 1


def test_a_part_with_many_right_answers_stays_as_it_is():
    ((before, after),) = choices("3", "x + 1", "accept = 'y > x'\ncredit = 'Any.'")
    assert after == before


def test_the_labels_of_the_answer_boxes_are_told_in_the_ask():
    ((_, part),) = choices("2", "causal_mask(x)", """labels = "['the', 'cat']" """)
    assert "Rows, in order: the, cat." in part.ask


def test_the_same_key_gives_the_same_options():
    first, second = (list(choices("integers(1, 99)", "sqrt(x)", seeds=2)) for _ in range(2))
    assert first == second


def test_mistakes_on_both_sides_do_not_put_the_key_in_the_middle():
    mistakes = 'no-scale = { y = "x" }\nscale-by-dk = { y = "x / 64" }'
    parts = [part for _, part in choices("integers(20, 90)", "x / 8", "", mistakes, seeds=120)]
    assert max(success(parts).values()) < 0.38  # 25%, and three standard errors
    assert sum(len(part.wrong) for part in parts) > len(parts)


def test_the_key_is_never_alone_in_adding_up_to_1():
    mistakes = "\n".join(
        f'{name} = {{ y = "y * {n}" }}'
        for n, name in enumerate(("no-scale", "scale-by-dk", "swap-q-k"), 2)
    )
    for _, part in choices("sample(arange(5), 3) / 2", "softmax(x)", "", mistakes, seeds=20):
        assert sum(abs(values_of(option.text).sum() - 1) < 0.021 for option in part.options) > 1
