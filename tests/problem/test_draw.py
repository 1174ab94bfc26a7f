import math

import numpy as np
import pytest
import sympy

from quizgen import engine
from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from quizgen.formula import exact
from quizgen.problem.draw import DrawKey, draw, resume
from quizgen.problem.search import variant_of
from tests.own_questions import WEIGHTS, edited, problem, question


def test_the_key_and_the_wrong_answers_match_a_hand_calculation():
    weights, output = problem(s="[0, 0, 1]", v="[2, 4, 9]").parts
    assert weights.printed == "0.21 0.21 0.58"
    assert weights.answer[2] == pytest.approx(math.e / (2 + math.e))
    assert weights.exact_form.count(r"\frac") == 3
    assert output.printed == "6.46"
    assert [(w.mistake, w.printed) for w in weights.wrong] == [("no-normalise", "1.00 1.00 2.72")]
    assert output.wrong[0].printed == "30.46"


def test_the_tolerance_covers_going_on_from_a_rounded_answer():
    weights, output = problem(s="[0, 0, 1]", v="[2, 4, 9]").parts
    # 0.21 · 2 + 0.21 · 4 + 0.58 · 9 = 6.48, against the key's 6.46
    assert (weights.tolerance, output.tolerance) == (0.01, 0.02)


def test_a_wrong_formula_in_a_question_stops_the_key():
    with pytest.raises(QuizgenError, match="the engine disagree.*own/test, seed 1"):
        problem(edited('"exp(s)"', '"exp(s / 2)"'))


def test_a_wrong_function_in_the_sympy_evaluator_stops_the_key(monkeypatch):
    monkeypatch.setitem(exact.UNARY, "exp", lambda x: sympy.Integer(3) ** x)
    with pytest.raises(QuizgenError, match='"powers" makes SymPy and NumPy disagree'):
        problem()


def test_a_wrong_function_in_the_numpy_evaluator_stops_the_key(monkeypatch):
    monkeypatch.setattr(np, "exp", np.exp2)
    with pytest.raises(QuizgenError, match='"powers" makes SymPy and NumPy disagree'):
        problem()


def test_a_wrong_function_in_the_engine_stops_the_key(monkeypatch):
    monkeypatch.setattr(engine, "softmax", lambda x: np.exp2(x) / np.exp2(x).sum())
    with pytest.raises(QuizgenError, match="the engine disagree"):
        problem()


def test_a_kept_draw_meets_require_and_tells_the_mistakes_apart():
    one_head = Bank().question("attention/one-head")
    for seed in range(15):
        drawn = draw(one_head, DrawKey(str(seed)))
        assert np.max(drawn.parts[1].answer) < 0.9
        moved = {
            wrong.mistake
            for part in drawn.parts
            for wrong in part.wrong
            if np.abs(np.subtract(wrong.answer, part.answer)).max() > 2 * part.tolerance
        }
        assert moved == set(one_head.mistakes)


def test_a_mistake_that_always_hides_is_named(monkeypatch):
    monkeypatch.setattr("quizgen.problem.search.MAX_TRIES", 50)
    with pytest.raises(QuizgenError, match='mistake "no-normalise".*gives the right answers'):
        problem(edited('{ weights = "powers" }', '{ powers = "exp(s + 1)" }'))


def test_two_mistakes_that_always_agree_are_named(monkeypatch):
    monkeypatch.setattr("quizgen.problem.search.MAX_TRIES", 50)
    with pytest.raises(QuizgenError, match='"no-normalise" and "twin".*give the same answers'):
        problem(
            edited(
                "[mistakes]",
                '[mistakes]\nno-normalise = { weights = "exp(s)" }',
                edited("no-normalise", "twin"),
            )
        )


def test_a_mistake_that_ends_in_nan_counts_but_has_no_answer_to_show():
    drawn = problem(edited('{ weights = "powers" }', '{ weights = "log(-powers)" }'))
    assert [part.wrong for part in drawn.parts] == [(), ()]


def test_a_teachers_numbers_are_kept_with_a_warning_where_they_miss_require():
    drawn = problem(s="[0, 9, 0, 0]", v="[1, 2, 3, 4]")
    assert drawn.given["s"] == [0, 9, 0, 0]
    assert "max(weights) < 0.9" in drawn.warnings[0]


def test_a_teachers_numbers_may_be_large():
    rng = np.random.default_rng(0)
    given = {name: rng.integers(-2, 3, (16, 16)) for name in "QKV"}
    own = {name: str(value.tolist()) for name, value in given.items()}
    drawn = draw(Bank().question("attention/one-head"), DrawKey("1"), own=own)
    assert np.allclose(drawn.parts[2].answer, engine.attention(**given).output)


def test_a_given_cannot_be_set_apart_from_the_helper_that_the_key_uses():
    text = edited('s = "integers(-2, 2, shape=3)"', '_n = "integers(-2, 2, shape=3)"\ns = "_n"')
    assert problem(text, s="[0, 0, 1]").parts[0].printed == "0.21 0.21 0.58"
    with pytest.raises(QuizgenError, match='Set "_n" in its place'):
        problem(edited("exp(s)", "exp(_n)", text), s="[0, 0, 1]")


