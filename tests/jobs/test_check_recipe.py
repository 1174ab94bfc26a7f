"""Checking a recipe, and the share of its points that have one answer on every paper."""

import json

import pytest

import quizgen
from quizgen.cli import main

QUESTION = """
title = "Mixed"
prompt = "Let $x = {{ x }}$."
given = { x = "integers(2, 99)" }
steps = { double = "2 * x", one = "x / x" }
parts = [
  { ask = "Double it.", answer = "double", points = 3 },
  { ask = "Divide it by itself.", answer = "one" },
  { ask = "Its sign?", points = 2, options = [{ text = "+", right = true }, { text = "−" }] },
  { ask = "It is", options = [
    { text = "odd", right = "x % 2 == 1" }, { text = "even", right = "x % 2 == 0" }] },
  { ask = "Why?", model = "Because.", credit = ["Says so."], points = 2 },
  { ask = "What follows it?", model = "It is {{ x + 1 }}.", credit = ["Says so."], points = 4 },
  { ask = "Sort.", order = ["low", "middle", "high"] },
  { ask = "Match.", pairs = [["a", "first"], ["b", "second"], ["c", "third"]] },
  { ask = "Match.", pairs = [["x", "{{ x }}"], ["none", "nought"], ["unit", "one"]] },
]
"""


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "bank/sums").mkdir(parents=True)
    (tmp_path / "bank/sums/mixed.toml").write_text(QUESTION, "utf-8")

    def save(*picks):
        path = tmp_path / "exam.toml"
        path.write_text(f'bank = ["bank"]\nquestions = [{", ".join(picks)}]', "utf-8")
        return str(path)

    return save


def test_shuffled_letters_and_fixed_words_count_as_the_same_answer(recipe):
    same = quizgen.check([recipe('"sums/mixed"')], seeds=1).same_answers
    assert same.parts == {"1b": 1, "1c": 2, "1e": 2, "1g": 1, "1h": 1}
    assert (same.points, same.total, same.share) == (7, 16, 7 / 16)


def test_the_recipes_points_own_numbers_and_left_out_parts_count(recipe, capsys):
    path = recipe(
        '{ id = "sums/mixed", points = 32 }',  # 14 of 32
        '{ id = "sums/mixed", leave_out = ["b", "c"] }',  # 4 of 13
        '{ id = "sums/mixed", set = { x = 5 } }',  # 16 of 16
    )
    assert main(["check", path, "--seeds", "1", "--jobs", "1"]) == 0
    assert "34 of 61 points (56%)" in capsys.readouterr().out


def test_the_json_has_the_share(recipe, capsys):
    main(["check", recipe('"sums/mixed"'), "--seeds", "1", "--jobs", "1", "--json"])
    (entry,) = json.loads(capsys.readouterr().out)
    assert entry["same_answers"]["share"] == 7 / 16


def test_a_shipped_recipe_is_found_by_name_and_a_question_has_no_share():
    assert quizgen.check(["quiz"], seeds=1).same_answers.total > 0
    assert quizgen.check(["softmax/log-scores"], seeds=1).same_answers is None


def test_a_recipe_is_checked_alone():
    with pytest.raises(quizgen.QuizgenError, match='"final" is a recipe'):
        quizgen.check(["softmax", "final"])


def test_a_misspelt_recipe_is_offered():
    with pytest.raises(quizgen.QuizgenError, match='Did you mean "final"'):
        quizgen.check(["finl"])
