"""Part marks and follow-through. The expected values are worked by hand."""

from pathlib import Path

import pytest

from quizgen.answers.follow_through import likely_answers
from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from quizgen.grading.rulings import accept
from quizgen.problem.draw import DrawKey, draw
from quizgen.sheet.store import read_run
from tests.answers.marker import marker, marker_of
from tests.grading.classes import DOUBLING, question_from

# Scores [[0.5, 1], [1.5, 0]]; weights [[0.38, 0.62], [0.82, 0.18]]; V = [[1, 4], [3, 2]].
HEAD = {"Q": "[[1,2,0,0],[3,0,0,0]]", "K": "[[1,0,0,0],[0,1,0,0]]", "V": "[[1,4],[3,2]]"}


@pytest.fixture(scope="module")
def head():
    return marker(Bank().question("attention/one-head"), **HEAD)[0]


def made_of(steps, *parts, mistakes=""):
    text = f'title = "T"\n[steps]\n{steps}\n[mistakes]\n{mistakes}\n'
    text += "".join(f'[[parts]]\nask = "Find it."\n{part}\n' for part in parts)
    return marker(question_from(text))[0]


def verdicts(marks):
    return [mark.verdict for mark in marks]


@pytest.mark.parametrize(
    ("key", "typed", "score"),
    [
        ("[[2, 3], [4, 5]]", "2 3; 4 9", 9),
        ("[[2, 3], [4, 5]]", "2 9; 8 7", 3),
        ("[[2, 3], [4, 5]]", "2 2; 2 2", 0),
        ("[[1, 0, 0], [2, 3, 0]]", "1 0 0; 2 9 0", 10),
        ("[[1, 0, 0], [2, 3, 0]]", "1 0 0; 9 8 0", 0),
        ("[1, 0, 2]", "1 0 3", 8),
        ("[[1, 0], [0, 2]]", "1 0; 0 1", 0),
        ("[[2, 3], [4, 5]]", "2 3; ? ?", 6),
        ("[[2, 3], [4, 5]]", "[[2, ?], [4, 5]]", 9),
        ("[[2, 3], [4, 5]]", "2 2; 2 ?", 0),
        ("[[2, -inf], [3, 4]]", "9 -inf; 8 7", 0),
        ("causal_mask(3)", "1 1 1; 1 1 1; 1 1 1", 0),
        ("causal_mask(3)", "1 1 1; 1 1 1; 1 1 0", 0),
        ("causal_mask(3)", "1 0 0; 1 1 0; 1 1 0", 10),
        ("causal_mask(3)", "1 1 0; 1 1 0; 1 1 1", 8),
    ],
)
def test_cells_earn_part_marks_but_guessing_does_not(key, typed, score):
    (got,) = made_of(f'm = "{key}"', 'answer = "m"\npoints = 12')(typed)
    assert (got.verdict, got.score) == ("partial" if score else "wrong", score)


@pytest.mark.parametrize(
    ("typed", "score"),
    [("A B C", 6), ("A B", 4), ("A B C D", 3), ("A D", 0), ("A B C D E", 0), ("none", 0)],
)
def test_ticking_every_option_does_not_pay(typed, score):
    options = ", ".join(f'{{ text = "{n}", right = {str(n < 3).lower()} }}' for n in range(5))
    mark = made_of("", f'options = [{options}]\nselect = "many"\nshuffle = false\npoints = 6')
    assert mark(typed)[0].score == score


def test_a_slip_of_ones_own_costs_points_once(head):
    # softmax(2.5, 1) = (0.82, 0.18), and 0.82 (1, 4) + 0.18 (3, 2) = (1.36, 3.64).
    marks = head("2.5 1; 1.5 0", "0.82 0.18; 0.82 0.18", "1.36 3.64; 1.36 3.64")
    assert verdicts(marks) == ["partial", "follow-through", "follow-through"]
    assert [mark.score for mark in marks] == [1.5, 3, 2]
    assert marks[1].follows == ("1a",)


def test_a_part_follows_through_across_a_blank(head):
    assert head("2.5 1; 1.5 0", "", "1.36 3.64; 1.36 3.64")[2].verdict == "follow-through"


