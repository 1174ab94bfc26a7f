import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.errors import QuizgenError
from quizgen.formula.chance import CHANCE
from quizgen.formula.exact import EXACT
from quizgen.formula.floats import FLOATS
from quizgen.formula.functions import FUNCTIONS
from quizgen.formula.sampler import Sampler
from quizgen.formula.syntax import RANDOM, parse
from quizgen.formula.working import Working

both = pytest.mark.parametrize("m", [FLOATS, EXACT], ids=["NumPy", "SymPy"])


def working(m=FLOATS, key="", **texts):
    return Working({name: parse(text) for name, text in texts.items()}, m, key)


def value(text, m=FLOATS, key=""):
    result = working(m, key, x=text)["x"]
    return result if result.dtype.kind in "bU" else m.floats(result)


BY_HAND = {
    "1 + 2 * 3 ** 2 / 6 - -1": 5,
    "[7 // 2, -7 // 2, -7 % 3, 0.3 // 0.1]": [3, -4, 2, 3],
    "[[1, 2], [3, 4]] @ [1, -1]": [-1, -1],
    "[[1, 2], [3, 4]][[1, 0], 1]": [4, 2],
    "[1, 2, 3][::-1][:2]": [3, 2],
    "[1, 2][:, None] * [1, 10]": [[1, 10], [2, 20]],
    "[5, 6, 7][[5, 6, 7] > 5]": [6, 7],
    "[0.1 + 0.2 == 0.3, 1 < 2 <= 2, 10**12 == 10**12 + 1]": [True, True, False],
    "[inf == -inf, inf == inf, -inf < inf, 1e11 == 1e11 + 1]": [False, True, True, False],
    "not [True, False] or False": [False, True],
    "'up' if 'a' != 'b' and 2 > 1 else 'down'": "up",
    "[exp(2 * log(3)), sqrt(49), sin(pi / 6), cos(pi), tanh(0)]": [9, 7, 0.5, -1, 0],
    "[exp(-inf), log(0), -inf + 1]": [0, -math.inf, -math.inf],
    "[floor(-1.5), ceil(1.2), abs(-3)]": [-2, 2, 3],
    "round([2.675, 0.125, -0.125, -0.004, 1.005], 2)": [2.68, 0.13, -0.13, 0, 1.01],
    "softmax([[1000, 1000 + log(3)], [0, -inf]])": [[0.25, 0.75], [1, 0]],
    "[relu([-2, 0, 3]), maximum([1, 5, -inf], 2), minimum([1, 5, -inf], 2)]": [
        [0, 0, 3],
        [2, 5, 2],
        [1, 2, -math.inf],
    ],
    "sigmoid([0, log(3), -1000, 1000])": [0.5, 0.75, 0, 1],
    "[log2(8), log2(0.25), ceil(log2(2**29)), sigmoid(0), relu(-1)]": [3, -2, 29, 0.5, 0],
    "[dot([1, 2], [3, -4]), norm([3, 4]), prod([[1, 2], [3, 4]]), prod(5)]": [-5, 5, 24, 5],
    "[norm([[3, 4], [5, 12]], axis=1), prod([[1, 2], [3, 4]], axis=0)]": [[5, 13], [3, 8]],
    "[cumsum([[1, 2], [3, 4]])[1], cumsum([[1, 2], [3, 4]], axis=0)[1]]": [[3, 7], [4, 6]],
    "entropy([0.5, 0.5, 0])": math.log(2),
    "[sum([[1, 2], [3, 4]], axis=1), mean([[1, 2], [3, 4]], axis=0)]": [[3, 7], [2, 3]],
    "[max([1, 5, 5]), min([1, 5]), argmax([1, 5, 5]), argmin([3, 1])]": [5, 1, 1, 1],
    "max([[1, 9], [3, 4]], axis=1)": [9, 4],
    "[any([True, False]), all([True, False])]": [True, False],
    "[sort([3, 1, 2]), argsort([3, 1, 2])]": [[1, 2, 3], [1, 2, 0]],
    "[distinct([1, 2]), distinct([[1, 2], [1, 2]]), distinct(['a', 'bb'])]": [True, False, True],
    "[close([1, 2], [1, 2]), close(1, 1.1), close(1, 1.1, 0.1)]": [True, False, True],
    "concat(len(zeros((2, 3))), width(ones((2, 3))), shape(eye(4)))": [2, 3, 4, 4],
    "transpose(reshape(arange(6), (2, 3)))": [[0, 3], [1, 4], [2, 5]],
    "diag([1, 2]) + diag(outer([1, 2], [3, 4]))": [[4, 8], [3, 10]],
    "interleave([1, 2], [3, 4])": [1, 3, 2, 4],
    "where(causal_mask(2, 3), 1, -inf)": [[1, 1, -math.inf], [1, 1, 1]],
}


@both
@pytest.mark.parametrize("text", BY_HAND)
def test_formulas_give_what_a_hand_calculation_gives(text, m):
    result = value(text, m)
    assert result.shape == np.shape(BY_HAND[text])
    assert result.ravel().tolist() == pytest.approx(np.ravel(BY_HAND[text]).tolist())


def test_every_function_has_a_hand_calculation():
    assert set().union(*(parse(text).calls for text in BY_HAND)) == FUNCTIONS.keys()


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("softmax(log(2) * [0, 1, 2])[1]", "2/7"),
        ("sin(1)**2 + cos(1)**2", "1"),
        ("log(8) / log(2)", "3"),
        ("0.1 + 0.2", "3/10"),
        ("softmax([0, 1])[1]", "E/(1 + E)"),
    ],
)
def test_sympy_keeps_exact_values(text, exact):
    assert str(working(EXACT, x=text)["x"].item()) == exact


