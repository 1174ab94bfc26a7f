"""`quizgen export`, and where it will and will not write."""

import io
import os
import subprocess
import sys
import zipfile

import pytest

from quizgen import QuizgenError, make
from quizgen.cli import main
from quizgen.jobs.export import export_run
from quizgen.sheet.store import write_run
from tests.export.samples import drawn

SYSTEMS = pytest.mark.parametrize(
    ("to", "name"), [("moodle", "moodle.xml"), ("canvas", "canvas.zip")]
)


@pytest.fixture
def run(tmp_path):
    """A folder with run.json and nothing else."""
    write_run(drawn("attention/one-head", "masks/find-the-bug"), tmp_path)
    return tmp_path


@SYSTEMS
def test_the_file_goes_into_the_run_and_losses_are_reported(run, to, name, capsys):
    assert main(["export", str(run), "--to", to.title()]) == 0
    said = capsys.readouterr().out
    assert str(run / name) in said
    assert "There are no follow-through marks. (Question 1.)" in said
    assert {path.name for path in run.iterdir()} == {"run.json", name}


@SYSTEMS
def test_an_export_is_replaced_with_the_same_bytes_by_another_process(run, to, name):
    first = export_run(run, to).path.read_bytes()
    command = [sys.executable, "-m", "quizgen", "export", run, "--to", to]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"TZ": "UTC-9"})
    assert (run / name).read_bytes() == first


@SYSTEMS
def test_another_file_is_replaced_only_by_force(run, to, name):
    (run / name).write_bytes(b"mine")
    with pytest.raises(QuizgenError, match="not a quizgen export.*--force"):
        export_run(run, to)
    assert (run / name).read_bytes() == b"mine"
    assert export_run(run, to, force=True).path.read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("handouts/deep/quiz.xml", "is for students"),
        ("keys/../Handouts/quiz.xml", "is for students"),
        ("solutions/quiz.xml", "is for students"),
        ("run.json", "End its name in .xml"),
        (".", "is a folder"),
        ("run.json/quiz.xml", "is a file"),
    ],
)
def test_a_bad_place_is_refused_even_by_force(run, out, message):
    with pytest.raises(QuizgenError, match=message):
        export_run(run, "moodle", out=run / out, force=True)
    assert [path.name for path in run.iterdir()] == ["run.json"]


def test_an_unknown_system_is_named(run):
    with pytest.raises(QuizgenError, match='Did you mean "moodle"'):
        export_run(run, "moddle")


def test_no_student_is_in_an_export(tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_text("id,name\nzq00417,Ann Quarles\nzq00418,Bo Quarles\n", encoding="utf-8")
    settings = {"questions": ["attention/one-query"], "formats": ["html"], "seed": "1"}
    made = make(roster=roster, out=tmp_path / "run", **settings)
    assert made.run.versions[0].label == "zq00417"
    archive = zipfile.ZipFile(io.BytesIO(export_run(made.folder, "canvas").path.read_bytes()))
    everything = (
        export_run(made.folder, "moodle").path.read_bytes() + repr(archive.namelist()).encode()
    )
    everything += b"".join(map(archive.read, archive.namelist()))
    assert b"zq004" not in everything and b"Quarles" not in everything


@SYSTEMS
def test_an_export_that_is_stopped_writes_nothing(run, to, name):
    def stop_at_the_second(done, total):
        if (done, total) == (1, 2):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        export_run(run, to, progress=stop_at_the_second)
    assert not (run / name).exists()
