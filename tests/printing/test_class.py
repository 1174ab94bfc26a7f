"""A class's files: named papers, the print file, keys and the marking sheet."""

import csv
import pickle
import re
import shutil
from concurrent.futures import Executor, Future

import pikepdf
import pypdfium2
import pytest

import quizgen
from quizgen.problem.model import cells
from quizgen.render.page import marking
from quizgen.sheet.layout import read_layouts
from tests.render.test_pages import letters, page_texts

HEAD, CHOICE = "attention/one-head", "masks/why-causal"
CLASS = {"007": "Ann Lee", "../x": "<b>Bo</b> & (Co\\", "9": "=Cy Young", "10": "Di Marsh"}


def roster(folder, names):
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "name"), *names.items()])
    return folder / "class.csv"


def texts(made, name):
    return [text.replace("−", "-") for text in page_texts(made.folder / name)]


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def bookmarks(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return [(mark.get_title(), mark.get_dest().get_index()) for mark in pdf.get_toc()]


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    return quizgen.make(
        questions=[CHOICE, HEAD, "masks/causal-mask"],
        kind="exam",
        title="Midterm",
        seed="1",
        roster=roster(folder, CLASS),
        versions=2,
        spares=1,
        large_print_for=["10"],
        formats=["pdf", "html"],
        out=folder / "run",
    )


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    """Own numbers, and the progress that was reported."""
    folder, seen = tmp_path_factory.mktemp("homework"), []
    made = quizgen.make(
        questions=["softmax/weights-from-scores"],
        kind="quiz",
        seed="1",
        roster=roster(folder, {f"s{n}": f"Student {chr(65 + n)}" for n in range(8)}),
        spares=1,
        out=folder / "run",
        progress=lambda done, total: seen.append(done / total),
    )
    return made, seen


def test_each_student_has_their_version_with_their_name_on_every_page(exam):
    codes = {version.label: version.code for version in exam.run.versions}
    assert [student.version for student in exam.run.students] == list("ABAB")
    for student in exam.run.students:
        pdf, html = student.handouts
        assert re.fullmatch(r"handouts/students/[\w-]+\.pdf", pdf)
        assert len(texts(exam, pdf)) > 1
        for text in texts(exam, pdf):
            assert all(word in text for word in (student.name, student.id, codes[student.version]))
            assert [name for name in CLASS.values() if name in text] == [student.name]
        page = (exam.folder / html).read_text("utf-8")
        assert student.name.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") in page


def test_a_named_paper_is_tagged_name_and_all(exam):
    with pikepdf.open(exam.folder / "handouts/students/007.pdf") as pdf:
        assert (pdf.docinfo.Title, pdf.Root.Lang, pdf.Root.MarkInfo.Marked) == ("Midterm", "en", 1)
        tag = pdf.Root.StructTreeRoot.K[0].K[0]
        assert tag.ActualText == "Ann Lee, 007"
        by_page = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree)
        assert by_page[int(pdf.pages[0].StructParents)][tag.K] == tag
        operations = pikepdf.parse_content_stream(pdf.pages[0], "BDC")
        marks = [operands[1].get("/MCID") for operands, _ in operations]
        assert marks.count(tag.K) == 1
        assert pdf.check_pdf_syntax() == []


def test_large_print_is_for_one_student_and_nothing_says_so(exam):
    def size_of_name(id):
        found = letters(exam.folder / f"handouts/students/{id}.pdf")
        (size,) = {round(size) for _, box, size, page in found if box[1] > page[1] - 40}
        return size

    def usual_size(id):
        sizes = [size for _, _, size, _ in letters(exam.folder / f"handouts/students/{id}.pdf")]
        return max(sizes, key=sizes.count)

    assert (round(usual_size("10")), round(usual_size("007"))) == (18, 11)
    assert (size_of_name("10"), size_of_name("007")) == (18, 9)
    words = [*texts(exam, "handouts/print.pdf"), *exam.run.files]
    words += [title for title, _ in bookmarks(exam.folder / "handouts/print.pdf")]
    assert not re.search("large.?print", " ".join(words), re.IGNORECASE)


def test_the_print_file_has_every_paper_on_a_fresh_sheet(exam):
    papers = [student.handouts[0] for student in exam.run.students] + ["handouts/handout-A.pdf"]
    marks = bookmarks(exam.folder / "handouts/print.pdf")
    assert [title for title, _ in marks] == [*(f"{n}, {id}" for id, n in CLASS.items()), "Spare 1"]
    whole, start = texts(exam, "handouts/print.pdf"), 0
    for paper, (_, marked) in zip(papers, marks, strict=True):
        assert marked == start
        for text in texts(exam, paper):
            assert sorted(whole[start].replace(" ", "")) == sorted(text.replace(" ", ""))
            start += 1
        start += start % 2
    assert start == len(whole)


def test_a_page_that_pads_a_paper_says_that_it_is_blank(homework):
    whole = texts(homework[0], "handouts/print.pdf")
    assert ["blank on purpose" in text for text in whole] == [False, True] * 9


