"""A problem and its key as plain text, for a terminal."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from textwrap import indent
from typing import assert_never

from quizgen.bank.notes import Mistake
from quizgen.errors import counted
from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.problem.model import Figure, Part, Problem, shown_cells
from quizgen.render.maths.text import TextBox, beside, in_columns, line, plain_maths, width
from quizgen.render.page import blocks as b
from quizgen.render.page import final_answers, inline
from quizgen.render.page.prose import prose
from quizgen.render.page.settings import PageSettings

_NO_WRAPPING = 10**6
_INDENT = "    "
_MOST_COLUMNS = 12  # of a plot's values; a longer curve is only described


def problem_text(problem: Problem, mistakes: Mapping[str, Mistake], columns: int = 88) -> str:
    """Write the problem, then its key, wrapped to `columns` wherever a line can break."""
    writer = _Writer(columns, problem.figures)
    calculator = "calculator" if problem.calculator else "no calculator"
    facts = [problem.level, counted(problem.minutes, "minute"), calculator]
    pieces = [f"{problem.title}\n{problem.question} · {' · '.join(facts)}"]
    pieces.append(writer.prose(problem.prompt))
    labels = [f"({part.label})" if len(problem.parts) > 1 else "" for part in problem.parts]
    for label, part in zip(labels, problem.parts, strict=True):
        pieces.append(writer.labelled(label, f"{part.ask}\n\\[{counted(part.points, 'point')}\\]"))
        for items in (enumerate(part.prompts, 1), ((x.letter, x.text) for x in part.options)):
            pieces.append("\n".join(writer.labelled(f"  {name}", text) for name, text in items))
    pieces.append("Key\n───")
    for label, part in zip(labels, problem.parts, strict=True):
        pieces.append(_hanging(label, "\n\n".join(filter(None, _solved(part, writer.inset())))))
    for slip in final_answers.slips(problem, mistakes):
        lines = (text + (tex and writer.prose(f"${tex}$")) for text, tex in slip.lines)
        wrote = re.sub("[\N{EN SPACE}\N{EM SPACE}]", " ", "\n".join(lines))
        did = writer.prose(f"they probably {slip.did}")
        pieces.append(f"If they wrote\n{indent(wrote, _INDENT)}\n{did}")
    pieces.append(problem.source and writer.prose(f"Source: {problem.source}"))
    return _printable("\n\n".join(filter(None, pieces)))


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Write Markdown with TeX as text, with a line for each paragraph and row of a matrix."""
    return _printable(_Writer(_NO_WRAPPING, {}).prose(text))


def _solved(part: Part, writer: "_Writer") -> Iterator[str]:
    final = kinds.final(part)
    match room := kinds.room(part):
        case shapes.Boxes():
            answer = final_answers.answer(part)
            yield writer.prose(answer.working)
            yield answer.formula and writer.prose(f"$${answer.formula}$$")
            lead = f"{part.symbol} {answer.lead}" if answer.continues else answer.lead
            exactly = f"; exactly ${part.exact_form}$" if part.rounded and part.exact_form else ""
            remark = f"{part.unit} ({answer.tolerance}{exactly})"
            yield writer.prose(f"Answer: ${lead} {answer.value}$ {remark}")
        case shapes.Options() | shapes.Letters():
            yield f"Answer: {', '.join(final.letters) or 'none'}"
            yield writer.prose(part.solution)
            reasons = (option for option in part.options if option.why)
            yield "\n".join(writer.labelled(option.letter, option.why) for option in reasons)
        case shapes.Lines():
            yield writer.prose(f"Model answer: {final.prose}")
            yield writer.prose(part.solution)
        case _:
            assert_never(room)
    yield part.credit and writer.prose(f"Credit: {part.credit}")


