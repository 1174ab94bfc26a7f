"""The page sets what a recipe can, and opens no path that an upload names."""

import io
import json
import os
import tomllib

import pytest
from PIL import Image

from tests.web.teacher import BANK, CLASS, RECIPE, Teacher


def recipe_of(teacher):
    return tomllib.loads(teacher.get("sheet.toml").text)


def png():
    Image.new("RGB", (40, 20), "navy").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def options(teacher, row, **more):
    return teacher.edit("options", row, **more).json


def test_the_settings_reach_the_paper_and_come_back_with_a_copy(teacher):
    settings = {"cover": True, "allowed": "A ruler", "due": "Friday", "language": "de"}
    settings |= {"formula_sheet": "Mind $x^2$.", "symbols": "a = u\n", "points": 14, "kind": "exam"}
    draft = teacher.post("draft/settings", settings).json
    assert [row.get("shares") for row in draft["rows"] if row["id"]] == [
        f"Scaled to {points} points" for points in (4, 4, 6)
    ]
    assert teacher.upload("draft/logo", png(), "Our School.PNG").json["hasLogo"]
    shown, run = teacher.get("preview/handout/0").text, teacher.make()
    assert teacher.get(f"runs/{run}/files/handouts/handout-A.html").text == shown
    for text in ("A ruler", "Friday", "14 Punkte", "Mind ", "data:image/png"):
        assert text in shown
    assert recipe_of(teacher)["symbols"] == {"a": "u"}

    teacher.post("draft/logo/remove")
    teacher.post("draft/start/empty")
    teacher.post(f"draft/start/run/{run}")
    assert teacher.get("preview/handout/0").text == shown


@pytest.mark.parametrize(
    ("route", "body", "said"),
    [
        ("draft/settings", {"language": "xx"}, 'no language "xx"'),
        ("draft/settings", {"symbols": "d_k"}, "renames nothing"),
        ("draft/settings", {"symbols": r"d_k = \frca"}, "frca"),
        ("draft/settings", {"logo": "a.png"}, "cannot set"),
        ("draft/settings", {"exclude": ["."]}, "cannot set"),
        ("draft/settings", {"resit": "."}, "cannot set"),
        ("draft/exclude", {"runs": [".."]}, "nothing here"),
        ("draft/logo?name=logo.png", {}, "is damaged"),
    ],
)
def test_a_bad_setting_is_refused(teacher, route, body, said):
    before = teacher.draft
    assert said in teacher.post(route, body).json["error"]
    assert teacher.draft == before


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('a = "20"', 'a = "[[1,0],[0,1],[4,4]"', '"A sum"'),
        ('a = "20"', 'c = "20"', '"A sum" (own/sum) has no given "c"'),
        ('"Write in *ink*."', r"'$\frca{1}{2}$'", "In the instructions"),
    ],
)
def test_a_recipe_that_cannot_print_leaves_the_draft_alone(teacher, old, new, said):
    before = teacher.draft
    assert said in teacher.start_from(RECIPE.replace(old, new)).json["error"]
    assert teacher.draft == before


def test_no_file_is_opened_that_a_recipe_or_a_setting_names(teacher, tmp_path):
    elsewhere = Teacher(tmp_path / "elsewhere")
    elsewhere.start_from(RECIPE.replace("Sums", "Theirs"))
    run = elsewhere.out / elsewhere.make()
    (tmp_path / "logo.png").write_bytes(png())
    (tmp_path / "notes.md").write_text("Private words", encoding="utf-8")
    paths = {"logo": tmp_path / "logo.png", "formula_sheet": tmp_path / "notes.md"}
    paths |= {"exclude": run, "resit": run}
    draft = teacher.start_from("".join(f"{k} = '{v}'\n" for k, v in paths.items()) + RECIPE).json
    assert not paths.keys() & recipe_of(teacher).keys()
    for name in ("logo.png", "notes.md", run.name):
        assert name in draft["note"]

    teacher.post("draft/settings", {"formula_sheet": (tmp_path / "notes.md").as_posix()})
    again = Teacher(teacher.out)
    printed = again.get(f"runs/{again.make()}/files/handouts/handout-A.html").text
    assert "notes.md" in printed
    assert "Private words" not in printed


def test_another_start_keeps_what_was_set_for_the_class(teacher):
    teacher.upload("draft/roster", CLASS)
    kept = {"large_print_for": ["00417"], "spares": 2, "versions": 3, "paper": "letter"}
    teacher.post("draft/settings", kept)
    picked = {"topics": ["own"], "count": 1}
    for start in (
        lambda: teacher.post("draft/start/shipped/quiz"),
        lambda: teacher.post("draft/start/empty"),
        teacher.start_from,
        lambda: teacher.post("draft/start/picked", picked),
    ):
        assert start().json["settings"].items() >= kept.items()
    assert len(teacher.draft["rows"]) == 1


def test_large_print_follows_a_student_and_not_an_id(teacher):
    teacher.upload("draft/roster", CLASS)
    teacher.post("draft/settings", {"large_print_for": ["00417", "00418"]})
    draft = teacher.upload("draft/roster", CLASS.replace(b"Ann Lee", b"Di Fox")).json
    assert draft["settings"]["large_print_for"] == ["00418"]
    assert "Ann Lee" in draft["note"]


def test_undo_outlasts_a_restart(teacher):
    teacher.upload("draft/roster", CLASS)
    before = teacher.draft
    teacher.post("draft/start/empty")
    assert Teacher(teacher.out).post("draft/undo").json == before


