"""Which engine makes a run's PDFs, and the files of each format."""

import json
import os
import subprocess
import sys
import zipfile

import pikepdf
import pytest

import quizgen
from quizgen.errors import QuizgenError
from quizgen.printing.publish import publish
from quizgen.render.weasy import engine as pdf
from tests.printing.test_class import CHOICE, files_in, roster, texts

SOFTMAX = "softmax/weights-from-scores"
TWO = {"1": "Ann Lee", "2": "Bo Ek"}


def made_by(path):
    with pikepdf.open(path) as document:
        return " ".join(map(str, dict(document.docinfo).values())).lower()


@pytest.fixture
def no_pango(monkeypatch):
    monkeypatch.setattr(pdf, "_weasyprint", lambda: None)
    monkeypatch.setattr(pdf, "find_library", lambda name: None)


@pytest.mark.parametrize(
    ("settings", "engine"),
    [
        ({"versions": 1}, "weasyprint"),
        ({}, "typst"),
        ({"versions": 1, "engine": "typst"}, "typst"),
        ({"engine": "weasyprint"}, "weasyprint"),
    ],
)
def test_own_numbers_go_to_typst_unless_told_and_the_run_says_which(settings, engine, tmp_path):
    one = roster(tmp_path, {"1": "Ann Lee"})
    made = quizgen.make(questions=[CHOICE], kind="quiz", roster=one, out=tmp_path / "r", **settings)
    assert json.loads((made.folder / "run.json").read_bytes())["sheet"]["engine"] == engine
    assert all(engine in made_by(path) for path in made.folder.glob("*s/**/1.pdf"))
    assert engine in made_by(made.folder / made.run.versions[0].keys[0])


@pytest.mark.parametrize(("asked", "engine"), [(None, "typst"), ("weasyprint", "weasyprint")])
def test_solutions_go_to_typst_unless_an_engine_is_asked_for(asked, engine, tmp_path):
    made = quizgen.make(questions=[CHOICE], kind="quiz", engine=asked, out=tmp_path / "run")
    assert engine in made_by(made.solutions[0])


def test_without_pango_a_class_gets_all_of_its_files_and_no_browser_is_asked(tmp_path):
    (tmp_path / "weasyprint.py").write_text("print('noise'); raise OSError", encoding="utf-8")
    code = (
        "import ctypes.util; ctypes.util.find_library = lambda name: None\n"
        "from quizgen.cli import main; raise SystemExit(main())"
    )
    arguments = ["make", "--question", CHOICE, "--kind", "quiz", "--versions", "2", "--jobs", "1"]
    arguments += ["--roster", roster(tmp_path, TWO), "--out", tmp_path / "run"]
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    environment = os.environ | {"PYTHONPATH": paths, "QUIZGEN_BROWSER": str(tmp_path / "gone")}
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"noise" not in done.stdout
    assert "typst" in made_by(tmp_path / "run/keys/marking-sheet.pdf")
    with pikepdf.open(tmp_path / "run/handouts/print.pdf") as document:
        assert len(document.pages) == 4


def test_weasyprint_without_pango_is_refused_before_anything_is_written(no_pango, tmp_path):
    with pytest.raises(QuizgenError, match="Pango.*--engine typst"):
        quizgen.make(questions=[CHOICE], engine="weasyprint", out=tmp_path / "run")
    assert list(tmp_path.iterdir()) == []


def test_a_run_from_a_computer_with_pango_reprints_on_one_without(request, tmp_path):
    made = quizgen.make(questions=[CHOICE], kind="quiz", out=tmp_path / "run")
    request.getfixturevalue("no_pango")
    again = quizgen.reprint(made.folder)
    assert (made.run.sheet.engine, again.run.sheet.engine) == ("weasyprint", "typst")
    assert again.folder == made.folder
    assert "Pango" in again.notes[0]


def test_every_format_lies_beside_the_pdf_and_is_listed(tmp_path):
    made = quizgen.make(
        questions=["interpretation/read-a-heat-map"],
        formats=["docx", "tex", "pdf"],
        engine="typst",
        solutions=True,
        out=tmp_path / "run",
    )
    (version,) = made.run.versions
    stems = "handouts/handout-A", "keys/key-A", "solutions/solutions-A"
    assert [version.handouts, version.keys, version.solutions] == [
        (f"{stem}.pdf", f"{stem}.tex", f"{stem}.docx") for stem in stems
    ]
    assert set(files_in(made.folder)) == set(made.run.files)
    for stem in stems:
        assert version.code in (made.folder / f"{stem}.tex").read_text("utf-8")
        assert zipfile.is_zipfile(made.folder / f"{stem}.docx")


def test_with_own_numbers_each_student_has_their_own_solutions(tmp_path):
    settings = {"questions": [SOFTMAX], "solutions": True, "formats": ["pdf"], "kind": "quiz"}
    made = quizgen.make(**settings, roster=roster(tmp_path, TWO), out=tmp_path / "run")
    for student, version in zip(made.run.students, made.run.versions, strict=True):
        assert version.solutions == (f"solutions/students/{student.id}.pdf",)
        text = " ".join(texts(made, version.solutions[0]))
        assert student.name in text
        assert version.problems[0].parts[0].printed.replace(";", "") in text


def test_versions_with_different_questions_have_no_marking_sheet(tmp_path):
    settings = {"kind": "quiz", "formats": ["pdf"], "roster": roster(tmp_path, TWO)}
    one = quizgen.make(questions=[SOFTMAX, CHOICE], **settings, out=tmp_path / "one").run
    first, second = one.versions
    shorter = second.model_copy(update={"problems": second.problems[1:]})
    run = one.model_copy(update={"versions": (first, shorter), "mixed": True})
    printed, _ = publish(run, tmp_path / "mixed", None, None)
    assert "handouts/print.pdf" in printed.files
    assert not any("marking-sheet" in name for name in printed.files)
