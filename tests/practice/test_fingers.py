"""Double taps, changes of mind, and where the buttons lead."""

import pytest

from quizgen.jobs.practice import practice
from tests.practice.student import PHONE, student_at


@pytest.fixture
def student(browser, small_page):
    with student_at(browser, small_page, **PHONE) as student:
        yield student


def double_tap(student, button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    student.page.mouse.dblclick(box["x"] + 20, box["y"] + 20)


def sit_test(student):
    student.visit("test")
    student.follow("Start a new test")


def finish(student):
    student.page.get_by_text("Finish the test").click()
    student.page.get_by_text("Press again").wait_for()
    student.follow("Finish the test")


def test_a_question_opened_from_its_topic_goes_on_after_a_wrong_try(student):
    student.visit("question", "drill/three")
    student.answer("99")
    student.follow("Drill")
    student.follow("One of three")
    assert (student.entries(), student.states()) == (["99"], ["wrong"])


def test_a_double_tap_gives_only_the_hint_and_passes_no_guard(student):
    student.visit("question", "drill/double")
    double_tap(student, student.part().get_by_role("button", name="Hint"))
    assert "Go entry by entry." in student.text()
    assert "Each entry is doubled." not in student.text()
    student.visit("progress")
    double_tap(student, student.page.get_by_text("Reset my progress"))
    assert "drill/double" in student.stored()["questions"]


def test_a_changed_mark_is_recorded_but_a_wrong_try_stays(browser, tmp_path):
    bank = tmp_path / "bank" / "why"
    bank.mkdir(parents=True)
    parts = '[[parts]]\nask = "Why?"\nmodel = "So."\ncredit = "Any."\n'
    parts += '[[parts]]\nask = "Two?"\nanswer = "x"\n'
    (bank / "one.toml").write_text(f'title = "Why"\n[steps]\nx = "2"\n{parts}', encoding="utf-8")
    made = practice(questions=["why/one"], bank=[bank.parent], out=tmp_path / "page.html")
    with student_at(browser, made.path) as student:

        def after(*buttons):
            for name in buttons:
                student.press(name)
            record = student.stored()["questions"]["why/one"]
            return record["outcome"], record["streak"]

        student.visit("question", "why/one")
        student.answer(2, index=1)
        student.part().locator("textarea").fill("Because.")
        assert after("Compare with the model answer", "Not yet") == ("missed", 0)
        assert after("Mine earns the credit") == ("right", 1)
        assert after("Not yet") == ("missed", 0)
        student.answer(3, index=1)
        student.answer(2, index=1)
        assert after("Mine earns the credit") == ("missed", 0)

        sit_test(student)
        student.fill(2, index=1)
        finish(student)
        student.visit("test", 1)
        assert student.feedback() == "Left blank."


def test_next_stays_in_the_topic_and_leaves_the_choice_alone(student):
    student.visit("topic", "extra")
    student.follow("Practise this topic")
    titles = set()
    for _ in range(3):
        titles.add(student.title())
        student.follow("Next question")
    assert titles == {"A fixed choice", "Every other kind"}
    student.visit("test")
    assert "It draws on 5 questions." in student.text()


def test_what_was_missed_is_all_that_is_practised(student):
    student.page.get_by_label("Drill", exact=True).check()
    sit_test(student)
    while student.title() != "Double a matrix":
        student.follow("Next")
    student.fill(2, 4, 6, 8)
    student.fill(20, index=1)
    finish(student)
    student.follow("Practise what you missed")
    titles = []
    for _ in range(3):
        titles.append(student.title())
        student.follow("Next question")
    assert set(titles) == {"Two thirds", "One of three"}
    if student.title() != "Two thirds":
        student.follow("Next question")
    student.answer("2/3")
    student.answer("6.67", index=1)
    student.follow("Next question")
    student.follow("Back to my results")
    assert student.title() == "2 of 5 parts right"


@pytest.mark.parametrize("typed", [("x", "1"), ("1", "x")], ids=["goes", "comes"])
def test_a_tap_lands_while_a_notice_comes_or_goes(student, typed):
    student.page.get_by_label("Drill", exact=True).check()
    sit_test(student)
    student.fill(typed[0])
    student.page.keyboard.press("Tab")
    student.fill(typed[1])
    with student.moving():
        student.page.get_by_text("Next", exact=True).tap()
    assert "Question 2 of 3" in student.text()


def test_the_warning_that_nothing_is_saved_is_on_the_screen(browser, small_page):
    full = "Storage.prototype.setItem = () => { throw new DOMException('full') }"
    with student_at(browser, small_page, before=full, **PHONE) as student:
        student.visit("question", "extra/kinds")
        box = student.page.get_by_text("not saving your progress").bounding_box()
        assert 0 < box["y"] <= PHONE["viewport"]["height"] - box["height"] + 1


def test_a_phone_can_type_per_cent_e_brackets_and_words(student):
    student.visit("question", "drill/ratio")
    keys, box = student.part().locator(".keys"), student.part().locator("input")
    for key in ("(", "e", ")", "%", "abc"):
        keys.get_by_text(key, exact=True).tap()
    assert (box.input_value(), box.get_attribute("inputmode")) == ("(e)%", "text")


def test_a_mistake_is_named_despite_one_more_slip(student):
    student.visit("question", "drill/double")
    assert "You probably forgot to double." in student.answer(1, 2, 3, 40)
    assert "probably" not in student.answer(1, 2, 30, 40)


def test_the_second_half_of_a_double_tap_never_reaches_the_next_screen(student):
    sit_test(student)
    student.page.evaluate("""() => {
      window.reached = 0;
      document.querySelector("main").addEventListener("click", () => { window.reached += 1 });
      window.setTimeout = () => {};  // however slow this computer, the taps are close together
    }""")
    box = student.page.get_by_text("Next", exact=True)
    box.scroll_into_view_if_needed()
    with student.moving():
        box.tap()
    x, y, width, height = student.page.locator(".shield").last.bounding_box().values()
    student.page.touchscreen.tap(x + width / 2 + 10, y + height / 2 - 10)
    assert student.page.evaluate("window.reached") == 1


def test_the_minus_key_changes_the_sign_of_a_number(student):
    student.visit("question", "drill/three")
    student.fill("4.5")
    student.press("Type a minus sign")
    assert student.entries() == ["−4.5"]
    student.press("Type a minus sign")
    assert student.entries() == ["4.5"]


def test_back_from_notes_that_were_linked_to_stays_on_the_page(student, small_page):
    student.page.goto("about:blank")
    student.page.goto(f"{small_page.as_uri()}#/notes/drill")
    student.page.wait_for_selector("h1[tabindex]")
    student.follow("Back")
    assert student.title() == "Attention, by hand"


def test_a_large_map_can_be_enlarged(browser, tmp_path):
    id = "heads/the-old-cat-6df1-read-a-map"
    made = practice(questions=[id], variants=1, out=tmp_path / "page.html")
    with student_at(browser, made.path, **PHONE) as student:
        student.visit("question", id)
        student.page.get_by_text("Enlarge").tap()
        assert student.page.locator("figure rect").first.bounding_box()["height"] > 24
        assert student.overflow() == 0
