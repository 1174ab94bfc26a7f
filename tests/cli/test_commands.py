import json
import subprocess
import sys

import pytest

from quizgen.cli import COMMANDS, main

HEAD = "attention/one-head"
has_dev_null = pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/null")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*words):
        status = main([str(word) for word in words])
        return (status, *capsys.readouterr())

    return command


def test_list_gives_the_promised_json(run):
    status, out, _ = run("list", "--topic", "attention", "--json")
    promised = {
        "id": HEAD,
        "topic": "attention",
        "level": "core",
        "randomized": True,
        "calculator": True,
    }
    entries = {entry["id"]: entry for entry in json.loads(out)}
    assert status == 0
    assert promised.items() <= entries[HEAD].items()
    assert {entry["topic"] for entry in entries.values()} == {"attention"}


def test_list_does_not_load_the_slow_libraries():
    code = "import sys; from quizgen.cli import main; main(['list']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True
    )
    assert HEAD in loaded.stdout
    assert not {"numpy", "sympy", "weasyprint", "pikepdf", "jinja2"} & set(loaded.stdout.split())


def test_show_takes_a_teachers_numbers_and_keeps_warnings_out_of_the_json(run):
    own = ["Q=[[1,0],[0,1]]", "K=[[1,0],[0,1]]", "V=[[2],[6]]"]
    status, out, err = run(
        "show", HEAD, "--json", *(word for text in own for word in ("--set", text))
    )
    scores, weights, output = json.loads(out)["parts"]
    assert status == 0
    assert scores["answer"][0] == pytest.approx([2**-0.5, 0])
    assert weights["answer"][0] == pytest.approx([0.66976, 0.33024], abs=1e-5)
    assert output["printed"] == "3.32; 4.68"
    assert err.startswith("Warning:")


def test_show_gives_the_problem_of_version_a(run, tmp_path):
    run("make", "--question", HEAD, "--seed", "7", "--format", "html", "--out", "run")
    stored = json.loads((tmp_path / "run/run.json").read_text("utf-8"))["versions"][0]["problems"][
        0
    ]
    assert json.loads(run("show", HEAD, "--seed", "7", "--json")[1]) == {**stored, "seed": "7"}


def test_make_says_where_the_files_are_and_how_to_get_the_sheet_again(run, tmp_path):
    quick = ("--question", HEAD, "--format", "html")
    _, out, _ = run("make", *quick)
    (first,) = (tmp_path / "output").iterdir()
    assert str(first.relative_to(tmp_path) / "handouts/handout-A.html") in out
    assert run(*out.splitlines()[-1].split()[1:])[0] == 0
    (second,) = set((tmp_path / "output").iterdir()) - {first}
    assert (second / "run.json").read_bytes() == (first / "run.json").read_bytes()


def test_key_finds_a_version_by_its_code_however_it_is_typed(run, tmp_path):
    run(
        "make", "--question", HEAD, "--versions", 2, "--jobs", 1, "--format", "html", "--out", "run"
    )
    version = json.loads((tmp_path / "run/run.json").read_text("utf-8"))["versions"][1]
    status, out, _ = run("key", "run", version["code"].lower().replace("-", " "))
    assert status == 0
    assert "key-B.html" in out
    assert all(
        cell.strip(";") in out for cell in version["problems"][0]["parts"][2]["printed"].split()
    )
    status, _, err = run("key", "run", version["code"][:-1] + "0")
    assert status == 2
    assert f'Did you mean "{version["code"]}"' in err


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("mkae", 'Did you mean "make"'),
        ("make --topics masks", 'Did you mean "--topic"'),
        ("make --topic mask", 'Did you mean "masks"'),
        ("make -n 490", "only"),
        ("make -n 0", "greater than or equal to 1"),
        ("make -n many", "invalid int"),
        ("make --minutes nan", "minutes"),
        ("make --versions 100000", "less than or equal to 200"),
        ("make --jobs 0", "at least 1"),
        ("make quizz", 'Did you mean "quiz"'),
        ("make --roster none.csv", "none.csv cannot be read"),
        ("make --bank none", "not a folder"),
        pytest.param("make --out /dev/null/run", "Cannot write to", marks=has_dev_null),
        ("list --topic positon", 'Did you mean "position"'),
        ("show attention/one-hed", f'Did you mean "{HEAD}"'),
        (f"show {HEAD} --set Q", "NAME=VALUE"),
        (f"show {HEAD} --set q=1", 'Did you mean "Q"'),
        (f"show {HEAD} --set Q=[[1,0],[0,1]]", "shapes that do not fit"),
        (f"show {HEAD} --set Q=[[1,0],[0]]", "differ in length"),
        (f"show {HEAD} --set Q=open('x')", "only numbers"),
        ("reprint nowhere", "not a run's folder"),
        ("key . ABCD", "not a run's folder"),
    ],
)
def test_bad_input_gets_status_2_and_one_message(run, tmp_path, words, says):
    status, out, err = run(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert says in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: quizgen {command}" in capsys.readouterr().out
