"""Questions that would give a wrong key, a crash or a long wait get a message instead."""

import json
import math

import pytest

from quizgen.bank.folders import Bank
from quizgen.cli import main
from quizgen.errors import QuizgenError
from quizgen.formula import limits
from quizgen.jobs.make import make
from quizgen.jobs.practice import practice
from quizgen.problem.draw import DrawKey, draw
from tests.own_questions import problem, question


def text(x="3", y="x", *, prompt="{{ x }}", part="", more=""):
    """The given is on line 4, and the step on line 6."""
    return (
        f"title = 'T'\nprompt = '{prompt}'\n[given]\nx = {x}\n[steps]\ny = \"{y}\"\n{more}\n"
        f"[[parts]]\nanswer = 'y'\n{part}\n"
    )


def figure(kind):
    return {"prompt": "{{ f }}", "more": f"[figures.f]\nkind = '{kind}'\nvalues = 'x'"}


REFUSED = {
    "untold given": (text("'integers(1, 9)'", prompt="Take { x }."), "line 4.*never shows it"),
    "given rounded by fixed": (text("'1 / 3'", prompt="{{ fixed(x, 2) }}"), "x, 2. rounded"),
    "given rounded by a table": (text("[0.125, 1]", **figure("table")), "x rounded to 2"),
    "grid of other numbers": (text("[0.2, 1]", **figure("grid")), "1 or 0, for a grid"),
    "tiny entries as a tie": (text("[-40, -30]", "argmax(exp(x))"), "disagree"),
    "tiny entries unsorted": (text("[-30, -40]", "argsort(exp(x))"), "disagree"),
    "tiny value as zero": (text("-30", "1 if exp(x) > 0 else 2"), "disagree"),
    "tiny answer as zero": (text(y="x * 1e-250", part="digits = 3"), "too small to print"),
    "tiny answer unverified": (
        text("[0, 30]", "2 * softmax(x)[0]", part="digits = 3\nverify = 'engine_softmax(x)[0]'"),
        "the engine disagree",
    ),
    "large count off by one": (
        text("65536", "4 * x**2 + 1", part="exact = true\nverify = 'mha_parameters(x, 8, bias=0)'"),
        "the engine disagree",
    ),
    "verify without the engine": (text(y="x + 1", part="verify = 'x + 1'"), "checks nothing"),
    "verify from the answer": (
        text("[1]", more="z = 'y'", part="verify = 'engine_softmax(z)'"),
        "uses the answer",
    ),
    "shape of fractions": (text("[1.5, 2]", part="shape = true"), "whole sizes"),
    "endless shape": (text("inf", part="shape = true"), "whole sizes"),
    "shape of two rows": (text("[[1, 2], [3, 4]]", part="shape = true"), "whole sizes"),
    "huge answer": (text(y="x * 1e299"), "line 6.*above the limit"),
    "wide answer": (text(y="ones(41)"), "line 6.*40 rows and columns"),
    "mistake that fails": (
        text("[[1, 2]]", "x", more="[mistakes]\nm = { y = 'x @ x' }"),
        'under mistake "m"',
    ),
    "plain value": (text("[1, 'a']"), 'line 4: given "x" mixes words'),
    "long number": (text("9" * 5000), "line 4: a key or number"),
    "long number in a formula": (text(y="9" * 5000), "line 6.*too many digits"),
    "dotted key": ("a" + ".a" * 90_000 + " = 1", "line 1: a key or number"),
    "unclosed quotes": ('"\\' * 95_000, "line 1: this is not TOML"),
    "list of large values": (text(y=f"[{'ones(4096),' * 1500}]"), "40,000 entries in all"),
    "many long words": (text(y=f"['{'w' * 200}'][zeros(4096)]"), "40,000 characters in all"),
    "many indices": (text(y=f"x[{'arange(4096),' * 1000}]"), "1,000 indices"),
    "one huge insert": (text(prompt="{{ ones((64, 64)) * 1e40 }}"), "line 2.*60,000 characters"),
}


@pytest.mark.parametrize(("written", "message"), REFUSED.values(), ids=REFUSED)
def test_it_is_refused(written, message):
    with pytest.raises(QuizgenError, match=message):
        problem(written)


def test_a_sum_of_many_long_fractions_is_worked_out():
    written = text(y="10**40 * sum(1 / (10**40 + arange(1000)))")
    assert problem(written).parts[0].printed == "1000.00"


def test_the_clock_stops_one_slow_operation(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 0.3)
    with pytest.raises(QuizgenError, match="seconds of work"):
        problem(text(y="sum(sqrt(2**234 + arange(4096)))"))


