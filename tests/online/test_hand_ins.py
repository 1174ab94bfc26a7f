import zipfile

import pytest

from quizgen import QuizgenError, makeup, mark
from quizgen.markbook.files import File
from quizgen.online import hand_ins
from tests.course.classroom import ANN, BOB, ZOE, answers_file, homework, scores


@pytest.fixture
def run(tmp_path):
    return homework(tmp_path, "week1")


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_the_zips_of_moodle_and_canvas_and_a_folder_give_the_same_marks(tmp_path):
    layouts = {
        "moodle": (
            "Ann Lee_11_assignsubmission_file/a.csv",
            "Bob Ray_12_assignsubmission_file/a.csv",
        ),
        "canvas": ("leeann_11_901_a.csv", "raybob_LATE_12_902_a-1.csv"),
        "folder": ("a.csv", "deep/er/a.csv"),
    }
    for name, (ann, bob) in layouts.items():
        run = homework(tmp_path, name)
        files = {ann: answers_file(run, ANN), bob: answers_file(run, BOB, 1), "__MACOSX/._a": "x"}
        given = zipped(tmp_path / f"{name}.zip", files)
        if name == "folder":
            with zipfile.ZipFile(given) as archive:
                archive.extractall(given := tmp_path / "unpacked")
        marked = mark(run, given)
        assert scores(marked) == {ANN: 4, BOB: 1}
        assert [student.id for student in marked.marks.missing] == [ZOE]
        assert marked.warnings == ()


def test_every_file_that_cannot_be_used_is_named(run, tmp_path):
    other = homework(tmp_path, "week2")
    unusable = {
        "photo.jpg": b"\xff\xd8\xff",
        "empty.csv": "",
        "picture.csv": b"\x89PNG",
        "last-week.csv": answers_file(other, BOB),
        "copied.csv": answers_file(run, BOB, code_of=ANN),
        "stranger.csv": answers_file(run, "999", code_of=ZOE),
        "Bob Ray_12_assignsubmission_file/as-zoe.csv": answers_file(run, ZOE, 0),
        "two.csv": answers_file(run, BOB) + answers_file(run, ZOE).splitlines()[1],
        "huge.csv": answers_file(run, BOB) + " " * hand_ins.MAX_FILE_BYTES,
    }
    marked = mark(run, zipped(tmp_path / "all.zip", {"a.csv": answers_file(run, ANN), **unusable}))
    assert scores(marked) == {ANN: 4}
    assert len(marked.warnings) == len(unusable)
    assert all(name in said for name, said in zip(unusable, marked.warnings, strict=True))


def test_a_student_cannot_give_themselves_points(run, tmp_path):
    header, row = answers_file(run, ANN, 0).splitlines()
    given = zipped(tmp_path / "all.zip", {"a.csv": f"{header},1a points\n{row},3\n"})
    assert scores(mark(run, given)) == {ANN: 0}


def test_two_different_files_wait_until_the_teacher_chooses(run, tmp_path):
    files = {"a.csv": answers_file(run, ANN, 1), "a (1).csv": answers_file(run, ANN, 4)}
    files |= {"b.csv": answers_file(run, BOB), "b (1).csv": answers_file(run, BOB)}
    given = zipped(tmp_path / "all.zip", files)
    marked = mark(run, given)
    assert scores(marked) == {ANN: None, BOB: 4}
    assert marked.marks.papers[0].waiting == ["1a"]
    assert "a.csv and a (1).csv" in marked.warnings[0]
    assert scores(mark(run))[ANN] is None

    assert scores(mark(run, File("a.csv", files["a.csv"].encode())))[ANN] == 1
    zipped(given, files | {"late.csv": answers_file(run, ZOE, 3)})
    assert scores(mark(run, given)) == {ANN: 1, BOB: 4, ZOE: 3}


def test_two_different_files_wait_also_if_they_are_named_one_by_one(run):
    texts = {"a.csv": answers_file(run, ANN, 1), "a (1).csv": answers_file(run, ANN, 4)}
    texts |= {"b.csv": answers_file(run, BOB), "b (1).csv": answers_file(run, BOB)}
    texts |= {"z.csv": answers_file(run, ZOE, 3)}
    files = [File(name, text.encode()) for name, text in texts.items()]
    marked = mark(run, files)
    assert scores(marked) == {ANN: None, BOB: 4, ZOE: 3}
    assert marked.marks.papers[0].waiting == ["1a"]
    assert "a.csv and a (1).csv" in marked.warnings[0]
    assert scores(mark(run, files[0]))[ANN] == 1
    assert scores(mark(run, files)) == {ANN: 1, BOB: 4, ZOE: 3}


def test_a_later_zip_with_another_file_waits_too(run, tmp_path):
    mark(run, zipped(tmp_path / "all.zip", {"a.csv": answers_file(run, ANN, 4)}))
    blank = answers_file(run, ANN).rpartition(",")[0] + ",-\n"
    assert scores(mark(run, zipped(tmp_path / "all.zip", {"a.csv": blank}))) == {ANN: None}


def test_a_make_up_paper_is_handed_in_like_the_others(run, tmp_path):
    mark(run, zipped(tmp_path / "all.zip", {"a.csv": answers_file(run, ANN, 0)}))
    makeup(run, [ANN])
    assert scores(mark(run, zipped(tmp_path / "2.zip", {"a.csv": answers_file(run, ANN)}))) == {
        ANN: 4
    }


def test_a_zip_that_is_of_no_use_is_refused_and_changes_nothing(run, tmp_path, monkeypatch):
    good = {f"{id}.csv": answers_file(run, id) for id in (ANN, BOB, ZOE)}
    with pytest.raises(QuizgenError, match=r"no answers to this run.*essay\.pdf"):
        mark(run, zipped(tmp_path / "essays.zip", {"essay.pdf": "%PDF"}))
    (cut := tmp_path / "cut.zip").write_bytes(zipped(tmp_path / "all.zip", good).read_bytes()[:99])
    with pytest.raises(QuizgenError, match="damaged"):
        mark(run, cut)
    for limit, value in (("MAX_FILES", 2), ("MAX_READ_BYTES", 50)):
        with monkeypatch.context() as patch, pytest.raises(QuizgenError, match="limit"):
            patch.setattr(hand_ins, limit, value)
            mark(run, tmp_path / "all.zip")
    assert not (run / "marks").exists()
