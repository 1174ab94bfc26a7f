"""Shipped questions vary where they should, and their keys say only what fits the draw."""

import csv
import re

import numpy as np
import pytest

import quizgen
from quizgen.render.text import plain
from tests.bank.by_hand import BANK, keys_in, problem_in

REAL = "the-old-cat-6df1"


def draws(topic, name, count=30, **own):
    return [problem_in(topic, name, seed=str(seed), **own) for seed in range(count)]


def chosen(part):
    return [option.text for option in part.options if option.letter in part.printed.split()]


def test_one_head_draws_again_only_if_a_column_of_values_is_constant():
    # The first release drew V = [[3, 5], [4, 5], [2, 5]] for this seed.
    values = np.array(problem_in("attention", "one-head", seed="58").given["V"])
    assert np.ptp(values, axis=0).all()


def test_beam_search_finds_the_best_sequence_in_some_draws_and_misses_it_in_others():
    problems = draws("decoding", "beam-or-greedy")
    found = [p.parts[1].printed.split()[0] == p.parts[2].printed for p in problems]
    assert 8 <= sum(found) <= 22
    for problem, is_found in zip(problems, found, strict=True):
        assert np.allclose(np.sum(problem.given["second"], axis=1), 1)
        assert ("beam search finds it" in problem.parts[2].solution) == is_found


def test_every_output_can_change_in_some_draws_and_cannot_in_others():
    problems = draws("masks", "change-a-token", fate='"can change"')
    ticked = [problem.parts[0].printed.split() for problem in problems]
    assert all(0 < sum(letter in each for each in ticked) < len(ticked) for letter in "ABCDE")


def test_a_window_hides_a_changed_token_from_the_last_outputs():
    # Query 1 sees only token 1, query 2 averages two tokens, and query 3 averages three.
    own = {"window": 3, "position": 1, "old": 2, "new": 14}
    assert keys_in("masks", "change-a-token", **own) == ["12 6 4 0 0"]


def test_each_gap_in_the_code_has_at_least_five_answers():
    every = zip(*(problem.parts for problem in draws("code", "fill-the-line", 40)), strict=True)
    assert all(len({chosen(part)[0] for part in parts}) >= 5 for parts in every)


def test_the_sink_is_read_from_the_map_and_no_answer_is_fixed():
    problems = draws("heads", f"{REAL}-find-the-sink", 8)
    for problem in problems:
        given = problem.given
        weight = given["percent"][given["i"] - 1][0]
        assert problem.parts[0].answer == weight
        assert problem.parts[2].answer == pytest.approx(
            [weight / 100 * given["sink_value"], (1 - weight / 100) * given["other_value"]]
        )
    assert all(len({p.parts[at].printed for p in problems}) > 3 for at in range(3))


@pytest.mark.parametrize("shown", range(6))
def test_a_wrong_pattern_is_rejected_by_a_row_of_the_map(shown):
    problem = problem_in("heads", f"{REAL}-name-the-pattern", _shown=shown)
    (part,) = problem.parts
    for option in part.options:
        query, weight, key, other = map(int, re.findall(r"\d+", option.why))
        row = problem.given["percent"][query - 1]
        assert (weight, other) == (row[key - 1], max(np.delete(row, key - 1)))
        assert (weight > other) == ("It holds" in option.why) == (option.letter == part.printed)


def test_the_wording_leaves_one_reading():
    assert (
        "RMSNorm uses the same gain $g$, and has no shift"
        in draws("block", "layer-norm", 1)[0].prompt
    )
    patches = problem_in("models", "image-patches", patch=8, side=64)
    assert re.search("Each patch is 8 . 8 pixels", plain(patches.prompt))
    one_padded = problem_in("code", "mask-broadcast", n=8, lengths=[7, 3, 5], sequence=0)
    assert "1 keys" not in plain(one_padded.parts[1].solution)


def test_half_a_square_is_not_called_half_of_all_pairs():
    pairs = problem_in("masks", "packed-documents", count=2).parts[1]
    (half,) = (wrong for wrong in pairs.wrong if wrong.printed == "n^2/4")
    assert "n^2" not in BANK.mistakes[half.mistake].did


@pytest.mark.parametrize(
    ("id", "source"),
    [("gradients/covariance-form", "Dive into Deep Learning"), ("attention/noisy-keys", "CS224N")],
)
def test_a_borrowed_idea_names_its_source(id, source):
    assert source in BANK.question(id).source


def test_every_order_and_matching_names_a_mistake():
    asked = [(q.id, part) for q in BANK.questions() for part in q.parts if part.order or part.pairs]
    assert len(asked) >= 15
    assert [id for id, part in asked if not part.mistakes] == []


def test_a_wrong_order_is_marked_with_its_mistake(tmp_path):
    made = quizgen.make(
        questions=["block/pre-or-post-norm"], seed="1", formats=["html"], out=tmp_path / "run"
    )
    pre, post = made.run.versions[0].problems[0].parts
    letter = {option.text: option.letter for option in pre.options}
    texts = {option.letter: option.text for option in post.options}
    post_for_pre = " ".join(letter[texts[each]] for each in post.printed.split())
    with (tmp_path / "answers.csv").open("w", newline="") as file:
        rows = [["name", "version", "1a", "1b"], ["Ann", "A", post_for_pre, post.printed]]
        csv.writer(file).writerows(rows)
    (paper,) = quizgen.mark(tmp_path / "run", tmp_path / "answers.csv").marks.papers
    assert [mark.mistake for mark in paper.parts.values()] == ["norm-after-sublayer", None]