@pytest.mark.parametrize(
    ("y", "value"),
    [
        ("(2**234 + 1) ** (29 / 997)", 2 ** (234 * 29 / 997)),
        (
            "12 ** (1 / 997) * 12 ** (1 / 991) * 12 ** (1 / 983)",
            12 ** (1 / 997 + 1 / 991 + 1 / 983),
        ),
    ],
)
def test_high_roots_are_worked_out(y, value):
    assert problem(text(y=y)).parts[0].answer == pytest.approx(value)


def test_rerolls_share_one_clock(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 0.05)
    slow = question(text("'integers(1, 9, shape=1000)'", "sum(x)"))
    with pytest.raises(QuizgenError, match="reroll = 200 takes more than"):
        draw(slow, DrawKey("1", reroll=200))


def test_a_mistake_that_own_sizes_rule_out_is_left_out():
    written = text("[[1, 2], [3, 4]]", "x + 1", more="[mistakes]\nm = { y = 'x @ x' }")
    assert [wrong.printed for wrong in problem(written).parts[0].wrong] == [
        "7.00 10.00; 15.00 22.00"
    ]
    (part,) = problem(written, x="[[1, 2]]").parts
    assert (part.printed, part.wrong) == ("2.00 3.00", ())


def test_own_numbers_are_named_in_an_error_and_warned_of_if_derived():
    written = text("3\nhalf = 'x / 2'", "ones(x) * half", prompt="{{ x }} {{ half }}")
    with pytest.raises(QuizgenError, match="whole numbers for a shape. Check that your own x"):
        problem(written, x="2.5")
    assert problem(written, x="2").warnings == ()
    assert 'works "half" out from x' in problem(written, half="7").warnings[0]


@pytest.mark.parametrize("size", [1, 2, 32])
def test_one_head_takes_huge_scores_at_any_size(size):
    # Each query picks out its own key, so the output is V.
    Q = [[1000 * math.ceil(size**0.5) * (i == j) for j in range(size)] for i in range(size)]
    V = [[i - j for j in range(size)] for i in range(size)]
    own = {"Q": json.dumps(Q), "K": f"eye({size})", "V": json.dumps(V)}
    _, weights, output = draw(Bank().question("attention/one-head"), DrawKey("1"), own=own).parts
    assert output.answer == V
    assert weights.solution.startswith("Subtract from each row its largest score")


def test_a_dash_from_a_word_processor_is_a_minus():
    assert problem(text(y="x – 1")).parts[0].printed == "2.00"


SLIP = text(more="[mistakes]\nm = { y = 'x + 1' }")


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("t/q.toml", SLIP + r"solution = '$\foo$'", r"q\.toml: In the solution of part \(a\)"),
        ("t/notes.md", "# Notes\n$\\foo$", r"t/notes\.md"),
        ("mistakes.toml", "[m]\ndid = '$\\foo$'\nnext = 'b'", 'mistake "m" of mistakes.toml'),
    ],
    ids=["question", "notes", "mistake"],
)
def test_bad_tex_is_told_with_its_place(tmp_path, name, content, place):
    (tmp_path / "t").mkdir()
    files = {"t/q.toml": SLIP, "mistakes.toml": "[m]\ndid = 'a'\nnext = 'b'", name: content}
    for path, written in files.items():
        (tmp_path / path).write_text(written, encoding="utf-8")
    chosen = {"bank": [tmp_path], "questions": ["t/q"]}
    with pytest.raises(QuizgenError, match=rf"{place}.*\\foo"):
        make(out=tmp_path / ".run", formats=["html"], notes="full", **chosen)
    with pytest.raises(QuizgenError, match=rf"{place}.*\\foo"):
        practice(out=tmp_path / "page.html", **chosen)


def test_bad_tex_in_a_recipe_is_told_with_its_key(tmp_path):
    with pytest.raises(QuizgenError, match='"instructions" of the recipe'):
        make(out=tmp_path / "run", formats=["html"], count=1, instructions=r"$\foo$")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["make", "r" * 5000], "There is no recipe"),
        (["make", "--roster", "a\0"], "cannot be the name of a file"),
        (["make", "--seed", "\udc80"], "is not text"),
        (["list", "--bank", "b" * 5000], "is not a folder"),
        (["key", "r" * 5000, "CODE"], "is not a run's folder"),
    ],
)
def test_a_name_that_no_system_takes_gets_a_message(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("format", "message"), [(2, "newer quizgen"), ("1", "is damaged")])
def test_only_a_higher_format_counts_as_a_newer_run(tmp_path, capsys, format, message):
    (tmp_path / "run.json").write_text(json.dumps({"format": format}), encoding="utf-8")
    assert main(["key", str(tmp_path), "CODE"]) == 2
    assert message in capsys.readouterr().err
