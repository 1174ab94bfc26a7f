"""The lessons on paper, and the built files that learners are linked to."""

import json
import re
import shutil
from pathlib import Path

import pytest

import quizgen
from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from scripts.make_learners_sample import RECORD, SAMPLE, record

MANUAL = Path(__file__).parents[2] / "docs" / "lessons.md"


def read(path):
    return path.read_text(encoding="utf-8")


def test_the_workbook_has_every_lesson_and_its_key_every_answer(tmp_path):
    """With the manual's own lesson, from a bank that is gone when the run is printed again."""
    (bank := tmp_path / "bank" / "lessons").mkdir(parents=True)
    own = re.search(r"(?s)```markdown\n(.*?)```", read(MANUAL))[1]
    (bank / "hard-attention.md").write_text(own, encoding="utf-8")
    titles = [lesson.title for lesson in Bank([bank.parent]).lessons.values()]
    made = quizgen.make(
        "workbook", bank=[bank.parent], formats=["html"], solutions=False, out=tmp_path / "run"
    )
    handout, key = read(*made.handouts), read(*made.keys)
    assert titles[5] == "Picking one word"
    for text, times in ((handout, 2), (key, 1)):  # the handout starts with a list of them
        assert re.findall(r">Lesson \d+: (.*?)<", text) == titles * times
        assert text.count("<img") == 12
    assert handout.count("A worked example") == handout.count("Guess before you read on") == 13
    why = "The gaps between the scores grow."
    assert (why in handout, why in key) == (False, True)

    shutil.rmtree(bank.parent)
    made.handouts[0].unlink()
    assert read(*quizgen.reprint(made.folder).handouts) == handout


def test_a_scanned_lesson_has_boxes_only_for_its_problems(tmp_path):
    section = {"title": "One", "lesson": "softmax", "questions": ["basics/softmax"]}
    made = quizgen.make(
        sections=[section],
        spares=1,
        scan=True,
        formats=["pdf"],
        engine="typst",
        out=tmp_path / "run",
    )
    (boxes,) = json.loads(read(made.folder / "layout.json"))["layouts"].values()
    assert {box["part"] for box in boxes} == {"1a", "1b", "1c"}
    assert 'lesson = "softmax"' in read(made.folder / "sheet.toml")


def test_a_worked_example_shows_no_answer_of_an_excluded_run(tmp_path):
    def answers(*problems):
        return {(part.label, part.printed) for problem in problems for part in problem.parts}

    settings = {"formats": ["html"], "solutions": False, "seed": "one"}
    exam = quizgen.make(questions=["basics/scale"], versions=2, out=tmp_path / "exam", **settings)
    section = {"lesson": "scaling", "questions": ["basics/long-vectors"]}
    book = quizgen.make(
        sections=[section], exclude=[exam.folder], out=tmp_path / "book", **settings
    )
    lesson = book.run.sheet.sections[0].lesson
    asked = answers(*(version.problems[0] for version in exam.run.versions))
    assert asked.isdisjoint(answers(lesson.worked, lesson.blanked))


def test_a_workbook_s_questions_cannot_be_chosen(tmp_path):
    with pytest.raises(QuizgenError, match="takes its questions from the lessons"):
        quizgen.make("workbook", topics=["masks"], out=tmp_path / "run")


def test_the_learners_sample_is_not_stale():
    assert json.loads(read(RECORD)) == record(), "Run: python -m scripts.make_learners_sample"
    assert (SAMPLE / "practice.html").stat().st_size < 5_000_000
