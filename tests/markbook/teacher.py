"""A teacher at the command line, with a spreadsheet program."""

import csv
from pathlib import Path

from quizgen.cli import main
from quizgen.markbook.book import MarkBook
from tests.grading.classes import sheet


def read_book(run):
    with MarkBook.open(run) as book:
        return book.all_entries()


def current_marks(run):
    with MarkBook.open(run) as book:
        return book.marks()


def change_marks(run, changes, marker=None):
    with MarkBook.open(run, "write", marker=marker) as book:
        return book.change(changes)


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        lines = list(file)
    return list(csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ","))


def edit(path, id, part, **cells):
    """Type into a points file, and save it with semicolons and without leading zeros."""
    rows = table(path)
    found = [row for row in rows if (int(row["id"]), row["part"]) == (int(id), part)]
    if not found:
        rows.append({"id": id, "part": part})
    (found or rows)[-1].update(cells)
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({**rows[0], **cells}), delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"id": int(row["id"])} for row in rows)


def save(path, header, *rows):
    Path(path).write_bytes(sheet(header, *rows))
    return Path(path)


def scores(result):
    """From `mark`'s result, or from marks. None stands for a total that is incomplete."""
    papers = getattr(result, "marks", result).papers
    return {paper.student.id: paper.score if paper.is_complete else None for paper in papers}


def said(result, kind):
    return [n.text for n in getattr(result, "marks", result).notices if n.kind == kind]


def quizgen(capsys, *words, status=0):
    """All that a command prints."""
    assert main(list(map(str, words))) == status, capsys.readouterr()
    return "".join(capsys.readouterr())
