"""A question with its working and answers, for a key, solutions or a worked example."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import assert_never

from quizgen.bank.notes import Mistake
from quizgen.problem import kinds, model
from quizgen.problem.kinds import shapes
from quizgen.render.page import blocks as b
from quizgen.render.page import frame
from quizgen.render.page.answering import lettered_items
from quizgen.render.page.figure import labelled
from quizgen.render.page.final_answers import Slip, answer, slips
from quizgen.render.page.inline import Inline, LineBreak, Maths, Text
from quizgen.render.page.phrases import bold, captioned, italic, plain_lines, run_on
from quizgen.render.page.prose import prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.tiles import tiles


def solved(
    problem: model.Problem,
    number: int | None,
    settings: PageSettings,
    mistakes: Mapping[str, Mistake] | None,
) -> b.Question:
    """Build a solved question: for the teacher with `mistakes`, and for students with None."""
    intro, asks = frame.intro_and_asks(problem, replace(settings, repeating=True))
    solver = _Solver(settings, problem.figures, for_teacher=mistakes is not None)
    parts = []
    for part, ask in zip(problem.parts, asks, strict=True):
        # A page that starts with part 4b should say so.
        label = f"{number}{part.label}" if number and number < 100 else f"({part.label})"
        label = label if len(problem.parts) > 1 else ""
        ask = (b.Group("asked" if part.ask else "small", ask),) if ask else ()
        example = settings.traces.example(problem, part) if settings.traces else ""
        blocks = (*solver.blocks(part), *prose(example, settings))
        parts.append(frame.part_block(label, part.points, ask, blocks, settings))
    after = () if mistakes is None else tuple(_notes(problem, mistakes, settings))
    intro = (b.Group("small", intro),) if intro else ()
    return b.Question(number, problem.title, intro, tuple(parts), after)


@dataclass(frozen=True)
class _Solver:
    settings: PageSettings
    figures: Mapping[str, model.Figure]
    for_teacher: bool

    def blocks(self, part: model.Part) -> Iterator[b.Block]:
        _, final = self.settings.words.gettext, kinds.final(part)
        match room := kinds.room(part):
            case shapes.Boxes():
                yield from self._worked(part, room, final)
            case shapes.Options():
                yield from self._prose(part.solution)
                yield from self._options(part, final)
            case shapes.Letters():
                yield from lettered_items(room, self.settings, self.figures)
                yield from self._prose(part.solution)
                numbered = (f"{n}: {letter}" for n, letter in enumerate(final.letters, 1))
                texts = numbered if room.prompts else final.letters
                yield b.Result(r" \quad ".join(rf"\text{{{text}}}" for text in texts))
            case shapes.Lines():
                answered = captioned(bold(_("Model answer.")), self._prose(final.prose))
                yield b.Group("framed", answered)
                yield from self._prose(part.solution)
            case _:
                assert_never(room)
        if self.for_teacher:
            yield from captioned(italic("Credit."), self._prose(part.credit))

    def _prose(self, text: str) -> b.Blocks:
        return prose(text, self.settings, self.figures)

    def _worked(
        self, part: model.Part, room: shapes.Boxes, final: shapes.Final
    ) -> Iterator[b.Block]:
        _, end = self.settings.words.gettext, answer(part)
        yield from self._prose(end.working)
        *earlier, formula = tiles(end.formula, self.settings)
        yield from map(b.Formula, earlier)
        note = _("one of many right answers") if room.precision == "any" else ""
        exactly = part.rounded and part.exact_form
        remark = (Text(_("exactly") + " "), Maths(part.exact_form)) if exactly else ()
        first, *others = tiles(end.value, self.settings, bold=True)
        *before, last = b.Result(first, formula, end.lead, end.continues), *map(b.Result, others)
        if first == end.value and self._has_table(room, final):
            cells = list(map(list, final.cells))
            last = replace(last, table=labelled(cells, room.row_labels, room.column_labels))
        yield from before
        note = final.accepts if self.for_teacher else note
        yield replace(last, unit=part.unit, note=note, remark=remark)

    def _has_table(self, room: shapes.Boxes, final: shapes.Final) -> bool:
        """Whether an answer has labels to show, and fits the page as one table."""
        labels = room.column_labels or [""] * room.columns
        columns = zip(labels, *final.cells, strict=True)
        width = sum(0.5 * max(map(len, column)) + 0.7 for column in columns)
        width += 0.5 * max(map(len, room.row_labels), default=0)
        fits = width <= self.settings.line - 1 and 1.6 * room.rows <= self.settings.height
        return fits and bool(room.row_labels or room.column_labels)

    def _options(self, part: model.Part, final: shapes.Final) -> Iterator[b.Block]:
        _ = self.settings.words.gettext
        right, others = [], []
        for option in part.options:
            text, why = self._prose(option.text), self._prose(option.why)
            if option.letter in final.letters:
                blocks = text + captioned(italic(_("Why.")), why)
                right.append(b.Option(option.letter, blocks, right=True))
            else:
                blocks = run_on(text, captioned(italic("\N{EN SPACE}" + _("Why not.")), why))
                others.append(b.Option(option.letter, blocks))
        none = b.Group("framed", (b.Paragraph((bold(_("None of the options")),)),))
        yield b.Options(tuple(right)) if right else none
        if others:
            yield b.Group("small", (b.Options(tuple(others)),))


def _notes(
    problem: model.Problem, mistakes: Mapping[str, Mistake], settings: PageSettings
) -> Iterator[b.Block]:
    if expected := slips(problem, mistakes):
        head = b.Cell(plain_lines("If they wrote")), b.Cell(plain_lines("they probably"))
        rows = ((b.Cell(_wrote(slip)), b.Cell(prose(slip.did, settings))) for slip in expected)
        share = 0.57 if settings.large_print or any(slip.long for slip in expected) else 0.42
        yield b.Table("slips", (head,), tuple(rows), ("left", "left"), (share, 1 - share))
    if problem.source:
        yield b.Group("small", captioned(Text("Source:"), prose(problem.source, settings)))


def _wrote(slip: Slip) -> b.Blocks:
    content: list[Inline] = []
    for text, tex in slip.lines:
        content += (LineBreak(), Text(text), Maths(tex)) if tex else (LineBreak(), Text(text))
    return (b.Paragraph(tuple(content[1:])),)
