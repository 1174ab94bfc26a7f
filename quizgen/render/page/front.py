"""What stands before a handout's questions: its heading and rules, or a whole cover."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Literal

from quizgen.bank.notes import LEVELS
from quizgen.language import amount, minutes
from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.render.page import blocks as b
from quizgen.render.page import frame, notes
from quizgen.render.page.figure import aligned
from quizgen.render.page.inline import Inline, Line, Text
from quizgen.render.page.phrases import bold, captioned, plain_lines
from quizgen.render.page.prose import line, prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.tiles import runs
from quizgen.sheet.run import Sheet, Student, Version

_NAME_LINE, _ID_LINE, _COVER_LINE = 93, 41, 110  # millimetres
_USUAL_ROWS, _MOST_ROWS = 5, 10  # of the points table
_MOST_LARGE_ROWS = 14  # in large print, where the table may have a page to itself
_GROUP_WIDTH = 20.5  # ems for its three columns


def heading(
    sheet: Sheet, version: Version, student: Student | None, settings: PageSettings
) -> b.Blocks:
    _ = settings.words.gettext
    rules = prose(" ".join(_rules(sheet, version, settings)), settings)
    small = plain_lines(_allowed(sheet, settings)) + captioned(bold(_("Answers.")), rules)
    return (
        _masthead(sheet, version, settings),
        b.Blanks(_blanks(student, settings)),
        *prose(sheet.instructions, settings),
        *([b.Group("small", small)] if small else []),
    )


def cover(
    sheet: Sheet, version: Version, student: Student | None, settings: PageSettings, formulas: bool
) -> b.Group:
    _, count = settings.words.gettext, len(version.problems)
    length = settings.words.ngettext(
        "This paper has {n} question, worth {points}.",
        "This paper has {n} questions, worth {points} in all.",
        count,
    ).format(n=count, points=frame.total(version, settings))
    if sheet.minutes:
        time = minutes(sheet.minutes, settings.words)
        length += " " + _("The time allowed is {time}.").format(time=time)
    facts = [
        length,
        f"{_calculator(sheet, version, settings)}. {_allowed(sheet, settings)}".strip(),
        *([_("A formula sheet follows the last question.")] if formulas else []),
    ]
    rules = [
        *map(plain_lines, facts),
        *(prose(rule, settings) for rule in _rules(sheet, version, settings)),
    ]
    blanks = *_blanks(student, settings), b.Blank("signature-line", _("Signature"), 0)
    blocks = (
        _masthead(sheet, version, settings),
        b.Room(0, 1),
        b.Blanks(tuple(replace(blank, length=_COVER_LINE) for blank in blanks), cover=True),
        b.Room(0, 1),
        b.Heading((Text(_("Instructions")),), "topic"),
        *prose(sheet.instructions, settings),
        b.Items(tuple(rules)),
        b.Room(0, 3),
        b.Heading((Text(_("For the marker")),), "topic"),
        *_points_tables(version, settings),
    )
    return b.Group("cover", blocks)


def _masthead(sheet: Sheet, version: Version, settings: PageSettings) -> b.Masthead:
    _ = settings.words.gettext
    needed = round(sum(problem.minutes for problem in version.problems))
    time = minutes(sheet.minutes or needed, settings.words)
    facts = (
        frame.total(version, settings),
        time if sheet.minutes else _("about {time}").format(time=time),
        _calculator(sheet, version, settings),
        *([_date(sheet.date, sheet)] if sheet.date else []),
        *([_("Due {date}").format(date=_date(sheet.due, sheet))] if sheet.due else []),
    )
    small = _level(sheet, version, settings) if sheet.show_level else ()
    label = frame.lettered(version, settings)
    logo = frame.logo(sheet, settings, cover=sheet.cover)
    names = sheet.title, sheet.course, label, version.code
    return b.Masthead(*names, facts, small, logo, sheet.cover)


def _date(text: str, sheet: Sheet) -> str:
    """Write out a date such as 2027-01-15 in the paper's language. Other text stays."""
    if not (found := re.fullmatch(r"(\d{4}-\d\d-\d\d)(?: (\d\d:\d\d))?", text)):
        return text
    from babel import UnknownLocaleError
    from babel.dates import format_date

    try:
        day = format_date(date.fromisoformat(found[1]), "long", sheet.language)
    except (ValueError, UnknownLocaleError):
        return text
    return ", ".join(filter(None, [day, found[2]]))


def _calculator(sheet: Sheet, version: Version, settings: PageSettings) -> str:
    _ = settings.words.gettext
    if not sheet.calculator and sheet.kind != "worksheet":
        return _("No calculator allowed")
    needed = any(problem.calculator for problem in version.problems)
    return _("Calculator needed") if needed else _("No calculator needed")


