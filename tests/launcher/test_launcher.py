"""What the launcher decides. A stand-in for pip keeps these quick and offline."""

import ast
import io
import os
import shutil
import subprocess
import sys
import webbrowser
from pathlib import Path
from zipfile import ZipFile

import pytest

from quizgen.templating import render
from scripts import launch
from scripts.launch import Environment, SetUpError, choose_runs_folder, pip_stage, set_up

ROOT = Path(__file__).parents[2]
STARTERS = ("start-linux.sh", "start-mac.command")
posix = pytest.mark.skipif(os.name != "posix", reason="needs sh")


class Pip:
    """Notes what was asked of it, and leaves the link that an editable install leaves."""

    def __init__(self):
        self.asked, self.outcome = [], True

    def step(self, environment, title, *arguments):
        (environment.folder / "set-up.log").write_text("ERROR: no network\n")
        if "install" not in arguments:
            return True
        self.asked.append(arguments[-1])
        if self.outcome is KeyboardInterrupt:
            raise KeyboardInterrupt
        packages = next(environment.folder.glob("**/site-packages"))
        (packages / "_quizgen.pth").write_text(str(environment.root), "utf-8")
        return self.outcome


@pytest.fixture
def pip(monkeypatch):
    pip, succeeds = Pip(), Environment._succeeds
    monkeypatch.setattr(Environment, "_step", lambda *arguments: pip.step(*arguments))
    monkeypatch.setattr(Environment, "_succeeds", lambda self, *_: succeeds(self, "-S", "-c", ""))
    return pip


@pytest.fixture
def root(tmp_path):
    (root := tmp_path / "Álgebra (1)").mkdir()
    (root / "pyproject.toml").write_text("first")
    (root / "shipped.py").touch()
    return root


def start(root, extras=("scan",), *, with_commands=False):
    set_up(Environment(root), set(extras), with_commands=with_commands)


def test_only_the_first_start_and_an_upgrade_install(pip, root):
    start(root)
    start(root)
    start(root, ())
    assert pip.asked == [".[scan]"]
    start(root, ["heads"])
    (root / "pyproject.toml").write_text("second")
    start(root)
    assert pip.asked == [".[scan]", ".[heads,scan]", ".[heads,scan]"]


def test_a_moved_folder_starts_offline_and_is_set_up_afresh_for_its_commands(pip, root):
    start(root)
    moved = root.rename(root.with_name("Übung 2"))
    start(moved)
    assert len(pip.asked) == 1
    python = Environment(moved).python
    assert subprocess.run([python, "-I", "-c", "import shipped"]).returncode == 0
    (stale := moved / ".venv/stale").touch()
    start(moved, with_commands=True)
    assert (len(pip.asked), stale.exists()) == (2, False)


@pytest.mark.parametrize("upgrading", [False, True])
def test_an_interrupted_set_up_begins_afresh(pip, root, upgrading):
    if upgrading:
        start(root, ())
    pip.outcome = KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        start(root)
    assert not Environment(root).has(set())
    (half := root / ".venv/half-a-package").touch()
    pip.outcome = True
    start(root)
    assert Environment(root).has({"scan"})
    assert not half.exists()


def test_an_extra_that_cannot_be_fetched_leaves_the_rest_working(pip, root):
    start(root)
    pip.outcome = False
    with pytest.raises(SetUpError, match="(?s)no network.*check your internet"):
        start(root, ["heads"])
    assert Environment(root).has({"scan"})
    assert not Environment(root).has({"heads"})


def test_a_python_that_has_gone_is_replaced(pip, root):
    start(root)
    Environment(root).python.unlink()
    start(root)
    assert len(pip.asked) == 2
    assert Environment(root).has({"scan"})


def test_a_second_window_waits_for_the_first_ones_set_up(pip, root, monkeypatch):
    def give_up(_):
        raise TimeoutError

    monkeypatch.setattr(launch.time, "sleep", give_up)
    with launch.lock(root / ".venv.lock"), pytest.raises(TimeoutError):
        start(root)
    assert not (root / ".venv").exists()


