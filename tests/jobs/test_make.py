import json
import os
import re
import subprocess
import sys

import numpy as np
import pikepdf
import pypdfium2
import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.printing.publish import publish
from quizgen.problem.model import cells
from tests.own_questions import WEIGHTS

HEAD = "attention/one-head"
SEED = "seed-that-must-not-leak"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return quizgen.make(seed=SEED, out=tmp_path_factory.mktemp("default") / "run")


def quick(out, **settings):
    return quizgen.make(**{"questions": [HEAD], "formats": ["html"], "out": out, **settings})


def pdf_text(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return "\n".join(page.get_textpage().get_text_bounded() for page in pdf)


def everything_in(path):
    """A file's text, markup and metadata, with a PDF's streams unpacked."""
    if path.suffix != ".pdf":
        return re.sub(r"base64,[\w+/=]+", "", path.read_text("utf-8"))
    with pikepdf.open(path) as pdf:
        streams = [o.read_bytes() for o in pdf.objects if isinstance(o, pikepdf.Stream)]
        return "\n".join([pdf_text(path), *map(repr, pdf.objects), *map(repr, streams)])


def test_the_default_run_has_its_six_files_its_recipe_and_its_record(made):
    files = {
        p.relative_to(made.folder).as_posix() for p in made.folder.rglob("[!.]*") if p.is_file()
    }
    assert files == {
        *("handouts/handout-A.pdf", "handouts/handout-A.html", "keys/key-A.pdf", "keys/key-A.html"),
        *("solutions/solutions-A.pdf", "solutions/solutions-A.html", "sheet.toml", "run.json"),
    }
    assert made.warnings == ()
    record = json.loads((made.folder / "run.json").read_text("utf-8"))
    assert (record["format"], record["seed"], record["students"]) == (1, SEED, [])
    (version,) = record["versions"]
    assert re.fullmatch(r"\w{4}-\w{4}", version["code"])
    listed = {*version["handouts"], *version["keys"], *version["solutions"]}
    assert listed == files - {"sheet.toml", "run.json"}


def test_no_handout_holds_the_seed(made):
    for path in made.handouts:
        assert made.run.versions[0].code in everything_in(path)
        assert SEED not in everything_in(path)


def test_no_handout_prints_an_answer_that_the_key_prints(made):
    (problem,) = (p for p in made.run.versions[0].problems if p.question == HEAD)
    rows = [r"\s+".join(row) for part in problem.parts[1:] for row in cells(part.printed)]
    key, handout = (
        pdf_text(made.folder / name) for name in ("keys/key-A.pdf", "handouts/handout-A.pdf")
    )
    assert all(re.search(row, key) for row in rows)
    assert not any(re.search(row, handout) for row in rows)


def test_handouts_do_not_depend_on_the_answers_or_the_seed(made, tmp_path):
    """With other answers the handouts are the same bytes, so they can hold none of them."""

    def other_part(part):
        secret = {
            "solution": "Other.",
            "hint": "Other.",
            "credit": "Other.",
            "exact_form": "",
            "wrong": (),
        }
        if part.kind == "choice":
            letter = "A" if part.printed != "A" else "B"
            options = tuple(option.model_copy(update={"why": "Other."}) for option in part.options)
            return part.model_copy(
                update=secret | {"answer": [letter], "printed": letter, "options": options}
            )
        printed = part.printed.translate(
            str.maketrans("0123456789", "1023456798" if part.form == "mask" else "1234567891")
        )
        return part.model_copy(
            update=secret | {"answer": "Other.", "printed": printed, "tolerance": 0.5}
        )

    version = made.run.versions[0]
    problems = tuple(
        problem.model_copy(
            update={"parts": tuple(map(other_part, problem.parts)), "exact_given": {}}
        )
        for problem in version.problems
    )
    versions = (version.model_copy(update={"problems": problems}),)
    sheet = made.run.sheet.model_copy(update={"solutions": False})  # those need the true numbers
    other = made.run.model_copy(update={"seed": "other", "versions": versions, "sheet": sheet})
    publish(other, tmp_path, None, None)
    for name in (*version.handouts, *version.keys):
        same = (tmp_path / name).read_bytes() == (made.folder / name).read_bytes()
        assert same == (name in version.handouts), name


def test_the_same_seed_gives_the_same_files_in_another_process(made, tmp_path):
    command = [sys.executable, "-m", "quizgen", "make", "--seed", SEED, "--out", tmp_path / "again"]
    subprocess.run(
        command, check=True, capture_output=True, env={**os.environ, "PYTHONHASHSEED": "7"}
    )
    for name in made.run.files:
        assert (tmp_path / "again" / name).read_bytes() == (made.folder / name).read_bytes(), name


def test_without_a_seed_each_run_has_new_numbers(tmp_path):
    first, second = (quick(tmp_path / name).run for name in "ab")
    assert first.versions[0].problems != second.versions[0].problems


def test_an_earlier_run_is_replaced_only_by_force_and_other_files_stay(tmp_path):
    tmp_path /= "run"
    quick(tmp_path, seed="1", versions=2)
    (tmp_path / "keys" / "my notes.txt").write_text("mine")
    with pytest.raises(QuizgenError, match="--force"):
        quick(tmp_path, seed="2")
    quizgen.export_run(tmp_path, "moodle")
    again = quick(tmp_path, seed="2", force=True)
    assert again.run.seed == "2"
    assert [path.parent.name for path in tmp_path.parent.glob("*/moodle.xml")] == ["run-replaced"]
    assert sorted(path.name for path in (tmp_path / "keys").iterdir()) == [
        "key-A.html",
        "my notes.txt",
    ]


def test_an_edited_recipe_makes_what_it_says(tmp_path):
    first = quick(tmp_path / "first", questions=[HEAD, "softmax/shift-invariance"])
    recipe = first.folder / "sheet.toml"
    text = recipe.read_text("utf-8").replace('title = ""', 'title = "Week <3>"')
    text = text.replace("versions = 1", "").replace("\nseed =", "\nminutes = 18\nseed =")
    recipe.write_text(text + "reroll = 1\npoints = 10\n", "utf-8")
    second = quizgen.make(recipe, out=tmp_path / "second")
    before, after = (made.run.versions[0].problems for made in (first, second))
    assert after[0] == before[0]
    assert after[1].given != before[1].given
    page = second.handouts[0].read_text("utf-8")
    assert all(words in page for words in ("Week &lt;3&gt;", "17 points", "18 minutes"))


def test_a_misspelt_setting_is_named(tmp_path):
    with pytest.raises(QuizgenError, match='Did you mean "topics"'):
        quizgen.make(topic="masks", out=tmp_path)


def test_parts_can_be_left_out_and_the_rest_are_marked_with_follow_through(tmp_path):
    (whole,) = quick(tmp_path / "whole", seed="1").run.versions[0].problems
    made = quick(tmp_path / "run", seed="1", questions=[{"id": HEAD, "leave_out": "a"}])
    (problem,) = made.run.versions[0].problems
    assert [(p.label, p.printed) for p in problem.parts] == [
        ("a", whole.parts[1].printed),
        ("b", whole.parts[2].printed),
    ]
    assert problem.points == whole.points - whole.parts[0].points
    assert problem.minutes < whole.minutes
    assert "($S = " in problem.parts[0].ask  # which the part that is left out had defined
    weights = np.array([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.2, 0.1, 0.7]])
    typed = [
        "; ".join(" ".join(f"{x:.2f}" for x in row) for row in matrix)
        for matrix in (weights, weights @ problem.given["V"])
    ]
    (tmp_path / "typed.csv").write_text(f"id,1a,1b\n1,{','.join(typed)}\n")
    (student,) = quizgen.mark(made.folder, tmp_path / "typed.csv").marks.as_data()["students"]
    assert student["parts"]["1b"]["verdict"] == "follow-through"
    again = quizgen.make(made.folder / "sheet.toml", out=tmp_path / "again")
    assert again.run.versions == made.run.versions


