"""The numbers behind the moving pictures, in every position of their controls."""

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from numpy.testing import assert_allclose

from quizgen import engine
from quizgen.bank.lessons import STILLS
from scripts.lesson_pictures import evaluate, measured, stills

EVERY_STATE = """Object.fromEntries(Object.entries(PICTURES).map(([name, picture]) => {
  const all = picture.controls.reduce(
    (states, { name, values }) => states.flatMap((s) => values.map((v) => ({ ...s, [name]: v }))),
    [{}],
  );
  const tested = { ...picture.start, ...picture.experiment.state };
  return [name, [picture.start, tested, ...all].map((state) => ({
    ...state,
    ...picture.compute(state),
    broken: /NaN|undefined|Infinity|null/.test(JSON.stringify(drawing(picture, state))),
  }))];
}))"""


@pytest.fixture(scope="module")
def states():
    """For each picture: its start, its experiment, and then every state that it can be in."""
    return evaluate(EVERY_STATE)


def agree(shown, expected):
    assert_allclose(shown, expected, atol=1e-9)


def test_every_state_can_be_drawn(states):
    assert len(states) == 12
    assert [name for name, all_ in states.items() if any(s["broken"] for s in all_)] == []


def test_the_still_pictures_are_those_of_today_s_code():
    stored = {path.name: path.read_text(encoding="utf-8") for path in STILLS.glob("*.svg")}
    assert stored == stills(), "Run: python -m scripts.lesson_pictures"


def test_arrows(states):
    for s in states["arrows"]:
        assert_allclose(s["paw"], engine.rope(s["cat"], np.radians(s["angle"])), atol=0.05)
        agree(s["product"], np.dot(s["cat"], s["paw"]))
    assert [(s["paw"], s["product"]) for s in states["arrows"][:2]] == [([1, 2], 4), ([-1, 2], 0)]


def test_softmax(states):
    for s in states["softmax"]:
        agree(s["weights"], engine.softmax([0, s["cat"], 0, -1, 1]))
        agree(s["exps"], np.exp(np.array([0, s["cat"], 0, -1, 1]) + s["shift"]))


def test_average(states):
    for s in states["average"]:
        agree([sum(s["weights"]), round(s["weights"][s["word"]], 2)], [1, s["weight"]])
        agree(s["output"], np.array(s["weights"]) @ s["values"])
    start, tested = states["average"][:2]
    agree(start["weights"], engine.softmax([0, 2, 0, -1, 1]))
    agree(tested["output"], [6, 1])


def test_arcs(states):
    for s in states["arcs"]:
        head = engine.attention([[s["thing"], s["action"]]], s["K"], s["V"], scale=1)
        for name in ("scores", "weights", "output"):
            agree(s[name], getattr(head, name)[0])
    assert states["arcs"][1]["scores"] == [-2, 0, 4, 0, -2]


def test_matrices(states):
    s = states["matrices"][0]
    head = engine.attention(s["Q"], s["K"], s["V"], scale=1)
    for name in ("scores", "weights", "output"):
        agree(s[name], getattr(head, name))
    assert (head.scores[3, 1], head.scores[1, 3]) == (2, 0)


def test_scaling(states):
    for s in states["scaling"]:
        assert len(s["query"]) == s["entries"]
        for name, scale in (("unscaled", 1), ("scaled", None)):
            head = engine.attention([s["query"]], s["keys"], s["keys"], scale=scale)
            agree(s[name], head.weights[0])
    tested = states["scaling"][1]
    assert max(tested["unscaled"]) > 0.99 > 0.6 > max(tested["scaled"])


def test_mask(states):
    for s in states["mask"]:
        head = engine.attention(s["Q"], s["K"], s["V"], causal=s["causal"])
        agree([[-np.inf if x is None else x for x in row] for row in s["scores"]], head.scores)
        agree(s["weights"], head.weights)
        agree(s["output"], head.output)
        if s["fourth"] != "its":
            assert s["changed"] == [not s["causal"]] * 3 + [True] * 2


def test_order(states):
    for s in states["order"]:
        x = np.array(s["X"])[s["places"]] + (s["position"] == "added") * engine.sinusoidal(5, 2)
        turned = engine.rope(x, range(5)) if s["position"] == "rope" else x
        agree(np.array(s["output"])[s["places"]], engine.attention(turned, turned, x).output)
        assert any(s["changed"]) == (s["position"] != "none" and s["order"] != "written")


def test_heads(states):
    for s in states["heads"]:
        W_q, W_k, W_v = (np.hstack([head[name] for head in s["heads"]]) for name in "QKV")
        is_on = np.repeat([s["first"], s["second"]], 2)
        layer = engine.multi_head(np.eye(5), W_q, W_k, W_v * is_on, s["W_O"], heads=2, causal=True)
        agree(s["maps"], layer.weights)
        agree(s["result"], layer.output[s["row"]])
    assert np.argmax(s["maps"][0][3]) == 1
    assert np.argmax(s["maps"][1], axis=1).tolist() == [0, 0, 1, 2, 3]


def test_block(states):
    for s in states["block"]:
        W_o, W_2 = np.array(s["W_o"]) * s["attends"], np.array(s["W_2"]) * s["feeds"]
        for stage, last in ((1, 0 * W_2), (2, W_2)):
            learned = (s["W_q"], s["W_k"], s["W_v"], W_o, s["W_1"], last)
            agree(
                s["stream"][stage], engine.block(s["X"], *learned, heads=1, causal=True)[s["row"]]
            )
        agree(s["updates"], np.diff(s["stream"], axis=0))


def test_sampling(states):
    for s in states["sampling"]:
        whole = engine.softmax(np.array(s["logits"]) / s["temperature"])
        agree(s["probabilities"], engine.top_p(engine.top_k(whole, s["k"]), s["p"]))


def test_the_real_heads_do_what_the_lesson_says(states):
    a, b, average = (np.array(s["weights"]) for s in states["gpt2"][2:] if s["row"] == 0)
    assert round(a[4, 1], 2) == 0.95
    assert b.argmax(axis=1).tolist() == [0, 0, 1, 2, 3, 4]
    assert average[4].argmax() == 0


@pytest.mark.skipif(
    not isinstance(try_to_load_from_cache("openai-community/gpt2", "model.safetensors"), str),
    reason="GPT-2 is not downloaded",
)
def test_the_real_heads_are_those_of_gpt2(states):
    shown = [s for s in states["gpt2"][2:] if s["row"] == 0]
    found = measured()
    for s, expected in zip(shown, found["maps"], strict=True):
        assert (s["tokens"], s["name"]) == (found["tokens"], expected["name"])
        assert_allclose(s["weights"], expected["weights"], atol=2e-4)
