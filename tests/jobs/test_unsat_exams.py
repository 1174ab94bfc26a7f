"""Nothing that is meant for the class holds the answers of a paper that is still to be sat."""

import shutil
from pathlib import Path

import pytest

import quizgen
from quizgen.bank.folders import Bank
from quizgen.jobs.practice import draw_variants
from quizgen.printing.unsat import answers_of, unsat_exams, unsat_papers
from quizgen.sheet.store import write_run

WHY, IDLE = "scaling/why-scale", "own/idle"
QUESTION = """
title = "Only x matters"
prompt = "Take {{ x }} and {{ idle }}."
[given]
x = "integers(2, 7)"
idle = "integers(1, 50)"
[steps]
double = "2 * x"
total = "100 * x + idle"
[[parts]]
ask = "Twice the first?"
answer = "double"
exact = true
[[parts]]
ask = "100 times the first, plus the second?"
answer = "total"
exact = true
"""


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bank/own").mkdir(parents=True)
    Path("bank/own/idle.toml").write_text(QUESTION)
    Path("class.csv").write_text("id,name\n1,Ann Lee\n2,Bo Ek\n")


def make(out, **settings):
    return quizgen.make(out=out, **{"formats": ["html"], "solutions": False, **settings})


def exam(**settings):
    usual = {"questions": [IDLE, WHY], "bank": "bank", "versions": 2, "roster": "class.csv"}
    return make("exam", kind="exam", **usual | settings).run


def sit(*ids):
    Path("typed.csv").write_text("id,1a,1b,2\n" + "".join(f"{id},1,1,-\n" for id in ids))
    quizgen.mark("exam", "typed.csv", add=True, force=True)


def doubles(problems):
    return {problem.parts[0].printed for problem in problems if problem.question == IDLE}


def test_a_paper_is_unsat_until_it_has_marks():
    def unsat():
        found = unsat_papers("exam")
        return [s.id for s in found.students], [v.label for v in found.versions]

    exam()
    assert unsat() == (["1", "2"], ["A", "B"])
    sit("1")
    assert unsat() == (["2"], ["B"])
    quizgen.makeup("exam", "2")
    assert unsat() == (["2"], ["C"])
    sit("2")
    assert (unsat(), unsat_exams(Path())) == (([], []), [])


@pytest.mark.parametrize("out", [None, "week2"])
def test_picks_keep_an_unsat_exam_s_questions_out_and_say_so(out):
    exam()
    made = make(out, topics=["scaling"], minutes=12)
    assert WHY not in made.run.questions
    assert [note.code for note in made.notes] == ["kept-out"]
    assert WHY in made.notes[0]
    sit("1", "2")
    assert WHY in make(None, topics=["scaling"], minutes=12).run.questions
    shutil.rmtree("exam")
    assert make("again", recipe=made.folder).run.versions == made.run.versions


def test_practice_shares_no_part_s_answer_with_an_unsat_exam():
    run = exam()
    made = quizgen.practice(questions=[IDLE, WHY], bank="bank", seed="p")
    assert (made.left_out, len(made.notes)) == ((WHY,), 1)
    secret = answers_of(unsat_exams(Path()))[IDLE]
    drawn = draw_variants(Bank([Path("bank")]).question(IDLE), "p", 10, secret)
    assert len(drawn) == made.variants[IDLE] == 10
    assert not doubles(drawn) & doubles(p for v in run.versions for p in v.problems)


def test_practice_leaves_out_what_an_exam_asks_by_multiple_choice():
    exam(multiple_choice=True)
    made = quizgen.practice(questions=[IDLE, "masks/why-causal"], bank="bank")
    assert made.left_out == (IDLE,)


def test_a_makeup_and_the_remedial_sheets_share_no_answer():
    first = exam()
    sit("1")
    made = quizgen.makeup("exam", "2")
    makeup = made.run.versions[-1].problems
    assert not doubles(makeup) & doubles(p for v in first.versions for p in v.problems)
    assert "in question 2." in made.notes[1]
    (sheet,) = quizgen.remedial("exam", formats=["html"], minutes=60).run.versions
    assert [lesson.problem.question for lesson in sheet.lessons] == [IDLE]
    assert not doubles(makeup) & doubles(sheet.problems)


@pytest.mark.parametrize("own_numbers", [False, True])
def test_the_solutions_are_held_until_a_makeup_with_their_answers_is_marked(own_numbers):
    exam(solutions=True, versions=None if own_numbers else 2)
    sit("1")
    before = {path.name: path.read_bytes() for path in Path("exam/solutions").rglob("*.html")}
    assert len(before) == 2
    for job in (lambda: quizgen.makeup("exam", "2"), lambda: quizgen.reprint("exam")):
        made = job()
        assert (made.solutions, list(Path("exam").glob("solutions/**/*.*"))) == ([], [])
        assert all(Path("exam", name).is_file() for name in made.run.files)
    held = next(Path("exam/keys/solutions").rglob("*.html"))
    assert held.read_bytes() == before[held.name]
    sit("2")
    assert quizgen.reprint("exam").solutions
    assert not held.exists()


def test_a_makeup_is_compared_with_every_student_s_own_numbers():
    Path("bank/own/idle.toml").write_text(QUESTION.replace("(2, 7)", "(2, 9000)"))
    Path("class.csv").write_text("id,name\n" + "".join(f"{n},Name {n}\n" for n in range(1, 29)))
    run = make("exam", questions=[IDLE], bank="bank", roster="class.csv", seed="s").run
    trial = quizgen.makeup(shutil.copytree("exam", "trial"), "1").run
    assert not trial.solutions_held
    # By chance, the last student has the numbers that the make-up will draw.
    last = run.versions[-1].model_copy(update={"problems": trial.versions[-1].problems})
    write_run(run.model_copy(update={"versions": (*run.versions[:-1], last)}), Path("exam"))
    assert quizgen.makeup("exam", "1").run.solutions_held


def test_a_shared_seed_gives_the_same_problems_and_a_warning():
    first = exam(seed="s")
    made = make("homework", questions=[IDLE], bank="bank", seed="s")
    assert made.run.versions[0].problems[0] == first.versions[0].problems[0]
    assert [warning.code for warning in made.warnings] == ["same-answers", "shared-seed"]


def test_a_resit_remembers_large_print():
    exam(large_print_for=["1", "2"])
    Path("resit.csv").write_text("id,name\n2,Bo Ek\n3,Cy Roe\n")
    students = make("resit", resit="exam", roster="resit.csv").run.students
    assert [(s.id, s.large_print) for s in students] == [("2", True), ("3", False)]


def test_a_replaced_exam_is_kept_out_until_its_successor_is_marked():
    exam()
    exam(force=True)
    assert [each.folder.name for each in unsat_exams(Path())] == ["exam", "exam-replaced"]
    sit("1", "2")
    assert unsat_exams(Path()) == []