def test_a_draw_avoids_earlier_variants_and_says_when_it_cannot():
    few = question(
        edited(
            "integers(1, 9, shape=3)",
            "[1, 2, 7]",
            edited("integers(-2, 2, shape=3)", "[0, 1, choice([0, 2])]"),
        )
    )
    seen = set()
    for version in "AB":
        drawn = draw(few, DrawKey("1", version), avoid=seen)
        seen.add(variant_of(drawn.given))
        assert not drawn.warnings
    assert len(seen) == 2
    assert "too few variants" in draw(few, DrawKey("1", "C"), avoid=seen).warnings[0]


def test_a_stored_problem_resumes_from_its_exact_givens():
    text = edited("integers(-2, 2, shape=3)", "[exp(1) / 2, log(2), -inf]")
    drawn = problem(text)
    assert drawn.given["s"][2] == "-inf"
    assert resume(question(text), drawn)["weights"].tolist() == pytest.approx(drawn.parts[0].answer)


def test_a_choice_is_shuffled_and_keeps_its_reasons():
    text = f"""{WEIGHTS}
[[parts]]
ask = "What do the weights add up to?"
options = [
  {{ text = "One", right = "close(sum(weights), 1)", why = "Yes." }},
  {{ text = "More", right = "sum(weights) > 1", why = "No." }},
  {{ text = "Less", why = "No." }},
]
"""
    parts = [problem(text, seed=str(seed)).parts[2] for seed in range(15)]
    assert {part.printed for part in parts} == {"A", "B", "C"}
    for part in parts:
        (right,) = (option for option in part.options if [option.letter] == part.answer)
        assert (right.text, right.why) == ("One", "Yes.")


def answer(formula, precision=""):
    text = f'title = "T"\n[steps]\nx = "{formula}"\n[[parts]]\nask = "?"\nanswer = "x"\n{precision}'
    return problem(text).parts[0]


@pytest.mark.parametrize(
    ("formula", "precision", "printed", "tolerance"),
    [
        ("[2.675, 0.125, -0.004]", "", "2.68 0.13 0.00", 0.01),
        ("[[1, -inf], [2 / 7, -3]]", "exact = true", "1 -inf; 2/7 -3", 0),
        ("[0.012345, 9.996]", "digits = 3", "0.0123 10.0", 0.1),
        ("123456", "digits = 3", "123000", 1000),
        ("2 ** 60", "exact = true", "1152921504606846976", 0),
        ("causal_mask(2)", "", "1 0; 1 1", 0),
    ],
)
def test_keys_print_as_asked(formula, precision, printed, tolerance):
    part = answer(formula, precision)
    assert (part.printed, part.tolerance) == (printed, tolerance)


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("$3 + {{ -2 }}$", "$3 + {(-2)}$"),
        ("${{ -2 }}^2 - {{ 1 + log(2) }}$", r"${(-2)}^2 - {(\ln 2 + 1)}$"),
        ("${{ added([3, -2]) }}$", "${3 - 2}$"),
        ("${{ terms([1, -2], [3, 4]) }}$", r"${1 \cdot 3 + (-2) \cdot 4}$"),
        ("$x = {{ exp(1) }}$", r"$x \approx {2.7183}$"),
        ("$x = {{ fixed(-0.004, 2) }}$", r"$x \approx {0.00}$"),
        (
            "{{ 2 / 7 }} or {{ 0.25 }} or {{ exact(0.25) }}",
            r"$\frac{2}{7}$ or $0.25$ or $\frac{1}{4}$",
        ),
        ("{{ [3 * log(2), -inf] }}", r"$(3 \ln 2,\ -\infty)$"),
        ("{{ 1050624 }}, {{ sizes([2, 8]) }}", r"$1\,050\,624$, $2 \times 8$"),
        ('{{ listed(["a", "*b*", "c"]) }}', r"a, \*b\* and c"),
        (r"\(\frac{{ 1 }}{{ 2 }}\) and `f({{ 65536 }})`", r"$\frac{1}{2}$ and `f(65536)`"),
    ],
)
def test_values_print_themselves_well(written, filled):
    assert answer("1", f"solution = '{written}'").solution == filled


@pytest.mark.parametrize(
    ("value", "form"),
    [
        ("-181 / 200", "-0.905"),
        ("1 / 7", r"\frac{1}{7}"),
        ("cos(1)", r"\cos 1"),
        ("cos(1) + 1", ""),
    ],
)
def test_an_exact_form_is_given_as_it_reads_best_or_not_at_all(value, form):
    text = f'title = "T"\n[steps]\ny = "{value}"\n[[parts]]\nask = "Find it."\nanswer = "y"\n'
    assert problem(text).parts[0].exact_form == form
