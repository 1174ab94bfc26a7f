"""The page by keyboard alone, and under axe in both colour schemes."""

import pytest

from tests.practice.student import PHONE, student_at

FOCUSED = """() => {
  const at = document.activeElement;
  return (at.ariaLabel ?? at.labels?.[0]?.innerText ?? at.innerText).replace(/\\s+/g, " ").trim();
}"""


def tab_to(student, name):
    for _ in range(60):
        student.page.keyboard.press("Tab")
        if student.page.evaluate(FOCUSED) == name:
            return
    pytest.fail(f"Tab does not reach {name!r}")


def keys(student, *names):
    for name in names:
        student.page.keyboard.press(name)


def enter(student, name):
    tab_to(student, name)
    with student.moving():
        keys(student, "Enter")
    assert student.page.evaluate("document.activeElement.tagName") == "H1"


def test_a_full_round_by_keyboard_alone(student):
    enter(student, "Practise")
    assert student.title() == "Double a matrix"
    tab_to(student, "Row 1, column 1")
    keys(student, "1", "ArrowDown", "3", "ArrowRight", "4", "ArrowUp", "2", "Enter")
    assert "forgot to double" in student.feedback()
    tab_to(student, "Hint")
    keys(student, "Enter", "Enter")
    assert "Each entry is doubled." in student.page.evaluate(FOCUSED)
    keys(student, "Tab", "2", "0", "Enter")
    assert "Done. This one will come back soon." in student.text()

    enter(student, "Home")
    tab_to(student, "All levels")
    keys(student, "ArrowLeft")  # round to Advanced
    enter(student, "Practise")
    tab_to(student, "Row 1, column 1")
    keys(student, "1", "0", "Space", "ArrowRight", "Space", "Enter")
    tab_to(student, "Row 1, column 1")
    student.page.keyboard.type("-1/2\n-inf\n-0.5\n-.5\n")
    tab_to(student, "A two")
    keys(student, "Space", "Tab", "Tab", "Space", "Enter")
    tab_to(student, "Answer")
    keys(student, "9", "Enter")
    tab_to(student, "Mine earns the credit")
    keys(student, "Enter")
    tab_to(student, "Your answer")
    student.page.keyboard.type("No peeking.")
    for name in ("Compare with the model answer", "Mine earns the credit"):
        tab_to(student, name)
        keys(student, "Enter")
    assert "All right, first time." in student.text()

    for name in ("Test me", "Start a new test"):
        enter(student, name)
    tab_to(student, "Finish the test")
    keys(student, "Enter")
    student.page.get_by_text("Press again to finish anyway.").wait_for()
    with student.moving():
        keys(student, "Enter")
    assert student.title() == "0 of 5 parts right"


def test_a_screen_reader_is_told_each_box_s_state(student):
    student.visit("question", "drill/double")
    student.answer(2, 5, "", "abc")
    described = (
        student.part()
        .locator("input")
        .evaluate_all("""(boxes) => boxes.map((box) =>
        document.getElementById(box.getAttribute("aria-describedby")).textContent)""")
    )
    assert described == ["right", "wrong", "blank", "unreadable"]


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light", **PHONE}, {"color_scheme": "dark"}], ids=["light", "dark"]
)
def test_no_screen_has_an_axe_violation_or_scrolls_sideways(browser, small_page, options):
    with student_at(browser, small_page, **options) as student:

        def inspect():
            assert (student.violations(), student.overflow()) == ([], 0), student.title()

        student.visit("question", "drill/double")
        student.answer(2, 5, "", "abc")
        student.answer(10, index=1)
        student.press("Hint")
        student.press("Show the solution")
        inspect()
        student.visit("question", "extra/kinds")
        student.part().locator("input").nth(1).check()
        student.page.get_by_label("two").check()
        for index in range(3):
            student.answer(index=index)
        student.answer(7, index=3)
        student.press("Mine earns the credit", 3)
        inspect()
        for screen in (("",), ("progress",), ("topic", "drill"), ("notes", "extra"), ("test",)):
            student.visit(*screen)
            inspect()
        student.follow("Start a new test")
        student.page.get_by_text("Finish the test").click()
        student.page.get_by_text("Press again").wait_for()
        inspect()
        student.follow("Finish the test")
        inspect()
        student.visit("test", 1)
        inspect()
