"""From a started quizgen to a marked quiz, in a real browser. The suite does not collect this.

    QUIZGEN_START="sh download/start-linux.sh" pytest tests/launcher/whole_loop.py

The command may start any installed copy. scripts/try-windows runs this under Wine.
"""

import csv
import io
import os
import random
import re
import shlex
import signal
import subprocess
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

from quizgen.problem.model import cells
from quizgen.scanning.review.scans import Scans
from scripts.simulated_scanner import DEVICES, as_pdf, scanned
from tests.conftest import LOCK_TIMEOUT
from tests.scanning.classroom import Sitting
from tests.web.controls import choose_file, download, press

QUIZ = """
title = "Prüfung 1"
kind = "quiz"
seed = "loop"
formats = ["pdf"]
questions = [{ id = "attention/weighted-value", points = 4 }, "masks/why-causal"]
"""
CLASS = "id,name\nzoe,Zoë Łuk\nbob,Bob Ray\n".encode()


@contextmanager
def started(out):
    """The address that the command prints."""
    command = [*shlex.split(os.environ["QUIZGEN_START"]), "--out", out, "--no-browser"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            process.stdin.close()
            printed = b""
            while not (found := re.search(rb"http://127\S+", printed)):
                printed += (line := process.stdout.readline())
                assert line, printed
            yield found[0].decode()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def fill_in(paper, *, with_choices):
    """Write the key's answers. Gives what each box holds."""
    boxes = {}
    for name, part in paper.parts.items():
        if not part.options:
            grid = cells(part.printed)
            paper.write(name, *(text for row in grid for text in row))
            for r, row in enumerate(grid):
                boxes |= {f"{name}.{r}.{c}": text for c, text in enumerate(row)}
        elif with_choices:
            paper.cross(name, part.printed)
    return boxes


def check_doubtful_boxes(page, run, written):
    expect(page.locator("#marking-title")).to_be_visible()
    link = page.get_by_role("link", name="Check the doubtful boxes")
    if link.count():
        right = {e.id: written[e.student].get(e.entry.name) for e in Scans(run).entries()}
        link.click()
        boxes = page.evaluate("JSON.parse(document.getElementById('data').textContent)")
        for done, box in enumerate(boxes):
            expect(page.locator("#count")).to_contain_text(f"{done} of")
            expect(page.locator("#pictures:not([aria-busy])")).to_be_visible()
            page.keyboard.type(right[box["id"]])
            page.keyboard.press("Enter")
        page.keyboard.press("Enter")  # on the link that leads on


def test_a_quiz_is_made_scanned_and_marked(browser, tmp_path):
    out = tmp_path / "Meine Prüfungen"
    with started(out) as url, browser.new_context() as context:
        context.set_default_timeout(LOCK_TIMEOUT)
        expect.set_options(timeout=LOCK_TIMEOUT)
        page = context.new_page()
        page.goto(url)
        choose_file(page, "Upload a sheet.toml", "sheet.toml", QUIZ.encode())
        expect(page.locator("#totals")).to_contain_text("2 questions5 points")
        choose_file(page, "Upload a roster", "Klasse ä.csv", CLASS)
        expect(page.get_by_role("rowheader")).to_have_text(["Zoë Łuk", "Bob Ray"])
        press(page, "Make a quiz")
        page.wait_for_url("**/runs/*")
        assert download(page, "PDF of The whole class").startswith(b"%PDF")

        (run,) = (path.parent for path in out.glob("*/run.json"))
        papers = {id: Sitting(run, id) for id in ("zoe", "bob")}
        written = {id: fill_in(paper, with_choices=id == "zoe") for id, paper in papers.items()}
        sheets = [sheet for paper in papers.values() for sheet in paper.pages.values()]
        office = [scanned(sheet, DEVICES["grey, 200 dpi"], random.Random(3)) for sheet in sheets]
        page.get_by_role("link", name="Scan or type").click()
        choose_file(page, "Upload scans", "Scan é.pdf", as_pdf(office))
        expect(page.get_by_text("The last upload added 2 pages.")).to_be_visible()
        page.get_by_role("link", name="Next: review").click()
        check_doubtful_boxes(page, run, written)
        expect(page.locator("#marking-title")).to_contain_text("Every total is complete")
        page.get_by_role("link", name="Next: return").click()
        with page.expect_download() as waiting:
            page.locator("a[href$='/grades.csv']").click()
        grades = csv.DictReader(io.StringIO(waiting.value.path().read_text("utf-8-sig")))
        assert {row["name"]: row["score"] for row in grades} == {"Zoë Łuk": "5", "Bob Ray": "4"}
