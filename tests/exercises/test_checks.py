"""Attempts as students write them: the solutions, with pieces of their text replaced."""

import math
import re
import tomllib
from itertools import combinations

import numpy as np
import pytest

from quizgen import QuizgenError, exercises
from quizgen.assets import QUESTION_BANK
from quizgen.exercises.catalogue import all_exercises
from quizgen.exercises.diagnosis import run_with
from tests.exercises.mistakes import NAMED_BY_CHECKS

NAMES = list(all_exercises())
SOLUTIONS = "\n".join(map(exercises.solution, NAMES))
SCALE = " / np.sqrt(K.shape[-1])"
MASKED = "softmax(np.where(mask, scores, -np.inf))"
SHIFT = "x - x.max(axis=-1, keepdims=True)"
SUM = "powers.sum(axis=-1, keepdims=True)"
SPLIT = "X.reshape(n, heads, d_model // heads).swapaxes(0, 1)"
TRIANGLE = "np.tril(np.ones((n, n), dtype=bool))"
KEEP = "kept[order[total_before >= mass]] = 0"

# The exercise, what is replaced, by what, and the mistake. None is one that has no name.
FAULTS = [
    ("softmax", "axis=-1", "axis=0", "softmax-down-columns"),
    ("softmax", "axis=-1", "axis=-2", "softmax-down-columns"),
    ("softmax", "axis=-1", "axis=1", "axis-fixed-at-one"),
    ("softmax", "axis=-1", "axis=None", "softmax-over-everything"),
    ("softmax", SUM, "powers.sum()", "softmax-over-everything"),
    ("softmax", SUM, "powers.sum(-1)", "keepdims-left-out"),
    ("softmax", ", keepdims=True", "", "keepdims-left-out"),
    ("softmax", SUM, "1", "no-normalise"),
    ("softmax", f"np.exp({SHIFT})", "x", "no-exp"),
    ("softmax", SHIFT, "x", "exp-out-of-range"),
    ("softmax", SHIFT, "x - x.max()", "exp-out-of-range"),
    ("softmax", SHIFT, "x - x.mean(-1, keepdims=True)", "exp-out-of-range"),
    ("softmax", SHIFT, "x.max(-1, keepdims=True) - x", "subtracted-from-maximum"),
    ("softmax", SHIFT, "np.subtract(x, x.max(-1, keepdims=True), out=x)", "input-overwritten"),
    ("softmax", SHIFT, "np.clip(x, -50, 50)", None),
    ("softmax", "np.exp", "np.exp2", None),
    ("attention", SCALE, "", "no-scale"),
    ("attention", SCALE, " / K.shape[-1]", "scale-by-dk"),
    ("attention", SCALE, " * np.sqrt(K.shape[-1])", "scale-multiplied"),
    ("attention", "K.shape[-1]", "V.shape[-1]", "scale-by-dv"),
    ("attention", "K.shape[-1]", "len(K)", "scale-by-length"),
    ("attention", "K.shape[-1]", "len(Q)", "scale-by-length"),
    ("attention", "K.shape[-1]", "64", None),
    ("attention", "Q @ K.T", "K @ Q.T", "swap-q-k"),
    ("attention", "Q @ K.T", "Q @ K", None),
    ("attention", "Q @ K.T", "Q * K", None),
    ("attention", "axis=-1", "axis=0", "softmax-down-columns"),
    ("attention", "softmax(scores)", "scores", "scores-as-weights"),
    ("attention", "softmax(scores)", "softmax(softmax(scores))", "softmax-twice"),
    ("attention", ") @ V", ").T @ V", "weights-transposed"),
    ("attention", ") @ V", ") @ K", "weights-on-keys"),
    ("attention", ") @ V", ")", "values-left-out"),
    ("attention", SHIFT, "x", "exp-out-of-range"),
    ("causal_mask", "tril", "triu", "wrong-triangle"),
    ("causal_mask", "np.tril", "~np.tril", "mask-polarity"),
    ("causal_mask", "bool))", "bool), -1)", "diagonal-masked"),
    ("causal_mask", "bool))", "bool), 1)", "next-token-visible"),
    ("causal_mask", TRIANGLE, "np.eye(n)", None),
    ("causal_mask", TRIANGLE, "np.triu(np.full((n, n), -np.inf), 1)", None),
    ("masked_attention", MASKED, "softmax(scores)", "no-mask"),
    ("masked_attention", MASKED, "softmax(scores) * mask", "mask-after-softmax"),
    ("masked_attention", MASKED, "softmax(scores * mask)", "mask-by-multiplying"),
    ("masked_attention", MASKED, "softmax(scores + mask)", "mask-added-as-it-is"),
    ("masked_attention", MASKED, "softmax(scores - 1e9 * mask)", "mask-polarity"),
    ("masked_attention", "scores, -np.inf", "-np.inf, scores", "mask-polarity"),
    ("masked_attention", "scores, -np.inf", "-1e9, scores", "mask-polarity"),
    ("masked_attention", "-np.inf", "-1e-9", "mask-by-multiplying"),
    ("masked_attention", "-np.inf", "1e9", None),
    ("masked_attention", "-np.inf", "-20", None),
    ("masked_attention", "where(mask", "where(mask.T", "mask-transposed"),
    ("masked_attention", "where(mask", "where(np.tri(*mask.shape)", "triangle-for-mask"),
    ("masked_attention", SCALE, "", "no-scale"),
    ("masked_attention", SCALE, " / 3", None),
    ("masked_attention", "axis=-1", "axis=0", "softmax-down-columns"),
    ("split_heads", SPLIT, "X.reshape(heads, n, -1)", "reshape-without-transpose"),
    ("split_heads", SPLIT, "X.reshape(n, heads, -1)", "heads-axis-not-first"),
    ("split_heads", SPLIT, "[X[:, h::heads] for h in range(heads)]", "heads-interleaved"),
    ("join_heads", "H.swapaxes(0, 1)", "H", "join-without-transpose"),
    ("multi_head", SPLIT, "X.reshape(heads, n, -1)", "reshape-without-transpose"),
    ("multi_head", "H.swapaxes(0, 1)", "H", "join-without-transpose"),
    ("multi_head", "attention(Q[h]", "attention(Q[h] / heads**0.5", "scale-by-dmodel"),
    ("multi_head", "attention(Q[h]", "attention(Q[0]", None),
    ("multi_head", ") @ W_o", ")", "no-output-projection"),
    ("multi_head", "X @ W,", "X @ W.T,", "projection-transposed"),
    ("multi_head", "    Q, K, V = (", "    heads = 1\n    Q, K, V = (", "heads-share-weights"),
    ("multi_head", "in (W_q, W_k, W_v)", "in (W_k, W_q, W_v)", "swap-q-k"),
    ("multi_head", "in (W_q, W_k, W_v)", "in (W_q, W_k, W_k)", "weights-on-keys"),
    ("multi_head", "axis=-1", "axis=0", "softmax-down-columns"),
    ("sinusoidal", "2 * i /", "i /", "exponent-halved"),
    ("sinusoidal", "arange(d_model // 2)", "arange(0, d_model, 2)", "column-as-pair"),
    ("sinusoidal", "arange(n_positions)", "arange(1, n_positions + 1)", "positions-from-one"),
    ("sinusoidal", "/ 10000", "* 10000", "frequency-inverted"),
    ("sinusoidal", "10000", "1000", None),
    ("sinusoidal", "n table", "n np.hstack([table[:, ::2], table[:, 1::2]])", "sin-cos-in-halves"),
    ("rope", "angles = positions", "angles = -positions", "rotation-backwards"),
    ("rope", "positions[:, None]", "np.arange(len(x))[:, None]", "positions-ignored"),
    ("rope", "= a * np.sin", "= output[:, 0::2] * np.sin", "rotated-in-place"),
    ("rope", "- b *", "+ b *", None),
    ("layer_norm", "x.var(", "x.var(ddof=1, ", "variance-by-n-minus-one"),
    ("layer_norm", "axis=-1", "axis=0", "norm-across-tokens"),
    ("layer_norm", "np.sqrt(variance", "(variance", "norm-by-variance"),
    ("layer_norm", "(x - mean)", "x", "mean-not-subtracted"),
    ("layer_norm", " + eps)", ")", "epsilon-left-out"),
    ("layer_norm", "np.sqrt(variance + eps)", "(variance**0.5 + eps)", "epsilon-outside-root"),
    ("layer_norm", " + shift", "", "gain-or-shift-left-out"),
    ("layer_norm", " + shift", " - shift", None),
    ("block", "Y = X + ", "Y = ", "residual-dropped"),
    ("block", "return Y + ", "return X + ", "residual-from-block-input"),
    ("block", "Y = X + ", "Y = layer_norm(X, 1, 0) + ", "residual-from-norm"),
    ("block", "layer_norm(Y, 1, 0)", "Y", "norm-left-out"),
    ("block", "layer_norm(Y, 1, 0)", "layer_norm(X, 1, 0)", None),
    ("block", "W_1, 0)", "W_1, -np.inf)", "no-activation"),
    ("block", SCALE, "", "no-scale"),
    ("cached_step", "attention(q, K, V)", "attention(q, K_cache, V_cache)", "own-key-not-counted"),
    ("cached_step", "attention(q, K, V)", "attention(q, k, v)", "cache-blocked"),
    ("cached_step", "), K, V", "), K_cache, V_cache", "cache-not-extended"),
    ("cached_step", "[K_cache, k]", "[k, K_cache]", None),
    ("cached_step", SCALE, "", "no-scale"),
    ("top_p", " - p[order]", "", "crossing-token-dropped"),
    ("top_p", "kept / kept.sum()", "kept", "cut-not-renormalised"),
    ("top_p", "kept / kept.sum()", "softmax(kept)", "softmax-to-renormalise"),
    ("top_p", "return kept", "return kept[order]", "left-in-sorted-order"),
    ("top_p", "argsort(-p)", "argsort(p)", "least-likely-first"),
    ("top_p", ">= mass", "> mass", None),
    ("top_p", KEEP, "kept[order[2:]] = 0", None),
]

