"""The tags by which shipped questions and study notes are kept from telling answers."""

from difflib import get_close_matches

import pytest

import quizgen
from quizgen.bank.folders import Bank
from quizgen.sheet.choose import choose
from quizgen.sheet.plan import plan_of, recipe_warnings
from quizgen.sheet.recipe import Recipe, read_recipe
from tests.bank.by_hand import written

BANK = Bank()
ASKED = {tag for question in BANK.questions() for tag in question.asks}
REVEALED = {tag for question in BANK.questions() for tag in question.reveals} | {
    tag
    for topic in BANK.topics.values()
    for tags in (*dict(topic.reveals).values(), *(formula.reveals for formula in topic.formulas))
    for tag in tags
}


def overlaps(recipe):
    recipe = choose(recipe, BANK)
    return [text for text in recipe_warnings(recipe, plan_of(recipe, BANK)) if "overlap" in text]


def misspelt(asked, revealed):
    """The tags that meet no other side, and are nearly some other tag."""
    tags = asked | revealed
    return {tag for tag in asked ^ revealed if get_close_matches(tag, tags - {tag}, cutoff=0.87)}


@pytest.mark.parametrize(
    "pair",
    [
        ("attention/one-head", "scaling/denominator"),
        ("gradients/saturation", "gradients/one-score-rises"),
        ("gradients/row-of-the-jacobian", "softmax/constant-on-every-score"),
    ],
)
def test_an_exam_warns_of_a_question_that_tells_the_answer_to_another(pair):
    (warning,) = overlaps(Recipe().changed(seed="1", kind="exam", questions=pair))
    assert all(id in warning for id in pair)


@pytest.mark.parametrize("name", ["quiz", "homework", "midterm"])
def test_the_shipped_recipes_hold_no_such_pair(name):
    for seed in range(10):
        assert overlaps(read_recipe(name).changed(seed=str(seed), kind="exam")) == []


def test_no_tag_is_a_misspelling_of_another():
    assert misspelt(ASKED, REVEALED) == set()


def test_a_misspelt_tag_would_be_found_on_either_side():
    assert misspelt(ASKED | {"scale-is-root-d-k"}, REVEALED) == {"scale-is-root-d-k"}
    assert misspelt(ASKED, REVEALED | {"softmax-by-row"}) == {"softmax-by-row"}


def test_a_tag_that_is_an_id_names_a_question():
    assert {tag for tag in ASKED | REVEALED if "/" in tag} <= set(BANK.ids())


@pytest.mark.parametrize(
    ("printed", "tag"),
    [(r"\sqrt{d_k}", "scale-is-root-dk"), (r"-\infty", "mask-is-minus-infinity")],
)
def test_a_question_that_prints_a_much_asked_fact_says_so(printed, tag):
    def prints(question):
        texts = [question.prompt, *(part.ask for part in question.parts)]
        return any(printed in written(prose) for prose in texts)

    printing = list(filter(prints, BANK.questions()))
    assert len(printing) > 2
    assert [question.id for question in printing if tag not in question.reveals] == []


@pytest.mark.parametrize(
    ("question", "recap", "shown"),
    [
        ("scaling/denominator", "entries each, and their score is", False),
        ("scaling/scaled-and-unscaled", "entries each, and their score is", True),
        ("masks/masked-attention", "A causal mask makes them", False),  # the example has -inf
        ("masks/masked-attention", "A mask says which keys", True),
    ],
)
def test_a_recap_is_left_off_a_sheet_that_asks_what_it_tells(tmp_path, question, recap, shown):
    quizgen.make(questions=[question], seed="1", formats=["html"], out=tmp_path / "run")
    handout = (tmp_path / "run/handouts/handout-A.html").read_text("utf-8")
    assert (recap in handout) == shown
