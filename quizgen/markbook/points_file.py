"""From a points file that comes back to the entries that are new in it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from quizgen.errors import QuizgenError
from quizgen.grading.entries import EntrySource, PointsEntry, that_count
from quizgen.grading.marks import MarkerInput, called, combined_input
from quizgen.grading.notices import Notice
from quizgen.grading.parts import named_parts, part_named
from quizgen.grading.submissions import Submissions
from quizgen.markbook.by_hand import MAX_TEXT, NOBODY, PointsRow
from quizgen.markbook.responses import read_points
from quizgen.markbook.student_matching import IdIndex
from quizgen.problem.model import Part
from quizgen.sheet.run import Student

MOST_BONUS = 1000
TELLING_ROWS = 3  # if so many show answers that nobody gave, and none fits, the file is another's

Values = dict[str, Any]  # by the name of a field of `MarkerInput`


@dataclass
class ReturnedPoints:
    """What a points file was found to hold."""

    entries: list[PointsEntry] = field(default_factory=list)
    strays: list[PointsRow] = field(default_factory=list)  # filled in, but for no known paper
    notices: list[Notice] = field(default_factory=list)
    is_filled: bool = False  # whether any row has points, a comment or a note
    fitting: int = 0  # rows for an answer that the book knows, or for none in particular
    unfitting: int = 0

    @property
    def is_foreign(self) -> bool:
        all_stray = bool(self.strays) and not self.unfitting
        return not self.fitting and (all_stray or self.unfitting >= TELLING_ROWS)


class PointsReader:
    """Finds what rows change, against the book as it was when each of them went out."""

    def __init__(self, found: Submissions, source: EntrySource) -> None:
        self.found = found
        self.source = source
        self.returned = ReturnedPoints()
        students = found.students.values()
        self._by_id = IdIndex((student.id, student) for student in students)
        self._by_email = IdIndex((student.email, student) for student in students)
        self._first: dict[tuple[str, str, str], PointsRow] = {}

    def read(self, rows: Sequence[PointsRow]) -> ReturnedPoints:
        for row in rows:
            self.returned.is_filled |= row.is_filled
            student, name = self._student(row), part_named(row.cells["part"])
            version = self.found.version_of(student) if student else None
            known = name in self.found.points.get(student.id, ()) if student else False
            parts = named_parts(version or self.found.run.versions[0])
            if student and name in parts and (version or known):
                self._compare(row, student, name, parts[name])
            elif row.is_filled:
                self.returned.strays.append(row)
                about = f'"{row.cells["id"][:40]}", part "{row.cells["part"][:40]}"'
                self.returned.notices.append(Notice("by-hand", f"{row.where} ({about}). {NOBODY}"))
        return self.returned

    @cached_property
    def _by_check(self) -> dict[str, Student]:
        """For a long id that a spreadsheet has rounded to 1.23E+11."""
        papers = self.found.papers.values()
        now = {p.check(name): p.student for p in papers for name in named_parts(p.version)}
        entries = (e for parts in self.found.points.values() for es in parts.values() for e in es)
        return {e.check: self.found.students[e.student] for e in entries if e.check} | now

    def _student(self, row: PointsRow) -> Student | None:
        students = self._by_id.find(row.cells["id"]) or self._by_email.find(row.cells["id"])
        return students[0] if len(students) == 1 else self._by_check.get(row.check[0])

    def _compare(self, row: PointsRow, student: Student, name: str, part: Part) -> None:
        paper = self.found.papers.get(student.id)
        version = self.found.version_of(student)
        history = self.found.points.get(student.id, {}).get(name, [])
        check, seen = row.check
        if seen is not None and seen > len(history):  # the book is older than this file
            seen = 0
        if not check and paper and (paper.answers or paper.points):
            check = paper.check(name)
        code = version.code if version else ""
        blank = PointsEntry(student.id, code, name, row.cells.get("answer", ""), check, seen)
        if paper and paper.fits(blank):
            blank = blank._replace(answer=paper.text(name) or "")
            related = list(filter(paper.fits, history))
        else:
            related = [entry for entry in history if entry.check == check]
        fits = not check or bool(related) or bool(paper and paper.fits(blank))
        self.returned.fitting += fits
        self.returned.unfitting += not fits

        shown = [entry for entry in related if entry.place < (seen or 0)]
        undone = max((entry.place for entry in shown if entry.source.is_undo), default=0)
        then = combined_input(entry for entry in shown if entry.place >= undone)
        related = that_count(related)
        now = combined_input(related)
        changes = _changes(row, part, then, now)
        marker = row.cells.get("marker", "")
        marker = marker if marker != then.marker else ""
        if marker and not changes and seen == len(history) and now.points is not None:
            changes = {"points": now.points}  # by signing the row, they agree
        if changes and self._first.setdefault((student.id, name, check), row) is not row:
            raise QuizgenError(
                f"{row.where} is for the same student and part as "
                f"{self._first[student.id, name, check].where}. Delete one of them."
            )
        new = {
            key: value for key, value in changes.items() if self._is_new(key, value, related, blank)
        }
        if "points" in changes.keys() - new.keys() and changes["points"] != now.points:
            text = (
                f"{row.where}: these points for {called(student)}, {name}, were read before and "
                f"{now.marker or 'someone'} has changed them since, so they are not used. To go "
                "back to them, type them into the latest by-hand.csv."
            )
            self.returned.notices.append(Notice("by-hand", text))
        if new:
            withdrawn = new.get("points", 0) is None
            self.returned.entries.append(
                blank._replace(**new, withdrawn=withdrawn, marker=marker, place=len(history))
            )

    def _is_new(
        self, key: str, value: object, related: Sequence[PointsEntry], row: PointsEntry
    ) -> bool:
        """Whether the book has not read this value before, from this file or an earlier copy."""
        alike = [
            entry
            for entry in related
            if entry.seen == row.seen
            and (getattr(entry, key) is not None or (key == "points" and entry.withdrawn))
        ]
        if row.seen is not None:
            return all(getattr(entry, key) != value for entry in alike)
        source = self.source
        same_file = [entry for entry in alike if entry.source.digest == source.digest]
        alike = [entry for entry in alike if source.marker in ("", entry.source.marker)]
        same_hand = [e for e in alike if source.marker or e.source.name == source.name]
        return all(getattr(entry, key) != value for entry in [*same_file, *same_hand[-1:]])


def _changes(row: PointsRow, part: Part, then: MarkerInput, now: MarkerInput) -> Values:
    """The cells that differ from `then`. An emptied cell undoes nothing that came later."""
    cells = row.cells
    values: Values = {}
    if "points" in cells:
        values["points"] = _points(cells["points"], row.where, part) if cells["points"] else None
    if "bonus" in cells:
        values["bonus"] = read_points(cells["bonus"] or "0", f"{row.where}, bonus", MOST_BONUS)
    if "comment" in cells and cells["comment"].split() != then.comment[:MAX_TEXT].split():
        values["comment"] = cells["comment"]
    kept = {k: text for k, text in json.loads(now.notes or "{}").items() if k not in cells}
    if row.notes != {k: text for k, text in json.loads(then.notes or "{}").items() if k in cells}:
        values["notes"] = json.dumps(kept | row.notes) if kept or row.notes else ""
    return {
        key: value
        for key, value in values.items()
        if value != getattr(then, key)
        and (value != getattr(MarkerInput(), key) or getattr(now, key) == getattr(then, key))
    }


def _points(text: str, where: str, part: Part) -> float:
    try:
        return read_points(text, where, part.points)
    except QuizgenError as error:
        raise error.adding('Extra points go under "bonus".') from None
