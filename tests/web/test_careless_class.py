"""A careless class goes from scans to grades in a real Chromium, with no network."""

import io
import os
import random
import shutil
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2
from pikepdf import Dictionary, Name
from PIL import Image
from playwright.sync_api import expect

from quizgen import make, mark
from quizgen.scanning.printed import printed_in
from quizgen.scanning.review.scans import Scans
from scripts.simulated_pen import Pen, compose
from scripts.simulated_scanner import DEVICES, as_pdf, scanned
from scripts.simulated_slips import CHOICE_SLIPS, NUMBER_SLIPS, change_name
from tests.markbook.teacher import current_marks
from tests.scanning.classroom import QUESTIONS, SCALE, Sitting
from tests.scanning.hand import HAND
from tests.web.teacher import serving

ROSTER = "id,name\nann,Ann Lee\nbob,Bob Ray\ncy,Cy Dahl\ndee,Dee Om\neve,Eve Ito\nfay,Fay Wu\n"
NO_NETWORK = """
import sys

def refuse(event, args):
    if event == "socket.connect" and "127.0.0.1" not in str(args):
        raise SystemExit(f"The network was used: {args}")

sys.addaudithook(refuse)
"""


class Student(Sitting):
    """One who keeps track of what they `meant`, by the names of the entries."""

    def __init__(self, run, printed_for):
        super().__init__(run, printed_for)
        self.spell = partial(compose, hand=HAND, chance=self.chance)
        self.meant = dict.fromkeys(["1a.0.0", "1a.0.1", "1a.0.2", "1b.0.0", "2a"], "")

    def answer(self, part, *texts):
        self.write(part, *texts)
        self.means(part, texts)

    def means(self, part, texts):
        self.meant |= {f"{part}.0.{column}": text for column, text in enumerate(texts)}

    def slip(self, part, kind):
        slips = CHOICE_SLIPS if part == "2a" else NUMBER_SLIPS
        rects = [box.rect for box in self.boxes if box.part == part]
        meant = slips[kind](self.at(part)[0], self.spell, rects)
        if part == "2a":
            self.meant[part] = meant
        else:
            self.means(part, meant)

    def typed(self):
        row = [self.meant[f"1a.0.{column}"] for column in range(3)]
        row = " ".join(text or "?" for text in row) if any(row) else ""
        return [text or "-" for text in (row, self.meant["1b.0.0"], self.meant["2a"], "")]


def on_a_tablet(run, ann):
    """Ann types into a form field and a text box."""
    ann.means("1a", ["", "", "12"])
    ann.means("1b", ["0.75"])
    with pikepdf.open(run / "handouts/students/ann.pdf") as pdf:
        page = pdf.pages[0]

        def add(rect, **facts):
            left, top, right, bottom = rect
            height = float(page.mediabox[3])
            place = [left + 5, height - bottom + 3, right - 3, height - top - 5]
            return pdf.make_indirect(Dictionary(Rect=place, DA="/Helv 14 Tf 0 g", F=4, **facts))

        field = add(ann.at("1b")[1], Subtype=Name.Widget, FT=Name.Tx, T="1b", V="0.75")
        page.Annots = [field, add(ann.at("1a", 2)[1], Subtype=Name.FreeText, Contents="12")]
        pdf.Root.AcroForm = Dictionary(Fields=[field])
        pdf.save(data := io.BytesIO())
    return data.getvalue()


def place_of(run, printed_for, name):
    copy = next(each for each in printed_in(run).layouts.papers if each.student == printed_for)
    with pypdfium2.PdfDocument(run / copy.file) as pdf:
        text, height = pdf[0].get_textpage(), pdf[0].get_height()
        searcher = text.search(name)
        places = []
        while found := searcher.get_next():
            left, bottom, right, top = text.get_rect(text.count_rects(*found) - 1)
            places.append((left, height - top, right, height - bottom))
    return max(places, key=lambda place: place[1])


def sit(run, path):
    """Write the class's scans to a zip, and return those who sat. Cy was absent, and so was Fay."""
    ann, bob, dee, eve, fay = (Student(run, id) for id in ("ann", "bob", "cy", "eve", "fay"))
    bob.slip("1a", "an arrow swaps two entries")
    bob.slip("2a", "a cross scribbled out")
    back = bob.pages[1] | 255
    Pen(back, SCALE, bob.chance).write(bob.spell("0.75"), (100, 200, 180, 230))
    bob.means("1b", ["0.75"])

    change_name(dee.at("1a")[0], dee.spell, place_of(run, "cy", "Cy Dahl"))
    dee.slip("1a", "a faint minus")
    dee.slip("1b", "struck, and corrected beside")
    dee.slip("2a", "a letter in the margin")

    eve.answer("1a", "3/7", "-3", "12")
    in_pen = eve.pages[1].copy()
    eve.answer("1b", "0.75")
    eve.pages[1] = np.minimum(in_pen, eve.pages[1] | 224)  # in pencil

    def batch(device, *pages):
        return as_pdf([scanned(page, DEVICES[device], random.Random(3)) for page in pages])

    office = bob.pages[1], back, bob.pages[2], *fay.pages.values()
    Image.fromarray(np.hstack([*dee.pages.values()])).save(a3 := io.BytesIO(), "JPEG")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("tablets/ann.pdf", on_a_tablet(run, ann))
        archive.writestr("hall/office.pdf", batch("grey, 200 dpi", *office))
        archive.writestr("hall/late/a3.jpg", a3.getvalue())
        archive.writestr("copier.pdf", batch("black and white, 300 dpi", *eve.pages.values()))
        archive.writestr("seating.txt", "Hall B")
    return {"ann": ann, "bob": bob, "dee": dee, "eve": eve}


