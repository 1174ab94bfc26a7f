import csv
import io
import os
import re
import shutil
import threading
from pathlib import Path
from zipfile import ZipFile

import pytest

from quizgen.jobs.mark import mark
from quizgen.web.background import SOLVING
from quizgen.web.downloads import zipped
from tests.web.teacher import BANK, CLASS, Teacher

ANSWERS = b"id,1,2,3\n00417,42,0,It is fun\n00418,41,0,<script>no</script>\n"


@pytest.fixture
def run(teacher):
    teacher.upload("draft/roster", CLASS)
    return f"runs/{teacher.make()}"


def table(teacher, route):
    return list(csv.DictReader(io.StringIO(teacher.get(route).data.decode("utf-8-sig"))))


def scores(teacher, run):
    return [row["score"] for row in table(teacher, f"{run}/files/marks/grades.csv")]


def give(teacher, run, rows):
    """Points and a comment for question 3, by the student's place in the class."""
    for index, (points, comment) in rows.items():
        typed = {"id": ("00417", "00418")[index], "part": "3", "points": points, "comment": comment}
        if "error" in (answer := teacher.post(f"{run}/answer", typed).json):
            return answer
    return teacher.finish(teacher.post(f"{run}/mark"))


def test_the_students_downloads_are_the_handouts_and_no_more(teacher, run):
    folder = teacher.out / run.removeprefix("runs/")
    with ZipFile(io.BytesIO(teacher.get(f"{run}/handouts.zip").data)) as archive:
        held = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    wanted = ["students/00417.html", "students/00418.html"]
    assert held == {name: (folder / "handouts" / name).read_bytes() for name in wanted}

    page = teacher.get(run).text
    theirs = page[page.index("For students") : page.index("For you alone")]
    assert set(re.findall(r'/files/([^"?]+)', theirs)) == {f"handouts/{name}" for name in wanted}
    assert "&lt;b&gt;Bo&lt;/b&gt; Chen" in theirs


def test_a_zip_comes_in_small_pieces(tmp_path):
    data = os.urandom(3_000_000)
    (tmp_path / "large").write_bytes(data)
    pieces = list(zipped({"large": tmp_path / "large"}))
    assert max(map(len, pieces)) < 400_000
    assert ZipFile(io.BytesIO(b"".join(pieces))).read("large") == data


def test_a_failed_job_gives_its_message_and_leaves_no_run(teacher):
    draft = teacher.draft
    changed = BANK["sum"].replace("a = {{ a }}", "c = {{ c }}").replace("{ a =", "{ c =")
    (teacher.bank / "own" / "sum.toml").write_text(changed.replace('"a + b"', '"c + b"'), "utf-8")
    job = teacher.finish(teacher.post("draft/make", {"revision": draft["revision"]}))
    assert '"A sum" (own/sum) has no given "a"' in job["error"]
    assert [path.name for path in teacher.out.iterdir()] == [".draft"]


def test_jobs_go_one_at_a_time_and_can_be_stopped(teacher):
    go = threading.Event()
    teacher.state.jobs.start("Waiting", lambda: go.wait(60) and teacher.state.jobs.progress(1, 2))
    refused = teacher.post("draft/make", {"revision": teacher.draft["revision"]})
    stopping = teacher.post("job/stop")
    go.set()
    assert "Another job" in refused.json["error"]
    assert teacher.finish(stopping) == {"state": "stopped"}
    assert teacher.make()


def test_a_damaged_run_is_listed_and_explained(teacher, run):
    (teacher.out / "broken").mkdir()
    (teacher.out / "broken" / "run.json").write_text("{", encoding="utf-8")
    listing = teacher.get("runs").text
    assert "3 questions · 7 points" in listing
    assert "cannot be read" in listing
    assert "is damaged" in teacher.get("runs/broken").text


