import json
import tomllib

import pytest

from quizgen import QuizgenError, grades, make, mark
from quizgen.cli import main
from quizgen.course.plan import CoursePlan
from quizgen.course.term import RunResults, StudentResult, term_grades
from quizgen.sheet.run import Student
from tests.course.classroom import ANN, BOB, ZOE, homework, responses, rows_of, set_up

COURSE = """\
letters = { A = 90, B = 80, C = 70, F = 0 }

[[assessments]]
name = "Homework"
runs = ["week1", "week2", "week3"]
drop_lowest = 1
weight = 30

[[assessments]]
name = "Exam"
runs = ["exam"]
resit = "resit"
weight = 70
"""
RUNS = ("week1", "week2", "week3", "exam", "resit")


@pytest.mark.parametrize(
    ("results", "percent", "letter"),
    [
        ((100, 80, 10, 85, None), 86.5, "B"),  # 0.3 · 90 + 0.7 · 85
        ((100, 80, 10, 85, 40), 55, "F"),  # a resit counts even if it is worse
        ((100, 80, 10, "missing", 90), 90, "A"),
        ((100, 80, 10, 85, "missing"), 86.5, "B"),
        ((100, "excused", 10, 50, None), 65, "F"),  # the 10 is dropped
        (("excused", "excused", 10, 100, None), 73, "C"),  # the only one is not
        ((100, 80, 10, "excused", None), 90, "A"),
        ((90, 90, 0, 89.995, None), 90, "A"),  # 89.9965 is shown as 90
        ((100, 80, "missing", 85, None), None, None),
        ((100, 80, "waiting", 85, None), None, None),
        ((100, 80, None, 85, None), None, None),
        ((100, 80, 10, 85, "waiting"), None, None),
        ((100, 80, 10, "excused", "missing"), None, None),
        (("excused",) * 5, None, None),
    ],
)
def test_a_term_adds_up_as_by_hand(results, percent, letter):
    def run(given):
        result = StudentResult(given) if isinstance(given, str) else StudentResult("marked", given)
        ann = Student(id=ANN, name="Ann", version="A")
        return RunResults(() if given is None else ((ann, result),), {}, {})

    plan = CoursePlan.model_validate(tomllib.loads(COURSE))
    [grade], _ = term_grades(plan, dict(zip(RUNS, map(run, results), strict=True)))
    assert (grade.percent, grade.letter) == (percent, letter)


def test_another_person_with_the_same_id_gets_nobodys_mark():
    plan = CoursePlan.model_validate(
        {"assessments": [{"name": "H", "runs": ["a", "b"], "weight": 100}]}
    )
    runs = {
        run: RunResults(
            ((Student(id="1", name=name, version="A"), StudentResult("marked", 50)),), {}, {}
        )
        for run, name in (("a", "Ann Lee"), ("b", "Bob Ray"))
    }
    [grade], warnings = term_grades(plan, runs)
    assert grade.percent is None
    assert "Ann Lee" in warnings[0] and "Bob Ray" in warnings[0]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    roster = "Student,ID,SIS User ID,Section,Email\n" + "".join(
        f'"{name}",{n},{id},Monday,{id}@uni.example\n'
        for n, (id, name) in enumerate(
            ((ANN, "Lee, Ann"), (BOB, "Ray, Bob"), (ZOE, "<i>Chen, Zoë"))
        )
    )
    set_up(folder, roster)
    points = {ANN: (4, 3, 0, 3), BOB: (1, 1, 4, 0, 4), ZOE: (4, 4)}
    for at, name in enumerate(RUNS):
        run = homework(folder, name)
        mark(run, responses(run, {id: own[at] for id, own in points.items() if own[at:]}))
    (folder / "course.toml").write_text(COURSE)
    return folder


def test_the_table_the_imports_and_the_page_agree(term, capsys):
    assert main(["grades", str(term), "--json", "--jobs", "1"]) == 0
    said = capsys.readouterr()
    ann, bob, zoe = json.loads(said.out)["students"]
    assert (ann["percent"], ann["assessments"]) == (78.75, {"Homework": 87.5, "Exam": 75})
    assert (bob["percent"], bob["letter"]) == (88.75, "B")  # 0.3 · 62.5 + 0.7 · 100
    assert (zoe["percent"], zoe["letter"]) == (None, None)
    assert (ann["topics"], ann["mistakes"]) == ({"own": 62.5}, {"subtracts": ["week3"]})
    assert '"week3" has no paper from Zoë' in said.err

    table = rows_of(term / "grades/grades.csv")
    assert table[1][:7] == [
        ANN,
        "Ann Lee",
        f"{ANN}@uni.example",
        "Monday",
        "complete",
        "78.75",
        "C",
    ]
    assert table[3][4:7] == ["week3 missing, exam missing", "", ""]
    for name in ("canvas", "moodle"):
        rows = rows_of(term / f"grades/grades-{name}.csv")
        assert [row[-1] for row in rows[-2:]] == ["78.75", "88.75"]
    page = (term / "grades/term.html").read_text("utf-8")
    assert "subtracted the numbers" in page and "<i>Chen" not in page


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("weight = 30", "wieght = 30", 7, "weight"),
        ("weight = 30", "weight = -3", 7, "weight"),
        ("weight = 30", "weight = true", 7, "weight"),
        ("weight = 70", "weight = 70%", 13, "not TOML"),
        ('"week2"', '"weak2"', 5, 'Did you mean "week2"'),
        ('resit = "resit"', 'resit = "week1"', 12, "twice"),
        ("drop_lowest = 1", "drop_lowest = 3", 6, "drop_lowest"),
        ('"Exam"', '"Homework"', 10, "two assessments"),
        (", F = 0", "", 1, "F = 0"),
        ("B = 80", "B = 90", 1, "its own"),
        ("\n\n", "\n[defaults]\ncuorse = 'ML'\n", 3, "course"),
    ],
)
def test_a_fault_names_its_line_and_changes_nothing(term, old, new, line, cause):
    def files():
        return {path: path.stat().st_mtime_ns for path in term.rglob("*") if path != file}

    (file := term / "course.toml").write_text(COURSE.replace(old, new, 1))
    before = files()
    with pytest.raises(QuizgenError, match=f"course.toml, line {line}: .*{cause}"):
        grades(term)
    file.write_text(COURSE)
    assert files() == before


def test_runs_get_the_defaults_and_do_not_repeat_each_other(tmp_path, monkeypatch):
    set_up(tmp_path)
    (tmp_path / "course.toml").write_text(
        '[defaults]\ncourse = "ML 301"\nformats = ["html"]\ncount = 2\ncalculator = false\n'
        'bank = "bank"\npaper = "letter"\n'
    )
    monkeypatch.chdir(tmp_path)
    first = make(topics=["masks"], seed="1", out="week1").run
    second = make(topics=["masks"], seed="2", course="Other").run
    assert (first.sheet.course, first.sheet.paper, len(first.questions)) == ("ML 301", "letter", 2)
    assert second.sheet.course == "Other"
    assert not first.questions.keys() & second.questions.keys()
    assert make(topics=["masks"], seed="1", out="week1", force=True).run.versions == first.versions

    (tmp_path / "own.toml").write_text('questions = ["own/sum"]\npaper = "a4"\n')
    assert main(["make", "own.toml", "--out", "week3", "--jobs", "1"]) == 0
    (tmp_path / "course.toml").write_text('[defaults]\ndue = "Friday"\n')
    third = make("week3/sheet.toml", out="again").run
    assert (third.sheet.paper, third.sheet.course, third.sheet.due) == ("a4", "ML 301", "")
    assert list(third.questions) == ["own/sum"]
