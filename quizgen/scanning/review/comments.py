"""Comments that a marker uses again and again. They are kept in the run's mark book."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints

from quizgen.bank.notes import Frozen
from quizgen.markbook.book import MarkBook

MOST_CHARACTERS = 500


class Comment(Frozen):
    """A student's comment holds it as one line."""

    id: Annotated[str, StringConstraints(min_length=1, max_length=60)]
    text: Annotated[str, StringConstraints(max_length=MOST_CHARACTERS)]  # "" once it is deleted
    points: Annotated[float, Field(ge=-1000, le=1000)] = 0  # that it adds, or takes away


def read_comments(folder: Path, about: str, ready: Sequence[Comment] = ()) -> list[Comment]:
    """Those for one part of a question. `ready` ones are there until they are changed."""
    latest = {comment.id: comment for comment in ready}
    with MarkBook.open(folder) as book:
        for _, data in book.records("comments", about):
            comment = Comment.model_validate_json(data)
            latest[comment.id] = comment
    return [comment for comment in latest.values() if comment.text]


def keep_comments(folder: Path, about: str, comments: Sequence[Comment]) -> None:
    """Each takes the place of any with its id."""
    with MarkBook.open(folder, "write") as book:
        book.add_records("comments", [(about, comment.model_dump_json()) for comment in comments])
