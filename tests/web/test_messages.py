"""What the page says when something goes wrong."""

import pickle

import pytest

from quizgen.errors import Message, QuizgenError
from quizgen.web.messages import on_page
from tests.web.teacher import Teacher


def test_the_page_keeps_the_cause_and_words_its_own_hint():
    error = QuizgenError("It has no marks.", code="no-marks", where="exam", hint="Use --out.")
    assert str(error) == "exam: It has no marks. Use --out."
    assert on_page(error) == "exam: It has no marks. Mark it first."
    assert on_page(Message("It is long.", hint="Use --pdf.")) == "It is long."


def test_a_users_text_that_looks_like_a_flag_is_kept():
    said = 'Row 2 is odd. It says " with --out".'
    assert on_page(QuizgenError(said)) == said


def test_an_error_keeps_its_pieces_on_the_way_from_a_worker():
    sent = QuizgenError("It is full.", code="cannot-write", where="disk", hint="Use --out.")
    got = pickle.loads(pickle.dumps(sent.adding("Nothing was changed.")))
    assert (got.code, got.where, got.hint) == ("cannot-write", "disk", "Use --out.")
    assert str(got) == "disk: It is full. Nothing was changed. Use --out."
    assert on_page(got) == "disk: It is full. Nothing was changed."


def test_an_unknown_question_is_reported_without_a_command(tmp_path):
    error = Teacher(tmp_path / "out").start_from('questions = ["own/sun"]').json["error"]
    assert error == 'There is no question "own/sun". Did you mean "own/sum"?'


@pytest.mark.parametrize(
    ("name", "called"),
    [("Ann's class & co.csv", "Ann's class & co.csv"), ("a/b.csv", "upload"), ("a\tb", "upload")],
)
def test_an_upload_is_called_by_its_own_name_if_a_file_can_have_it(tmp_path, name, called):
    error = Teacher(tmp_path / "out").upload("draft/roster", b"", name).json["error"]
    assert error.startswith(f"{called} is empty")


def test_a_question_on_the_sheet_is_called_by_its_title(teacher):
    warnings = teacher.post("draft/settings", {"versions": 2}).json["warnings"]
    assert warnings == ['"A sum" (own/sum) has your own numbers on every paper: a, b.']
    teacher.post("draft/settings", {"calculator": False})
    fault = teacher.post("draft/add", {"id": "attention/one-head"}).json["fault"]
    assert fault.startswith('"One head, by hand" (attention/one-head) needs a calculator')


def test_a_word_in_place_of_points_is_refused_plainly(teacher):
    error = teacher.edit("points", 1, points="two").json["error"]
    assert error == 'Check "points". It should be a valid number.'


@pytest.mark.parametrize("typed", ["two", "2.5"])
def test_a_form_s_field_is_named_with_what_it_should_hold(teacher, typed):
    error = teacher.post("questions/check", {"seeds": typed}).json["error"]
    assert error == 'Check "seeds". It should be a whole number.'


def test_a_job_on_a_run_that_has_gone_says_so(teacher):
    job = teacher.finish(teacher.post("runs/gone/reprint"))
    assert job == {
        "state": "failed",
        "error": "There is nothing here. It may have been moved or deleted.",
    }
