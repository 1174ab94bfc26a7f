"""A letter for each prompt. Its twin is templates/practice/kinds/matching.js."""

import re
from collections import Counter
from operator import eq

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.kinds.base import AnswerKind, Earned
from quizgen.answers.reading import Reading, normalise
from quizgen.problem.model import Part

EMPTY = "?"  # a box without a letter


class Matching(AnswerKind):
    def read(self, text: str, part: Part) -> Reading:
        """Read "B A C", "b, a, c", "BAC", "B → A → C" or "1-B 2-A 3-C"."""
        known = [option.letter for option in part.options]
        count = len(part.printed.split())
        text = re.sub(r"\b(?:AND|THEN)\b", " ", text.upper())
        numbers = [int(number) for number in re.findall(r"[0-9]{1,3}", text)]
        letters = re.sub(r"[\s,;.:()=>→0-9-]", "", text)
        if sorted(numbers) == list(range(1, count + 1)) and len(letters) == count:
            letters = "".join(letter for _, letter in sorted(zip(numbers, letters, strict=True)))
        elif numbers:
            letters = ""
        if len(letters) != count or not set(letters) <= {*known, EMPTY}:
            raise UnreadableError(
                f"Give {count} letters from {known[0]} to {known[-1]}, with spaces between them."
            )
        return Reading(letters=tuple(letters))

    def credit(self, reading: Reading, printed: str, part: Part) -> Earned:
        key = printed.split()
        right = list(map(eq, reading.letters, key))
        as_listed = all(map(eq, reading.letters, (option.letter for option in part.options)))
        if all(right) or as_listed:
            return Earned(float(all(right)), [right])
        return Earned(max(0, self.share(list(reading.letters), key)), [right])

    def share(self, letters: list[str], key: list[str]) -> float:
        """The right boxes, beyond those that one letter in every box would get."""
        free = max(Counter(key).values())
        return (sum(map(eq, letters, key)) - free) / max(1, len(key) - free)

    def written(self, typed: str, part: Part) -> list[list[str]]:
        return [list(self.read(normalise(typed), part).letters)]
