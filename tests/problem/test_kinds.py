from collections import Counter
from typing import get_args

import pytest

from quizgen.errors import QuizgenError
from quizgen.problem import kinds
from quizgen.problem.kinds.shapes import Letters
from quizgen.problem.model import Kind
from quizgen.problem.points import with_points
from tests.own_questions import problem, question


def asking(keys):
    return f'title = "T"\n[[parts]]\nask = "Do it."\n{keys}'


def part(keys, seed="1"):
    return problem(asking(keys), seed).parts[0]


def spelt(part):
    texts = {option.letter: option.text for option in part.options}
    return [texts[letter] for letter in part.printed.split()]


def test_every_kind_has_a_module_and_an_unknown_one_fails():
    assert len({kinds.module_of(kind) for kind in get_args(Kind)}) == 6
    with pytest.raises(AssertionError, match="sketch"):
        kinds.room(part('model = "M"\ncredit = "C"').model_copy(update={"kind": "sketch"}))


@pytest.mark.parametrize("items", ["xyz", "wxyz"])
def test_an_order_is_never_printed_right_and_any_letter_may_stand_in_any_box(items):
    parts = [part(f"order = {list(items)}", str(seed)) for seed in range(240)]
    assert all(spelt(each) == list(items) for each in parts)
    assert all([option.text for option in each.options] != list(items) for each in parts)
    counts = Counter(pair for each in parts for pair in enumerate(each.printed.split()))
    assert len(counts) == len(items) ** 2
    assert all(0.7 < count * len(items) / 240 < 1.3 for count in counts.values())


def test_a_matching_lists_a_shared_item_once_and_its_extras_too():
    drawn = part('pairs = [["a", "x"], ["b", "y"], ["c", "x"]]\nextra = ["z"]')
    assert spelt(drawn) == ["x", "y", "x"]
    room = kinds.room(drawn)
    assert isinstance(room, Letters)
    assert (room.count, room.prompts, room.repeats) == (3, ("a", "b", "c"), True)
    assert sorted(text for _, text in room.items) == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('order = ["x", "y"]', "three items"),
        ('order = ["x", "y", "x"]', "read the same"),
        ('pairs = [["a", "x"], ["b", "y"]]', "three pairs"),
        ('pairs = [["a", "x"], ["b", "x"], ["c", "x"]]', "two different items"),
        ('pairs = [["a", "x"], ["b", "y"], ["c"]]', 'line 4: "pairs"'),
        ('pairs = [["a", "x"], ["b", "y"], ["c", "z"]]\nextra = ["x"]', "read the same"),
        ('order = ["x", "y", "z"]\nextra = ["w"]', 'only for a part with "pairs"'),
        ('order = ["x", "y", "{{ s }}"]\n[steps]\ns = "1"', "give it away"),
        ('model = "M"\ncredit = [{ text = "A", shar = 2 }]', 'Did you mean "share"'),
        ('order = ["x", "y", "z"]\nmistakes = { m = [1, 2] }', "3 whole numbers from 1 to 3"),
        ('order = ["x", "y", "z"]\nmistakes = { m = [0, 1, 2] }', "3 whole numbers from 1 to 3"),
        ('order = ["x", "y", "z"]\nmistakes = { m = ["y", "x", "z"] }', "3 whole numbers"),
        ('order = ["x", "y", "z"]\nmistakes = { m = [2, 2, 1] }', "each item once"),
        ('order = ["x", "y", "z"]\nmistakes = { m = [1, 2, 3] }', "gives the right answer"),
        ('order = ["x", "y", "z"]\nmistakes = { m = "nothing" }', "nothing"),
        ('model = "M"\ncredit = "C"\nmistakes = { m = [1] }', 'only for a part with "order"'),
        ('model = "M"\ncredit = 3', "text in quotes"),
    ],
)
def test_a_part_that_cannot_work_is_refused(keys, words):
    with pytest.raises(QuizgenError, match=words):
        part(keys)


def test_a_mistake_in_a_matching_counts_every_pair_and_then_the_extras():
    keys = 'pairs = [["a", "x"], ["b", "y"], ["c", "x"]]\nextra = ["z"]\nmistakes.m = [4, 3, 2]'
    drawn = part(keys)
    text = {option.letter: option.text for option in drawn.options}
    assert [text[letter] for letter in drawn.wrong[0].printed.split()] == ["z", "x", "y"]


def test_a_guide_of_steps_follows_the_points():
    drawn = part('points = 3\nmodel = "M"\ncredit = ["One.", { text = "Two.", share = 2 }]')
    assert drawn.credit == "- **1 point:** One.\n- **2 points:** Two."
    assert with_points(drawn, 6).credit == "- **2 points:** One.\n- **4 points:** Two."
    assert with_points(drawn, 10).credit == "- **3 points:** One.\n- **7 points:** Two."
    assert with_points(drawn, 1.5).credit == "- **0.5 points:** One.\n- **1 point:** Two."


def test_a_guide_in_prose_gets_one_note_of_its_scale():
    drawn = part('points = 3\nmodel = "M"\ncredit = "One point for each."')
    twice = with_points(with_points(drawn, 5), 10)
    assert twice.credit.count("written for 3 points") == twice.credit.count("Multiply") == 1
    assert twice.credit.endswith("by 10/3.")
    assert with_points(twice, 3).credit == "One point for each."


def test_each_cell_of_a_matrix_to_significant_digits_has_its_own_tolerance():
    drawn = part('answer = "x"\ndigits = 3\n[steps]\nx = "[1234.5, 0.0045612]"')
    assert (drawn.printed, drawn.tolerance) == ("1230 0.00456", 10)
    assert (drawn.tolerance_at(0, 0), drawn.tolerance_at(0, 1)) == (10, 0.00001)
    assert kinds.final(drawn).accepts == "accept ±1 in the last digit of each entry"


def test_a_cell_leaves_room_for_a_student_who_rounds_on_the_way():
    # Noted as 0.3333, a third gives 0.000300 here, and the key is 0.000333.
    drawn = part('answer = "x"\ndigits = 3\n[steps]\nx = "[500, 1 / 3 - 0.333]"')
    assert drawn.tolerance_at(0, 1) == 0.000033
    assert kinds.final(drawn).accepts == "accept ±1 ±0.000033"


def test_a_question_gives_away_another_that_asks_what_it_reveals():
    def tagged(id, top):
        return question(top + "\n" + asking('order = ["x", "y", "z"]')).model_copy(
            update={"id": id}
        )

    teller, asker = tagged("a/tells", 'reveals = ["Root"]'), tagged("a/asks", 'asks = ["root"]')
    assert teller.gives_away(asker)
    assert asker.gives_away(teller)
    assert not teller.gives_away(tagged("a/also", 'reveals = ["root"]\nasks = ["other"]'))
    assert teller.gives_away(tagged("a/listed", 'apart = ["a/tells"]'))
