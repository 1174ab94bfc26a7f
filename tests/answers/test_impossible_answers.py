"""Follow-through pays for a slip that is carried on, but not for what cannot be."""

import pytest

from quizgen.bank.folders import Bank
from tests.answers.marker import marker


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


def test_a_score_may_change_its_sign():
    assert verdicts("scaling/head-width", "", "-10", "6", product="-60")[2] == "follow-through"


def test_a_token_may_be_given_by_its_label_on_the_map():
    marks, problem = marker(Bank().question("heads/the-old-cat-6df1-read-a-map"))
    label = problem.figures["picture"].column_labels[int(problem.parts[0].printed) - 1]
    assert [marks(typed)[0].verdict for typed in (label, "13 dogs")] == ["right", "unreadable"]
