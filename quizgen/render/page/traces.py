"""Traces as Markdown, for solutions, feedback and remedial sheets."""

import re
from collections.abc import Mapping
from dataclasses import replace

from quizgen.bank.question import Question
from quizgen.grading.marks import Mark
from quizgen.language import words
from quizgen.problem.model import Part, Problem
from quizgen.sheet.run import Sheet
from quizgen.sheet.symbols import renamed
from quizgen.tracing.model import Trace, find_parting
from quizgen.tracing.tracer import Tracer, can_trace, entries
from quizgen.tracing.wording import as_markdown

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_MOST_TRACERS = 100


class TraceWriter:
    """Writes in a sheet's language and notation. It gives "" where a trace would add nothing."""

    def __init__(self, sheet: Sheet, questions: Mapping[str, Question]) -> None:
        self.sheet, self.questions = sheet, questions
        self._written: dict[tuple[object, ...], str] = {}  # a class repeats its mistakes
        self._tracers: dict[int, Tracer] = {}  # by the `id` of a problem, the last used last

    def example(self, problem: Problem, part: Part) -> str:
        """Work out one entry, unless it is the only one and the solution has all its numbers."""
        if not can_trace(part):
            return ""
        trace = Tracer(self.questions[problem.question], problem).example(part)
        numbers = _NUMBER.findall(" ".join(line.text for line in trace.lines))
        shown = _NUMBER.findall(f"{part.solution} {part.printed}".replace(r"\,", ""))
        is_new = trace.at or not {*map(float, numbers)} <= {*map(float, shown)}
        return self._markdown(trace) if is_new else ""

    def first_wrong(self, problem: Problem, marks: Mapping[str, Mark]) -> dict[str, str]:
        """Work out the first entry with a slip of its own. Marks and result go by part label."""
        for part in (part for part in problem.parts if part.label in marks):
            mark = marks[part.label]
            right = [cell for row in mark.cells or () for cell in row]
            slipped = mark.verdict in ("wrong", "partial") and not (mark.ruling or mark.follows)
            if slipped and not all(right) and can_trace(part) and not part.accept:
                wrong = right.index(False), mark.mistake or ""
                key = problem.question, *problem.exact_given.values(), part.step, *wrong
                if key not in self._written:
                    self._written[key] = self._corrected(problem, part, *wrong)
                if self._written[key]:
                    return {part.label: self._written[key]}
        return {}

    def _corrected(self, problem: Problem, part: Part, entry: int, mistake: str) -> str:
        tracer, at = self._tracer(problem), entries(part)[entry]
        known = any(wrong.mistake == mistake for wrong in part.wrong)
        wrong = tracer.trace(part, at, mistake) if known else None
        return self._markdown(tracer.trace(part, at), wrong)

    def _tracer(self, problem: Problem) -> Tracer:
        """Return a tracer, which is reused for classmates while it has most of its time left."""
        tracer = self._tracers.pop(id(problem), None)
        if tracer is None or tracer.working.clock.spent() > 0.25:
            tracer = Tracer(self.questions[problem.question], problem)
        self._tracers[id(problem)] = tracer
        if len(self._tracers) > _MOST_TRACERS:
            del self._tracers[next(iter(self._tracers))]
        return tracer

    def _markdown(self, trace: Trace, wrong: Trace | None = None) -> str:
        if not (trace.sources or len(trace.lines) > 1):
            return ""
        sources = tuple(renamed(source, self.sheet.symbols) for source in trace.sources)
        parting = find_parting(trace, wrong or trace)
        return as_markdown(replace(trace, sources=sources), words(self.sheet.language), parting)
