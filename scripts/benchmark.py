"""Time quizgen, and R/exams beside it, and print a Markdown table. See docs/benchmarks.md.

python scripts/benchmark.py start peer versions scale alone
"""

import argparse
import compileall
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

PEER = Path(__file__).parent / "peer"
WORK = ["--kind", "quiz", "--format", "pdf", "--seed", "1"]
WORK += ["--question", "attention/one-head"] * 10

# The quizgen command, which then prints the peak memory of itself and of its largest child.
MEASURED = """
import resource, sys
from quizgen.cli import main
status = main()
print([resource.getrusage(w).ru_maxrss for w in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)])
sys.exit(status)
"""
RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes

Row = list[str]


@dataclass(frozen=True)
class Timing:
    cores: int
    wall: float
    cpu: float
    parent_mb: float = 0
    worker_mb: float = 0

    def row(self, what: str, remark: str = "") -> Row:
        memory = [f"{mb:.0f}" if mb else "" for mb in (self.parent_mb, self.worker_mb)]
        return [what, str(self.cores), f"{self.wall:.2f}", f"{self.cpu:.2f}", *memory, remark]


def timed(command: Sequence[object], cores: int, folder: Path) -> tuple[float, float, str]:
    """Wall seconds, CPU seconds and output of a command that is held to so many cores."""

    def pin() -> None:
        if sys.platform == "linux":
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    before, began = os.times(), time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), cwd=folder, capture_output=True, encoding="utf-8", preexec_fn=pin
    )
    wall, after = time.perf_counter() - began, os.times()
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return wall, sum(after[2:4]) - sum(before[2:4]), done.stdout


def quizgen(*arguments: object, cores: int = 2, students: int = 0) -> Timing:
    """One command in an empty folder. With `students`, it is given a roster of so many."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if students:
            rows = "".join(f"{n:05},Student Number{n}\n" for n in range(1, students + 1))
            (folder / "class.csv").write_text(f"id,name\n{rows}", encoding="utf-8")
            arguments += ("--roster", "class.csv", "--jobs", cores, "--out", "run")
        wall, cpu, output = timed([sys.executable, "-c", MEASURED, *arguments], cores, folder)
        expect_pdfs(folder / "run/handouts/students", students)
    parent, worker = (RSS_UNIT * peak / 1e6 for peak in json.loads(output.splitlines()[-1]))
    return Timing(cores, wall, cpu, parent, worker if "make" in arguments and cores > 1 else 0)


def r_exams(students: int, cores: int) -> Timing:
    with tempfile.TemporaryDirectory() as name:
        command = ["Rscript", PEER / "peer.R", students, "out", PEER / "one-head.Rmd"]
        wall, cpu, _ = timed(command, cores, Path(name))
        expect_pdfs(Path(name, "out"), 2 * students)
    return Timing(cores, wall, cpu)


def has_r_exams() -> bool:
    if not (shutil.which("Rscript") and shutil.which("pdflatex")):
        return False
    return not subprocess.run(["Rscript", "-e", "library(exams)"], capture_output=True).returncode


def expect_pdfs(folder: Path, count: int) -> None:
    if (found := len(list(folder.glob("*.pdf")))) != count:
        sys.exit(f"Expected {count} PDFs in {folder}, and found {found}.")


def start(_: float) -> Iterator[Row]:
    for command, target in ((["list"], "0.5 s"), (["make", "--seed", "1"], "5 s and 400 MB")):
        median = sorted((quizgen(*command) for _ in range(5)), key=lambda timing: timing.wall)[2]
        yield median.row(f"`quizgen {command[0]}`", f"target: under {target}")


def peer(share: float) -> Iterator[Row]:
    students = max(2, round(40 * share))
    what = f"{students} students, own numbers"
    for cores in (2, 1):
        ours = quizgen("make", *WORK, students=students, cores=cores)
        if not has_r_exams():
            yield ours.row(what, "R/exams or pdflatex is not installed")
            continue
        theirs = r_exams(students, cores)
        target = "; target: at least 7" if cores == 2 else ""
        yield theirs.row(f"{what}: R/exams")
        yield ours.row(what, f"{theirs.wall / ours.wall:.1f} times as fast{target}")


def versions(share: float) -> Iterator[Row]:
    students = max(2, round(180 * share))
    timing = quizgen("make", *WORK, "--versions", 4, students=students)
    yield timing.row(f"{students} students, 4 versions", "target for 180: under 15 s")


def scale(share: float) -> Iterator[Row]:
    students = max(2, round(100 * share))
    few = quizgen("make", *WORK, students=students)
    yield few.row(f"{students} students, own numbers")
    many = quizgen("make", *WORK, students=10 * students)
    remark = f"{many.wall / few.wall:.1f} times as long; target: at most 11, and under 500 MB"
    yield many.row(f"{10 * students:,} students, own numbers", remark)


def alone(share: float) -> Iterator[Row]:
    students = max(2, round(1000 * share))
    timing = quizgen("make", *WORK, students=students, cores=1)
    yield timing.row(f"{students:,} students, own numbers, one process", "target: under 500 MB")


CASES: dict[str, Callable[[float], Iterator[Row]]] = {
    case.__name__: case for case in (start, peer, versions, scale, alone)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=CASES)
    parser.add_argument("--share", type=float, default=1, help="0.1 makes each class a tenth")
    args = parser.parse_args()
    if os.name == "nt":
        sys.exit("The benchmark reads peak memory in a way that needs Linux or macOS.")
    compileall.compile_dir(Path(__file__).parents[1] / "quizgen", quiet=1)  # as pip does
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| case | cores | wall s | CPU s | parent MB | largest worker MB | |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | --- |")
    for name in args.cases:
        for row in CASES[name](args.share):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
