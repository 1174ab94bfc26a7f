"""Time `quizgen grades` on a term in which every student has their own numbers in 30 parts.

    python -m scripts.benchmark_grades FOLDER [--students 1000] [--runs 12] [--jobs N]

The first time, this draws and marks one run, and copies it. Every copy is read and marked anew.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from quizgen.markbook.book import MarkBook
from quizgen.markbook.files import File
from quizgen.sheet.store import write_run
from scripts.benchmark_marking import draw_run, responses


def write_term(folder: Path, students: int, runs: int) -> None:
    names = [f"run{number}" for number in range(1, runs + 1)]
    first, run = folder / names[0], draw_run(students, 0)
    first.mkdir(parents=True)
    write_run(run, first)
    with MarkBook.open(first, "write") as book:
        book.add_responses([File("responses.csv", responses(run))])
        waiting = [(p.student.id, part) for p in book.marks().papers for part in p.waiting]
        points = "".join(f"{id},{part},0\n" for id, part in waiting)
        book.add_points(File("points.csv", f"id,part,points\n{points}".encode()))
    for name in names[1:]:
        shutil.copytree(first, folder / name)
    (folder / "course.toml").write_text(
        "letters = { A = 90, B = 80, C = 70, F = 0 }\n"
        f'[[assessments]]\nname = "Homework"\nruns = {names[:-1]}\ndrop_lowest = 1\nweight = 30\n'
        f'[[assessments]]\nname = "Exam"\nruns = {names[-1:]}\nweight = 70\n'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=12)
    parser.add_argument("--jobs")
    args = parser.parse_args()
    if not (args.folder / "course.toml").exists():
        write_term(args.folder, args.students, args.runs)

    command = [sys.executable, "-m", "quizgen", "grades", args.folder, "--json"]
    start = time.perf_counter()
    done = subprocess.run(
        [*command, *(["--jobs", args.jobs] if args.jobs else [])], check=True, capture_output=True
    )
    wall, times = time.perf_counter() - start, os.times()
    students = json.loads(done.stdout)["students"]
    graded = sum(student["percent"] is not None for student in students)
    print(f"{len(students)} students, {len(students[0]['runs'])} runs, {graded} final grades")
    print(f"{times.children_user + times.children_system:.1f} CPU seconds, {wall:.1f} on the clock")


if __name__ == "__main__":
    main()
