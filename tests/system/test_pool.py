"""The worker pool, and what is left when a run is cut short."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.system.pool import AHEAD, run_all

QUESTION = "masks/why-causal"
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")


def test_results_keep_their_order_and_few_tasks_run_ahead():
    begun = []

    def task(n):
        begun.append(n)
        return -n

    with ThreadPoolExecutor(4) as executor:
        for n, result in enumerate(run_all(task, range(500), executor=executor)):
            assert result == -n
            assert len(begun) <= n + AHEAD + 1
    assert len(begun) == 500


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def earlier(tmp_path):
    """All that is in a folder with a run, a roster and a place for temporary files."""
    quizgen.make(questions=[QUESTION], formats=["html"], out=tmp_path / "run")
    rows = "".join(f"{n},Student {n}\n" for n in range(40))
    (tmp_path / "class.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
    (tmp_path / "temp").mkdir()
    return contents(tmp_path)


@pytest.fixture
def job(tmp_path, earlier):
    """A long `make`, in a process group of its own, that would replace the earlier run."""
    command = [
        sys.executable,
        "-m",
        "quizgen",
        "make",
        "--question",
        QUESTION,
        "--engine",
        "weasyprint",
        "--jobs",
        "2",
    ]
    with subprocess.Popen(
        [*command, "--roster", "class.csv", "--out", "run", "--force"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "temp")},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        yield process
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def group_of(job):
    """The command line of each live process in the job's group, by its id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(folder.name)) == job.pid:
                found[int(folder.name)] = (folder / "cmdline").read_bytes()
    return {pid: command for pid, command in found.items() if command}


def workers_of(job):
    others = (pid for pid, command in group_of(job).items() if b"resource_tracker" not in command)
    return [pid for pid in others if pid != job.pid]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_until_laying_out(tmp_path):
    wait_for(lambda: list(tmp_path.glob("temp/*/weasyprint*")))  # its copies of the fonts


def assert_ends_cleanly(job, status, words, tmp_path, earlier):
    said = job.communicate(timeout=120)[1]
    assert len(said.splitlines()) == 1, said
    assert words in said
    # Python may end itself by the signal, which a shell also reports as 128 plus its number.
    assert status in (job.returncode, 128 - job.returncode)
    wait_for(lambda: not group_of(job))
    assert contents(tmp_path) == earlier


@needs_proc
@pytest.mark.parametrize("moment", ["importing", "starting workers", "laying out"])
def test_ctrl_c_leaves_nothing_behind(job, tmp_path, earlier, moment):
    if moment == "importing":
        wait_for(lambda: "pydantic_core" in Path(f"/proc/{job.pid}/maps").read_text("utf-8"))
    elif moment == "starting workers":
        wait_for(lambda: workers_of(job))
    else:
        wait_until_laying_out(tmp_path)
    os.killpg(job.pid, signal.SIGINT)
    assert_ends_cleanly(job, 130, "stopped", tmp_path, earlier)


@needs_proc
@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_being_told_to_end_leaves_nothing_behind(job, tmp_path, earlier, send):
    wait_for(lambda: len(workers_of(job)) == 2)
    getattr(os, send)(job.pid, signal.SIGTERM)
    assert_ends_cleanly(job, 130, "stopped", tmp_path, earlier)


@needs_proc
def test_a_killed_worker_ends_the_run_with_a_message(job, tmp_path, earlier):
    wait_until_laying_out(tmp_path)
    os.kill(workers_of(job)[0], signal.SIGKILL)
    assert_ends_cleanly(job, 2, "A worker process was killed", tmp_path, earlier)


@needs_proc
def test_workers_do_not_outlive_a_killed_parent(job):
    wait_for(lambda: len(workers_of(job)) == 2)
    job.kill()
    job.communicate(timeout=120)
    wait_for(lambda: not group_of(job))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, which is always full")
def test_a_full_disk_ends_the_run_with_a_message(tmp_path, earlier):
    def fill_the_disk(done, total):
        (scratch,) = tmp_path.glob("run/.unfinished-*/new")
        if (scratch / "keys").is_dir() and not (scratch / "keys/key-C.html").exists():
            (scratch / "keys/key-C.html").symlink_to("/dev/full")

    settings = {"questions": [QUESTION], "formats": ["html"], "versions": 3, "force": True}
    with pytest.raises(QuizgenError, match=r"No space left.*Nothing was changed. Free some space"):
        quizgen.make(**settings, out=tmp_path / "run", jobs=2, progress=fill_the_disk)
    assert contents(tmp_path) == earlier
