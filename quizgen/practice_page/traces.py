"""A problem's traces as data for templates/practice/trace.js, which only shows them."""

from dataclasses import replace

import numpy as np

from quizgen.bank.question import Question
from quizgen.language import words
from quizgen.problem.model import Part, Problem
from quizgen.render.html.target import HtmlTarget
from quizgen.tracing.lines import Style, numeral
from quizgen.tracing.model import TraceInput, find_parting
from quizgen.tracing.notation import TEXT
from quizgen.tracing.terms import Index
from quizgen.tracing.tracer import Tracer, can_trace, entries
from quizgen.tracing.wording import entry_name, stages

MAX_ENTRIES = 100  # a larger answer would make the page too heavy
_SCREEN = HtmlTarget(on_paper=False)

# Markup that can wrap on a phone, as MathML cannot. It holds only numbers, signs and names.
_MARKUP = replace(
    TEXT,
    signs={**TEXT.signs, "**": "{}<sup>{}</sup>", "exp": "<i>e</i><sup>{}</sup>"},
    encloses=("**", "exp"),
    mark=lambda text, cell: f'<u data-cell="{cell.name} {",".join(map(str, cell.at))}">{text}</u>',
)


def problem_traces(question: Question, problem: Problem) -> dict[str, object]:
    """Return the trace of each entry of each part, and the numbers that they are read from."""
    tracer = Tracer(question, problem)
    parts = [x for x in problem.parts if can_trace(x) and np.size(x.answer) <= MAX_ENTRIES]
    return {
        "parts": {x.label: [_entry(tracer, x, at) for at in entries(x)] for x in parts},
        "sources": {name: _source(tracer, x) for name, x in tracer.sources.items() if parts},
    }


def _source(tracer: Tracer, source: TraceInput) -> dict[str, object] | None:
    values = np.atleast_2d(tracer.working[source.name])
    if values.dtype.kind == "U":
        return None
    rows = [[numeral(float(x), Style(), given=not source.part) for x in row] for row in values]
    return {
        "symbol": _SCREEN.inline(f"${source.symbol}$") if source.symbol else "",
        "part": source.part,
        "rows": [list(map(_MARKUP.write, row)) for row in rows],
    }


def _entry(tracer: Tracer, part: Part, at: Index) -> dict[str, object] | None:
    trace, english = tracer.trace(part, at), words("en")
    partings = {
        wrong.mistake: [parting.line, parting.instead and parting.instead.write(_MARKUP)]
        for wrong in part.wrong
        if (parting := find_parting(trace, tracer.trace(part, at, wrong.mistake)))
    }
    written = [
        [_SCREEN.inline(caption), [[line.write(_MARKUP), f"{line.value:.4f}"] for line in lines]]
        for caption, lines in stages(trace, english)
    ]
    title = entry_name(at, english)
    return {"title": title, "stages": written, "partings": partings} if trace.is_worked else None
