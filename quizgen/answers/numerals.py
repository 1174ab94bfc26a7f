"""One typed number. Its twin is templates/practice/numerals.js."""

import math
import re
from fractions import Fraction
from functools import lru_cache

from quizgen.answers.arithmetic import (
    DECIMAL,
    E_UNCLEAR,
    NOT_A_NUMBER,
    UnreadableError,
    decimal,
    evaluate,
    other_readings,
)
from quizgen.answers.compare import is_rounded
from quizgen.answers.reading import AND_A, MAX_CELL_LENGTH, TOO_LONG, Number
from quizgen.answers.splitting import unwrap
from quizgen.problem.answers import numbers_in
from quizgen.problem.model import Part

GIVE_A_NUMBER = "Work this out and give a number."
UNCLEAR_NUMBER = (
    "This can be read in two ways. Use a point for decimals, and no thousands separator."
)
UNCLEAR_DOT = "This can be read in two ways. Use a point for decimals, and * to multiply."
A_DATE = "This is a date. If a spreadsheet made it from a fraction, enter a decimal instead."

INFINITY = re.compile(r"(?:(?:np|numpy|math|torch)\.)?inf(?:inity|ty)?|∞|(?<![a-z])oo(?![a-z])")
COMMON = re.compile(r"-?(0\.[0-9]+|[0-9]+(\.[0-9]{1,2}|\.[0-9]{4,}|/[1-9][0-9]*)?|inf)")
PLAIN = re.compile(rf"([-+]?) *({DECIMAL}) *(%?)")
MIXED = re.compile(rf"([-+]?) *([0-9]+)[ {AND_A}]([1-9][0-9]*)/([1-9][0-9]*)")
SPACED_E = re.compile(r"[-+]?[0-9.]+( e ?[-+]|e [-+]|e[-+] )[0-9]+")  # 2.5 e-1, but not 2e + 3
E_IN_A_SUM = re.compile(r"(?<![0-9.])(?!1e)[0-9.]+e[-+][0-9](?![0-9])")  # as in 1/(2e+1)
DATE = re.compile(r"(19|20)[0-9]{2}([-/][0-9]{1,2}){2}|([0-9]{1,2}[-/]){2}(19|20)[0-9]{2}")
FRACTION = re.compile(rf"[-+]? *\(*[-+]?{DECIMAL}\)? */ *\(?[-+]?{DECIMAL}\)*")


def in_lower_case(text: str) -> str:
    """Normalised text in small letters, with one spelling for infinity."""
    text = re.sub(r"float\(['\"](-?inf)['\"]\)", r"\1", text.lower())
    return re.sub(r"(?:minus|negative) (?=inf)", "-", INFINITY.sub("inf", text))


def read_number(text: str, part: Part) -> Number:
    if len(text) > MAX_CELL_LENGTH:
        raise UnreadableError(TOO_LONG)
    text = unwrap(text)
    if COMMON.fullmatch(text):  # nearly every cell, so it goes first for speed
        return common_number(text)
    if re.fullmatch(r"[-+]? *inf", text):
        return Number(-math.inf if text.startswith("-") else math.inf)
    if DATE.fullmatch(text):
        raise UnreadableError(A_DATE)
    if (mixed := MIXED.fullmatch(text)) and int(mixed[3]) < int(mixed[4]):
        value = int(mixed[2]) + Fraction(int(mixed[3]), int(mixed[4]))
        return Number(-value if mixed[1] == "-" else value)
    text = _with_decimal_points(_without_raised_dots(text, part), part)
    if SPACED_E.fullmatch(text) or (E_IN_A_SUM.search(text) and not PLAIN.fullmatch(text)):
        raise UnreadableError(E_UNCLEAR)
    number = _worked_out(text, part)
    for other, reason in other_readings(text):
        if not _is_in_key(number.value, part) and _is_in_key(_value_if_any(other), part):
            raise UnreadableError(reason)
    return number


def _value_if_any(text: str) -> Fraction | float:
    try:
        return evaluate(text)
    except UnreadableError:
        return math.nan


