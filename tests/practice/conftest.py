import pytest

from quizgen.jobs.practice import practice
from tests.practice.student import BANK, student_at


@pytest.fixture(scope="session")
def small_page(tmp_path_factory):
    """The five questions of bank/, whose answers are plain to see."""
    out = tmp_path_factory.mktemp("practice") / "small.html"
    return practice(topics=["drill", "extra"], bank=[BANK], seed="one", out=out).path


@pytest.fixture
def student(browser, small_page):
    with student_at(browser, small_page) as student:
        yield student
