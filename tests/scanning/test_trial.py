"""The trial sheet tells a teacher how her printer, pens and scanner did."""

import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from quizgen import make, scan
from quizgen.cli import main
from scripts.simulated_pen import compose
from scripts.simulated_scanner import DEVICES, scanned
from scripts.simulated_slips import write_beside
from tests.scanning.classroom import Sitting
from tests.scanning.hand import HAND


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return make("scanner-trial", out=tmp_path_factory.mktemp("trial") / "run").folder


@pytest.fixture
def trial(made, tmp_path):
    return shutil.copytree(made, tmp_path / "trial")


def filled_in(trial, pencil):
    sheet = Sitting(trial, 1)
    assert list(sheet.pages) == [1]
    sheet.write("1a", "10", "-27", "3/8", "469", "5")
    sheet.write("1b", "96", "-4", "5/7", "1308", "2")
    for which, text in enumerate(("74", "-1", "2/9", "560", "38")):
        pen, rect = sheet.at("1c", which)
        replace(pen, grey=pencil).write(compose(text, HAND, sheet.chance), rect)
    pen, rect = sheet.at("1d")
    pen.cross_out(pen.write(compose("58", HAND, sheet.chance), rect))
    write_beside(pen, compose("36", HAND, sheet.chance), rect, "right")
    sheet.cross("1e", "A")
    pen.scribble(sheet.at("1e", 1)[1], pen.width)
    return sheet.pages[1]


def test_a_good_scan_needs_no_change(trial, tmp_path, capsys):
    data = scanned(filled_in(trial, 100), DEVICES["grey, 200 dpi"], random.Random(1))
    (file := tmp_path / "scan.jpg").write_bytes(data)
    assert main(["scan", str(trial), str(file), "--jobs", "1"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "scan.jpg, page 1 was recognised.",
        "Black pen: 5 of 5 read right.",
        "Blue pen: 5 of 5 read right.",
        "Pencil: 5 of 5 read right.",
        "The correction was noticed, and would wait for you.",
        "The crosses were read right.",
        "The empty boxes look empty.",
        "Nothing needs to change.",
    ]


def test_lost_pencil_a_streak_and_a_cut_off_code_are_each_explained(trial, tmp_path):
    page = filled_in(trial, 190)
    pen, (_, top, _, bottom) = Sitting(trial, 1).at("1f")
    page[round((top + bottom) / 2 * pen.scale) + np.arange(5)] = 0
    Image.fromarray(page > 150).save(tmp_path / "a.png")
    Image.fromarray(page[:-300]).reduce(4).save(tmp_path / "b.png")
    said = "\n".join(scan(trial, [tmp_path / "a.png", tmp_path / "b.png"]).trial)
    assert "Pencil: 0 of 5 read right, 5 faint or missing." in said
    assert "Scan in grey and darker" in said
    assert "clean the scanner's glass" in said
    assert "b.png, page 1 was not recognised." in said
