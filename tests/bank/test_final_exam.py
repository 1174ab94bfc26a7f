"""The shipped final exam."""

from itertools import combinations

import pytest

from quizgen.bank.folders import Bank
from quizgen.sheet.plan import plan_of
from quizgen.sheet.recipe import read_recipe
from quizgen.sheet.same_answers import find_same_answers

RECIPE = read_recipe("final").changed(seed="1")


@pytest.fixture(scope="module")
def plan():
    return plan_of(RECIPE, Bank())


@pytest.fixture(scope="module")
def questions(plan):
    return [question for _, question in plan.picks]


def test_it_fills_the_time_on_its_cover(questions):
    assert RECIPE.cover
    assert 0.95 <= sum(question.minutes for question in questions) / RECIPE.minutes <= 1


def test_no_question_gives_another_away(questions):
    assert [(a.id, b.id) for a, b in combinations(questions, 2) if a.gives_away(b)] == []


def test_the_points_follow_the_effort(plan, questions):
    for question, points in zip(questions, plan.points, strict=True):
        assert 1.3 <= question.minutes / sum(points) <= 2, question.id


def test_it_has_attention_by_hand_a_figure_and_answers_in_words(questions):
    assert {"attention", "masks", "multi-head", "position"} <= {q.topic for q in questions}
    assert any("attention_output" in q.text and "causal=True" in q.text for q in questions)
    assert any(figure.kind == "heatmap" for q in questions for figure in q.figures.values())
    assert sum(part.kind == "open" for q in questions for part in q.parts) >= 5


def test_at_most_a_quarter_of_its_points_have_one_answer_on_every_paper(plan):
    assert find_same_answers(plan).share <= 0.25
