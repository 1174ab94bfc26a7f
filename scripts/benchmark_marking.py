"""Time `quizgen mark` on a class. Without --versions, every student has their own numbers.

    python scripts/benchmark_marking.py FOLDER [--students 1000] [--versions N]

The first time, this draws a run of 30 parts into FOLDER, which takes some minutes.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from json import loads
from pathlib import Path

from quizgen.bank.folders import Bank
from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.grading.paper import questions_of
from quizgen.grading.parts import named_parts
from quizgen.markbook.files import BOOK
from quizgen.printing.prepare import settle
from quizgen.problem import answers
from quizgen.problem.draw import resume
from quizgen.problem.model import Problem
from quizgen.sheet.plan import plan_of, sheet_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Run, Student
from quizgen.sheet.store import RUN_FILE, read_run, write_run
from quizgen.sheet.versions import lettered_versions, own_version
from quizgen.tables.table import write_csv

PARTS = 30


def chosen_questions() -> list[str]:
    """attention/one-head, and others of two parts or more from all over the bank."""
    bank = Bank()
    others = [q for q in bank.questions() if len(q.parts) > 1 and q.id != "attention/one-head"]
    random.Random(1).shuffle(others)
    ids, left = [], PARTS
    for question in [bank.question("attention/one-head"), *others]:
        if len(question.parts) == left or len(question.parts) <= left - 2:
            ids.append(question.id)
            left -= len(question.parts)
    return ids


def draw_run(count: int, lettered: int) -> Run:
    recipe, bank = settle(Recipe().changed(questions=chosen_questions(), seed="benchmark"))
    plan = plan_of(recipe, bank)
    ids = [f"{number:06}" for number in range(1, count + 1)]
    versions = lettered_versions(plan, lettered) or [own_version(plan, id, "student") for id in ids]
    dealt = zip(ids, cycle(versions))
    return Run(
        seed=plan.seed,
        sheet=sheet_of(recipe, plan, bank),
        recipe="",
        questions={question.id: question.text for _, question in plan.picks},
        students=tuple(Student(id=id, name=f"Student {id}", version=v.label) for id, v in dealt),
        versions=tuple(versions),
    )


def attempt(question: Question, problem: Problem, care: float, rng: random.Random) -> Iterator[str]:
    """A student's answers. They may make a known mistake, and they go on from their own slips."""
    working = resume(question, problem)
    mistake = ""
    if question.mistakes and rng.random() > care:
        mistake = rng.choice(list(question.mistakes))
        working = working.replace(question.mistakes[mistake])
    for spec, part in zip(question.parts, problem.parts, strict=True):
        slips = rng.random() > care
        if rng.random() < 0.04:
            yield rng.choice(["", "", "", "no idea"])
        elif part.kind == "open":
            yield "Because each row of weights must add up to one."
        elif part.kind == "choice":
            wrong = [each.printed for each in part.wrong if each.mistake == mistake]
            yield rng.choice(part.options).letter if slips else [*wrong, part.printed][0]
        elif part.kind in ("expression", "order", "match"):
            yield rng.choice(part.wrong).printed if slips and part.wrong else part.printed
        else:
            try:
                value = working[part.step].astype(float)
                if slips and part.form != "mask":
                    value.flat[rng.randrange(value.size)] += rng.choice([-2, -1, 1, 2])
                    working = working.replace({part.step: answers.as_asked(spec, value)})
                yield answers.printed_floats(spec, value, not part.tolerance)
            except (QuizgenError, ValueError):  # their slip leaves this part without a value
                yield ""


def responses(run: Run) -> bytes:
    questions, rng = questions_of(run), random.Random(1)
    rows = [["id", *named_parts(run.versions[0])]]
    for student, version in zip(run.students, cycle(run.versions)):
        care = rng.uniform(0.6, 1)
        attempts = [attempt(questions[p.question], p, care, rng) for p in version.problems]
        rows.append([student.id, *(typed for each in attempts for typed in each)])
    return write_csv(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--versions", type=int, default=0)
    args = parser.parse_args()
    folder, sheet = args.folder, args.folder / "responses.csv"
    if not (folder / RUN_FILE).exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_run(draw_run(args.students, args.versions), folder)
    if not sheet.exists():
        sheet.write_bytes(responses(read_run(folder)))

    (folder / BOOK).unlink(missing_ok=True)  # each run is a first marking
    shutil.rmtree(folder / "marks", ignore_errors=True)
    start = time.perf_counter()
    command = [sys.executable, "-m", "quizgen", "mark", folder, sheet]
    subprocess.run(command, check=True, capture_output=True)
    wall, times = time.perf_counter() - start, os.times()

    students = loads((folder / "marks" / "marks.json").read_bytes())["students"]
    verdicts = Counter(part["verdict"] for each in students for part in each["parts"].values())
    size = sum(page.stat().st_size for page in (folder / "marks" / "feedback").iterdir())
    print(f"{len(students)} students, {len(students[0]['parts'])} parts each")
    print(", ".join(f"{n / verdicts.total():.0%} {v}" for v, n in verdicts.most_common()))
    print(f"{times.children_user + times.children_system:.1f} CPU seconds, {wall:.1f} on the clock")
    print(f"{size / len(students) / 1000:.0f} kB of feedback for each student")


if __name__ == "__main__":
    main()
