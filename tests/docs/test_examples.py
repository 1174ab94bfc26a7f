"""The manual's examples run, and its references hold what the code has."""

import csv
import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pypdfium2
import pytest

import quizgen
from quizgen.cli import COMMANDS, main
from quizgen.sheet.recipe import Pick, Recipe
from quizgen.sheet.store import read_run

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "output" / "sample"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(name, language):
    found = re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)
    assert found
    return found


def commands(name):
    lines = "".join(blocks(name, "console")).splitlines()
    return [shlex.split(line.strip())[2:] for line in lines if line.strip().startswith("$ quizgen")]


def follow(name, *, printing=None):
    """Run a page's commands. PDFs are slow, so only the run `printing` gets them."""
    for command in commands(name):
        if command[0] in ("make", "remedial"):
            pdf = command[-1] == printing
            command += ["--jobs", "1", *(["--engine", "typst"] if pdf else ["--format", "html"])]
        assert main(command) == 0, command


def files_in(name):
    """The files that a page's tables of files list."""
    tables = re.findall(r"(?m)^\| (?:in the run|file) \|.*\n.*\n((?:\|.*\n)+)", page(name))
    assert tables
    return re.findall(r"(?m)^\| `(.+?)`", "".join(tables))


def hand_in(run, path, ids):
    """Students who answer the odd questions as the key does, and leave the rest blank."""
    stored = read_run(Path(run))
    versions = {version.label: version for version in stored.versions}
    rows = [
        {"id": student.id}
        | {
            f"{number}{part.label}": part.printed if number % 2 and part.printed else "-"
            for number, problem in enumerate(versions[student.version].problems, 1)
            for part in problem.parts
        }
        for student in stored.students
        if student.id in ids
    ]
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A teacher's folder, with the manual's roster in it."""
    monkeypatch.chdir(tmp_path)
    Path("class.csv").write_text(blocks("teaching.md", "csv")[0], "utf-8")


@pytest.fixture
def midterm(folder):
    (command,) = (command for command in commands("teaching.md") if "midterm" in command)
    assert main([*command, "--format", "html", "--no-solutions"]) == 0
    hand_in("midterm", "midterm/responses.csv", ["00417", "00418"])


def test_the_first_steps_write_the_files_named(folder):
    follow("teaching.md", printing="midterm")
    assert [name for name in files_in("teaching.md") if not Path("midterm", name).exists()] == []


def test_a_term_can_be_run_as_written(midterm):
    assert main(["mark", "midterm", "midterm/responses.csv"]) == 0
    Path("resit.csv").write_text("id,name\n00417,Ann Lee\n", "utf-8")
    follow("term.md")
    weeks = [id for week in Path().glob("week*") for id in read_run(week).questions]
    assert len(weeks) == len(set(weeks)) > 20
    assert [s.version for s in read_run(Path("midterm")).students] == ["A", "B", "C"]
    assert [s.id for s in read_run(Path("midterm-remedial")).students] == ["00417", "00418"]
    assert [s.id for s in read_run(Path("resit")).students] == ["00417"]


def test_the_commands_for_marking_run(folder, capsys):
    quizgen.make(
        questions=[
            "attention/one-head",
            {"id": "attention/separate-projections", "points": 4},
            "scaling/why-scale",
        ],
        roster="class.csv",
        versions=1,
        seed="marking",
        formats=["html"],
        solutions=False,
        out="midterm",
    )
    hand_in("midterm", "midterm/responses.csv", ["00417"])
    hand_in("midterm", "latecomer.csv", ["00418"])
    Path("question-2.csv").write_text("id,2\n00417,Because.\n", "utf-8")
    Path("question-3.csv").write_text("id,3\n00418,B\n", "utf-8")
    Path("from-sam.csv").write_text(blocks("marking.md", "csv")[0], "utf-8")
    follow("marking.md")
    assert "Sam: Gave 3.5 points" in capsys.readouterr().out
    absent = [name for name in files_in("marking.md") if not Path("midterm/marks", name).exists()]
    assert absent == ["grades-canvas.csv"]  # the roster is not from Canvas
    rulings = re.findall(r"`quizgen (regrade midterm .+?)`", page("marking.md"))
    assert [main(shlex.split(ruling)) for ruling in rulings] == [0] * 5


@pytest.mark.parametrize(
    ("name", "written"), [("export.md", "week3/canvas.zip"), ("practice.md", "masks.html")]
)
def test_the_commands_for_teaching_online_run(folder, name, written):
    follow(name)
    assert f"`{written}`" in page(name) or f"--out {written}" in page(name)
    assert Path(written).is_file()


def test_show_takes_the_numbers_in_the_example(capsys):
    (command,) = commands("commands.md")
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["given"]["V"] == [[1, 0], [0, 1], [1, 1]]


def test_the_readme_gives_the_size_of_the_bank(capsys):
    main(["list", "--json"])
    bank = json.loads(capsys.readouterr().out)
    topics, drawn = {q["topic"] for q in bank}, sum(q["randomized"] for q in bank)
    stated = re.search(r"(?s)\*\*\d+ questions.*?concept", page("../README.md"))[0]
    counted = [len(bank), len(topics), drawn, len(bank) - drawn]
    assert list(map(int, re.findall(r"\d+", stated))) == counted


def test_the_example_recipe_makes_its_sheet(tmp_path):
    (tmp_path / "recipe.toml").write_text(blocks("recipes.md", "toml")[0], "utf-8")
    made = quizgen.make(tmp_path / "recipe.toml", formats=["html"], out=tmp_path / "run")
    last = made.run.versions[1].problems[-1]
    assert (last.points, last.given["V"]) == (14, [[1, 0], [0, 1], [4, 4]])
    assert [section.start for section in made.run.sheet.sections] == [0, 4]


@pytest.mark.parametrize("code", blocks("python.md", "python"), ids=["make", "pool", "engine"])
def test_the_python_examples_run(code, tmp_path):
    (tmp_path / "example.py").write_text(code, "utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_every_public_name_and_recipe_key_is_described():
    assert [name for name in quizgen.__all__ if f"`{name}" not in page("python.md")] == []
    assert all(callable(getattr(quizgen, name)) for name in quizgen.__all__)
    assert dir(quizgen) == sorted(quizgen.__all__)
    reference = page("recipes.md").partition("## Reference")[2]
    keys = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", reference)))
    assert set(keys) == {*Recipe.model_fields, *Pick.model_fields}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_synopsis_has_every_flag(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    (synopsis,) = re.findall(rf"(?m)^quizgen {command}\b.*(?:\n .*)*", page("commands.md"))
    usage = capsys.readouterr().out.partition("\n\n")[0]
    assert set(re.findall(r"--[\w-]+", synopsis)) == set(re.findall(r"--[\w-]+", usage))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", path.read_text("utf-8"))
    for target, anchor in re.findall(r"""(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)""", prose):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", linked.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_source_paths_exist(path):
    text = path.read_text("utf-8")
    named = {
        *re.findall(r"(?<![\w/.-])(?:quizgen|scripts|templates|tests)/[\w./-]*[\w/]", text),
        *re.findall(r"`([\w-]+/[\w./-]+\.(?:py|js|sql))`", text),
        *(f"scripts/{name}.py" for name in re.findall(r"\bscripts\.(\w+)", text)),
    }
    if path.name == "architecture.md":
        named |= set(re.findall(r"`(\w+/\w+/)`", text))
    if path.name == "maintaining.md":
        named |= set(re.findall(r"`(fixtures/[\w/-]+|[\w/-]+\.(?:py|json))`", text))
    homes = [ROOT / name for name in ("", "quizgen", "scripts", "tests")]
    assert [name for name in named if not any((home / name).exists() for home in homes)] == []


def test_the_architecture_lists_every_package_after_those_that_it_imports():
    text = page("architecture.md")
    listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", text)))
    assert {path.parent.name for path in ROOT.glob("quizgen/*/__init__.py")} <= set(listed)
    contracts = tomllib.loads(page("../pyproject.toml"))["tool"]["importlinter"]["contracts"]
    (layers,) = (each["layers"] for each in contracts if each["type"] == "layers")
    height = {name: -place for place, layer in enumerate(layers) for name in layer.split(" | ")}
    assert listed == sorted(listed, key=height.get)


@pytest.mark.parametrize("name", ["first-worksheet.md", "first-exam.md", "first-grades.md"])
def test_the_first_pages_name_what_is_on_the_screen(name):
    sources = [*ROOT.glob("templates/web/*"), *ROOT.glob("quizgen/web/*.py")]
    screen = " ".join(path.read_text("utf-8") for path in sources)
    bold = {" ".join(words.split()) for words in re.findall(r"(?s)\*\*(.+?)\*\*", page(name))}
    composed = {"2 versions", "Make a quiz", "Make an exam"}  # by the page's script
    assert [words for words in bold - composed if words not in screen] == []


def test_the_readme_leads_to_every_page():
    assert [
        path.name for path in PAGES[1:] if f"(docs/{path.name}" not in page("../README.md")
    ] == []


def test_the_sample_is_what_quizgen_prints_today(tmp_path):
    def words(path):
        with pypdfium2.PdfDocument(path) as pdf:
            return sorted("".join("".join(p.get_textpage().get_text_range() for p in pdf).split()))

    run = quizgen.make(SAMPLE / "sample.toml", out=tmp_path / "run").folder
    for path in (run / "handouts/handout-A.pdf", run / "keys/key-A.pdf"):
        assert words(path) == words(SAMPLE / path.name), "Run python -m scripts.make_sample."
