"""The standards that the shipped bank is held to."""

from collections import Counter
from unittest.mock import patch

import pytest

from quizgen.bank.files import listing_of
from quizgen.bank.folders import Bank
from quizgen.jobs.check import check
from quizgen.problem.draw import DrawKey, draw
from quizgen.problem.multiple_choice import as_multiple_choice
from quizgen.render.text import plain
from scripts.measure_guessing import success
from tests.exercises.mistakes import NAMED_BY_CHECKS

TOPICS = [
    *("softmax", "scaling", "masks", "position", "attention"),
    *("multi-head", "cost", "gradients", "variants", "interpretation"),
    *("block", "models", "decoding", "code", "heads", "basics"),
]


@pytest.fixture(scope="module")
def bank():
    return Bank()


@pytest.fixture(scope="module")
def families(bank):
    return [question for question in bank.questions() if question.chances]


@pytest.fixture(scope="module")
def concepts(bank):
    return [question for question in bank.questions() if not question.chances]


def is_numeric(question):
    return any(part.answer for part in question.parts)


def test_every_topic_has_notes_and_its_essentials_exist(bank):
    assert set(bank.topics) == set(TOPICS)
    for name, topic in bank.topics.items():
        assert all([topic.recap, topic.example, topic.notes, topic.reading]), name
        assert {f"{name}/{file}" for file in topic.essentials} <= set(bank.ids([name]))


def test_there_are_questions_for_a_whole_course_at_three_levels(families, concepts):
    assert len(families) >= 125
    assert len(concepts) >= 70
    for questions in (families, concepts):
        assert {question.level for question in questions} == {"intro", "core", "advanced"}
        assert {question.topic for question in questions} == set(TOPICS)


def test_there_are_expressions_orders_matchings_code_and_proofs(bank):
    def having(is_wanted):
        return sum(any(map(is_wanted, question.parts)) for question in bank.questions())

    assert having(lambda part: part.kind == "expression") >= 12
    assert having(lambda part: part.kind in ("order", "match")) >= 8
    assert having(lambda part: part.kind == "open" and len(part.credit) >= 3) >= 6
    assert sum("```python" in question.text for question in bank.questions()) >= 6


def test_the_default_worksheet_stays_on_attention(bank):
    assert [name for name in TOPICS[10:] if bank.topics[name].essentials] == []


def test_the_first_five_topics_can_be_set_without_a_calculator(families):
    by_hand = Counter(question.topic for question in families if not question.calculator)
    assert by_hand.total() >= 15
    assert set(TOPICS[:5]) <= set(by_hand)


def test_the_quick_listing_agrees_with_the_checked_questions(bank):
    assert bank.listings() == [listing_of(question) for question in bank.questions()]


def test_no_two_questions_share_a_title(bank):
    titles = Counter(question.title for question in bank.questions())
    assert [title for title, count in titles.items() if count > 1] == []


def test_every_mistake_is_used_and_names_its_topic(bank):
    used = {name for question in bank.questions() for name in question.mistake_ids}
    used |= NAMED_BY_CHECKS
    assert len(bank.mistakes) >= 30
    assert set(bank.mistakes) - used == set()
    for name, mistake in bank.mistakes.items():
        assert mistake.topic in TOPICS, name
        assert mistake.did.endswith("."), name
        assert mistake.next, name


def test_numeric_families_have_mistakes_and_most_have_several(families):
    counts = {question.id: len(question.mistakes) for question in filter(is_numeric, families)}
    assert [id for id, count in counts.items() if not count] == []
    assert sum(count >= 2 for count in counts.values()) > len(counts) / 2


def test_every_numeric_part_has_a_hint_and_a_solution(bank):
    parts = [(question.id, part) for question in bank.questions() for part in question.parts]
    assert [id for id, part in parts if part.answer and not (part.hint and part.solution)] == []


def test_every_option_has_its_reason(bank):
    parts = [(question.id, part) for question in bank.questions() for part in question.parts]
    assert [id for id, part in parts if not all(option.why for option in part.options)] == []


def test_there_are_heat_maps_plots_and_mask_grids_to_fill_in(bank):
    kinds = {figure.kind for question in bank.questions() for figure in question.figures.values()}
    assert kinds >= {"heatmap", "lines"}
    masks = (draw(question, DrawKey("1")) for question in bank.questions(["masks"]))
    assert any(part.form == "mask" for problem in masks for part in problem.parts)


@pytest.mark.parametrize("extreme", [max, min])
def test_the_right_option_is_not_usually_the_longest_or_the_shortest(concepts, extreme):
    wins = []
    for question in concepts:
        for part in draw(question, DrawKey("1")).parts:
            if part.options and not part.many:
                lengths = {option.letter: len(plain(option.text)) for option in part.options}
                picks = [x for x in lengths if lengths[x] == extreme(lengths.values())]
                wins.append((part.printed in picks) / len(picks))
    assert sum(wins) / len(wins) < 0.4


@pytest.fixture(scope="module")
def checked():
    """What `check` finds in the whole bank, and each part with its multiple-choice form."""
    pairs = []

    def recorded(question, problem, *rest):
        choices = as_multiple_choice(question, problem, *rest)
        pairs.extend(zip(problem.parts, choices.parts, strict=True))
        return choices

    with patch("quizgen.problem.audit.as_multiple_choice", recorded):
        return check(seeds=3), pairs


def test_check_finds_no_fault(checked):
    assert checked[0].faults == ()


def test_no_simple_rule_beats_chance_as_multiple_choice(checked):
    numeric = [new for old, new in checked[1] if old.step and not old.variables and new.options]
    assert len(numeric) > 600
    assert {rule: rate for rule, rate in success(numeric).items() if not 0.16 < rate < 0.34} == {}
