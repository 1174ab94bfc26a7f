"""A class of three, and homework whose answers a test can work out for itself."""

import csv
import io
import re

from quizgen import make
from quizgen.sheet.store import read_run

ROSTER = """\
id,name,email,section
00417,Ann Lee,ann@uni.example,Monday
00418,Bob Ray,bob@uni.example,Monday
00419,Zoë_Chen,zoe@uni.example,Friday
"""
ANN, BOB, ZOE = "00417", "00418", "00419"

SUM = """
title = "A sum"
minutes = 3
calculator = false
prompt = "Take the numbers {{ a }} and {{ b }}."
given = { a = "integers(600, 999)", b = "integers(100, 299)" }
steps = { total = "a + b", gap = "a - b" }
mistakes = { subtracts = { total = "a - b" } }
parts = [
  { ask = "Find their sum.", answer = "total", exact = true, points = 3 },
  { ask = "Find their difference.", answer = "gap", exact = true, points = 1 },
]
"""
WHY = """
title = "Why add?"
minutes = 5
parts = [{ ask = "Why?", model = "To get the total.", credit = "Any reason.", points = 4 }]
"""
MISTAKES = '[subtracts]\ndid = "subtracted the numbers."\nnext = "Add them."\n'


def set_up(folder, roster=ROSTER):
    (folder / "bank" / "own").mkdir(parents=True, exist_ok=True)
    (folder / "bank" / "own" / "sum.toml").write_text(SUM)
    (folder / "bank" / "own" / "why.toml").write_text(WHY)
    (folder / "bank" / "mistakes.toml").write_text(MISTAKES)
    (folder / "class.csv").write_text(roster, encoding="utf-8")


def homework(folder, name, **settings):
    """Make a run of 3 + 1 points, in which everyone has their own numbers."""
    if not (folder / "bank").exists():
        set_up(folder)
    usual = {"questions": ["own/sum"], "roster": folder / "class.csv", "formats": ["html"]}
    usual |= {"bank": [folder / "bank"], "title": name, "seed": name}
    return make(out=folder / name, **usual | settings).folder


def solved(prompt):
    a, b = map(int, re.search(r"(\d+)\D+(\d+)", prompt).groups())
    return a + b, a - b


def answers_file(run, id, points=4, *, code_of=None):
    """What a student hands in to earn 4, 3, 1 or 0 points."""
    stored = read_run(run)
    label = next(student.version for student in stored.students if student.id == (code_of or id))
    version = next(version for version in stored.versions if version.label == label)
    total, gap = solved(version.problems[0].prompt)
    row = [id, version.code, total if points >= 3 else gap, gap if points in (1, 4) else 7]
    return f"id,code,1a,1b\n{','.join(map(str, row))}\n"


def responses(run, points):
    """Write one file for the class, from the points that each id is to earn."""
    rows = [answers_file(run, id, earned).splitlines()[1] for id, earned in points.items()]
    path = run.parent / f"{run.name}-responses.csv"
    path.write_text("\n".join(["id,code,1a,1b", *rows]))
    return path


def scores(marked):
    return {p.student.id: p.score if p.is_complete else None for p in marked.marks.papers}


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))
