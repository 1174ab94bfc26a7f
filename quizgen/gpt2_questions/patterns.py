"""Measuring which heads show a pattern clearly enough to ask about it.

A map here is in whole percent, as it is printed, so what is measured is what the student sees.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from quizgen.engine.inputs import Array

Percent = NDArray[np.int_]
Pattern = Literal["previous", "itself", "first", "even", "copy", "after-copy"]

MARGIN = 15  # points by which a row's largest weight must lead the next, for it to be clear
UNEVEN = 20  # points that an even row may have to move to be exactly even
MOST_HEADS = 12  # in one question's file
ROW_LENGTH = 5  # of the rows in which a token is masked


@dataclass(frozen=True)
class Head:
    layer: int  # both count from 0, as in papers on GPT-2
    number: int
    map: Percent


def heads_in(weights: Array) -> list[Head]:
    return [
        Head(layer, number, in_percent(one))
        for layer, maps in enumerate(weights)
        for number, one in enumerate(maps)
    ]


def in_percent(weights: Array) -> Percent:
    """Round weights to whole percent. The largest remainders go up, so each row adds up to 100."""
    low = np.floor(100 * weights)
    rank = np.argsort(np.argsort(low - 100 * weights, axis=-1, kind="stable"), axis=-1)
    return np.asarray(low + (rank < 100 - low.sum(-1, keepdims=True))).astype(int)


def clearest(heads: Sequence[Head], ids: Sequence[int]) -> list[tuple[Pattern, Head]]:
    """Return each pattern's two best heads, among those that fit no other pattern."""
    clear: dict[Pattern, list[tuple[int, Head]]] = {}
    for head in heads:
        fits = {name: lead for name, lead in _leads(head.map, ids).items() if lead >= 0}
        for name, lead in fits.items() if len(fits) == 1 else ():
            if name == "even" or lead >= MARGIN:
                clear.setdefault(name, []).append((lead, head))
    return [
        (name, head)
        for name, found in clear.items()
        for _, head in sorted(found, key=lambda each: -each[0])[:2]
    ]


def sinks(heads: Sequence[Head]) -> list[Head]:
    """Return heads in which the first token leads every row, and the others still get something."""
    rows = dict.fromkeys(range(1, len(heads[0].map)), 0)
    clear = [head for head in heads if _lead(head.map, rows) >= MARGIN]
    return sorted(clear, key=lambda head: head.map[1:, 0].mean())[:MOST_HEADS]


def worth_reading(heads: Sequence[Head]) -> list[tuple[Head, list[int]]]:
    """Return heads whose queries favour many different keys, with the rows that clearly do."""

    def clear_rows(map: Percent) -> Iterator[int]:
        for query, key in enumerate(map.argmax(-1)):
            if 0 < key < query and _lead(map, {query: key}) >= MARGIN:
                yield query

    def variety(head: Head, rows: list[int]) -> int:
        keys = head.map[rows].argmax(-1)
        return min(len(set(keys)), len(set(rows - keys)))

    found = [(head, rows) for head in heads if (rows := list(clear_rows(head.map)))]
    return sorted(found, key=lambda each: (-variety(*each), -len(each[1])))[: MOST_HEADS // 3]


def worth_masking(heads: Sequence[Head]) -> list[Head]:
    """Return heads whose fifth query gives about half to token 1, and unequal shares to others."""

    def suits(row: Percent) -> bool:
        return bool(35 <= row[0] <= 80 and row.min() >= 2 and len(set(row)) == ROW_LENGTH)

    found = [head for head in heads if suits(head.map[ROW_LENGTH - 1, :ROW_LENGTH])]
    return sorted(found, key=lambda h: -np.ptp(h.map[ROW_LENGTH - 1, 1:ROW_LENGTH]))[:MOST_HEADS]


def repeats(ids: Sequence[int]) -> dict[int, int]:
    """Return the earlier copy of each repeated token, where no simpler pattern points near it."""
    copies = {query: [k for k in range(query) if ids[k] == ids[query]] for query in range(len(ids))}
    return {q: keys[0] for q, keys in copies.items() if len(keys) == 1 and 0 < keys[0] < q - 2}


def _leads(map: Percent, ids: Sequence[int]) -> dict[Pattern, int]:
    """Return by how much the map fits each pattern in its worst row. Below 0, it does not fit."""
    queries = range(2, len(map))  # in the first two rows, the patterns cannot be told apart
    even = np.tri(len(map)) * 100 / np.arange(1, len(map) + 1)[:, None]
    leads: dict[Pattern, int] = {
        "previous": _lead(map, {query: query - 1 for query in queries}),
        "itself": _lead(map, {query: query for query in queries}),
        "first": _lead(map, dict.fromkeys(queries, 0)),
        "even": UNEVEN - round(np.abs(map - even)[2:].sum(-1).max() / 2),
    }
    if copies := repeats(ids):
        leads["copy"] = _lead(map, copies)
        leads["after-copy"] = _lead(map, {query: key + 1 for query, key in copies.items()})
    return leads


def _lead(map: Percent, keys: dict[int, int]) -> int:
    """Return the least by which a query's weight on its key exceeds its other weights."""
    return int(min(map[q, key] - np.delete(map[q], key).max() for q, key in keys.items()))
