"""Labels, points and boxes, where a part or an answer is of an unusual kind."""

import pytest

from quizgen.language import words as wording
from quizgen.problem import kinds
from quizgen.render.page import final_answers
from quizgen.render.page.answering import lettered_items, precision
from quizgen.render.page.blocks import Items
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.solving import solved
from tests.render import written
from tests.render.samples import (
    MISTAKES,
    ONE_HEAD,
    WORDS,
    choice,
    part,
    problem,
    sheet,
    version,
    wrong,
)
from tests.render.test_pages import MM, letters, page_texts, words


def test_a_part_on_the_key_has_its_questions_number():
    text = words(written.key_html(sheet(), version(ONE_HEAD, ONE_HEAD)))
    assert text.index("1a [") < text.index("1b [") < text.index("2a [")


@pytest.mark.parametrize("write", [written.handout_pdf, written.key_pdf])
def test_a_question_asked_in_its_prompt_has_its_points_beside_that(write):
    lone = problem(part("7", ask="", points=3), prompt="Zebras are counted.")
    pdf = write(sheet(), version(lone))
    assert page_texts(pdf)[0].count("[3 points]") == 1
    bottoms = {letter: box[1] for letter, box, _, _ in letters(pdf)}
    assert bottoms["["] == pytest.approx(bottoms["Z"], abs=4)


@pytest.mark.parametrize("large_print", [False, True])
def test_wide_boxes_stay_on_the_page(large_print):
    parts = [part(" ".join(["0.123"] * n), "abcdefg"[n - 2], decimals=3) for n in range(2, 9)]
    pdf = written.handout_pdf(sheet(large_print=large_print), version(problem(*parts)))
    assert max(box[2] - size[0] / 2 for _, box, _, size in letters(pdf)) < 86 * MM


def test_a_wrong_row_is_named_as_the_grid_names_it():
    grid = part("1 0; 1 1", row_labels=("4", "7"), wrong=[wrong("no-scale", "1 0; 0 1")])
    [(line, _)] = final_answers.slips(problem(grid), MISTAKES)[0].lines
    assert line == "row “7”:\u20020\u2002 1"


def test_a_row_of_fractions_keeps_its_labels_where_they_fit():
    row = part("1/21 4/21 4/21 5/21 2/21 2/21 1/7 0", column_labels=(*WORDS, *WORDS)[:8])
    keys = (solved(problem(row), 1, PageSettings(large_print=large), {}) for large in (False, True))
    assert [bool(each.parts[0].blocks[-1].table) for each in keys] == [True, False]


def test_the_paper_says_so_where_an_expression_will_not_do():
    assert precision(kinds.room(part("8")), wording("en")) == "exact"
    assert precision(kinds.room(part("8", expressions=False)), wording("en")) == "exact, worked out"


@pytest.mark.parametrize(
    ("prompts", "listed"), [(("Curve 1", "Curve 2"), False), (("Curve 2", "Curve 1"), True)]
)
def test_prompts_that_only_number_the_boxes_are_not_listed(prompts, listed):
    matching = choice(["up", "down"], "BA", kind="match", prompts=prompts)
    blocks = lettered_items(kinds.room(matching), PageSettings(), {})
    assert any(isinstance(block, Items) for block in blocks) == listed
