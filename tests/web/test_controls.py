"""The page's controls show the draft, however the teacher and the server take turns."""

import pytest
from playwright.sync_api import expect

from tests.web.controls import Gate, choose_file, is_accessible, press
from tests.web.teacher import CLASS, RECIPE


@pytest.fixture(autouse=True)
def small_recipe(page, url):
    page.goto(url)
    with page.expect_response("**/draft/start/upload*"):
        choose_file(page, "Upload a sheet.toml", "sheet.toml", RECIPE.encode())
    expect(page.locator("#totals")).to_contain_text("3 questions7 points")


def test_a_late_answer_takes_away_no_tick(page):
    choose_file(page, "Upload a roster", "class.csv", CLASS + b"00419,Cy Roy\n")
    ann, bo, cy = (page.get_by_label(f"Large print for {name}") for name in ("Ann", "<b>Bo", "Cy"))
    gate = Gate(page, "draft/settings")
    ann.check()
    bo.check()
    gate.let_one_through()
    gate.wait()  # the first tick has been answered, and the second is on its way
    cy.check()
    with page.expect_response(lambda answer: "00419" in (answer.request.post_data or "")):
        gate.open()
    page.reload()
    expect(cy).to_be_checked()
    assert (ann.is_checked(), bo.is_checked()) == (True, True)


def test_a_box_that_was_typed_in_and_left_as_it_was_still_follows_the_draft(page):
    page.get_by_text("Files and seed").click()
    points, seed = page.locator("#rows input").nth(2), page.get_by_label("Seed", exact=True)
    for box in (points, seed):
        for key in ("End", "5", "Backspace", "Tab"):
            box.press(key)
    press(page, "New numbers for all")
    press(page, "Remove: question 1")
    expect(page.locator("#totals")).to_contain_text("2 questions")
    assert seed.input_value() != "fixed"
    page.get_by_label("Move up: question 2").click()
    expect(page.locator("#rows li").nth(2)).to_contain_text("Why add?")
    assert points.input_value() == "3"


def test_a_double_click_removes_or_adds_one_question(page):
    page.get_by_label("Remove: question 1").dblclick()
    press(page, "Add questions")
    page.get_by_label("Add Why add?").dblclick()
    expect(page.locator("#warnings")).to_contain_text("is on the sheet 2 times, word for word")
    page.reload()
    expect(page.locator("#totals")).to_contain_text("3 questions8 points")


def test_a_number_is_read_with_its_comma_and_outlasts_a_reload_unleft(page):
    page.get_by_label("Points: question 1").fill("2,5")
    page.reload()
    expect(page.locator("#totals")).to_contain_text("7.5 points")
    page.get_by_label("Scale to").fill("15")
    page.reload()
    expect(page.locator("#rows .shares")).to_contain_text(["5 points", "4 points", "6 points"])


def test_start_from_can_be_closed_without_a_change(page):
    press(page, "Start from…")
    starts = page.locator("#starts")
    starts.get_by_role("button", name="Close").click()
    expect(starts).to_be_hidden()
    expect(page.locator("#totals")).to_contain_text("3 questions7 points")


def test_search_knows_the_usual_names_of_things(page):
    press(page, "Add questions")
    for words, topic in [
        ("self-attention", "attention"),
        ("scaled dot-product", "scaling"),
        ("positional encoding", "position"),
    ]:
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(f"#bank li[data-topic={topic}]:visible").first).to_be_visible()
        expect(page.locator("#bank li[data-topic=own]:visible")).to_have_count(0)


def test_a_question_gets_a_section_and_own_numbers_in_its_dialog(page):
    page.get_by_label("Section, room and own numbers: question 2").click()
    dialog = page.locator("#options")
    dialog.get_by_label("Start a section here").fill("Harder")
    dialog.get_by_label("a", exact=True).fill("[[1, 0]")
    press(page, "Save")
    expect(dialog.get_by_role("alert")).to_be_visible()
    is_accessible(page)
    dialog.get_by_label("a", exact=True).fill("777")
    press(page, "Save")
    expect(page.locator("#rows .section .title")).to_have_text(["Numbers", "Harder", "Words"])
    preview = page.frame_locator("#preview iframe:not(.loading)")
    expect(preview.locator(".problem").nth(1)).to_contain_text("777")


def test_the_bar_does_not_cover_the_control_that_has_the_focus(page):
    page.set_viewport_size({"width": 400, "height": 600})
    page.get_by_text("Heading and cover").click()
    page.get_by_label("Title", exact=True).focus()
    while page.evaluate("document.activeElement.id") != "recipe":
        page.keyboard.press("Tab")
        bottom = page.evaluate("document.activeElement.getBoundingClientRect().bottom")
        assert bottom <= page.locator(".bar").bounding_box()["y"]
