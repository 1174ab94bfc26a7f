"""The mask questions against calculations by hand."""

import pytest

from quizgen.bank.folders import Bank
from quizgen.problem.draw import DrawKey, draw

SEVEN = '["a", "b", "c", "d", "e", "f", "g"]'

CASES = {
    "causal-mask": (
        {"words": '["a", "b", "c", "d"]', "queries": '["c", "a", "d"]'},
        ["1 1 1 0; 1 0 0 0; 1 1 1 1"],
    ),
    # Row 2 is (1, e) / (1 + e), and row 3 is (e², 1, e) / 11.1073.
    "masked-attention": (
        {"S": "[[1, 2, 0], [0, 1, 2], [2, 0, 1]]", "V": "[[1, 6], [4, 0], [2, 3]]"},
        [
            "1 -inf -inf; 0 1 -inf; 2 0 1",
            "1.00 0.00 0.00; 0.27 0.73 0.00; 0.67 0.09 0.24",
            "1.00 6.00; 3.19 1.61; 1.51 4.73",
        ],
    ),
    "change-a-token": (
        {"window": "5", "position": "3", "old": "2", "new": "14", "fate": '"can change"'},
        ["C D E", "0 0 4 3 12/5"],
    ),
    "count-pairs": ({"n": "12", "position": "5"}, ["7", "78", "66"]),
    # The query "b" averages the values 3 and 8.
    "padding": (
        {
            "words": '["PAD", "PAD", "a", "b", "c"]',
            "queries": '["b", "c", "a"]',
            "values": "[9, 7, 3, 8, 1]",
        },
        ["0 0 1 1 0; 0 0 1 1 1; 0 0 1 0 0", "11/2"],
    ),
    # 1 + 2 + 28 · 3 pairs, and four layers go from 30 to 28, 26, 24 and 22.
    "sliding-window": (
        {"n": "30", "window": "3", "layers": "4", "positions": "[2, 4, 8]"},
        ["1 1 0 0 0 0 0 0; 0 1 1 1 0 0 0 0; 0 0 0 0 0 1 1 1", "87", "22"],
    ),
    # 6 · 6 + 7 + 8 + 9 + 10 pairs.
    "prefix-mask": (
        {
            "words": SEVEN,
            "prefix": "3",
            "queries": '["e", "a", "c", "d"]',
            "long_prefix": "6",
            "generated": "4",
        },
        ["1 1 1 1 1 0 0; 1 1 1 0 0 0 0; 1 1 1 0 0 0 0; 1 1 1 1 0 0 0", "70"],
    ),
    "cached-keys": (
        {"cached": "4", "words": SEVEN, "powers": "[1, 2, 3, 1, 1, 2, 5]"},
        ["1 1 1 1 1 0 0; 1 1 1 1 1 1 0; 1 1 1 1 1 1 1", "1/10 1/5 3/10 1/10 1/10 1/5 0"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_key_matches_a_hand_calculation(name):
    own, expected = CASES[name]
    problem = draw(Bank().question(f"masks/{name}"), DrawKey("hand"), own=own)
    assert [part.printed for part in problem.parts] == expected


def test_the_outputs_before_a_changed_token_cannot_change():
    own = {"window": "5", "position": "3", "fate": '"cannot change"'}
    problem = draw(Bank().question("masks/change-a-token"), DrawKey("hand"), own=own)
    assert problem.parts[0].printed == "A B"


def test_renormalising_divides_by_the_weight_that_is_left():
    own = {"unmasked": "[0.1, 0.3, 0.2, 0.15, 0.25]"}
    problem = draw(Bank().question("masks/renormalise"), DrawKey("hand"), own=own)
    assert problem.parts[0].printed == "1/6 1/2 1/3 0 0"


@pytest.mark.parametrize(
    ("bug", "first_row", "named"),
    [
        (0, [0.24, 0.64, 0.09, 0.03], "earlier tokens"),  # (e, e², 1, 1/e) / 11.4752
        (1, [0.48, 0.17, 0.17, 0.17], "multiplies"),  # (e, 1, 1, 1) / 5.7183
        (2, [0.24, 0, 0, 0], "after the softmax"),
        (3, [0.24, 0, 0, 0], "down the columns"),  # the first column is the first row shuffled
    ],
)
def test_the_right_option_names_the_planted_bug(bug, first_row, named):
    scores = "[[1, 2, 0, -1], [0, 1, 2, -1], [2, 0, 1, -1], [-1, 0, 1, 2]]"
    own = {"S": scores, "_bug": str(bug)}
    problem = draw(Bank().question("masks/find-the-bug"), DrawKey("hand"), own=own)
    choice, weights = problem.parts
    assert problem.figures["map"].values[0] == first_row
    assert [option.letter for option in choice.options if named in option.text] == choice.answer
    assert weights.printed == "0.67 0.09 0.24 0.00"
