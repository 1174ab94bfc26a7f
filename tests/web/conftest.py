import pytest
from playwright.sync_api import expect

from tests.conftest import LOCK_TIMEOUT
from tests.web.teacher import Teacher, serving, write_bank


@pytest.fixture
def teacher(tmp_path):
    """At the page, with a small recipe open."""
    teacher = Teacher(tmp_path / "output")
    teacher.start_from()
    yield teacher
    teacher.state.jobs.close()


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """The address of the real command."""
    folder = tmp_path_factory.mktemp("served")
    with serving(folder / "out", "--no-browser", "--bank", write_bank(folder / "bank")) as (_, url):
        yield url


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(LOCK_TIMEOUT)
        expect.set_options(timeout=LOCK_TIMEOUT)
        yield context.new_page()