@both
@pytest.mark.parametrize(
    "text", ["1 / 0", "log(-1)", "sqrt(-4)", "exp(1000)", "0 * inf", "0 ** -1", "softmax([-inf])"]
)
def test_what_is_undefined_is_nan(text, m):
    assert np.isnan(value(text, m)).all()


NUMBERS = st.integers(-4, 4).map(lambda n: f"({n})")
FORMULAS = st.recursive(
    NUMBERS,
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner),
        st.builds("{}({})".format, st.sampled_from(["sin", "cos", "tanh", "abs"]), inner),
        st.builds("{}(1 + abs({}))".format, st.sampled_from(["log", "sqrt", "1 / "]), inner),
        st.builds("softmax([{}, {}])[0]".format, inner, inner),
    ),
    max_leaves=8,
)


@given(FORMULAS)
def test_the_evaluators_agree(text):
    assert value(text, EXACT) == pytest.approx(value(text, FLOATS), abs=1e-9)


def test_replacing_a_value_recomputes_what_follows_and_leaves_the_original():
    first = working(a="2", b="a + 1", c="b * a")
    assert first["c"] == 6
    assert first.replace({"b": np.asarray(10.0)})["c"] == 20
    assert first.replace({"b": parse("b - a")})["c"] == 2
    assert first.replace({"a": lambda a: a + 1})["c"] == 12
    assert first.replace({"b": parse("a * a")}).replace({"a": parse("3")})["c"] == 27
    assert first["c"] == 6


def test_the_sampler_is_pinned():
    # Stored recipes make the same problems only while this stream stays as it is.
    sampler = Sampler("seed", 1)
    assert [sampler.below(100) for _ in range(4)] == [73, 30, 55, 88]
    assert sampler.shuffled("abcde") == ["b", "c", "d", "a", "e"]
    assert value("integers(-9, 9, shape=4)", key="k").tolist() == [-2, -9, 3, -6]


def test_the_parser_knows_which_functions_are_random():
    assert CHANCE.keys() == RANDOM


def test_chance_covers_its_range_and_both_evaluators_draw_alike():
    assert set(value("integers(-1, 1, shape=60)").tolist()) == {-1, 0, 1}
    assert sorted(value("sample(arange(5), 5)").tolist()) == [0, 1, 2, 3, 4]
    assert value("choice([[1, 2], [1, 2]])").tolist() == [1, 2]
    text = "choice([0.5, 2], shape=5) * sample(arange(9), 5)"
    assert value(text, EXACT, "k").tolist() == value(text, FLOATS, "k").tolist()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("__import__('os').system('true')", "uses a dot"),
        ("(lambda: 1)()", "not a function"),
        ("[x for x in [1]]", "Python that formulas do not have"),
        ("f'{1}'", "Python that formulas do not have"),
        ("2 ^ 3", r'Write "\*\*"'),
        (r"\sqrt{2}", "not TeX"),
        ("1 +", "cannot be read"),
        ("-" * 5000 + "1", "nested more than"),
        ("(" * 500 + "1" + ")" * 500, "nested"),
        ("1" * 30_000, "the limit is"),
        ("1e999", "above the limit"),
        ("9 ** 9 ** 9", "exponent beyond the limit"),
        ("zeros((100000, 100000))", "the limit is 4,096"),
        ("arange(10 ** 15)", "the limit is 4,096"),
        ("outer(arange(4000), arange(4000))", "the limit is 4,096"),
        ("ones((64, 64)) @ ones((64, 64))", "multiplications"),
        ("ones((64, 64))[zeros(4000)]", "the limit is 4,096"),
        ("simulate_entropy(100, [1000], 10 ** 6)", "simulation"),
        ("[[1, 2], [3]]", "differ in length"),
        ("[1, 2] + [1, 2, 3]", "a vector of 2 and a vector of 3"),
        ("ones((3, 4)) @ ones((3, 4))", "is a transpose missing"),
        ("[1, 2][2]", "Counting starts at 0"),
        ("'a' * 1000", "arithmetic on a word"),
        ("max(1, 2)", r"It is max\(x, axis=…\)"),
        ("1 if [True, False] else 0", "several truth values"),
    ],
    ids=lambda text: text[:30],
)
@both
def test_what_cannot_or_may_not_be_done_is_refused_with_the_reason(text, says, m):
    with pytest.raises(QuizgenError, match=says):
        value(text, m)


def test_repeated_squaring_does_not_blow_up_exact_values():
    steps = {f"x{n + 1}": f"x{n} * x{n}" for n in range(60)}
    result = working(EXACT, x0="1 + 1e-20", **steps)["x60"]
    assert EXACT.floats(result) == pytest.approx(math.exp(2**60 * 1e-20))


@both
def test_a_value_may_have_the_name_of_a_function(m):
    values = working(m, dot="[3, 4]", norm="norm(dot)", relu="relu(norm) + dot(dot, dot)")
    assert m.floats(values["relu"]) == 30


def test_a_step_is_reused_only_for_the_same_name_and_inputs():
    drawn = "integers(0, 10**9)"
    own = working(a=drawn, b=drawn, x="[[1, 2, 3], [4, 5, 6]]", y="sum(x, axis=0)")
    assert own["a"] != own["b"]
    assert own["y"].tolist() == [5, 7, 9]
    assert own.replace({"x": own["x"].reshape(3, 2)})["y"].tolist() == [9, 12]
    assert own.replace({"x": own["x"].copy()})["y"] is own["y"]
