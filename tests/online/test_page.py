import gzip
import json
import re
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from quizgen import make, makeup, mark, reprint
from quizgen.bank.folders import Bank
from quizgen.grading.parts import named_parts
from quizgen.online.page import online_page
from quizgen.sheet.store import read_run
from tests.course.classroom import ANN, BOB, ROSTER, ZOE, homework, scores, solved
from tests.online.student import begin, save
from tests.web.teacher import Teacher


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 390, "height": 800}) as context:
        context.set_default_timeout(60_000)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert errors == []


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    """Shipped questions that between them have every kind of answer."""
    folder, found = tmp_path_factory.mktemp("kinds"), {}
    for question in Bank().questions():
        for part in question.parts:
            kind = (part.symbolic, part.shape, bool(part.options), bool(part.model))
            found.setdefault(
                (*kind, *sorted({"order", "pairs", "match"} & part.model_fields_set)), question.id
            )
    ids = list(dict.fromkeys([*found.values(), "attention/one-head", "masks/padding"]))
    (folder / "class.csv").write_text(ROSTER, encoding="utf-8")
    settings = {"roster": folder / "class.csv", "seed": "a-secret-seed", "formats": ["html"]}
    run = make(questions=ids, online=True, out=folder / "run", **settings)
    parts = named_parts(run.run.versions[0]).values()
    assert {part.kind if part.form == "plain" else part.form for part in parts} == {
        *("number", "matrix", "mask", "shape", "choice", "open", "expression", "order", "match")
    }
    return run


def unpacked(html):
    """All the text of a page, and its papers."""
    packs = re.findall(r"data-paper>([^<]*)<", html)
    papers = [json.loads(gzip.decompress(b64decode(pack))) for pack in packs]
    plain = re.sub(r"data-paper>[^<]*|base64,[\w+/=]+", "", html)
    return plain + json.dumps(papers, ensure_ascii=False), papers


def test_the_page_holds_no_key_seed_name_or_id(every_kind):
    text, papers = unpacked((every_kind.folder / "handouts/online.html").read_text("utf-8"))
    assert len(papers) == 3
    for secret in ("a-secret-seed", ANN, BOB, ZOE, "Ann Lee", "Bob Ray", "Zoë", "uni.example"):
        assert secret not in text
    for part in (p for version in every_kind.run.versions for p in named_parts(version).values()):
        told = [part.printed, part.hint, part.solution, part.credit, *(o.why for o in part.options)]
        assert not [each for each in told if len(each) > 12 and "$" not in each and each in text]
    for part in (part for paper in papers for part in paper["parts"]):
        assert set(re.split(r"[; ]+", part["printed"])) in ({"?"}, {"1"}, {"-inf"})


def test_the_page_is_the_same_whatever_the_keys_are(every_kind):
    def rekeyed(part):
        numbers = re.sub(r"[1-9]", lambda digit: str(10 - int(digit[0])), part.printed)
        printed = numbers if part.kind in ("number", "matrix") else part.printed[::-1]
        other = dict.fromkeys(("answer", "hint", "solution", "credit", "exact_form", "step"), "x")
        other |= {"printed": printed, "tolerance": 9, "tolerances": (), "wrong": ()}
        other["rounded"] = not part.rounded
        other["options"] = [o.model_copy(update={"why": "x", "place": 0}) for o in part.options]
        other["variables"] = [v.model_copy(update={"values": ("1",)}) for v in part.variables]
        return part.model_copy(update=other)

    def changed(value, field, change):
        return value.model_copy(update={field: tuple(map(change, getattr(value, field)))})

    def in_version(version):
        return changed(version, "problems", lambda problem: changed(problem, "parts", rekeyed))

    run = every_kind.run
    other = changed(run, "versions", in_version).model_copy(update={"seed": "", "questions": {}})
    assert online_page(other) == online_page(run)


