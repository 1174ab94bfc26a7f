import json
import shlex

import pytest

from quizgen.bank.folders import Bank
from quizgen.cli import main
from quizgen.errors import QuizgenError
from quizgen.jobs.check import check
from quizgen.problem import search
from quizgen.problem.audit import faults_of
from quizgen.problem.draw import DrawKey, draw
from quizgen.problem.multiple_choice import as_multiple_choice

SOUND = """
title = "Weights"
require = ["distinct(z)"]
prompt = 'The scores are ${{ z }}$.'
[given]
z = "integers(-1, 2, shape=3)"
[steps]
weights = "softmax(z / 2)"
total = "weights @ [10, 20, 40]"
[mistakes]
no-scale = { weights = "softmax(z)" }
[[parts]]
ask = "Find the weights."
answer = "weights"
verify = "engine_softmax(z / 2)"
solution = 'Halve them first.'
[[parts]]
ask = "Find the total."
answer = "total"
"""

CHOICE = """
title = "Pick"
[given]
n = "integers(1, 3)"
[[parts]]
ask = "Which is a half?"
shuffle = false
options = [{ text = "$0.7$" }, { text = '$\\frac{1}{2}$', right = true }, { text = "$0.1$" }]
"""


@pytest.fixture
def bank(tmp_path):
    folder = tmp_path / "Ann's bank"
    (folder / "own").mkdir(parents=True)
    return folder


def write(bank, text, name="own/q.toml"):
    (bank / name).write_text(text, encoding="utf-8")


def audited(bank, text, seeds=4):
    write(bank, text)
    (result,) = check(banks=[bank], seeds=seeds).audits
    return result


def test_a_sound_question_has_no_fault_and_its_variants_are_counted(bank):
    result = audited(bank, CHOICE, seeds=30)
    assert (result.faults, result.draws, result.variants, result.mean_tries) == ([], 30, 3, 1)
    assert result.letters == {"A": 0, "B": 30, "C": 0}


def test_tries_and_the_letters_of_made_choices_are_reported(bank):
    result = audited(bank, SOUND, seeds=15)
    assert result.faults == []
    assert 1.5 < result.mean_tries < 5  # 24 of the 64 draws are distinct
    assert result.multiple_choice_letters.total() == 30


@pytest.mark.parametrize(
    ("kind", "text", "old", "new", "words"),
    [
        ("engines", SOUND, "engine_softmax(z / 2)", "engine_softmax(z / 3)", "disagree"),
        ("draw", SOUND, '"distinct(z)"', '"max(z) > 9"', "max(z) > 9"),
        ("draw", SOUND, "[10, 20, 40]", "[10, 20]", "shapes"),
        ("mistake", SOUND, '"softmax(z)"', '"softmax(z / 2 + 1)"', "no-scale"),
        ("tolerance", SOUND, '"weights @ [10, 20, 40]"', '"0.02 + z[0] / 999"', "5%"),
        ("options", CHOICE, "$0.7$", "0.50", "say the same"),
        ("options", CHOICE, "$0.7$", "$0.1$", "read the same"),
        ("options", CHOICE, '"$0.7$"', '"$0.7$", right = true', "2 right options"),
        ("render", SOUND, "Halve them", r"$\halve{z}$", "halve"),
        ("render", SOUND, 'answer = "total"', "answer = 'total'\nsymbol = 'x^'", "symbol"),
        ("render", SOUND, "Find the total.", r"\newpage Go on.", "single quotes"),
        ("picture", SOUND, "Halve them", "![A block](block.png)", "block.png"),
        ("glyph", SOUND, "Halve them", "Halve 猫", "U+732B"),
        ("glyph", SOUND, "Halve them", r"$\text{猫}$", "U+732B"),
        ("glyph", SOUND, '"Weights"', '"Weights 🙂"', "title"),
    ],
    ids=lambda value: value[:12],
)
def test_a_planted_fault_is_found(bank, kind, text, old, new, words):
    (fault,) = audited(bank, text.replace(old, new), seeds=2).faults
    assert fault.kind == kind
    assert words in fault.message


@pytest.mark.parametrize("latex", [r"Take \frac{z}{2}", r"\newpage"])
def test_latex_outside_maths_is_refused_before_any_draw(bank, latex):
    with pytest.raises(QuizgenError, match="line 16.* is LaTeX outside maths"):
        audited(bank, SOUND.replace("Halve them", latex))


