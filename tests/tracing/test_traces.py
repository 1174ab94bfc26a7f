import json
import math
import re
from fractions import Fraction

import numpy as np
import pytest

from quizgen.bank.files import parse_question
from quizgen.bank.folders import Bank
from quizgen.bank.source import Source
from quizgen.cli import main
from quizgen.language import words
from quizgen.problem.draw import DrawKey, draw
from quizgen.problem.model import cells
from quizgen.render.maths.parser import parse
from quizgen.tracing.model import find_parting
from quizgen.tracing.tracer import Tracer, can_trace, entries
from quizgen.tracing.wording import stages

HEAD = {
    "Q": "[[2, -1, -2, 1], [-2, -1, 0, 1], [-2, 1, 0, 0]]",
    "K": "[[-2, 2, 2, -1], [0, 1, 0, 1], [0, 0, -1, 2]]",
    "V": "[[1, 0], [0, 1], [2, 3]]",
}
SHOW = ["show", "attention/one-head", *(f"--set={name}={x}" for name, x in HEAD.items())]
SIGNS = {"−": "-", "·": "*", "^": "**", "∞": "inf", "π": "pi", " mod ": " % "}
SIGNS |= {"⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")", "√": "sqrt ", "log₂": "lb"}
NAMES = vars(math) | {"ln": math.log, "lb": math.log2}
NAMES |= {"floor": lambda x: math.floor(x + 1e-10), "ceil": lambda x: math.ceil(x - 1e-10)}


def calculate(text):
    """What a calculator makes of a printed line."""
    for sign, python in SIGNS.items():
        text = text.replace(sign, python)
    text = re.sub(r"\|([^|]+)\|", r"abs(\1)", text)
    text = re.sub(r"\b(sqrt|ln|lb|sin|cos|tanh) ([\d.]+|pi)", r"\1(\2)", text)
    return eval(text, dict(NAMES))


def assert_arithmetic_holds(line):
    left, sign, right = re.fullmatch(r"(.*?)(?: ([=≈]) (.*))?", line.text).groups()
    if sign == "=":
        assert calculate(left) == pytest.approx(calculate(right), rel=1e-12), line.text
    elif sign:
        places = len(right.partition(".")[2]) or -len(re.search("0*$", right)[0])
        assert abs(calculate(left) - calculate(right)) <= 0.500001 * 10**-places, line.text


@pytest.fixture(scope="module")
def bank_traces():
    """For each numeric part of the bank, the trace of every entry, by mistake."""
    found = []
    for question in Bank([]).questions([]):
        if any(spec.kind == "number" for spec in question.parts):
            problem = draw(question, DrawKey("traces"))
            tracer = Tracer(question, problem)
            for part in filter(can_trace, problem.parts):
                mistakes = ["", *(wrong.mistake for wrong in part.wrong)]
                traces = {m: [tracer.trace(part, at, m) for at in entries(part)] for m in mistakes}
                found.append((part, traces))
    return found


def test_nine_in_ten_numeric_parts_are_worked_in_every_entry(bank_traces):
    worked = [all(trace.is_worked for trace in traces[""]) for _, traces in bank_traces]
    assert sum(worked) >= 0.9 * len(worked) > 200


def test_the_last_line_is_the_entry(bank_traces):
    for part, traces in bank_traces:
        for mistake, answer in [("", part), *((wrong.mistake, wrong) for wrong in part.wrong)]:
            values = np.array(answer.answer, dtype=float).ravel()
            keys = [key for row in cells(answer.printed) for key in row]
            for trace, value, key in zip(traces[mistake], values, keys, strict=True):
                last = trace.lines[-1]
                assert last.value == pytest.approx(value, rel=1e-8, abs=1e-8)
                printed = float(key if "inf" in key else Fraction(key))
                assert calculate(re.split("[=≈] ", last.text)[-1]) == pytest.approx(printed)


def test_the_arithmetic_comes_out_right_from_the_printed_numbers(bank_traces):
    traces = [trace for _, each in bank_traces for some in each.values() for trace in some]
    for line in {line.text: line for trace in traces for line in trace.lines}.values():
        assert_arithmetic_holds(line)
        parse(line.tex)


@pytest.fixture
def head():
    question = Bank([]).question("attention/one-head")
    problem = draw(question, DrawKey("1"), own=HEAD)
    return Tracer(question, problem), *problem.parts


def test_a_transposed_key_is_marked_as_a_row(head):
    tracer, scores, *_ = head
    trace = tracer.trace(scores, (1, 2))
    assert set(trace.lines[0].cells) == {
        (name, (row, column)) for name, row in (("Q", 1), ("K", 2)) for column in range(4)
    }
    assert next(stages(trace, words("en"))).caption.startswith(
        "Multiply row 2 of $Q$ by row 3 of $K$"
    )
    assert "Zeile 3 von $K$" in next(stages(trace, words("de"))).caption


def test_a_trace_stops_at_an_earlier_answer(head):
    tracer, _, weights, _ = head
    trace = tracer.trace(weights, (1, 2))
    assert [line.text for line in trace.lines] == [
        "e^0.5 ≈ 1.6487",
        "e^0 = 1",
        "e^1 ≈ 2.7183",
        "1.6487 + 1 + 2.7183 = 5.367",
        "2.7183 / 5.367 ≈ 0.51",
    ]
    assert [(source.symbol, source.part) for source in trace.sources] == [("S", "a")]


