"""Uploading, placing and reviewing the scans of a small quiz, with and without a browser."""

import base64
import io
import json
import re
import shutil

import numpy as np
import pikepdf
import pytest
from PIL import Image
from playwright.sync_api import expect

from quizgen import make, mark
from quizgen.jobs.scan import scan
from quizgen.markbook.book import MarkChange
from quizgen.markbook.files import BOOK
from quizgen.scanning.recognition import Recognised
from quizgen.scanning.review.placing import Placement
from quizgen.scanning.review.scans import Scans
from tests.markbook.teacher import change_marks, current_marks
from tests.scanning.classroom import QUESTIONS, Sitting
from tests.web.controls import press
from tests.web.teacher import Teacher, serving, until
from tests.web.test_journey import is_accessible

REASONS = """
title = "Reasons"
minutes = 3
variables = { d = "integers(2, 512)" }
steps = { count = "4 * d**2" }
[[parts]]
ask = "Say why."
model = "Weights lie between 0 and 1."
credit = ["Says that none is below $0$.", "Says that they add up. A guess does not count."]
points = 4
[[parts]]
ask = "How many entries have four $d$ by $d$ matrices?"
answer = "count"
"""
IDS = "70451", "70452"
HERE = "runs/quiz"


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """Ann and Bob sat a quiz that has the name on its first page. Ann's 2b is a scribble."""
    folder = tmp_path_factory.mktemp("scanned")
    (folder / "bank/softmax").mkdir(parents=True)
    (folder / "bank/softmax/reasons.toml").write_text(REASONS)
    (folder / "bank/softmax/numbers.toml").write_text(QUESTIONS["numbers"])
    (folder / "roster.csv").write_text("id,name\n70451,Ann Lee\n70452,Bob Ray\n")
    settings = {"bank": [folder / "bank"], "roster": folder / "roster.csv", "out": folder / "quiz"}
    questions = ["softmax/reasons", "softmax/numbers"]
    run = make(questions=questions, kind="quiz", spares=1, seed="s", formats=["pdf"], **settings)
    ann, bob = (Sitting(run.folder, id) for id in IDS)
    for student, row in ((ann, ("3/7", "-3", "12")), (bob, ("3/7", "3", "12"))):
        student.write("1a", "4096")
        student.write("1b", "42")
        student.write("2a", *row)
    pen, rect = ann.at("2b")
    pen.scribble(rect, 3)
    bob.write("2b", "0.75")
    sat = {"ann": ann, "bob": bob}
    files = [s.save(n, folder / f"{who}-{n}.png") for who, s in sat.items() for n in s.pages]
    scan(run.folder, files)
    return run.folder


@pytest.fixture
def run(scanned, tmp_path):
    return shutil.copytree(scanned, tmp_path / "output/quiz")


@pytest.fixture
def teacher(run):
    teacher = Teacher(run.parent)
    yield teacher
    teacher.state.jobs.close()


def send(teacher, *files):
    """Each file goes in two pieces. Gives the job's last status."""
    batch = f"{HERE}/scans/batch/{teacher.post(f'{HERE}/scans/batch').json['batch']}"
    for number, (name, data) in enumerate(files):
        for start, piece in ((0, data[:5]), (5, data[5:])):
            assert teacher.upload(f"{batch}/{number}/{start}", piece, name).status_code == 200
    return teacher.finish(teacher.post(f"{batch}/read"))


