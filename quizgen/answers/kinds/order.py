"""Items put in order. Its twin is templates/practice/kinds/order.js."""

from itertools import combinations

from quizgen.answers.arithmetic import UnreadableError
from quizgen.answers.kinds.matching import EMPTY, Matching
from quizgen.answers.reading import Reading
from quizgen.problem.model import Part

ONCE_EACH = "Use each letter once."
# A guess puts half of all pairs the wrong way round. From this share up, nothing is earned.
TOO_MANY = 1 / 3


class Order(Matching):
    def read(self, text: str, part: Part) -> Reading:
        letters = super().read(text, part).letters
        used = [letter for letter in letters if letter != EMPTY]
        if len(set(used)) < len(used):
            raise UnreadableError(ONCE_EACH)
        left = [option.letter for option in part.options if option.letter not in used]
        if len(left) == 1:  # it can only go in the empty box
            letters = tuple(left[0] if letter == EMPTY else letter for letter in letters)
        return Reading(letters=letters)

    def share(self, letters: list[str], key: list[str]) -> float:
        """Return the share earned. Each pair that is missing or the wrong way round costs alike."""
        pairs = set(combinations(key, 2))
        lost = pairs - set(combinations(letters, 2))
        return round(1 - len(lost) / len(pairs) / TOO_MANY, 9)
