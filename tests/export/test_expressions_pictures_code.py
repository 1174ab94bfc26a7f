"""Expressions, orders, matchings, pictures, code and a course's own symbols."""

import base64
import io
import re
import zipfile

import pytest
import qti2latex
from moodle_xml_parser.parser import parse_bytes

from quizgen import QuizgenError
from quizgen.export import canvas, moodle
from quizgen.jobs.export import export_run
from quizgen.problem.model import Option, Part
from quizgen.sheet.store import write_run
from tests.export import readers
from tests.export.samples import drawn, numeric, problem_of, run_of
from tests.export.test_formats import fields, in_canvas, in_moodle, item_of
from tests.practice.student import BANK


def lettered(kind, texts, printed, **more):
    options = [Option(letter=x, text=text, why="") for x, text in zip("ABCD", texts, strict=False)]
    usual = {"label": "a", "points": 3, "ask": "Do it.", "answer": printed.split()}
    return Part(**usual, kind=kind, options=options, printed=printed, **more)


ORDER = lettered("order", ["Mask.", "Project.", "Score."], "B C A")
MATCH = lettered("match", ["causal", "a band", "none"], "C A C", prompts=["BERT", "GPT", "$V$iT"])
IN_MATHS = lettered("match", ["$n^2$", "$n$"], "B A", prompts=["cached", "plain"])


@pytest.fixture(scope="module")
def layer():
    return drawn("layer/count", bank=(str(BANK),), symbols=(("d", "d_model"),))


def test_an_order_is_moodle_s_ordering_and_a_canvas_matching():
    (question,) = in_moodle(run_of(problem_of(ORDER)))
    assert (question.get("type"), question.findtext("selecttype")) == ("ordering", "ALL")
    assert [a.findtext("text") for a in question.iter("answer")] == ["Project.", "Score.", "Mask."]
    assert "Project." not in readers.text_of(question)
    assert readers.kind_of(item_of(ORDER)) == "matching_question"
    assert readers.pairs_of(item_of(ORDER)) == [
        ("Position 1", "Project."),
        ("Position 2", "Score."),
        ("Position 3", "Mask."),
    ]


def test_a_matching_keeps_repeated_and_spare_choices():
    (question,) = in_moodle(run_of(problem_of(MATCH)))
    pairs = [(q.findtext("text"), q.findtext("answer/text")) for q in question.iter("subquestion")]
    assert [choice for _, choice in pairs] == ["none", "causal", "none", "a band"]
    assert (question.get("type"), pairs[0][0], pairs[3][0]) == ("matching", "BERT", "")
    assert readers.pairs_of(item_of(MATCH)) == [("1", "none"), ("2", "causal"), ("3", "none")]
    assert "<li>GPT</li>" in readers.stem_of(item_of(MATCH))


def test_maths_stays_out_of_drop_downs():
    assert readers.pairs_of(item_of(IN_MATHS)) == [("cached", "B"), ("plain", "A")]
    (question,) = in_moodle(run_of(problem_of(IN_MATHS)))
    for stem in (readers.text_of(question), readers.stem_of(item_of(IN_MATHS))):
        assert r'A. <span class="maths">\(n^2\)' in stem


def test_beside_other_parts_an_order_is_drop_downs_with_its_share():
    *slots, number = fields(ORDER, numeric("4"))
    right = [text for slot in slots for share, text, _ in slot.alternatives if share]
    assert right == ["Project.", "Score.", "Mask."]
    assert [field.weight for field in (*slots, number)] == [1, 1, 1, 1]


def test_only_orders_that_differ_are_kept_apart():
    shuffled = lettered("order", ["Score.", "Mask.", "Project."], "C A B")
    other = lettered("order", ["Score.", "Mask.", "Project."], "C B A")
    assert len(in_moodle(run_of(*map(problem_of, (ORDER, shuffled, other))))) == 2


def test_each_cell_has_its_own_tolerance():
    part = numeric("1230 0.456", digits=3, tolerance=10, tolerances=[[10, 0.001]])
    large, small = fields(part)
    assert [large.mark("1240")[0], small.mark("0.457")[0], small.mark("0.46")[0]] == [1, 1, 0]


@pytest.mark.parametrize("system", [moodle, canvas])
def test_an_expression_is_an_essay_and_is_reported(layer, system):
    (loss,) = [line for line in system.write(layer)[1] if "An expression is an essay" in line]
    assert loss.endswith("(Questions 1a, 1b.)")


def test_pictures_code_and_symbols_come_along(layer):
    (question,), (item,) = in_moodle(layer), in_canvas(layer)[0]
    (file,) = question.find("questiontext").iter("file")
    assert base64.b64decode(file.text).startswith(b"\x89PNG")
    archive = zipfile.ZipFile(io.BytesIO(canvas.write(layer)[0]))
    assert archive.read(f"figures/{file.get('name')}") == base64.b64decode(file.text)
    for stem in (readers.text_of(question), readers.stem_of(item)):
        assert f'/{file.get("name")}" alt="Two boxes, joined by a line"' in stem
        assert "<b>def</b>" in stem and r"d_{\text{model}}" in stem
        assert not readers.cloze_fields(stem)
    assert r"d_{\text{model}}^{2}" in readers.text_of(question, "graderinfo")


def test_a_remedial_run_is_refused(tmp_path):
    write_run(run_of(problem_of(ORDER)).model_copy(update={"mixed": True}), tmp_path)
    with pytest.raises(QuizgenError, match="each student has other questions"):
        export_run(tmp_path, "moodle")
    assert not (tmp_path / "moodle.xml").exists()


def test_outside_readers_take_files_that_hold_them(tmp_path, monkeypatch):
    run = run_of(problem_of(ORDER, MATCH, numeric("4")))
    (cloze,) = parse_bytes(moodle.write(run)[0])["cloze"]
    assert len(cloze.gaps) == 7
    monkeypatch.setattr(qti2latex, "html_to_latex", str)  # its step through pandoc
    monkeypatch.chdir(tmp_path)
    zipfile.ZipFile(io.BytesIO(canvas.write(run)[0])).extractall("package")
    qti2latex.main(["package", "--output", "quiz.tex"], standalone_mode=False)
    latex = (tmp_path / "quiz.tex").read_text(encoding="utf-8")
    assert re.findall(r"\\question\[(\d+)\]", latex) == ["3", "3", "1"]
