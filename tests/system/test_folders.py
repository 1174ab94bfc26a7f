import errno
import os
import signal
from pathlib import Path

import pytest

from quizgen.errors import QuizgenError
from quizgen.system.folders import reserved_folder, staged


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.is_file() and p.read_text() for p in folder.rglob("*")
    }


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "keys").mkdir()
    for name in ("keys/old", "same", "theirs"):
        (tmp_path / name).write_text("before")
    return tmp_path


def write(target, *names, replacing=("keys/old", "same"), then=None):
    with staged(target, replacing=replacing) as folder:
        for name in names:
            (folder / name).write_text("after")
        if then:
            raise then


def test_only_our_own_files_are_replaced_or_removed(earlier):
    write(earlier, "same", "new")
    assert contents(earlier) == {"same": "after", "new": "after", "theirs": "before"}


def test_someone_elses_file_is_never_overwritten(earlier):
    before = contents(earlier)
    with pytest.raises(QuizgenError, match="theirs is in the way"):
        write(earlier, "same", "theirs")
    assert contents(earlier) == before


def test_names_that_lead_out_of_the_folder_are_not_ours(earlier):
    write(earlier / "keys", "new", replacing=["../theirs", str(earlier / "same")])
    assert contents(earlier)["theirs"] == contents(earlier)["same"] == "before"


@pytest.mark.parametrize("target", ["", "a/new/run"])
def test_an_interruption_or_a_full_disk_leaves_nothing_behind(earlier, target):
    before = contents(earlier)
    with pytest.raises(KeyboardInterrupt):
        write(earlier / target, "same", then=KeyboardInterrupt)
    with pytest.raises(QuizgenError, match="No space left.*Free some space"):
        write(earlier / target, "same", then=OSError(errno.ENOSPC, "No space left on device"))
    assert contents(earlier) == before


@pytest.mark.parametrize("moves", range(2))
def test_an_interruption_while_files_move_puts_the_earlier_ones_back(earlier, monkeypatch, moves):
    before, rename, calls = contents(earlier), Path.replace, []

    def interrupted(source, destination):
        calls.append(source)
        if len(calls) == moves + 1:
            raise KeyboardInterrupt
        return rename(source, destination)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(earlier, "same", "new")
    assert contents(earlier) == before


def test_a_place_that_cannot_be_written_is_named(earlier):
    with pytest.raises(QuizgenError, match="Cannot write to .*run"):
        write(earlier / "theirs" / "run", "new")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("moves", range(3))
def test_a_kill_leaves_each_file_old_or_new_and_the_next_job_clears_up(earlier, moves):
    if not (child := os.fork()):
        replace, calls = Path.replace, []

        def killed(source, destination):
            if len(calls) == moves:
                os.kill(os.getpid(), signal.SIGKILL)
            calls.append(replace(source, destination))

        Path.replace = killed
        try:
            write(earlier, "a-new-one", "same", "z-new-one")
        finally:
            os._exit(0)
    assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
    assert (earlier / "same").read_text() == ("after" if moves == 2 else "before")
    write(earlier, "a-new-one", "same")
    files = {name: text for name, text in contents(earlier).items() if name != "keys"}
    assert files == {"a-new-one": "after", "same": "after", "theirs": "before"}


def test_the_scratch_folder_of_a_job_that_is_under_way_is_left_alone(earlier):
    with staged(earlier) as slow:
        (slow / "slow").write_text("after")
        write(earlier, "same")
    assert contents(earlier) == {"slow": "after", "same": "after", "theirs": "before"}


def test_a_file_that_is_open_elsewhere_is_named_and_nothing_changes(earlier, monkeypatch):
    before, replace = contents(earlier), Path.replace

    def as_on_windows(source, destination):
        if destination.name == "same":
            raise PermissionError(errno.EACCES, "Access is denied", source, None, destination)
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(QuizgenError, match="Close same if it is open"):
        write(earlier, "new", "same")
    assert contents(earlier) == before


def test_two_jobs_at_once_get_two_folders(tmp_path):
    with reserved_folder("Quiz", tmp_path) as first, reserved_folder("Quiz", tmp_path) as second:
        assert second.name == f"{first.name}-2"
    assert contents(tmp_path) == {}


def write_keeping(target, text, names=("grades.csv",)):
    warnings = []
    with staged(target, replacing=["grades.csv", "key.pdf"], keep_edits=warnings) as folder:
        for name in names:
            (folder / name).write_text(text)
    files = {name: text for name, text in contents(target).items() if name[0] != "."}
    return files, [warning.code for warning in warnings]


def test_a_file_that_a_person_changed_is_kept_beside_the_new_one(tmp_path):
    target = tmp_path / "marks"
    write_keeping(target, "1")
    assert write_keeping(target, "2") == ({"grades.csv": "2"}, [])
    for edit in ("mine", "mine again"):
        (target / "grades.csv").write_text(edit)
        files, said = write_keeping(target, "3")
    assert said == ["edit-kept"]
    assert files == {
        "grades.csv": "3",
        "grades.edited.csv": "mine",
        "grades.edited-2.csv": "mine again",
    }


def test_a_changed_file_that_is_no_longer_written_is_kept_too(tmp_path):
    write_keeping(tmp_path, "1", ["grades.csv", "key.pdf"])
    (tmp_path / "key.pdf").write_text("with my notes")
    assert write_keeping(tmp_path, "2")[0] == {"grades.csv": "2", "key.edited.pdf": "with my notes"}


def test_without_a_record_a_table_that_differs_is_kept(tmp_path):
    (tmp_path / "grades.csv").write_text("perhaps mine")
    assert write_keeping(tmp_path, "1")[0]["grades.edited.csv"] == "perhaps mine"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no flock")
def test_a_disk_without_locks_is_named_as_the_cause(earlier, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    before = contents(earlier)
    monkeypatch.setattr("fcntl.flock", flock)
    with pytest.raises(QuizgenError, match="cannot lock files"):
        write(earlier, "same")
    assert contents(earlier) == before


def test_a_folder_keeps_the_letters_of_its_title(tmp_path):
    with reserved_folder("Klausur Übung: 1/2", tmp_path) as folder:
        assert folder.name.endswith("-klausur-übung-1-2")
