"""The handout and the key, read back from their PDFs and HTML."""

import io
import math
import re
from functools import cache

import pikepdf
import pypdfium2
import pytest

from quizgen.render.html.problem import problem_html
from quizgen.render.page import final_answers, notes
from quizgen.render.page.handout import handout
from quizgen.render.page.warnings import collected_warnings
from quizgen.sheet.run import Section, Student
from tests.render import samples, written
from tests.render.samples import ONE_HEAD, part, problem, sheet, topic, version, wrong

MM = 72 / 25.4
PAPER = {"a4": (210 * MM, 297 * MM), "letter": (612, 792)}


def told(slip):
    return [" ".join(re.split("[\u2002\u2003 ]+", text)) for text, _ in slip.lines]


def page_texts(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def letters(pdf):
    """Each visible character, with its box, its size in points and its page's size."""
    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            text, matrix = page.get_textpage(), pypdfium2.raw.FS_MATRIX()
            for index in range(text.count_chars()):
                if letter := text.get_text_range(index, 1).strip():
                    pypdfium2.raw.FPDFText_GetMatrix(text, index, matrix)
                    size = pypdfium2.raw.FPDFText_GetFontSize(text, index)
                    size *= math.hypot(matrix.a, matrix.b)
                    yield letter, text.get_charbox(index), size, page.get_size()


def words(html):
    body = html[html.index("<body") :]
    return " ".join(re.sub(r"<[^>]+>", "", body).split())


@cache
def everything(write, paper="a4", large_print=False):
    with collected_warnings() as warnings:
        pdf = write(sheet(paper=paper, large_print=large_print), version(*samples.ALL))
    assert warnings == []
    return pdf


@pytest.mark.parametrize("write", [written.handout_pdf, written.key_pdf])
@pytest.mark.parametrize(("paper", "large_print"), [("a4", False), ("letter", True)])
def test_all_text_is_inside_the_margins(write, paper, large_print):
    found = list(letters(everything(write, paper, large_print)))
    assert len(found) > 1500
    for letter, (left, bottom, right, top), _, (width, height) in found:
        assert (width, height) == pytest.approx(PAPER[paper], abs=0.1)
        assert width / 2 - 86 * MM < left <= right < width / 2 + 86 * MM, letter
        assert 5 * MM < bottom <= top < height - 14 * MM, letter


@pytest.mark.parametrize("write", [written.handout_pdf, written.key_pdf])
def test_large_print_is_18_points_scripts_too_and_does_not_say_so(write):
    pdf = everything(write, "letter", True)
    small = {letter for letter, _, size, _ in letters(pdf) if size < 17.95}
    assert small == set()
    assert "large" not in " ".join(page_texts(pdf)).lower()


@pytest.mark.parametrize("write", [written.handout_pdf, written.key_pdf])
def test_every_page_has_version_code_and_number(write):
    texts = page_texts(everything(write, "a4", False))
    assert len(texts) > 1
    for number, text in enumerate(texts, 1):
        assert "Version A · K7Q2-9XM4" in text
        assert f"page {number} of {len(texts)}" in text


def test_a_students_own_label_is_on_the_key_alone():
    own = version(ONE_HEAD, label="00417")
    assert (
        "00417" not in written.handout_html(sheet(), own).replace("base64", "").split("@page")[-1]
    )
    assert "Version" not in words(written.handout_html(sheet(), own))
    assert '"00417 \\0000b7  K7Q2-9XM4"' in written.key_html(sheet(), own)


def test_a_question_stays_on_one_page_and_the_reading_is_never_alone():
    topics = {"softmax": topic("Softmax", recap="", reading=[f"Paper {n}" for n in range(12)])}
    texts = page_texts(written.handout_pdf(sheet(topics=topics), version(*[ONE_HEAD] * 3)))
    assert [text.count("One head, by hand") for text in texts] == [1, 1, 1]
    assert all("Find the output" in text for text in texts)
    assert "Paper 9" in texts[-1]


def test_long_instructions_do_not_cut_the_first_question_from_its_matrices():
    long = sheet(kind="exam", instructions="A rule of the exam.\n\n" * 14)
    first, second = page_texts(written.handout_pdf(long, version(ONE_HEAD)))
    assert "One head, by hand" not in first
    assert "One head, by hand" in second
    assert "Find the output" in second


def test_a_tall_first_question_starts_below_the_heading():
    tall = problem(*(part("1", label, ask=f"Ask {label}.", room=3) for label in "abcd"))
    assert "Ask a." in page_texts(written.handout_pdf(sheet(kind="exam"), version(tall)))[0]


@pytest.mark.parametrize(("count", "examples"), [(2, {2}), (5, {1, 2, 3, 4}), (10, {0}), (40, {0})])
def test_the_recap_fits_the_first_page(count, examples):
    topics = {f"t{n}": topic(f"Topic {n}", prerequisites=[f"skill {n}"]) for n in range(count)}
    crowded = sheet(topics=topics, paper="letter", course="CS 1", instructions="Work alone. " * 12)
    mixed = problem(part("1"), part("0.5", "b", decimals=2), prompt="Start.")
    first, *others = page_texts(written.handout_pdf(crowded, version(mixed)))
    assert first.count("Example.") in examples
    assert f"Topic {min(count, 10) - 1}." in first
    assert not any("Softmax turns" in text or "gaps between" in text for text in others)


def test_notes_and_reading_follow_the_kind_of_sheet():
    topics = {
        name: topic(name, notes="## Detail\n\nThe long story.", reading=[entry])
        for name, entry in (("Softmax", "A paper."), ("Masks", "a  paper"))
    }

    def text(**fields):
        return words(written.handout_html(sheet(topics=topics, **fields), version(ONE_HEAD)))

    assert "Recap" in text()
    assert text().lower().count("a paper") == 1
    assert not re.search("Recap|Further reading", text(kind="exam"))
    assert not re.search("Recap|long story", text(notes="none"))
    assert "The long story." in text(notes="full")


def test_prerequisites_leave_out_the_sheets_own_topics():
    topics = {
        "softmax": topic("Softmax", prerequisites=["exponentials"]),
        "multi-head": topic("Many heads", prerequisites=["the softmax", "Exponentials", "sines"]),
        "cost": topic("Cost", prerequisites=["multi-head", "many heads"]),
    }
    assert notes.prerequisites(sheet(topics=topics)) == ["exponentials", "sines"]


def test_the_handout_says_what_it_wants():
    sections = [Section(start=1, title="Part two", instructions="Answer **all**.")]
    text = words(written.handout_html(sheet(sections=sections), version(*samples.ALL[:3])))
    for wanted in (
        "22 points · about 15 minutes · Calculator needed",
        "Level: intro to core.",
        "four decimals or four significant digits, whichever is more",
        "to 2 decimals Part two Answer all. 2. Boxes of all kinds",
        "MiB to 3 significant digits",
        "Circle one letter.",
        "Circle all that apply.",
    ):
        assert wanted in text


def test_the_handout_does_not_depend_on_the_answers():
    def secret(printed, words):
        fields = {"solution": words, "hint": words, "credit": words, "exact_form": words}
        fields |= {"wrong": [wrong("no-scale", printed)], "tolerance": len(words), "decimals": 2}
        figures = {"answer": samples.figure("grid", printed, alt=words)}
        right = "A" if words == "one" else "B"
        parts = part(printed, **fields), samples.choice(["x", "y"], right, "b")
        return problem(*parts, figures=figures, exact_given={"_bug": words}, source=words)

    one, other = secret("0.25 0.75", "one"), secret("-10.50 3.00", "another")
    assert handout(sheet(), version(one)) == handout(sheet(), version(other))
    assert written.handout_pdf(sheet(), version(one)) == written.handout_pdf(
        sheet(), version(other)
    )
    assert written.key_html(sheet(), version(one)) != written.key_html(sheet(), version(other))


def test_a_figure_of_the_solution_is_on_the_key_alone():
    assert "The finished mask" not in problem_html(samples.FIGURES, {}, key=False)
    assert "The finished mask" in problem_html(samples.FIGURES, {}, key=True)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_blank_lines_can_be_found_and_share_a_row(language):
    pdf = written.handout_pdf(sheet(language=language), version(problem(part("1"))))
    with pikepdf.open(io.BytesIO(pdf)) as document:
        links = {str(link.A.URI): list(map(float, link.Rect)) for link in document.pages[0].Annots}
    name, number = links["quizgen:name-line"], links["quizgen:id-line"]
    assert name[1] == number[1]
    assert name[2] - name[0] > 70 * MM
    assert name[2] < number[0] < number[2] <= 190.5 * MM


def test_users_text_stays_text():
    nasty = '</style><script>"\\ $x$ *y*'
    odd = sheet(title=nasty, course=nasty, sections=[Section(start=0, title=nasty)])
    labelled = version(problem(part("1"), title=nasty), label='"}</style>\\')
    html = written.handout_html(odd, labelled, Student(id=nasty, name=nasty))
    assert "<script" not in html
    assert html.count("&lt;/style&gt;&lt;script&gt;&#34;\\ $x$ *y*") == 7
    text = page_texts(written.key_pdf(odd, labelled))[0]
    assert '"}</style>\\ · K7Q2-9XM4' in text


def test_the_key_has_answers_tolerances_reasons_and_credit():
    text = " ".join(page_texts(everything(written.key_pdf, "a4", False)))
    for wanted in (
        "0.06 0.77 0.17",
        "accept ±0.04",
        "(b) row 1: 0.01 0.95 0.05",
        "took the softmax down the columns.",
        "2 × 8 × 128 × 64",
        "exactly 106 ln 2",
        "one of many right answers",
        "Why not. The reason that goes with option B.",
        "Model answer. Permuting",
        "Credit. Full credit",
        "Source: Vaswani",
    ):
        assert wanted.replace(" ", "") in text.replace(" ", "")
    assert text.count("machine-checked") == 1


@pytest.mark.parametrize(
    ("solution", "rounded", "expected"),
    [
        ("Add.", False, ("Add.", "", "s =")),
        ("Add. $$1 + 1 = 2$$", True, ("Add.", "1 + 1 = 2", r"s \approx")),
        ("Add.\n\n$$s = 1 + 1 =$$\n", False, ("Add.", "s = 1 + 1", "=")),
        ("$$s = e =$$", True, ("", "s = e", r"\approx")),
        (r"$$s = 0.33 \times 3 \approx $$", False, ("", r"s = 0.33 \times 3", r"\approx")),
        ("$$s = 1 + 1$$", False, ("", "s = 1 + 1", "=")),
        ("$$s = t, t = 1 + 1$$", False, ("", "s = t, t = 1 + 1", "s =")),
        ("$$a$$ then words.", False, ("$$a$$ then words.", "", "s =")),
    ],
)
def test_the_box_continues_the_last_formula(solution, rounded, expected):
    answer = final_answers.answer(part("2", symbol="s", solution=solution, rounded=rounded))
    assert (answer.working, answer.formula, answer.lead) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1 0; 0.60 0.40", ("row 2:", ["0.60", "0.40"])),
        ("0.99 0.01; 0.60 0.40", ("row 2:", ["0.60", "0.40"])),  # row 1 is within tolerance
        ("1 -inf; 1/2 1/2", ("row 1:", ["1", "−∞"])),
        ("1 2 3", ("1 × 3, row 1:", ["1", "2", "3"])),
    ],
)
def test_a_wrong_matrix_is_shown_by_its_first_wrong_row(typed, expected):
    asked_for = part("1 0; 1/2 1/2", tolerance=0.01, wrong=[wrong("no-scale", typed)])
    (slip,) = final_answers.slips(problem(asked_for), samples.MISTAKES)
    assert told(slip) == [" ".join([expected[0], *expected[1]]).strip()]


def test_a_small_tolerance_is_written_out():
    assert final_answers.answer(part("0.00001", tolerance=1e-5)).tolerance == "accept ±0.00001"


def test_two_mistakes_that_share_a_row_are_shown_by_another():
    alike = [wrong("no-scale", "2 2; 3 3"), wrong("down-columns", "2 2; 4 4")]
    found = final_answers.slips(problem(part("1 1; 1 1", wrong=alike)), samples.MISTAKES)
    assert [told(slip) for slip in found] == [["row 2: 3 3"], ["row 2: 4 4"]]


@pytest.mark.parametrize(
    ("printed", "tex"), [("2359296", r"2\,359\,296"), ("4096", "4096"), ("0.00001", "0.00001")]
)
def test_a_long_answer_is_grouped_in_thousands(printed, tex):
    assert final_answers.answer(part(printed)).value == tex
