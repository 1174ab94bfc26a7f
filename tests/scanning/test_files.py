"""Files as offices and phones make them, and those that are refused."""

import io
import struct
import zipfile
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from pikepdf import Dictionary, Name
from PIL import Image

from quizgen.errors import QuizgenError
from quizgen.scanning import batch, files

PAGE = np.full((60, 40), 255, np.uint8)
PAGE[10:30, 10:30] = 0


@pytest.mark.parametrize(
    ("name", "picture"),
    [
        ("bits.tif", Image.fromarray(PAGE > 0)),
        ("deep.png", Image.fromarray(PAGE.astype(np.uint16) * 250 + 1000)),
        ("palette.png", Image.fromarray(PAGE).convert("P")),
        ("clear.png", Image.fromarray(np.dstack([PAGE * 0] * 3 + [~PAGE]))),
        ("cmyk.jpg", Image.fromarray(PAGE).convert("CMYK")),
    ],
)
def test_every_sort_of_picture_is_dark_on_light(tmp_path, name, picture):
    picture.save(tmp_path / name)
    page = files.page_of(files.open_file(tmp_path / name), 1).grey
    assert page[20, 20] < 20
    assert page[50, 20] > 235


def test_a_tiff_has_many_pages_whatever_it_is_called(tmp_path):
    first, second = Image.fromarray(PAGE), Image.fromarray(~PAGE)
    first.save(tmp_path / "scan.pdf", "TIFF", save_all=True, append_images=[second])
    file = files.open_file(tmp_path / "scan.pdf")
    assert file.pages == 2
    assert (files.page_of(file, 2).grey == ~PAGE).all()


def locked(path):
    pdf = pikepdf.new()
    pdf.add_blank_page()
    pdf.save(path, encryption=pikepdf.Encryption(user="secret", owner="secret"))


def cut_short(path):
    Image.effect_noise((200, 200), 50).save(path, "JPEG")
    path.write_bytes(path.read_bytes()[:2000])


