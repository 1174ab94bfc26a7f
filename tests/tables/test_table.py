import csv
import datetime
import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.errors import QuizgenError
from quizgen.tables.headers import is_header
from quizgen.tables.table import read_table, write_csv


def text_of(data):
    return [list(row.cells) for row in read_table(data, "class.csv", is_header).rows]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for place, value in cells.items():
            sheet[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def archive(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return file.getvalue()


def ods(repeats):
    content = f"""<office:document-content><office:body><office:spreadsheet>
    <table:table table:name="Class"><table:table-row table:number-rows-repeated="{repeats}"
    ><table:table-cell office:value-type="float" office:value="417"/></table:table-row
    ><table:table-row table:number-rows-repeated="1000000"
    ><table:table-cell table:number-columns-repeated="1024"/></table:table-row></table:table>
    </office:spreadsheet></office:body></office:document-content>"""
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_ending_reads_alike(separator, ending):
    text = io.StringIO()
    rows = [["id", "1a", "1b"], ["007", "0,5 0,5; 1 0", "1 2\n3 4"]]
    csv.writer(text, delimiter=separator).writerows(rows)
    assert text_of(text.getvalue().replace("\r\n", ending).encode()) == rows


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    table = read_table(b'sep=;\nML 301, spring\n\nid;1a\n;\n="007";"1\n2"\n8;3\n', "a.csv")
    assert [row.number for row in table.rows] == [1, 3, 5, 6]
    assert table.header(is_header).cells == ("id", "1a")
    assert table.rows[2].cells == ("007", "1\n2")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(("cp1252", name) for name in ("Zoë", "Søren Ågård", "Conceição", "O’Brien", "Guðþór")),
        *((encoding, "王小明") for encoding in ("utf-8", "utf-8-sig", "utf-16", "gb18030")),
        ("utf-8", "−∞ √2 ½ ✓ ✗"),
        ("mac_roman", "Jürgen Weiß und Søren Ågård"),
        ("cp1251", "Иван Петров и Мария Смирнова и Алексей Кузнецов"),
    ],
)
def test_short_files_are_decoded(encoding, names):
    assert text_of(f"id,name\n1,{names}\n".encode(encoding))[1] == ["1", names]


def test_a_workbook_gives_plain_numbers_and_marks_its_dates():
    cells = {"B3": 417.0, "C3": 0.1 + 0.2, "D3": datetime.date(2026, 1, 4), "E3": "007"}
    (row,) = read_table(xlsx(one=cells), "named.csv").rows
    assert (row.number, row.cells, row.dates) == (3, ("", "417", "0.3", "2026-01-04", "007"), {3})
    assert text_of(ods(repeats=2)) == [["417"], ["417"]]


def test_the_sheet_with_a_header_is_chosen():
    assert text_of(xlsx(notes={"A1": "Read me"}, people={"A1": "id"})) == [["id"]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b" \n,,\n", "is empty"),
        (lambda: b'id,name\n1,"Ann\n2,Bo\n', "row 2: a quotation mark"),
        (lambda: b"%PDF-1.7\n", "not a table"),
        (lambda: b"\x89PNG\r\n\x1a\n", "is a picture"),
        (lambda: bytes(range(1, 128)), "not a table"),
        (lambda: b"," * 19_000_000, "over 2,000,000 cells"),
        (lambda: b"<html><table>", "web page"),
        (lambda: xlsx(a={"A1": 1})[:900], "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (lambda: xlsx(a={"A1": "id"}, b={"A1": "id"}), '"a", "b"'),
        (lambda: xlsx(a={"A1": 1, "XFD1048576": 1}), "row 1,048,576 and column 16,384"),
        (lambda: ods(repeats=10**9), "row 1,000,000,000"),
        (lambda: archive({"content.xml": bytes(100_000_001)}), "unpacks to over 100 MB"),
        (lambda: b"a" * 20_000_001, "over 20 MB"),
        (lambda: b"a\n" * 50_001, "row 50,001"),
        (lambda: b"a," * 2_000, "column 2,001"),
        (lambda: b"a" * 40_000, "32,767 characters"),
    ],
)
def test_a_bad_file_gets_a_message(make, message):
    with pytest.raises(QuizgenError, match=f"class.csv.*{message}"):
        text_of(make())


def test_no_written_text_is_a_formula_and_numbers_stay_numbers():
    data = write_csv([["=1+1", " @SUM(A1)", "+x", "-1 2", "a;=1", "-0.5", -0.5, 3]])
    assert data.decode() == (
        """\ufeff"'=1+1","'@SUM(A1)","'+x","'-1 2","a;'=1","-0.5",-0.5,3\r\n"""
    )


CELLS = st.text("a1é王 ,;|\t\n'\"=+-@", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELLS, min_size=1, max_size=4), min_size=1, max_size=4))
def test_written_text_reads_back_the_same(rows):
    assert text_of(write_csv(rows)) == rows


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_errors_and_percentages_read_as_they_show(kind):
    """LibreOffice saved these files. Row 4 ends in a formula, and in 25 with a label."""
    data = (Path(__file__).parents[1] / "fixtures" / "workbooks" / f"shown.{kind}").read_bytes()
    assert text_of(data) == [
        ["id", "1a", "1b", "2"],
        ["417", "25%", "25%", "#NAME?"],
        ["418", "#DIV/0!", "#DIV/0!", "-12.5%"],
        ["419", "2026-01-02", "-0.5", "25"],
        ["", "", "", "#N/A"],
    ]


def test_the_formula_of_a_drop_down_list_belongs_to_no_cell():
    with zipfile.ZipFile(io.BytesIO(xlsx(one={"A1": 1}))) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    rule = b"<extLst><ext><xm:f>Lists!A1:A4</xm:f></ext></extLst></worksheet>"
    assert text_of(archive({n: x.replace(b"</worksheet>", rule) for n, x in members.items()})) == [
        ["1"]
    ]


def test_a_formula_without_its_result_is_not_blank():
    assert text_of(xlsx(one={"A1": 1, "C2": "=-inf"})) == [["1"], ["", "", "#FORMULA!"]]


def test_a_formula_whose_result_is_text_shows_that_text():
    with zipfile.ZipFile(io.BytesIO(xlsx(one={"A1": 1}))) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    number, text = b't="n"><v>1</v>', b't="inlineStr"><f>B1</f><is><t>1 2</t></is>'
    assert text_of(archive({n: x.replace(number, text) for n, x in members.items()})) == [["1 2"]]
