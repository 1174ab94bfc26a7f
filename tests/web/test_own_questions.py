"""The teacher's own questions on the page: their files, their faults and their copies."""

import pytest

from quizgen.assets import QUESTION_BANK
from quizgen.sheet.recipe import SHIPPED, read_recipe
from tests.web.teacher import BANK, Teacher

GOOD = """title = "A sum"
minutes = 3
require = ["a > 0"]
prompt = 'Let $a = {{ a }}$.'

[given]
a = "integers(1, 9)"

[steps]
total = "a + 10"

[[parts]]
ask = 'Find $a + 10$.'
answer = "total"
hint = 'Add.'
"""


def write(teacher, id, text, file=""):
    route = f"questions/edit/{id}?file={file}"
    base = teacher.post(route, {"text": "", "base": ""}).json["text"]
    assert teacher.post(route, {"text": text, "base": base}).json["text"] == text


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("minutes = 3", "minutes = ", 2),
        ("minutes", "minuets", 2),
        ("a > 0", "a > 10", 3),
        ("{{ a }}$", "{{ a }}", 4),
        ("Let", r"\textbf{Let}", 4),
        ("(1, 9)", "(1, 9", 7),
        ('"a + 10"', '"b + 10"', 10),
        ('"a + 10"', '"a @ [1, 2]"', 10),
        ("Find $a", r"Find $\frca a", 13),
        ("hint = 'Add.'", 'hint = "$\\frac12$"', 15),
        ("hint = 'Add.'", 'verify = "a + 11"', 15),
        ("hint = 'Add.'", "hint = '![A tree](tree.png)'", 15),
        ("hint = 'Add.'", '[mistakes]\nunheard-of = { total = "a" }', 16),
    ],
)
def test_a_fault_has_its_file_and_line(teacher, old, new, line):
    write(teacher, "own/sum", GOOD.replace(old, new))
    fault = teacher.get("questions/preview/own/sum").json["faults"][0]
    assert (fault.get("file"), fault.get("line")) == (str(teacher.bank / "own/sum.toml"), line)


def test_a_fault_in_the_macros_is_theirs_and_stops_no_shipped_question(teacher):
    write(teacher, "own/sum", "vx = 'x'\nv2 = 'y'\n", "macros.toml")
    (fault,) = teacher.get("questions/preview/own/sum").json["faults"]
    assert (fault["file"], fault["line"]) == (str(teacher.bank / "macros.toml"), 2)
    write(teacher, "own/sum", GOOD, "macros.toml")  # pasted into the wrong box
    for route in ("", "questions", "questions/edit/own/sum", "example/masks/padding"):
        assert teacher.get(route).status_code == 200


def test_a_copy_takes_the_shipped_question_s_place_until_it_is_put_aside(tmp_path):
    teacher = Teacher(tmp_path / "output", own_bank=False)
    shipped = (QUESTION_BANK / "masks/padding.toml").read_text("utf-8")
    path, change = teacher.out / "questions/masks/padding.toml", {"id": "masks/padding"}
    assert (
        "is a shipped question"
        in teacher.post("questions/new", {"text": "masks/padding"}).json["error"]
    )
    assert not path.parents[1].exists()
    teacher.post("questions/change", change)
    assert path.read_text("utf-8") == shipped
    write(teacher, "masks/padding", GOOD)
    assert "A sum" in teacher.get("example/masks/padding").text

    teacher.post("questions/aside", change)
    assert "A sum" not in teacher.get("example/masks/padding").text
    late = teacher.post("questions/edit/masks/padding", {"text": "From an old tab", "base": GOOD})
    assert (late.json["text"], path.exists()) == (None, False)
    teacher.post("questions/change", change)
    assert path.read_text("utf-8") == GOOD


def test_sheets_can_be_started_while_a_copy_is_half_written_but_it_is_never_printed(teacher):
    id = read_recipe(SHIPPED / "final.toml").picks[0].id
    teacher.post("questions/change", {"id": id})
    write(teacher, id, "title = ")
    balanced = teacher.post("draft/start/balanced").json
    assert (balanced["fault"], id in [row["id"] for row in balanced["rows"]]) == ("", False)
    final = teacher.post("draft/start/shipped/final").json
    assert "line 1: this is not TOML" in final["fault"]
    assert teacher.post("draft/make", {"revision": final["revision"]}).status_code == 400


def test_a_failed_check_or_an_edit_takes_the_last_verdict_away(teacher):
    def checked():
        teacher.finish(teacher.post("questions/check", {"seeds": "1"}))
        return teacher.get("questions").text

    assert "No faults" in checked()
    write(teacher, "own/sum", GOOD)
    assert "No faults" not in teacher.get("questions").text
    assert "No faults" in checked()
    (teacher.bank / "own/sum.toml").write_text("title = ", encoding="utf-8")
    page = checked()
    assert ("No faults" in page, "this is not TOML" in page) == (False, True)


@pytest.mark.parametrize(
    ("id", "text"), [("own/sum", "#" * 200_001), ("own/sheet", "x"), ("a/b/c", "x")], ids=len
)
def test_a_text_that_is_too_long_or_has_no_place_is_refused(teacher, id, text):
    answer = teacher.post(f"questions/edit/{id}", {"text": text, "base": BANK["sum"]})
    assert answer.status_code == 400
    assert (teacher.bank / "own/sum.toml").read_text("utf-8") == BANK["sum"]