@pytest.mark.parametrize(
    ("route", "file"),
    [
        ("practice", "practice.html"),
        ("export/moodle", "moodle.xml"),
        ("export/canvas", "canvas.zip"),
    ],
)
def test_practice_and_exports_are_offered_once_made(teacher, run, route, file):
    assert f"files/{file}" not in teacher.get(run).text
    assert teacher.finish(teacher.post(f"{run}/{route}"))["state"] == "done"
    assert f"files/{file}" in teacher.get(run).text
    assert teacher.get(f"{run}/files/{file}").status_code == 200


def test_points_given_on_the_page_complete_the_grades_and_outlast_a_new_upload(teacher, run):
    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS))
    assert scores(teacher, run) == ["", ""]
    assert "&lt;script&gt;no" in teacher.get(f"{run}/part?part=3").text
    give(teacher, run, {0: ["2.5", "=Nearly"]})
    give(teacher, run, {1: ["1", ""]})
    assert scores(teacher, run) == ["4.5", "1"]
    assert "=Nearly" in teacher.get(f"{run}/files/marks/feedback/00417.html").text

    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS.replace(b",41,", b",42,"), "new.csv"))
    give(teacher, run, {1: ["3", ""]})
    assert scores(teacher, run) == ["4.5", "5"]


def test_points_can_come_in_the_by_hand_file(teacher, run):
    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS))
    give(teacher, run, {0: ["1", ""]})
    teacher.finish(
        teacher.upload(f"{run}/points-file", b"id;part;points\n00417;3;3\n00418;3;0,5\n")
    )
    assert scores(teacher, run) == ["5", "0.5"]


def test_bad_responses_or_points_change_no_mark(teacher, run):
    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS))
    give(teacher, run, {0: ["3", ""]})
    before = table(teacher, f"{run}/files/marks/by-hand.csv")

    def upload(route):
        return teacher.finish(teacher.upload(f"{run}/{route}", b"a,b\n1,2\n", "wrong.csv"))

    assert upload("responses")["error"].startswith("wrong.csv has no header")
    assert upload("points-file")["error"].startswith("wrong.csv needs the columns")
    assert "from 0 to 3" in give(teacher, run, {1: ["4", ""]})["error"]
    assert table(teacher, f"{run}/files/marks/by-hand.csv") == before
    give(teacher, run, {1: ["0", ""]})
    assert scores(teacher, run) == ["5", "0"]


def test_old_responses_never_replace_those_marked_on_the_command_line(teacher, run, tmp_path):
    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS))
    (tmp_path / "later.csv").write_bytes(ANSWERS.replace(b",41,", b",42,"))
    mark(teacher.out / run.removeprefix("runs/"), tmp_path / "later.csv")
    teacher.finish(teacher.upload(f"{run}/points-file", b"id,part,points\n00418,3,3\n"))
    assert scores(teacher, run) == ["", "5"]


def test_a_file_is_added_replaced_and_removed(teacher, run):
    def upload(text, name, **more):
        query = {"name": name, "add": "", **more}
        teacher.finish(teacher.post(f"{run}/responses", data=text, query_string=query))

    def firsts():
        return [row["1"] for row in table(teacher, f"{run}/files/marks/grades.csv")]

    def files():
        return re.findall(r"replaces=(\d+)", teacher.get(run).text)

    upload(b"id,1\n00417,41\n", "responses.csv")
    upload(b"id,1\n00418,42\n", "responses.csv")
    assert firsts() == ["0", "2"]
    upload(b"id,1\n00417,42\n", "mended.csv", replaces=files()[0])
    assert (firsts(), len(files())) == (["2", "2"], 2)
    for number in files():
        job = teacher.finish(teacher.post(f"{run}/mark/responses", {"remove": number}))
        assert job["state"] == "done"
    assert firsts() == ["", ""]
    assert "There are no grades yet" in teacher.get(run).text


