from fractions import Fraction

import pytest

from quizgen.bank.notes import Mistake
from quizgen.errors import QuizgenError
from quizgen.problem import kinds
from quizgen.problem.draw import DrawKey, resume
from quizgen.problem.multiple_choice import as_multiple_choice
from tests.own_questions import edited, problem, question

COUNT = """\
title = "Count"
require = ["w < n"]
prompt = 'A layer has width ${{ d_model }}$ and {{ h }} heads.'
[given]
h = "choice([4])"
[variables]
n = "integers(2, 500)"
w = "integers(2, 500)"
d_model = "h * integers(2, 100)"
[steps]
count = "4 * d_model**2 + 4 * d_model"
cost = "n * count / h"
[mistakes]
no-biases = { count = "4 * d_model**2" }
[[parts]]
ask = "How many parameters?"
answer = "count"
verify = "mha_parameters(d_model, h)"
solution = 'Twice that is $2 {{ count }}$, and $1 + {{ count }}$ is one more.'
[[parts]]
ask = "And the cost?"
answer = "cost"
"""
COST = '"n * count / h"'


def points(part):
    names = [variable.name for variable in part.variables]
    values = zip(*(map(Fraction, variable.values) for variable in part.variables), strict=True)
    return [dict(zip(names, point, strict=True)) for point in values]


def test_the_key_and_a_mistake_are_formulas_with_a_value_at_each_point():
    count, cost = problem(COUNT).parts
    assert (count.kind, count.printed) == ("expression", "4*d_model^2 + 4*d_model")
    assert count.exact_form == r"4 d_{\text{model}}^{2} + 4 d_{\text{model}}"
    assert count.answer == [4 * at["d_model"] * (at["d_model"] + 1) for at in points(count)]
    assert [wrong.printed for wrong in cost.wrong] == ["n*d_model^2"]
    assert cost.wrong[0].answer == [at["n"] * at["d_model"] ** 2 for at in points(cost)]


def test_the_points_are_a_dozen_that_meet_the_conditions():
    drawn = points(problem(COUNT).parts[0])
    assert len({tuple(at.values()) for at in drawn}) == 12
    assert all(at["w"] < at["n"] and at["d_model"] % 4 == 0 for at in drawn)


def test_prose_shows_letters_and_brackets_a_sum_that_is_multiplied():
    drawn = problem(COUNT)
    assert drawn.prompt == r"A layer has width ${d_{\text{model}}}$ and $4$ heads."
    assert drawn.given == {"h": 4}
    assert "$2 {(4 d_" in drawn.parts[0].solution
    assert "$1 + {4 d_" in drawn.parts[0].solution


def test_its_room_is_one_long_box_that_holds_no_answer():
    room = kinds.room(problem(COUNT).parts[0])
    assert (room.rows, room.columns, room.width) == (1, 1, "line")
    assert "4" not in repr(room)


def test_a_stored_problem_can_go_on_from_another_answer():
    working = resume(question(COUNT), problem(COUNT))
    changes = {"n": working["h"] * 2, "count": working["h"] * 5}
    assert working.replace(changes)["cost"] == 8 * 20 / 4


@pytest.mark.parametrize(
    ("formula", "printed"),
    [
        ("count / count", "1"),
        ("sqrt(d_model**2) / n**2", "d_model/n^2"),
        ("0.5 * n * log(w)", "n*ln(w)/2"),
        ("sum([n, w] * [2, h])", "2*n + 4*w"),
        ("[n, 1] @ [n, w]", "n^2 + w"),
        ("10000**(-2 * w / d_model)", "10000^(-2*w/d_model)"),
        ("softmax([n / 500, 0])[1]", "1/(exp(n/500) + 1)"),
        ("exp(1) / (n * w)", "exp(1)/(n*w)"),
    ],
)
def test_how_a_key_is_typed(formula, printed):
    assert problem(edited(COST, f'"{formula}"', COUNT)).parts[1].printed == printed


def test_a_mistake_shows_however_small_the_values_are():
    text = edited(COST, '"1 / (n * count)**2"', COUNT)
    assert [wrong.mistake for wrong in problem(text).parts[1].wrong] == ["no-biases"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (COST, '"max([n, w])"', "cannot be done to a letter"),
        (COST, '"round(n / 2)"', "cannot be done to a letter"),
        (COST, '"tanh(n)"', "cannot be done to a letter"),
        (COST, '"n // 2"', "cannot be done to a letter"),
        (COST, '"n if n > 5 else w"', "cannot be done to a letter"),
        (COST, '"[n, w]"', "must be one expression"),
        (COST, '"sum((n + arange(60)) ** 0.5)"', "too long"),
        ('w = "integers(2, 500)"', 'w = "choice([1, 2])"', "fewer than 5 values"),
        ('w = "integers(2, 500)"', 'w = "3"', "must be drawn"),
        ('w = "integers(2, 500)"', 'w = "sqrt(integers(2, 500))"', "simple fraction"),
        ("[steps]", 'e = "integers(1, 9)"\n[steps]', "means nothing else"),
        ('answer = "cost"', 'answer = "cost"\ndecimals = 1', "only for numbers"),
        ('answer = "cost"', 'options = [{text="a", right="n > 3"}, {text="b"}]', "not told"),
        ("(d_model, h)", "(d_model, h, bias=d_model % 8 == 0)", "disagree"),
    ],
)
def test_what_could_give_a_wrong_key_is_refused(old, new, words):
    with pytest.raises(QuizgenError, match=words):
        problem(edited(old, new, COUNT))


def test_as_a_choice_it_has_four_different_options_with_the_mistake_among_them():
    mistakes = {"no-biases": Mistake(did="forgot the biases.", next="Count them.")}
    part = as_multiple_choice(question(COUNT), problem(COUNT), DrawKey("1"), mistakes).parts[0]
    texts = {option.letter: option.text for option in part.options}
    assert (part.kind, len(set(texts.values()))) == ("choice", 4)
    assert texts[part.printed] == r"$4 d_{\text{model}}^{2} + 4 d_{\text{model}}$"
    assert texts[part.wrong[0].printed] == r"$4 d_{\text{model}}^{2}$"