OTHER_RIGHT_WAYS = [
    ("softmax", SHIFT, "x - np.logaddexp.reduce(x, -1, keepdims=True)"),
    ("softmax", SUM, f"({SUM} + 1e-9)"),
    ("attention", "Q @ K.T", "np.einsum('id,jd->ij', Q, K)"),
    ("attention", "return softmax(scores) @ V", "return (softmax(scores) @ V).tolist()"),
    ("causal_mask", TRIANGLE, "np.tri(n)"),
    ("causal_mask", TRIANGLE, "[[j <= i for j in range(n)] for i in range(n)]"),
    ("masked_attention", "-np.inf", "-1e9"),
    ("masked_attention", "-np.inf", "-1e4"),
    ("masked_attention", "-np.inf", "np.finfo(scores.dtype).min"),
    ("masked_attention", MASKED, "softmax(scores + (1 - mask) * -1e9)"),
    ("masked_attention", MASKED, "softmax(scores + np.log(mask * 1.0))"),
    ("masked_attention", MASKED, "(w := softmax(scores) * mask) / w.sum(1)[:, None]"),
    ("split_heads", SPLIT, "np.split(X, heads, axis=1)"),
    ("sinusoidal", "/ 10000 ** (2 * i / d_model)", "* np.exp(-np.log(1e4) * 2 * i / d_model)"),
    ("rope", "n output", "n ((a + 1j * b) * np.exp(1j * angles)).view(float)"),
    ("block", "np.sqrt(variance + eps)", "(variance**0.5 + 1e-6)"),
    ("top_p", KEEP, "kept[order[np.searchsorted(p[order].cumsum(), mass) + 1 :]] = 0"),
]


