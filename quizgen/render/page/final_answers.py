"""What a key adds to a problem: its final answers, and the wrong ones to expect."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from quizgen.bank.notes import Mistake
from quizgen.problem import kinds
from quizgen.problem.model import Part, Problem
from quizgen.render.page.markdown import split_last_formula

_SHORT_LINE = 32  # characters that fit the first column of the table of mistakes
_OPEN_END = re.compile(r"(=|\\approx|≈)\s*$")


@dataclass(frozen=True)
class FinalAnswer:
    """The end of a numeric part's solution. All but `working` and `tolerance` are TeX."""

    working: str  # the solution, less a displayed formula that ends it
    formula: str  # that formula, which shares a line with the box
    lead: str  # what stands before the box, such as "A \approx"
    continues: bool  # whether `lead` goes on from `formula`
    value: str
    tolerance: str  # "accept ±0.01" or "exact"


@dataclass(frozen=True)
class Slip:
    """A known mistake, and what it puts on a student's paper."""

    lines: list[tuple[str, str]]  # in the parts' order: plain text, and any TeX that follows it
    did: str

    def add(self, text: str, tex: str) -> None:
        """Add a wrong answer. Short ones share a line."""
        last, last_tex = self.lines[-1] if self.lines else ("", "")
        if last and not (tex or last_tex) and len(last) + len(text) <= _SHORT_LINE:
            self.lines[-1] = f"{last}\N{EM SPACE} {text}", ""
        else:
            self.lines.append((text, tex))

    @property
    def long(self) -> bool:
        """Whether the first column must be widened."""
        return any(len(text) > _SHORT_LINE + 6 for text, _ in self.lines)


def answer(part: Part) -> FinalAnswer:
    working, formula = split_last_formula(part.solution)
    relation = r"\approx" if part.rounded else "="
    if _works_out(part, formula):
        formula += " ="
    if open_end := _OPEN_END.search(formula):
        formula = formula[: open_end.start()].rstrip()
        lead = relation if open_end[1] == "=" else r"\approx"
    else:
        lead = f"{part.symbol} {relation}" if part.symbol else ""
    final = kinds.final(part)
    return FinalAnswer(working, formula, lead, bool(open_end), final.tex, final.accepts)


def _works_out(part: Part, formula: str) -> bool:
    """Whether `formula` is one chain of equalities from the part's symbol, fit to go on."""
    relation = r"(=|\\approx)"
    return (
        bool(part.symbol and re.match(rf"\s*{re.escape(part.symbol)}\s*{relation}", formula))
        and not re.search(rf"quad|\\text|[,;].*{relation}|([,.]|{relation})\s*$", formula)
        and (part.rounded or "approx" not in formula)
    )


def slips(problem: Problem, mistakes: Mapping[str, Mistake]) -> list[Slip]:
    """Return each mistake that shows in an answer, unless an option's why tells it."""
    found: dict[str, Slip] = {}
    for part in problem.parts:
        label = f"({part.label})" if len(problem.parts) > 1 else ""
        told = any(option.why for option in part.options) and (
            part.options[0].place is None or not problem.given
        )
        for wrong in () if told else part.wrong:
            sign = kinds.sign(part, wrong)
            place = f"{label} {sign.row}:" if sign.row else label
            slip = found.setdefault(wrong.mistake, Slip([], mistakes[wrong.mistake].did))
            entries = "" if sign.tex else "\N{EN SPACE} ".join(sign.entries)
            slip.add(f"{place}\N{EN SPACE}".lstrip() + entries, sign.tex)
    return list(found.values())