def test_broken_notes_and_mistakes_are_faults(bank):
    write(bank, "# Recap\n$\\nothing$", "own/notes.md")
    write(bank, "[no-scale]\ndid = 'lost 猫.'\nnext = 'Look.'", "mistakes.toml")
    *_, notes, mistake = audited(bank, SOUND, seeds=1).faults
    assert (notes.kind, mistake.kind) == ("render", "glyph")
    assert "own/notes.md" in notes.message
    assert "no-scale" in mistake.message


def test_a_tolerance_that_forgets_rounded_answers_is_found(bank, monkeypatch):
    monkeypatch.setattr(search, "tolerances", lambda question, working: [0.01, 0.01])
    (fault,) = audited(bank, SOUND).faults
    assert fault.kind == "tolerance"
    assert "part (b), a student who" in fault.message


def test_rounding_inside_a_long_step_is_found(bank):
    # exp(1/3) is noted as 1.3956, and the 0.000012 that is lost then grows to about 0.1.
    text = SOUND.replace("weights @ [10, 20, 40]", "(exp(1 / 3) - 1.39) * 9000")
    (fault,) = audited(bank, text, seeds=1).faults
    assert (fault.kind, "carries four decimals" in fault.message) == ("tolerance", True)


def test_an_earlier_answer_that_may_be_rounded_either_way_widens_the_tolerance(bank):
    # a is 1.18494, but 0.6667 * 3 makes it 1.1850. From 1.19, b is 144.70 against the key's 140.40.
    text = """
        title = "Near a half"
        steps = { a = "2 / 3 * 3 - 0.81506", b = "100 + exp(20 * (a - 1))" }
        parts = [{ ask = "Find a.", answer = "a" }, { ask = "Find b.", answer = "b" }]
    """
    assert audited(bank, text, seeds=1).faults == []
    last = draw(Bank([bank]).question("own/q"), DrawKey("1")).parts[1]
    assert (last.printed, last.tolerance) == ("140.40", pytest.approx(4.3, abs=0.011))


def test_spoilt_options_and_wrong_answers_are_found(bank):
    write(bank, SOUND)
    own, key = Bank([bank]), DrawKey("1")
    question = own.question("own/q")
    problem = draw(question, key)
    choices = as_multiple_choice(question, problem, key, own.mistakes)

    def with_first(whole, **changes):
        first = whole.parts[0].model_copy(update=changes)
        return whole.model_copy(update={"parts": (first, whole.parts[1])})

    def messages(problem, choices):
        return " ".join(finding.message for finding in faults_of(question, problem, choices))

    a, b, *rest = choices.parts[0].options
    twins = (a, b.model_copy(update={"text": a.text}), *rest)
    other = "A" if choices.parts[0].printed != "A" else "B"
    assert messages(problem, choices) == ""
    assert "options A and B lie within" in messages(problem, with_first(choices, options=twins))
    assert "is not the key" in messages(problem, with_first(choices, printed=other))
    assert '"no-scale" gives' in messages(with_first(problem, tolerance=0.5), problem)


def test_a_fault_comes_with_the_command_that_repeats_it(bank, capsys):
    write(bank, SOUND.replace("engine_softmax(z / 2)", "engine_softmax(z / 2 * (z[0] < 2))"))
    assert main(["check", "--bank", str(bank), "--seeds", "500", "--json"]) == 1
    (report,) = json.loads(capsys.readouterr().out)
    (fault,) = report["faults"]
    assert report["draws"] == int(fault["seed"]) - 1 < 30  # it stopped there
    assert main(shlex.split(fault["command"])[1:]) == 2
    assert fault["message"] in capsys.readouterr().err


def test_every_unreadable_file_is_named(bank, capsys):
    write(bank, SOUND.replace("title", "titel"))
    write(bank, SOUND.replace("z / 2", "y / 2"), "own/r.toml")
    assert main(["check", "--bank", str(bank)]) == 2
    error = capsys.readouterr().err
    assert "q.toml, line 2" in error
    assert "r.toml, line 8" in error


def test_topics_and_ids_are_checked_once_each_in_any_number_of_processes(bank):
    write(bank, CHOICE)
    write(bank, CHOICE, "own/r.toml")
    alone, shared = (check(["own/r", "OWN/"], banks=[bank], seeds=2, jobs=n) for n in (1, 2))
    assert [result.question for result in alone.audits] == ["own/r", "own/q"]
    assert alone == shared


@pytest.mark.parametrize(
    ("arguments", "words"),
    [([], "no question in"), (["--seeds", "0"], "from 1"), (["attention/one-hed"], "one-head")],
)
def test_bad_input_is_refused(bank, capsys, arguments, words):
    assert main(["check", "--bank", str(bank), *arguments]) == 2
    assert words in capsys.readouterr().err
