"""Homework typed and online, a scanned exam and a resit, from the first id to the last mail."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from quizgen import make, mark, scan
from quizgen.sheet.store import read_run
from tests.course.classroom import ANN, BOB, ZOE, responses, set_up, solved
from tests.online.student import begin, save
from tests.scanning.classroom import Sitting
from tests.sending.server import smtp_server
from tests.web.controls import choose_file, download, is_accessible, press
from tests.web.teacher import serving

NAMES = {ANN: "Ann Lee", BOB: "Bob Ray", ZOE: "Zoë_Chen"}
ADDRESSES = {"ann@uni.example": ANN, "bob@uni.example": BOB, "zoe@uni.example": ZOE}
DEFAULTS = """\
[defaults]  # for every run
course = "ML 301"
roster = "class.csv"
bank = "bank"
questions = ["own/sum"]
"""
# Points out of 4. Zoë is excused from week 2 and from the exam, and Bob resits too.
ONLINE = {
    "week2": {ANN: 3, BOB: 4},
    "week3": {ANN: 0, BOB: 1, ZOE: 4},
}
WEEK1, EXAM, RESIT = {ANN: 4, BOB: 1, ZOE: 3}, {ANN: 3, BOB: 1}, {BOB: 3, ZOE: 4}
BY_HAND = {
    ANN: ["78.75", "C"],  # 0.3 · (100 + 75) / 2 + 0.7 · 75
    BOB: ["71.25", "C"],  # 0.3 · (100 + 25) / 2 + 0.7 · 75
    ZOE: ["100", "A"],  # 0.3 · 100 + 0.7 · 100
}


def answers(prompt, points):
    total, gap = solved(prompt)
    return str(total if points >= 3 else gap), str(gap if points in (1, 4) else 7)


def handed_in(page, run, points):
    """Each student types into the page. Gives the zip that Moodle makes of their files."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for number, (id, earned) in enumerate(points.items()):
            begin(page, run, id)
            for at, text in enumerate(answers(page.locator(".prompt").inner_text(), earned)):
                page.locator("#paper input").nth(at).fill(text)
            file = save(page, run.parent / "download.csv")
            archive.write(file, f"{NAMES[id]}_{number}_assignsubmission_file/answers.csv")
            press(page, "Not you?")
    return data.getvalue()


def sit(exam, points):
    versions = {version.label: version for version in read_run(exam).versions}
    for id, earned in points.items():
        paper = Sitting(exam, id)
        typed = answers(versions[id].problems[0].prompt, earned)
        for part, text in zip(("1a", "1b"), typed, strict=True):
            paper.write(part, text)
        yield from (paper.save(n, exam.parent / f"{id}-{n}.png") for n in paper.pages)


def test_a_term_ends_in_the_grades_worked_out_by_hand(tmp_path, browser):
    set_up(tmp_path)
    (tmp_path / "course.toml").write_text(DEFAULTS)
    week1 = make(out=tmp_path / "week1", title="week1", formats=["html"]).folder
    mark(week1, responses(week1, WEEK1))
    for name in ONLINE:
        make(out=tmp_path / name, title=name, online=True, formats=["html"])
    exam = make(out=tmp_path / "exam", kind="exam", title="Exam").folder
    scan(exam, list(sit(exam, EXAM)))
    mark(exam, excuse=[ZOE])
    resit = make(out=tmp_path / "resit", resit=exam, formats=["html"]).folder
    mark(resit, responses(resit, RESIT))

    with (
        serving(tmp_path, "--no-browser", "--bank", tmp_path / "bank") as (_, url),
        browser.new_context() as context,
        smtp_server() as inbox,
    ):
        context.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        student, page = context.new_page(), context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        home = page.url.partition("#")[0]
        expect(page.locator("[name=course]")).to_have_value("ML 301")
        for name, points in ONLINE.items():
            data = handed_in(student, tmp_path / name, points)
            page.goto(f"{home}runs/{name}#scan")
            choose_file(page, "Upload responses to mark", "submissions.zip", data)
            page.wait_for_url("**?done=*")

        page.goto(f"{home}runs")
        page.get_by_text("Weights, resits and letters").click()
        first, second = page.locator(".assessment").all()
        for row, name, weight, runs in (
            (first, "Homework", "30", ["week1", *ONLINE]),
            (second, "Exam", "70", ["exam"]),
        ):
            row.get_by_label("Name").fill(name)
            row.get_by_label("Weight").fill(weight)
            for run in runs:
                row.get_by_role("checkbox", name=run).check()
        first.get_by_label("Lowest to drop").fill("1")
        second.get_by_role("combobox").select_option("resit")
        page.get_by_label("Letters, each").fill("A = 90, B = 80, C = 70")
        press(page, "Save, and work out")
        expect(page.get_by_role("alert")).to_contain_text("the lowest needs 0")
        assert (tmp_path / "course.toml").read_text() == DEFAULTS
        page.get_by_label("Letters, each").fill("A = 90, B = 80, C = 70, F = 0")
        press(page, "Save, and work out")
        expect(page.locator("#course")).to_contain_text('"week2" has no paper from Zoë')
        assert DEFAULTS in (tmp_path / "course.toml").read_text()
        is_accessible(page)

        page.goto(f"{home}runs/week2#scan")
        press(page, "Excuse")
        page.wait_for_url("**?done=*")
        page.goto(f"{home}runs")
        press(page, "Work out the term's grades")
        table = csv.reader(io.StringIO(download(page, "Term grades").decode("utf-8-sig")))
        assert {row[0]: row[5:7] for row in list(table)[1:]} == BY_HAND

        for name in ("week3", "exam"):
            page.goto(f"{home}runs/{name}#return")
            page.get_by_role("link", name="Send each student their feedback").click()
            page.get_by_label("Your address", exact=True).fill("sam@uni.example")
            page.get_by_label("Mail server").fill(inbox.address)
            press(page, "Send")
            expect(page.locator("#parcels")).to_contain_text("Sent before")
        is_accessible(page)

    assert [ADDRESSES[address] for address in inbox.to()] == [ANN, BOB, ZOE, ANN, BOB]
    runs = [read_run(tmp_path / name) for name in ["week3"] * 3 + ["exam"] * 2]
    for run, (address, mail) in zip(runs, inbox.mails, strict=True):
        [file] = mail.iter_attachments()
        text = mail.get_body().get_content() + file.get_payload(decode=True).decode()
        for version in run.versions:
            is_theirs = version.label == ADDRESSES[address]
            assert (NAMES[version.label] in text, version.code in text) == (is_theirs, is_theirs)