def test_the_print_file_is_tagged_and_stores_a_version_once(exam):
    with pikepdf.open(exam.folder / "handouts/print.pdf") as pdf:
        assert (pdf.docinfo.Title, pdf.Root.Lang, pdf.Root.MarkInfo.Marked) == ("Midterm", "en", 1)
        assert pdf.check_pdf_syntax() == []
        tags = pikepdf.NumberTree(pdf.Root.StructTreeRoot.ParentTree)
        assert all(tags[page.StructParents][0].Pg.objgen == page.objgen for page in pdf.pages)
        starts = [start for _, start in bookmarks(exam.folder / "handouts/print.pdf")]
        ann, bo, cy, _, spare = (pdf.pages[n].Resources.XObject.page.objgen for n in starts)
        assert ann == cy == spare != bo


def test_the_list_says_who_has_which(exam):
    with (exam.folder / "keys/who-has-which.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["id"], row["version"], row["large print"]) for row in rows] == [
        *(("007", "A", ""), ("../x", "B", ""), ("9", "A", ""), ("10", "B", "yes"))
    ]
    assert rows[2]["name"] == "'=Cy Young"
    for row in rows:
        assert row["code"] in texts(exam, row["handout"])[0]
        assert row["code"] in texts(exam, row["key"])[0]


def test_the_marking_sheet_has_each_versions_answers_under_its_code(exam):
    with pypdfium2.PdfDocument(exam.folder / "keys/marking-sheet.pdf") as pdf:
        columns = ["", ""]
        for page in pdf:
            text, (width, height) = page.get_textpage(), page.get_size()
            found = (text.search(version.code).get_next() for version in exam.run.versions)
            a, b = (text.get_charbox(index)[0] - 2 for index, _ in found)
            columns[0] += text.get_text_bounded(a, 0, b, height)
            columns[1] += text.get_text_bounded(b, 0, width, height)
    for version, column in zip(exam.run.versions, columns, strict=True):
        column = " ".join(column.replace("−", "-").split())
        assert f"{version.code} {version.problems[0].parts[0].printed} " in column
        for part in version.problems[1].parts:
            assert part.printed.replace(";", "") in column
            for wrong in part.wrong:
                assert any(" ".join(row) in column for row in cells(wrong.printed))
    whole = " ".join(texts(exam, "keys/marking-sheet.pdf"))
    assert all(words in whole for words in ("2b [3 points]", "accept ±0.01", "swapped the queries"))
    assert "2b" in (exam.folder / "keys/marking-sheet.html").read_text("utf-8")


def test_with_own_numbers_each_paper_and_key_is_named_and_there_is_no_other_copy(homework):
    made, _ = homework
    assert set(files_in(made.folder)) == set(made.run.files)
    assert set(made.run.files) == {
        *(f"{kind}/students/s{n}.pdf" for kind in ("handouts", "keys") for n in range(8)),
        *("handouts/handout-spare-1.pdf", "keys/key-spare-1.pdf", "handouts/print.pdf"),
        *("keys/marking-sheet.pdf", "keys/who-has-which.csv"),
        *("sheet.toml", "run.json", "roster.csv", "responses.csv", "layout.json"),
        *(f"layouts/{name}.pdf" for name in read_layouts(made.folder).layouts),
    }
    for student, version in zip(made.run.students, made.run.versions, strict=False):
        assert version.handouts == student.handouts
        for name in (*version.handouts, *version.keys):
            assert all(student.name in text and version.code in text for text in texts(made, name))


def test_with_many_papers_the_marking_sheet_has_a_row_for_each(homework, tmp_path, monkeypatch):
    monkeypatch.setattr(marking, "PIECE", 5)
    made = quizgen.reprint(homework[0].folder, out=tmp_path / "again")
    assert bookmarks(made.folder / "keys/marking-sheet.pdf") == [
        ("Question 1, papers 1 to 5", 0),
        ("Question 1, papers 6 to 9", 1),
    ]
    whole = " ".join(texts(made, "keys/marking-sheet.pdf"))
    for version in made.run.versions:
        assert f"{version.code} {version.problems[0].parts[0].printed.replace(';', '')}" in whole
    assert all(student.name in whole for student in made.run.students)


def test_the_progress_bar_fills_once(homework):
    _, seen = homework
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)
    assert len(set(seen)) > 20


def test_without_a_roster_the_print_file_has_each_version_once(tmp_path):
    made = quizgen.make(questions=[CHOICE], kind="quiz", versions=2, out=tmp_path / "run")
    assert bookmarks(made.folder / "handouts/print.pdf") == [("Version A", 0), ("Version B", 2)]


def test_run_json_alone_gives_the_same_bytes_in_other_processes(exam, tmp_path):
    shutil.copy(exam.folder / "run.json", tmp_path)
    assert files_in(quizgen.reprint(tmp_path, jobs=2).folder) == files_in(exam.folder)


class Cluster(Executor):
    """Tasks and results travel as bytes, and the run's folder is not among what travels."""

    def __init__(self, folder):
        self.folder, self.tasks = str(folder).encode(), 0

    def submit(self, *task):
        sent = pickle.dumps(task)
        assert self.folder not in sent
        self.tasks += 1
        function, *arguments = pickle.loads(sent)
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(function(*arguments))))
        return future


def test_an_executor_without_our_disk_gives_the_same_bytes(homework, tmp_path):
    made, cluster = homework[0], Cluster(tmp_path)
    again = quizgen.make(made.folder / "sheet.toml", out=tmp_path / "again", executor=cluster)
    assert cluster.tasks > 27  # nine papers are drawn, laid out and given keys
    assert files_in(again.folder) == files_in(made.folder)
