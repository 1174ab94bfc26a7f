"""One table of typed answers, put to the Python reader and to its twin in Chromium."""

import json
import random
from pathlib import Path

import pytest

from quizgen.answers.compare import matching_cells
from quizgen.answers.kinds import fitting, kind_of, read_answer, written
from quizgen.answers.reading import Unreadable
from quizgen.practice_page.packing import for_script
from quizgen.problem.model import Part

ROOT = Path(__file__).parents[2]
TABLE = json.loads((ROOT / "tests/fixtures/typed_answers.json").read_text(encoding="utf-8"))
PARTS = {
    name: Part(label="a", points=1, answer=0, **{"ask": ""} | fields)
    for name, fields in TABLE["parts"].items()
}
IN_BROWSER = """async ([parts, answers]) => {
  const { fitting, kindOf, readAnswer } = await import("/kinds/table.js");
  return answers.map(([name, typed]) => {
    const part = parts[name];
    const reading = readAnswer(typed, part);
    if (reading.status === "blank") return { blank: true };
    if (reading.status === "unreadable") return { unreadable: reading.reason };
    const { cells = [], letters = [], expression } = reading;
    const kind = kindOf(part);
    const rows = cells.map((row) => row.map((cell) => cell.value).join(" "));
    const boxes = reading.grid && kind.split(typed, part);
    const states = boxes && kind.states(part, boxes.flat(), part.printed);
    const right = kind.matches(reading, part.printed, part);
    return {
      read: expression?.text ?? letters.join(" ") + rows.join("; ").replaceAll("Infinity", "inf"),
      places: cells.flat().map((cell) => cell.places),
      right,
      cells: boxes?.map((row) => row.map(() => states.shift() === "right")) ?? null,
      mistake: (!right && fitting(reading, part)[0]?.mistake) || null,
    };
  });
}"""


def in_python(name, typed):
    part = PARTS[name]
    reading = read_answer(typed, part)
    if reading is None:
        return {"blank": True}
    if isinstance(reading, Unreadable):
        return {"unreadable": reading.reason}
    rows = [" ".join(str(cell.value) for cell in row) for row in reading.cells]
    right = kind_of(part).matches(reading, part.printed, part)
    plain = " ".join(reading.letters) + "; ".join(rows)
    return {
        "read": reading.expression.text if reading.expression else plain,
        "places": [cell.places for row in reading.cells for cell in row],
        "right": right,
        "cells": matching_cells(reading, part.printed, part) if part.kind == "matrix" else None,
        "mistake": next((wrong.mistake for wrong in fitting(reading, part) if not right), None),
    }


@pytest.fixture(scope="module")
def in_chromium(browser):
    def serve(route):
        name = route.request.url.removeprefix("http://practice.test/")
        if name.endswith(".js"):
            route.fulfill(path=ROOT / "templates/practice" / name, content_type="text/javascript")
        else:
            route.fulfill(body="", content_type="text/html")

    page = browser.new_page()
    page.route("**/*", serve)  # every request is answered from disk
    page.goto("http://practice.test/")
    parts = {name: for_script(part) for name, part in PARTS.items()}
    yield lambda answers: page.evaluate(IN_BROWSER, [parts, answers])
    page.close()


def check(case, results):
    for typed, result in zip(case["typed"], results, strict=True):
        if "unreadable" in case:
            assert case["unreadable"] in result.get("unreadable", ""), (typed, result)
        else:
            expected = {"mistake": None} | case
            del expected["part"], expected["typed"]
            assert {key: result.get(key) for key in expected} == expected, (typed, result)


each_case = pytest.mark.parametrize("case", TABLE["cases"], ids=lambda case: case["part"])


@each_case
def test_python_follows_the_table(case):
    check(case, [in_python(case["part"], typed) for typed in case["typed"]])


@each_case
def test_the_practice_page_follows_the_table(case, in_chromium):
    check(case, in_chromium([[case["part"], typed] for typed in case["typed"]]))


def test_both_readers_agree_on_mistyped_answers(in_chromium):
    chance = random.Random(5)
    answers = [[case["part"], typed] for case in TABLE["cases"] for typed in case["typed"]]
    for name, typed in answers * 5:
        at = chance.randint(0, len(typed))
        slip = chance.choice(["", *"0159.,;-+*/^()[]e% \t\nx²π·½?ndA_"])
        answers.append([name, typed[:at] + slip + typed[at + chance.randint(0, 1) :]])
    for (name, typed), result in zip(answers, in_chromium(answers), strict=True):
        assert result == in_python(name, typed), typed


def test_an_answer_is_cut_into_its_boxes_as_it_was_typed():
    part = PARTS["weights"]
    assert written(part, "0,19\t0,81\n1/2\t?\n") == [["0,19", "0,81"], ["1/2", "?"]]
    assert written(part, "0.19") == [["0.19"]]
    assert written(PARTS["order"], "cadb") == [["C", "A", "D", "B"]]


@pytest.mark.parametrize("typed", ["1 " * 6000, "(" * 4000 + ")" * 4000], ids=["long", "deep"])
def test_an_answer_past_the_limits_is_unreadable(typed):
    assert "This is too" in read_answer(typed, PARTS["square"]).reason


@pytest.mark.parametrize(
    ("typed", "letters"), [("yes", ("B",)), ("No, never", ("A",)), ("No", None), ("2", None)]
)
def test_an_option_may_be_given_in_its_own_words(typed, letters):
    texts = zip("ABC", ["No, never.", "Yes", "$2$"], strict=True)
    options = [{"letter": letter, "text": text, "why": ""} for letter, text in texts]
    part = Part(label="a", kind="choice", points=1, ask="", answer=["B"], options=options)
    assert getattr(read_answer(typed, part), "letters", None) == letters


@pytest.mark.parametrize(
    ("texts", "typed", "letters"),
    [
        (["*a*", "the first *red*", "*fox*"], "fox", ("C",)),
        (["*a*", "the first *red*", "*fox*"], "The first red", ("B",)),
        (["*fox*", "*red*", "*a*"], "a", None),
        (["*fox*", "*red*", "*a*"], "A", ("A",)),
        (["`0`", "`1`", "`2`"], "2", ("C",)),
        (["`s * mask`", "`s + mask`", "`s`"], "s * mask", ("A",)),
    ],
)
def test_an_options_words_need_no_markdown(texts, typed, letters):
    options = [{"letter": "ABC"[at], "text": text, "why": ""} for at, text in enumerate(texts)]
    part = Part(label="a", kind="choice", points=1, ask="", answer=["B"], options=options)
    assert getattr(read_answer(typed, part), "letters", None) == letters
