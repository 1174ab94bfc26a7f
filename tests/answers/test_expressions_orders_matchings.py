"""Credit for expressions, orders and matchings. The expected values are worked by hand."""

from itertools import permutations, product
from statistics import fmean

import pytest

from quizgen.answers.kinds import kind_of
from quizgen.answers.reading import Reading
from quizgen.bank.folders import Bank
from quizgen.grading.rulings import accept
from quizgen.problem.model import Option, Part
from quizgen.sheet.symbols import renamed
from tests.answers.marker import marker, marker_of
from tests.answers.samples import samples_for
from tests.grading.classes import question_from
from tests.practice.student import BANK

QUESTION = Bank([BANK]).question("layer/count")  # 4d² + 4d, and then n times that


@pytest.fixture(scope="module")
def layer():
    return marker(QUESTION)


@pytest.mark.parametrize(
    ("count", "cost", "verdicts"),
    [
        ("4d(d+1)", "4nd²+4nd", ["right", "right"]),
        ("4d^2", "4nd^2", ["wrong", "follow-through"]),
        ("3d^2+d/3", "n(3d^2+d/3)", ["wrong", "follow-through"]),
        ("3d^2+d", "3nd^2+d", ["wrong", "wrong"]),
        ("d", "nd", ["wrong", "wrong"]),
        ("7", "7n", ["wrong", "wrong"]),
        ("3x^2", "3nd^2", ["unreadable", "by-hand"]),
    ],
)
def test_an_expression_follows_through(layer, count, cost, verdicts):
    assert [mark.verdict for mark in layer[0](count, cost)[:2]] == verdicts


def test_an_expression_follows_from_a_number_but_not_from_a_copy():
    text = 'title = "T"\n[variables]\nn = "integers(2, 99)"\n'
    text += '[steps]\nh = "8"\ncost = "h * n**2"\nagain = "cost"\n'
    text += "".join(f'[[parts]]\nask = "?"\nanswer = "{x}"\n' for x in ("h", "cost", "again"))
    mark, _ = marker(question_from(text))
    assert [m.score for m in mark("6", "6n^2", "6n^2")] == [0, 1, 1]
    assert [m.score for m in mark("", "n+3", "n+3")] == [0, 0, 0]
    assert [m.score for m in mark("8", "4n^2", "4n^2")] == [1, 0, 1]


def test_the_names_on_the_paper_are_read_even_if_they_are_swapped(layer):
    mark = marker_of(QUESTION, renamed(layer[1], {"d": "n", "n": "T"}))
    assert [m.verdict for m in mark("4n(n+1)", "4Tn(n+1)")[:2]] == ["right", "right"]


def test_each_kind_passes_its_own_samples_and_can_accept_a_wrong_one(layer):
    mark, problem = layer
    for index, part in enumerate(problem.parts):
        samples, before = samples_for(part), [""] * index
        for verdict, answers in (("right", samples.right), ("unreadable", samples.unreadable)):
            assert {mark(*before, typed)[index].verdict for typed in answers} == {verdict}
        (typed,) = samples.wrong
        assert mark(*before, typed)[index].verdict == "wrong"
        accepted = {f"1{part.label}": accept(problem, part, typed)}
        assert mark(*before, typed, accepted=accepted)[index].verdict == "right"


def share(kind, key, letters):
    options = [Option(letter=letter, text="", why="") for letter in sorted(set(key))]
    printed = " ".join(key)
    part = Part(label="a", kind=kind, points=1, ask="", answer=0, options=options, printed=printed)
    return kind_of(part).credit(Reading(letters=tuple(letters)), printed, part).share


@pytest.mark.parametrize(
    ("kind", "key", "letters", "earned"),
    [
        ("order", "CADB", "ACDB", 0.5),
        ("order", "CADB", "ACBD", 0),
        ("order", "CEADB", "ECADB", 0.7),
        ("order", "CEADB", "EACDB", 0.4),
        ("order", "CEADB", "CE???", 0),
        ("order", "BACD", "ABCD", 0),  # as they are printed
        ("match", "CADB", "ACDB", 1 / 3),
        ("match", "CADB", "CAD?", 2 / 3),
        ("match", "CADB", "CCCC", 0),
        ("match", "BABB", "BBBB", 0),
        ("match", "ABDC", "ABCD", 0),
    ],
)
def test_part_marks(kind, key, letters, earned):
    assert share(kind, key, letters) == pytest.approx(earned)


@pytest.mark.parametrize("key", ["CADB", "CEADB", "CEAFDB"])
@pytest.mark.parametrize("kind", ["order", "match"])
def test_a_guess_earns_at_most_an_eighth(kind, key):
    assert fmean(share(kind, key, guess) for guess in permutations(key)) <= 1 / 8


def test_no_way_of_repeating_letters_beats_a_guess():
    keys = list(permutations("ABCD"))
    hedges = {"".join(sorted(letters)) for letters in product("ABCD", repeat=4)}
    assert max(fmean(share("match", key, hedge) for key in keys) for hedge in hedges) <= 1 / 8


@pytest.mark.parametrize("step", ["2**n * 3**d", "2**n * sqrt(d)", "d * exp(n)"])
def test_a_stray_term_shows_beside_a_key_that_grows_fast(step):
    mark, problem = marker(
        question_from(f"""
        title = "Growth"
        variables = {{ n = "integers(2, 500)", d = "integers(2, 200)" }}
        steps = {{ count = "{step}" }}
        parts = [{{ ask = "How many?", answer = "count" }}]
        """)
    )
    key = problem.parts[0].printed
    verdicts = [mark(key + more)[0].verdict for more in ("", " + n", " + 1")]
    assert verdicts == ["right", "wrong", "wrong"]
