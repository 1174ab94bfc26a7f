"""The few words that go with a trace, in the student's language. All is Markdown with TeX."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from quizgen.language import Words
from quizgen.tracing.model import Parting, Trace, TraceInput, TraceLine
from quizgen.tracing.terms import CellAddress, Index, Term

SHORT_CAPTION = 25  # characters; a longer one gets a row to itself


class Stage(NamedTuple):
    """Lines that do the same thing, such as the exponentials of one row."""

    caption: str  # empty where the arithmetic speaks for itself
    lines: tuple[TraceLine, ...]


def entry_name(at: Index, words: Words) -> str:
    """Return "Row 2, column 3" or "Entry 2", or nothing for a single number."""
    _ = words.gettext
    if len(at) == 2:
        return _("Row {row}, column {column}").format(row=at[0] + 1, column=at[1] + 1)
    return _("Entry {number}").format(number=at[0] + 1) if at else ""


def stages(trace: Trace, words: Words) -> Iterator[Stage]:
    """Yield the trace's lines under captions."""
    _, sources = words.gettext, {source.name: source for source in trace.sources}

    def name(terms: Sequence[Term]) -> str:
        cells = [term.source for term in terms if term.source]
        if len(cells) < len(terms) or len({cell.name for cell in cells}) != 1:
            return ""
        return _cells_name(cells, sources[cells[0].name], words)

    for (action, _step), group in groupby(trace.lines, lambda line: (line.action, line.step)):
        lines = tuple(group)
        if action == "dot":
            for line in lines:
                a, b = (name([x.operands[side] for x in line.left.operands]) for side in (0, -1))
                named = _("Multiply {first} by {second}, entry by entry, and add.")
                yield Stage(named.format(first=a, second=b) if a and b else "", (line,))
        elif action == "exp" and (cells := name([line.left.operands[0] for line in lines])):
            yield Stage(_("Exponentiate {entries}.").format(entries=cells), lines)
        elif action == "copy" and (cells := name([lines[0].left])):
            yield Stage(_("This is {entry}.").format(entry=cells), lines)
        else:
            captions = {
                "exp": _("Exponentiate."),
                "sum": _("Add the exponentials."),
                "share": _("Divide by the sum."),
                "masked": _("This entry is masked."),
            }
            yield Stage(captions.get(action, ""), lines)


def as_markdown(trace: Trace, words: Words, parting: Parting | None = None) -> str:
    """Return the trace as one paragraph with a row for each stage, and one for the `parting`."""
    _ = words.gettext
    title = entry_name(trace.at, words) or _("Step by step")
    rows = []
    for caption, lines in stages(trace, words):
        maths = ";\N{EM SPACE}".join(f"${line.tex}$" for line in lines)
        rows += (
            [caption, maths] if len(caption) > SHORT_CAPTION else [f"{caption} {maths}".lstrip()]
        )
    rows[0] = f"**{title}.** {rows[0]}"
    if parting:
        right, wrong = trace.lines[parting.line], parting.instead
        text = _("In place of {right}, you probably had {wrong}.")
        text = text if wrong else _("You probably left out {right}.")
        rows.append(text.format(right=f"${right.tex}$", wrong=wrong and f"${wrong.tex}$"))
    return "\\\n".join(rows)


def _cells_name(cells: Sequence[CellAddress], source: TraceInput, words: Words) -> str:
    """Return "row 2 of $Q$" or the like, or nothing if the cells have no such name."""
    _, places = words.gettext, [cell.at for cell in cells]
    if not (source.symbol or source.part) or places != sorted(set(places)):
        return ""
    whole = f"${source.symbol}$" if source.symbol else f"({source.part})"
    row, column = (i + 1 for i in (0, 0, *places[0])[-2:])
    if len(places) == math.prod(source.shape):
        return whole
    if len(source.shape) == 1:
        text = _("entry {column} of {name}") if len(places) == 1 else ""
    elif len(places) == 1:
        text = _("row {row}, column {column} of {name}")
    elif places == [(row - 1, j) for j in range(source.shape[1])]:
        text = _("row {row} of {name}")
    elif places == [(i, column - 1) for i in range(source.shape[0])]:
        text = _("column {column} of {name}")
    else:
        text = ""
    return text.format(row=row, column=column, name=whole)
