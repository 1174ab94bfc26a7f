import io
import zipfile

from quizgen import mark
from tests.course.classroom import ANN, BOB, homework, responses
from tests.web.teacher import Teacher


def names_in(response):
    return [
        name.rpartition("/")[2] for name in zipfile.ZipFile(io.BytesIO(response.data)).namelist()
    ]


def test_the_page_writes_drafts_and_the_zip_for_moodle(tmp_path):
    (out := tmp_path / "output").mkdir()
    run, teacher, route = homework(out, "week1"), Teacher(out), "runs/week1/send/feedback"
    assert "Mark it first" in teacher.get(route).text
    mark(run, responses(run, {ANN: 4, BOB: 3}))

    assert teacher.upload(f"{route}/roster", b"id,name\n1,No Address\n").status_code == 400
    teacher.upload(f"{route}/roster", f"id,name,email\n{BOB},Bob Ray,new@uni.example\n".encode())
    assert "new@uni.example" in teacher.get(route).text
    assert teacher.finish(teacher.post(f"{route}/drafts"))["state"] == "done"
    assert names_in(teacher.get("runs/week1/feedback-drafts.zip")) == [f"{ANN}.eml", f"{BOB}.eml"]

    worksheet = b"Full name,Identifier,Email address\nBob Ray,Participant 7,new@uni.example\n"
    assert teacher.finish(teacher.upload(f"{route}/moodle", worksheet))["state"] == "done"
    assert "Zip for Moodle" in teacher.get(route).text
    zipped = teacher.get("runs/week1/files/outbox/feedback-moodle.zip")
    assert names_in(zipped) == ["Bob Ray_7_assignsubmission_file_feedback.html"]
    teacher.state.jobs.close()
