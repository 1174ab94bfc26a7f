"""The long questions, and those on architecture, pretraining, accounting and design, by hand."""

import pytest

from tests.bank.by_hand import problem_in
from tests.bank.in_letters import assert_keys

CASES = {
    # The products that the mask leaves are 1; 0, 1; 1, 1, 0. And exp(1/√2) is 2.0281.
    "attention/tokens-to-output": (
        {
            "E": [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]],
            "P": [[0, 1, 0], [0, 0, 1], [1, 0, 1]],
            "W_Q": [[1, 0], [0, 1], [0, 0]],
            "W_K": [[0, 0], [1, 0], [0, 1]],
            "W_V": [[2, 0], [1, 1], [0, 2]],
        },
        [
            *("1 1 0; 0 1 1; 1 0 2", "1 1; 0 1; 1 0", "1 0; 1 1; 0 2", "3 1; 1 3; 2 4"),
            "0.71 -inf -inf; 0.00 0.71 -inf; 0.71 0.71 0.00",
            "1.00 0.00 0.00; 0.33 0.67 0.00; 0.40 0.40 0.20",
            "3.00 1.00; 1.66 2.34; 2.00 2.40",
        ],
    ),
    # The products are 2, 0, 1 and -1, 1, 0. Both heads have the weights 0.576, 0.284 and 0.140.
    "multi-head/layer-step-by-step": (
        {
            "q": [1, 1, 1, -1],
            "K": [[1, 1, 0, 1], [0, 0, 1, 0], [1, 0, 0, 0]],
            "V": [[1, 0, 2, 0], [0, 2, 0, 1], [3, 1, 1, 4]],
            "W_O": [[1, 0, 0, 1], [0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, -1]],
            "off": 1,
        },
        [
            *("1.41 0.00 0.71; -0.71 0.71 0.00", "0.58 0.14 0.28; 0.14 0.58 0.28"),
            *("1.43 0.56 0.56 1.71", "1.99 2.28 0.56 -0.28", "0.56 1.71 0.56 -1.71"),
            "0.33 0.33 0.33",
        ],
    ),
    # 4 cos 1 - 3 sin 1 - 3 cos ½ + sin ½, and then the same with the angles doubled.
    "position/rope-step-by-step": (
        {"theta": 0.5, "q": [1, 2, 1, -1], "k": [2, 1, -1, 2], "m": 2, "n": 1}
        | {"far_m": 502, "far_n": 500},
        ["-2.23 0.08 1.38 0.30", "0.24 2.22 -1.84 1.28", "-2.52", "4 -3; -3 1", "-5.17"],
    ),
    # 120 + 30 million parameters. 22.6 GB are left, for 1 GB or 0.6 GB a sequence.
    "cost/training-memory": (
        {"layers": 10, "d": 1000, "heads": 10, "vocabulary": 30000, "n": 1000}
        | {"stored": 15, "device": 25},
        ["150.0", "0.60 0.60 1.20", "0.600 0.400", "22", "37"],
    ),
    # The kernel is 4, 9, 16 for the first query, and 4, 0, 1 for the second.
    "variants/quadratic-kernel": (
        {"r": 1, "q": [1, 2], "other": [1, -1], "K": [[1, 0], [0, 1], [1, 1]], "v": [1, 2, 3]},
        ["70/29", "1 4 4 2 4 1", "2 1 2 2 2 3; 4 3 5 4 5 6", "7/5", "(d + 1)*(d + 2)/2"],
    ),
    "attention/state-the-formula": (
        {"queries": 3, "keys": 10, "d_k": 16, "d_v": 24},
        ["3 10", "3 24"],
    ),
    "multi-head/draw-with-sizes": ({"heads": 3, "d": 30, "n": 7}, ["3600"]),
    # The angle is 20 / 10.
    "position/state-the-sinusoids": ({"d": 8, "pair": 1, "position": 20}, ["0.91 -0.42"]),
    # The selected tokens have 0.25, 0.1 and 0.8, so the loss is a third of ln 50.
    "models/masked-token-loss": (
        {"picks": [4, 0, 2], "p": [0.1, 0.9, 0.8, 0.7, 0.25, 0.6]},
        ["1.304"],
    ),
    "models/masking-counts": ({"batch": 8, "n": 250, "percent": 15}, ["240 30 30", "300", "1992"]),
    # The true label has the lower logit, so the loss is ln(1 + e).
    "models/sentence-pairs": (
        {"first": 5, "second": 9, "follows": 0, "logits": [1.5, 0.5]},
        ["7 10", "1.313"],
    ),
    "models/classification-head": (
        {"d": 200, "classes": 3, "length": 11, "padded": 32},
        ["1 11", "603"],
    ),
    "models/decoder-for-translation": ({"source_tokens": 6, "target_tokens": 8}, ["9", "15"]),
    # 24 of 324 million, then 240 of 540. The rest is 300 million, 12.5 times attention.
    "cost/flops-by-component": (
        {"layers": 10, "d": 1000, "vocabulary": 30000, "ratio": 4, "n": 600, "factor": 10},
        ["80.0 24.0 160.0 60.0", "7.41", "44.4", "7500"],
    ),
    # 2n = 4 · 500 + 2 · 1500.
    "cost/shares-by-length": ({"d": 500, "hidden": 1500}, ["2500"]),
    # 12 bytes for a trained parameter, and 2 for a frozen one.
    "cost/fine-tuning-memory": (
        {"billions": 7, "percent": 10, "adapters": 40},
        ["84", "21.0", "14.48"],
    ),
    # Along the rows 3 + 4 + 6 · 5 + 4 + 3 = 44, and along the columns 54. Then 11 steps, 2 a layer.
    "cost/sparse-image-attention": ({"rows": 10, "columns": 12, "side": 5}, ["2376", "6"]),
    # u = 5 a₁ + 10 a₂, and v = 5 (1, 1, -1, -1).
    "attention/recover-a-value": (
        {"basis": [[1, 1, 1, 1], [1, -1, 1, -1]], "weight": 0.2, "o": [7, 3, -1, -5]},
        ["1/2 0 1/2 0; 0 1/2 0 1/2; 1/2 0 1/2 0; 0 1/2 0 1/2", "15 -5 15 -5", "5 5 -5 -5"],
    ),
    # sin 30° = sin 150°, and the periods first meet at 60.
    "position/shared-encoding": ({"periods": [12, 20], "position": 1}, ["5", "61"]),
    "masks/leak-in-a-map": (
        {
            "_row": 1,
            "A": "[[10, 0, 0, 0, 0, 0], [1, 3, 6, 0, 0, 0], [2, 3, 5, 0, 0, 0], "
            "[1, 2, 3, 4, 0, 0], [1, 1, 2, 2, 4, 0], [1, 1, 1, 2, 2, 3]] / 10",
        },
        ["0.25 0.75 0.00 0.00 0.00 0.00"],
    ),
}


