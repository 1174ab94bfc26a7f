"""Points as teachers type them into a cell, and as spreadsheets save them."""

import re
from collections.abc import Mapping

from quizgen.errors import QuizgenError
from quizgen.grading.marks import tidy
from quizgen.tables.autocorrect import is_date, is_error

_NUMBER = re.compile(r"\+?(\d{1,9}([.,]\d*)?|[.,]\d+)(e[-+]?0\d|e[-+]?\d)?", re.ASCII | re.I)


def read_points(text: str, where: str, most: float | None = None) -> float:
    """The points in a cell: 3, 0.5, 0,5 or 3E+00. `where` starts the message if there are none."""
    text = text.strip()
    if _NUMBER.fullmatch(text):
        points = tidy(float(text.replace(",", ".")), 6)
        if most is None or points <= tidy(most, 6):
            return points
    why = ""
    if text.endswith("%"):
        why = " It is a percentage: format the column as plain numbers."
    elif is_error(text) or is_date(text):
        why = " A spreadsheet has changed what was typed."
    allowed = "of 0 or more" if most is None else f"from 0 to {most:g}"
    raise QuizgenError(
        f'{where}: "{text[:40]}" cannot be the points.{why} Give a number {allowed}.'
    )


def shared_out(total: float, worth: Mapping[str, float]) -> dict[str, float]:
    """Points for each part that add up to `total`, in proportion to what the parts are worth."""
    shares, room = {}, sum(worth.values())
    for name, most in worth.items():
        fair = round(total * most / room, 2) if room > 0 else 0
        room -= most
        shares[name] = tidy(min(max(fair, total - room), most, total), 6)
        total -= shares[name]
    return shares
