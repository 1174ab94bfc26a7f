"""The editor, in a browser."""

import math
import re
from pathlib import Path

import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.web.controls import choose_file, download, is_accessible, press
from tests.web.teacher import CLASS, serving, until

TUTORIAL = (Path(__file__).parents[2] / "docs/writing-questions.md").read_text(encoding="utf-8")
QUESTION, MISTAKES, MACROS = re.findall(r"```toml\n(.*?)```", TUTORIAL, re.DOTALL)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The real command with no bank, and the folder that its questions go in."""
    out = tmp_path_factory.mktemp("editor") / "output"
    with serving(out, "--no-browser") as (_, url):
        yield url, out / "questions"


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=name == "Question").first.click()


def start(page, url, id):
    page.goto(url)
    follow(page, "Your questions")
    page.get_by_label("Its topic and name").fill(id)
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text("No faults with these numbers")
    return page.locator("#text")


def type_at(box, place, text):
    expect(box).to_be_visible()  # `press` does not wait, and a page is hidden until its scripts run
    box.press(f"ControlOrMeta+{place}")
    box.page.keyboard.insert_text(text)


def holds(path, *texts):
    return until(lambda: path.exists() and all(t in path.read_text("utf-8") for t in texts))


def solve(paper, *, with_bias=True):
    """Both answers, from the numbers on a printed page."""
    givens = paper[paper.index("An LSTM cell") :].replace("−", "-")
    c, x1, x2, w1, w2, b = map(int, re.findall(r"-?\d+", givens)[:6])
    gate = 1 / (1 + math.exp(-(w1 * x1 + w2 * x2 + (b if with_bias else 0))))
    return f"{gate:.2f},{gate * c:.2f}"


def test_a_question_on_an_lstm_gate_is_written_printed_and_marked(page, served):
    page.goto(served[0])
    press(page, "Start from")
    press(page, "An empty sheet")
    choose_file(page, "Upload a roster", "class.csv", CLASS)
    expect(page.get_by_role("rowheader")).to_have_count(2)
    box = start(page, served[0], "LSTM/forget-gate")
    box.fill(QUESTION)
    expect(page.locator("#lines .fault")).to_have_text('no-bias = { z = "w @ x" }')
    expect(page.locator("#verdict")).to_have_text("1 fault")
    expect(page.locator("#lines div").last).to_be_in_viewport()  # where the caret is
    is_accessible(page)
    follow(page, "mistakes.toml")
    box.fill(MISTAKES)
    follow(page, "Question")
    expect(page.locator("#lines .fault").first).to_contain_text("prompt =")
    follow(page, "macros.toml")
    box.fill(MACROS)
    handout, key = (page.frame_locator(f"#{name}").locator("main") for name in ("handout", "key"))
    expect(key).to_contain_text("left out the bias")
    follow(page, "Question")
    expect(handout).to_contain_text("An LSTM cell")
    first = handout.text_content()
    press(page, "Other numbers")
    expect(handout).not_to_have_text(first)
    press(page, "Check many draws")
    expect(page.locator("#verdict")).to_have_text("No faults in 20 draws")

    press(page, "Add to your sheet")
    expect(page.locator("#totals")).to_contain_text("1 question3 points")
    press(page, "Make a worksheet")
    page.wait_for_url("**/runs/*")
    with pypdfium2.PdfDocument(download(page, "PDF of The whole class")) as pdf:
        texts = [sheet.get_textpage().get_text_bounded() for sheet in pdf]
    ann, bo = (text for text in texts if "An LSTM cell" in text)
    answers = f"id,1a,1b\n00417,{solve(ann)}\n00418,{solve(bo, with_bias=False)}\n"
    page.get_by_role("link", name="Scan or type").click()
    choose_file(page, "Upload responses", "answers.csv", answers.encode())
    expect(page.locator("#marking-title")).to_contain_text("Marked 2 students")
    page.get_by_role("link", name="Next: return").click()
    expect(page.locator("#grades").get_by_role("row", name="Ann Lee")).to_contain_text("3 of 3")
    page.locator(".report").scroll_into_view_if_needed()
    expect(page.frame_locator(".report").locator("body")).to_contain_text("left out the bias")


def test_a_shipped_question_is_changed_and_given_back(page, served):
    page.goto(served[0])
    press(page, "Add questions")
    page.locator('[data-id="masks/padding"] .entry').click()
    page.get_by_role("button", name="Change this question").dblclick()
    box = page.locator("#text")
    type_at(box, "Home", "# Mine\n")
    press(page, "Go back to the shipped question")
    expect(page.locator("section#aside")).to_contain_text("The shipped question is in use")
    is_accessible(page)
    press(page, "Use mine again")
    expect(box).to_have_value(re.compile("^# Mine\n"))


def test_edits_from_elsewhere_are_merged_or_kept(page, served):
    box, path = start(page, served[0], "own/shared"), served[1] / "own/shared.toml"
    first = box.input_value()
    path.write_text(f"{first}# From a program\n", encoding="utf-8")
    expect(box).to_have_value(f"{first}# From a program\n")
    box.press("ControlOrMeta+z")
    expect(box).to_have_value(first)
    until(lambda: path.read_text("utf-8") == first)

    def edit_at_once(place, mine, other):
        page.route("**/edit/**", lambda request: request.abort())
        type_at(box, place, mine)
        expect(page.locator("#saved")).to_have_text("Not saved")
        path.write_text(path.read_text("utf-8") + other, encoding="utf-8")
        page.unroute("**/edit/**")

    edit_at_once("Home", "# Top\n", "# Bottom\n")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert path.read_text("utf-8") == f"# Top\n{first}# Bottom\n"

    edit_at_once("End", "# Mine", "# Theirs")
    press(page, "Use my text")
    expect(page.get_by_text("did not choose is kept in")).to_be_visible()
    holds(path, "# Mine")
    holds(path.with_name("shared.toml.other"), "# Theirs")

    type_at(box, "End", " at the last moment")
    page.reload()
    expect(box).to_have_value(re.compile("# Mine at the last moment$"))
    expect(page.locator("#saved")).to_have_text("Saved")
    holds(path, "at the last moment")


def test_what_is_typed_while_the_server_is_stopped_is_saved_after_its_next_start(page, tmp_path):
    with serving(tmp_path, "--no-browser") as (_, url):
        box = start(page, url, "own/late")
    type_at(box, "End", "# Typed late")
    expect(page.locator("#unsaved")).to_contain_text("quizgen does not answer")
    assert "No faults" not in page.locator("#verdict").text_content()
    later = page.context.new_page()
    page.close()
    with serving(tmp_path, "--no-browser") as (_, url):
        later.goto(url)
        follow(later, "Your questions")
        follow(later, "Bring back unsaved text")
        expect(later.locator("#saved")).to_have_text("Saved")
        holds(tmp_path / "questions/own/late.toml", "# Typed late")