def _is_in_key(value: Fraction | float, part: Part) -> bool:
    near, keys = Number(value).near, numbers_in(part.printed).flat
    return any(abs(float(key) - near) <= 1.001 * part.tolerance + 1e-9 for key in keys)


def _worked_out(text: str, part: Part) -> Number:
    """A decimal, a percentage or a calculation, from text with points for decimals."""
    if plain := PLAIN.fullmatch(re.sub(r" ?[*x] ?10\^\(?([-+]?[0-9]+)\)?$", r"e\1", text)):
        sign, digits, percent = plain.groups()
        mantissa, _, exponent = digits.partition("e")
        shift = 2 if percent and part.unit not in ("%", "percent") else 0
        value = decimal(digits) / 10**shift
        places = len(mantissa.partition(".")[2]) - int(exponent or 0) + shift
        return Number(-value if sign == "-" else value, max(places, 0))
    if re.search(r"[0-9.)]\s+-[0-9.]", text):  # "1 -2" is two numbers, and not a subtraction
        raise UnreadableError(NOT_A_NUMBER)
    value = evaluate(re.sub(r"(?<=[0-9)]) ?x ?(?=[0-9(])", "*", text))
    if not part.expressions and not FRACTION.fullmatch(text):
        raise UnreadableError(GIVE_A_NUMBER)
    return Number(value)


@lru_cache(maxsize=32_768)
def common_number(text: str) -> Number:
    """Read text that matches COMMON."""
    if text.endswith("inf"):
        return Number(float(text))
    return Number(Fraction(text), None if "/" in text else len(text.partition(".")[2]))


def _wants_whole(part: Part) -> bool:
    return part.decimals == 0 or not (is_rounded(part) or re.search(r"[./]", part.printed))


def _without_raised_dots(text: str, part: Part) -> str:
    """Make each raised dot a point or a product. 1·5 is 1.5 in Britain, and 5 elsewhere."""
    if "·" not in text:
        return text
    text = re.sub(r"(?<![0-9.,])0·", "0.", re.sub(r"·(?=0[0-9]|0$)", ".", text))
    lone = re.fullmatch(r"([-+]? *[0-9]+)·([0-9]+(?: *%|e.*| ?[*x] ?10\^.*)?)", text)
    if not lone or _wants_whole(part):
        return text.replace("·", "*")
    if not re.search(r"/|\.[0-9]*[1-9]", part.printed):  # a key such as 8.00
        raise UnreadableError(UNCLEAR_DOT)
    return f"{lone[1]}.{lone[2]}"


def _with_decimal_points(text: str, part: Part) -> str:
    """The text with thousands separators dropped and decimal commas made points."""
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}( [0-9]{3})+([.,][0-9]+)?", text):
        return text.replace(" ", "").replace(",", ".")
    return re.sub(r"[0-9.,]+", lambda run: _separators(run[0], part), text)


def _separators(digits: str, part: Part) -> str:
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", digits):
        return _one_separator(digits, part)
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?", digits):
        return digits.replace(",", "")
    if re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?", digits):
        return digits.replace(".", "").replace(",", ".")
    return digits.replace(",", ".") if re.fullmatch(r"[0-9]*,[0-9]+", digits) else digits


def _one_separator(digits: str, part: Part) -> str:
    """Read 1,050 or 1.050, which is 1050 in some countries and just over 1 in others.

    The size of the key tells which is meant, or else it is unreadable.
    """
    sizes = [abs(float(x)) for x in numbers_in(part.printed).flat if math.isfinite(x)] or [0]
    whole, thousands = _wants_whole(part), max(sizes) >= 1000
    if "." in digits:
        if not (whole and thousands):
            return digits
        raise UnreadableError(UNCLEAR_NUMBER)
    large = int(digits.replace(",", ""))
    if whole and (thousands or large / 1000 not in sizes):
        return str(large)
    if min(sizes) >= 1000:
        return str(large)
    three_places = (part.decimals or 0) >= 3 or (part.digits or 0) >= 4
    if not (whole or thousands) and (three_places or 0.5 <= max(sizes) < large / 10):
        return digits.replace(",", ".")
    raise UnreadableError(UNCLEAR_NUMBER)
