import pytest

from quizgen.grading.summary import ClassSummary
from quizgen.jobs.mark import mark
from quizgen.sheet.store import write_run
from tests.grading.classes import KEY, sheet, small_run


@pytest.fixture(scope="module")
def summary(tmp_path_factory):
    rows = [
        ["s1", "A", *KEY["A"], "4"],  # 6 + 4
        ["s2", "A", *KEY["A"], "2"],  # 6 + 2
        ["s3", "A", "2 3; 4 7", "16", "2"],  # the known mistake: 2 + 2
        ["s4", "B", "5 6; 8 9", "28", "0"],  # likewise: 2 + 0
        ["s5", "B", "-", "-", "0"],
        ["s6", "B", *KEY["B"], ""],  # 6 so far
    ]
    run = tmp_path_factory.mktemp("run")
    write_run(small_run(students=()), run)
    (run / "answers.csv").write_bytes(sheet("id,version,1a,1b,2 points", *rows))
    return ClassSummary(mark(run, run / "answers.csv").marks.papers)


def test_incomplete_totals_are_counted_apart(summary):
    assert summary.complete == [1, 0, 1, 0, 1, 0, 0, 0, 1, 1]
    assert summary.incomplete == [0, 0, 0, 0, 0, 0, 1, 0, 0, 0]


def test_difficulty_and_discrimination_leave_out_unmarked_answers(summary):
    first, second = summary.questions
    assert (first.earned, second.earned) == pytest.approx((22 / 36, 8 / 20))
    # x = (6, 6, 2, 2, 0) and y = (4, 2, 2, 0, 0): Sxy = 14.4, Sxx = 28.8, Syy = 11.2.
    assert first.discrimination == pytest.approx(14.4 / (28.8 * 11.2) ** 0.5)


def test_versions_are_compared_and_a_mistake_counts_once_for_each_student(summary):
    assert [v.mean for v in summary.versions] == pytest.approx([2.2 / 3, 1.2 / 3])
    assert [(m.id, m.students, m.parts) for m in summary.mistakes] == [("no-doubling", 2, ("1a",))]
