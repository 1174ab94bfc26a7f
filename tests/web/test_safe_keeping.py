"""Excusing, undoing, choosing a paper and merging, in a browser."""

import shutil

from playwright.sync_api import expect

from quizgen import mark
from quizgen.markbook.book import MarkChange
from quizgen.markbook.files import BOOK
from quizgen.sheet.store import write_run
from tests.grading.classes import small_run
from tests.jobs.test_mark_book import ANN, HEADER, JOSE, move_ann_to_a_make_up
from tests.markbook.teacher import change_marks, save, table
from tests.web.teacher import serving


def test_the_page_undoes_excuses_merges_and_chooses_a_paper(page, tmp_path):
    def press(name):
        before = page.url
        page.get_by_role("button", name=name).click()
        page.wait_for_url(lambda url: url != before and "done=" in url)

    def step(name):
        page.get_by_role("navigation", name="Steps").get_by_role("link", name=name).click()

    def grades():
        return {row["id"]: row["score"] or row["status"] for row in table(run / "marks/grades.csv")}

    (run := tmp_path / "out/quiz").mkdir(parents=True)
    write_run(small_run(), run)
    mark(run, save(tmp_path / "a.csv", HEADER, ANN, JOSE))
    laptop = shutil.copytree(run, tmp_path / "laptop")
    change_marks(laptop, [MarkChange("417", "2", 1)], "Sam")
    change_marks(run, [MarkChange("417", "2", 3)], "Lee")
    mark(run)
    page.on("dialog", lambda dialog: dialog.accept())
    with serving(run.parent, "--no-browser") as (_, url):
        page.goto(url)
        home = page.url.partition("#")[0]
        page.goto(f"{home}runs/quiz#scan")
        for button, grade in (("Blank paper: give 0", "0"), ("Excuse Kim", "excused")):
            press(button)
            assert grades()["00522"] == grade
            press("Undo")
            assert grades()["00522"] == "missing"
            step("Scan or type")

        copy = shutil.copy(laptop / BOOK, run / "markbook (conflicted copy).sqlite")
        page.goto(f"{home}runs/quiz")
        expect(page.locator("#marking")).to_contain_text("holds answers or points")
        page.get_by_label("Merge a mark book").set_input_files(copy)
        expect(page.locator("#marking")).to_contain_text("from Lee count (3), but Sam gives 1")
        page.get_by_text("Undo a change").click()
        press("Agree with these points")
        expect(page.locator("#marking")).not_to_contain_text("Sam gives")
        assert grades()["00417"] == "9"

        move_ann_to_a_make_up(run)
        page.goto(f"{home}runs/quiz/student?id=00417")
        press("Count the make-up paper CCCC")
        assert grades()["00417"].startswith("incomplete")
        press("Count the paper K7Q2-9XM4")
        expect(page.locator("#total")).to_have_text("9 of 10")
