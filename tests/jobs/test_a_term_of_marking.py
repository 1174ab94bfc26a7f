"""One exam and all that goes wrong after it, on the command line, to grades worked out by hand."""

import re
import shutil
from pathlib import Path

from quizgen.sheet.store import read_run
from tests.markbook.teacher import edit, quizgen, save, table

BANK = {
    "sums/add": """
title = "Adding"
prompt = "Let $a = {{ a }}$ and $b = {{ b }}$."
given = { a = "integers(11, 49)", b = "integers(3, 9)" }
steps = { total = "a + b", twice = "2 * total" }
parts = [
  { ask = "Find $a + b$.", answer = "total", exact = true, points = 2 },
  { ask = "Double that.", answer = "twice", exact = true, points = 2 },
]
""",
    "words/colour": """
title = "A colour"
[[parts]]
ask = "Which is a colour?"
points = 3
options = [
  { text = "red", right = true, why = "It is." },
  { text = "orange", why = "It is a fruit." },
  { text = "seven", why = "It is a number." },
]
""",
    "words/why": """
title = "Why"
parts = [{ ask = "Why add?", model = "To have more.", credit = "Any reason.", points = 4 }]
""",
    "words/how": """
title = "How"
parts = [{ ask = "How?", model = "With care.", credit = "Any way.", points = 1 }]
""",
}
CLASS = [
    ["001", "Ann Lee", "Monday"],
    ["002", "Bo Chan", "Monday"],
    ["003", "Cy Diaz", "Monday"],
    ["004", "Di Egan", "Friday"],
    ["005", "Ed Fox", "Friday"],
    ["006", "Flo Gray", "Friday"],
]
HEADER = "id,1a,1b,2,3,4"


def wrote(id, off, twice_off, option, why):
    """A row of answers: the sum, out by `off`; twice that, out by `twice_off`; and an option."""
    run = read_run("exam")
    (label,) = [student.version for student in run.students if student.id == id]
    (version,) = [version for version in run.versions if version.label == label]
    total = version.problems[0].given["a"] + version.problems[0].given["b"] + off
    (letter,) = [o.letter for o in version.problems[1].parts[0].options if o.text == option]
    return [id, total, 2 * total + twice_off, letter, why, "Somehow."]


def test_a_term_s_mishaps_end_in_the_grades_worked_out_by_hand(tmp_path, monkeypatch, capsys):
    def run(line, *more, status=0):
        return quizgen(capsys, *line.split(), *more, status=status)

    monkeypatch.chdir(tmp_path)
    for id, text in BANK.items():
        Path("bank", id).parent.mkdir(parents=True, exist_ok=True)
        Path("bank", f"{id}.toml").write_text(text, "utf-8")
    save("class.csv", "id,name,section", *CLASS)
    questions = [word for id in BANK for word in ("--question", id)]
    options = "--bank bank --roster class.csv --versions 2 --seed term --format html --jobs 1"
    run(f"make {options} --out exam", *questions)

    # Two assistants type a question each. One misreads Cy's sum, and the other's comes late.
    ann = wrote("001", 0, 0, "red", "For more.")
    bo = wrote("002", 1, 0, "orange", "To count.")
    cy = wrote("003", 0, 5, "seven", "-")
    save("q1.csv", "id,1a,1b", ann[:3], bo[:3], ["003", "l7?", cy[2]])
    save("rest.csv", "id,2,3,4", *([row[0], *row[3:]] for row in (ann, bo, cy)))
    assert "No file has answers to 2, 3, 4" in run("mark exam q1.csv")
    run("mark exam rest.csv --add")
    assert "grades" in run("mark exam exam/marks/grades.csv", status=2)
    save("cy.csv", "id,1a", cy[:2])
    assert 'but q1.csv has "l7?"' in run("mark exam cy.csv --add")

    # Two markers work on copies. Both mark Bo, and the teacher settles it.
    for name in ("sam.csv", "lee.csv", "old.csv"):
        shutil.copy("exam/marks/by-hand.csv", name)
    edit("sam.csv", "001", "3", points="4", bonus="1", comment="Well put.")
    edit("sam.csv", "002", "3", points="1")
    edit("lee.csv", "002", "3", points="3")
    run("mark exam --points sam.csv --marker Sam")
    assert "Lee in lee.csv count (3), but Sam" in run("mark exam --points lee.csv --marker Lee")
    edit("exam/marks/by-hand.csv", "002", "3", points="2,5", comment="Half way.")
    run("mark exam --marker Teacher")
    run("mark exam --points old.csv --points lee.csv")

    # Di's paper turns up, Ed's is blank, and Flo was ill.
    save("di.csv", HEADER, wrote("004", 0, 0, "orange", "It helps."))
    save("di-points.csv", "id,part,points", ["4", "3.0", "2"])
    run("mark exam di.csv --add --points di-points.csv --blank 5")
    run("makeup exam 006")
    save("flo.csv", f"{HEADER},3 points", [*wrote("006", 0, 1, "orange", "Why not?"), 3])
    run("mark exam flo.csv --add")

    # Orange is a colour, question 4 was never taught, and full marks for 1b were a bad idea.
    version = read_run("exam").students[1].version
    accepting = f"regrade exam 2 --accept {bo[3]} --version {version}"
    assert re.findall(r"\((\d+)\) .*->", run(f"{accepting} --dry-run")) == ["002", "004", "006"]
    run(accepting, "--why", "It is a colour too.")
    run("regrade exam 4 --drop")
    run("regrade exam 1b --full")
    run("regrade exam 1b --undo")
    Path("exam").rename("archive")
    run("mark archive q1.csv")

    grades = table("archive/marks/grades.csv")
    assert {row["out of"] for row in grades} == {"11"}
    assert [float(row["score"]) for row in grades] == [
        2 + 2 + 3 + 4 + 1,
        0 + 2 + 3 + 2.5,  # 1b follows from the wrong sum
        2 + 0 + 0 + 0,
        2 + 2 + 3 + 2,
        0,
        2 + 0 + 3 + 3,
    ]
    bo_by_topic = list(table("archive/marks/topics.csv")[1].values())[2:]
    assert bo_by_topic == ["Monday", "68", "50", "79"]  # 7.5 of 11, 2 of 4, 5.5 of 7
    report = re.sub(r"<[^>]*>", " ", Path("archive/marks/report.html").read_text("utf-8"))
    assert "Friday 3 52% 50% 52%" in " ".join(report.split())  # 17 of 33, 6 of 12, 11 of 21

    appeal = run("history archive 2")
    steps = ["Bo Chan (002)", "7.5 of 11", "0 (wrong)", "Why: It is a colour too."]
    steps += ['rest.csv has "To count."', "Sam: Gave 1 point", "Lee: Gave 3 points"]
    steps += ['Teacher: Gave 2.5 points and wrote "Half way."', "4 is dropped."]
    assert re.search(".*".join(map(re.escape, steps)), appeal, re.DOTALL), appeal