@pytest.mark.parametrize(
    ("id", "parts", "says"),
    [
        (HEAD, ["z"], 'no part "z"'),
        (HEAD, ["a", "b", "c"], "All parts"),
        ("position/causal-order", ["a"], r"refers to part \(a\)"),
    ],
)
def test_parts_that_cannot_be_left_out_are_refused(tmp_path, id, parts, says):
    with pytest.raises(QuizgenError, match=says):
        quick(tmp_path / "run", questions=[{"id": id, "leave_out": parts}])


def test_minutes_shorten_a_shipped_exam_and_its_date_is_on_the_cover(tmp_path):
    settings = {"formats": ["html"], "solutions": False, "out": tmp_path / "run"}
    made = quizgen.make("midterm", minutes=20, date="2027-05-03", **settings)
    assert 16 <= sum(problem.minutes for problem in made.run.versions[0].problems) <= 20
    page = made.handouts[0].read_text("utf-8")
    assert "May 3, 2027" in page
    assert "Due May" not in page


def test_a_sheet_on_other_subjects_is_not_called_attention(tmp_path):
    for topic in ("lstm", "cnn"):
        (tmp_path / topic).mkdir()
        (tmp_path / topic / "one.toml").write_text(WEIGHTS)
    made = quick(tmp_path / "run", bank=tmp_path, questions=["lstm/one", "cnn/one"], kind="exam")
    assert made.run.sheet.title == "Exam"
