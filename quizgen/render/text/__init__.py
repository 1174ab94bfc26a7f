"""A problem and its key as plain text, for a terminal."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from textwrap import indent
from typing import assert_never

from markdown_it.tree import SyntaxTreeNode

from quizgen.bank.notes import Mistake
from quizgen.errors import counted
from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.problem.model import Figure, Part, Problem, shown_cells
from quizgen.render.maths.text import Block, beside, in_columns, line, plain_maths, width
from quizgen.render.page import final_answers
from quizgen.render.page.listing import listing
from quizgen.render.page.markdown import parse

_NO_WRAPPING = 10**6
_INDENT = "    "
_MOST_COLUMNS = 12  # of a plot's values; a longer curve is only described


def problem_text(problem: Problem, mistakes: Mapping[str, Mistake], columns: int = 88) -> str:
    """The problem, then its key, wrapped to `columns` wherever a line can break."""
    writer = _Writer(columns, problem.figures)
    calculator = "calculator" if problem.calculator else "no calculator"
    facts = [problem.level, counted(problem.minutes, "minute"), calculator]
    pieces = [f"{problem.title}\n{problem.question} · {' · '.join(facts)}"]
    pieces.append(writer.prose(problem.prompt))
    labels = [f"({part.label})" if len(problem.parts) > 1 else "" for part in problem.parts]
    for label, part in zip(labels, problem.parts, strict=True):
        pieces.append(writer.labelled(label, f"{part.ask}\n\\[{counted(part.points, 'point')}\\]"))
        pieces.append(
            "\n".join(writer.labelled(f"  {n}", t) for n, t in enumerate(part.prompts, 1))
        )
        options = (writer.labelled(f"  {option.letter}", option.text) for option in part.options)
        pieces.append("\n".join(options))
    pieces.append("Key\n───")
    for label, part in zip(labels, problem.parts, strict=True):
        pieces.append(_hanging(label, "\n\n".join(filter(None, _solved(part, writer.inset())))))
    for slip in final_answers.slips(problem, mistakes):
        formulas = (writer.prose(f"{place} ${tex}$") for place, tex in slip.formulas)
        wrote = re.sub("[\N{EN SPACE}\N{EM SPACE}]", " ", "\n".join([*slip.lines, *formulas]))
        did = writer.prose(f"they probably {slip.did}")
        pieces.append(f"If they wrote\n{indent(wrote, _INDENT)}\n{did}")
    pieces.append(problem.source and writer.prose(f"Source: {problem.source}"))
    return _printable("\n\n".join(filter(None, pieces)))


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Markdown with TeX as text, with a line for each paragraph and each row of a matrix."""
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


class _Writer:
    """Writes prose to a given width."""

    def __init__(self, columns: int, figures: Mapping[str, Figure]) -> None:
        self.columns, self.figures = columns, figures

    def inset(self) -> "_Writer":
        return _Writer(self.columns - len(_INDENT), self.figures)

    def prose(self, text: str) -> str:
        return self._blocks(SyntaxTreeNode(parse(text)).children)

    def labelled(self, label: str, text: str) -> str:
        return _hanging(label, self.inset().prose(text))

    def _blocks(self, nodes: Sequence[SyntaxTreeNode]) -> str:
        return "\n\n".join(filter(None, map(self._block, nodes)))

    def _block(self, node: SyntaxTreeNode) -> str:
        if node.type == "inline":
            return self._paragraph(node)
        if node.type == "fence":
            code = listing(node.content, node.info)
            lines = enumerate(("".join(text for _, text in each) for each in code.lines), 1)
            return "\n".join(
                f"{n if code.numbered else '':>2}  {text}".rstrip() for n, text in lines
            )
        if node.type == "figure":
            return self._figure(self.figures[node.content]) if node.content in self.figures else ""
        if node.type == "picture":
            return self._wrapped([[line(word)] for word in f"Picture: {node.info}".split()])
        if node.type == "table":
            rows = [row for group in node.children for row in group.children]
            wide = _Writer(_NO_WRAPPING, {})
            return _displayed(in_columns([list(map(wide._block, row.children)) for row in rows]))
        if node.type.endswith("_list"):
            return "\n".join(
                _hanging(f"{item.info}." if item.info else "  -", self.inset()._block(item))
                for item in node.children
            )
        return self._blocks(node.children)

    def _paragraph(self, node: SyntaxTreeNode) -> str:
        pieces = []
        words: list[list[Block]] = [[]]  # a word may join text and maths
        for leaf in node.walk(include_self=False):
            if leaf.type == "math_inline_double":
                formula = self.inset()._wrapped([[word] for word in plain_maths(leaf.content)])
                pieces += [self._wrapped(words), indent(formula, _INDENT)]
                words = [[]]
            elif leaf.type == "math_inline":
                _extend(words, plain_maths(leaf.content))
            elif leaf.type.endswith("break"):
                words.append([])
            elif leaf.token:
                _extend(words, [line(word) for word in leaf.content.split(" ")])
        return "\n\n".join(filter(None, [*pieces, self._wrapped(words)]))

    def _wrapped(self, words: list[list[Block]]) -> str:
        rows: list[list[Block]] = []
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

    def _figure(self, figure: Figure) -> str:
        words = [[line(word)] for word in f"Figure: {figure.caption or figure.alt}".split()]
        rows = shown_cells(figure.printed)
        if figure.kind == "lines" and len(rows[0]) > _MOST_COLUMNS:
            return self._wrapped(words)
        names = figure.row_labels or [""] * len(rows)
        table = [[name, *row] for name, row in zip(names, rows, strict=True)]
        if heads := [f"{x:g}" for x in figure.x] or figure.column_labels:
            table.insert(0, ["", *heads])
        return f"{self._wrapped(words)}\n{_displayed(in_columns(table))}"


def _extend(words: list[list[Block]], more: Sequence[Block]) -> None:
    """The first of `more` continues the last word."""
    words[-1] += more[:1]
    words += [[word] for word in more[1:]]


def _displayed(block: Block) -> str:
    return "\n".join((_INDENT + text).rstrip() for text in block.lines)


def _hanging(label: str, text: str) -> str:
    return f"{label:<3} {indent(text, _INDENT).removeprefix(_INDENT)}" if label else text


def _printable(text: str) -> str:
    """Without the characters by which a stranger's question could steer the terminal."""
    return "".join(
        letter for letter in text if letter == "\n" or unicodedata.category(letter)[0] != "C"
    )
