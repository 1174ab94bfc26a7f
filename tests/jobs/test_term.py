"""One run after another: no repeats, resits, and making a run again."""

import shutil
from itertools import combinations

import pytest

import quizgen

SHIFT, WHY = "softmax/shift-invariance", "scaling/why-scale"
PAIR = """
title = "A pair"
prompt = "Take {{ x }}."
[given]
x = "[integers(1, 4), integers(1, 4)]"
[steps]
gap = "10 * x[0] + x[1]"
[[parts]]
ask = "Ten times the first, plus the second?"
answer = "gap"
exact = true
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "course/bank/own").mkdir(parents=True)
    (tmp_path / "course/bank/own/pair.toml").write_text(PAIR)
    (tmp_path / "course/class.csv").write_text(
        "id,name\n" + "".join(f"{n},Student {n}\n" for n in range(1, 7))
    )
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"


def make(out, recipe=None, **settings):
    return quizgen.make(recipe, out=out, formats=["html"], solutions=False, **settings)


def pairs(made):
    return [version.problems[0].given["x"] for version in made.run.versions]


def test_four_weeks_of_homework_share_no_question(home):
    weeks = []
    for week in range(4):
        made = make(f"week{week}", "homework", exclude=[f"week{n}" for n in range(week)])
        assert made.warnings == ()
        weeks.append(set(made.run.questions))
    assert [a & b for a, b in combinations(weeks, 2)] == [set()] * 6


def test_where_too_few_are_left_it_says_so_and_changes_the_numbers(home):
    settings = {"bank": "bank", "topics": ["own"], "count": 1, "seed": "same"}
    first, second = make("a", **settings), make("b", **settings, exclude="a")
    assert sorted(pairs(first)[0]) != sorted(pairs(second)[0])
    assert second.warnings == (
        "These questions were in an earlier run, and come again with new numbers, because the "
        'recipe names them or too few others are left: "A pair" (own/pair).',
    )
    assert pairs(make("c", "b/sheet.toml")) == pairs(second)


def test_a_resit_has_the_same_topics_and_points_and_other_concepts_and_numbers(home):
    questions = [{"id": "own/pair", "points": 4}, WHY]
    first = make("exam", bank="bank", questions=questions, versions=3, kind="exam", course="ML 1")
    resit = make("resit", resit="exam")
    old, new = first.run.versions[0].problems, resit.run.versions[0].problems
    assert [(p.topic, p.points, p.level) for p in new] == [
        (p.topic, p.points, p.level) for p in old
    ]
    assert new[1].question != WHY
    assert not new[1].given
    assert len({tuple(sorted(x)) for x in pairs(first) + pairs(resit)}) == 6
    assert (resit.run.sheet.course, resit.run.sheet.kind) == ("ML 1", "exam")
    assert (resit.run.seed != first.run.seed, resit.warnings) == (True, ())
    assert make("again", "resit/sheet.toml").run.versions == resit.run.versions


def test_no_version_has_another_s_numbers_in_a_new_order_unless_a_stored_recipe_had(home):
    seeds, settings = "12345678", {"bank": "bank", "questions": ["own/pair"], "versions": 5}

    def sets(made):
        return len({tuple(sorted(x)) for x in pairs(made)})

    assert {sets(make(f"new{seed}", seed=seed, **settings)) for seed in seeds} == {5}
    for seed in seeds:
        (home / f"{seed}.toml").write_text(f'format = 1\nseed = "{seed}"\n')
    assert min(sets(make(f"old{seed}", f"{seed}.toml", **settings)) for seed in seeds) < 5


def test_a_recipe_that_is_dealt_or_drawn_differently_is_warned_of(home):
    make("exam", questions=[SHIFT], roster="class.csv", versions=2)
    assert make("same", "exam/sheet.toml").warnings == ()
    (dealt,) = make("three", "exam/sheet.toml", versions=3).warnings
    assert "4 students got another version (3, 4, 5, 6)" in dealt
    assert "quizgen makeup" in dealt
    (drawn,) = make("other", "exam", seed="other").warnings
    assert "other problems than the run whose recipe it uses, in version A, B" in drawn


def test_a_run_can_be_moved_with_its_bank_or_without(home, tmp_path, monkeypatch):
    first = make("runs/quiz", bank="bank", questions=["own/pair"])
    monkeypatch.chdir(tmp_path)
    home.rename("moved")
    together = make("a", "moved/runs/quiz/sheet.toml")
    assert (together.run.versions, together.warnings) == (first.run.versions, ())
    shutil.rmtree("moved/bank")
    alone = make("b", "moved/runs/quiz/sheet.toml")
    assert alone.run.versions == first.run.versions
    assert "is not there, so the questions were taken from run.json" in alone.warnings[0]


def test_force_moves_a_marked_run_aside_whole(home):
    first = make("quiz", questions=[WHY], roster="class.csv", versions=1)
    key = first.run.versions[0].problems[0].parts[0].printed
    (home / "quiz/responses.csv").write_text(f"id,1\n1,{key}\n")
    before = quizgen.mark("quiz", "quiz/responses.csv").marks.as_data()
    files = {p.relative_to(home / "quiz"): p.read_bytes() for p in home.glob("quiz/**/*.*")}

    second = make("quiz", questions=[SHIFT], roster="class.csv", versions=1, force=True)
    assert str(home / "quiz-replaced") in second.notes[-1]
    assert {name: (home / "quiz-replaced" / name).read_bytes() for name in files} == files
    assert not list(home.glob("quiz/mark*"))
    again = quizgen.mark("quiz-replaced", "quiz-replaced/responses.csv").marks.as_data()
    assert again["students"] == before["students"]


def test_two_makes_at_once_get_two_folders(home):
    inner = []

    def meanwhile(done, total):
        if not inner:
            inner.append(make(None, questions=[WHY], title="Quiz"))

    outer = make(None, questions=[WHY], title="Quiz", progress=meanwhile)
    assert inner[0].folder.name == f"{outer.folder.name}-2"
    assert sorted(outer.folder.parent.iterdir()) == [outer.folder, inner[0].folder]
