"""Expressions, orders, matchings, pictures and code: see bank/layer/count.toml."""

import pytest

from quizgen.jobs.practice import practice
from tests.practice.student import BANK, PHONE, student_at


@pytest.fixture(scope="module")
def student(browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("practice") / "layer.html"
    made = practice(questions=["layer/count"], bank=[BANK], seed="one", out=out)
    with student_at(browser, made.path, **PHONE) as student:
        student.visit("question", "layer/count")
        yield student


def choose(student, index, *texts):
    """Pick, box by box, the letters of the items that start with these texts."""
    items = student.part(index).locator(".items li").all_inner_texts()
    letters = {" ".join(item.split()[1:]): item[0] for item in items}
    for at, text in enumerate(texts):
        letter = letters.get(text) or next(x for t, x in letters.items() if t.startswith(text))
        student.part(index).locator("select").nth(at).select_option(letter)
    return student.answer(index=index)


def test_an_expression_is_shown_as_it_is_read(student):
    echo = student.part().locator(".echo")
    student.fill("4d^2+4d/(n+1)")
    assert echo.locator("msup").text_content() == "d2"
    assert echo.locator("mfrac > *").all_text_contents() == ["4⋅d", "n+1"]
    student.fill("-(d-n)^2-(n-1)")
    assert echo.locator("math").text_content() == "−(d−n)2−(n−1)"
    assert "Use no letters but d and n." in student.answer("4x^2")
    assert not echo.is_visible()


def test_an_expression_s_mistake_is_named_and_followed(student):
    assert "You probably forgot to double." in student.answer("(2d)²")
    assert "This goes on from (a)" in student.answer("4nd^2", index=1)
    assert student.answer("4d(d+1)").startswith("Right.")


def test_an_order_and_a_matching_are_checked_box_by_box_and_kept(student):
    assert "Use each letter once." in choose(student, 2, "Project", "Project")
    assert "2 of 4 right" in choose(student, 2, "Project", "Mask", "Score", "Take")
    assert choose(student, 2, "Project", "Score", "Mask", "Take").startswith("Right.")
    assert choose(student, 3, "none", "causal") == "Right so far. 2 of 4 right, 2 blank."
    student.reload()
    assert student.states(3) == ["right", "right", "blank", "blank"]
    assert (student.violations(), student.overflow()) == ([], 0)


def test_a_picture_and_a_listing_are_shown(student):
    picture = student.page.get_by_alt_text("Two boxes, joined by a line")
    assert picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") == 120
    assert student.page.locator(".listing b").first.inner_text() == "def"
