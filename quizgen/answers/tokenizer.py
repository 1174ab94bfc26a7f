"""Cutting a typed expression into names and signs. Its twin is templates/practice/names.js."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from quizgen.answers.arithmetic import DECIMAL, FUNCTIONS, UnreadableError
from quizgen.answers.numerals import UNCLEAR_NUMBER
from quizgen.answers.reading import AND_A, MAX_CELL_LENGTH, TOO_LONG, normalise
from quizgen.problem.model import Variable

TWO_PRODUCTS = "This can be read in two ways. Put * between the names."
TWO_POWERS = "This can be read in two ways. Put the exponent in brackets, as in 2^(2n) or 2^(2)n."
DIGIT_AFTER_NAME = "A digit follows a letter. Type d^2 for a power, or 2d for a product."

KNOWN = {
    spell(name): name for name in (*FUNCTIONS, "pi") for spell in (str, str.title, str.upper)
} | {"log_2": "log2", "log_10": "log10"}
PIECE = re.compile(rf"( *)(?:([^\W\d]\w*)|({DECIMAL}|\S))")


def spellings(variables: Sequence[Variable]) -> dict[str, str]:
    """Each way to type a variable, and its name. What the paper shows wins over any other."""
    known = [(v.name, v.name) for v in variables] + [(_plain(v.tex), v.name) for v in variables]
    found: dict[str, str] = {}
    for spell in (lambda name: name.replace("_", ""), _in_greek, str):
        for name, variable in known:
            found.pop(spell(name), None)
            found[spell(name)] = variable
    return found


def typed_names(variables: Sequence[Variable]) -> list[str]:
    """The variables of the paper, as they are typed."""
    return [_plain(variable.tex) for variable in variables]


def tokens_of(
    text: str, names: Mapping[str, str], limit: int | None = MAX_CELL_LENGTH
) -> list[str]:
    """Cut text into numbers, signs, functions and variables. `names` is from `spellings`."""
    if limit and len(text) > limit:
        raise UnreadableError(TOO_LONG)
    if re.search(r"(?<![0-9])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])", text):
        raise UnreadableError(UNCLEAR_NUMBER)
    text = re.sub(r"(?<![0-9.,])0·", "0.", re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text))
    text = re.sub(r"\s", " ", text.replace("·", "*"))
    text = re.sub(rf"([0-9]+){AND_A}([0-9]+/[0-9]+)", r"(\1+\2)", text)
    if "e" in names:  # then 2e+1 is no number
        text = re.sub(r"(?<=[0-9.])e", " e", text)
    text = re.sub(r"(?<![^\W\d])(ln|Ln|sin|cos|tanh?|exp|sqrt|cbrt)(?=[0-9])", r"\1 ", text)
    tokens: list[str] = []
    for piece in PIECE.finditer(text):
        space, word, sign = piece.groups()
        after = text[piece.end() :].lstrip()[:1]
        for token in _cut(word, names, after) if word else [sign]:
            if not space and (word or token == "(") and _ends_in_open_power(tokens, names):
                raise UnreadableError(TWO_POWERS)
            tokens.append(token)
            space = ""
    return tokens


def _ends_in_open_power(tokens: list[str], names: Mapping[str, str]) -> bool:
    """Whether a next factor may belong to the exponent: it may in 2^2n, but not in n^2d."""
    base, sign, exponent = ["", "", "", *(token for token in tokens if token != "-")][-3:]
    if sign != "^" or exponent in ("(", *FUNCTIONS) or tokens[-1] == "-":
        return False
    return not (exponent[0].isdigit() and base in (")", *FUNCTIONS, *names.values()))


def _cut(word: str, names: Mapping[str, str], after: str) -> list[str]:
    """Cut a run of letters into the factors of a product. `after` is the sign that follows it."""
    ways = _ways(word, names)
    if not ways or after == "(":
        ways = _ways(word, KNOWN | ({"e": "e"} if after == "^" else {}) | dict(names))
    if not ways and after == "(" and re.fullmatch(r"[A-Za-z]{3,}", word):
        raise UnreadableError(f'"{word}" is not a known function. Use {", ".join(FUNCTIONS)}.')
    if not ways:
        letters = re.sub(r"[0-9]", "", word)
        raise UnreadableError(DIGIT_AFTER_NAME if _ways(letters, names) else _only(names))
    if len(ways) > 1 or {"log2", "log10"} & set(ways[0][:-1]):  # log2n may be log(2n)
        raise UnreadableError(TWO_PRODUCTS)
    return list(ways[0])


def _ways(word: str, names: Mapping[str, str]) -> list[tuple[str, ...]]:
    """Up to two different ways to spell the word with these names."""
    reached: list[list[tuple[str, ...]]] = [[()], *([] for _ in word)]
    for start in range(len(word)):
        for spelling, name in names.items():
            if spelling and word.startswith(spelling, start):
                end = start + len(spelling)
                longer = [(*way, name) for way in reached[start]]
                reached[end] = list(dict.fromkeys([*reached[end], *longer]))[:2]
    return reached[-1]


def _only(names: Mapping[str, str]) -> str:
    shown = {name: spelling for spelling, name in names.items()}  # the last is the paper's
    *others, last = [shown[name] for name in sorted(shown)]
    return f"Use no letters but {', '.join(others)}{' and ' if others else ''}{last}."


@lru_cache(maxsize=1024)
def _plain(tex: str) -> str:
    r"""TeX as it is typed: d_head for d_{\text{head}}."""
    return re.sub(r"[\s()]", "", normalise(tex))


@lru_cache(maxsize=1024)
def _in_greek(name: str) -> str:
    letter, bar, index = name.partition("_")
    with suppress(KeyError):
        size = "CAPITAL" if letter[:1].isupper() else "SMALL"
        letter = unicodedata.lookup(f"GREEK {size} LETTER {letter.upper().replace('MBD', 'MD')}")
    return letter + bar + index
