"""A term's mishaps, met in a real browser, end in grades that were worked out by hand."""

import csv
import io

import pytest
from playwright.sync_api import expect

from quizgen.jobs.make import make
from tests.web.controls import Gate, choose_file, download, is_accessible, press
from tests.web.teacher import serving, write_bank

DOUBLE = """
title = "Add, then double"
calculator = false
prompt = "Let $a = {{ a }}$ and $b = {{ b }}$."
given = { a = "integers(10, 99)", b = "integers(10, 99)" }
steps = { total = "a + b", twice = "2 * total" }
parts = [
  { ask = "Find $a + b$.", answer = "total", exact = true, points = 2 },
  { ask = "Double it.", answer = "twice", exact = true, points = 2 },
]
"""
# The key: 1a is 42 and 1b is 84, for 2 points each; 2 is open, for 3; and 3 is 300, for 2.
QUESTIONS = [
    {"id": "own/double", "set": {"a": "20", "b": "22"}},
    "own/why",
    {"id": "own/sum", "set": {"a": "100", "b": "200"}},
]
CLASS = "id,name,section\n1,Ann Lee,Tue\n2,Bo Chen,Tue\n3,Cy Roy,Thu\n4,Di Fox,Thu\n5,Ed Ito,Thu\n"
BY_HAND = {
    "Ann Lee": 2 + 2 + 2.5 + 2 + 1,  # the last is a bonus
    "Bo Chen": 0 + 2 + 0.5 + 2,  # 1b follows from his slip, and 301 is accepted
    "Cy Roy": 2 + 2 + 3 + 2,
    "Di Fox": 0,
    "Ed Ito": 2 + 0 + 1 + 2,
}


@pytest.fixture
def url(tmp_path):
    bank = write_bank(tmp_path / "bank")
    (bank / "own" / "double.toml").write_text(DOUBLE, encoding="utf-8")
    (tmp_path / "class.csv").write_text(CLASS, encoding="utf-8")
    settings = {"title": "Midterm", "versions": 1, "formats": ["html"], "bank": [bank]}
    make(questions=QUESTIONS, roster=tmp_path / "class.csv", out=tmp_path / "out/exam", **settings)
    with serving(tmp_path / "out", "--no-browser") as (_, url):
        yield url


def test_mishaps_end_in_the_grades_worked_out_by_hand(page, url):
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(url)
    page.get_by_role("link", name="Your runs").click()
    page.get_by_role("link", name="Midterm").click()
    page.get_by_label("Your name").fill("Lee")

    answers_come_in_pieces(page)
    two_people_mark(page)
    a_part_is_regraded(page)
    the_absent_are_dealt_with(page)
    an_appeal_is_answered(page)

    rows = list(csv.DictReader(io.StringIO(grades(page).decode("utf-8-sig"))))
    assert {row["name"]: float(row["score"]) for row in rows} == BY_HAND
    expect(page.locator("#steps .now")).to_contain_text("Return5 marked")
    is_accessible(page)
    assert faults == []


def go(page, step):
    page.locator(f"#steps [data-step={step}]").click()
    expect(page.locator(f"section#{step}")).to_be_visible()
    expect(page.locator("[data-catch-up]")).to_have_count(0)


def job(page, start):
    """Do what starts a job, and wait for the page that shows its result."""
    before = page.url
    start()
    page.wait_for_url(lambda now: "done=" in now and now.split("#")[0] != before.split("#")[0])


def upload(page, name, text):
    go(page, "scan")
    job(page, lambda: choose_file(page, "Upload responses", name, text.encode()))


def grades(page):
    go(page, "return")
    return download(page, "CSV of Grades every part")


def give(page, box, text):
    page.get_by_role("textbox", name=box).fill(text)
    page.keyboard.press("Enter")


def line(page, id, part):
    return page.locator(f".answer[data-id='{id}'][data-part='{part}']")


def answers_come_in_pieces(page):
    upload(page, "question-1.csv", "id,1a,1b\n1,42,84\n2,4l,82\n")
    upload(page, "the-rest.csv", "id,2,3\n1,To count,300\n2,<b>No</b> idea,301\n")
    upload(page, "late.csv", "id,1a,1b,2,3\n3,42,84,Because,301\n")
    expect(page.locator("#marking")).to_contain_text("Marked 3 students; 2 missing")

    wrong = grades(page)
    go(page, "scan")
    choose_file(page, "Upload responses", "grades.csv", wrong)
    expect(page.get_by_role("alert")).to_contain_text("grades.csv")

    upload(page, "last-year.csv", "id,3\n1,299\n")
    expect(page.locator("#marking")).to_contain_text('"299" from last-year.csv counts')
    go(page, "scan")
    is_accessible(page)
    job(page, lambda: press(page, "Remove last-year.csv"))
    go(page, "review")
    expect(page.locator("#marking")).not_to_contain_text("last-year.csv")