@dataclass(frozen=True)
class _Writer:
    """Writes prose to a given width."""

    columns: int
    figures: Mapping[str, Figure]

    def inset(self) -> "_Writer":
        return _Writer(self.columns - len(_INDENT), self.figures)

    def prose(self, text: str) -> str:
        return self._blocks(prose(text, PageSettings(scrolls=True), self.figures))

    def labelled(self, label: str, text: str) -> str:
        return _hanging(label, self.inset().prose(text))

    def _blocks(self, blocks: b.Blocks) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def _block(self, block: b.Block) -> str:
        match block:
            case b.Heading(content) | b.Paragraph(content):
                return self._wrapped(_words(content, [[]]))
            case b.Formula(tex):
                return indent(self.inset()._wrapped([[word] for word in plain_maths(tex)]), _INDENT)
            case b.Items(items, start):
                labels = ("  -" if start is None else f"{n}." for n in count(start or 0))
                return "\n".join(map(_hanging, labels, map(self.inset()._blocks, items)))
            case b.Group():
                return self._blocks(block.blocks)
            case b.Table():
                wide = _Writer(_NO_WRAPPING, {})
                rows = (row for row in (*block.head, *block.rows) if len(row) == len(block.align))
                cells = [[wide._blocks(cell.blocks) for cell in row] for row in rows]
                return self._figure(block.caption or block.alt, cells)
            case b.Chart(figure):
                return self._figure(figure.caption or figure.alt, _values(figure))
            case b.Picture():
                return self._figure(block.alt, [])
            case b.Listing(numbered=numbered):
                texts = enumerate(block.texts, 1)
                return "\n".join(f"{n if numbered else '':>2}  {t}".rstrip() for n, t in texts)
        return ""  # Markdown gives no other block

    def _wrapped(self, words: list[list[TextBox]]) -> str:
        rows: list[list[TextBox]] = []
        used = self.columns
        for word in filter(width, map(beside, words)):
            if used + 1 + width(word) > self.columns:
                rows.append([])
                used = -1
            rows[-1] += [line(" "), word] if rows[-1] else [word]
            used += 1 + width(word)
        blocks = [beside(row) for row in rows]
        joint = "\n\n" if any(len(block.lines) > 1 for block in blocks) else "\n"
        return joint.join("\n".join(map(str.rstrip, block.lines)) for block in blocks)

    def _figure(self, caption: str, cells: list[list[str]]) -> str:
        words = caption and self._wrapped([[line(word)] for word in f"Figure: {caption}".split()])
        rows = ((_INDENT + text).rstrip() for text in in_columns(cells).lines)
        return "\n".join(filter(None, [words, *rows]))


def _values(figure: Figure) -> list[list[str]]:
    """Return a chart's numbers with their labels, unless they are too many to list."""
    rows = shown_cells(figure.printed)
    if figure.kind == "lines" and len(rows[0]) > _MOST_COLUMNS:
        return []
    names = figure.row_labels or [""] * len(rows)
    heads = [f"{x:g}" for x in figure.x] or figure.column_labels
    table = [[name, *row] for name, row in zip(names, rows, strict=True)]
    return [["", *heads], *table] if heads else table


def _words(content: inline.Line, words: list[list[TextBox]]) -> list[list[TextBox]]:
    """Add running text to `words`, and return those. A word may join text and maths."""
    for piece in content:
        match piece:
            case inline.Styled() | inline.Link():
                _words(piece.content, words)
                continue
            case inline.Maths(tex):
                more = list(plain_maths(tex))
            case inline.Text(text) | inline.Code(text):
                more = list(map(line, text.split(" ")))
            case inline.LineBreak():
                more = [line(""), line("")]
        words[-1] += more[:1]
        words += [[word] for word in more[1:]]
    return words


def _hanging(label: str, text: str) -> str:
    return f"{label:<3} {indent(text, _INDENT).removeprefix(_INDENT)}" if label else text


def _printable(text: str) -> str:
    """Drop the characters by which a stranger's question could steer the terminal."""
    return "".join(
        letter for letter in text if letter == "\n" or unicodedata.category(letter)[0] != "C"
    )
