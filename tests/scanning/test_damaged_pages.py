"""What printers, staplers and scanners do to a page leaves it readable."""

import io

import cv2
import numpy as np
import pikepdf
import pytest
from PIL import Image

from quizgen.scanning.files import open_file
from quizgen.scanning.pages import read_new
from tests.scanning.classroom import Sitting

WRITTEN = ["3/7", "-3", "12", "0.75"]


def fitted_to_letter(page, path):
    paper, shrunk = Image.new("L", (2550, 3300), 255), page.resize((2109, 2982))
    paper.paste(shrunk, (220, 159))
    paper.save(path, "JPEG")


def torn_and_punched(page, path):
    pixels = np.array(page)
    cv2.fillConvexPoly(pixels, np.array([(0, 0), (450, 0), (0, 450)]), 255)
    for y in (1282, 2226):
        cv2.circle(pixels, (140, y), 36, 0, -1)
    Image.fromarray(pixels).save(path, "JPEG")


def dithered(page, path):
    page.convert("1").save(path, "TIFF", compression="group4")


def on_its_side_in_a_pdf(page, path):
    page.rotate(90, expand=True).save(data := io.BytesIO(), "PDF", resolution=300)
    with pikepdf.open(data) as pdf:
        pdf.pages[0].Rotate = 90
        pdf.save(path)


def skewed_and_faint(page, path):
    skewed = page.rotate(12, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    skewed.point(lambda grey: 150 + 0.41 * grey).save(path, "JPEG")


@pytest.mark.parametrize(
    "save", [fitted_to_letter, torn_and_punched, dithered, on_its_side_in_a_pdf, skewed_and_faint]
)
def test_the_page_is_placed_and_read(exam, tmp_path, save):
    ann = Sitting(exam, "ann")
    ann.write("1a", *WRITTEN[:3])
    ann.write("1b", WRITTEN[3])
    save(Image.fromarray(ann.pages[1]), tmp_path / "scan")
    page = read_new(exam, (open_file(tmp_path / "scan"), 1))[0].page
    assert (page.student, page.page) == ("ann", 1)
    assert [(entry.text, entry.doubt) for entry in page.entries] == [(t, None) for t in WRITTEN]
