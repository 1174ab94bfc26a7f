"""Every shipped question, as it is and as multiple choice."""

import re
from functools import cache

import pytest

from quizgen.bank.folders import Bank
from quizgen.problem.answers import joined
from quizgen.problem.draw import DrawKey, draw, resume
from quizgen.problem.multiple_choice import as_multiple_choice
from quizgen.problem.rounding_simulation import honest_answers
from tests.answers.marker import marker_of
from tests.answers.samples import samples_for

BANK = Bank()
KEY = DrawKey("marking")


@cache
def drawn(id):
    return draw(BANK.question(id), KEY)


@pytest.mark.parametrize("multiple_choice", [False, True], ids=["typed", "choices"])
@pytest.mark.parametrize("id", BANK.ids())
def test_the_key_is_right_mistakes_are_named_and_garbage_is_unreadable(id, multiple_choice):
    question, problem = BANK.question(id), drawn(id)
    if multiple_choice:
        problem = as_multiple_choice(question, problem, KEY, BANK.mistakes)
    mark, parts = marker_of(question, problem), problem.parts

    for part, got in zip(parts, mark(*(part.printed for part in parts)), strict=True):
        wanted = ("by-hand", None) if part.kind == "open" else ("right", part.points)
        assert (got.verdict, got.score) == wanted

    for part, got in zip(parts, mark(*["no idea?"] * len(parts)), strict=True):
        assert (got.verdict, got.score) == (
            "by-hand" if part.kind == "open" else "unreadable",
            None,
        )

    for index, part in enumerate(parts):
        samples = samples_for(part)
        for typed in (*samples.right, *samples.wrong, *samples.unreadable):
            got = mark(*[""] * index, typed)[index]
            found = (got.verdict == "right", got.verdict == "unreadable")
            assert found == (typed in samples.right, typed in samples.unreadable), typed

    def answers_of(mistake):
        return [[w.printed for w in part.wrong if w.mistake == mistake] for part in parts]

    for mistake in {wrong.mistake for part in parts for wrong in part.wrong}:
        gives = answers_of(mistake)
        typed = [[*wrong, part.printed][0] for wrong, part in zip(gives, parts, strict=True)]
        first = next(got for got, wrong in zip(mark(*typed), gives, strict=True) if wrong)
        assert first.score < first.out_of, mistake
        # As choices, two mistakes may lead to just the same options.
        assert first.mistake == mistake or (multiple_choice and answers_of(first.mistake) == gives)


@pytest.mark.parametrize("id", BANK.ids())
def test_honest_rounding_gets_full_marks(id):
    question, problem = BANK.question(id), drawn(id)
    mark = marker_of(question, problem)
    for who, part, written in honest_answers(problem, resume(question, problem)):
        typed = joined([repr(float(cell)) for cell in written.flat], written.shape)
        index = problem.parts.index(part)
        assert mark(*[""] * index, typed)[index].verdict == "right", (who, typed)


@pytest.mark.parametrize("id", BANK.ids())
@pytest.mark.parametrize("filler", ["0", "1"])
def test_zeros_or_ones_throughout_never_follow_through(id, filler):
    problem = drawn(id)
    typed = [re.sub(r"[^ ;]+", filler, part.printed) for part in problem.parts]
    assert not any(got.follows for got in marker_of(BANK.question(id), problem)(*typed))


@pytest.mark.parametrize("mistake", ["no-scale", "no-exp", "scale", *sorted(BANK.mistakes)[::25]])
def test_the_quick_search_for_a_mistake_finds_what_reading_every_question_finds(mistake):
    listing = [question.id for question in BANK.questions() if mistake in question.mistake_ids]
    first_steps_last = sorted(listing, key=lambda id: id.startswith("basics/"))
    assert [question.id for question in Bank().with_mistake(mistake)] == first_steps_last
