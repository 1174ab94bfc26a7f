"""Follow-through pays for a slip that is carried on, but not for what cannot be."""

import pytest

from quizgen.bank.folders import Bank
from tests.answers.marker import marker
from tests.grading.classes import question_from

LEFT = """
title = "Left"
prompt = "Of {{{{ a }}}} tokens, {{{{ b }}}} pairs are used."
require = [{require}]
given = {{ a = "integers(10, 99)", b = "integers(10, 99)" }}
steps = {{ used = "2 * b", left = "a - used" }}
parts = [
  {{ ask = "How many tokens are used?", answer = "used", exact = true }},
  {{ ask = "How many tokens are left?", answer = "left", exact = true }},
]
"""


def verdicts(id, *typed, **own):
    marks, _ = marker(Bank().question(id), **own)
    return [mark.verdict for mark in marks(*typed)]


@pytest.mark.parametrize(
    ("allowed", "blocked", "verdict"), [("310", "266", "follow-through"), ("880", "-304", "wrong")]
)
def test_a_count_is_never_negative(allowed, blocked, verdict):
    assert verdicts("masks/count-pairs", "", allowed, blocked, n="24")[2] == verdict


@pytest.mark.parametrize(
    ("variance", "scaled", "verdict"),
    [("2240", "35", "follow-through"), ("-4608", "-72", "wrong")],
)
def test_a_variance_is_never_negative(variance, scaled, verdict):
    assert verdicts("scaling/other-variances", variance, scaled, d_k="64")[1] == verdict


@pytest.mark.parametrize(
    ("powers", "weights", "verdict"),
    [("2 3 5", "0.2 0.3 0.5", "follow-through"), ("4 -1 -1", "2 -0.5 -0.5", "wrong")],
)
def test_a_weight_lies_between_0_and_1(powers, weights, verdict):
    assert verdicts("softmax/log-scores", powers, weights)[1] == verdict


@pytest.mark.parametrize(
    ("require", "b", "verdict"),
    [
        ('"a > 2 * b"', "20", "wrong"),
        ("", "20", "follow-through"),  # with other numbers the key is negative
        ('"a > 2 * b"', "30", "follow-through"),  # and so it is with the teacher's own
    ],
)
def test_a_limit_holds_only_if_the_key_always_keeps_to_it(require, b, verdict):
    marks, _ = marker(question_from(LEFT.format(require=require)), a="50", b=b)
    assert marks("80", "-30")[1].verdict == verdict


def test_a_score_may_change_its_sign():
    assert verdicts("scaling/head-width", "", "-10", "6", product="-60")[2] == "follow-through"


def test_a_token_may_be_given_by_its_label_on_the_map():
    marks, problem = marker(Bank().question("heads/the-old-cat-6df1-read-a-map"))
    label = problem.figures["picture"].column_labels[int(problem.parts[0].printed) - 1]
    assert [marks(typed)[0].verdict for typed in (label, "13 dogs")] == ["right", "unreadable"]