@pytest.mark.parametrize(
    ("write", "said"),
    [
        (locked, "locked with a password"),
        (cut_short, "damaged"),
        (lambda path: path.write_bytes(b"%PDF-1.7\n1 0 obj"), "damaged"),
        (lambda path: path.write_text("id,name"), "not a PDF, TIFF, JPEG, PNG, HEIC or zip"),
        (lambda path: path.write_text(""), "not a PDF, TIFF, JPEG, PNG, HEIC or zip"),
        (lambda path: Image.new("1", (9500, 9500)).save(path, "PNG"), "80 million pixels"),
        (lambda path: None, "no such file"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, write, said):
    write(tmp_path / "scan")
    with pytest.raises(QuizgenError, match=said):
        files.page_of(files.open_file(tmp_path / "scan"), 1)


def tiff(order, pages, white_is_zero=False):
    """A 16-bit TIFF, written out by hand. All its pages show the same pixels."""
    pixels = ((~PAGE if white_is_zero else PAGE).astype(int) * 257).astype(f"{order}u2").tobytes()
    tags = {256: 40, 257: 60, 258: 16, 262: int(not white_is_zero), 273: 8, 279: len(pixels)}
    table = struct.pack(f"{order}H", len(tags))
    table += b"".join(struct.pack(f"{order}HHIHH", t, 3, 1, v, 0) for t, v in tags.items())
    starts = [8 + len(pixels) + n * (len(table) + 4) for n in range(pages)]
    head = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, starts[0])
    return head + pixels + b"".join(table + struct.pack(f"{order}I", n) for n in [*starts[1:], 0])


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("white_is_zero", [False, True])
def test_a_deep_tiff_is_dark_on_light_whichever_way_it_counts(tmp_path, order, white_is_zero):
    (tmp_path / "scan").write_bytes(tiff(order, 2, white_is_zero))
    file = files.open_file(tmp_path / "scan")
    assert file.pages == 2
    assert all((files.page_of(file, number).grey == PAGE).all() for number in (1, 2))


def test_a_tiff_is_refused_from_one_page_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_PAGES", 5)
    (tmp_path / "most").write_bytes(tiff("<", 5))
    (tmp_path / "more").write_bytes(tiff("<", 6))
    assert files.open_file(tmp_path / "most").pages == 5
    with pytest.raises(QuizgenError, match="more than 5 pages"):
        files.open_file(tmp_path / "more")


def test_a_heic_photo_is_read():
    photo = files.open_file(Path(__file__).parents[1] / "fixtures/square.heic")
    assert abs(files.page_of(photo, 1).grey.astype(int) - PAGE).max() < 60


def test_a_huge_image_in_a_pdf_is_refused_for_its_size(tmp_path):
    Image.fromarray(PAGE).save(data := io.BytesIO(), "PDF")
    with pikepdf.open(data) as pdf:
        image = pdf.pages[0].Resources.XObject.image
        image.Width = image.Height = 20_000
        pdf.save(tmp_path / "scan")
    with pytest.raises(QuizgenError, match="80 million pixels"):
        files.page_of(files.open_file(tmp_path / "scan"), 1)


@pytest.mark.parametrize(
    "added",
    [
        {"Subtype": Name.Widget, "FT": Name.Tx, "T": "a", "V": "0.75", "DA": "/Helv 12 Tf 0 g"},
        {"Subtype": Name.FreeText, "Contents": "0.75"},
        {"Subtype": Name.Text, "Contents": "0.75"},
        {"Subtype": Name.Ink, "InkList": [[4, 4, 30, 18]], "C": [0, 0, 1]},
        {"Subtype": Name.Line, "L": [4, 4, 30, 18]},
    ],
)
def test_what_was_added_on_a_tablet_is_seen(tmp_path, added):
    Image.fromarray(PAGE).save(data := io.BytesIO(), "PDF")
    with pikepdf.open(data) as pdf:
        note = pdf.make_indirect(Dictionary(Type=Name.Annot, Rect=[2, 2, 38, 20], F=4, **added))
        pdf.pages[0].Annots = [note]
        pdf.Root.AcroForm = Dictionary(Fields=[note] if "V" in added else [])
        pdf.save(tmp_path / "scan")
    page = files.page_of(files.open_file(tmp_path / "scan"), 1, 600).grey
    assert (page[400:] < 100).mean() > 0.01


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_every_file_in_folders_and_zips_is_read_or_named(tmp_path):
    Image.fromarray(PAGE).save(data := io.BytesIO(), "PDF")
    pdf, given, scratch = data.getvalue(), tmp_path / "in", tmp_path / "scratch"
    members = {"a.pdf": pdf, "../b.pdf": pdf, "__MACOSX/._a.pdf": "", "notes.txt": "Hello"}
    for name, content in {
        "class.zip": zipped(members | {"late.zip": zipped({"c.pdf": pdf})}),
        "cut.zip": zipped(members)[:200],
        "essay.docx": zipped({"[Content_Types].xml": ""}),
        "exam/run.json": b"{}",
        "exam/key.pdf": pdf,
        "room 2/back/d.pdf": pdf,
        ".DS_Store": b"",
    }.items():
        (given / name).parent.mkdir(parents=True, exist_ok=True)
        (given / name).write_bytes(content)
    (given / "empty").mkdir()
    scratch.mkdir()

    found = batch.Batch([given], scratch)
    assert [file.name for file in found.files] == [
        "class.zip/../b.pdf",
        "class.zip/a.pdf",
        "class.zip/late.zip/c.pdf",
        "room 2/back/d.pdf",
    ]
    causes = {"class.zip/notes.txt": "not a PDF", "cut.zip": "damaged", "empty": "empty"}
    causes |= {"essay.docx": "Office", "exam": "run's folder"}
    assert list(found.refused) == [str(given / name) for name in causes]
    assert all(cause in found.refused[str(given / name)] for name, cause in causes.items())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "scratch"]


def test_a_zip_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "MAX_BYTES", 1000)
    (tmp_path / "big.zip").write_bytes(zipped({"a": "0" * 600, "b": "0" * 600}))
    (why,) = batch.Batch([tmp_path / "big.zip"], tmp_path).refused.values()
    assert "unpack to more than" in why
    assert [path.name for path in tmp_path.iterdir()] == ["big.zip"]
