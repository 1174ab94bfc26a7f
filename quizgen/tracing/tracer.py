"""Tracing the entries of one problem's answers."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from quizgen.bank.prose import Insert
from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.formula.arithmetic import described
from quizgen.formula.syntax import Formula
from quizgen.problem.answers import places_for
from quizgen.problem.draw import resume
from quizgen.problem.model import Part, Problem, cells
from quizgen.tracing.lines import typed, write_lines
from quizgen.tracing.model import Trace, TraceInput
from quizgen.tracing.terms import Index
from quizgen.tracing.walk import Walker

_BEFORE_SYMBOL = re.compile(r"\$|\\q?quad|\\\\|&|=|[,;]\s*\\[ ,;]|,\s")
_AFTER_VALUE = re.compile(r"\s*(\$|[,.;]|\\q?quad|\\\\|\\end)")
_NAME = re.compile(r"\s*(?:(?:fixed|exact)\()?(\w+)(?:, *\d+)?\)?\s*")


def can_trace(part: Part) -> bool:
    """Whether the part asks for numbers."""
    return part.kind in ("number", "matrix") and bool(part.step)


def entries(part: Part) -> list[Index]:
    """Return the index of each entry of a part's answer, row by row."""
    return list(np.ndindex(np.shape(part.answer)))


class Tracer:
    """Traces one problem. Like a `Working`, it has a few seconds to live, so do not keep it."""

    def __init__(self, question: Question, problem: Problem) -> None:
        self.question, self.problem = question, problem
        self.working = resume(question, problem)
        symbols = dict(_given_symbols(question))
        symbols |= {spec.answer: spec.symbol for spec in question.parts}
        known = [(n, "", x) for n, x in problem.given.items() if n in symbols or np.ndim(x)]
        known += [(p.step, p.label, p.answer) for p in reversed(problem.parts) if can_trace(p)]
        self.sources = {
            name: TraceInput(name=name, symbol=symbols.get(name, ""), part=label, shape=np.shape(x))
            for name, label, x in known
        }
        self._walkers: dict[tuple[str, str], Walker] = {}

    def trace(self, part: Part, at: Index = (), mistake: str = "") -> Trace:
        """Work out one of the `entries` of a part: rightly, or with one of `part.wrong`."""
        printed = {"": part.printed} | {wrong.mistake: wrong.printed for wrong in part.wrong}
        row, column = (0, 0, *at)[-2:]
        key = cells(printed[mistake])[row][column]
        places = part.decimals
        if part.digits:
            places = int(places_for(part.digits, np.asarray(typed(key).value)))
        elif mistake and places is None and "." in key:  # a mistake can spoil an exact answer
            places = len(key.partition(".")[2])
        root = self._walker(part, mistake).entry(part.step, at)
        lines = write_lines(root, key, places, list(self.question.steps), self.question.visible)
        used = dict.fromkeys(cell.name for line in lines for cell in line.cells)
        return Trace(part.label, at, lines, tuple(self.sources[name] for name in used))

    def example(self, part: Part) -> Trace:
        """Work out an entry that shows the method: not 0 or 1, and off the diagonal."""
        values = np.array(part.answer, dtype=float).round(part.decimals or 9)

        def interest(at: Index) -> tuple[bool, bool]:
            return abs(values[at]) not in (0, 1, np.inf), len(set(at)) == len(at)

        def variety(trace: Trace) -> int:
            return len({term.value for line in trace.lines for term in line.left.walk()})

        candidates = sorted(entries(part), key=interest)[-3:]
        return max((self.trace(part, at) for at in candidates), key=variety)

    def explain(self, address: str) -> Trace:
        """Work out "a:2,3" or "b:2", counted from 1. A bare "a" gives the part's first entry."""
        label, colon, place = re.sub(r"[\s()]", "", address.lower()).partition(":")
        parts = {part.label: part for part in self.problem.parts if can_trace(part)}
        if label not in parts:
            those = f"Choose from {', '.join(parts)}" if parts else "This question has none"
            what = f'"{label[:20]}" is not a part that asks for numbers. {those}.'
            raise QuizgenError(what, code="no-such-part")
        indices = entries(parts[label])
        known = {",".join(str(i + 1) for i in (0, 0, *at)[-2:]): at for at in indices}
        if len(indices[0]) < 2:  # a vector may be thought of as a row or as a column
            known |= {f"{n}{end}": at for n, at in enumerate(indices, 1) for end in ("", ",1")}
        if colon and place not in known:
            size = described(np.asarray(parts[label].answer))
            what = f'Part {label} is {size}, with no entry "{place[:20]}". Counting starts at 1.'
            raise QuizgenError(what, code="no-such-entry")
        return self.trace(parts[label], known[place] if colon else indices[0])

    def _walker(self, part: Part, mistake: str) -> Walker:
        if (part.label, mistake) not in self._walkers:
            steps = self.question.steps
            faulty = self.question.mistakes[mistake] if mistake else {}
            changes = {
                name: _inlined(formula, name, steps[name]) for name, formula in faulty.items()
            }
            earlier = {name for name, x in self.sources.items() if x.part < part.label}
            earlier.discard(part.step)
            walked = {name: x for name, x in (steps | changes).items() if name not in earlier}
            walker = Walker(self.working.replace(changes), walked, earlier)
            self._walkers[part.label, mistake] = walker
        return self._walkers[part.label, mistake]


def _given_symbols(question: Question) -> Iterator[tuple[str, str]]:
    """Yield the name and the TeX of each given that the handout shows as "$Q = {{ Q }}$"."""
    for prose in question.handout_prose():
        for trio in zip(prose.pieces, prose.pieces[1:], prose.pieces[2:], strict=False):
            match trio:
                case str(before), Insert(formula, "maths"), str(after) if _AFTER_VALUE.match(after):
                    left, equals, rest = before.rpartition("=")
                    symbol = _BEFORE_SYMBOL.split(left)[-1].strip()
                    name = _NAME.fullmatch(formula.text)
                    whole = all(symbol.count(a) == symbol.count(b) for a, b in ("{}", "()", "[]"))
                    if name and equals and whole and not rest.strip():
                        yield name[1], symbol


@lru_cache(maxsize=1024)
def _inlined(faulty: Formula, name: str, own: Formula) -> Formula:
    """Return a mistake's formula with the step's own formula in place of the step's name."""

    class Inliner(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return own.tree if node.id == name and name in faulty.names else node

    names = faulty.names - {name} | own.names
    return replace(
        faulty, text=ast.unparse(Inliner().visit(copy.deepcopy(faulty.tree))), names=names
    )
