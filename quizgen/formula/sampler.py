"""Seeded chance. NumPy and `random` promise no stable stream across releases; SHA-256 does."""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")


@lru_cache(maxsize=256, typed=True)  # both evaluators draw the same givens
def key_of(*words: str | int) -> str:
    """One key from several words. Different lists of words give different keys."""
    return hashlib.sha256(json.dumps(words).encode()).hexdigest()


class Sampler:
    """A stream of choices that depends on its words alone."""

    def __init__(self, *words: str | int) -> None:
        self._words = words
        self._key = ""  # most samplers are never asked
        self._count = 0

    def bytes(self) -> bytes:
        self._key = self._key or key_of(*self._words)
        self._count += 1
        return hashlib.sha256(f"{self._key}:{self._count}".encode()).digest()

    def below(self, n: int) -> int:
        """One of 0 … n - 1. With 256 bits to draw on, the bias is too small to matter."""
        return int.from_bytes(self.bytes()) % n

    def shuffled(self, items: Sequence[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            other = self.below(last + 1)
            result[last], result[other] = result[other], result[last]
        return result
