"""The listings of the code questions are run as they print, with every option in each gap."""

import re
from itertools import permutations, product

import numpy as np
import pytest

from quizgen import engine
from quizgen.problem.answers import numbers_in
from tests.bank.by_hand import problem_in

BOTH = [True, False]


def normal(*shapes):
    rng = np.random.default_rng(0)
    return [rng.normal(size=shape) for shape in shapes]


def listing(problem):
    return re.search(r"```python\n(.*?)```", problem.prompt, re.DOTALL)[1]


def run(code, **names):
    names |= {"np": np, "softmax": engine.softmax}
    exec(code, names)
    return names


def gives(code, call, expected, **names):
    """Whether `call` has the expected value, once `code` has run."""
    try:
        with np.errstate(all="ignore"):
            result = run(f"{code}\nresult = {call}", **names)["result"]
    except (ValueError, UnboundLocalError):
        return False
    return np.shape(result) == np.shape(expected) and np.allclose(result, expected)


def code_of(part):
    return {option.letter: option.text.strip("`") for option in part.options}


def chosen(part):
    return next(option.text for option in part.options if option.letter == part.printed)


def assert_only_the_key_fills_the_gaps(problem, call, expected, **names):
    options = [code_of(part) for part in problem.parts]
    working = []
    for letters in product(*options):
        code = listing(problem)
        for texts, letter in zip(options, letters, strict=True):
            code = re.sub(r"GAP(_\d)?", texts[letter], code, count=1)
        if gives(code, call, expected, **names):
            working.append(list(letters))
    assert working == [[part.printed for part in problem.parts]]


@pytest.mark.parametrize("queries_first", BOTH)
@pytest.mark.parametrize("marks", range(3))
@pytest.mark.parametrize("leading", [(2,), (2, 6)])
@pytest.mark.parametrize(("q_columns", "k_columns"), list(product(BOTH, BOTH)))
def test_fill_the_line(queries_first, marks, leading, q_columns, k_columns):
    boolean = q_columns == (len(leading) == 1)
    own = {"queries_first": queries_first, "marks": marks, "last": len(leading) + 1}
    own |= {"q_columns": q_columns, "k_columns": k_columns}
    problem = problem_in("code", "fill-the-line", boolean=boolean, from_end=k_columns, **own)
    q, k, v = normal((*leading, 3, 4), (*leading, 5, 4), (*leading, 5, 4))
    allowed = engine.causal_mask(3, 5)
    mask = [allowed, ~allowed, np.where(allowed, 0, -np.inf)][marks]
    mask = mask if boolean else 1 * mask
    stored = (q.swapaxes(-2, -1) if q_columns else q, k.swapaxes(-2, -1) if k_columns else k)
    args = (*stored, v, mask if queries_first else mask.T)
    expected = engine.attention(q, k, v, mask=allowed).output
    assert_only_the_key_fills_the_gaps(problem, "attend(*args)", expected, args=args)


@pytest.mark.parametrize("layouts", list(product(range(3), repeat=3)))
def test_einsum(layouts):
    of_q, of_kv, of_result = layouts
    pairs = {"of_q": [of_q, (of_q + 1) % 3], "of_result": [of_result, (of_result + 2) % 3]}
    problem = problem_in("code", "einsum", of_kv=of_kv, **pairs)

    def as_printed(x, name):
        axes = re.search(rf"{name}: \((.*)\)", problem.prompt)[1].split(", ")
        return x.transpose([["batch", "heads", "tokens", "features"].index(a) for a in axes])

    qkv = normal(*[(2, 3, 5, 4)] * 3)
    expected = as_printed(engine.attention(*qkv).output, "result")
    args = list(map(as_printed, qkv, ["`q`", "`v`", "`v`"]))
    assert_only_the_key_fills_the_gaps(problem, "attend(*args)", expected, args=args)


def test_loss_targets():
    (logits,), ids = normal((4, 6)), np.array([3, 0, 5, 2])
    expected = engine.cross_entropy(logits[:3], [0, 5, 2])
    args = (np.log(engine.softmax(logits)), ids)
    assert_only_the_key_fills_the_gaps(
        problem_in("code", "loss-targets"), "loss(*args)", expected, args=args
    )


