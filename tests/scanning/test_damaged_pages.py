"""What printers, staplers and scanners do to a page leaves it readable."""

import io
import random

import cv2
import numpy as np
import pikepdf
import pytest
from PIL import Image

from quizgen import make
from quizgen.scanning.files import open_file, pdf_page
from quizgen.scanning.pages import read_new
from scripts.simulated_scanner import DEVICES, scanned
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


@pytest.fixture(scope="module")
def midterm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("midterm")
    (folder / "class.csv").write_text("id,name\nann,Ann Lee\n")
    settings = {"roster": folder / "class.csv", "formats": ["pdf"], "seed": "cover"}
    return make("midterm", **settings, out=folder / "run").folder


def test_a_cover_photographed_at_a_slant_fits_at_both_ends(midterm, tmp_path):
    """Most of its print is at the foot. If only that fits, the name looks written over."""
    cover = pdf_page(midterm / "handouts/students/ann.pdf", 1, 200 / 72)
    cover[:150, :150] = 255  # a staple has taken one corner mark
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * cover.shape[::-1]
    for lean in 20, 40, 60, 80:
        seen = corners + np.array([(-lean, -lean), (lean, 0), (0, 0), (0, 0)]) + 100
        slant = cv2.getPerspectiveTransform(corners.astype("f4"), seen.astype("f4"))
        photo = cv2.warpPerspective(cover, slant, (1860, 2540), borderValue=255)
        Image.fromarray(photo).save(tmp_path / "photo.jpg")
        page = read_new(midterm, (open_file(tmp_path / "photo.jpg"), 1))[0].page
        assert (page.student, page.name_changed) == ("ann", False), lean


def test_a_curled_cover_whose_first_fit_is_far_out_is_fitted_again(midterm, tmp_path):
    cover = pdf_page(midterm / "handouts/students/ann.pdf", 1, 300 / 72)
    cover[:225, :225] = 255
    for seed in 166, 217, 300:  # about one photograph in a hundred is like these
        (tmp_path / "photo.jpg").write_bytes(scanned(cover, DEVICES["phone"], random.Random(seed)))
        page = read_new(midterm, (open_file(tmp_path / "photo.jpg"), 1))[0].page
        assert (page.student, page.name_changed) == ("ann", False), seed
