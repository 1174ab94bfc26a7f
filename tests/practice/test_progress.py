"""What is kept between visits, what comes next, and "Test me"."""

import json
from pathlib import Path

import pytest

from quizgen.jobs.practice import practice
from tests.practice.student import BANK, STORAGE_KEY, Student, student_at

# Students have this in their browsers. Every later page must read it, so never change it.
VERSION_1 = Path(__file__).parent / "progress-version-1.json"


def test_version_1_is_read_for_good(student):
    student.store(VERSION_1.read_text(encoding="utf-8"))
    assert student.page.get_by_label("Drill", exact=True).is_checked()
    assert student.page.get_by_role("img", name="1 right, 1 to revisit").is_visible()
    student.follow("Practise")
    assert (student.title(), student.entries()) == ("Double a matrix", ["1", "2", "3", "4"])
    assert "(try 1)" in student.feedback()
    assert "Go entry by entry." in student.text()
    student.visit("test", 1)
    assert (student.title(), student.entries()) == ("Two thirds", ["0.6"])
    assert student.stored()["questions"]["gone/question"]["outcome"] == "right"


def test_progress_outlives_a_reload_and_a_page_made_again(student, small_page, tmp_path):
    student.visit("question", "drill/double")
    student.answer(1, 2, 3, 4)
    student.visit("question", "extra/concept")
    student.page.get_by_label("nine").check()
    options = student.part().inner_text()
    student.visit("question", "drill/three")
    student.fill("1/")
    prompt = student.page.text_content(".prompt")
    student.reload()
    assert student.entries() == ["1/"]

    ids = ["extra/concept", "drill/three"]
    student.open(practice(questions=ids, bank=[BANK], seed="two", out=tmp_path / "new.html").path)
    student.visit("question", "drill/three")
    assert (student.page.text_content(".prompt"), student.entries()) == (prompt, ["1/"])
    student.visit("question", "extra/concept")
    assert student.part().inner_text() != options  # so the stored letter means something else
    assert student.part().locator(":checked").count() == 0
    student.open(small_page)
    assert student.page.get_by_role("img", name="0 right, 1 to revisit").is_visible()


def test_a_newer_version_is_left_untouched(student):
    newer = {"version": 3, "anything": [1]}
    student.store(json.dumps(newer))
    student.visit("question", "drill/double")
    assert student.answer(2, 4, 6, 8) == "Right."
    assert "from a newer practice page" in student.text()
    assert student.stored() == newer


@pytest.mark.parametrize("text", ["{not json", "[]", "7"])
def test_unreadable_progress_is_reported_and_replaced(student, text):
    student.store(text)
    assert "could not be read" in student.text()
    student.follow("Practise")
    assert student.stored()["version"] == 2


def test_one_damaged_entry_does_not_cost_the_others(student):
    data = json.loads(VERSION_1.read_text(encoding="utf-8"))
    data["questions"]["drill/ratio"] = {"seen": None}
    data["attempts"] += [None, {"question": "drill/three", "works": 3}]
    student.store(json.dumps(data | {"clock": "x", "choice": 4, "test": {"attempts": [{}]}}))
    assert student.page.get_by_role("img", name="1 right, 1 to revisit").is_visible()
    student.visit("question", "drill/ratio")
    assert student.answer("2/3") == "Right."


@pytest.mark.parametrize(
    "block",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no') } })",
        "Storage.prototype.setItem = () => { throw new DOMException('full') }",
    ],
    ids=["blocked", "full"],
)
def test_the_page_works_without_storage(browser, small_page, block):
    with student_at(browser, small_page, before=block) as student:
        student.follow("Practise")
        student.answer(1, 2, 3, 4)
        student.visit("")
        assert student.page.get_by_role("img", name="0 right, 1 to revisit").is_visible()
        assert "not saving your progress" in student.text()


def test_two_tabs_keep_each_other_s_work_until_a_reset(student, small_page):
    other = Student(student.page.context.new_page())
    other.open(small_page)
    student.page.evaluate("() => { addEventListener('storage', () => { window.told = true }) }")
    other.visit("question", "drill/double")
    student.page.wait_for_function("() => window.told")
    student.visit("question", "drill/ratio")
    assert set(student.stored()["questions"]) == {"drill/double", "drill/ratio"}
    other.page.close()

    student.visit("progress")
    student.page.get_by_text("Reset my progress").click()
    assert student.stored()["questions"]
    student.follow("Press again to forget everything")
    assert "drill/" not in student.page.evaluate("(key) => localStorage[key]", STORAGE_KEY)


@pytest.mark.parametrize(("entries", "returns"), [((1, 2, 3, 4), True), ((2, 4, 6, 8), False)])
def test_a_miss_comes_back_before_new_questions(student, entries, returns):
    student.follow("Practise")
    student.answer(*entries)
    student.answer(20, index=1)
    titles = []
    for _ in range(3):
        student.follow("Next question")
        titles.append(student.title())
    third = "Double a matrix" if returns else "A fixed choice"
    assert titles == ["Two thirds", "One of three", third]
    assert "Not right" not in student.text()


@pytest.mark.parametrize("entries", [(2, 4, 6), (1, 2, 3)], ids=["right", "wrong"])
def test_finishing_points_out_a_grid_with_an_empty_box(browser, tmp_path, entries):
    made = practice(questions=["drill/double"], bank=[BANK], seed="s", out=tmp_path / "p.html")
    with student_at(browser, made.path) as student:
        student.follow("Test me")
        student.follow("Start a new test")
        student.fill(*entries)
        student.fill(7, index=1)
        student.page.get_by_text("Finish the test").click()
        student.page.get_by_text("Press again").or_(student.page.get_by_text("By topic")).wait_for()
        assert "Something is blank or unreadable in question 1." in student.text()
        student.fill(1, 2, 3, 9)
        assert "Something is blank" not in student.text()
        student.follow("Finish the test")
        student.visit("test", 1)
        assert student.feedback(1) == "Not right. If this builds on (a), look there first."


def test_a_test_says_nothing_until_its_summary(student):
    student.page.get_by_label("Drill", exact=True).check()
    student.follow("Test me")
    student.follow("Start a new test")
    numbers = {}
    for number in (1, 2, 3):
        title = student.title()
        numbers[title] = number
        if title == "One of three":
            student.fill("x")
            student.page.keyboard.press("Enter")
            assert student.feedback().startswith("Unreadable.")
            student.fill(2 * int(student.page.text_content(".prompt").strip()[-2]))
        else:
            student.fill(*((1, 2, 3, 4) if title == "Double a matrix" else ["0.33"]))
            student.fill(10 if title == "Double a matrix" else "6.67", index=1)
        student.page.keyboard.press("Enter")
        student.reload()
        assert (student.title(), student.feedback(), any(student.states())) == (title, "", False)
        assert not student.part().get_by_role("button", name="Hint").is_visible()
        student.follow("Next" if number < 3 else "Finish the test")

    assert student.title() == "2 of 5 parts right"
    first, second = sorted([numbers["Double a matrix"], numbers["Two thirds"]])
    assert "By topic Drill 2 of 5 parts" in student.text()
    assert (
        f"more than once In questions {first} and {second} you probably forgot to double."
    ) in student.text()
    assert "halved" not in student.text()
    outcomes = {id: record["outcome"] for id, record in student.stored()["questions"].items()}
    assert outcomes == {"drill/double": "missed", "drill/ratio": "missed", "drill/three": "right"}
    student.visit("test", numbers["Double a matrix"])
    assert "forgot to double" in student.feedback()
    assert "Each entry is doubled." in student.text()
