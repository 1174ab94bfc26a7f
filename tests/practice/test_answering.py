"""Checking, diagnosis and help. The answers are in the comments of bank/."""

from tests.practice.student import PHONE, student_at


def paste(student, text, box=0):
    student.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    student.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    student.part().locator("input").nth(box).press("ControlOrMeta+v")


def test_four_states_differ_and_only_a_wrong_answer_costs_a_try(student):
    student.visit("question", "drill/double")
    assert student.answer().startswith("Nothing to check yet.")
    assert student.answer(2, 5, "", "abc").startswith("Unreadable, so it costs no try.")
    assert student.states() == ["right", "wrong", "blank", "unreadable"]
    assert student.answer(2, 4, "", "") == "Right so far. 2 of 4 right, 2 blank."
    assert "outcome" not in student.stored()["questions"]["drill/double"]
    for _ in range(2):  # nor does checking the same answer twice
        assert student.answer(2, 4, 6, 9) == "Not right yet (try 1). 3 of 4 right, 1 wrong."
    student.fill(2, 4, 6, "2^3")
    assert student.states() == ["right", "right", "right", ""]
    assert student.answer() == "Right. You got there on try 2."


def test_a_mistake_leads_to_notes_hint_and_solution(student):
    student.visit("question", "drill/double")
    assert "You probably forgot to double. Double first." in student.answer(1, 2, 3, 4)
    student.follow("Notes: Doubling")
    assert "add it to itself" in student.text()
    student.back()
    assert student.entries() == ["1", "2", "3", "4"]
    assert "forgot to double" in student.feedback()
    assert "Go entry by entry." not in student.text()
    student.press("Hint")
    assert "Go entry by entry." in student.text()
    assert "Each entry is doubled." not in student.text()
    student.press("Show the solution")
    assert "Each entry is doubled." in student.page.evaluate("document.activeElement.innerText")


def test_other_parts_tell_two_mistakes_apart(student):
    student.visit("question", "drill/double")
    both = student.answer(10, index=1)
    assert "You probably forgot to double." in both
    assert "Or you halved the sum." in both
    student.answer(2, 4, 6, 8)
    assert "forgot" not in student.answer(10, index=1)
    assert "You probably halved the sum." in student.feedback(1)
    student.answer(1, 2, 3, 4)
    assert "halved" not in student.answer(10, index=1)
    assert "This goes on from (a), where you probably forgot to double." in student.feedback(1)


def test_a_mistake_is_followed_through_rounding_and_named_from_one_row(student):
    student.visit("question", "drill/ratio")
    assert "probably" not in student.answer("3.4", index=1)
    student.answer("0.34")
    assert "This goes on from (a)" in student.answer("3.4", index=1)
    student.visit("question", "drill/double")
    assert "probably" not in student.answer(3)
    assert "You probably tripled it." in student.answer(3, 6)


def test_a_matrix_or_a_row_can_be_pasted(student):
    student.visit("question", "drill/double")
    paste(student, "array([[2., 4.],\n       [6., 9.]])", box=3)
    assert student.entries() == ["2.", "4.", "6.", "9."]
    paste(student, "6\t8\n", box=3)
    assert student.answer() == "Right."
    paste(student, "1 2 3\n4 5 6")
    assert "Give 2 rows of 2 numbers" in student.feedback()
    assert student.entries() == ["2.", "4.", "6", "8"]
    student.visit("question", "extra/kinds")
    assert student.answer().startswith("Nothing to check yet.")
    paste(student, "[[True, False], [True, True]]")
    assert student.answer() == "Right."


def test_several_options_and_answers_that_the_student_marks(student):
    student.visit("question", "extra/kinds")
    student.page.get_by_label("three").check()
    assert student.answer(index=2) == (
        "Not right yet (try 1). You chose 1 wrong option. At least one right option is missing. "
        "Why not B. Three is odd."
    )
    assert student.answer(7, index=3).startswith("Over to you.")
    assert student.states(3) == [""]
    assert "Any number above 5." in student.text()
    student.press("Mine earns the credit", 3)
    assert student.feedback(3) == "You marked this right."
    assert "sees the future" not in student.text()
    student.press("Compare with the model answer", 4)
    assert student.feedback(4).startswith("Nothing to check yet. Write your answer first.")
    assert not student.part(4).get_by_text("Mine earns the credit").is_visible()
    student.part(4).locator("textarea").fill("No idea.")
    student.press("Compare with the model answer", 4)
    assert "sees the future. What earns credit Naming the leak." in student.text()
    student.press("Not yet", 4)
    assert student.feedback(4) == "You marked this not yet right."


def test_a_phone_can_enter_a_minus_a_fraction_and_minus_infinity(browser, small_page):
    with student_at(browser, small_page, **PHONE) as student:
        student.visit("question", "extra/kinds")
        part = student.part(1)
        part.locator("input").first.tap()
        half = ["−", "1", "/", "2"]
        for key in [*half, "→", "−∞", "→", *half, "→", *half]:
            if key.isdigit():
                student.page.keyboard.type(key)
            else:
                part.locator(".keys").get_by_text(key, exact=True).tap()
        assert student.answer(index=1) == "Right."


def test_variants_run_out_before_they_repeat_and_back_returns_to_one(student):
    student.visit("question", "drill/three")
    student.fill("12")
    prompts = []
    for _ in range(3):
        assert "seen these numbers" not in student.text()
        prompts.append(student.page.text_content(".prompt").strip()[-2])
        student.follow("Another like this" if len(prompts) < 3 else "Repeat earlier numbers")
    assert sorted(prompts) == ["1", "2", "3"]
    assert (
        "You have seen these numbers before. This page has 3 sets for this question."
        in student.text()
    )
    assert student.entries() == [""]
    student.back()
    assert student.page.text_content(".prompt").strip()[-2] == prompts[2]


def test_an_unknown_address_leads_home(student):
    for address in ("#/question/gone", "#/notes/%", "#/constructor"):
        with student.moving():
            student.page.evaluate("(address) => { location.hash = address }", address)
        assert student.title() == "Not on this page"
    student.follow("See the topics")
    assert student.title() == "Practise by topic"
