"""What a lecturer would notice on paper, in both engines."""

from dataclasses import replace
from typing import get_args

import pytest

from quizgen.printing.prepare import settle
from quizgen.render import WRITERS, page_pdf
from quizgen.render.page import blocks, marking
from quizgen.render.page.handout import handout
from quizgen.render.page.inline import Text
from quizgen.render.page.key import key
from quizgen.render.page.listing import listing
from quizgen.sheet.plan import plan_of, sheet_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import PdfEngine, RemedialLesson
from quizgen.sheet.versions import lettered_versions
from tests.export.samples import drawn
from tests.render import samples
from tests.render.samples import ONE_HEAD, part, problem, sheet, topic, version
from tests.render.test_covers_and_extras import found, png, said
from tests.render.test_pages import MM, letters, page_texts

both = pytest.mark.parametrize("engine", get_args(PdfEngine))


def box_of(pdf, wanted):
    """Of that letter, where it stands furthest to the left."""
    return min(box for letter, box, _, _ in letters(pdf) if letter == wanted)


@pytest.fixture(scope="module", params=[{"level": "intro"}, {"topics": ("position",)}])
def tutorial(request):
    recipe = Recipe().changed(seed="x", minutes=45, compact=True, paper="letter", **request.param)
    recipe, bank = settle(recipe)
    plan = plan_of(recipe, bank)
    [paper] = lettered_versions(plan, 1)
    assert sum(each.minutes for each in paper.problems) >= 40
    return handout(sheet_of(recipe, plan, bank), paper)


@both
def test_a_45_minute_tutorial_takes_two_pages_of_letter(engine, tutorial):
    assert len(page_texts(page_pdf(tutorial, engine))) == 2


@both
@pytest.mark.parametrize(("lines", "pages", "size"), [(90, 2, 10), (110, 2, 9), (130, 3, 10)])
def test_compact_type_shrinks_only_where_that_saves_the_third_page(engine, lines, pages, size):
    line = blocks.Paragraph((Text("Z"),))
    pdf = page_pdf(blocks.Page("", (line,) * lines, "", compact=True), engine)
    assert len(page_texts(pdf)) == pages
    assert {round(points) for letter, _, points, _ in letters(pdf) if letter == "Z"} == {size}


@both
def test_code_starts_on_the_line_of_its_number_and_stays_on_the_page(engine):
    comments = [f"    # {'x' * n} {'word ' * 20}" for n in range(1, 7)]
    code = listing("\n".join([*comments, "    #" + "z" * 100]), "python")
    pdf = page_pdf(blocks.Page("", (code,), "", page_number=""), engine)
    numbers = [box[1] for letter, box, _, _ in letters(pdf) if letter.isdigit()]
    starts = [box[1] for letter, box, _, _ in letters(pdf) if letter == "#"]
    assert numbers == pytest.approx(starts, abs=3)
    assert max(box[2] for _, box, _, _ in letters(pdf)) < 191 * MM


@both
def test_beside_a_logo_the_facts_have_the_whole_line(engine):
    heading = sheet(logo="crest", pictures={"crest": png(600, 200)}, due="Zed", show_level=False)
    pdf = page_pdf(handout(heading, version(problem(part("1", points=8)))), engine)
    points, due = box_of(pdf, "8"), box_of(pdf, "Z")
    assert points[0] < 21 * MM
    assert points[1] == pytest.approx(due[1], abs=1)


@pytest.mark.parametrize(
    ("due", "language", "printed"),
    [
        ("2027-01-15", "de", "15. Januar 2027"),
        ("2027-01-15 12:00", "fr", "15 janvier 2027, 12:00"),
        ("2027-13-45", "en", "2027-13-45"),
        ("week 3", "es", "week 3"),
    ],
)
def test_a_due_date_is_written_out(due, language, printed):
    assert printed in said(handout(sheet(due=due, language=language), version(ONE_HEAD)))