def test_a_second_slip_earns_part_of_the_follow_through(head):
    got = head("2.5 1; 0.5 3", "0.82 0.18; 0.08 0.5")[1]
    assert (got.verdict, got.score, got.follows) == ("partial", 2.25, ("1a",))


def test_a_known_mistake_is_named_and_followed(head):
    marks = head("1 2; 3 0", "0.27 0.73; 0.95 0.05", "2.46 2.54; 1.09 3.91")
    assert verdicts(marks) == ["wrong", "follow-through", "follow-through"]
    assert (marks[0].mistake, marks[0].score) == ("no-scale", 0)


@pytest.mark.parametrize(
    "typed",
    [
        ("0 0; 0 0", "0.5 0.5; 0.5 0.5"),
        ("7 7; 7 7", "0.5 0.5; 0.5 0.5"),
        ("2 2; 5 5", "0.5 0.5; 0.5 0.5"),
        ("99 2; 3 99", "1 0; 0 1"),
        ("1 0; 0 1", "0.73 0.27; 0.27 0.73"),
        ("", "0 0; 0 0", "0 0; 0 0"),
        ("", "1 0; 0 1", "1 4; 3 2"),
        ("", "0.5 0.5; 0.5 0.5", "2 3; 2 3"),
        ("1e300*1e50 2; inf -inf", "0.1 0.9; 0.1 0.9"),
    ],
)
def test_an_answer_that_makes_the_next_part_trivial_earns_nothing(head, typed):
    assert head(*typed)[len(typed) - 1].score == 0


def test_a_known_mistake_that_makes_the_next_part_trivial_earns_nothing():
    mark = made_of(
        'n = "[2, 3, 6]"\nshares = "12 / n"',
        'answer = "n"',
        'answer = "shares"',
        mistakes='flat = { n = "[5, 4, 3]", shares = "[4, 4, 4]" }',
    )
    got = mark("5 4 3", "4 4 4")[1]
    assert (got.verdict, got.mistake) == ("wrong", "flat")


def test_nothing_follows_from_a_matrix_with_gaps():
    mark = made_of('a = "[2, 3]"\nb = "1 / a + 5"', 'answer = "a"', 'answer = "b"')
    assert mark("4 ?", "5.25 5")[1].score == 0


def test_an_exact_part_follows_through_only_exactly():
    mark, _ = marker(question_from(DOUBLING))
    assert mark("4 6; 8 15", "33")[1].verdict == "follow-through"
    assert mark("4 6; 8 15", "34")[1].verdict == "wrong"
    assert mark("4 6; 8 15", "32")[1].verdict == "right"


def test_a_lone_0_or_1_is_not_followed():
    mark = made_of('a = "5"\nb = "a * 7 + 2"', 'answer = "a"', 'answer = "b"')
    got = [mark(a, b)[1].verdict for a, b in (("0", "2"), ("1", "9"), ("2", "16"))]
    assert got == ["wrong", "wrong", "follow-through"]


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("7000", "2340", "follow-through"),  # 2333.3, to three digits, within one unit
        ("7000", "2360", "wrong"),
        ("0.07", "0.0234", "follow-through"),
        ("0.07", "0.03", "wrong"),  # the key's own tolerance of 0.01 would let this pass
    ],
)
def test_the_tolerance_suits_the_recomputed_value(a, b, verdict):
    mark = made_of('a = "10"\nb = "a / 3"', 'answer = "a"', 'answer = "b"\ndigits = 3')
    assert mark(a, b)[1].verdict == verdict


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("0.61", "6.10", "follow-through"),
        ("0.61", "6.14", "follow-through"),  # they wrote 0.61 and went on from 0.6137
        ("0.61", "6.06", "follow-through"),
        ("0.61", "6.17", "wrong"),  # 0.617 would be written 0.62
        ("0.6100", "6.14", "wrong"),
        ("0.41", "4.14", "wrong"),  # a right answer hides nothing: it stands for 0.40
    ],
)
def test_a_slip_may_be_carried_to_more_places_than_were_written(a, b, verdict):
    mark = made_of('a = "0.4"\nb = "10 * a"', 'answer = "a"', 'answer = "b"')
    assert mark(a, b)[1].verdict == verdict


