"""Ink that may change an answer makes it wait, unless it is read as the student meant it."""

import random
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from quizgen import scan
from quizgen.scanning.crosses import shape_of
from quizgen.scanning.entries import read_entries
from quizgen.scanning.printed import printed_in
from quizgen.scanning.records import ON_PAPER
from quizgen.scanning.review.boxes import doubtful_boxes
from quizgen.scanning.review.scans import Scans
from scripts.simulated_pen import MM, Pen, compose
from scripts.simulated_slips import (
    CHOICE_SLIPS,
    NUMBER_SLIPS,
    change_name,
    write_beside,
    write_working,
)
from tests.scanning.classroom import SCALE, Sitting
from tests.scanning.hand import HAND

OVERWRITTEN = "a 3 over an 8"  # done neatly, it looks like an 8, so it has tests of its own


def reduced(page):
    return cv2.resize(page, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA)


@pytest.fixture(scope="module")
def printed_paper(exam):
    return Sitting(exam, "ann")


class Paper:
    """The page of ann's paper that holds a part, and a pen."""

    def __init__(self, exam, sitting, part):
        self.printed, self.part = printed_in(exam), part
        self.copy = next(copy for copy in self.printed.layouts.papers if copy.student == "ann")
        boxes = [box for box in sitting.boxes if box.part == part]
        self.number, self.rects = boxes[0].page, [box.rect for box in boxes]
        self.blank = sitting.pages[self.number]
        self.pen = Pen(self.blank.copy(), SCALE, random.Random(1), 0.35 * MM)

    def spell(self, text):
        return compose(text, HAND, self.pen.chance)

    def read(self):
        pictures = reduced(self.pen.page), reduced(self.blank)
        entries = read_entries(self.printed, self.copy.layout, self.number, *pictures)
        return [(entry.text, entry.doubt) for entry in entries if entry.part == self.part]


@pytest.fixture
def paper(exam, printed_paper):
    return lambda part: Paper(exam, printed_paper, part)


@pytest.mark.parametrize("slip", [slip for slip in NUMBER_SLIPS if slip != OVERWRITTEN])
def test_a_number_with_a_slip_waits_or_is_read_as_meant(paper, slip):
    row = paper("1a")
    meant = NUMBER_SLIPS[slip](row.pen, row.spell, row.rects)
    for wanted, (text, doubt) in zip(meant, row.read(), strict=False):
        assert doubt or text == wanted


def test_a_neat_3_over_an_8_waits_where_the_3_would_earn_the_point(paper):
    row = paper("1a")
    left, top, right, bottom = row.rects[1]  # whose key is -3
    row.pen.write(row.spell("-"), (left, top + 4 * MM, left + 6 * MM, bottom - 4 * MM))
    NUMBER_SLIPS[OVERWRITTEN](
        row.pen, row.spell, [(left + 6 * MM, top + 2 * MM, right - 6 * MM, bottom - 2 * MM)]
    )
    assert row.read()[1][1] in ("crossed-out", "unclear")


@pytest.mark.parametrize(("old", "new"), ["25", "47", "16", "09"])
def test_a_digit_over_one_of_another_shape_waits(paper, old, new):
    box = paper("1b")
    place = box.pen.write(box.spell(old), box.rects[0])
    for _ in range(2):
        box.pen.write(box.spell(new), np.add(place, np.array([-1, -1, 1, 1]) * MM))
    assert box.read()[0][1]


@pytest.mark.parametrize("slip", CHOICE_SLIPS)
def test_a_choice_with_a_slip_waits(paper, slip):
    choice = paper("2a")
    CHOICE_SLIPS[slip](choice.pen, choice.spell, choice.rects)
    ((_, doubt),) = choice.read()
    assert doubt


def test_a_line_of_working_that_runs_up_to_the_boxes_changes_nothing(paper):
    row = paper("1a")
    for text, rect in zip(("25", "-3", "12"), row.rects, strict=True):
        row.pen.write(row.spell(text), rect)
    _, top, right, _ = row.rects[-1]
    for x in np.arange(30 * MM, right - 10 * MM, 11 * MM):
        row.pen.write(row.spell("0.25"), (x, top - 9 * MM, x + 11 * MM, top - 2 * MM))
    assert row.read() == [("25", None), ("-3", None), ("12", None)]


def test_a_line_of_working_that_climbs_past_the_boxes_changes_nothing(paper):
    row = paper("1a")
    for text, rect in zip(("25", "-3", "12"), row.rects, strict=True):
        row.pen.write(row.spell(text), rect)
    (left, top, _, _), right = row.rects[0], row.rects[-1][2]
    for x in np.arange(30 * MM, right - 10 * MM, 11 * MM):
        bottom = top - 2 * MM + max(left - 30 * MM - x, 0) / 12
        row.pen.write(row.spell("0.25"), (x, bottom - 7 * MM, x + 11 * MM, bottom))
    assert row.read() == [("25", None), ("-3", None), ("12", None)]


def test_dust_at_the_side_of_a_scan_is_not_a_correction(run, tmp_path):
    ann = Sitting(run, "ann")
    ann.write("1b", "0.75")
    pen, (_, top, _, bottom) = ann.at("1b")
    for x in np.arange(2.7, 3.3, 0.2) * MM:  # where the picture is drawn out sideways
        at = (
            pen.page.shape[1] - round(x * SCALE),
            round((top + bottom + 40 * (x - 3 * MM)) / 2 * SCALE),
        )
        cv2.circle(pen.page, at, 2, 0, -1)
    scan(run, ann.save(1, tmp_path / "1.png"))
    assert doubtful_boxes(Scans(run)) == []


