"""The path of lessons, walked on a phone."""

import pytest

from quizgen.bank.folders import Bank
from quizgen.jobs.practice import draw_variants, practice
from tests.practice.student import BANK, PHONE, student_at
from tests.practice.test_whole_bank import ANSWER_ALL, HIDDEN_BOXES

SHIPPED = Bank()
# A press with no pointer behind it, so that the page need not wait out a double tap.
PRESS = "(button) => button.click()"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    out = tmp_path_factory.mktemp("lessons") / "page.html"
    return practice(topics=["basics"], seed="path", variants=2, out=out).path


@pytest.fixture
def student(browser, page):
    with student_at(browser, page, **PHONE, reduced_motion="reduce") as student:
        yield student


def go_on(student):
    """Follow the one button that the screen puts forward."""
    with student.moving():
        student.page.locator(".onward .primary, .next-step .primary").evaluate(PRESS)
    assert (student.overflow(), student.page.evaluate(HIDDEN_BOXES)) == (0, 0)


def solve(student, id):
    problem = draw_variants(SHIPPED.question(id), "path", 1)[0]
    student.page.evaluate(ANSWER_ALL, [[part.printed for part in problem.parts]])


def picture(student):
    return student.page.locator(".moving-picture svg").get_attribute("aria-label")


def test_the_path_leads_through_every_lesson(student):
    for number, lesson in enumerate(SHIPPED.lessons.values(), 1):
        go_on(student)
        assert f"Lesson {number} of 12 All lessons {lesson.title}" in student.text()
        before, read = picture(student), len(student.text())
        assert not student.page.locator(".controls").is_visible()
        student.page.locator("[data-right]").evaluate(PRESS)
        assert "You guessed" not in student.text()
        student.page.get_by_text("Show me").evaluate(PRESS)
        assert "You guessed right." in student.text()
        assert (picture(student) != before, len(student.text()) > read) == (True, True)

        go_on(student)
        assert student.page.locator("main input:visible").count() == 0
        worked = student.page.text_content(".prompt")
        go_on(student)
        assert student.page.text_content(".prompt") != worked
        assert student.page.locator(".task:not(.worked)").count() == len(lesson.blanks)
        with student.moving():
            student.page.get_by_text("Go on to the problems").evaluate(PRESS)
        for id in lesson.problems:
            assert "Skip for now" in student.text()
            solve(student, id)
            go_on(student)
        assert "Lesson finished" in student.text()
    student.visit("")
    assert "You have finished every lesson" in student.text()


def test_skipping_the_guess_loses_none_of_the_text(student):
    student.visit("lesson", "position", "example")
    assert "which you have not read to its end" in student.text()
    student.follow("the idea")
    assert "See a worked example" not in student.text()
    student.page.get_by_text("Skip this, and read the rest").press("Enter")
    assert "This is called RoPE" in student.text()
    go_on(student)
    assert "not read to its end" not in student.text()


def test_skipping_the_guess_frees_the_picture(student):
    student.visit("lesson", "causal-mask")
    assert not student.page.locator(".controls").is_visible()
    student.page.get_by_text("Skip this, and read the rest").press("Enter")
    assert student.page.locator(".controls").is_visible()
    student.reload()
    student.page.get_by_role("radio", name="its").press("ArrowRight")
    assert picture(student).endswith("Outputs that changed: my, paw.")
    assert "guessed" not in student.text()


def test_blanks_are_checked_and_outlive_a_reload(student):
    problem = draw_variants(SHIPPED.question("basics/dot-product"), "path", 4)[3]
    student.visit("lesson", "words-as-vectors", "blanks")
    assert student.answer(problem.parts[1].printed, index=1) == "Right."
    assert student.answer(999, index=2).startswith("Not right yet")
    student.visit("")
    student.reload()
    student.follow("Go on with lesson 1")
    assert (student.states(1), student.entries(2)) == (["right"], ["999"])


def test_a_problem_whose_solution_was_read_must_be_done_again(student):
    student.visit("lesson", "words-as-vectors", "solve")
    first = student.page.inner_text(".prompt")
    student.part().get_by_text("Hint").press("Enter")
    student.part().get_by_text("Show the solution").press("Enter")
    solve(student, "basics/dot-product")
    assert "Now try it with new numbers" in student.text()
    assert student.stored()["lessons"]["words-as-vectors"]["solved"] == []
    go_on(student)
    assert student.page.inner_text(".prompt") != first
    student.visit("lesson", "words-as-vectors", "end")
    assert "Nearly there" in student.text()


