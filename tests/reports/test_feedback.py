"""A student's feedback, on the screen and on paper."""

import html
import io
import re

import pypdfium2
import pytest
from PIL import Image

from quizgen.jobs.make import make
from quizgen.jobs.mark import mark
from quizgen.render.page.blocks import Picture
from quizgen.reports.feedback import Feedback, FeedbackBuilder
from quizgen.reports.feedback_html import feedback_html
from quizgen.reports.feedback_page import feedback_page
from quizgen.sheet.store import write_run
from tests.grading.classes import KEY, small_run
from tests.markbook.teacher import save

KINDS = """
title = "Kinds"
variables = { d = "integers(2, 512)" }
steps = { count = "4 * d**2" }
[[parts]]
ask = "How many, in terms of $d$?"
answer = "count"
[[parts]]
ask = "Put them in order."
order = ["Project.", "Score.", "Mask."]
[[parts]]
ask = "Match them."
pairs = [["BERT", "none"], ["GPT", "causal"], ["T5", "both"]]
"""


def on_screen(path):
    body = path.read_text("utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def on_paper(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


def test_both_forms_say_the_same_in_the_run_s_language(tmp_path):
    run = small_run()
    german = run.sheet.model_copy(update={"language": "de"})
    write_run(run.model_copy(update={"sheet": german}), tmp_path)
    answers = save(tmp_path / "a.csv", "id,1a,1b,2", [417, "4 6; 8 15", "33", "#read(1) *so*"])
    points = save(tmp_path / "p.csv", "id,part,points,comment", [417, 2, 1, "Zu <kurz>."])
    folder = mark(tmp_path, answers, points=points, pdf=True).folder / "feedback"
    wanted = ["Week 3: Rückmeldung", "Teilweise richtig", "3 / 4", "Folgerichtig", "#read(1) *so*"]
    wanted += ["Zu <kurz>.", "als Nächstes üben", "“Doubling”"]
    for text in (on_screen(folder / "00417.html"), on_paper(folder / "00417.pdf")):
        assert [words for words in wanted if words not in text] == []
    assert "[15]" in on_paper(folder / "00417.pdf")
    assert "<u>15</u>" in (folder / "00417.html").read_text("utf-8")


def test_a_mistake_leads_to_other_questions_that_test_it(tmp_path):
    made = make(questions=["attention/one-head"], seed="1", formats=["html"], out=tmp_path / "run")
    parts = made.run.versions[0].problems[0].parts
    (unscaled,) = [wrong.printed for wrong in parts[0].wrong if wrong.mistake == "no-scale"]
    keys = [part.printed for part in parts]
    answers = save(tmp_path / "a.csv", "id,1a,1b,1c", ["a", unscaled, *keys[1:]], ["b", *keys])
    folder = mark(made.folder, answers).folder / "feedback"
    advice = on_screen(folder / "a.html").partition("What to practise next")[2]
    titles = re.findall("“(.*?)”", advice)
    assert (titles[0], len(set(titles)), "/" in advice) == ("One head, by hand", 3, False)
    assert "practise" not in on_screen(folder / "b.html")


def test_formulas_orders_and_matches_are_shown_beside_their_keys(tmp_path):
    (tmp_path / "bank/own").mkdir(parents=True)
    (tmp_path / "bank/own/kinds.toml").write_text(KINDS, "utf-8")
    options = {"bank": [tmp_path / "bank"], "seed": "1", "formats": ["html"]}
    made = make(questions=["own/kinds"], out=tmp_path / "run", **options)
    _, order, match = (part.printed for part in made.run.versions[0].problems[0].parts)
    answers = save(tmp_path / "a.csv", "id,1a,1b,1c", ["a", "3d^2", order[::-1], match[::-1]])
    folder = mark(made.folder, answers, pdf=True).folder / "feedback"
    shown = on_screen(folder / "a.html")
    assert f"You wrote {order[::-1]} Key {order}" in shown
    assert f"You wrote {match[::-1]} Key {match}" in shown
    for text in (shown, on_paper(folder / "a.pdf")):
        assert [
            words for words in ("3d^2", "Project.", "BERT", "causal") if words not in text
        ] == []


@pytest.mark.parametrize("count", [0, 2])
def test_pictures_of_the_student_s_own_pages_come_last(tmp_path, count):
    write_run(small_run(), tmp_path)
    marked = mark(tmp_path, save(tmp_path / "a.csv", "id,1a,1b,2", [417, *KEY["A"], "-"]))
    Image.new("L", (4, 6)).save(png := io.BytesIO(), "png")
    picture = Picture(png.getvalue(), "png", "A page", 4, 6)
    said = Feedback(FeedbackBuilder(small_run()), marked.marks.papers[0], [picture] * count)
    assert feedback_html(said).count('<img src="data:image/png') == count
    assert feedback_page(said).blocks[-2:].count(picture) == count
