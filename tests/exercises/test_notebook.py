import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from nbclient import NotebookClient

import quizgen
from quizgen import QuizgenError, exercises
from quizgen.cli import main
from quizgen.exercises.catalogue import all_exercises
from quizgen.exercises.generation import NEEDED
from quizgen.gpt2_questions.model import GPT2
from tests.gpt2_questions.tiny import write_model

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "output" / "sample" / "attention-exercises.ipynb"


@pytest.fixture
def solved():
    defined = {"np": np}
    exec("\n".join(map(exercises.solution, all_exercises())), defined)
    return {name: defined[name] for name in NEEDED}


@pytest.fixture
def student(tmp_path, monkeypatch):
    """A folder on a computer that has quizgen, but no GPT-2 and no way to get it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for name in ("HF_HUB_CACHE", "IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))


def run_in_jupyter(notebook):
    """The first line of each check's result, and what the last cell prints."""
    NotebookClient(notebook, timeout=300).execute()
    *checks, last = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    assert all("text/html" in output.data for output in checks)
    return [output.data["text/plain"].splitlines()[0] for output in checks], last.text


def test_the_notebook_fails_with_its_stubs(student):
    notebook = nbformat.read(quizgen.code().path, 4)
    nbformat.validate(notebook)
    results, last = run_in_jupyter(notebook)
    assert results == [f"{name}: not passed" for name in all_exercises()]
    assert last.startswith("GPT-2 will run once these pass their checks: softmax, ")


def test_the_notebook_passes_with_its_solutions_and_says_that_the_model_is_missing(student):
    notebook = nbformat.read(quizgen.code().path, 4)
    for cell in notebook.cells:
        if stub := re.match(r"def (\w+)", cell.source):
            solution = exercises.solution(stub[1])
            assert solution.splitlines()[0] == cell.source.splitlines()[0]
            cell.source = solution
    results, last = run_in_jupyter(notebook)
    assert results == [f"{name}: passed" for name in all_exercises()]
    assert "GPT-2 did not run" in last
    assert 'add model="FOLDER"' in last


def test_the_python_file_runs_and_holds_no_solution(student):
    assert main(["code", "--out", "mine.py"]) == 0
    done = subprocess.run([sys.executable, "mine.py"], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr, done.stdout.count("is not written yet")) == (0, "", 13)
    text = Path("mine.py").read_text("utf-8")
    assert re.findall(r"(?m)^## (\d+)\.", text.replace("# ##", "##")) == [*map(str, range(1, 13))]
    assert "    return " not in text


def test_work_is_replaced_only_with_force(student, capsys):
    work = Path("attention-exercises.ipynb")
    work.write_text("my work")
    assert (main(["code"]), work.read_text()) == (2, "my work")
    assert "--force" in capsys.readouterr().err
    assert main(["code", "--force"]) == 0
    assert work.read_bytes().startswith(b'{\n "cells"')
    with pytest.raises(QuizgenError, match="must end in .ipynb"):
        quizgen.code("notes.txt")


def test_the_sample_is_what_quizgen_writes_today(tmp_path):
    fresh = quizgen.code(tmp_path / SAMPLE.name).path.read_text("utf-8")
    assert fresh == SAMPLE.read_text("utf-8"), f"Run quizgen code --force --out {SAMPLE}"


def test_steps_with_the_cache_give_what_reading_the_whole_text_gives(tmp_path, solved):
    def greedily(start):
        return exercises.finish_sentence(start, mass=1e-6, model=model, **solved).split()

    model = write_model(tmp_path / "model")
    words = greedily("The old cat")
    assert words[:3] == ["The", "old", "cat"]
    assert len(words) > 5
    assert greedily(" ".join(words[:5]))[: len(words)] == words


def test_a_missing_library_is_named(solved, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    said = exercises.finish_sentence("The cat", **solved)
    assert "needs the library tokenizers" in said


@pytest.mark.skipif(
    not isinstance(try_to_load_from_cache(GPT2, "model.safetensors"), str),
    reason='GPT-2 is 550 MB; run "quizgen heads" once to download it',
)
def test_the_real_model_gives_its_known_greedy_continuation(solved):
    start = "Alan Turing theorized that computers would one day become"
    said = exercises.finish_sentence(start, mass=1e-6, **solved)
    assert said == f"{start} the most powerful machines on the planet."
