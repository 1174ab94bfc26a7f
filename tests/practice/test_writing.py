"""The command, and what goes into the file."""

import gzip
import json
import re
from base64 import b64decode

import pytest

from quizgen.bank.folders import Bank
from quizgen.cli import main
from quizgen.errors import QuizgenError
from quizgen.jobs.make import make
from quizgen.jobs.practice import draw_variants, practice
from quizgen.practice_page.script import joined_script
from quizgen.problem.search import variant_of
from tests.conftest import LOCK_TIMEOUT
from tests.practice.student import BANK, student_at

HEAD = "attention/one-head"


def fingerprints(path):
    contents = re.search(r'id="contents">(.*?)</script>', path.read_text(encoding="utf-8"))[1]
    return {q["id"]: {v for v, _ in q["variants"]} for q in json.loads(contents)["questions"]}


def exam(folder, *ids, **settings):
    made = make(questions=ids, bank=[BANK], formats=["html"], out=folder, **settings)
    return [problem for version in made.run.versions for problem in version.problems]


def test_ten_different_variants_or_as_many_as_there_are(tmp_path):
    ids = [HEAD, "drill/three", "extra/concept", HEAD]
    made = practice(questions=ids, bank=BANK, seed="ten", out=tmp_path / "p.html")
    counts = {HEAD: 10, "drill/three": 3, "extra/concept": 1}
    assert made.variants == counts
    assert {id: len(found) for id, found in fingerprints(made.path).items()} == counts


def test_an_exam_s_seed_gives_other_numbers_and_is_not_in_the_page(tmp_path):
    seed = "secret-of-the-midterm"
    asked = [problem.given for problem in exam(tmp_path / "run", HEAD, seed=seed, versions=3)]
    drawn = draw_variants(Bank().question(HEAD), seed, 10)
    assert not [problem for problem in drawn if problem.given in asked]
    page = practice(questions=[HEAD], seed=seed, out=tmp_path / "p.html").path.read_text("utf-8")
    opened = gzip.decompress(b64decode(re.search(r"data-question>(.*?)<", page)[1])).decode()
    assert seed not in page + opened
    assert drawn[0].parts[1].printed in opened
    assert drawn[0].parts[1].printed not in page


def test_a_seed_settles_the_file_whatever_the_jobs(small_page, tmp_path):
    again = practice(
        topics=["drill", "extra"], bank=[BANK], seed="one", jobs=2, out=tmp_path / "p.html"
    )
    assert again.path.read_bytes() == small_page.read_bytes()


def test_exclude_leaves_out_what_any_version_asks_and_says_so(tmp_path, capsys):
    problems = exam(tmp_path / "a", "drill/three", "extra/concept", seed="s", versions=2)
    exam(tmp_path / "b", "drill/double")
    out = tmp_path / "p.html"
    arguments = ["--bank", BANK, "--topic", "drill", "--topic", "extra", "--jobs", 1, "--out", out]
    arguments += ["--seed", "p", "--exclude", tmp_path / "a", "--exclude", tmp_path / "b"]
    assert main(["practice", *map(str, arguments)]) == 0
    kept = fingerprints(out)
    assert set(kept) == {"drill/ratio", "drill/three", "extra/kinds"}
    (left,) = {1, 2, 3} - {problem.given.get("x") for problem in problems}
    assert kept["drill/three"] == {variant_of({"x": left})[:10]}
    said = capsys.readouterr().out
    assert "Left out altogether:\n  drill/double\n  extra/concept\n" in said
    assert "drill/three (2 variants left out, 1 on the page)" in said


def test_a_family_with_no_variant_left_is_dropped(tmp_path):
    exam(tmp_path / "run", "drill/three", seed="s", versions=3)
    settings = {"bank": [BANK], "exclude": [tmp_path / "run"], "out": tmp_path / "p.html"}
    with pytest.raises(QuizgenError, match="nothing is left to practise"):
        practice(questions=["drill/three"], **settings)
    assert not settings["out"].exists()
    assert practice(topics=["drill"], **settings).left_out == ("drill/three",)


def test_only_a_practice_page_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"questions": ["drill/double"], "bank": [BANK]}
    practice(**settings)
    practice(title="Second", **settings)
    page = tmp_path / "output/practice.html"
    assert "<title>Second</title>" in page.read_text(encoding="utf-8")
    page.write_text("my course page", encoding="utf-8")
    with pytest.raises(QuizgenError, match="not a quizgen practice page"):
        practice(**settings)
    assert page.read_text(encoding="utf-8") == "my course page"
    assert fingerprints(practice(force=True, **settings).path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--topic", "sofmax"], 'Did you mean "softmax"?'),
        (["--question", "one-head"], f'Did you mean "{HEAD}"?'),
        (["--exclude", "nowhere"], "is not a run's folder"),
        (["--out", "."], "is a folder"),
        (["--out", "page.pdf"], "End its name in .html"),
        (["--variants", "0"], "Ask for 1 to 100 variants"),
    ],
)
def test_bad_input_names_its_cause(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["practice", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_stranger_s_text_stays_text(browser, tmp_path):
    text = '"></script></template><img src=x onerror=alert(1)><!--'
    files = {
        "mistakes.toml": f"[slip]\ndid = '{text}'\nnext = '{text}'",
        "odd/notes.md": f"+++\ntitle = '{text}'\n+++\n# Notes\n{text} [go](javascript:alert(1))",
        "odd/é #1.toml": f"title = '{text}'\nprompt = '{text}'\n[steps]\nx = 1\n"
        "[mistakes]\nslip = { x = '2' }\n"
        f"[[parts]]\nask = '{text}'\nanswer = 'x'\nunit = '{text}'\nhint = '{text}'",
    }
    (tmp_path / "odd").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    made = practice(topics=["odd"], bank=[tmp_path], title=text, out=tmp_path / "p.html")
    with student_at(browser, made.path) as student:
        assert student.title() == text
        student.follow("Practise")
        assert "<img src=x" in student.answer(2)
        student.press("Hint")
        assert (student.title(), student.page.locator("img").count()) == (text, 0)
        student.follow("Notes")
        assert (student.title(), student.page.locator("img, main a").count()) == (text, 0)


def test_the_page_runs_no_script_but_its_own(browser, small_page):
    with browser.new_page() as page:
        page.set_default_timeout(LOCK_TIMEOUT)
        page.goto(small_page.as_uri())
        page.evaluate("""() => document.body.append(
            Object.assign(document.createElement("script"), { text: "window.ran = true" }))""")
        assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(
    "source", ['import x from "./x.js";\n', "export default 1;\n", 'const end = "</script>";\n']
)
def test_a_module_that_cannot_be_joined_is_refused(source, tmp_path):
    (tmp_path / "odd.js").write_text(source, encoding="utf-8")
    with pytest.raises(ValueError, match="cannot go into the page"):
        joined_script(tmp_path)