def test_a_second_window_opens_the_first_ones_page(root, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    (drafts := tmp_path / "runs/.draft").mkdir(parents=True)
    (door := drafts / "open-abc.html").touch()
    with launch.lock(drafts / "launcher.lock"):
        assert launch.serve(Environment(root), tmp_path / "runs", []) == 0
    assert opened == [door.as_uri()]


def test_on_windows_the_page_itself_is_opened_since_a_file_may_go_to_an_editor(
    tmp_path, monkeypatch
):
    url = "http://127.0.0.1:8000/?token=abc"
    (door := tmp_path / "open-abc.html").write_text(render("web/onward.html", url=url))
    monkeypatch.setattr(sys, "platform", "win32")
    assert launch.address_of(door) == url


def test_runs_live_in_the_home_folder_unless_earlier_ones_are_in_output(root, tmp_path, capsys):
    (root / "output/sample").mkdir(parents=True)
    assert choose_runs_folder(root, tmp_path) == tmp_path / "quizgen-runs"
    assert capsys.readouterr().err == ""
    (root / "output/midterm").mkdir()
    (root / "output/midterm/run.json").touch()
    assert choose_runs_folder(root, tmp_path) == root / "output"
    assert f"move them to {tmp_path / 'quizgen-runs'}" in capsys.readouterr().err
    (tmp_path / "quizgen-runs").mkdir()
    assert choose_runs_folder(root, tmp_path) == tmp_path / "quizgen-runs"
    assert "does not list them: midterm." in capsys.readouterr().err


def test_progress_follows_pip():
    log = "Collecting numpy>=2.0 (from quizgen)\nCollecting flask>=3.1\n"
    assert pip_stage("") == ""
    assert pip_stage(log) == "fetching flask"
    assert pip_stage(f"{log}Installing collected packages: numpy") == "unpacking 2 packages"


def test_an_old_python_gets_far_enough_to_say_so():
    path = ROOT / "scripts/launch.py"
    ast.parse(path.read_text("utf-8"), feature_version=(3, 6))
    code = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True)
    assert done.returncode == 3
    assert "too old" in done.stdout


@posix
@pytest.mark.parametrize("starter", STARTERS)
@pytest.mark.parametrize(
    ("version", "status", "advised", "waits"),
    [
        ("", 3, True, True),
        ("309", 3, True, True),
        ("312", 2, False, True),
        ("312", 0, False, False),
    ],
)
def test_the_window_stays_open_after_an_error(root, starter, version, status, advised, waits):
    (root / "scripts").mkdir()
    (root / "bin").mkdir()
    for name in (starter, "scripts/setup.sh"):
        shutil.copy(ROOT / name, root / name)
    for name in ("python3.13", "python3.14", "python3.12", "python3.11", "python", "python3"):
        probe = f"echo {version}; exit" if version and name == "python3" else "exit 1"
        fake = root / "bin" / name
        fake.write_text(f'#!/bin/sh\nif [ "$1" = -c ]; then {probe}; fi\nexit {status}\n')
        fake.chmod(0o755)
    environment = {"PATH": f"{root / 'bin'}:{os.environ['PATH']}"}
    done = subprocess.run([root / starter], env=environment, input=b"\n", capture_output=True)
    assert done.returncode == status
    assert (b"needs Python 3.11" in done.stdout) == advised
    assert (b"Press Enter" in done.stdout) == waits


@posix
def test_a_download_has_each_systems_line_ends_and_execute_bits(tmp_path):
    def git(*words):
        return subprocess.run(["git", *words], cwd=tmp_path, capture_output=True, check=True).stdout

    for name in (*STARTERS, "start-windows.bat", ".gitattributes"):
        shutil.copy(ROOT / name, tmp_path / name)
    git("init")
    git("add", ".")
    tree = git("write-tree").decode().strip()
    with ZipFile(io.BytesIO(git("-c", "core.autocrlf=true", "archive", "--format=zip", tree))) as z:
        batch = z.read("start-windows.bat")
        assert batch.isascii()
        assert batch.count(b"\r\n") == batch.count(b"\n")
        for name in STARTERS:
            assert b"\r" not in z.read(name)
            assert z.getinfo(name).external_attr >> 16 & 0o100