def written(name, *changes):
    source, defined = SOLUTIONS, {"np": np}
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    exec(source, defined)
    return defined[name]


@pytest.mark.parametrize("name", NAMES)
def test_a_solution_passes_also_in_float32(name):
    def narrow(array):
        return array.astype(np.float32) if array.dtype == float else array

    for convert in (None, narrow):
        result = exercises.check(name, written(name), convert=convert)
        assert (result.passed, result.mistake, bool(result)) == (True, None, True)


@pytest.mark.parametrize("name", NAMES)
def test_with_no_fault_the_faulty_function_is_right(name):
    assert exercises.check(name, lambda *given: run_with([], name, *given))


@pytest.mark.parametrize(("name", "old", "new"), OTHER_RIGHT_WAYS)
def test_other_right_ways_pass(name, old, new):
    assert exercises.check(name, written(name, (old, new)))


@pytest.mark.parametrize(("name", "old", "new", "mistake"), FAULTS)
def test_a_fault_gets_its_name_or_none(name, old, new, mistake):
    result = exercises.check(name, written(name, (old, new)))
    assert not result.passed
    assert result.mistakes == ((mistake,) if mistake else ())


@pytest.mark.parametrize("name", NAMES)
def test_two_faults_at_once_get_no_third_name(name):
    # Different code for the same function, which no check of outputs can tell apart.
    the_same = {
        ("swap-q-k", "softmax-down-columns"): "weights-transposed",
        ("swap-q-k", "weights-transposed"): "softmax-down-columns",
        ("softmax-down-columns", "weights-transposed"): "swap-q-k",
        ("wrong-triangle", "next-token-visible"): "mask-polarity",  # triu(…, 1)
        ("wrong-triangle", "diagonal-masked"): "next-token-visible",  # triu(…, -1)
        ("mask-polarity", "diagonal-masked"): "wrong-triangle",
    }
    strangers = []
    for first, second in combinations([fault[1:] for fault in FAULTS if fault[0] == name], 2):
        if second[0] not in SOLUTIONS.replace(*first[:2]):
            continue
        result = exercises.check(name, written(name, first[:2], second[:2]))
        made = {first[2], second[2], the_same.get((first[2], second[2]))}
        if not set(result.mistakes) <= made:
            strangers.append((first, second, result.mistakes))
    assert strangers == []