def test_every_grade_is_what_the_student_meant_or_waits(page, tmp_path):
    (tmp_path / "bank/softmax").mkdir(parents=True)
    for name, text in QUESTIONS.items():
        (tmp_path / f"bank/softmax/{name}.toml").write_text(text)
    (tmp_path / "class.csv").write_text(ROSTER)
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    run = make(
        questions=[f"softmax/{name}" for name in QUESTIONS],
        bank=[tmp_path / "bank"],
        roster=tmp_path / "class.csv",
        kind="exam",
        cover=False,
        versions=1,
        seed="scan",
        formats=["pdf"],
        out=tmp_path / "out/exam",
    ).folder
    students = sit(run, tmp_path / "scans.zip")
    rows = [["id", "1a", "1b", "2a", "2b"], *([id, *s.typed()] for id, s in students.items())]
    (tmp_path / "meant.csv").write_text("\n".join(map(",".join, rows)))
    meant = mark(shutil.copytree(run, tmp_path / "typed"), tmp_path / "meant.csv")

    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    with serving(run.parent, "--no-browser", env=os.environ | {"PYTHONPATH": path}) as (_, url):
        page.goto(url)
        page.goto(f"{page.url.partition('#')[0]}runs/exam#scan")
        page.get_by_label("Upload scans").set_input_files(tmp_path / "scans.zip")
        expect(page.locator("#scans")).to_contain_text("scans.zip/seating.txt was not read.")

        right = {paper.student.id: paper for paper in meant.marks.papers}
        so_far = {paper.student.id: paper for paper in current_marks(run).papers}
        assert list(so_far) == ["ann", "bob", "eve"]
        assert not so_far["bob"].is_complete
        assert so_far["eve"].parts["1a"].score == 3
        so_far["bob"].parts.pop("1b")  # it is on the back, which keeps his total open
        for id, paper in so_far.items():
            assert all(m.score in (None, right[id].parts[n].score) for n, m in paper.parts.items())

        place_pages(page)
        review(page, run, students)
        page.get_by_role("link", name="Next: return").click()
        with page.expect_download() as waiting:
            page.locator("a[href$='/grades.csv']").click()
        assert Path(waiting.value.path()).read_text() == (meant.folder / "grades.csv").read_text()


def place_pages(page):
    page.get_by_role("link", name="Place pages by hand").click()
    expect(page.get_by_role("list", name="Missing")).to_contain_text("(fay): nothing is written")
    renamed = page.get_by_role("region", name="changed names")
    renamed.get_by_label("Student's id").first.fill("Dee Om")
    renamed.get_by_role("button", name="Give it").click()
    expect(renamed).to_contain_text("given to Dee Om")

    stray = page.get_by_role("region", name="Not placed")
    stray.get_by_label("Student's id").fill("eve")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        stray.get_by_role("button", name="Extra sheet").click()
    assert "next to the pages of Bob Ray" in asked.value.message
    expect(stray.locator("form[aria-busy]")).to_have_count(0)
    stray.get_by_label("Student's id").fill("bob")
    stray.get_by_label("Or, for part").select_option("1b")
    stray.get_by_role("button", name="Extra sheet").click()
    expect(page.locator(".facts")).to_contain_text("None waits for you.")
    page.get_by_role("link", name="Next: review").click()


def review(page, run, students):
    meant = {
        e.id: students[e.student].meant[e.entry.name] for e in Scans(run).entries() if e.reason
    }
    page.get_by_role("link", name="Check the doubtful boxes").click()
    boxes = page.evaluate("JSON.parse(document.getElementById('data').textContent)")
    for done, box in enumerate(boxes):
        expect(page.locator("#count")).to_contain_text(f"{done} of")
        expect(page.locator("#pictures:not([aria-busy])")).to_be_visible()
        page.keyboard.press("Backspace")
        page.keyboard.type(f"{meant[box['id']]}\n")
    page.keyboard.press("Enter")  # on the link that leads on

    page.get_by_role("link", name="Mark 2b.").click()  # Eve may have written it in pencil
    expect(page.get_by_label("Points, of 1")).to_be_focused()
    page.keyboard.type("0\n")
    page.get_by_role("link", name="Go on with the review").click()
    expect(page.locator("#marking-title")).to_contain_text("Every total is complete")
