"""What can be saved from marks that were written without a book, once their responses are gone."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from quizgen.grading.entries import Answer
from quizgen.grading.submissions import fingerprint
from quizgen.markbook.by_hand import CHANGED, PointsRow
from quizgen.markbook.columns import part_named
from quizgen.markbook.responses import named_parts
from quizgen.markbook.student_matching import IdIndex
from quizgen.sheet.run import Run


class _Part(BaseModel):
    verdict: str
    score: float | None
    reason: str = ""


class _Paper(BaseModel):
    id: str
    name: str
    code: str
    parts: dict[str, _Part]


def recorded_answers(run: Run, students: Any, rows: Sequence[PointsRow]) -> list[Answer]:
    """From the `students` of marks.json and the rows of by-hand.csv; none if they do not fit."""
    try:
        papers = TypeAdapter(list[_Paper]).validate_python(students)
    except ValidationError:
        return []
    parts = {version.code: named_parts(version).keys() for version in run.versions}
    if any(parts.get(paper.code) != paper.parts.keys() for paper in papers):
        return []
    return list(_answers(run, papers, rows))


def _answers(run: Run, papers: Sequence[_Paper], rows: Sequence[PointsRow]) -> Iterator[Answer]:
    """Each score stands, unless by-hand.csv has points for it. Only that file has any answers."""
    roster = {student.id for student in run.students}
    by_id = IdIndex((paper.id, paper) for paper in papers)
    typed, given = {}, set()
    for row in rows:
        if row.check[0] and row.cells.get("why") == CHANGED:  # it shows an earlier answer
            continue
        part, text = part_named(row.cells["part"]), row.cells.get("answer", "")
        for paper in by_id.find(row.cells["id"]):
            fits = row.check[0] == fingerprint(paper.id, paper.code, part, text)
            if fits and text:
                typed[paper.id, part] = text
            if row.cells["points"] and (fits or not row.check[0]):
                given.add((paper.id, part))
    for paper in papers:
        name = "" if paper.id in roster else paper.name
        for part, mark in paper.parts.items():
            answer = typed.get((paper.id, part))
            points = None if (paper.id, part) in given else mark.score
            doubt = mark.reason if mark.verdict == "unreadable" else ""
            if answer or points is not None:
                yield Answer(paper.id, paper.code, part, answer, doubt, points, name)
