import re

import pytest

from quizgen.bank.folders import Bank
from quizgen.bank.notes import LEVELS
from quizgen.errors import QuizgenError
from quizgen.sheet.choose import choose, fitted
from quizgen.sheet.plan import plan_of, recipe_warnings
from quizgen.sheet.recipe import Recipe, read_recipe
from tests.own_questions import WEIGHTS

BANK = Bank()
SEEDS = [str(seed) for seed in range(20)]


def chosen(recipe=None, seed="1", **settings):
    base = read_recipe(recipe) if recipe else Recipe()
    return [BANK.question(p.id) for p in choose(base.changed(seed=seed, **settings), BANK).picks]


def minutes(questions):
    return sum(question.minutes for question in questions)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_default_sheet_is_balanced_and_runs_from_easy_to_hard(seed):
    questions = chosen(seed=seed)
    assert 41 <= minutes(questions) <= 45
    assert {
        "softmax/shift-invariance",
        "masks/masked-attention",
        "scaling/scaled-and-unscaled",
        "position/sinusoidal-vector",
    } <= {question.id for question in questions}
    levels = [LEVELS.index(question.level) for question in questions]
    assert levels == sorted(levels)


@pytest.mark.parametrize(("name", "allowed"), [("quiz", 15), ("homework", 90), ("midterm", 60)])
def test_the_shipped_recipes_fill_their_time(name, allowed):
    for seed in SEEDS:
        questions = chosen(name, seed)
        assert 0.8 * allowed <= minutes(questions) <= allowed
        assert name != "midterm" or not any(question.calculator for question in questions)


def test_filters_hold_for_every_question():
    questions = chosen(topics=["Masks", "softmax"], level="intro", calculator=False, count=4)
    assert len({question.id for question in questions}) == 4
    assert {(q.topic, q.level, q.calculator) for q in questions} == {
        ("masks", "intro", False),
        ("softmax", "intro", False),
    }


def test_a_repeated_question_counts_each_time():
    thrice = [{"id": "attention/one-head", "count": 3}]
    assert len(chosen(questions=thrice, count=5)) == 5
    allowed = minutes(chosen(questions=thrice)) + 10
    assert minutes(chosen(questions=thrice, topics=["masks"], minutes=allowed)) <= allowed


def test_a_count_and_a_time_are_both_met():
    questions = chosen(count=8, minutes=25)
    assert len(questions) == 8
    assert minutes(questions) <= 25


def test_three_from_a_topic_leaves_out_those_already_named():
    for seed in SEEDS:
        picks = [{"topic": "attention", "count": 3}, "attention/one-head"]
        ids = [question.id for question in chosen(seed=seed, questions=picks)]
        assert len(set(ids)) == 4
        assert ids[-1] == "attention/one-head"


def test_named_questions_keep_their_order_unless_another_is_asked_for():
    ids = ["attention/one-head", "softmax/shift-invariance", "attention/one-head"]
    assert [question.id for question in chosen(questions=ids)] == ids
    assert chosen(questions=ids, order="by-topic")[0].id == ids[1]


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"topics": ["sofmax"]}, 'Did you mean "softmax"'),
        ({"questions": ["attention/onehead"]}, 'Did you mean "attention/one-head"'),
        ({"questions": ["one-head"]}, 'Did you mean "attention/one-head"'),
        ({"topics": ["masks"], "count": 99}, r"99 questions .* only \d+ in masks"),
        ({"count": 10**9}, "at most 500"),
        ({"minutes": 0.5}, "No question fits in 0.5 minutes"),
        ({"questions": ["attention/one-head"], "calculator": False}, "needs a calculator"),
        ({"questions": ["attention/one-head"] * 2, "count": 1}, "2 are listed"),
    ],
)
def test_what_cannot_be_chosen_is_explained(settings, says):
    with pytest.raises(QuizgenError, match=says):
        chosen(**settings)


def test_questions_that_give_each_other_away_are_kept_apart_while_others_are_left(tmp_path):
    (tmp_path / "own").mkdir()
    for name, apart in (("a", '["own/b"]'), ("b", "[]"), ("c", "[]")):
        (tmp_path / "own" / f"{name}.toml").write_text(f"apart = {apart}\n{WEIGHTS}")
    bank = Bank([tmp_path])
    for seed in SEEDS:
        for settings in ({"count": 2}, {"minutes": 10}):
            recipe = choose(Recipe().changed(seed=seed, topics=["own"], **settings), bank)
            assert "own/c" in {pick.id for pick in recipe.questions}
    recipe = choose(Recipe().changed(seed="1", topics=["own"], count=3, kind="exam"), bank)
    (warning,) = recipe_warnings(recipe, plan_of(recipe, bank))
    assert "one helps to answer the other" in warning


def test_the_shipped_questions_keep_apart_from_questions_that_exist():
    assert {id for question in BANK.questions() for id in question.apart} <= set(BANK.ids())


def test_a_numeric_question_without_chance_is_warned_of_on_several_versions(tmp_path):
    (tmp_path / "own").mkdir()
    fixed = re.sub(r"integers\(.*\)", "[0, 1, 2]", WEIGHTS)
    (tmp_path / "own" / "fixed.toml").write_text(fixed)
    bank = Bank([tmp_path])
    one = choose(Recipe().changed(seed="1", questions=["own/fixed", "scaling/why-scale"]), bank)
    assert recipe_warnings(one, plan_of(one, bank)) == []
    assert recipe_warnings(one.changed(versions=2), plan_of(one, bank)) == [
        f'"{bank.question("own/fixed").title}" (own/fixed) draws no numbers, '
        "so it is the same on every paper."
    ]


def test_a_question_without_numbers_that_is_on_the_sheet_twice_is_warned_of():
    recipe = choose(Recipe().changed(seed="1", questions=["scaling/why-scale"] * 2), BANK)
    title = BANK.question("scaling/why-scale").title
    assert recipe_warnings(recipe, plan_of(recipe, BANK)) == [
        f'"{title}" (scaling/why-scale) is on the sheet 2 times, word for word.'
    ]


def test_several_levels_are_mixed():
    levels = {q.level for q in chosen(topics=["softmax"], level=["intro", "core"], count=10)}
    assert levels == {"intro", "core"}


def test_named_topics_start_with_their_basics_and_need_no_other_topic():
    picked = [chosen(seed=seed, topics=["softmax", "attention"], minutes=50) for seed in SEEDS]
    assert not any(q.level == "advanced" or q.needs for sheet in picked for q in sheet)
    either = {"attention/projections", "attention/what-is-learned"}  # each gives the other away
    assert all(len(either & {question.id for question in sheet}) == 1 for sheet in picked)
    for topics, asked in ((["position"], False), (["position", "masks"], True)):
        ids = {question.id for question in chosen(topics=topics, minutes=900)}
        assert ("position/causal-order" in ids) == asked


def test_the_shipped_questions_need_topics_that_exist():
    assert {topic for question in BANK.questions() for topic in question.needs} <= set(BANK.topics)


@pytest.mark.parametrize("allowed", [30, 60, 120, 240])
def test_a_shipped_exam_is_fitted_to_other_minutes(allowed):
    final = choose(read_recipe("final").changed(seed="1"), BANK)
    recipe = fitted(final, allowed, BANK)
    assert 0.9 * allowed <= minutes(BANK.question(pick.id) for pick in recipe.picks) <= allowed
    assert allowed < 60 or len(recipe.sections) >= len(final.sections)
