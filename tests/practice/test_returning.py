"""Coming back on later days, and on another device."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.practice.student import student_at
from tests.practice.test_progress import VERSION_1

FIRST_DAY = datetime(2030, 1, 1, 12, tzinfo=UTC)


def on_day(student, day):
    student.page.clock.set_fixed_time(FIRST_DAY + timedelta(days=day))
    student.visit("topics")
    student.visit("")


def get_right(student):
    student.visit("question", "drill/double")
    student.answer(2, 4, 6, 8)
    student.answer(20, index=1)


def load(student, path):
    student.visit("")
    student.visit("progress")
    with student.moving():
        student.page.locator("input[type=file]").set_input_files(path)


def test_a_right_answer_comes_back_after_more_and_more_days(student):
    for quiet, due, mastered in ((0, 0, 0), (0, 1, 1), (3, 4, 1), (10, 11, 1)):
        on_day(student, quiet)
        assert "to review" not in student.text()
        on_day(student, due)
        assert ("1 question to review" in student.text()) == (due > 0)
        get_right(student)
        get_right(student)  # a second time on one day adds nothing
        student.visit("progress")
        assert f"{mastered} questions mastered" in student.text()
    assert "Coming back in 16 days: 1 question." in student.text()


def test_a_miss_is_reviewed_tomorrow_and_its_mistake_cured(student):
    on_day(student, 0)
    student.visit("question", "drill/double")
    student.answer(1, 2, 3, 4)
    student.visit("progress")
    assert "0 of 1 mistakes cured" in student.text()
    assert "forgot to double" in student.page.inner_text("[data-slot=open]")
    on_day(student, 1)
    student.follow("Review")
    student.answer(2, 4, 6, 8)
    student.answer(20, index=1)
    student.follow("Finish the review")
    assert "to review" not in student.text()
    student.visit("progress")
    assert "Mistakes cured You forgot to double." in student.text()
    assert "Mistakes to cure" not in student.text()


def test_a_saved_file_joins_the_progress_on_another_device(student, browser, small_page, tmp_path):
    get_right(student)
    student.visit("progress")
    with student.page.expect_download() as download:
        student.page.get_by_text("Save to a file").click()
    download.value.save_as(saved := tmp_path / "saved.json")
    with student_at(browser, small_page) as other:
        other.visit("question", "drill/ratio")
        other.answer(5)
        other.visit("question", "drill/double")  # opened later, but not answered
        load(other, saved)
        outcomes = {id: record["outcome"] for id, record in other.stored()["questions"].items()}
        assert outcomes == {"drill/double": "right", "drill/ratio": "missed"}


def test_a_file_that_holds_no_progress_changes_nothing(student, tmp_path):
    get_right(student)
    before = student.stored()
    for text in (
        "",
        "%PDF-1.7",
        "null",
        "[2]",
        '{"version": 2}',
        '{"version": 9, "questions": {}}',
    ):
        (tmp_path / "file.json").write_text(text, encoding="utf-8")
        load(student, tmp_path / "file.json")
        assert ("nothing was changed" in student.text(), student.stored()) == (True, before)


def test_version_1_keeps_every_result_and_gains_days(student):
    old = json.loads(VERSION_1.read_text(encoding="utf-8"))
    student.store(json.dumps(old))
    assert "1 question to review" in student.text()
    student.page.get_by_label("No calculator").click()  # any change saves
    new = student.stored()
    assert (new["version"], new["attempts"], new["test"]) == (2, old["attempts"], old["test"])
    for id, record in old["questions"].items():
        assert record.items() <= new["questions"][id].items()


@pytest.mark.parametrize("detour", ["2/", ""])
def test_a_right_answer_that_is_edited_and_put_back_is_no_miss(student, detour):
    student.visit("question", "drill/double")
    for first in (2, detour, 2):
        said = student.answer(first, 4, 6, 8)
    student.answer(20, index=1)
    assert (said, student.stored()["questions"]["drill/double"]["outcome"]) == ("Right.", "right")
