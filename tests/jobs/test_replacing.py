"""What was printed can be marked, and what a teacher changed is kept."""

import shutil
import threading
from pathlib import Path

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.scanning.printed import Printed
from quizgen.sheet.layout import PageCode, read_layouts
from quizgen.sheet.neighbours import run_with_page
from quizgen.sheet.store import read_run

SHIFT, WHY = "softmax/shift-invariance", "scaling/why-scale"
PDF = {"formats": ["pdf"], "engine": "typst"}


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    roster("1,Ann Lee", "2,Bob Ek", "3,Cy Roe")


def roster(*rows):
    Path("class.csv").write_text("\n".join(["id,name", *rows]))


def exam(**settings):
    usual = {"questions": [WHY, SHIFT], "kind": "exam", "formats": ["html"], "solutions": False}
    return quizgen.make(out="exam", roster="class.csv", **usual | settings)


def again(**settings):
    return quizgen.make("exam/sheet.toml", out="exam", roster="class.csv", force=True, **settings)


def dealt(run):
    codes = {version.label: version.code for version in run.versions}
    return {student.id: codes[student.version] for student in run.students}


def page_codes(folder):
    run = read_run(folder)
    return [(PageCode.of(run, copy, 1), copy) for copy in read_layouts(Path(folder)).papers]


def answer_rightly(folder, id):
    """The score that the key to the first question gets."""
    run = read_run(folder)
    key = run.version_with(dealt(run)[id]).problems[0].parts[0].printed
    Path(f"{id}.csv").write_text(f"id,1\n{id},{key}\n")
    return quizgen.mark(folder, f"{id}.csv", add=True)


def marked(folder):
    return [student["id"] for student in quizgen.mark(folder).marks.as_data()["students"]]


@pytest.mark.parametrize("versions", [2, None])
def test_a_late_student_and_a_new_title_leave_every_printed_page_in_the_run(versions):
    exam(versions=versions, spares=1, **PDF)
    first = quizgen.makeup("exam", "3").run
    answer_rightly("exam", "1")
    pages = page_codes("exam")
    roster("0,Abe Ng", "1,Ann Lee", "2,Bob Ek-Larsson Ek", "3,Cy Roe")
    made = again(title="Mended")
    assert dealt(made.run).items() > dealt(first).items()
    assert made.run.spares == first.spares
    printed = Printed(Path("exam"))
    assert all(printed.copy_with(code).student == copy.student for code, copy in pages)
    assert marked("exam") == ["1"]
    assert (made.warnings, list(Path().glob("*-replaced"))) == ((), [])


def test_a_late_student_gets_the_version_that_the_fewest_have():
    exam(versions=2)
    roster("0,Abe Ng", "1,Ann Lee", "2,Bob Ek", "3,Cy Roe")
    assert [student.version for student in again().run.students] == ["B", "A", "B", "A"]


def test_a_replaced_run_is_kept_whole_and_found_by_its_pages():
    first = exam(versions=1, **PDF).run
    (code, copy), *_ = page_codes("exam")
    assert "exam-replaced" in again(seed="other").notes[-1]
    assert Printed(Path("exam")).copy_with(code) is None
    kept = run_with_page(Path("exam"), code)
    assert (kept.name, read_run(kept)) == ("exam-replaced", first)
    assert Printed(kept).copy_with(code) == copy
    assert run_with_page(Path("exam"), code._replace(paper="0" * 10)) is None


@pytest.mark.parametrize(
    ("rows", "settings"),
    [
        (["1,Ann Lee", "2,Bob Ek"], {}),
        (["1,Xi Wu", "2,Yo Ma", "3,Zed Orr"], {}),
        (["1,Ann Lee", "2,Bob Ek", "3,Cy Roe"], {"points": 50}),
        (["1,Ann Lee", "2,Bob Ek", "3,Cy Roe"], {"versions": 3}),
    ],
)
def test_marks_stay_with_the_papers_and_the_class_that_earned_them(rows, settings):
    first = exam(versions=2).run
    answer_rightly("exam", "3")
    roster(*rows)
    again(**settings)
    assert (read_run("exam-replaced"), marked("exam-replaced")) == (first, ["3"])
    assert not list(Path("exam").glob("mark*"))


@pytest.mark.parametrize(("seed", "kept_in"), [(None, "exam"), ("other", "exam-replaced")])
def test_responses_that_are_saved_while_force_prints_are_not_lost(seed, kept_in):
    exam(versions=1)
    again(seed=seed, progress=lambda *_: Path("exam/responses.csv").write_text("id,1\n1,A\n"))
    assert Path(kept_in, "responses.csv").read_text() == "id,1\n1,A\n"


def test_an_edited_handout_recipe_or_export_is_kept():
    exam(versions=1, formats=["tex"])
    quizgen.export_run("exam", "moodle")
    assert quizgen.reprint("exam").warnings == ()
    edited = {}
    for name in ("handouts/handout-A.tex", "sheet.toml", "moodle.xml"):
        edited[name] = Path("exam", name).read_text("utf-8") + "\n# mine\n"
        Path("exam", name).write_text(edited[name], "utf-8")
    assert "handouts/handout-A.edited.tex" in quizgen.reprint("exam").warnings[0]
    assert "sheet.edited.toml" in again(title="Mended").warnings[0]
    assert "moodle.edited.xml" in quizgen.export_run("exam", "moodle").warnings[0]
    for name, text in edited.items():
        assert Path("exam", name.replace(".", ".edited.")).read_text("utf-8") == text
        assert "# mine" not in Path("exam", name).read_text("utf-8")


def test_a_reprint_in_another_size_shares_its_run_s_marks():
    exam(versions=1)
    large = quizgen.reprint("exam", large_print=True).folder
    answer_rightly("exam", "1")
    answer_rightly(large, "2")
    assert marked("exam") == marked(large) == ["1", "2"]
    assert not list(large.glob("mark*"))
    with pytest.raises(QuizgenError, match="is a reprint of"):
        quizgen.make("exam", out=large, force=True)
    again(seed="other")
    answer_rightly(large, "3")
    assert marked("exam-replaced") == ["1", "2", "3"]
    shutil.rmtree("exam-replaced")
    assert answer_rightly(large, "1").folder == large / "marks"


def test_a_makeup_waits_for_a_reprint():
    exam(versions=1)
    other = threading.Thread(target=quizgen.makeup, args=("exam", "2"))

    def meanwhile(done, total):
        if not other.ident:
            other.start()
            other.join(1)

    quizgen.reprint("exam", progress=meanwhile)
    other.join()
    assert [student.version for student in read_run("exam").students] == ["A", "B", "A"]


@pytest.mark.parametrize("versions", [1, None])
def test_the_solutions_to_a_makeup_or_a_spare_are_not_among_the_class_s(versions):
    first = exam(versions=versions, solutions=True, spares=1, questions=["attention/one-head"])
    quizgen.makeup("exam", "2")
    for_the_class = {path.stem for path in Path("exam/solutions").rglob("*.html")}
    assert for_the_class == ({"solutions-A"} if versions else {"1", "2", "3"})
    assert len(list(Path("exam/keys").glob("solutions-*"))) == (1 if versions else 2)
    assert all(path.is_file() for path in first.solutions)


def test_a_run_without_a_record_of_its_files_gets_no_needless_copies():
    exam(versions=1)
    Path("exam/.written.json").unlink()
    roster("1,Ann Lee", "2,Bob Ek", "3,Cy Roe", "4,Di Fox")
    assert again().warnings == ()
