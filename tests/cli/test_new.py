import shlex

import pytest

import quizgen
from quizgen.assets import QUESTION_BANK
from quizgen.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


def test_the_starter_is_short_and_passes_the_check_that_it_suggests(tmp_path, capsys):
    assert main(["new", "masks/two-keys", "--bank", "my bank"]) == 0
    text = (tmp_path / "here/my bank/masks/two-keys.toml").read_text(encoding="utf-8")
    assert text.startswith('title = "Two keys"')
    assert len(text.splitlines()) <= 32
    (line,) = (x for x in capsys.readouterr().out.splitlines() if "quizgen check" in x)
    assert main([*shlex.split(line)[1:], "--seeds", "5"]) == 0


def test_without_a_bank_or_a_topic_it_says_where_the_question_went(tmp_path, capsys):
    assert main(["new", "first"]) == 0
    assert (tmp_path / "here/my_bank/own/first.toml").is_file()
    assert "your bank is the folder my_bank" in capsys.readouterr().out


def test_a_file_is_never_overwritten(tmp_path, capsys):
    main(["new", "own/a"])
    path = tmp_path / "here/my_bank/own/a.toml"
    path.write_text("mine", encoding="utf-8")
    assert main(["new", "own/a"]) == 2
    assert "exists already" in capsys.readouterr().err
    assert path.read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    "id", ["../a", "..\\a", "/a", "C:/a", "a/b/c", "a/", "", ".a/b", 'a/"b', "a/NUL", "a/sheet"]
)
def test_an_id_that_is_no_safe_file_name_is_refused(tmp_path, id):
    assert main(["new", id]) == 2
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]


def test_a_bank_that_is_a_file_gets_a_message(tmp_path, capsys):
    (tmp_path / "here/my_bank").touch()
    assert main(["new", "own/a"]) == 2
    assert "cannot be written" in capsys.readouterr().err


@pytest.mark.parametrize(
    "words", ["masks/padding", "Masks/Padding", "masks/padding --from attention/one-head"]
)
def test_nothing_unrelated_takes_the_place_of_a_shipped_question(tmp_path, capsys, words):
    assert main(["new", *words.split()]) == 2
    assert "--from masks/padding" in capsys.readouterr().err
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]


def test_a_copy_has_the_text_of_its_question_and_says_whose_place_it_takes(capsys):
    assert main(["new", "masks/padding", "--from", "masks/padding"]) == 0
    assert "takes the place of the shipped masks/padding" in capsys.readouterr().err
    second = quizgen.new("own/second", start_from="masks/padding").path
    assert second.read_text("utf-8") == (QUESTION_BANK / "masks/padding.toml").read_text("utf-8")
