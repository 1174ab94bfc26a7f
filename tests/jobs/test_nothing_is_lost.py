"""Random sequences of a term's actions, against a model that just remembers all that was done.

QUIZGEN_TERM_SEEDS=100 tries more sequences.
"""

import os
import random
import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest
from PIL import Image

import quizgen
from quizgen.grading.parts import named_parts
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.markbook.files import File
from quizgen.sheet.store import read_run, run_folder
from tests.grading.classes import sheet
from tests.markbook.teacher import change_marks, edit, save, table
from tests.scanning.classroom import Sitting

CHOICE = """
title = "A colour"
[[parts]]
ask = "Which is a colour?"
points = 1
options = [
  { text = "red", right = true, why = "It is." },
  { text = "seven", why = "It is a number." },
  { text = "Monday", why = "It is a day." },
]
"""
SUM = """
title = "Adding"
prompt = "Let $a = {{ a }}$."
given = { a = "integers(11, 899)" }
steps = { total = "a + MORE" }
parts = [{ ask = "Add MORE to $a$.", answer = "total", exact = true, points = 4 }]
"""


@dataclass
class Paper:
    """A student's paper as it was printed."""

    student: str
    code: str
    key: str  # to the sum
    right: str  # the letter of the colour
    sheet: Sitting | None  # until it is scanned


@dataclass
class Done:
    kind: str  # "typed", "crossed", "points", "drop" or "merge"
    paper: Paper | None = None
    value: object = None
    number: int = 0  # by which it can be undone
    undone: bool = False
    away: bool = False  # on the laptop, and not merged yet
    merge: "Done | None" = None

    @property
    def counts(self):
        return not (self.undone or self.away or (self.merge and self.merge.undone))


@dataclass
class Exam:
    """One run, wherever it has been moved to."""

    code: str
    papers: dict = field(default_factory=dict)  # by student: their papers, the latest last
    log: list = field(default_factory=list)
    laptop: Path | None = None

    @property
    def folder(self):
        homes = {run_folder(path.parent).resolve() for path in Path("runs").glob("*/run.json")}
        (home,) = [h for h in homes if self.code in [v.code for v in read_run(h).versions]]
        return home

    def last(self, kind, paper):
        found = [d.value for d in self.log if d.counts and (d.kind, d.paper) == (kind, paper)]
        return found[-1] if found else None

    def sat(self, id):
        """The latest paper with any answer."""
        papers = [p for p in self.papers[id] if self.last("typed", p) or self.last("crossed", p)]
        return papers[-1] if papers else None

    def expected(self, paper):
        """The score for the colour and for the sum. None waits."""
        crossed, typed = self.last("crossed", paper), self.last("typed", paper)
        given = [d.value for d in self.log if d.counts and (d.kind, d.paper) == ("points", paper)]
        points = [points for answer, points in given if answer == typed]
        total = points[-1] if points else 4 * (typed == paper.key)
        dropped = any(d.counts and d.kind == "drop" for d in self.log)
        return (int(crossed == paper.right) if crossed else None), (0 if dropped else total)