def test_a_title_of_spaces_gives_the_usual_one(teacher):
    assert teacher.post("draft/settings", {"title": "  "}).json["title"] == "Own worksheet"


def test_a_student_s_lettered_paper_can_be_previewed(teacher):
    teacher.upload("draft/roster", CLASS)
    papers = teacher.post("draft/settings", {"versions": 2}).json["papers"]
    assert papers == ["Version A", "Version B", "Ann Lee", "<b>Bo</b> Chen"]
    run = f"runs/{teacher.make()}/files"
    for what, file in (
        ("handout", "handouts/students/00418"),
        ("solutions", "solutions/solutions-B"),
    ):
        assert teacher.get(f"preview/{what}/3").text == teacher.get(f"{run}/{file}.html").text


def test_sections_room_and_own_numbers_are_set_by_question(teacher):
    options(teacher, 2, heading="Harder", room=0, set={"a": "500", "b": " "})
    options(teacher, 5)  # "Words" loses its heading
    assert recipe_of(teacher)["sections"][1] == {
        "title": "Harder",
        "questions": [{"id": "own/sum", "room": 0, "set": {"a": "500"}}, {"id": "own/why"}],
    }
    assert teacher.get("draft/numbers/2").json["a"] == "500"
    assert "error" in options(teacher, 3, set={"a": "5 +"})


def test_earlier_runs_are_shown_kept_out_and_resat(teacher):
    teacher.start_from('title = "Week 1"\nformats = "html"\nquestions = ["scaling/why-scale"]')
    run = teacher.make()
    assert teacher.draft["rows"][0]["used"] == "Week 1"
    assert "Used in Week 1" in teacher.get("").text
    assert teacher.post("draft/exclude", {"runs": [run]}).json["repeats"] == 1
    for route in ("draft/swap-repeats", f"draft/start/resit/{run}"):
        (row,) = teacher.post(route).json["rows"]
        assert row["id"].startswith("scaling/")
        assert row["used"] == ""
    assert "first sitting" in teacher.post("draft/add", {"id": "scaling/why-scale"}).json["error"]
    made = json.loads((teacher.out / teacher.make() / "run.json").read_bytes())
    assert (made["sheet"]["title"], [*made["questions"]]) == ("Week 1 (resit)", [row["id"]])

    (teacher.out / run / "run.json").unlink()
    assert (teacher.draft["resit"], teacher.draft["fault"]) == (None, "")


def test_one_s_own_questions_are_started_and_checked(teacher):
    assert teacher.post("questions/new", {"text": "own/fresh"}).json["state"] == "done"
    path = teacher.bank / "own" / "fresh.toml"
    assert str(path) in teacher.get("questions").text
    path.write_text(BANK["why"].replace('"Why?"', r"'$\frca$'"), encoding="utf-8")
    job = teacher.finish(teacher.post("questions/check", {"seeds": "2"}))
    assert job["state"] == "done", job
    page = teacher.get("questions").text
    assert "1 fault in 3 questions on 2 seeds." in page
    assert "own/fresh, seed 1" in page


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('language = "german"', 'no language "german"'),
        ("points = 33.3", "wholes and halves"),
        ('large_print_for = ["999"]', 'No student has the id "999"'),
    ],
)
def test_a_recipe_with_a_bad_value_leaves_the_draft_alone(teacher, line, said):
    before = teacher.draft
    assert said in teacher.start_from(f"{line}\n{RECIPE}").json["error"]
    assert teacher.draft == before


def test_one_s_own_recipe_comes_back_with_its_logo(teacher):
    teacher.upload("draft/logo", png(), "crest.png")
    run = teacher.make()
    for route in ("sheet.toml", f"runs/{run}/files/sheet.toml"):
        recipe = teacher.get(route).text
        teacher.post("draft/logo/remove")
        draft = teacher.start_from(recipe).json
        assert (draft["hasLogo"], draft["note"]) == (True, "")


def test_points_that_are_no_number_get_plain_words(teacher):
    said = teacher.post("draft/settings", {"points": "abc"}).json["error"]
    assert said == '"points" should be a number.'


def test_a_new_draft_keeps_an_unsat_exam_out_and_swap_says_what_it_changes(teacher):
    teacher.start_from('kind = "exam"\nformats = ["html"]\nquestions = ["scaling/why-scale"]')
    run = teacher.make()
    draft = teacher.post("draft/start/picked", {"topics": ["scaling"], "minutes": 12}).json
    assert (draft["exclude"], run in draft["note"]) == ([run], True)
    assert "scaling/why-scale" not in [row["id"] for row in draft["rows"]]
    teacher.post("draft/add", {"id": "scaling/why-scale"})
    note = teacher.post("draft/swap-repeats").json["note"]
    assert "takes the place of" in note
    assert "points for about" in note


def test_a_makeup_has_its_own_line_and_leaves_the_day_on_which_the_run_was_made(teacher):
    teacher.upload("draft/roster", CLASS)
    run = teacher.make()
    for path in (teacher.out / run).glob("*.*"):
        os.utime(path, (1e9, 1e9))
    teacher.finish(teacher.post(f"runs/{run}/makeup", {"ids": ["00417"]}))
    teacher.finish(teacher.post(f"runs/{run}/reprint"))
    page = teacher.get(f"runs/{run}").text
    assert "Make-up paper A" in page
    assert "Sep 2001" in page