def data_in(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def marks_of(run, part):
    return [paper.parts[part] for paper in current_marks(run).papers]


def grey(jpeg):
    return np.asarray(Image.open(io.BytesIO(jpeg)).convert("L"))


def pictures_in(feedback):
    found = re.findall(r'src="data:image/jpeg;base64,([^"]+)"', feedback.read_text("utf-8"))
    return [base64.b64decode(each) for each in found]


def test_a_wrong_file_is_named_and_the_rest_of_its_batch_is_kept(teacher, run, tmp_path):
    job = send(teacher, ("grades.pdf", b"id,name\n1,Ann"))
    assert job["state"] == "failed"
    assert job["error"].startswith("grades.pdf: It is not a PDF")

    spare = Sitting(run, 1).save(1, tmp_path / "spare.png").read_bytes()
    assert send(teacher, ("grades.pdf", b"id,name\n1,Ann"), ("é.png", spare))["state"] == "done"
    page = teacher.get(HERE).text
    assert "<p>grades.pdf was not read." in page
    assert "1 page could not be placed." in page
    assert not list(run.parent.glob(".draft/incoming/*"))

    assert "Spare 1" in teacher.get(f"{HERE}/scans").text
    said = {"action": "spare", "spare": 1, "student": "7045"}
    assert "No student has the id" in teacher.post(f"{HERE}/scans/place", said).json["error"]
    said["student"] = "Bob Ray"
    assert "already has a paper" in teacher.post(f"{HERE}/scans/place", said).json["ask"]
    teacher.post(f"{HERE}/scans/place", said | {"confirmed": True})
    assert "é.png" in teacher.get(f"{HERE}/scans/paper?id=70452").text
    assert "é.png" not in teacher.get(f"{HERE}/scans/paper?id=70451").text


def test_a_piece_that_is_out_of_place_is_refused(teacher):
    first, second = (teacher.post(f"{HERE}/scans/batch").json["batch"] for _ in range(2))
    assert "was lost" in teacher.upload(f"{HERE}/scans/batch/{second}/0/7", b"x").json["error"]
    assert "Another upload" in teacher.upload(f"{HERE}/scans/batch/{first}/0/0", b"x").json["error"]


def test_without_the_libraries_the_page_says_so_and_still_reviews(teacher, monkeypatch):
    monkeypatch.setattr("quizgen.jobs.scan.LIBRARIES", ["no_such_library"])
    page = teacher.get(HERE).text
    assert "scripts/run scan" in page
    assert "Upload scans" not in page
    assert "1 to check" in page


def test_a_box_that_cannot_be_read_waits_with_no_reading(teacher, run, monkeypatch):
    pages = {page.scan.file: page for page in Scans(run).pile().pages.values()}
    (run / BOOK).unlink()
    monkeypatch.setattr("quizgen.scanning.entries.read_number", lambda ink, **_: Recognised({}))
    bobs = [run / page.scan.picture for file, page in pages.items() if file.startswith("bob")]
    send(teacher, *((path.name, path.read_bytes()) for path in bobs))
    boxes = data_in(teacher.get(f"{HERE}/review/boxes").text)
    assert [box["text"] for box in boxes] == [None] * 4
    texts = dict(zip((box["id"] for box in boxes), ("3/7", "three", "12", "0,75"), strict=True))
    refused = teacher.post(f"{HERE}/review/boxes", {"texts": texts}).json["refused"]
    assert list(refused) == [boxes[1]["id"]]
    assert [marks_of(run, part)[0].score for part in ("2a", "2b")] == [None, 1]


def test_a_marker_sees_no_name_in_the_text_the_addresses_or_the_pictures(teacher, run):
    page = teacher.get(f"{HERE}/review/part?part=1a").text
    offline = teacher.get(f"{HERE}/review/assistant?part=1a").text
    for text in (page, re.sub(r"base64,[\w+/=]+", "", offline)):
        assert not re.search(r"Ann Lee|Bob Ray|7045[12]|(ann|bob)-\d", text)

    # Both wrote the same there, so whatever differs between their pictures is the name.
    def differing(one, other):
        rows = slice(0, len(one) // 3)
        return int((abs(one[rows].astype(int) - other[rows]) > 150).sum())

    scans = Scans(run)
    named = [grey(scans.page_picture(p.pages[1].id, 827)) for p in scans.pile().papers.values()]
    assert differing(*named) > 50
    for kind in ("strips", "pages"):
        addresses = [answer[kind][0] for answer in data_in(page)["answers"]]
        shown = [teacher.get(each.partition(teacher.guard.prefix + "/")[2]) for each in addresses]
        assert differing(*(grey(each.data) for each in shown)) == 0


def test_points_for_an_answer_that_has_changed_meanwhile_are_refused(teacher, run):
    data = data_in(teacher.get(f"{HERE}/review/part?part=2a").text)
    (bobs,) = data["answers"]  # Ann's is right
    change_marks(run, [MarkChange("70452", "2a", answer="3/7 -3 13")])
    edit = {"alias": bobs["alias"], "check": bobs["check"], "points": "3"}
    refusal = teacher.post(f"{HERE}/review/part", {"about": data["about"], "edits": [edit]})
    assert "changed elsewhere" in refusal.json["warning"]
    assert marks_of(run, "2a")[1].score == 2


def test_feedback_shows_a_students_own_pages_with_their_marks(run):
    def colours(id):
        """How many pixels are green, and how many red."""
        pages = [Image.open(io.BytesIO(jpeg)) for jpeg in pictures_in(folder / f"{id}.html")]
        red, green, _ = np.vstack([np.asarray(page, int) for page in pages]).T
        return int((green - red > 40).sum()), int((red - green > 90).sum())

    folder, scans = mark(run, pdf=True).folder / "feedback", Scans(run)
    (ann_green, ann_red), (_, bob_red) = map(colours, IDS)
    assert ann_red == 0 < min(ann_green, bob_red)
    said = re.sub(r"base64,[\w+/=]+", "", (folder / "70451.html").read_text())
    assert said.count("Not marked yet") == 3
    assert "You wrote" not in said  # neither a guess at her scribble, nor "(on paper)"
    anns, bobs = (pictures_in(folder / f"{id}.html") for id in IDS)
    with pikepdf.open(folder / "70452.pdf") as pdf:
        streams = [each.read_raw_bytes() for each in pdf.objects if each.get("/Width")]
    assert set(bobs) <= set(streams)
    assert not set(anns) & set(streams)

    (wrong,) = [each.id for each in scans.entries() if each.entry.text == "3"]
    scans.correct({wrong: "-3"})
    mark(run)
    assert colours("70452")[1] == 0

    Placement(scans).ignore(*(page.id for page in scans.pile().papers["70452"].pages.values()))
    (run / scans.pile().papers["70451"].pages[1].picture).unlink()
    shutil.rmtree(run / "scans/marked")
    assert "Ann Lee (70451) shows no scanned pages" in mark(run).warnings[0]
    assert sorted(path.name for path in folder.iterdir()) == ["70451.html", "70451.pdf"]


def test_boxes_comments_and_expressions_by_keyboard(page, run):
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    with serving(run.parent, "--no-browser") as (_, url):
        page.goto(url)
        review = f"{page.url.partition('#')[0]}{HERE}/review"
        check_the_box(page, review, run)
        use_comments(page, review, run)

        page.goto(f"{review}/part?part=1b")
        page.keyboard.press("=")
        expect(page.locator("#reading")).to_contain_text("it earns 1.")
        page.keyboard.press("Enter")
        page.get_by_label("What the student wrote").fill("4d +")
        page.keyboard.press("Enter")
        expect(page.locator("#fault")).to_contain_text("cannot be read")
        page.keyboard.type(" d\n")
        expect(page.locator("#reading")).to_contain_text("it earns 0.")
        assert sorted(each.score for each in marks_of(run, "1b")) == [0, 1]

        page.goto(f"{review}/readings?show=wrong")
        page.get_by_label("Reading of 2a, box 2").fill("-3")
        press_and_save(page, "Enter")
        assert marks_of(run, "2a")[1].score == 3
    assert faults == []


def press_and_save(page, key):
    page.keyboard.press(key)
    expect(page.locator("#saving")).to_have_text("Saved")


def check_the_box(page, review, run):
    page.goto(f"{review}/boxes")
    shown = page.locator("#pictures:not([aria-busy])")
    expect(shown).to_be_visible()
    is_accessible(page)
    page.keyboard.press("Space")
    expect(page.get_by_role("dialog", name="The whole page")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("o.75\n")
    expect(page.locator("#fault")).to_contain_text("does not fit this box")
    expect(shown).to_be_visible()
    page.keyboard.type("0.75")
    press_and_save(page, "Enter")
    assert marks_of(run, "2b")[0].score == 1
    press_and_save(page, "Control+z")
    assert marks_of(run, "2b")[0].score is None
    expect(shown).to_be_visible()
    page.get_by_role("button", name="Empty").dblclick()
    expect(page.locator("#saving")).to_have_text("Saved")
    assert marks_of(run, "2b")[0].verdict == "blank"


def use_comments(page, review, run):
    def given():
        return sorted((each.score, each.comment) for each in marks_of(run, "1a"))

    page.goto(f"{review}/part?part=1a")
    page.keyboard.type("\n5\n")
    expect(page.locator("#fault")).to_have_text("Give a number from 0 to 4.")
    page.keyboard.type("a+Vague.")
    page.get_by_label("Its points").fill("-0,5")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save and go on").dblclick()
    expect(page.get_by_label("Points, of 4")).to_be_focused()
    page.keyboard.press("c")
    press_and_save(page, "Enter")
    assert given() == [(1.5, "Says that none is below 0.\nVague."), (3.5, "Vague.")]

    page.reload()
    expect(page.get_by_label("Points, of 4")).to_have_value("3.5")
    is_accessible(page)
    press(page, "Edit: Vague.")
    page.get_by_label("Change it in every answer").fill("Too vague.")
    page.get_by_label("Its points").fill("-1")
    press_and_save(page, "Enter")
    assert given() == [(1, "Says that none is below 0.\nToo vague."), (3, "Too vague.")]
    press_and_save(page, "Control+z")
    assert given() == [(1.5, "Says that none is below 0.\nVague."), (3.5, "Vague.")]


def test_an_assistants_work_survives_a_reload_and_comes_back_as_points(page, teacher, run):
    file = run.parent / "assistant.html"
    file.write_bytes(teacher.get(f"{HERE}/review/assistant?part=1a").data)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    page.keyboard.type("ab\n2,5")
    page.get_by_label("Comment for this student only").fill('=Très "court", hélas')
    page.get_by_label("Your name").fill("Tam")
    page.reload()
    expect(page.locator("#count")).to_have_text("Answer 2 of 2 · 0 to mark")
    with page.expect_download() as waiting:
        press(page, "Save the points file")
    points = waiting.value.path()
    assert set(requests) == {file.as_uri()}
    assert not re.search("7045[12]", points.read_text())

    teacher.finish(teacher.upload(f"{HERE}/points-file", points.read_bytes()))
    assert sorted((m.score, m.comment, m.given.marker) for m in marks_of(run, "1a")) == [
        (2.5, '=Très "court", hélas', "Tam"),
        (4, "Says that none is below 0.\nSays that they add up.", "Tam"),
    ]
    change_marks(run, [MarkChange(id, "1a", 1) for id in IDS])
    marked = mark(run, points=points)  # the same file again undoes nothing
    assert [paper.parts["1a"].score for paper in marked.marks.papers] == [1, 1]


@pytest.fixture
def review(page, run):
    """The address of the run's review pages, on the real server."""
    faults = []
    page.context.on("weberror", lambda error: faults.append(error.error.message))
    with serving(run.parent, "--no-browser") as (_, url):
        page.goto(url)
        yield f"{page.url.partition('#')[0]}{HERE}/review"
    assert faults == []


def given(run):
    return sorted((each.score, each.comment) for each in marks_of(run, "1a") if each.given)


def add_comment(page, text, points):
    page.keyboard.type(f"+{text}")
    page.get_by_label("Its points").fill(points)
    page.keyboard.press("Enter")


def edit_comment(page, text, points):
    press(page, f"Edit: {text}")
    page.get_by_label("Its points").fill(points)
    press_and_save(page, "Enter")


def test_a_reading_is_saved_or_said_not_to_be(page, review, run):
    scans = Scans(run)
    scribbled = scans.page(next(each.page for each in scans.entries() if each.reason))
    unread = (e.model_copy(update={"text": "?"}) if e.doubt else e for e in scribbled.entries)
    scans.enter(pages=[scribbled.model_copy(update={"entries": tuple(unread)})])

    page.goto(f"{review}/readings?show=wrong")
    box = page.get_by_label("Reading of 2a, box 2")
    box.fill("1o")
    page.keyboard.press("Enter")
    expect(page.locator("#saving")).to_have_text("Not saved")
    box.fill("-3")
    page.once("dialog", lambda dialog: dialog.accept())
    page.goto(f"{review}/boxes")  # with no Enter
    until(lambda: marks_of(run, "2a")[1].score == 3)

    expect(page.locator("#pictures:not([aria-busy])")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#fault")).to_contain_text("Type the answer")
    page.keyboard.press("Backspace")
    press_and_save(page, "Enter")
    assert marks_of(run, "2b")[0].verdict == "blank"


def test_comments_count_from_typed_points_and_are_the_same_everywhere(page, review, run):
    page.goto(f"{review}/part?part=1a")
    points = page.get_by_label("Points, of 4")
    page.keyboard.type("1")
    add_comment(page, "Vague.", "-0.5")
    for left in ("0.5", "1", "0.5", "1"):
        expect(points).to_have_value(left)
        press_and_save(page, "c")
    press_and_save(page, "c")
    assert given(run) == [(1, "")]

    (file := run.parent / "assistant.html").write_bytes(
        page.request.get(f"{review}/assistant?part=1a").body()
    )
    second = page.context.new_page()
    second.goto(f"{review}/part?part=1a")
    expect(second.locator("#count")).to_contain_text("Answer 2")
    edit_comment(page, "Vague.", "-1")
    press_and_save(second, "c")
    expect(second.get_by_label("Points, of 4")).to_have_value("3")
    assert given(run) == [(1, ""), (3, "Vague.")]
    edit_comment(page, "Vague.", "-2")
    assert given(run) == [(1, ""), (2, "Vague.")]

    second.goto(file.as_uri())
    second.keyboard.press("c")
    add_comment(second, "No example [at all].", "-0.25")
    expect(second.get_by_label("Points, of 4")).to_have_value("3.25")
    with second.expect_download() as waiting:
        press(second, "Save the points file")
    for _ in range(2):
        mark(run, points=waiting.value.path())
        assert given(run) == [(1, ""), (1.75, "Vague.\nNo example [at all].")]
    page.reload()
    expect(page.get_by_role("button", name="Edit: No example")).to_be_visible()
