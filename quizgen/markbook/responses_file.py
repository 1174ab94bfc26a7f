"""From a responses file to the book's answers."""

from collections.abc import Iterator
from pathlib import PurePath

from quizgen.grading.entries import Answer, Book, Source
from quizgen.markbook.point_cells import read_points
from quizgen.markbook.responses import Response, Responses, named_parts
from quizgen.markbook.student_matching import IdIndex

SAME_ROW = 2 / 3  # of its characters
TELLING_LENGTH = 12  # fewer may agree by chance, as the letters of choices do


def answers_in(responses: Responses, source: Source, book: Book, *, alone: bool) -> list[Answer]:
    """`alone` says that no other responses file will stand beside this one."""
    kept = [a for a in book.answers if a.source.is_responses_file]
    kept = [answer for answer in kept if answer.source.number not in book.set_aside]
    strangers = IdIndex(
        (id, id) for id in {answer.student for answer in book.answers if answer.name}
    )
    before: dict[str, list[Answer]] = {}  # what this file, or the one that it replaces, said
    for answer in kept:
        if answer.source.kind == source.kind == "file" or answer.source.name == source.name:
            before.setdefault(answer.student, []).append(answer)

    answers = []
    for row in responses.rows:
        student = row.sitting.student
        id, name = student.id, "" if student.version else student.name
        if row.anonymous and not alone:
            id = name = f"{PurePath(source.name).stem} {id}"
        elif not student.version and len(same := strangers.find(id)) == 1:
            id = same[0]
        earlier = before.get(id, [])
        code = _code(row, earlier)
        ages = {_said(a): a.since or a.source.number for a in earlier if source.kind == "file"}
        for answer in _cells(row, responses.name, id, code, name):
            since = ages.get(_said(answer)) if ages else 0
            answers.append(answer._replace(since=since) if since else answer)
    return answers


def _cells(row: Response, file: str, id: str, code: str, name: str) -> Iterator[Answer]:
    for part_name, part in named_parts(row.sitting.version).items():
        text, points = row.typed.get(part_name), None
        if part_name in row.points:
            where = f"{file}, row {row.row}, {part_name} points"
            points = read_points(row.points[part_name], where, part.points)
        if text is not None or points is not None:
            doubt = row.spoilt.get(part_name, "")
            yield Answer(id, code, part_name, text, doubt, points, name, row.assumed)


def _said(answer: Answer) -> object:
    return answer.code, answer.part, answer.text, answer.points


def _code(row: Response, earlier: list[Answer]) -> str:
    """A row without a code that was read before a make-up is still for the earlier paper."""
    version = row.sitting.version
    if version.makeup and row.assumed:
        typed = {name: text for name, text in row.typed.items() if text}
        for code in {answer.code for answer in earlier} - {version.code}:
            then = [answer for answer in earlier if answer.code == code]
            if then[0].source.is_scores_only or _is_same_row(typed, then):
                return code
    return version.code


def _is_same_row(typed: dict[str, str], earlier: list[Answer]) -> bool:
    """The teacher may have corrected a cell since."""
    then = {answer.part: answer.text for answer in earlier if answer.text}
    if then == typed:
        return bool(typed) or any(answer.points is not None for answer in earlier)
    same = sum(len(text) for name, text in typed.items() if then.get(name) == text)
    return same >= max(TELLING_LENGTH, SAME_ROW * sum(map(len, typed.values())))
