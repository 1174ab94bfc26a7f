"""The page in a real browser, served by the real command."""

import io
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pypdfium2
from playwright.sync_api import expect

from quizgen.templating import render
from tests.web.controls import Gate, choose_file, download, is_accessible, press
from tests.web.teacher import CLASS, RECIPE


def test_from_the_bank_to_printed_papers_and_grades(page, url):
    faults, requests = [], []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url)
    expect(page.locator("#totals")).to_contain_text(re.compile(r"about 4\d minutes"))

    pick_questions(page)
    arrange_by_keyboard(page)
    choose_the_class(page)
    make_and_download(page)
    mark_the_class(page)

    page.get_by_role("link", name="Your runs").click()
    expect(page.locator(".runs li")).to_contain_text("3 questions · 10 points · 2 versions")
    is_accessible(page)
    press(page, "Edit a copy")
    expect(page.get_by_label("Title")).to_have_value("Week 3")
    assert faults == []
    assert {address.split("/")[2] for address in requests} == {url.split("/")[2]}


def pick_questions(page):
    choose_file(page, "Upload a sheet.toml", "sheet.toml", RECIPE.encode())
    expect(page.locator("#totals")).to_contain_text("3 questions7 points")
    press(page, "Remove: question 2")
    press(page, "Add questions")
    page.keyboard.type("one head")
    bank = page.locator("#bank")
    expect(bank.locator("li:visible").first).to_contain_text("One head, by hand")
    bank.get_by_label("Topic").select_option("attention")
    bank.get_by_label("Level").select_option("core")
    bank.get_by_role("combobox", name="Calculator").select_option("Not needed")
    entry = bank.locator("[data-id='attention/one-head']")
    expect(entry).to_be_hidden()
    bank.get_by_role("combobox", name="Calculator").select_option("Needed")
    entry.locator(".entry").click()
    expect(entry.frame_locator("iframe").locator("math").first).to_be_visible()
    press(page, "Add One head, by hand")
    expect(entry).to_contain_text("On the sheet")
    is_accessible(page)


def arrange_by_keyboard(page):
    page.get_by_label("Points: question 3").fill("5")
    page.keyboard.press("Tab")
    expect(page.locator("#totals")).to_contain_text("10 points")
    page.get_by_role("tab", name="Question bank").press("ArrowRight")
    # The preview of an earlier draft stays in view until this one's is drawn.
    drawn = page.locator("#preview[aria-busy=false]")
    expect(drawn).to_be_visible()
    problems = page.frame_locator("#preview iframe:not(.loading)").locator(".problem")
    expect(problems).to_have_count(3)
    before = problems.all_text_contents()
    page.get_by_label("New numbers: question 3").press("Enter")
    expect(page.locator("#spoken")).to_have_text("Question 3 has new numbers.")
    expect(drawn).to_be_visible()
    expect(problems.last).not_to_have_text(before[2])
    assert problems.all_text_contents()[:2] == before[:2]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Move up: question 2, One head")).to_be_focused()
    rows = page.locator("#rows li")
    rows.nth(3).locator(".number").drag_to(rows.nth(4))
    expect(rows.nth(4)).to_contain_text("One head")


def choose_the_class(page):
    choose_file(page, "Upload a roster", "class.csv", CLASS)
    page.get_by_label("Large print for Ann Lee").check()
    page.get_by_label("Versions").select_option("2")
    page.get_by_text("Files and seed").click()
    page.get_by_label("PDF", exact=True).check()
    page.get_by_label("HTML").uncheck()
    page.get_by_label("Title").fill("Week 3")
    page.keyboard.press("Tab")
    choose_file(page, "Upload a roster", "twice.csv", b"id,name\n1,Ann\n1,Bo\n")
    expect(page.get_by_role("alert")).to_contain_text("twice.csv")
    is_accessible(page)
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Week 3")
    expect(page.get_by_role("rowheader")).to_have_text(["Ann Lee", "<b>Bo</b> Chen"])
    page.get_by_label("Large print for Ann Lee").uncheck()


def make_and_download(page):
    page.get_by_label("Points: question 1, A sum").fill("0")
    press(page, "Make a worksheet")
    expect(page.get_by_role("alert")).to_contain_text("more than 0 points")
    expect(page.get_by_label("Points: question 1, A sum")).to_have_value("2")
    gate = Gate(page, "job")  # so that the dialog stays, however quick the job is
    press(page, "Make a worksheet")
    expect(page.get_by_role("dialog").get_by_role("progressbar")).to_be_visible()
    gate.open()
    page.wait_for_url("**/runs/*")
    expect(page.get_by_role("heading", level=1)).to_have_text("Week 3")
    with pypdfium2.PdfDocument(download(page, "PDF of The whole class")) as pdf:
        assert "Ann Lee" in pdf[0].get_textpage().get_text_bounded()
    with ZipFile(io.BytesIO(download(page, "The whole run"))) as archive:
        assert {"run.json", "keys/key-B.pdf"} <= {n.partition("/")[2] for n in archive.namelist()}
    page.get_by_role("link", name="Make").first.click()
    with page.expect_navigation():
        press(page, "Make it for these topics")
    with page.expect_popup() as popup:
        page.get_by_role("link", name="View Practice page").click()
    expect(popup.value.get_by_role("heading", name="Topics")).to_be_visible()
    expect(popup.value.get_by_text("If no questions appear")).to_have_count(0)
    assert popup.value.evaluate("origin") == "null"
    popup.value.close()


def mark_the_class(page):
    page.get_by_role("link", name="Scan or type").click()
    choose_file(page, "Upload responses", "wrong.csv", b"a,b\n1,2\n")
    expect(page.get_by_role("alert")).to_contain_text("wrong.csv has no header")
    answers = b"id,1,2,3a,3b,3c\n00417,42,It is fun,,,\n"
    choose_file(page, "Upload responses", "answers.csv", answers)
    expect(page.locator("#marking-title")).to_be_in_viewport()
    expect(page.locator("#marking-title")).to_contain_text("1 missing")
    is_accessible(page)
    page.get_by_role("link", name="Next: return").click()
    expect(page.locator("#grades")).to_contain_text("2 of 10 so far")
    page.locator(".report").scroll_into_view_if_needed()
    expect(page.frame_locator(".report").get_by_role("heading", level=1)).to_contain_text("Week 3")


def test_a_server_on_another_port_gets_neither_the_cookie_nor_the_page(page, url, tmp_path):
    heard = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers.get("Cookie"))
            self.send_error(404)

        def log_message(self, *_):
            pass

    # The way in that `quizgen serve` gives the browser
    (tmp_path / "open.html").write_text(render("web/onward.html", url=url), encoding="utf-8")
    page.goto((tmp_path / "open.html").as_uri(), wait_until="commit")
    expect(page.get_by_role("heading", level=1)).to_have_text("Your sheet")
    page.wait_for_url("**#show-handout")  # the script has run, and will not change the address
    home = page.url
    assert page.reload().status == 200

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        threading.Thread(target=neighbour.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{neighbour.server_port}/")
        with page.expect_navigation() as sent:
            page.evaluate("home => { setTimeout(() => location.assign(home)) }", home)
        neighbour.shutdown()
    assert set(heard) == {None}
    assert sent.value.status == 403
