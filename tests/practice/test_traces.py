"""The working of one box. In drill/double, (a) is 2 4; 6 8 and (b) is their sum."""

import pytest

from tests.practice.student import PHONE, student_at

OFFER = "Work it out step by step"


@pytest.fixture
def student(browser, small_page):
    with student_at(browser, small_page, **PHONE) as student:
        student.visit("question", "drill/double")
        yield student


def working(student, index=0):
    panel = student.part(index).locator(".trace")
    return " ".join(panel.inner_text().split()) if panel.is_visible() else ""


def tap(student, at, index=0):
    student.part(index).locator("input").nth(at).tap()


def test_nothing_is_given_away_before_a_try(student):
    student.answer(2, "", "", "")
    student.press("Hint")
    tap(student, 1)
    assert working(student) == ""
    assert not student.part().get_by_text(OFFER).is_visible()


def test_a_right_answer_is_worked_in_any_box_with_its_cell_marked(student):
    student.answer(2, 4, 6, 8)
    tap(student, 2)
    assert "Row 2, column 1 of (a)" in working(student)
    assert "2·3 = 6" in working(student)
    assert student.part().locator(".trace-grid [data-mark]").all_inner_texts() == ["3"]
    student.press("Next entry")
    assert "2·4 = 8" in working(student)
    assert (student.violations(), student.overflow()) == ([], 0)


def test_a_wrong_answer_is_worked_only_on_request_and_shows_where_it_parts(student):
    student.answer(2, 4, 9, 12)
    tap(student, 2)
    assert working(student) == ""
    student.press("Show where it goes wrong")
    assert "2·3 = 6 You wrote 9. In place of the line above" in working(student)
    assert "3·3 = 9" in working(student)
    assert student.violations() == []
    student.answer(2, 4, 7, 8)
    assert "You wrote 7. Compare each line" in working(student)


def test_a_student_steps_back_to_an_earlier_part_once_they_have_tried_it(student):
    student.answer(20, index=1)
    student.press(OFFER, 1)
    assert "Try (a) first" in working(student, 1)
    assert "6" not in working(student, 1)
    student.answer(2, 4, 6, 8)
    tap(student, 0, 1)
    assert "2 + 4 + 6 + 8 = 20" in working(student, 1)
    student.press("Where does 6 come from?", 1)
    assert "2·3 = 6" in working(student, 1)
    student.press("Back", 1)
    assert "2 + 4 + 6 + 8 = 20" in working(student, 1)