@pytest.mark.parametrize(
    ("mistake", "line", "instead"),
    [
        ("no-scale", 1, None),
        ("scale-by-dk", 1, "2 / 4 = 0.5"),
        ("swap-q-k", 0, "(−2)·0 + 1·1 + 0·0 + 0·1 = 1"),
    ],
)
def test_a_mistake_parts_from_the_right_way_at_its_line(head, mistake, line, instead):
    tracer, scores, *_ = head
    parting = find_parting(tracer.trace(scores, (1, 2)), tracer.trace(scores, (1, 2), mistake))
    assert (parting.line, parting.instead and parting.instead.text) == (line, instead)


@pytest.mark.parametrize(
    ("formula", "lines"),
    [
        ("relu(x)[1]", ["max(0, −4) = 0"]),
        ("sigmoid(x)[0]", ["1 / (1 + e^(−3)) ≈ 0.95"]),
        ("minimum(x, 1)[0] + maximum(x, 1)[1]", ["min(3, 1) + max(−4, 1) = 2"]),
        ("norm(x)", ["√(3^2 + (−4)^2) = 5"]),
        ("log2(dot(x, x) + 7)", ["3·3 + (−4)·(−4) = 25", "log₂ (25 + 7) = 5"]),
        ("prod(x) - cumsum(x)[1]", ["3 + (−4) = −1", "3·(−4) = −12", "−12 − (−1) = −11"]),
        ("([[x, 2 * x]] @ [[[1], [5]]])[0, 1, 0]", ["2·3·1 + 2·(−4)·5 = −34"]),
        ("softmax(1000 + x)[0]", None),
        ("exp(10 * x[1])", ["e^(10·(−4)) ≈ 0"]),
        ("1234567890123457 + x[0]", ["1234567890123457 + 3 = 1234567890123460"]),
        ("entropy([0.5, 0.5, 0])", ["−(0.5·ln 0.5 + 0.5·ln 0.5) ≈ 0.69"]),
        ("round(x[0] / 7, 1) * 2", ["0.4·2 = 0.8"]),  # what cannot be traced is stated
        ("sum(arange(4000)) + 1", ["7998000 + 1 = 7998001"]),
        ("1000 * sqrt(2) * sqrt(x[0])", ["1000·√2·√3 ≈ 2449.49"]),
    ],
)
def test_a_teachers_own_formula_is_traced(tmp_path, formula, lines):
    (tmp_path / "attention").mkdir()
    (tmp_path / "attention/own.toml").write_text(
        f'title = "Own"\nprompt = "$x = {{{{ x }}}}$"\n[given]\nx = "[3, -4]"\n'
        f'[steps]\ny = "{formula}"\n[[parts]]\nanswer = "y"\n'
    )
    question = Bank([str(tmp_path)]).question("attention/own")
    trace = Tracer(question, draw(question, DrawKey("1"))).explain("a")
    assert trace.is_worked
    for line in trace.lines:
        assert_arithmetic_holds(line)
    assert lines is None or sorted(line.text for line in trace.lines) == sorted(lines)


def test_show_explains_an_entry(capsys):
    assert main([*SHOW, "--explain", "a:2,3", "--json"]) == 0
    lines = json.loads(capsys.readouterr().out)["explanation"]
    assert [(line["text"], line["value"]) for line in lines] == [
        ("(−2)·0 + (−1)·0 + 0·(−1) + 1·2 = 2", 2),
        ("2 / √4 = 1", 1),
    ]
    assert lines[0]["cells"][0] == {"name": "Q", "at": [2, 1]}
    assert main([*SHOW, "--explain", "(B): 2, 3"]) == 0
    assert "Divide by the sum.\n    2.7183 / 5.367 ≈ 0.51" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("address", "message"),
    [("z", "Choose from a, b, c"), ("", "Choose from")]
    + [(f"a:{place}", "3 × 3 matrix, with no entry") for place in ("0,1", "4,1", "2", "x", "")],
)
def test_show_refuses_an_entry_that_is_not_there(capsys, address, message):
    assert main([*SHOW, "--explain", address]) == 2
    assert message in capsys.readouterr().err


def test_a_long_chain_of_steps_is_cut_short():
    steps = "\n".join(f'x{n + 1} = "{"(" * 8}x{n}{" + 1)" * 8}"' for n in range(99))
    text = f'title = "Long"\nprompt = "Add."\n[given]\nx0 = 0\n[steps]\n{steps}\n'
    question = parse_question("own/long", Source("long.toml", text + '[[parts]]\nanswer = "x99"'))
    trace = Tracer(question, draw(question, DrawKey("1"))).explain("a")
    assert 1 < len(trace.lines) <= 20
    assert trace.lines[-1].text == "784" + " + 1" * 8 + " = 792"


def test_a_mistake_that_takes_two_lines_is_shown_by_its_result():
    text = 'title = "Mean"\nprompt = "$x = {{ x }}$"\n[given]\nx = [1, 2, 9]\n[steps]\n'
    text += 'y = "mean(x)"\n[mistakes]\nhalved = { y = "sum(x) / 2" }\n[[parts]]\nanswer = "y"'
    question = parse_question("own/mean", Source("mean.toml", text))
    problem = draw(question, DrawKey("1"))
    tracer, [part] = Tracer(question, problem), problem.parts
    parting = find_parting(tracer.trace(part), tracer.trace(part, (), "halved"))
    assert parting.instead.text == "12 / 2 = 6"