def test_unrounded_weights_follow_through_beside_a_slip(head):
    # Row 1 is right: 0.3775 (1, 4) + 0.6225 (3, 2). Row 2 goes on from 0.6449 and 0.4149.
    got = head("0.5 1; 1.5 0", "0.38 0.62; 0.64 0.41", "2.24 2.76; 1.89 3.41")[2]
    assert (got.verdict, got.follows) == ("follow-through", ("1b",))


def test_two_wrong_answers_are_followed_together():
    parts = [f'answer = "{name}"' for name in "abc"]
    got = made_of('a = "2"\nb = "3"\nc = "a * b"', *parts)("4", "5", "20")[2]
    assert (got.verdict, got.follows) == ("follow-through", ("1a", "1b"))


def test_a_shuffled_choice_follows_through():
    options = ", ".join(f'{{ text = "{n}", right = "argmax(s) == {n}" }}' for n in range(4))
    text = 'title = "T"\n[steps]\ns = "[2, 9, 3, 4]"\n[[parts]]\nask = "Scores?"\nanswer = "s"\n'
    text += f'[[parts]]\nask = "Largest?"\noptions = [{options}]'
    mark, problem = marker(question_from(text))
    got = {o.text: mark("2 3 9 4", o.letter)[1].verdict for o in problem.parts[1].options}
    assert got == {"0": "wrong", "1": "right", "2": "follow-through", "3": "wrong"}


def test_any_accepted_answer_is_right_and_so_is_what_follows():
    mark = made_of(
        'x = "[3, 4]"\ntotal = "sum(x) + 5"',
        'answer = "x"\naccept = "x[1] > x[0]"\ncredit = "Any."',
        'answer = "total"',
    )
    assert verdicts(mark("0 1", "6")) == ["right", "right"]
    assert verdicts(mark("4 2", "11")) == ["wrong", "follow-through"]


def test_other_parts_choose_between_mistakes_that_agree():
    mark = made_of(
        'a = "5"\nb = "7"',
        'answer = "a"',
        'answer = "b"',
        mistakes='one = { a = "6" }\ntwo = { a = "6", b = "9" }',
    )
    assert mark("6", "7")[0].mistake == "one"
    assert mark("6", "9")[0].mistake == "two"


def test_a_count_that_leaves_nothing_over_earns_no_follow_through():
    mark = made_of(
        'allowed = "465"\nblocked = "900 - allowed"',
        'answer = "allowed"\nexact = true',
        'answer = "blocked"\nexact = true',
    )
    assert verdicts(mark("450", "450")) == ["wrong", "follow-through"]
    assert verdicts(mark("900", "0")) == ["wrong", "wrong"]


def test_what_may_follow_from_an_unreadable_answer_waits_for_it(head):
    marks = head("2.5 1; 1.5 0l", "0.82 0.18; 0.82 0.18", "1.36 3.64; 1.36 3.64")
    assert [mark.score for mark in marks] == [None, None, 2]  # 1c follows from 1b in any case
    assert "may follow from 1a" in marks[1].reason
    assert head("0.5 1; 1.5 0l", "0.38 0.62; 0.82 0.18", "")[1].verdict == "right"
    assert head("0.5 1; 1.5 0l", "", "")[1].score == 0


def test_only_parts_that_use_an_unread_answer_wait():
    parts = [f'answer = "{name}"' for name in "abcd"]
    steps = 'a = "2"\nb = "3"\nc = "5 * a"\nd = "7"'
    mark = made_of(steps, *parts, mistakes='both = { a = "4", d = "9" }')
    assert [m.score for m in mark("4x?", "6", "25", "9")] == [None, 0, None, None]
    assert mark("4x?", "6", "20", "8")[3].score == 0
    assert [m.score for m in mark("4", "6", "20", "7", doubts={"1a": "review"})] == [
        None,
        0,
        None,
        1,
    ]


def shipped(id, **own):
    return marker(Bank().question(id), **own)[0]


