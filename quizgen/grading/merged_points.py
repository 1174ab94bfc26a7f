"""Merging what several markers gave for one answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from quizgen.grading.entries import PointsEntry
from quizgen.grading.marks import MarkerInput


def that_count(entries: Iterable[PointsEntry]) -> list[PointsEntry]:
    return [entry for entry in entries if entry.source.counts]


def combined_input(entries: Iterable[PointsEntry], seen: int = 0) -> MarkerInput:
    """Combine entries. Later points win, and a comment replaces those that its marker saw."""
    given = MarkerInput(seen=seen)
    comments: list[PointsEntry] = []
    for entry in entries:
        if entry.points is not None or entry.withdrawn:
            given = replace(given, points=entry.points, marker=entry.author)
        elif given.points is None:
            given = replace(given, marker=entry.author)
        if entry.bonus is not None:
            given = replace(given, bonus=entry.bonus)
        if entry.notes is not None:
            given = replace(given, notes=entry.notes)
        if entry.comment is not None:
            unseen = [c for c in comments if c.author != entry.author and not had_seen(entry, c)]
            comments = [*unseen, entry]
    texts = dict.fromkeys(entry.comment for entry in comments if entry.comment)
    return replace(given, comment="\n".join(texts))


def had_seen(later: PointsEntry, earlier: PointsEntry) -> bool:
    """Whether the later entry's marker had seen the earlier one."""
    return later.seen is not None and later.seen > earlier.place


def overruled_unseen(entries: Sequence[PointsEntry]) -> tuple[PointsEntry, PointsEntry] | None:
    """The points that count, and other points which their marker did not know of."""
    scored = [entry for entry in entries if entry.points is not None or entry.withdrawn]
    for other in reversed(scored[:-1]):
        last = scored[-1]
        if other.withdrawn or last.withdrawn:
            break
        is_own = last.author and last.author == other.author
        if other.points != last.points and not (had_seen(last, other) or is_own):
            return last, other
    return None
