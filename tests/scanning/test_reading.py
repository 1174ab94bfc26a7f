"""What is read in a box, and when a person must look."""

import random

import cv2
import numpy as np
import pytest

from quizgen.scanning.entries import read_entries
from quizgen.scanning.ink import InkedPage
from quizgen.scanning.judge import AS_KEY, CHANGED, judge
from quizgen.scanning.network import FORMS, likely_texts, predict
from quizgen.scanning.pictures import SCALE
from quizgen.scanning.printed import printed_in
from quizgen.scanning.recognition import read_letter, read_number
from quizgen.scanning.strokes import bounds
from scripts.invented_writing import example
from scripts.real_writing import RealWriting
from scripts.simulated_pen import MM, Pen, compose, extent
from tests.scanning.classroom import Sitting
from tests.scanning.hand import HAND


def ink_of(text, stacked=False, then=()):
    """`then` is a text that follows in smaller writing, and how far down it starts."""
    page, chance = np.full((110, 220), 255, np.uint8), random.Random(0)
    pen = Pen(page, 200 / 72, chance, grey=0)
    strokes = compose(text, HAND, chance, stacked=stacked)
    if then:
        small = compose(then[0], HAND, chance, stacked=True)
        place = extent(strokes)[1][0] + 20, then[1]
        strokes += [0.55 * (stroke - extent(small)[0]) + place for stroke in small]
    pen.write(strokes, (4, 4, 74, 36))
    return ~page


@pytest.mark.parametrize(
    ("written", "stacked", "text"),
    [
        ("4096", False, "4096"),
        ("11", False, "11"),
        ("-0.25", False, "-0.25"),
        ("1,58", False, "1.58"),
        (".5", False, "0.5"),
        ("2/7", False, "2/7"),
        ("217", False, "217"),
        ("13/25", True, "13/25"),
        ("-1/3", True, "-1/3"),
        ("-inf", False, "-inf"),
        ("-8", False, "-8"),
    ],
)
def test_numbers_are_read(written, stacked, text):
    chances = read_number(ink_of(written, stacked)).chances
    assert max(chances, key=chances.get) == text


@pytest.mark.parametrize(
    ("written", "then"),
    [("√2", ()), ("2√3", ()), ("5-3", ()), ("-", ()), ("2", ("10", -35)), ("1", ("1/2", -20))],
)
def test_a_root_a_sum_a_dash_a_power_or_a_mixed_number_is_not_read(written, then):
    chances = read_number(ink_of(written, then=then)).chances
    assert max(chances.values(), default=0) < AS_KEY


def test_a_point_before_a_lone_0_is_not_read_as_a_decimal():
    assert read_number(ink_of(".0")).chances.get("0.0", 0) < AS_KEY


