import shutil

import pytest

from tests.scanning.classroom import make_exam


@pytest.fixture(scope="session")
def exam(tmp_path_factory):
    """For tests that only read it."""
    return make_exam(tmp_path_factory.mktemp("exam"))


@pytest.fixture
def run(exam, tmp_path):
    return shutil.copytree(exam, tmp_path / "run")
