import pytest

from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from quizgen.sheet.choose import choose
from quizgen.sheet.plan import deal, plan_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Student
from quizgen.sheet.versions import letter, lettered_versions, own_version
from quizgen.system.safe_names import file_stem

BANK = Bank()
HEAD, SHIFT, WHY = "attention/one-head", "softmax/shift-invariance", "scaling/why-scale"


def plan(*questions, seed="1"):
    return plan_of(choose(Recipe().changed(seed=seed, questions=questions), BANK), BANK)


def problems(*questions):
    return lettered_versions(plan(*questions), 1)[0].problems


def test_versions_differ_in_numbers_and_options_but_not_in_points():
    versions = lettered_versions(plan(HEAD, WHY), 5)
    assert len({str(version.problems[0].given) for version in versions}) == 5
    assert len({version.problems[1].parts[0].printed for version in versions}) > 1
    assert len({version.code for version in versions}) == 5
    assert len({sum(p.points for p in version.problems) for version in versions}) == 1


@pytest.mark.parametrize("question", ["softmax/shift-or-factor", "scaling/other-variances"])
def test_versions_differ_in_their_answers_too(question):
    for seed in "0123456789":
        drawn = [version.problems[0] for version in lettered_versions(plan(question, seed=seed), 4)]
        assert len({tuple(part.printed for part in problem.parts) for problem in drawn}) == 4
        assert not any(problem.warnings for problem in drawn)


def test_a_fifth_version_leaves_the_first_four_unchanged():
    assert lettered_versions(plan(SHIFT, WHY), 5)[:4] == lettered_versions(plan(SHIFT, WHY), 4)


def test_reordering_or_adding_questions_changes_no_numbers():
    head, shift = problems(HEAD, SHIFT)
    assert problems(SHIFT, WHY, HEAD, HEAD)[::2] == (shift, head)


def test_a_repeated_question_gets_other_numbers():
    first, second = problems(SHIFT, SHIFT)
    assert first.given != second.given


def test_a_reroll_changes_one_question_and_the_code():
    before, after = (
        lettered_versions(plan(HEAD, {"id": SHIFT, "reroll": n}), 1)[0] for n in (0, 1)
    )
    assert before.problems[0] == after.problems[0]
    assert before.problems[1].given != after.problems[1].given
    assert before.code != after.code


def test_a_student_called_a_does_not_get_version_a():
    assert own_version(plan(HEAD), "A", "student").problems != problems(HEAD)


@pytest.mark.parametrize(
    ("total", "shares"), [(14, [4, 6, 4]), (10, [3, 4, 3]), (3, [1, 1, 1]), (1, [0.25, 0.5, 0.25])]
)
def test_a_questions_points_are_shared_between_its_parts(total, shares):
    (problem,) = problems({"id": HEAD, "points": total})
    assert [part.points for part in problem.parts] == shares


def test_letters_go_on_past_z():
    assert [letter(n) for n in (0, 25, 26, 27, 52)] == ["A", "Z", "AA", "AB", "BA"]


CLASS = [Student(id=id, name=id) for id in ("007", "x", "y")]


def test_versions_are_dealt_in_roster_order_and_on_to_the_spares():
    recipe = Recipe().changed(roster="r", versions=2, spares=2, large_print_for=["X"])
    students, spares = deal(recipe, CLASS)
    assert [(s.version, s.large_print) for s in students] == [
        ("A", False),
        ("B", True),
        ("A", False),
    ]
    assert spares == ("B", "A")


def test_large_print_for_an_unknown_student_is_refused():
    with pytest.raises(QuizgenError, match='No student has the id "07".*"007"'):
        deal(Recipe().changed(roster="r", large_print_for=["07"]), CLASS)


def test_ids_make_safe_and_distinct_file_names():
    ids = ["00417", "../../x", "x", "a/b", "a\\b", "a-b", "王小明", "부산", "CON", "", "y" * 300]
    stems = [file_stem(id) for id in ids]
    assert stems[0] == "00417"
    assert len({stem.lower() for stem in stems}) == len(ids)
    assert all(
        stem.replace("-", "").replace("_", "").isalnum() and len(stem) < 60 for stem in stems
    )
    assert "CON" not in stems
