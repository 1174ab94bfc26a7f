"""Joining two books of one run, and taking a change back. Both only add rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import get_args

from quizgen.grading.entries import (
    BookEntry,
    Entries,
    EntrySource,
    PointsEntry,
    SourceKind,
    that_count,
)
from quizgen.grading.marks import combined_input
from quizgen.markbook.database import Database, RecordTable


def shared_numbers(book: Database) -> set[int]:
    """Return the numbers that a merge takes from a book: all but its own merges and unmerges."""
    own = {n for n, source in book.sources().items() if source.kind in ("merge", "unmerge")}
    return book.numbers() - own - book.unmerged()


def merge(book: Database, other: Database, source: EntrySource) -> bool:
    """Copy what `book` lacks, and record that under `source`. False if it lacks nothing."""
    offered, held = shared_numbers(other), book.numbers()
    own = {number for number, each in book.sources().items() if each.kind == "merge"}
    for each in other.sources().values():
        if each.number in own:  # `other` is a copy of this book, so that merge is ours to undo
            offered -= set(each.targets)
        if each.kind in ("merge", "unmerge") and each.number not in held:
            # It does nothing here, but marks that were written from `other` may know its number.
            book.insert_source(each._replace(kind="unmerge", targets=()))
    if offered <= held - book.unmerged():
        return False
    ours, theirs, new = book.entries(), other.entries(whole=True), offered - held
    for each in (each for each in theirs.sources if each.number in new):
        book.insert_source(each)
    entries: list[BookEntry] = [*theirs.answers, *theirs.rulings, *theirs.sittings]
    book.insert_entries(entry for entry in entries if entry.source.number in new)
    book.insert_entries(_appended(ours.points, theirs.points, new))
    for table in get_args(RecordTable):
        columns = ("number", "key", "data")
        book.insert(table, columns, [r for r in other.select(table, columns) if r[0] in new])
    merged = {n for each in ours.sources if each.kind == "merge" for n in each.targets}
    book.add(source._replace(targets=tuple(sorted(new | (offered & merged)))))
    if (offered & merged) and (shown := list(_now_shown(ours, book.entries()))):
        book.add(EntrySource("unmerge"), shown)
    return True


def undo(book: Database, target: EntrySource, marker: str) -> None:
    """Add a source that takes `target` back."""
    before = book.entries()
    kind: SourceKind = "unmerge" if target.kind in ("merge", "unmerge") else "undo"
    book.add(EntrySource(kind, marker=marker, targets=(target.number,)))
    book.insert_entries(_now_shown(before, book.entries()), book.last_number())


def _by_part(points: Iterable[PointsEntry]) -> dict[tuple[str, str], list[PointsEntry]]:
    found = defaultdict(list)
    for entry in sorted(points, key=lambda entry: entry.place):
        found[entry.student, entry.part].append(entry)
    return found


def _appended(
    ours: Iterable[PointsEntry], theirs: Iterable[PointsEntry], new: set[int]
) -> Iterator[PointsEntry]:
    """Yield the other book's new points, placed after ours, which their markers never saw."""
    here = _by_part(ours)
    for key, entries in _by_part(theirs).items():
        known = {entry.source.number for entry in entries}
        unseen = [entry.place for entry in here[key] if entry.source.number not in known]
        added = (entry for entry in entries if entry.source.number in new)
        for place, entry in enumerate(added, len(here[key])):
            yield entry._replace(place=place, seen=entry.seen and min([entry.seen, *unseen]))


def _now_shown(before: Entries, after: Entries) -> Iterator[PointsEntry]:
    """What by-hand.csv shows once some points count anew or no longer, to compare it with later."""
    states = {source.number: source.state for source in before.sources}
    for entries in _by_part(after.points).values():
        changed = {e.check: e for e in entries if states.get(e.source.number) != e.source.state}
        for place, entry in enumerate(changed.values(), len(entries)):
            same = sorted(that_count(entries), key=lambda each: each.source.number)
            given = combined_input(each for each in same if each.check == entry.check)
            yield entry._replace(
                **{key: getattr(given, key) for key in ("points", "bonus", "comment", "notes")},
                withdrawn=given.points is None,
                marker=given.marker,
                seen=place,
                place=place,
            )