@pytest.mark.parametrize(
    ("twice", "earns"),
    [
        ("2 3 4", False),
        ("0.5 0.3 0.2", False),
        ("0 1 2", False),  # the scores
        ("0.11 0.27 0.62", True),  # the key is 0.09 0.24 0.67
        ("0.11 0.04 0.84", True),  # exp(-1) for exp(1)
        ("1 2.72 7.39", False),  # a listed mistake, but no weight can be above 1
    ],
)
def test_a_softmax_given_twice_earns_only_if_it_was_worked(twice, earns):
    # In this stored run, parts (b) and (c) have the same answer.
    stored = read_run(Path(__file__).parents[1] / "fixtures" / "earlier-questions")
    question = question_from(stored.questions["softmax/shift-invariance"])
    got = marker(question, s="[0, 1, 2]", c="3")[0]("", twice, twice)[2]
    assert got.score == (got.out_of if earns else 0)


@pytest.mark.parametrize(
    ("query", "twice", "earns"),
    [
        ("", "7", False),
        ("", "12", False),
        ("1 2 -3 1", "40", False),
        ("1 2 -3 1", "12", True),  # one off
        ("1 2 -3 1", "7", True),  # -3 * -1 taken as -3
        ("2 2 -3 1", "15", True),  # right for their own query
    ],
)
def test_one_number_given_twice_earns_only_if_it_was_worked(query, twice, earns):
    # At positions 6 and 5, q' = (1, 2, -3, 1) and k' = (2, 3, -1, 2), so the score is 13.
    given = {"q": "[1, 2, 3, -1]", "k": "[-2, -3, 2, 1]", "_at": "[6, 5]"}
    got = shipped("position/rope-score", **given)(query, twice, twice)[2]
    assert got.score == (got.out_of if earns else 0)


def test_copying_the_givens_earns_nothing():
    mark, problem = marker(Bank().question("position/permute-tokens"))
    copied = [str(problem.given[name]) for name in "AO"]
    assert [(m.follows, m.mistake) for m in mark(*copied)] == [((), "outputs-stay-put")] * 2


def test_junk_that_a_step_leaves_as_it_is_earns_nothing():
    mark = made_of('a = "[4, 6, 30]"\nb = "a / sum(a)"', 'answer = "a"', 'answer = "b"')
    assert mark("0.2 0.3 0.5", "0.2 0.3 0.5")[1].score == 0
    assert mark("2 3 5", "0.2 0.3 0.5")[1].verdict == "follow-through"


def test_an_accepted_mistake_is_right_and_so_is_what_follows():
    mark, problem = marker(Bank().question("attention/one-head"), **HEAD)
    typed = ("1 2; 3 0", "0.27 0.73; 0.95 0.05", "2.46 2.54; 1.09 3.91")
    for text in ("no-scale", "[[1, 2], [3, 0]]"):
        accepted = {"1a": accept(problem, problem.parts[0], text)}
        assert verdicts(mark(*typed, accepted=accepted)) == ["right"] * 3
        assert mark("0.5 1; 1.5 0", accepted=accepted)[0].verdict == "right"
    assert accept(problem, problem.parts[0], "-0,25 1/3; 5% 2e2") == ("-0.25 1/3; 0.05 200",)
    with pytest.raises(QuizgenError, match=r"Give 2 rows of 2.*no-scale"):
        accept(problem, problem.parts[0], "no-scal")


def test_an_accepted_option_keeps_its_text_in_every_version():
    options = ", ".join(f'{{ text = "{n}", right = {str(n == 0).lower()} }}' for n in range(4))
    question = question_from(f'title = "T"\n[[parts]]\nask = "Which?"\noptions = [{options}]')
    problems = [draw(question, DrawKey(str(seed))) for seed in range(4)]
    (letter,) = [o.letter for o in problems[0].parts[0].options if o.text == "2"]
    for problem in problems:
        accepted = {"1": accept(problems[0], problems[0].parts[0], letter, problem.parts[0])}
        mark = marker_of(question, problem)
        right = [
            o.text for o in problem.parts[0].options if mark(o.letter, accepted=accepted)[0].score
        ]
        assert sorted(right) == ["0", "2"]


def test_a_scan_expects_the_key_the_mistakes_and_what_follows():
    question = question_from(DOUBLING)
    problem = marker(question)[1]
    assert likely_answers(question, problem, 1, {0: "4 6; 8 15"}) == ["32", "16", "33"]
    assert likely_answers(question, problem, 1, {0: "4 6 8"}) == ["32", "16"]