@pytest.mark.parametrize("written", ["4", "17", "0.25", "-inf", "3/7", "A"])
def test_one_thin_line_crosses_out(written):
    ink = ink_of(written)
    assert read_number(ink).changed < CHANGED
    left, top, width, height = bounds(ink)
    cv2.line(ink, (left - 8, top + height * 2 // 3), (left + width + 8, top + height // 3), 255, 2)
    assert read_number(ink).crossed_out > CHANGED


def test_our_network_reads_what_it_is_trained_on_and_so_fits_the_code_around_it():
    right = 0
    for seed in range(10**9, 10**9 + 100):  # which training never reaches
        ink, text, letter, form = example(seed, RealWriting({}, {}))
        seen = predict(ink)
        read = seen.letters[letter] if text is None and letter else seen.texts.get(text, 0)
        forms = dict(
            zip(FORMS, (read, seen.stacked, seen.crossed_out, seen.written_over), strict=True)
        )
        right += forms[form] > 0.5
    assert right >= 85


@pytest.mark.parametrize("letter", "ABCD")
def test_letters_are_read(letter):
    assert read_letter(ink_of(letter), "ABCD").chances[letter] > 0.9


def test_a_text_has_the_chance_of_all_its_paths():
    slices = np.array([[0.4, 0.6], [0.5, 0.5], [0.2, 0.8]])
    # "11" needs the empty symbol between its digits, and "" needs it three times.
    wanted = {"11": 0.6 * 0.5 * 0.8, "": 0.4 * 0.5 * 0.2, "1": 0.72}
    assert likely_texts(slices, ["", "1"]) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("chances", "expected", "first", "sure"),
    [
        ({"0.45": 0.7, "0.15": 0.2}, ["0.45"], "0.45", True),
        ({"0.45": 0.7, "0.15": 0.2}, ["0.9"], "0.45", False),
        ({"0.45": 0.7, "0.15": 0.2}, ["0.9", "0.45"], "0.45", True),
        ({"0.15": 0.52, "0.45": 0.48}, ["0.45"], "0.15", False),  # the key is never chosen for it
        ({"0.15": 0.98, "0.45": 0.02}, ["0.45"], "0.15", False),  # slow to take points
        ({"0.25": 0.98, "0.26": 0.02}, ["0.45"], "0.25", True),
        ({"0.25": 0.98, "0.45": 0.02}, ["0.45"], "0.25", False),
        ({"1/4": 0.98, "114": 0.02}, ["2"], "1/4", False),
        ({"150": 1.0}, ["1.50"], "150", False),
        ({"217": 1.0}, ["2/7"], "217", False),
        ({"-8": 1.0}, ["-3"], "-8", False),  # a 3 may be written over it
        ({"7": 0.99999, "1": 0.00001}, ["1"], "7", False),
        ({"7": 1.0}, ["1"], "7", True),
        ({"-8": 1.0}, ["-inf"], "-8", False),
        ({"1.024": 1.0}, ["1024"], "1.024", False),  # it may be 1,024
        ({"-11/2": 1.0}, ["-3/2"], "-11/2", False),  # it may be -1 1/2
        ({"-11/2": 1.0}, ["-5/2"], "-11/2", True),
    ],
)
def test_expectations_lower_the_bar_but_never_choose(chances, expected, first, sure):
    guesses, accepted = judge(chances, expected, 0)
    assert (guesses[0], accepted) == (first, sure)


@pytest.mark.parametrize(("text", "sure"), [("3/7", True), ("0.44", False), ("4/7", False)])
def test_a_fraction_that_rounds_to_the_key_is_expected(text, sure):
    assert judge({text: 0.8}, ["0.43"], 0.01) == ([text], sure)


@pytest.fixture
def ann(exam):
    return Sitting(exam, "ann")


@pytest.fixture
def read(exam, ann):
    """The text and doubt of each entry of a part, as it now stands on ann's paper."""
    printed, blanks = printed_in(exam), {n: page.copy() for n, page in ann.pages.items()}
    layout = next(copy.layout for copy in printed.layouts.papers if copy.student == "ann")

    def read(part):
        page = next(box.page for box in ann.boxes if box.part == part)
        picture, blank = (
            cv2.resize(each[page], None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA)
            for each in (ann.pages, blanks)
        )
        entries = read_entries(printed, layout, page, picture, blank)
        return [(entry.text, entry.doubt) for entry in entries if entry.part == part]

    return read


def test_what_is_crossed_out_or_spills_waits(ann, read):
    pen, rect = ann.at("1a", 0)
    left, top, right, bottom = pen.write(compose("3/7", HAND, ann.chance), rect)
    pen.draw([np.array([(left - 2, (top + bottom) / 2), (right + 2, (top + bottom) / 2)])])
    pen, (left, top, right, bottom) = ann.at("1a", 2)
    pen.write(compose("12", HAND, ann.chance), (left, top - 3 * MM, right, top + 4 * MM))
    assert [doubt for _, doubt in read("1a")] == ["crossed-out", "beside", "spills"]


@pytest.mark.parametrize(("radius", "grey", "doubt"), [(1, 120, None), (3, 180, "faint")])
def test_grey_dust_is_passed_over_but_a_faint_point_waits(ann, read, radius, grey, doubt):
    pen, (left, top, _, bottom) = ann.at("1a", 2)
    one = pen.write(compose("1", HAND, ann.chance), (left, top, left + 6 * MM, bottom))
    two = [stroke * pen.digit / 100 for stroke in compose("2", HAND, ann.chance)]
    pen.draw([stroke - extent(two)[0] + (one[2] + 3 * MM, one[1]) for stroke in two])
    at = round((one[2] + 1.5 * MM) * pen.scale), round(one[3] * pen.scale)
    cv2.circle(pen.page, at, radius, grey, -1)
    assert read("1a")[2] == ("12", doubt)


def test_the_outline_of_a_box_is_not_added_to_a_digit_that_comes_close_to_it():
    blank = np.full((600, 600), 255, np.uint8)
    cv2.rectangle(blank, (200, 300), (400, 380), 0, 2)
    page = cv2.ellipse(blank.copy(), (383, 340), (13, 24), 0, 0, 360, 0, 3)  # a 0
    rect = tuple(np.divide((200, 300, 400, 380), SCALE))
    ink = InkedPage(page, blank, [rect]).entry(rect).ink
    assert bounds(ink)[2] <= bounds(cv2.subtract(blank, page))[2]


def test_an_empty_box_is_blank_unless_the_answer_may_be_in_the_working(ann, read):
    assert read("1b") == [("", None)]
    pen, (_, top, _, _) = ann.at("1b")
    pen.write(compose("0.75", HAND, ann.chance), (100, top - 60, 180, top - 30))
    assert read("1b") == [("", "beside")]


def test_a_box_that_cannot_be_seen_is_not_blank(ann, read):
    pen, (_, top, _, bottom) = ann.at("1b")
    pen.page[round((top - 9) * pen.scale) : round((bottom + 9) * pen.scale)] = 255
    assert read("1b") == [("", "hidden")]


@pytest.mark.parametrize(
    ("crossed", "filled", "text", "doubt"),
    [
        ("B", "", "B", None),
        ("AC", "A", "C", None),
        ("", "A", "A", "crosses"),
        ("AB", "", "A", "crosses"),
    ],
)
def test_a_filled_box_takes_a_cross_back(ann, read, crossed, filled, text, doubt):
    for letter in crossed:
        ann.cross("2a", letter)
    for letter in filled:
        pen, rect = ann.at("2a", "ABC".index(letter))
        pen.scribble(rect, pen.width)
    assert read("2a") == [(text, doubt)]
