"""The clock may refuse a problem, but never changes one."""

import itertools
from types import SimpleNamespace

import pytest

from quizgen.bank.notes import Mistake
from quizgen.errors import QuizgenError
from quizgen.formula import limits
from quizgen.problem.draw import DrawKey, draw, find, own_numbers, resume
from quizgen.problem.multiple_choice import as_multiple_choice
from quizgen.problem.rounding_simulation import honest_answers
from tests.answers.marker import marker
from tests.grading.classes import DOUBLING, question_from
from tests.own_questions import question

KEY = DrawKey("1")
MISTAKES = {"no-normalise": Mistake(did="did not divide.", next="Divide.")}

# Below 20, a tolerance of 1 is too wide, so the first draws would do but a later one is better.
SELDOM_GOOD = """\
title = "T"
prompt = "{{ x }}"
[given]
x = "integers(1, 20)"
[steps]
y = "x + 0"
[[parts]]
answer = "y"
decimals = 0
"""


@pytest.fixture
def outcomes(monkeypatch):
    """What a job gives on machines that manage 1, 2, … readings of the clock within the limit."""

    def on_machine(job, readings):
        ticks = itertools.count()
        time = SimpleNamespace(
            thread_time=lambda: next(ticks) * limits.MAX_SECONDS / readings,
            monotonic=itertools.count(step=2 * limits.MAX_SECONDS).__next__,
        )
        monkeypatch.setattr(limits, "time", time)
        try:
            return job()
        except QuizgenError:
            return "refused"

    return lambda job, speeds: {on_machine(job, readings) for readings in (*speeds, 10**9)}


def test_the_kept_draw(outcomes):
    seldom = question(SELDOM_GOOD)
    assert find(seldom, KEY, {}).tries > 5
    kept = outcomes(lambda: int(find(seldom, KEY, {}).working["x"]), range(1, 60, 3))
    assert kept == {20, "refused"}


def test_the_mistakes_of_a_teachers_own_numbers(outcomes):
    exact = question(
        SELDOM_GOOD.replace("decimals = 0", "exact = true\n[mistakes]\nm = { y = 'x + 5' }")
    )
    fixed = own_numbers(exact, {"x": "3"})
    kept = outcomes(lambda: tuple(find(exact, KEY, fixed).slips), range(1, 10))
    assert kept == {("m",), "refused"}


def test_the_options_of_multiple_choice(outcomes):
    problem = draw(question(), KEY)

    def job():
        return as_multiple_choice(question(), problem, KEY, MISTAKES).model_dump_json()

    unhurried = job()
    assert outcomes(job, range(10, 300, 20)) == {unhurried, "refused"}


def test_the_students_of_an_audit(outcomes):
    problem = draw(question(), KEY)

    def job():
        return len([*honest_answers(problem, resume(question(), problem))])

    assert outcomes(job, (1, 5, 10)) == {6, "refused"}


def test_follow_through_marks(outcomes):
    mark = marker(question_from(DOUBLING))[0]
    assert outcomes(lambda: mark("4 6; 8 15", "33")[1].verdict, (0.5, 1, 2)) == {
        "follow-through",
        "refused",
    }
