"""Traces as Markdown, for solutions, feedback and remedial sheets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from quizgen.bank.question import Question
from quizgen.language import words
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Sheet
from quizgen.sheet.symbols import renamed
from quizgen.tracing.model import Trace, find_parting
from quizgen.tracing.tracer import Tracer, can_trace, entries
from quizgen.tracing.wording import as_markdown

_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class TraceWriter:
    """Writes in a sheet's language and notation. It gives "" where a trace would add nothing."""

    def __init__(self, sheet: Sheet, questions: Mapping[str, Question]) -> None:
        self.sheet, self.questions = sheet, questions
        self._written: dict[tuple[object, ...], str] = {}  # a class repeats its mistakes

    def example(self, problem: Problem, part: Part) -> str:
        """Work out one entry, unless the part's solution shows all of those numbers already."""
        if not (can_trace(part) and problem.question in self.questions):
            return ""
        trace = Tracer(self.questions[problem.question], problem).example(part)
        numbers = _NUMBER.findall(" ".join(line.text for line in trace.lines))
        shown = _NUMBER.findall(f"{part.solution} {part.printed}".replace(r"\,", ""))
        return "" if {*map(float, numbers)} <= {*map(float, shown)} else self._markdown(trace)

    def first_wrong(
        self, problem: Problem, part: Part, right: Sequence[Sequence[bool]], mistake: str
    ) -> str:
        """Work out the first entry that is not `right`, and say where a known mistake differs."""
        flat = [cell for row in right for cell in row]
        if all(flat) or part.accept or not (can_trace(part) and problem.question in self.questions):
            return ""
        key = problem.question, *problem.exact_given.values(), part.step, flat.index(False), mistake
        if key not in self._written:
            tracer = Tracer(self.questions[problem.question], problem)
            trace = tracer.trace(part, entries(part)[flat.index(False)])
            known = any(wrong.mistake == mistake for wrong in part.wrong)
            wrong = tracer.trace(part, trace.at, mistake) if known else trace
            self._written[key] = self._markdown(trace, wrong)
        return self._written[key]

    def _markdown(self, trace: Trace, wrong: Trace | None = None) -> str:
        if not (trace.sources or len(trace.lines) > 1):
            return ""
        sources = tuple(renamed(source, self.sheet.symbols) for source in trace.sources)
        parting = wrong and find_parting(trace, wrong)
        return as_markdown(replace(trace, sources=sources), words(self.sheet.language), parting)