def two_people_mark(page):
    page.get_by_text("Share the marking").click()
    older = download(page, "by-hand.csv")
    page.get_by_role("link", name="Mark 3 answers to 2 Why add?").click()
    expect(page.frame_locator(".key iframe").locator("main")).to_contain_text("Any reason.")
    expect(line(page, 2, "2")).to_contain_text("<b>No</b> idea")
    give(page, "Points, of 3 for Ann Lee", "2,5")
    page.keyboard.type("5\n")  # Bo's box has the focus
    expect(line(page, 2, "2")).to_contain_text("Not saved.")
    box = page.get_by_label("Points, of 3 for Bo Chen")
    box.fill("0,5")
    box.hover()
    page.mouse.wheel(0, 200)
    page.keyboard.press("Tab")
    expect(line(page, 2, "2").locator(".score")).to_have_text("0.5 of 3")
    is_accessible(page)
    page.get_by_label("Comment for Bo Chen").fill("Give a reason.")
    page.get_by_role("link", name="Done").last.click()  # without leaving the box first

    expect(page.locator("#marking")).to_contain_text("3 answers still need")
    for name, data in (("sam.csv", b"id;part;points\n3;2;3\n"), ("by-hand.csv", older)):
        page.get_by_text("Share the marking").click()
        page.get_by_label("Who filled it in").fill("Sam")
        job(page, lambda n=name, d=data: choose_file(page, "Upload a points file", n, d))
    expect(page.locator("#marking")).to_contain_text("2 answers still need")

    page.get_by_role("link", name="Mark 1 answer to 1a").click()
    page.get_by_text("Retype the answer").click()
    give(page, "What is really on the paper for Bo Chen", "41")
    expect(line(page, 2, "1a").locator(".score")).to_have_text("0 of 2")
    page.go_back()
    expect(page.locator("#marking")).to_contain_text("Every total is complete.")


def a_part_is_regraded(page):
    def effects():
        return page.locator("#effects tbody tr")

    page.get_by_role("link", name="Regrade 3 A sum").click()
    page.get_by_label("Drop it").check()
    press(page, "Show who gains")
    expect(effects().first).to_have_text("Ann Lee8.5 of 96.5 of 7")
    is_accessible(page)
    job(page, page.get_by_role("button", name="Regrade").dblclick)
    page.get_by_role("link", name="Undo… 3 is dropped.").click()
    expect(effects().first).to_have_text("Ann Lee6.5 of 78.5 of 9")
    job(page, lambda: press(page, "Undo it"))

    page.get_by_role("link", name="Regrade 3 A sum").click()
    page.get_by_label("Accept another answer").check()
    page.get_by_label("The answer, as it is typed").fill("301")
    page.get_by_label("Why").fill("A smudge on the paper")
    press(page, "Show who gains")
    expect(effects()).to_have_text(["Bo Chen2.5 of 94.5 of 9", "Cy Roy7 of 99 of 9"])
    job(page, lambda: press(page, "Regrade"))


def the_absent_are_dealt_with(page):
    page.get_by_role("link", name="2 missing", exact=True).click()
    job(page, lambda: press(page, "Blank paper: give 0 to Di Fox"))
    page.get_by_role("link", name="add a make-up paper").click()
    page.get_by_role("group", name="Who sits").get_by_label("Ed Ito").check()
    job(page, lambda: press(page, "Make the make-up paper"))
    expect(page.locator("#papers")).to_contain_text("is the make-up paper, for 1 student")
    upload(page, "make-up.csv", "id,1a,1b,2,3\n5,42,80,For a total,300\n")
    page.get_by_role("link", name="Mark 1 answer to 2").click()
    give(page, "Points, of 3 for Ed Ito", "1")
    page.keyboard.press("Enter")  # the last answer leads to Done
    expect(page.locator("#marking")).to_contain_text("Marked 5 students.")


def an_appeal_is_answered(page):
    go(page, "return")
    page.locator("#grades").get_by_role("link", name="Ann Lee").click()
    expect(page.locator("#history")).to_contain_text("LeeGave 2.5 points")
    give(page, "Bonus for Ann Lee, 3", "1")
    expect(page.locator("#total")).to_have_text("9.5 of 9")
    expect(page.locator("#history")).to_contain_text("Gave a bonus of 1")
    is_accessible(page)
    go(page, "return")
    page.locator("#grades").get_by_role("link", name="Cy Roy").click()
    expect(page.locator("#history")).to_contain_text("SamGave 3 points (in sam.csv)")
    expect(page.locator("#history")).to_contain_text("A smudge on the paper")
    page.go_back()
    page.locator("#grades").get_by_role("link", name="Bo Chen").click()
    expect(page.get_by_label("Comment for Bo Chen, 2")).to_have_value("Give a reason.")


def test_nothing_can_be_typed_before_the_script_that_saves_it_has_come(page, url):
    page.goto(url)
    page.get_by_role("link", name="Your runs").click()
    page.get_by_role("link", name="Midterm").click()
    upload(page, "ann.csv", "id,1a,1b,2,3\n1,42,84,-,300\n")
    go(page, "return")
    gate = Gate(page, "answers.js")
    page.locator("#grades").get_by_role("link", name="Ann Lee").click()
    gate.wait()
    bonus = line(page, 1, 3).locator("[name=bonus]")
    bonus.wait_for(state="attached")
    assert not bonus.is_visible()
    gate.open()
    give(page, "Bonus for Ann Lee, 3", "1")
    expect(page.locator("#total")).to_have_text("7 of 9")