def test_a_finger_turns_the_arrow_and_picks_a_cell(student):
    student.visit("lesson", "words-as-vectors")
    student.page.get_by_role("button", name="Negative").tap()
    student.page.locator(".shield").wait_for(state="detached")
    student.page.locator(".moving-picture").scroll_into_view_if_needed()
    handle, frame = (
        student.page.locator(name).bounding_box() for name in (".handle", ".moving-picture svg")
    )
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    mirrored = 2 * frame["x"] + frame["width"] - x  # from (1, 2) to (-1, 2)
    touch = student.page.context.new_cdp_session(student.page)
    for kind, xs in (("Start", [x]), ("Move", [x - 30]), ("Move", [mirrored]), ("End", [])):
        points = [{"x": each, "y": y} for each in xs]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    student.page.get_by_text("Not what you guessed.").wait_for()
    assert picture(student).endswith("(−1, 2). Their dot product is 0.")

    student.visit("lesson", "matrices")
    student.page.get_by_role("button", name="Also 2").tap()
    student.page.locator(".moving-picture").get_by_text("?").tap()
    assert picture(student).endswith("Row cat, column its is 0.")


def test_the_keyboard_moves_a_picture(student):
    student.visit("lesson", "softmax")
    student.page.get_by_role("button", name="It stays").press("Enter")
    for key in ("Shift+Tab", "Shift+Tab", *["ArrowRight"] * 4):
        student.page.keyboard.press(key)
    assert "cat: score 4, weight 0.59." in picture(student)
    assert "You guessed right." in student.text()
    student.visit("lesson", "causal-mask")
    student.page.get_by_role("button", name="All five").press("Enter")
    student.page.get_by_role("radio", name="its").press("ArrowRight")
    assert picture(student).endswith("Outputs that changed: my, paw.")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_screens_of_a_lesson_are_accessible(browser, page, scheme):
    with student_at(browser, page, **PHONE, color_scheme=scheme) as student:
        assert student.violations() == []
        student.visit("lesson", "real-head")
        student.page.locator("[data-right]").evaluate(PRESS)
        student.page.get_by_text("Show me").evaluate(PRESS)
        assert student.violations() == []
        ink = student.page.evaluate("getComputedStyle(document.body).color")
        assert student.page.evaluate("getComputedStyle(document.querySelector('text')).fill") == ink
        student.visit("lesson", "softmax", "blanks")
        student.part(1).get_by_text("Calculator").evaluate(PRESS)
        assert student.violations() == []


def test_the_calculator_keeps_results_to_use_again(student):
    student.visit("lesson", "softmax", "blanks")
    student.press("Calculator", 1)
    calculator = student.page.get_by_role("group", name="Calculator")
    for name in ("e to the power", "−", "1", "=", "2", "×", "e^−1 0.3679"):
        calculator.get_by_role("button", name=name, exact=True).tap()
    assert calculator.locator("output").inner_text() == "= 0.7358"
    assert student.entries(1) == [""]


def test_practice_starts_where_the_lessons_do(student):
    student.visit("practise")
    assert student.title() == "A dot product, step by step"


def test_a_test_asks_only_what_the_finished_lessons_taught(student):
    student.visit("lesson", "words-as-vectors", "solve")
    for id in SHIPPED.lessons["words-as-vectors"].problems:
        solve(student, id)
        go_on(student)
    student.visit("test")
    assert "It draws on 2 questions from your lessons." in student.text()


def test_a_teacher_s_lesson_needs_no_picture(browser, tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons" / "doubling.md").write_text(
        "+++\ntitle = 'Twice <b>over</b>'\nexample = 'drill/three'\nproblems = ['drill/ratio']\n"
        "[guess]\nask = 'Twice 0?'\nwhy = 'Nothing twice.'\n"
        "options = [{ text = '0', right = true }, { text = '2' }]\n+++\nAdd it to itself.\n",
        encoding="utf-8",
    )
    made = practice(topics=["drill"], bank=[BANK, tmp_path], out=tmp_path / "page.html")
    with student_at(browser, made.path) as student:
        student.follow("Start lesson 1")
        assert student.title() == "Twice <b>over</b>"
        student.page.get_by_role("button", name="2", exact=True).click()
        assert "You said: 2. 0. Nothing twice." in student.text()
