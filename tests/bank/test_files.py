import os

import pytest

from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from tests.own_questions import WEIGHTS, edited, problem


def bank_with(tmp_path, data, name="own/test.toml"):
    path = tmp_path / "bank" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return Bank([tmp_path / "bank"])


CHOICE = """
[[parts]]
ask = "Which?"
options = [
  { text = "One", right = true },  # a comment, with = and [
  { text = "Two", wy = "No." },
]
"""

SLIPS = [
    ("title =", "titel =", 1, 'Did you mean "title"'),
    ('title = "Weights"\n', "", 1, '"title" is missing'),
    ('"Weights"', "Weights", 1, "straight quotes"),
    ('"Weights"', "“Weights”", 1, "straight quotes"),
    ('"Weights"', '"Weights"\nlevel = "hard"', 2, "'intro', 'core' or 'advanced'"),
    ('"Weights"', '"Weights"\nminutes = -1', 2, "greater than 0"),
    ('["max(weights) < 0.9"]', '"max(weights) < 0.9"', 2, "square brackets"),
    ("{{ v }}", "{{ weights }}", 3, "a step, so the handout would give it away"),
    ("{{ v }}$", "{{ v }}", 3, "never closed"),
    ("integers(1, 9", "integer(1, 9", 7, 'Did you mean "integers"'),
    ('"exp(s)"', '"exp(weights)"', 10, "not defined until later"),
    ('"exp(s)"', '"exp(integers(1, 2))"', 10, r"only under \[given\]"),
    ('"exp(s)"', '"engine_softmax(s)"', 10, 'only in "verify"'),
    ('"powers / sum', '"power / sum', 11, 'step "weights" uses "power".*Did you mean "powers"'),
    ("output =", "v =", 12, "already the name"),
    ("exp(s)", "ln(s)", 10, 'natural logarithm is "log"'),
    ("no-normalise =", "no-normalize =", 15, 'Did you mean "no-normalise"'),
    ("{ weights =", "{ weight =", 15, 'Did you mean "weights"'),
    ("Find the weights.", r"Find $\sqrt{2}$.", 18, "single quotes"),
    ("Find the weights.", r"Find $\frac{1}{2}$.", 18, r"\\frac stands in double quotes"),
    ("Find the weights.", r"Find $2 \times 2$.", 18, "single quotes"),
    ("engine_softmax(s)", "weights", 20, "uses the answer that it should check"),
    ("solution =", "solutions =", 21, 'Did you mean "solution"'),
    ('answer = "output"', 'answer = "output"\nminutes = 3', 26, "belongs at the top"),
    ('answer = "output"', 'answer = "outptu"', 25, 'Did you mean "output"'),
    ('answer = "output"', "", 23, 'just one of "answer"'),
    ('answer = "output"\n', f'answer = "output"\n{CHOICE}', 31, 'Did you mean "why"'),
]


@pytest.mark.parametrize(("old", "new", "line", "fix"), SLIPS, ids=[slip[1][:30] for slip in SLIPS])
def test_a_slip_is_told_with_file_line_and_fix(tmp_path, old, new, line, fix):
    with pytest.raises(QuizgenError, match=rf"test\.toml, line {line}: .*{fix}"):
        bank_with(tmp_path, edited(old, new)).question("own/test")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('shape=3)"\n\n', 'shape=4)"\n\n', 'line 12: step "output" has shapes that do not fit'),
        ("< 0.9", "< 0.1", r"line 2: No draw was found.*max\(weights\) < 0.1"),
        ("max(weights) < 0.9", "weights < 0.9", "line 2.*must be true or false"),
        ("weights @ v", "log(-weights) @ v", 'line 12: step "output" is not a number'),
        ("integers(1, 9, shape=3)", "exp(sum(sin(arange(30)))) * [1, 2, 3]", "line 3.*Round it"),
        ('answer = "output"', 'answer = "output"\nexact = true', "line 12.*asked for exactly"),
    ],
)
def test_a_slip_that_shows_only_in_a_draw_is_told_with_its_line_and_seed(old, new, says):
    with pytest.raises(QuizgenError, match=f"{says}.*own/test, seed 1"):
        problem(edited(old, new))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_notepad_loads(tmp_path, encoding):
    text = edited("Weights", "Größe")
    question = bank_with(tmp_path, text.replace("\n", "\r\n").encode(encoding)).question("own/test")
    assert (question.title, question.text) == ("Größe", text)


def test_a_teachers_question_takes_the_place_of_a_shipped_one_of_that_name(tmp_path):
    bank = bank_with(tmp_path, WEIGHTS, "attention/one-head.toml")
    assert bank.question("attention/one-head").title == "Weights"


def test_a_teachers_topic_and_mistakes_join_the_shipped_ones(tmp_path):
    bank_with(tmp_path, edited("no-normalise", "mine"))
    bank_with(tmp_path, '[mine]\ndid = "slipped."\nnext = "Check."', "mistakes.toml")
    bank = bank_with(
        tmp_path, '+++\ntitle = "Mine"\n+++\n# Recap\nShort.\n# Notes\nLong.', "own/notes.md"
    )
    assert bank.question("own/test").mistake_ids == ["mine"]
    assert (bank.topics["own"].recap, bank.topics["own"].notes) == ("Short.", "Long.")
    assert list(bank.topics)[-1] == "own"


def test_a_question_outside_a_topic_is_not_passed_over(tmp_path):
    with pytest.raises(QuizgenError, match="outside any topic"):
        bank_with(tmp_path, WEIGHTS, "test.toml")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
@pytest.mark.parametrize("name", ["own/link.toml", "own/notes.md", "mistakes.toml"])
def test_a_link_out_of_the_bank_is_not_followed(tmp_path, name):
    (tmp_path / "private").write_text("private words")
    bank_with(tmp_path, WEIGHTS)
    (tmp_path / "bank" / name).symlink_to(tmp_path / "private")
    with pytest.raises(QuizgenError, match="leads out of its bank"):
        Bank([tmp_path / "bank"]).questions()


@pytest.mark.parametrize(
    ("text", "says"),
    [("#" * 300_000, "larger than the limit"), ("a = " + "[" * 5000 + "]" * 5000, "nested more")],
    ids=["size", "nesting"],
)
def test_a_file_past_the_limits_is_refused(tmp_path, text, says):
    with pytest.raises(QuizgenError, match=says):
        bank_with(tmp_path, text).question("own/test")


def test_notes_may_have_stray_spaces(tmp_path):
    bank_with(tmp_path, WEIGHTS)
    notes = '+++ \ntitle = "Mine" \n+++\t\n#\xa0Recap: \nShort.\n# Notes\t\n##\xa0More\n'
    topic = bank_with(tmp_path, notes, "own/notes.md").topics["own"]
    assert (topic.title, topic.recap, topic.notes) == ("Mine", "Short.", "## More")


def test_a_bank_that_is_opened_again_sees_each_edit(tmp_path):
    (tmp_path / "own").mkdir()
    for word in ("one", "two"):
        files = {
            "macros.toml": f"word = '{word}'",
            "mistakes.toml": "[slip]\ndid = '$\\word$.'\nnext = 'Try.'",
            "own/notes.md": "$\\word$",
            "own/q.toml": "title = 'T'\n[[parts]]\nask = '$\\word$'\nmodel = 'M'\ncredit = 'C'",
        }
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        bank = Bank([tmp_path])
        assert bank.question("own/q").parts[0].ask.pieces == (f"${word}$",)
        assert (bank.topics["own"].notes, bank.mistakes["slip"].did) == (f"${word}$", f"${word}$.")