@pytest.mark.parametrize(
    ("away", "has_working", "doubt"), [(5, True, "near"), (9, False, "near"), (9, True, None)]
)
def test_a_number_by_a_box_is_working_only_if_it_is_far_off_and_hangs_on_a_line(
    paper, away, has_working, doubt
):
    box = paper("1b")
    left, top, _, _ = box.rects[0]
    box.pen.write(box.spell("0.75"), box.rects[0])
    write_beside(box.pen, box.spell("36"), box.rects[0], "left", away * MM)
    for x in np.arange(30 * MM, left - 20 * MM, 11 * MM) if has_working else ():
        box.pen.write(box.spell("0.25"), (x, top - 6 * MM, x + 11 * MM, top + MM))
    assert box.read() == [("0.75", doubt)]


def test_an_arrow_that_touches_a_line_of_working_still_counts(paper):
    row = paper("1a")
    NUMBER_SLIPS["an arrow swaps two entries"](row.pen, row.spell, row.rects)
    left, top, _, _ = row.rects[0]
    for x in np.arange(left + MM, 30 * MM, -11 * MM):
        row.pen.write(row.spell("0.25"), (x, top - 9 * MM, x + 11 * MM, top - 2 * MM))
    assert [doubt for _, doubt in row.read()[:2]] == ["near", "near"]


def test_a_number_that_runs_over_the_end_of_its_row_waits_alone(paper):
    row = paper("1a")
    rects = *row.rects[:2], np.add(row.rects[2], (9 * MM, 0, 9 * MM, 0))
    for text, rect in zip(("25", "-3", "12.25"), rects, strict=True):
        row.pen.write(row.spell(text), rect)
    assert [doubt for _, doubt in row.read()] == [None, None, "spills"]


def test_an_open_answer_in_light_pencil_is_not_blank(paper):
    lines = paper("2b")
    assert lines.read() == [("", None)]
    replace(lines.pen, grey=205).write(lines.spell("0.25/4096-1308"), lines.rects[0])
    assert lines.read() == [(ON_PAPER, None)]


def test_an_empty_box_amid_working_waits(paper):
    box = paper("1b")
    room = box.printed.working(box.copy.layout, box.number, "1b")
    write_working(box.pen, box.spell, room, box.rects, 3 * MM)
    assert box.read() == [("", "beside")]


@pytest.mark.parametrize(("draw", "shape"), [(Pen.cross, "crossed"), (Pen.tick, "ticked")])
@pytest.mark.parametrize("width", [0.25, 0.4, 0.55])
def test_crosses_and_ticks_are_known_in_any_pen(draw, shape, width):
    found = []
    for seed in range(20):
        page = np.full((70, 70), 255, np.uint8)
        draw(Pen(page, 200 / 72, random.Random(seed), width * MM), np.array([2, 2, 6.3, 6.3]) * MM)
        found.append(shape_of(page[20:46, 20:46] < 150))
    assert found.count(shape) >= 18
    assert set(found) <= {shape, "unclear"}


def test_enter_alone_does_not_confirm_what_is_crossed_out(run, tmp_path):
    ann = Sitting(run, "ann")
    pen, rect = ann.at("1b")
    pen.scribble(pen.write(compose("0.25", HAND, ann.chance), rect), 1.2 * MM)
    scan(run, ann.save(1, tmp_path / "1.png"))
    (box,) = doubtful_boxes(Scans(run))
    assert (box["reason"], box["text"]) == ("Something may be crossed out.", None)


def name_on(paper, other):
    """Where the printed name is: there the heads of two students' first pages differ."""
    head = np.s_[round(15 * MM * SCALE) : round(45 * MM * SCALE), : round(100 * MM * SCALE)]
    ys, xs = np.nonzero(paper.pages[1][head] != other.pages[1][head])
    ys += head[0].start
    return np.array([xs.min(), ys.min(), xs.max(), ys.max()]) / SCALE


@pytest.mark.parametrize("handouts_deleted", [False, True])
def test_a_paper_with_a_changed_name_is_not_given_to_the_printed_student(
    run, tmp_path, handouts_deleted
):
    ann, bob = Sitting(run, "ann"), Sitting(run, "bob")
    ann.write("1b", "0.75")
    bob.write("1b", "0.75")
    pen, _ = ann.at("1b")
    change_name(pen, lambda text: compose(text, HAND, ann.chance), name_on(ann, bob))
    if handouts_deleted:
        shutil.rmtree(run / "handouts")
    pages = [ann.save(n, tmp_path / f"{n}.png") for n in ann.pages]
    pile = scan(run, [*pages, bob.save(1, tmp_path / "bob.png")]).pile
    assert [page.student for page in pile.pages.values()] == [None, None, "bob"]
    assert [page.state for page in pile.pages.values()][:2] == ["unnamed", "unnamed"]


@pytest.mark.parametrize("seed", range(4))
def test_a_correction_that_is_written_over_print_counts(paper, seed):
    box = paper("1b")
    _, _, right, bottom = box.rects[0]  # "to 2 decimals" is printed below
    box.pen.write(box.spell("0.25"), box.rects[0])
    box.pen.chance.seed(seed)
    replace(box.pen, digit=2.8 * MM).write(
        box.spell("36"), (right - 20 * MM, bottom + MM, right - 2 * MM, bottom + 6 * MM)
    )
    assert box.read()[0][1]