@pytest.mark.parametrize("fault", range(15))
def test_the_planted_fault_runs_and_its_repair_mends_it(fault):
    problem = problem_in("code", "find-the-line", _fault=fault)
    which, repair, with_one_head = problem.parts
    args = normal((5, 6), *[(6, 6)] * 4)

    def is_right(lines, h):
        result = run("\n".join(lines))["attend"](*args, h)
        return np.allclose(result, engine.multi_head(*args, heads=h, causal=True).output)

    lines = listing(problem).splitlines()
    assert not is_right(lines, 2)
    assert chosen(with_one_head) == ("No" if is_right(lines, 1) else "Yes")
    lines[int(chosen(which).removeprefix("Line ")) - 1] = "    " + repair.answer.strip("`")
    assert is_right(lines, 2)


def test_mask_broadcast():
    problem = problem_in("code", "mask-broadcast", n=8, lengths=[5, 2, 7], sequence=1)
    shape, counts = (numbers_in(part.printed)[0].astype(int) for part in problem.parts)
    real, s = np.arange(8) < np.array([[5], [2], [7]]), np.zeros((3, 3, 8, 8))
    intended = np.where(real.reshape(shape), s, -np.inf)
    assert (np.isfinite(intended) == real[:, None, None, :]).all()
    masked = run(listing(problem), real=real, s=s)["masked"]
    assert list(counts) == [np.isinf(intended[1]).sum(), np.isinf(masked[1]).sum()] == [144, 80]


def test_trace_shapes():
    problem = problem_in("code", "trace-shapes", batch=3, new=5, old=9, groups=2, heads=6, d_k=10)
    w_k, stored, result = (
        tuple(map(int, re.findall(r"\d+", part.printed))) for part in problem.parts
    )
    scores, cache = run(listing(problem))["scores"](
        *normal((3, 5, 60), (3, 2, 9, 10), (60, 60), w_k)
    )
    assert (cache.shape, scores.shape) == (stored, result) == ((3, 2, 14, 10), (3, 6, 5, 14))


@pytest.mark.parametrize("variant", range(3))
@pytest.mark.parametrize("seed", "ab")
def test_sampling_cut(variant, seed):
    problem = problem_in("code", "sampling-cut", seed, variant=variant)
    p, mass = np.array(problem.given["p"]), problem.given["mass"]
    result, right = run(listing(problem))["cut"](p, mass), engine.top_p(p, mass)
    assert np.allclose(result, numbers_in(problem.parts[0].printed))
    verdict = chosen(problem.parts[1])
    assert ("Yes" in verdict) == np.allclose(result, right)
    assert ("least likely" in verdict) == (result[p.argmax()] == 0)
    if "early" in verdict:
        assert np.count_nonzero(result) == np.count_nonzero(right) - 1


def test_just_one_order_of_the_lines_works():
    (part,) = problem_in("code", "order-the-lines").parts
    q, k, v = [[2000, 0], [2000, 1], [1, 1]], [[1, 0], [1, 1], [90, 0]], normal((3, 2))[0]
    args = (np.array(q), np.array(k), v, engine.causal_mask(3))
    expected, lines = engine.attention(q, k, v, causal=True).output, code_of(part)
    working = []
    for order in permutations(lines):
        code = "def attend(q, k, v, allowed):\n    " + "\n    ".join(map(lines.get, order))
        if gives(code, "attend(*args)", expected, args=args):
            working.append(list(order))
    assert working == [part.printed.split()]


def test_each_norm_has_just_one_line_that_computes_it():
    problem = problem_in("code", "name-the-norm")
    (part,), (x,) = problem.parts, normal((2, 3, 4))
    norms = {
        "LayerNorm": engine.layer_norm(x, eps=0),
        "RMSNorm": engine.rms_norm(x, eps=0),
        "BatchNorm": (x - x.mean((0, 1))) / x.std((0, 1)),
    }
    lines = code_of(part)
    for name, letter in zip(part.prompts, part.printed.split(), strict=True):
        fitting = [each for each in lines if gives(listing(problem), lines[each], norms[name], x=x)]
        assert fitting == [letter]