class Term:
    def __init__(self, seed):
        self.chance, self.serial = random.Random(seed), count(1000)
        self.ids, self.title, self.more, self.exams = ["1", "2", "3"], "Quiz", 1, []
        self.layout = self.chance.choice([{}, {"versions": 2}])
        self.make()

    def make(self):
        Path("bank/softmax").mkdir(parents=True, exist_ok=True)
        Path("bank/softmax/colour.toml").write_text(CHOICE)
        Path("bank/softmax/sum.toml").write_text(SUM.replace("MORE", str(self.more)))
        save("class.csv", "id,name", *([id, f"Student {id}"] for id in self.ids))
        settings = {"kind": "quiz", "formats": ["pdf"], "seed": "term", **self.layout}
        settings["questions"] = ["softmax/colour", "softmax/sum"]
        recipe = "runs/quiz/sheet.toml" if self.exams else None
        made = quizgen.make(
            recipe,
            **({} if recipe else settings),
            bank=["bank"],
            roster="class.csv",
            title=self.title,
            out="runs/quiz",
            force=True,
        )
        if not self.exams or self.exams[-1].code not in [v.code for v in made.run.versions]:
            self.exams.append(Exam(made.run.versions[0].code))
        self.hand_out(self.exams[-1], made.folder)

    def hand_out(self, exam, folder, again=()):
        run = read_run(folder)
        for student in run.students:
            (version,) = [v for v in run.versions if v.label == student.version]
            papers = exam.papers.setdefault(student.id, [])
            if version.code not in [paper.code for paper in papers]:
                assert not papers or version.makeup, "a printed paper was swapped"
                colour, total = named_parts(version).values()
                right = next(option.letter for option in colour.options if option.text == "red")
                printed = Sitting(folder, student.id)
                papers.append(Paper(student.id, version.code, total.printed, right, printed))
            elif student.id in again and papers[-1].sheet:
                papers[-1].sheet = Sitting(folder, student.id)

    def late_student(self, _):
        self.ids.insert(self.chance.randrange(len(self.ids)), str(next(self.serial)))
        self.make()

    def new_title(self, _):
        self.title += "!"
        self.make()

    def edited_question(self, _):
        self.more += 1
        self.make()

    def reprint(self, exam):
        id = self.chance.choice(list(exam.papers))
        large = self.chance.choice([[], [id]])
        self.hand_out(exam, quizgen.reprint(exam.folder, large_print_for=large).folder, large)

    def make_up(self, exam):
        if len(exam.papers[id := self.chance.choice(list(exam.papers))]) == 1:
            self.hand_out(exam, quizgen.makeup(exam.folder, id).folder)

    def scan(self, exam):
        paper = self.chance.choice(self.chance.choice(list(exam.papers.values())))
        if paper.sheet and not any(each.sheet is None for each in exam.papers[paper.student]):
            paper.sheet.cross("1", letter := self.chance.choice("ABC"))
            names = {page: f"{next(self.serial)}.png" for page in paper.sheet.pages}
            for page, name in names.items():
                Image.fromarray(paper.sheet.pages[page]).reduce(2).save(name, compress_level=1)
            quizgen.scan(exam.folder, list(names.values()))
            exam.log.append(Done("crossed", paper, letter))
            paper.sheet = None

    def type_in(self, exam, folder=None):
        codes = [version.code for version in read_run(folder or exam.folder).versions]
        ids = [student.id for student in read_run(folder or exam.folder).students]
        paper = self.chance.choice(exam.papers[self.chance.choice(ids)])
        if paper.code in codes:
            is_new = all(done.value != paper.key for done in exam.log)
            text = paper.key if is_new and self.chance.random() < 0.5 else str(next(self.serial))
            add = self.chance.random() < 0.5
            name = "responses.csv" if add else f"{next(self.serial)}.csv"
            file = save(name, "id,code,2", [paper.student, paper.code, text])
            quizgen.mark(folder or exam.folder, file, add=add)
            self.note(exam, Done("typed", paper, text, away=bool(folder)))

    def give_points(self, exam):
        papers = [p for p in map(exam.sat, exam.papers) if p and exam.last("typed", p)]
        if papers:
            paper, points = self.chance.choice(papers), next(self.serial) % 400 / 100
            if self.chance.random() < 0.5:
                change_marks(exam.folder, [MarkChange(paper.student, "2", points)])
            else:
                file = save("points.csv", "id,part,points", [paper.student, "2", points])
                rows = table(by_hand := exam.folder / "marks/by-hand.csv")
                listed = [row for row in rows if (row["id"], row["part"]) == (paper.student, "2")]
                if len(listed) == 1 and not listed[0]["why"].startswith("Not used"):
                    edit(by_hand, paper.student, "2", points=points)
                    file = None
                quizgen.mark(exam.folder, points=file)
            self.note(exam, Done("points", paper, (exam.last("typed", paper), points)))

    def regrade(self, exam):
        if not any(done.kind == "drop" and done.counts for done in exam.log):
            quizgen.regrade(exam.folder, "2", drop=True)
            self.note(exam, Done("drop"))

    def on_the_laptop(self, exam):
        exam.laptop = exam.laptop or shutil.copytree(exam.folder, Path(str(next(self.serial))))
        self.type_in(exam, exam.laptop)
        with MarkBook.open(exam.laptop, "write") as book:
            for id, sat in list(book.submissions.papers.items())[:1]:
                (paper,) = [p for p in exam.papers[id] if p.code == sat.version.code]
                if (text := sat.text("2")) not in (None, "-"):
                    book.change([MarkChange(id, "2", points := next(self.serial) % 400 / 100)])
                    exam.log.append(Done("points", paper, (text, points), away=True))

    def merge(self, exam):
        if away := [done for done in exam.log if done.away]:
            quizgen.mark(exam.folder, merge=[exam.laptop])
            self.note(exam, merge := Done("merge"))
            for done in away:
                done.away, done.merge = False, merge
            exam.laptop = None

    def undo(self, exam):
        if undoable := [done for done in exam.log if done.number and not done.undone]:
            done = self.chance.choice(undoable)
            with MarkBook.open(exam.folder, "write") as book:
                book.undo(done.number)
            done.undone = True

    def note(self, exam, done):
        if not done.away:
            with MarkBook.open(exam.folder) as book:
                done.number = book.last_change()
        exam.log.append(done)

    def check_grades(self, exam):
        sat = {id: paper for id in exam.papers if (paper := exam.sat(id))}
        if sat or (exam.folder / "marks").exists():
            quizgen.mark(exam.folder)
            rows = [r for r in table(exam.folder / "marks/grades.csv") if r["status"] != "missing"]
            found = {r["id"]: tuple(float(r[n]) if r[n] else None for n in "12") for r in rows}
            assert found == {id: exam.expected(paper) for id, paper in sat.items()}

    def check_keys(self, exam):
        """Every paper that was ever printed is marked by the key that it was printed with."""
        for paper in (paper for papers in exam.papers.values() for paper in papers):
            with MarkBook.open(exam.folder) as book:
                row = [paper.student, paper.code, paper.right, paper.key]
                book.add_responses([File("key.csv", sheet("id,code,1,2", row))], separate=True)
                book.choose_paper(paper.student, paper.code)
                (marked,) = [p for p in book.marks().papers if p.student.id == paper.student]
            assert [(m.automatic or m).verdict for m in marked.parts.values()] == ["right"] * 2


WEIGHTS = {
    **dict.fromkeys(("late_student", "new_title", "edited_question", "reprint", "regrade"), 1),
    **{"make_up": 2, "scan": 2, "on_the_laptop": 3, "merge": 3, "undo": 4},
    **{"type_in": 6, "give_points": 5},
}


SEEDS = range(int(os.environ.get("QUIZGEN_TERM_SEEDS", "0"))) or (0, 29)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_printed_paper_answer_or_point_is_ever_lost(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    term = Term(seed)
    for action in term.chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=24):
        exam = term.chance.choice(term.exams)
        print(action, exam.folder.name)
        getattr(term, action)(exam)
        term.check_grades(exam)
    for exam in term.exams:
        term.check_grades(exam)
        term.check_keys(exam)
