"""The working of one box. In drill/double, (a) is 2 4; 6 8 and (b) is their sum."""

import pytest

from quizgen.jobs.practice import practice
from tests.practice.student import BANK, PHONE, student_at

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


def test_a_test_shows_no_working_until_it_is_finished(browser, tmp_path):
    made = practice(questions=["drill/double"], bank=[BANK], seed="s", out=tmp_path / "p.html")
    with student_at(browser, made.path, **PHONE) as student:
        student.follow("Test me")
        student.follow("Start a new test")
        student.fill(2, 4, 6, 8)
        student.fill(7, index=1)
        tap(student, 1)
        assert student.page.locator(".trace").count() == 0
        student.follow("Finish the test")
        student.visit("test", 1)
        tap(student, 1)
        assert "2·2 = 4" in working(student)
