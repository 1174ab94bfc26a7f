"""quizgen as it arrives outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHIPPED = ("quizgen", "templates", "question_bank", "pyproject.toml", "README.md", "LICENSE")


def run(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    return next(tmp_path.glob("*.whl"))


def git_url(tmp_path):
    repository = tmp_path / "repository"
    repository.mkdir()
    for name in (*SHIPPED, ".gitignore"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, repository / name)
    author = (
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    )
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        run("git", *command, cwd=repository)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_make_works_in_an_empty_folder(source, tmp_path):
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    offline = ("--no-deps", "--no-index", "--no-build-isolation")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, source(tmp_path))
    there = {"cwd": empty, "env": {**os.environ, "PYTHONPATH": str(site)}}
    found = run(sys.executable, "-c", "from quizgen.assets import *; print(TEMPLATES)", **there)
    assert Path(found.strip()).is_relative_to(site)
    network = "quizgen/scanning/network.onnx"
    assert (site / network).read_bytes() == (ROOT / network).read_bytes()
    run(sys.executable, site / "bin" / "quizgen", "make", **there)
    assert {path.name for path in empty.glob("output/*/*/*")} == {
        f"{name}-A.{suffix}"
        for name in ("handout", "key", "solutions")
        for suffix in ("html", "pdf")
    }