@pytest.mark.parametrize(
    ("count", "text", "abreast"),
    [(5, "Line 4", 5), (6, "Line 4", 3), (4, "Line 4", 4), (3, "causal after the prompt", 1)],
)
def test_no_short_option_is_left_on_a_row_by_itself(count, text, abreast):
    page = handout(sheet(), version(problem(samples.choice([text] * count, "A"))))
    assert [each.abreast for each in found(page, blocks.Options)] == [abreast]


def test_a_symbol_does_not_equal_the_label_of_a_row():
    plain, named = (part("1 2; 3 4", symbol="A", row_labels=rows) for rows in ((), ("a", "b")))
    leads = [
        box.lead for box in found(handout(sheet(), version(problem(plain, named))), blocks.Boxes)
    ]
    assert ["=" in lead for lead in leads] == [True, False]


@both
def test_the_labels_of_two_columns_do_not_touch(engine):
    norms = part("1 2", column_labels=("LayerNorZ", "YatchNorm"))
    pdf = page_pdf(handout(sheet(), version(problem(norms))), engine)
    assert box_of(pdf, "Y")[0] - box_of(pdf, "Z")[2] > 2.5 * MM


@both
def test_a_long_exams_cover_is_one_page_of_letter_in_german_too(engine):
    fields = {"kind": "exam", "minutes": 180, "instructions": "Answer all.", "show_level": False}
    exam = sheet(cover=True, scan=True, paper="letter", language="de", **fields)
    mixed = problem(part("0.25", decimals=2), part("1/2", "b"), samples.choice("xy", "A", "c"))
    page = handout(exam, version(*[mixed] * 21))
    [cover] = page_texts(page_pdf(replace(page, blocks=page.blocks[:1]), engine))
    assert cover.count("•") == 6
    assert "Summe 105" in cover


def test_a_large_print_cover_has_13_questions_in_one_table():
    page = handout(sheet(cover=True, large_print=True), version(*[ONE_HEAD] * 13))
    assert [len(table.rows) for table in found(page, blocks.Table)] == [14]


@pytest.mark.parametrize(("large_print", "share"), [(False, 0.8), (True, 1)])
def test_a_key_repeats_a_figure_smaller_but_not_in_large_print(large_print, share):
    run = drawn("interpretation/read-a-heat-map", versions=1, large_print=large_print)
    asked, repeated = (found(f(run.sheet, run.versions[0]), blocks.Chart) for f in (handout, key))
    assert repeated[0].width == pytest.approx(share * asked[0].width)


@both
def test_in_large_print_a_keys_last_part_does_not_wait_for_its_notes(engine):
    slips = [samples.wrong(name, str(n)) for n, name in enumerate(samples.MISTAKES, 2)]
    last = part("1", ask="The last part.", solution="Work it out. " * 30, wrong=slips)
    asked = problem(last, source="A long source. " * 50)
    first, *_ = page_texts(page_pdf(key(sheet(large_print=True), version(asked)), engine))
    assert "The last part." in first


def test_a_marking_sheet_of_one_version_gives_its_spare_width_to_the_questions():
    holder = marking.holder("Version A", "", "K7Q2-9XM4")
    [piece] = marking.pieces([version(ONE_HEAD)], [holder])
    [table] = found(marking.marking_sheet(sheet(), piece), blocks.Table)
    assert table.widths[0] > 0.5


def test_latex_leaves_no_empty_line_between_two_formulas():
    page = blocks.Page("", (blocks.Formula("a"), blocks.Formula("b")), "")
    assert "\\[ a \\]\n\\[ b \\]" in WRITERS["tex"](page, None).data.decode()


def test_a_remedial_sheet_has_each_note_once_and_keeps_a_question_whole():
    wrote = {"problem": ONE_HEAD, "topic": "softmax", "number": 1, "wrote": {"a": "7"}}
    lessons = tuple(RemedialLesson(start=n, count=1, mistake="", **wrote) for n in range(2))
    paper = version(ONE_HEAD, ONE_HEAD).model_copy(update={"lessons": lessons})
    topics = {"softmax": topic("Softmax", recap="Weights add up to one.")}
    page = handout(sheet(topics=topics, notes="none"), paper)
    assert said(page).count("Weights add up to one.") == 1
    assert found(page, blocks.Question)[1].whole