def test_a_run_shows_its_step_and_offers_no_grades_that_are_behind(teacher, run):
    def step():
        return re.search(r'data-at="(\w+)"', teacher.get(run).text)[1]

    assert step() == "print"
    teacher.get(f"{run}/handouts.zip")
    assert step() == "scan"
    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS))
    assert step() == "review"
    for id in ("00417", "00418"):
        teacher.post(f"{run}/answer?marker=Sam", {"id": id, "part": "3", "points": "0,5"})
    assert teacher.get(f"{run}/standing").json["behind"]
    assert "grades.csv" not in teacher.get(run).text
    teacher.finish(teacher.post(f"{run}/mark"))
    assert (step(), scores(teacher, run)) == ("return", ["2.5", "0.5"])
    assert "Return: 2 marked" in teacher.get("runs").text


def test_points_from_a_tab_that_shows_an_older_answer_are_not_used(teacher, run):
    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS))
    ann = {"id": "00417", "part": "3"}
    old = teacher.post(f"{run}/answer", ann).json["parts"]["3"]["check"]
    teacher.post(f"{run}/answer", ann | {"answer": "It is no fun"})
    answer = teacher.post(f"{run}/answer", ann | {"check": old, "points": "3"}).json
    assert answer["parts"]["3"]["waits"]
    assert "has changed" in answer["warnings"][0]


def test_remedial_sheets_are_a_run_with_pages_of_its_own(teacher, run):
    teacher.finish(teacher.upload(f"{run}/responses", ANSWERS))
    job = teacher.finish(teacher.post(f"{run}/remedial", {"minutes": "7,5", "format": "html"}))
    sheets = f"runs/{job['run']}"
    assert "Sheets for 2 of 2 students" in teacher.get(sheets).text
    teacher.finish(teacher.upload(f"{sheets}/responses", b"id,1\n00418,7\n"))
    assert "&lt;b&gt;Bo" in teacher.get(f"{sheets}/part?part=own/sum:a").text
    assert (
        "own/sum:a is dropped" in teacher.get(f"{sheets}/regrade?part=own/sum:a&action=drop").text
    )
    assert "cannot be edited" in teacher.post(f"draft/start/run/{job['run']}").json["error"]


def test_a_run_is_printed_again_and_a_key_is_found_by_its_code(teacher, run):
    job = teacher.finish(teacher.post(f"{run}/reprint", {"large_print_for": ["00418"]}))
    assert run == f"runs/{job['run']}"
    large = "files/reprints/large-print/handouts/students/00418.html"
    assert large in teacher.get(run).text
    assert teacher.get(f"{run}/{large}").status_code == 200
    code = table(teacher, f"{run}/files/keys/who-has-which.csv")[1]["code"]
    key = teacher.get(f"{run}/files/keys/students/00418.html").text
    assert teacher.get(f"{run}/key?code={code.lower()}").text == key


def test_an_export_can_be_stopped_and_its_notes_outlast_a_restart(teacher, run):
    with SOLVING:  # the job waits for this
        teacher.post(f"{run}/export/moodle")
        stopping = teacher.post("job/stop")
    assert teacher.finish(stopping) == {"state": "stopped"}
    assert "files/moodle.xml" not in teacher.get(run).text
    teacher.finish(teacher.post(f"{run}/export/moodle"))
    assert "What Moodle cannot hold" in Teacher(teacher.out).get(run).text


def test_a_folder_from_before_the_mark_book_opens_with_its_points(teacher):
    shutil.copytree(Path(__file__).parent.parent / "fixtures" / "marked-1", teacher.out / "old")
    assert scores(teacher, "runs/old") == ["8.5", "", ""]
    assert teacher.get("runs/old").status_code == 200
    assert "by-hand.csv" in teacher.get("runs/old/student?id=00417").text
    teacher.post("runs/old/answer", {"id": "00417", "part": "1a", "bonus": "1"})
    teacher.finish(teacher.post("runs/old/mark"))
    assert scores(teacher, "runs/old") == ["9.5", "", ""]
