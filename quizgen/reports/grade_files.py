"""The grades as CSV files: a plain one, and those that Canvas and Moodle import."""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence

from quizgen.grading.marks import ClassMarks, tidy
from quizgen.grading.parts import in_order, part_names
from quizgen.sheet.roster import section_of
from quizgen.sheet.run import Run, Student
from quizgen.tables.headers import Field, find_columns
from quizgen.tables.table import write_csv

CANVAS = (
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
)
# Canvas's class roster has other headers than the gradebook that its import expects.
CLASS_ROSTER = {"Student Name": "Student", "Student ID": "ID", "Section Name": "Section"}
# Canvas drops a column whose heading holds one of these, in just this case.
CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
MOODLE: dict[Field, str] = {"email": "Email address", "number": "ID number", "username": "Username"}

Rows = list[list[str | float]]
Totals = list[tuple[Student, float]]


def grade_files(run: Run, marks: ClassMarks) -> dict[str, bytes]:
    """Return the grade files by name. Those for import hold only final totals."""
    out_of, totals, _ = _final_totals(run, marks)
    imports = import_files(run.sheet.title, run.students, out_of, totals, run.sheet.kind)
    return {"grades.csv": _plain(run, marks), **imports}


def import_files(
    title: str, roster: Sequence[Student], out_of: float, totals: Totals, kind: str = ""
) -> dict[str, bytes]:
    """One column of grades for Canvas and for Moodle, by file name, if the roster allows."""
    files = {}
    if totals and (headers := list(_for_canvas(totals[0][0]))):
        rows: Rows = [
            [*headers, _canvas_heading(title, kind)],
            ["Points Possible", *[""] * (len(headers) - 1), out_of],
        ]
        for student, score in totals:
            rows.append([*(_for_canvas(student).get(header, "") for header in headers), score])
        # Canvas's importer does not ask its CSV parser to skip a byte order mark before a quote.
        files["grades-canvas.csv"] = write_csv(rows).removeprefix(BOM_UTF8)
    if totals and (fields := _moodle_fields(roster)):
        rows = [[*(MOODLE[field] for field in fields), title]]
        for student, score in totals:
            rows.append([*(_for_moodle(student)[field] for field in fields), score])
        files["grades-moodle.csv"] = write_csv(rows)
    return files


def import_notes(run: Run, marks: ClassMarks) -> list[str]:
    """What the teacher must know before importing the files of `grade_files`."""
    out_of, totals, are_percentages = _final_totals(run, marks)
    if not totals:
        return []
    canvas, moodle = _for_canvas(totals[0][0]), _moodle_fields(run.students)
    notes = []
    if (canvas or moodle) and are_percentages:
        notes.append("The papers have different totals, so the import files give percentages.")
    if canvas and (heading := _canvas_heading(run.sheet.title, run.sheet.kind)) != run.sheet.title:
        notes.append(
            f'In grades-canvas.csv the column is called "{heading}", because Canvas would misread '
            f'"{run.sheet.title}".'
        )
    if moodle and not canvas:
        notes.append(
            "Before you import grades-moodle.csv, make a grade item in Moodle with a maximum "
            f"grade of {out_of:g}, and import into it. An item that the import makes is out of 100."
        )
        if any(score > out_of for _, score in totals):
            notes.append(f"Moodle may cut a grade with bonus points down to {out_of:g}.")
    return notes


def _final_totals(run: Run, marks: ClassMarks) -> tuple[float, Totals, bool]:
    """Return the one maximum that a course system needs, the totals, and if they are percentages.

    They are if the maximum differs among the papers, or among versions that may yet come in.
    """
    final = [paper for paper in marks.papers if paper.student.version and paper.is_complete]
    printed = {tidy(sum(problem.points for problem in v.problems)) for v in run.versions}
    if len(printed) == len({paper.out_of for paper in final}) == 1:
        return final[0].out_of, [(paper.student, paper.score) for paper in final], False
    shares = [(p.student, tidy(100 * p.score / p.out_of, 2) if p.out_of else 0) for p in final]
    return 100, shares, True


def _plain(run: Run, marks: ClassMarks) -> bytes:
    names = in_order(name for paper in marks.papers for name in paper.parts) or part_names(run)
    header = ["id", "name", "version", "status", "score", "out of", "points so far", *names]
    rows: Rows = [[*header, "email", "section"]]

    def add(student: Student, *cells: str | float) -> None:
        row = [student.id, student.name, *cells]
        rows.append([*row, *[""] * (len(header) - len(row)), student.email, section_of(student)])

    for paper in marks.papers:
        why = " ".join(paper.waiting) or "a page is not placed"
        status, score = (
            ("complete", paper.score) if paper.is_complete else (f"incomplete: {why}", "")
        )
        scores = {name: mark.score for name, mark in paper.parts.items() if mark.score is not None}
        points = [scores.get(name, "") for name in names]
        add(paper.student, paper.version.label, status, score, paper.out_of, paper.score, *points)
    for status, students in (("missing", marks.missing), ("excused", marks.excused)):
        for student in students:
            add(student, student.version, status)
    return write_csv(rows)


def _for_canvas(student: Student) -> dict[str, str]:
    """The cells by which Canvas knows a student; none if the roster did not come from it."""
    columns = student.columns
    if {*CLASS_ROSTER, "Student SIS ID"} <= columns.keys():
        return {header: columns[own] for own, header in CLASS_ROSTER.items()}
    named = "Student" in columns or {"LastName", "FirstName"} <= columns.keys()
    if not (named and {"ID", "Section"} <= columns.keys()):
        return {}
    return {header: columns[header] for header in CANVAS if header in columns}


def _canvas_heading(title: str, kind: str) -> str:
    # Canvas takes a number in brackets at the end for the id of one of its assignments.
    heading = re.sub(r"( \(\d+\))+$", lambda m: re.sub(r"[()]", "", m[0]), " ".join(title.split()))
    heading = CANVAS_TOTALS.sub(lambda words: f"{words[1]} {words[2].lower()}", heading)
    is_taken = heading in CANVAS or re.fullmatch(r"[-\d.,%]*", heading)
    return f"{heading} {kind}".strip() if is_taken else heading


def _moodle_fields(roster: Sequence[Student]) -> list[Field]:
    """Return the fields that every student has. With a blank, Moodle may pick the wrong one."""
    details = [_for_moodle(student) for student in roster]
    return [field for field in MOODLE if all(each[field] for each in details)]


def _for_moodle(student: Student) -> dict[Field, str]:
    cells = list(student.columns.values())
    known = {f: cells[i] for f, i in find_columns(list(student.columns), "The roster").items()}
    number = known.get("number", known.get("id", ""))
    return {"email": student.email, "number": number, "username": known.get("username", "")}
