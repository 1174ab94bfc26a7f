"""What the page says of a dropped part, and of another run's responses."""

import re

import pytest

from tests.web.teacher import CLASS


@pytest.fixture
def run(teacher):
    teacher.upload("draft/roster", CLASS)
    return f"runs/{teacher.make()}"


def test_a_dropped_part_says_so_in_place_of_its_mean(teacher, run):
    def beside_parts():
        listed = teacher.get(run).text.partition("Part by part")[2]
        return re.findall(r'</a>\s*<span class="quiet">(.*?)</span>', listed)[:2]

    teacher.finish(teacher.upload(f"{run}/responses", b"id,1,2\n00417,42,0\n00418,41,0\n"))
    assert beside_parts() == ["mean 1 of 2", "mean 0 of 2"]
    teacher.finish(teacher.post(f"{run}/regrade", {"part": "1", "action": "drop"}))
    assert beside_parts() == ["dropped", "mean 0 of 2"]


def test_a_file_in_which_nothing_fits_is_marked_only_if_the_teacher_insists(teacher, run):
    answers = b"id,1,2\n00417,1,2\n00418,3,4\n"
    refused = teacher.finish(teacher.upload(f"{run}/responses", answers))
    assert "Was the right file refused?" in refused["error"]
    page = teacher.get(run).text
    assert "Was the right file refused?" in page
    assert "/responses?add&amp;force" in page
    assert teacher.get(f"{run}/files/marks/grades.csv").status_code == 404

    query = {"name": "a.csv", "add": "", "force": ""}
    teacher.finish(teacher.post(f"{run}/responses", data=answers, query_string=query))
    assert teacher.get(f"{run}/files/marks/grades.csv").status_code == 200