@pytest.mark.parametrize("id", CASES)
def test_the_key_matches_a_hand_calculation(id):
    assert_keys(id, *CASES[id])


def right_texts(part):
    texts = {option.letter: option.text for option in part.options}
    return [texts[letter] for letter in part.printed.split()]


@pytest.mark.parametrize(
    ("layer", "box", "size", "mask"),
    [(0, 5, (9, 9), "no"), (1, 3, (4, 4), "a"), (2, 1, (4, 9), "no")],
)
def test_the_transformer_is_labelled_as_it_is_drawn(layer, box, size, mask):
    given = {"_order": [2, 4, 1, 3, 0], "_layer": layer, "source_tokens": 9, "target_tokens": 4}
    problem = problem_in("models", "label-the-transformer", **given)
    labels, words = problem.parts
    assert "cross-attention, queries, masked attention, memory, self-attention" in problem.prompt
    assert right_texts(labels) == [
        *("cross-attention", "queries", "masked self-attention", "keys and values"),
        "unmasked self-attention",
    ]
    assert f"box ${box}$," in words.ask
    assert f"{size[0]} \\times {size[1]}" in words.answer
    assert f"needs {mask} causal mask" in words.answer


def test_the_block_is_labelled_as_it_is_drawn():
    problem = problem_in("block", "label-the-block", _order=[3, 2, 0, 1, 5, 4])
    assert "blank = network, attention, norm 1, add 1, add 2, norm 2" in problem.prompt
    assert list(map(right_texts, problem.parts)) == [
        ["feed-forward network", "self-attention", "norm", "add", "add", "norm"],
        ["Box 2"],
    ]


@pytest.mark.parametrize("row", [1, 2, 3, 4])
def test_the_leak_is_in_the_row_of_the_right_word(row):
    words = ["we", "took", "the", "early", "train", "home"]
    problem = problem_in("masks", "leak-in-a-map", _row=row, tokens=str(words))
    assert right_texts(problem.parts[0]) == [words[row]]


def test_each_task_gets_its_family():
    tasks = {"_labelling": "'Tag'", "_continuing": "'Continue'", "_converting": "'Translate'"}
    match, words = problem_in("models", "family-for-a-task", _order=[2, 0, 1], **tasks).parts
    assert match.prompts == ("Translate.", "Tag.", "Continue.")
    assert right_texts(match) == ["encoder-decoder", "encoder", "decoder"]
    assert "cross-attention" in words.answer


@pytest.mark.parametrize(
    ("style", "place"), [("pre-norm", "before the sublayer"), ("post-norm", "after the residual")]
)
def test_the_drawn_decoder_has_its_norms_in_place(style, place):
    assert place in problem_in("models", "draw-the-decoder", style=repr(style)).parts[0].answer


def test_the_described_encoder_has_its_sizes():
    inputs, block = problem_in("models", "describe-the-encoder", d=256, hidden=512, n=13).parts
    assert r"input has size ${13 \times 256}$" in inputs.answer
    assert block.answer.index(r"256 \times 512") < block.answer.index(r"512 \times 256")
