"""HTML to PDF, with WeasyPrint."""

import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pikepdf
import pypdfium2

from quizgen.render.page.handout import handout as handout_page
from quizgen.render.page.warnings import collected_warnings
from quizgen.render.weasy import engine as pdf
from quizgen.render.weasy import weasy_pdf
from tests.render.samples import CHOICES, ONE_HEAD, part, problem, sheet, version
from tests.render.test_pages import page_texts

ROOT = Path(__file__).parents[2]


def handout(*problems):
    return weasy_pdf(handout_page(sheet(), version(*problems)))


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True)


def assert_tagged_and_undated(data):
    with pikepdf.open(io.BytesIO(data)) as document:
        assert document.Root.MarkInfo.Marked
        assert "/StructTreeRoot" in document.Root
        assert document.Root.Lang == "en"
        assert document.docinfo.Title == "Attention by hand"
        assert not any("Date" in key for key in dict(document.docinfo))


def test_a_pdf_is_tagged_with_title_and_language():
    assert_tagged_and_undated(handout(ONE_HEAD))


def test_another_process_and_other_threads_give_the_same_bytes(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        _, one, other = pool.map(handout, [CHOICES, ONE_HEAD, ONE_HEAD])
    code = (
        "import sys; from tests.render.test_pdf import *\n"
        "sys.stdout.buffer.write(handout(ONE_HEAD))"
    )
    done = run_python(code, PYTHONHASHSEED="7", TMPDIR=str(tmp_path))
    assert one == other == done.stdout
    assert (done.stderr, list(tmp_path.iterdir())) == (b"", [])


def test_a_missing_glyph_is_reported_once_and_not_printed(capfd):
    with collected_warnings() as warnings:
        handout(problem(part("1"), title="\U0010fffd and \U0010fffd"))
    assert len(warnings) == 1
    assert "U+10FFFD" in warnings[0]
    assert capfd.readouterr() == ("", "")


def test_a_page_cannot_read_files(tmp_path):
    secret = tmp_path / "secret.css"
    secret.write_text('p::after { content: "leaked" }', encoding="utf-8")
    links = "".join(
        f'<link rel={rel} href="{secret.as_uri()}">' for rel in ("stylesheet", "attachment")
    )
    with collected_warnings() as warnings:
        data = pdf.to_pdf(f'<html lang="en">{links}<p>Safe', ())
    assert page_texts(data) == ["Safe"]
    assert "secret.css" in warnings[0]
    with pikepdf.open(io.BytesIO(data)) as document:
        assert not document.attachments


def test_text_that_just_fills_a_line_before_maths_is_not_broken_after_its_first_word():
    text = 'Some layer has one head and a width <span class="m">d</span>'
    lines = "".join(f'<p style="width:{width}pt">{text}</p>' for width in range(150, 200))
    with collected_warnings() as warnings:
        data = pdf.to_pdf(
            f"<html lang=en><head></head><body>{lines}", ("maths-print.css", "page.css")
        )
    with pypdfium2.PdfDocument(data) as document:
        texts = [page.get_textpage().get_text_range() for page in document]
    found = {line.strip() for text in texts for line in text.splitlines()}
    assert {"Some layer has one head and a", "Some layer has one head and a width"} <= found
    assert "Some" not in found
    assert warnings == []
