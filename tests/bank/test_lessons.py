"""Lessons' files, and the promise that the shipped ones explain each word before they use it."""

import re

import pytest

from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from quizgen.jobs.practice import practice
from quizgen.problem.draw import DrawKey, draw
from quizgen.sheet.choose import choose
from quizgen.sheet.recipe import Recipe

BANK = Bank()
# The bank's other questions use these. No lesson explains them.
JARGON = ["encoder", "decoder", "variance", "gradient", "layer", "feature", "projection", "width"]
JARGON += ["sequence", "training", "parameter", "normalise", "attend", "LayerNorm", "embedding "]
SOUND = """+++
title = "Mine"
order = 2.5
picture = "softmax"
example = "basics/softmax"
blanks = ["c"]
problems = [
  "basics/softmax",
]
[guess]
ask = "Which?"
options = [{ text = "This", right = true }, { text = "That" }]
why = "Because."
+++
Some words.

More words, with $x$.
"""


def all_that_is_read(lesson):
    texts = [text for _, text in lesson.passages]
    for question in map(BANK.question, {lesson.example, *lesson.problems}):
        problem = draw(question, DrawKey("1"))
        texts += problem.title, problem.prompt
        for part in problem.parts:
            texts += part.ask, part.hint, part.solution, *part.prompts
            texts += (text for option in part.options for text in (option.text, option.why))
        texts += (
            f"{BANK.mistakes[id].did} {BANK.mistakes[id].next}" for id in question.mistake_ids
        )
    return " ".join(texts)


def uses(text, word):
    return bool(re.search(rf"(?<![a-z]){re.escape(word.strip('$'))}", text, re.IGNORECASE))


def test_twelve_lessons_have_every_piece():
    assert len({lesson.picture for lesson in BANK.lessons.values()}) == 12
    for lesson in BANK.lessons.values():
        assert all([lesson.guess, lesson.after, lesson.summary, lesson.words]), lesson.file
        assert len(lesson.blanks) < len(BANK.question(lesson.example).parts), lesson.file
    set_ = {id for lesson in BANK.lessons.values() for id in lesson.problems}
    assert set_ == set(BANK.ids(["basics"]))


def test_no_word_comes_before_the_lesson_that_explains_it():
    lessons = list(BANK.lessons.values())
    early = []
    for at, lesson in enumerate(lessons):
        text = all_that_is_read(lesson).replace("blocked", "")
        assert [word for word in lesson.words if not uses(lesson.before + lesson.after, word)] == []
        later = [word for each in lessons[at + 1 :] for word in each.words]
        early += [(lesson.title, word) for word in (*later, *JARGON) if uses(text, word)]
    assert early == []


def test_a_sheet_takes_the_lessons_questions_only_when_asked_to():
    def topics(**settings):
        recipe = choose(Recipe().changed(seed="1", count=20, level="intro", **settings), BANK)
        return {pick.id.partition("/")[0] for pick in recipe.picks}

    assert "basics" not in topics()
    assert topics(topics=["basics"]) == {"basics"}


def bank_with(folder, text):
    (folder / "lessons").mkdir()
    (folder / "lessons" / "mine.md").write_text(text, encoding="utf-8")
    return folder


def test_a_teacher_s_lesson_takes_its_place_with_its_own_picture(tmp_path):
    bank_with(tmp_path, f"{SOUND}\n# After the picture\n![A dot](dot.svg)\n")
    (tmp_path / "lessons" / "dot.svg").write_text('<svg viewBox="0 0 9 9"/>', encoding="utf-8")
    lessons = Bank([tmp_path]).lessons
    assert list(lessons)[1:4] == ["softmax", "mine", "weighted-average"]
    (name,) = lessons["mine"].pictures
    assert lessons["mine"].after.strip() == f"![A dot](picture:{name})"


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("order", "ordre", 3, 'Did you mean "order"'),
        ('"softmax"', '"softmx"', 4, 'Did you mean "softmax"'),
        ('= "basics/softmax"', '= "basics/three-roles"', 5, "draws no numbers"),
        ('["c"]', '["d"]', 6, "It has a, b, c"),
        ('"basics/softmax",', '"basics/softmux",', 8, 'Did you mean "basics/softmax"'),
        (", right = true", "", 10, "exactly one option"),
        ('"Because."', r"'$\nosuch$'", 13, "nosuch"),
        ("$x$", "$x", 17, "never closed"),
        ("$x$", r"$\nosuch$", 17, "nosuch"),
        ("$x$", "{{ 1 }}", 17, "only a question"),
        ("$x$", "![A cat](cat.png)", 17, "is missing"),
        ("Some words.\n\nMore words, with $x$.", "", 14, "write the explanation"),
    ],
)
def test_an_error_names_the_file_and_the_line(tmp_path, old, new, line, said):
    bank = bank_with(tmp_path, SOUND.replace(old, new, 1))
    with pytest.raises(QuizgenError, match=rf"mine\.md, line {line}\b.*{said}"):
        practice(questions=["basics/softmax"], bank=[bank], variants=1, out=tmp_path / "p.html")
