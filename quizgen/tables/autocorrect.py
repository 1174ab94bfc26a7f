"""The traces that a spreadsheet leaves in cells that it has changed."""

import re

# "#NAME?" is what a typed -inf becomes. Errors have other names in other languages.
_ERROR = re.compile(r"#[^\s\d?!][^\s?!]*[?!]|#N[/.]?[ABDV]\.?|#Н/Д|#{3,}|(Err|Fehler): ?\d{3}")
_ROUNDED = re.compile(r"\d([.,]\d+)?[eE]\+\d\d")
_MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"(\d\d?[-. /]+{_MONTH}([-. /]+\d+)?|{_MONTH}[-. /]+\d+(, \d+)?"
    r"|\d\d?(?P<sign>[-/.])\d\d?(?P=sign)(\d\d){1,2}|(19|20)\d\d-\d\d-\d\d)"
    r"([ t]\d\d?:[\d:]+( [ap]m)?)?",
    re.IGNORECASE,
)


def is_error(text: str) -> bool:
    return bool(_ERROR.fullmatch(text))


def is_rounded(text: str) -> bool:
    """Whether it is a long number as a spreadsheet shortens it: 2.026E+11."""
    return bool(_ROUNDED.fullmatch(text))


def is_date(text: str) -> bool:
    """Whether it is what a spreadsheet makes of 1/2 or 3-4, once it is saved as CSV again."""
    return bool(_DATE.fullmatch(text))
