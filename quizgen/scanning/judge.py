"""Whether a reading needs a person's look.

What we expect in a box only lowers the evidence that its likeliest reading needs. It never
chooses the reading, so it cannot turn a wrong answer into a right one.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest

from quizgen.scanning.network import Chances

# The least chance at which a reading is accepted, if it is ...
AS_KEY = 0.5  # the key
AS_EXPECTED = 0.7  # what a mistake or an earlier answer gives, or a fraction that rounds to the key
AS_OTHER = 0.97  # anything else
# A reading that costs points is accepted only if a right answer has less than this chance.
RIGHT_AFTER_ALL = 0.0001
SLASH_OR_ONE = 0.01  # from this chance that they are confused, an unexpected reading waits
CHANGED = 0.15  # from this chance up, writing is taken to be crossed out or written over
MAYBE_CROSSED_OUT = 0.02  # this is enough, if a correction may stand in the working near it

GUESSES = 4
# A digit, and one that it can be written over unseen. However clear that one is, it waits.
_HIDDEN = "38", "49"
# A digit, and what it is often taken for. That waits if the right answer has any chance at all.
_CONFUSED = *_HIDDEN, "06", "17", "14", "21", "27", "41", "71", "89"


def judge(chances: Chances, expected: Sequence[str], tolerance: float) -> tuple[list[str], bool]:
    """The likeliest readings, and whether the first is sure. `expected` starts with the key."""
    key = expected[0]
    ranked = sorted(chances, key=lambda text: -chances[text])
    guesses = [text for text in ranked[:GUESSES] if chances[text] > 0.01 or text in expected]
    if not guesses:
        return [], False
    best = guesses[0]
    if _is_near(best, key, tolerance):
        unlike_the_key = AS_EXPECTED if "/" in best else AS_OTHER
        return guesses, chances[best] >= (AS_KEY if _is_near(best, key, 0) else unlike_the_key)
    right = sum(chance for text, chance in chances.items() if _is_near(text, key, tolerance))
    if best in expected:
        return guesses, chances[best] >= AS_EXPECTED and right < 100 * RIGHT_AFTER_ALL
    if best.endswith("inf"):  # two digits that touch can look like it
        return guesses, False
    alike = _CONFUSED if right else _HIDDEN
    if _looks_like(best, key, alike) or _may_be_mixed(best, key, tolerance):
        return list(dict.fromkeys([best, key, *guesses]))[:GUESSES], False
    if _may_confuse_slash(best, chances, key):
        return guesses, False
    return guesses, chances[best] >= AS_OTHER and right < RIGHT_AFTER_ALL


@lru_cache(maxsize=4096)
def _is_near(text: str, key: str, tolerance: float) -> bool:
    try:
        return abs(Fraction(text) - Fraction(key)) <= tolerance * 1.001
    except (ValueError, ZeroDivisionError):  # a letter, or infinity
        return text == key


def _looks_like(text: str, key: str, alike: Sequence[str]) -> bool:
    """Whether the key would read as `text` with its point, sign or a look-alike misread."""
    if key.endswith("inf"):
        return re.fullmatch(r"[-1]?(inf|[0689]{1,2})", text) is not None
    pairs = zip_longest(key, text, fillvalue=" ")
    if key == f"-{text}" or all(a == b or a + b in alike for a, b in pairs):
        return True
    plain = text.replace(".", "").replace("/", "1")
    return plain in (key.replace(".", "").replace("/", slash) for slash in ("1", ""))


def _may_confuse_slash(best: str, chances: Chances, key: str) -> bool:
    """Whether a 1 in it may be a slash, or the reverse. For a fraction, only fractions count."""
    rivals = (text for text in chances if text != best and ("/" in text or "/" not in key))
    alike = (text for text in rivals if text.replace("/", "1") == best.replace("/", "1"))
    return sum(chances[text] for text in alike) > SLASH_OR_ONE


def _may_be_mixed(text: str, key: str, tolerance: float) -> bool:
    """Whether the likes of 11/2 would be right as 1 1/2."""
    if not (found := re.fullmatch(r"(-?)(\d+)/(\d+)", text)):
        return False
    sign, top, bottom = found.groups()
    values = (int(top[:n]) + Fraction(int(top[n:]), int(bottom)) for n in range(1, len(top)))
    return any(_is_near(f"{sign}{value}", key, tolerance) for value in values)