def test_a_softmax_along_the_first_axis_of_a_stack_of_heads_is_named():
    stacked = "outputs = softmax((Q @ K.mT / np.sqrt(K.shape[-1])).T).T @ V  #"
    attempt = written("multi_head", ("outputs = [", stacked))
    assert exercises.check("multi_head", attempt).mistakes == ("softmax-across-heads",)


def test_both_of_two_mistakes_are_named():
    attempt = written("masked_attention", (SCALE, ""), (MASKED, "softmax(scores) * mask"))
    result = exercises.check("masked_attention", attempt)
    assert set(result.mistakes) == {"no-scale", "mask-after-softmax"}
    assert "You probably left out the division by √d_k." in result.message
    assert "You probably zeroed the blocked weights after the softmax" in result.message


def test_every_mistake_that_can_be_named_is_in_the_catalogue():
    catalogue = tomllib.loads((QUESTION_BANK / "mistakes.toml").read_text("utf-8"))
    assert {fault[3] for fault in FAULTS} - {None} <= NAMED_BY_CHECKS <= set(catalogue)


def test_an_unknown_fault_shows_the_smallest_input_with_both_results():
    result = exercises.check("softmax", lambda x: 2**x / (2**x).sum(-1, keepdims=True))
    shown = re.findall(r"\[[\d., ]+\]", result.message)[-3:]
    assert shown == ["[1., 2., 4.]", "[0.042 , 0.1142, 0.8438]", "[0.0909, 0.1818, 0.7273]"]


def stub(x):
    raise NotImplementedError


def misspelt(x):
    return x / np.summ(x)


@pytest.mark.parametrize(
    ("name", "function", "said"),
    [
        ("softmax", lambda x: None, "returned None. Is its last line a return?"),
        (
            "softmax",
            lambda x: x[:-1],
            "has shape (2,). It should be (..., n), which is (3,)",
        ),
        ("softmax", lambda x: 1, "has shape ()."),
        ("softmax", lambda x: x * 0 / 0, "holds nan (not a number)"),
        ("softmax", lambda x: "0.5", "type str. It should return one array of numbers."),
        ("softmax", lambda x: [None] * 3, "type list of 3 items."),
        ("softmax", lambda x: stub, "type function."),
        ("softmax", lambda x: x * 1j, "one array of numbers"),
        ("softmax", lambda: 1, "It is called as softmax(x)."),
        ("softmax", lambda x: math.exp(x), "stopped with TypeError"),
        ("softmax", misspelt, "return x / np.summ(x) Check the spelling"),
        ("attention", lambda Q, K, V: stub(Q), "stub is not written yet."),
        ("attention", lambda Q, K, V: Q @ K, "Often two shapes do not fit."),
        ("attention", lambda Q, K, V: (V, Q), "type tuple of 2 items."),
        ("cached_step", lambda q, *rest: q, "It should return 3 arrays: output, K, V."),
    ],
)
def test_what_is_no_answer_is_explained(name, function, said):
    result = exercises.check(name, function)
    assert (result.passed, result.mistake) == (False, None)
    assert said in " ".join(result.message.split())


def test_the_text_of_an_error_stays_text_in_a_notebook():
    def fails(x):
        raise ValueError("<b>shapes</b>")

    assert "&lt;b&gt;shapes" in exercises.check("softmax", fails)._repr_html_()


def test_a_wrong_call_of_check_is_explained():
    with pytest.raises(QuizgenError, match='Did you mean "multi_head"'):
        exercises.check("multihead", stub)
    with pytest.raises(QuizgenError, match="no brackets after it"):
        exercises.check("softmax", np.ones(3))
