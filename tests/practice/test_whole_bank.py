"""Every shipped question, on a phone. Expected answers come from the problems, not the page."""

import pytest

from quizgen.bank.folders import Bank
from quizgen.jobs.practice import draw_variants, practice
from tests.practice.student import PHONE, student_at

BANK = Bank()

# One round trip for each question: real events, but without the wait that each click costs.
ANSWER_ALL = """(rounds) => rounds.map((answers) =>
  [...document.querySelectorAll("form.task")].map((form, at) => {
    const entries = answers[at].replaceAll(";", "").split(" ");
    const boxes = [...form.querySelectorAll("input, textarea, select")];
    boxes.forEach((box, index) => {
      if (box.name === "option") box.checked = entries.includes(box.value);
      else if (box.type === "checkbox") box.checked = entries[index] === "1";
      else box.value = boxes.length > 1 ? entries[index] : answers[at] || "Because.";
    });
    boxes[0].dispatchEvent(new Event("input", { bubbles: true }));
    return form;  // a diagnosis weighs the other parts, so all are filled in first
  }).map((form) => {
    form.querySelector("[data-slot=check]").click();
    const named = [...form.querySelectorAll("[data-mistake]")];
    return {
      state: form.querySelector(".verdict").dataset.state,
      named: named.filter((each) => each.querySelector("a[href]")).map((m) => m.dataset.mistake),
    };
  }))"""
HIDDEN_BOXES = """() => [...document.querySelectorAll(".cells")].filter(
  (grid) => grid.scrollWidth > grid.clientWidth + 1).length"""
OPEN_HELP = """() => {
  for (const help of document.querySelectorAll("[data-slot=help]")) help.click(), help.click();
}"""


def check_answers(student, question, problem):
    keys = [part.printed for part in problem.parts]
    # A mistake is made through the whole problem, and each wrong answer is also given alone.
    whole = {
        mistake: [
            next((w.printed for w in part.wrong if w.mistake == mistake), part.printed)
            for part in problem.parts
        ]
        for mistake in question.mistake_ids
    }
    alone = [
        (wrong.mistake, [*keys[:at], wrong.printed, *keys[at + 1 :]])
        for at, part in enumerate(problem.parts)
        for wrong in part.wrong
        if wrong.mistake not in question.mistakes
    ]
    rounds = [(None, keys), *whole.items(), *alone]
    results = student.page.evaluate(ANSWER_ALL, [answers for _, answers in rounds])
    for (mistake, answers), shown in zip(rounds, results, strict=True):
        for part, given, result in zip(problem.parts, answers, shown, strict=True):
            where = (question.id, part.label, mistake, given)
            if given == part.printed:
                state = "self" if part.kind == "open" else "right"
                assert result == {"state": state, "named": []}, where
            else:
                assert result["state"] == "wrong", where
                assert mistake in result["named"], where


@pytest.mark.parametrize("topic", BANK.topics)
def test_every_key_is_accepted_and_every_mistake_named(topic, browser, tmp_path):
    made = practice(topics=[topic], seed="whole", variants=1, out=tmp_path / "page.html")
    assert sorted(made.variants) == BANK.ids([topic])
    with student_at(browser, made.path, **PHONE) as student:
        for question in BANK.questions([topic]):
            student.visit("question", question.id)
            check_answers(student, question, *draw_variants(question, "whole", 1))
            student.page.evaluate(OPEN_HELP)
            assert student.overflow() == 0, question.id
            assert student.page.evaluate(HIDDEN_BOXES) == 0, question.id
            # All questions share their colours, which test_access.py measures.
            assert student.violations(contrast=False) == [], question.id
        for screen in ("notes", "topic"):
            student.visit(screen, topic)
            assert student.title() == BANK.topics[topic].title
            assert (student.overflow(), student.violations(contrast=False)) == (0, [])


def test_a_long_row_of_boxes_stays_on_a_phone_s_screen(browser, tmp_path):
    made = practice(questions=["masks/cached-keys"], seed="s", variants=1, out=tmp_path / "p.html")
    with student_at(browser, made.path, **PHONE) as student:
        student.visit("question", "masks/cached-keys")
        assert (len(student.entries(1)), student.overflow()) == (8, 0)
        assert student.page.evaluate(HIDDEN_BOXES) == 0
