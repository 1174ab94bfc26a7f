"""The tutorial works as written, and the reference holds all that the code has."""

import inspect
import re
import shlex
from pathlib import Path

import pypdfium2
import pytest

from quizgen.bank import folders, pictures, prose, source, svg
from quizgen.bank.names import DISPLAYS
from quizgen.bank.notes import Mistake, Topic
from quizgen.bank.question import (
    CreditSpec,
    FigureSpec,
    OptionSpec,
    PartSpec,
    QuestionFile,
    Weakness,
)
from quizgen.cli import main
from quizgen.formula import chance, checks, limits
from quizgen.formula.functions import FUNCTIONS
from quizgen.problem import expressions, figures, fill, search
from quizgen.problem.findings import FaultKind
from quizgen.render.maths import environments, scanner

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "question-reference.md").read_text(encoding="utf-8")


def test_the_tutorial_leads_to_a_printed_question(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tutorial = (DOCS / "writing-questions.md").read_text(encoding="utf-8")
    for lead, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", tutorial, re.DOTALL):
        if language == "toml":
            (name,) = re.findall(r"Open \*\*(\w+\.toml)", lead) or ["LSTM/forget-gate.toml"]
            path = Path("output/questions", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block, encoding="utf-8")
            continue
        for entry in block.split("$ quizgen ")[1:]:
            command, *expected = entry.splitlines()
            assert main(shlex.split(command)) == 0, command
            printed = " ".join(capsys.readouterr().out.replace("\\", "/").split())
            assert [line for line in expected if line.strip(" …") not in printed] == []

    def text_in(folder):
        with pypdfium2.PdfDocument(min(Path("gates", folder).glob("*.pdf"))) as pdf:
            return " ".join(page.get_textpage().get_text_range() for page in pdf)

    assert "The forget gate" in text_in("handouts")
    assert "left out the bias" not in text_in("handouts")
    assert "left out the bias" in text_in("keys")


def first_cells(*headings):
    """What the tables under these headings list in their first column."""
    sections = dict(re.findall(r"(?ms)^#{2,3} (.+?)$(.*?)(?=^#{2,3} |\Z)", REFERENCE))
    cells = re.findall(r"(?m)^\| (.*?) \|", "".join(sections[name] for name in headings))
    return re.findall("`(.+?)`", " ".join(cells))


@pytest.mark.parametrize(
    ("models", "headings"),
    [
        ([QuestionFile], ["Question"]),
        (
            [PartSpec, OptionSpec],
            ["Parts", "Numbers and matrices", "Choices", "Orders and matchings", "Open parts"],
        ),
        ([CreditSpec], ["Marking guides"]),
        ([FigureSpec], ["Figures"]),
        ([Mistake], ["Mistakes"]),
        ([Topic], ["Study notes"]),
    ],
)
def test_the_reference_lists_just_the_keys_that_files_have(models, headings):
    assert set(first_cells(*headings)) == {key for model in models for key in model.model_fields}


@pytest.mark.parametrize(
    ("table", "heading", "unwritten"),
    [(FUNCTIONS, "Functions", 1), (chance.CHANCE, "Chance", 2), (checks.CHECKS, "Engine", 1)],
)
def test_the_reference_lists_every_function_with_its_arguments(table, heading, unwritten):
    def call(name):
        arguments = list(inspect.signature(table[name]).parameters)[unwritten:]
        return f"{name}({', '.join(arguments)})"

    assert set(first_cells(heading)) == set(map(call, table))


def test_the_reference_lists_every_display_function_and_fault():
    assert {call.partition("(")[0] for call in first_cells("Prose")} == set(DISPLAYS)
    assert first_cells("Checking") == list(FaultKind.__args__)
    assert first_cells("Weak draws") == list(Weakness.__args__)


def test_the_reference_states_the_limits_that_the_code_has():
    stated = re.findall(r"\d+(?:,\d+)*", REFERENCE.partition("## Limits")[2])
    modules = (folders, prose, source, chance, checks, limits, figures, fill, environments, scanner)
    modules += (pictures, svg, expressions)
    known = {
        f"{module.__name__}.{name}": value
        for module in modules
        for name, value in vars(module).items()
        if name.startswith("MAX_")
    }
    known["tries"] = search.MAX_TRIES
    assert [name for name, value in known.items() if f"{value:,}" not in stated] == []