def _allowed(sheet: Sheet, settings: PageSettings) -> str:
    things = sheet.allowed.strip().removesuffix(".")
    return things and settings.words.gettext("Allowed: {things}.").format(things=things)


def _level(sheet: Sheet, version: Version, settings: PageSettings) -> Line:
    _ = settings.words.gettext
    names = {"intro": _("intro"), "core": _("core"), "advanced": _("advanced")}
    used = {problem.level for problem in version.problems}
    present = [names[level] for level in LEVELS if level in used]
    text = _("Level: {low} to {high}.") if len(present) > 1 else _("Level: {low}.")
    inlines: list[Inline] = [Text(text.format(low=present[0], high=present[-1]))]
    if wanted := notes.prerequisites(sheet):
        inlines += Text(" " + _("Prerequisites:") + " "), *line(f"{'; '.join(wanted)}.", settings)
    return tuple(inlines)


def _blanks(student: Student | None, settings: PageSettings) -> tuple[b.Blank, b.Blank]:
    _ = settings.words.gettext
    name, number = (student.name, student.id) if student else ("", "")
    longer = max(0, len(_("Name") + _("Student ID")) - 14)  # than in English, where both just fit
    lengths = (_COVER_LINE,) * 2 if settings.large_print else (_NAME_LINE - 2.5 * longer, _ID_LINE)
    return (
        b.Blank("name-line", _("Name"), lengths[0], name),
        b.Blank("id-line", _("Student ID"), lengths[1], number),
    )


def _rules(sheet: Sheet, version: Version, settings: PageSettings) -> Iterator[str]:
    """Yield the rules for writing this paper's answers, as Markdown."""
    _ = settings.words.gettext
    if sheet.notation:
        yield _("In matrices, each token is a row, also in your answers.")
    if sheet.notation == "columns":
        yield _(
            "To read a formula with tokens as columns, transpose each matrix and reverse each "
            "product: {rows} becomes {columns}."
        ).format(rows="$XW$", columns=r"$W^\top X^\top$")
    rooms = [kinds.room(part) for problem in version.problems for part in problem.parts]
    precisions = {room.precision for room in rooms if isinstance(room, shapes.Boxes)}
    if precisions & {"decimals", "digits"}:
        carry = _("In working, carry four decimals or four significant digits, whichever is more.")
        rounding = _("Round each answer as asked; halves round away from zero.")
        yield f"{carry} {rounding}"
    if precisions & {"exact", "worked out"}:
        yield _("*Exact* means not rounded; a fraction will do.")
    if settings.scan and any(isinstance(room, shapes.Boxes | shapes.Letters) for room in rooms):
        yield _(
            "Write only the answer in each box. To change it, cross it out and write beside the "
            "box."
        )
    if settings.scan and any(isinstance(room, shapes.Options) for room in rooms):
        yield _(
            "To choose an option, put a cross in its box. To take a cross back, fill the box in "
            "completely."
        )


def _points_tables(version: Version, settings: PageSettings) -> Iterator[b.Block]:
    """Yield a row for each question and the total. A long list is in groups side by side."""
    _ = settings.words.gettext
    worth = [problem.points for problem in version.problems]
    rows = [_points_row(str(number), points, number) for number, points in enumerate(worth, 1)]
    rows.append(_points_row(_("Total"), sum(worth), "all"))
    head = tuple(b.Cell(plain_lines(name)) for name in (_("Question"), _("Points"), _("Score")))
    most = 1 if settings.large_print else 3
    for span in runs(len(rows), _MOST_LARGE_ROWS if settings.large_print else most * _MOST_ROWS):
        groups = min(most, math.ceil(len(span) / _USUAL_ROWS))
        height = math.ceil(len(span) / groups)
        *listed, last = rows[span.start : span.stop]
        listed += [*[(b.Cell(()),) * 3] * (groups * height - len(span)), last]
        body = tuple(tuple(chain(*listed[row::height])) for row in range(height))
        width = min(_GROUP_WIDTH / settings.line, 1 / groups)
        shares = (0.37 * width, 0.29 * width, 0.34 * width) * groups
        yield b.Table("points", (head * groups,), body, aligned("centre", 3 * groups), shares)


def _points_row(name: str, points: float, of: int | Literal["all"]) -> tuple[b.Cell, ...]:
    worth = b.Cell(plain_lines(amount(points)), sum_of=of)
    return b.Cell(plain_lines(name), header=True), worth, b.Cell(())