def test_the_right_answers_of_every_kind_earn_every_point(every_kind, page, tmp_path):
    begin(page, every_kind.folder, " 417")
    parts = named_parts(every_kind.run.versions[0])
    for name, part in parts.items():
        form, entries = page.locator(f"#part-{name}"), part.printed.replace(";", "").split()
        boxes = form.locator("input, select, textarea")
        if part.kind in ("open", "expression"):
            boxes.fill(part.printed or '=1+1, "and"\n-so on')
        elif part.kind == "choice":
            for letter in entries:
                form.locator(f"[value={letter}]").check()
        for at, entry in enumerate(
            () if part.kind in ("open", "expression", "choice") else entries
        ):
            if part.kind in ("order", "match"):
                boxes.nth(at).select_option(entry)
            elif part.form == "mask":
                boxes.nth(at).set_checked(entry == "1")
            else:
                boxes.nth(at).fill(entry.replace(".", ",").replace("-inf", "−∞"))
    expect(page.get_by_text("Every part has an answer")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    [paper] = mark(every_kind.folder, save(page, tmp_path / "mine.csv").parent).marks.papers
    assert paper.student.id == ANN
    for name, part in parts.items():
        if part.kind == "open":
            assert paper.parts[name].typed == '=1+1, "and"\n-so on'
        else:
            assert paper.parts[name].verdict == "right", name


def test_a_student_hears_only_what_cannot_be_read_and_keeps_a_draft(tmp_path, page):
    run = homework(tmp_path, "week1", online=True)
    page.goto((run / "handouts/online.html").as_uri())
    page.get_by_label("Your student id").fill("00999")
    page.keyboard.press("Enter")
    expect(page.get_by_text("not on the class list")).to_be_visible()

    begin(page, run, BOB)
    total, _ = solved(page.locator(".prompt").inner_text())
    box, seen = page.locator("#part-1a input"), []
    for typed in (str(total), str(total + 1), "twelve?", str(total)):
        box.fill(typed)
        box.press("Enter")
        seen.append(page.locator("#work").inner_text())
    assert seen[0] == seen[1] == seen[3]
    assert (
        "not a number" in seen[2]
        and "Cannot be read: 1a" in seen[2]
        and "Cannot be read" not in seen[0]
    )

    page.reload()
    expect(box).to_have_value(str(total))
    page.get_by_role("button", name="Not you?").click()
    begin(page, run, ANN)
    expect(box).to_have_value("")
    page.close()
    begin(page := page.context.new_page(), run, BOB)
    (tmp_path / "in").mkdir()
    assert scores(mark(run, save(page, tmp_path / "in/bob.csv").parent)) == {BOB: 3}
    page.locator("#part-1b input").fill("1")
    expect(page.get_by_text("changed an answer since you saved")).to_be_visible()


def test_without_a_roster_any_id_gets_a_version(tmp_path, page):
    run = homework(tmp_path, "week1", online=True, roster=None, versions=2)
    begin(page, run, "s123")
    page.locator("#part-1b input").fill(str(solved(page.locator(".prompt").inner_text())[1]))
    (tmp_path / "in").mkdir()
    assert scores(mark(run, save(page, tmp_path / "in/a.csv").parent)) == {"s123": 1}


def test_the_page_follows_a_make_up_and_holds_no_spare(tmp_path):
    run = homework(tmp_path, "week1", online=True, spares=2)
    makeup(run, [ANN])
    for _ in range(2):
        stored = read_run(run)
        held = {v.code for v in stored.versions if v.label in {s.version for s in stored.students}}
        _, papers = unpacked((run / "handouts/online.html").read_text("utf-8"))
        assert {paper["code"] for paper in papers} == held
        reprint(run)


def test_a_formula_that_has_a_value_only_for_probabilities_can_be_read(every_kind, page):
    begin(page, every_kind.folder, ANN)
    parts = named_parts(every_kind.run.versions[0]).items()
    name, part = next(each for each in parts if each[1].kind == "expression")
    box, letter = page.locator(f"#part-{name} input"), part.variables[0].name
    for typed, is_read in ((f"ln(0.1 - {letter})", True), (f"ln(0.1 - {letter}", False)):
        box.fill(typed)
        expect(page.locator("#unreadable")).to_be_visible(visible=not is_read)


def test_the_teachers_page_makes_the_homework_page(tmp_path):
    teacher = Teacher(tmp_path / "output")
    teacher.start_from()
    assert 'name="online"' in teacher.get("").text
    teacher.post("draft/settings", {"online": True})
    name = teacher.make()
    assert "Homework page" in teacher.get(f"runs/{name}").text
    assert "data-paper" in teacher.get(f"runs/{name}/files/handouts/online.html").text
    teacher.state.jobs.close()
