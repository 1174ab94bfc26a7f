"""Comments that markers use again and again. An edit to one reaches every answer that has it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated

from pydantic import Field, StringConstraints

from quizgen.answers.kinds import kind_of
from quizgen.bank.notes import Frozen
from quizgen.formula.sampler import key_of
from quizgen.grading.marks import Mark, tidy
from quizgen.grading.parts import PartOfPaper, parts_of_paper
from quizgen.markbook.book import MarkBook, MarkChange
from quizgen.problem.model import Part
from quizgen.render.text import plain

MAX_CHARACTERS = 500
REUSED = "reused comments"  # a column of an assistant's points file, with lines as below

_REUSED_LINE = re.compile(rf"^(.{{1,{MAX_CHARACTERS}}}) \[(-?\d{{1,3}}(?:\.\d+)?)\]\r?$", re.M)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z“\"(])")


class Comment(Frozen):
    """A comment that markers reuse. It is one line of what a student is told."""

    id: Annotated[str, StringConstraints(min_length=1, max_length=60)]
    text: Annotated[str, StringConstraints(max_length=MAX_CHARACTERS)]  # "" once it is deleted
    points: Annotated[float, Field(ge=-1000, le=1000)] = 0  # that it adds, or takes away


def comments_key(place: PartOfPaper) -> str:
    """What a part's comments are stored under. It is the same on every paper."""
    return f"{place.problem.question} {place.part.label}"


def guide_comments(part: Part, in_use: Iterable[str] = ()) -> list[Comment]:
    """A comment for each step of the marking guide: its first sentence, unless all is `in_use`.

    The later sentences are advice for the marker, such as what does not count.
    """
    comments = []
    for number, step in enumerate(part.credit_steps):
        text = " ".join(plain(step.text).split())[:MAX_CHARACTERS]
        text = text if text in in_use else _SENTENCE_END.split(text)[0]
        points = tidy(step.share * part.points)
        comments.append(Comment(id=f"step-{number}", text=text, points=points))
    return comments


def read_comments(book: MarkBook, key: str, guide: Sequence[Comment] = ()) -> list[Comment]:
    """The comments for one part of a question. Those of the `guide` stand until they are edited."""
    latest = {comment.id: comment for comment in [*guide, *_versions(book, key)]}
    return [comment for comment in latest.values() if comment.text]


def save_comments(
    book: MarkBook,
    key: str,
    changed: Sequence[Comment],
    known: Sequence[Comment],
    edited: Sequence[tuple[str, str]],
) -> bool:
    """Store a marker's `changed` comments, and update the answers that have an older version.

    The marker had the `known` comments before them when they `edited` those students' parts.
    Returns whether any comment differs from what the marker, or the book, had before.
    """
    stored = _versions(book, key)
    _add(book, key, changed)
    if not changed and set(read_comments(book, key, known)) == {c for c in known if c.text}:
        return False
    seen = dict.fromkeys(edited, known)
    for id, paper in book.submissions.papers.items():
        for place in (each for each in parts_of_paper(paper.version) if comments_key(each) == key):
            before = {each.id: each for each in [*guide_comments(place.part), *stored]}
            seen.setdefault((id, place.name), list(before.values()))
    _update_answers(book, seen)
    return True


def adopt_reused_comments(book: MarkBook) -> int:
    """Take in assistants' new comments, and update the answers that they gave outdated ones.

    Returns how many answers changed.
    """
    seen, is_outdated = {}, False
    for id, paper in book.submissions.papers.items():
        entries = book.submissions.points.get(id, {})
        for place in parts_of_paper(paper.version) if entries else ():
            notes = entries[place.name][-1].notes if place.name in entries else None
            if lines := _REUSED_LINE.findall(json.loads(notes or "{}").get(REUSED, "")):
                then = [_adopt(book, place, text, float(points)) for text, points in lines]
                now = read_comments(book, comments_key(place), then)
                seen[id, place.name], is_outdated = then, is_outdated or now[: len(then)] != then
    return _update_answers(book, seen) if is_outdated else 0


def _adopt(book: MarkBook, place: PartOfPaper, text: str, points: float) -> Comment:
    """The comment that has or had this text, with these points. A new one is stored."""
    key = comments_key(place)
    known = [*guide_comments(place.part, [text]), *_versions(book, key)]
    same = next((each for each in reversed(known) if each.text == text), None)
    comment = Comment(id=same.id if same else key_of(text)[:20], text=text, points=points)
    if not same:
        _add(book, key, [comment])
    return comment


def _add(book: MarkBook, key: str, comments: Iterable[Comment]) -> None:
    book.add_records("comments", [(key, comment.model_dump_json()) for comment in comments])


def _versions(book: MarkBook, key: str) -> list[Comment]:
    return [Comment.model_validate_json(data) for _, data in book.records("comments", key)]


def _update_answers(book: MarkBook, seen: Mapping[tuple[str, str], Sequence[Comment]]) -> int:
    """Update answers whose markers had `seen` other versions of the comments, and count them."""
    changes: list[MarkChange] = []
    for paper in book.marks().papers:
        for place in parts_of_paper(paper.version):
            mark, then = paper.parts[place.name], seen.get((paper.student.id, place.name))
            if then and mark.comment:
                edited = {each.id: each for each in _versions(book, comments_key(place))}
                now = [edited.get(comment.id, comment) for comment in then]
                changes += _update(paper.student.id, place, mark, then, now)
    book.change(changes)
    return len(changes)


def _update(
    student: str, place: PartOfPaper, mark: Mark, then: Sequence[Comment], now: Sequence[Comment]
) -> Iterator[MarkChange]:
    """The change that makes each comment of `then` its twin in `now`. Typed points stay."""
    lines = mark.comment.splitlines()
    twins = {old: new for old, new in zip(then, now, strict=True) if old.text in lines}
    texts = {old.text: new.text for old, new in twins.items()}
    comment = "\n".join(filter(None, (texts.get(line, line) for line in lines)))
    points = given = mark.given.points if mark.given else None
    if given == _tally(place.part, mark, twins):
        points = _tally(place.part, mark, (new for new in twins.values() if new.text))
    if points != given or any(old != new for old, new in texts.items()):
        yield MarkChange(student, place.name, "" if points is None else points, comment=comment)


def _tally(part: Part, mark: Mark, used: Iterable[Comment]) -> float | None:
    """The points that these comments give. `tally` in review-comments.js does the same."""
    if not (changes := [comment.points for comment in used if comment.points]):
        return None
    start = None if kind_of(part).by_hand else (mark.automatic or mark).score
    if start is None:
        start = 0 if max(changes) > 0 else part.points
    total = start + sum(changes)
    return part.points if total > part.points - 0.001 else max(0, round(total, 4))
