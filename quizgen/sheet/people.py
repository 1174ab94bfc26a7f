"""People's names: how they are printed and compared, and what is not a name."""

import re

from quizgen.tables.headers import fold

SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+")
# Both are matched without their dots. The short ones are names too, as in "Rahman, MD".
DEGREE = re.compile(
    r"(?i:phd|dphil|mphil|psyd|pharmd|[bmd]sc|esq|mbbs)|EdD|MEd|[BM]Eng|MBA|MPH|MFA"
    r"|LL[BM]|CPA|DDS|DVM"
)
SHORT_DEGREE = re.compile(r"MD|MA|MS|BA|BS|JD|RN|PE")
PARTICLES = re.compile(
    r"(van|von|de[lnr]?|d[aiou]s?|dell[ae]|l[aeo]s?|te[nr]?|zu[mr]?|a[fpl]|el|bint?i?|ibn|ben|[yei]"
    r"|[adle]l?['’-].+)"
)
CHORE = re.compile(
    r"^(buy|call|email|send|pay|get|pick|print|write|read|fix|clean|finish|prepare|update|check"
    r"|grade|order|make|take|walk|wash|submit|review|renew|reply|meet|ask|book) "
    r"| (the|for|and|with|about|from|of) |^\[.?\]|^[☐☑✓]|[?!=]|^to[- ]?dos?\b",
    re.IGNORECASE,
)


def full_name(first: str, last: str, whole: str) -> str:
    """Return the name as printed, from its two halves or else from one cell such as "Lee, Ann"."""
    words = len(f"{first} {last}".split() or whole.replace(",", " ").split())
    if first or last:
        first, degrees = _without_degrees(first, words)
    else:
        last, _, rest = (piece.strip() for piece in whole.partition(","))
        rest, degrees = _without_degrees(rest, words)
        pieces = [piece.strip() for piece in rest.split(",")]
        first = " ".join(piece for piece in pieces if not SUFFIX.fullmatch(piece))
        last = " ".join([last, *filter(SUFFIX.fullmatch, pieces)])
    return ", ".join(filter(None, [_joined(first, last), *degrees]))


def _without_degrees(given: str, words: int) -> tuple[str, list[str]]:
    """Split given names from the degrees after them. `words` is the length of the whole name."""
    kept, degrees = [], []
    for piece in given.split(","):
        names, found = piece.split(), list[str]()
        while names and is_degree(names[-1], short=words > 2 and _stands_out(names, given)):
            found.insert(0, names.pop())
        kept.append(" ".join(names))
        degrees.append(" ".join(found))
    return ", ".join(filter(None, kept)), list(filter(None, degrees))


def _stands_out(names: list[str], given: str) -> bool:
    """Whether the last of `names` is set apart. In "LEE, ANN MA", nothing shows MA as a degree."""
    return len(names) == 1 or not given.isupper()


def is_degree(word: str, short: bool = True) -> bool:
    plain = word.replace(".", "")
    return bool(DEGREE.fullmatch(plain) or (short and SHORT_DEGREE.fullmatch(plain)))


def _joined(first: str, last: str) -> str:
    if EAST_ASIAN.fullmatch(last + first):
        return last + first
    # A "Name" column beside one half of the name may hold all of it.
    if last.startswith(f"{first} "):
        return last
    return first if first.endswith(f" {last}") else f"{first} {last}".strip()


def name_key(name: str) -> str:
    """Return a key that is the same for "Ann Lee", "LEE, Ann" and "Ann Lee, PhD"."""
    words = name[:200].replace(",", " ").split()
    short = len(words) > 2 and not name.isupper()
    return " ".join(sorted(filter(None, (fold(w) for w in words if not is_degree(w, short)))))


def reads_as_a_phrase(text: str) -> bool:
    """Whether a line is more likely a note, such as "Buy milk", than a name."""
    words = text.split()
    small = [word for word in words if word.islower() and not PARTICLES.fullmatch(word)]
    return len(words) > 8 or bool(CHORE.search(text)) or bool(small and not text.islower())
