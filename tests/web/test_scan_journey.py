"""A class of midterms in a real Chromium, from the print file to the grades."""

import random
import shutil
from pathlib import Path

from playwright.sync_api import expect

from quizgen import make, mark
from quizgen.problem.model import cells
from quizgen.scanning.files import pdf_page
from quizgen.scanning.review.scans import Scans
from quizgen.sheet.layout import code_rect
from quizgen.tables.table import write_csv
from scripts.simulated_scanner import DEVICES, as_pdf, scanned
from tests.scanning.classroom import SCALE, Sitting
from tests.web.controls import press
from tests.web.teacher import serving
from tests.web.test_journey import is_accessible

OPEN_POINTS = 1.5


def sit(paper, slips):
    """Fill in a paper, with a slip in every so many boxes. Gives its answers, and each box's."""
    typed, boxes = {}, {}
    for name, part in paper.parts.items():
        if part.kind == "open":
            paper.write(name, "4096")
            typed[name] = "Because."
        elif part.options:
            typed[name] = boxes[name] = part.printed if len(boxes) % slips else "A"
            for letter in typed[name].split():
                paper.cross(name, letter)
        else:
            grid = cells(part.printed)
            for row, column in ((r, c) for r in range(len(grid)) for c in range(len(grid[0]))):
                grid[row][column] = grid[row][column] if len(boxes) % slips else "57"
                boxes[f"{name}.{row}.{column}"] = grid[row][column]
            paper.write(name, *(text for row in grid for text in row))
            typed[name] = "; ".join(map(" ".join, grid))
    return typed, boxes


def test_from_the_print_file_to_the_grades_of_the_same_answers_typed(page, tmp_path):
    (roster := tmp_path / "class.csv").write_text("id,name\nann,Ann Lee\nbob,Bob Ray\n")
    run = make("midterm", roster=roster, seed="j", formats=["pdf"], out=tmp_path / "out/mid").folder
    twin = shutil.copytree(run, tmp_path / "typed")
    papers = {id: Sitting(run, id) for id in ("ann", "bob")}
    sheets = [(paper, number) for paper in papers.values() for number in paper.pages]
    for place, (paper, number) in enumerate(sheets, 1):
        paper.pages[number] = pdf_page(run / "handouts/print.pdf", place, SCALE)
    ann, bob = papers.values()
    answers = {"ann": sit(ann, 11), "bob": sit(bob, 3)}

    # Ann crosses an answer out, and a corner is torn off one of Bob's pages.
    pen, rect = ann.at("8a")
    pen.scribble(rect, 3)
    answers["ann"][0]["8a"], answers["ann"][1]["8a.0.0"] = "-", ""
    torn = next(box.page for box in bob.boxes if box.part == "9a")
    size = [pixels / SCALE for pixels in bob.pages[torn].shape[::-1]]
    left, top, _, _ = (round(edge * SCALE) for edge in code_rect(*size))
    bob.pages[torn][top:, left:] = 255

    chance = random.Random(3)
    chance.shuffle(sheets)
    office = [scanned(p.pages[n], DEVICES["grey, 200 dpi"], chance) for p, n in sheets]
    files = [tmp_path / "first.pdf", tmp_path / "second.pdf"]
    for file, some in zip(files, (office[:9], office[9:]), strict=True):
        file.write_bytes(as_pdf(some))

    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    with serving(run.parent, "--no-browser") as (_, url):
        page.goto(url)
        page.goto(f"{page.url.partition('#')[0]}runs/mid#scan")
        page.get_by_label("Upload scans").set_input_files(files)
        place_the_torn_page(page, torn)
        page.get_by_role("link", name="Next: review").click()
        review(page, {e.id: answers[e.student][1].get(e.entry.name) for e in Scans(run).entries()})
        page.get_by_role("link", name="Next: return").click()
        with page.expect_download() as waiting:
            page.locator("a[href$='/grades.csv']").click()
        grades = Path(waiting.value.path()).read_text()
    assert faults == []

    rows = [[id, *typed.values(), OPEN_POINTS] for id, (typed, _) in answers.items()]
    table = [["id", *answers["ann"][0], "4 points"], *([str(cell) for cell in row] for row in rows)]
    (responses := tmp_path / "typed.csv").write_bytes(write_csv(table))
    marked = mark(twin, responses)
    assert all(0 < paper.score < 32 and not paper.waiting for paper in marked.marks.papers)
    assert grades == (marked.folder / "grades.csv").read_text()


def place_the_torn_page(page, number):
    page.get_by_role("link", name="Place pages by hand").click()
    expect(page.get_by_role("list", name="Missing")).to_have_text(f"Bob Ray (bob): page {number}")
    is_accessible(page)
    stray = page.get_by_role("region", name="Not placed")
    stray.get_by_label("Student's id").fill("bob")
    stray.get_by_role("combobox", name="Page").select_option(str(number))
    page.get_by_role("button", name="Place it").first.dblclick()
    expect(page.locator(".facts")).to_have_text("16 of 16 pages placed. None waits for you.")


def review(page, written):
    expect(page.locator("#marking-title")).to_be_visible()
    page.get_by_role("link", name="Check the doubtful boxes").click()
    boxes = page.evaluate("JSON.parse(document.getElementById('data').textContent)")
    assert 0 < len(boxes) < len(written) / 4
    for done, box in enumerate(boxes):
        expect(page.locator("#count")).to_contain_text(f"{done} of")
        expect(page.locator("#pictures:not([aria-busy])")).to_be_visible()
        if box["text"] != written[box["id"]]:
            page.keyboard.type(written[box["id"]] or "x")
            page.keyboard.press("End" if written[box["id"]] else "Backspace")
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")  # on the link that leads on

    expect(page.locator("#marking-title")).to_contain_text("2 answers still need your points")
    page.get_by_role("link", name="Mark 4.").click()
    expect(page.get_by_label("Points, of 2")).to_be_focused()
    page.keyboard.type(f"{OPEN_POINTS}\n")
    page.keyboard.type(f"{OPEN_POINTS}")
    press(page, "Save and go on")
    page.keyboard.press("Enter")
    expect(page.locator("#marking-title")).to_contain_text("Every total is complete")
