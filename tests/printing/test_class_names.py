"""Names in any script, on the papers of either engine."""

import numpy as np
import pypdfium2
import pytest

import quizgen
from tests.printing.test_class import CHOICE, roster
from tests.render.test_pages import page_texts

MM = 72 / 25.4
NAMES = {
    "plain": "Ann Lee",
    "vietnamese": "Nguyễn Thị Minh",
    "chinese": "王小明",
    "korean": "부산",
    "hebrew": "שרה גל 7",
    "mixed": "Sara דן Levi",
    "joined": "سسسس",
    "apart": "\N{ZERO WIDTH NON-JOINER}".join("سسسس"),
    "conjunct": "क्ष",
    "letters": "कष",
    "long": "Hubert Blaine Wolfeschlegelsteinhausenbergerdorff de la Santísima Trinidad Senior",
    "unprintable": "Zoë \U0010fffd",
}


@pytest.fixture(scope="module", params=["weasyprint", "typst"])
def made(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    settings = {"questions": [CHOICE], "kind": "quiz", "versions": 1, "scan": False}
    settings["engine"] = request.param
    return quizgen.make(**settings, roster=roster(folder, NAMES), out=folder / "run")


def paper(made, id):
    if any(f"(id {id})" in warning for warning in made.warnings):
        pytest.skip(f"needs a font for {NAMES[id]}")
    return made.folder / f"handouts/students/{id}.pdf"


def picture(path):
    with pypdfium2.PdfDocument(path) as document:
        return document[0].render(2, grayscale=True).to_numpy().squeeze().astype(int)


def name_ink(made, id):
    """The rows and columns of the pixels that the name adds."""
    added = abs(picture(paper(made, id)) - picture(made.folder / "handouts/handout-A.pdf")) > 60
    return np.nonzero(added[:, : round(2 * 130 * MM)])


def name_box(made, id):
    """Left, right and bottom of the name, in points from the top left corner."""
    rows, columns = name_ink(made, id)
    return columns.min() / 2, columns.max() / 2, rows.max() / 2


def left_to_right(made, id):
    """The name's letters in the order in which they stand on the page."""
    left, right, bottom = name_box(made, id)
    with pypdfium2.PdfDocument(paper(made, id)) as document:
        text, height = document[0].get_textpage(), document[0].get_height()
        found = [
            (text.get_charbox(n), text.get_text_range(n, 1)) for n in range(text.count_chars())
        ]
    return "".join(
        letter
        for (x, y, _, _), letter in sorted(found)
        if left - 2 <= x <= right and -2 < y - (height - bottom) < 8 and letter.isalnum()
    )


def test_a_name_stands_on_its_line_beside_the_caption(made):
    with pypdfium2.PdfDocument(paper(made, "plain")) as document:
        text, height = document[0].get_textpage(), document[0].get_height()
        _, baseline, end, _ = text.get_charbox(text.search("Name").get_next()[0] + 3)
    left, _, bottom = name_box(made, "plain")
    assert 3 < left - end < 12
    assert abs(height - bottom - baseline) < 2.5


@pytest.mark.parametrize(
    ("id", "expected"),
    [
        ("vietnamese", "NguyễnThịMinh"),
        ("korean", "부산"),
        ("hebrew", "שרהגל7"[::-1]),
        ("mixed", "Sara" + "דן"[::-1] + "Levi"),
    ],
)
def test_letters_stand_in_their_scripts_order(made, id, expected):
    assert left_to_right(made, id) == expected


def test_chinese_is_set_in_three_square_characters(made):
    left, right, _ = name_box(made, "chinese")
    assert 30 < right - left <= 33
    assert "王小明" in page_texts(paper(made, "chinese"))[0]


def test_arabic_letters_join(made):
    joined, apart = (name_ink(made, id)[1] for id in ("joined", "apart"))
    assert np.diff(np.unique(joined)).max() == 1
    assert len(joined) < 0.9 * len(apart)  # only the last letter keeps its tail


def test_a_conjunct_takes_less_room_than_its_letters(made):
    narrow, wide = (name_box(made, id) for id in ("conjunct", "letters"))
    assert narrow[1] - narrow[0] < 0.9 * (wide[1] - wide[0])


def test_a_long_name_shrinks_to_its_line(made):
    left, right, _ = name_box(made, "long")
    assert 88 * MM < right - left < 93 * MM
    assert left_to_right(made, "long").endswith("TrinidadSenior")


def test_a_student_whose_name_has_no_font_is_named(made):
    assert sum("Zoë" in warning and "(id unprintable)" in warning for warning in made.warnings) == 1
    assert not any(f"(id {id})" in " ".join(made.warnings) for id in ("plain", "long"))
