"""A pool as Canvas's groups of items. Each item stands alone, with all that it needs to say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, assert_never

from markupsafe import Markup

from quizgen.bank.notes import Mistake
from quizgen.export import canvas_cells, numbers
from quizgen.export.inputs import drop_downs, input_of
from quizgen.export.numbers import NumberBox
from quizgen.export.pools import Export, Pool
from quizgen.problem.model import Part, Problem

MAX_TEXT = 16_384  # characters; Canvas drops a longer question text


@dataclass(frozen=True)
class CanvasItem:
    kind: str  # Canvas's name for it, less "_question"
    text: Markup
    solution: str = ""
    if_wrong: str = ""
    options: Sequence[tuple[Markup, Markup, bool]] = ()  # text, why, and whether it is right
    ranges: Sequence[tuple[str, str]] = ()
    blanks: Sequence[tuple[str, Sequence[str]]] = ()  # name and spellings
    rows: Sequence[tuple[str, int]] = ()  # of a matching: the text, and which of `matches` is right
    matches: Sequence[str] = ()


@dataclass(frozen=True)
class ItemGroup:
    """The items of which a student gets one: the same part or cell of each problem of a pool."""

    title: str
    points: float
    items: Sequence[CanvasItem]


@dataclass(frozen=True)
class ItemBuilder:
    """Makes the items for one part of a pool's problems."""

    export: Export
    pool: Pool
    index: int  # of the part

    def groups(self) -> Iterator[ItemGroup]:
        """Yield the part's group, or one for each cell that is asked alone."""
        pool, part = self.pool, self.pool.first.parts[self.index]
        if all(input_of(problem.parts[self.index]) == "numbers" for problem in pool.problems):
            most = max(1, int(part.points))  # no cell is worth less than a point
            rows = self._numeric(pool.problems, most)
        else:  # in a multiple-choice run, a draw that has no fair wrong options keeps its boxes
            rows = [[self._single(problem)] for problem in pool.problems]
        if any(len(item.text) > MAX_TEXT for item in chain(*rows)):
            loss = f"Canvas drops a text of over {MAX_TEXT:,} characters. Shorten the question."
            self._lose(loss)
        shares = _shares(part.points, len(rows[0]))
        for place, items in enumerate(zip(*rows, strict=True)):
            cell = f", cell {place + 1}" if len(shares) > 1 else ""
            yield ItemGroup(f"{pool.name(part)} {pool.first.title}{cell}", shares[place], items)

    def _single(self, problem: Problem) -> CanvasItem:
        part = problem.parts[self.index]
        match taken := input_of(part):
            case "numbers":
                return self._numeric([problem], 1)[0][0]
            case "options":
                if part.many:
                    self._lose("A wrong tick costs as much as a right one earns.")
                written = self.export.writer.options(part, problem, part.label in self.pool.ordered)
                options = [(text, why, per_cent > 0) for text, why, per_cent in written]
                kind = "multiple_answers" if part.many else "multiple_choice"
                return self._item(kind, problem, self._text("choice", problem), options=options)
            case "letters":
                if not part.prompts:
                    loss = "Classic Quizzes have no ordering, so items are matched to positions."
                    self._lose(loss)
                shown, text = drop_downs(part), self._text("matching", problem)
                rows = list(zip(shown.rows, shown.right, strict=True))
                return self._item("matching", problem, text, rows=rows, matches=shown.choices)
            case "essay":
                return self._essay(problem)
        assert_never(taken)

    def _numeric(self, problems: Sequence[Problem], most: int) -> list[list[CanvasItem]]:
        """Return for each problem a grid of blanks, up to `most` single cells, or an essay."""
        versions = [problem.parts[self.index] for problem in problems]
        if canvas_cells.suits_blanks(versions):
            self._lose(
                "Whole numbers in a grid are compared as text, and every right cell earns its "
                "share, even one that is easy to guess."
            )
            return [[self._blanks(problem)] for problem in problems]
        chosen = canvas_cells.chosen_cells(versions, most)
        if not chosen[0]:
            loss = "An answer that cannot be typed into a number box is an essay, for you to mark."
            self._lose(loss)
            return [[self._essay(problem)] for problem in problems]
        if len(chosen[0]) < sum(map(len, numbers.grid(versions[0]))):
            self._lose(
                "Of a matrix of decimals or fractions, only the cells that best catch the known "
                "mistakes are asked, and they carry the part's points."
            )
        pairs = zip(problems, chosen, strict=True)
        return [[self._number(problem, cell) for cell in cells] for problem, cells in pairs]

    def _essay(self, problem: Problem) -> CanvasItem:
        parts = [problem.parts[self.index]]
        guide = self.export.writer.html("solution", problem, parts, for_grader=True)
        return CanvasItem("essay", self._text("essay", problem), guide)

    def _blanks(self, problem: Problem) -> CanvasItem:
        grid = numbers.grid(problem.parts[self.index])
        text = self._text("blanks", problem, [[f"[{_blank(c)}]" for c in row] for row in grid])
        blanks = [(_blank(cell), numbers.spellings(cell.key)) for cell in chain(*grid)]
        return self._item("fill_in_multiple_blanks", problem, text, *chain(*grid), blanks=blanks)

    def _number(self, problem: Problem, cell: NumberBox) -> CanvasItem:
        if (factor := canvas_cells.factor(cell)) > 1:
            loss = "Canvas keeps four decimals, so students multiply a small answer by 10 or more."
            self._lose(loss)
        text = self._text("cell", problem, _place(cell, problem.parts[self.index]), factor)
        ranges = [tuple(map(numbers.decimal, span)) for span in canvas_cells.ranges(cell)]
        return self._item("numerical", problem, text, cell, ranges=ranges)

    def _item(
        self, kind: str, problem: Problem, text: Markup, *cells: NumberBox, **answers: Any
    ) -> CanvasItem:
        """Return an item with the working up to its part, the hint, and the mistakes in `cells`."""
        part, writer = problem.parts[self.index], self.export.writer
        slips: dict[str, tuple[str, str, Mistake]] = {}
        for cell in cells:
            place = _place(cell, part) if len(cells) > 1 else ""
            for name, value in cell.slips.items():
                shown = value.replace("-", "−").replace("inf", "∞")
                slips.setdefault(name, (shown, place, self.export.sheet.mistakes[name]))
        if slips:
            self.export.lose(
                "Feedback cannot depend on the number typed, so after any wrong one it lists what "
                "each known mistake gives."
            )
        solution = writer.html("solution", problem, problem.parts[: self.index + 1])
        if_wrong = writer.html("if_wrong", problem, part, slips.values())
        return CanvasItem(kind, text, solution, if_wrong, **answers)

    def _text(self, form: str, problem: Problem, *values: object) -> Markup:
        return self.export.writer.html(f"{form}_part", problem, self.index, *values)

    def _lose(self, loss: str) -> None:
        self.export.lose(loss, self.pool.name(self.pool.first.parts[self.index]))


def _blank(cell: NumberBox) -> str:
    return f"cell_{cell.row + 1}_{cell.column + 1}"


def _place(cell: NumberBox, part: Part) -> str:
    """For example "row 2, column 1", or "entry 3" of a vector."""

    def side(word: str, index: int, labels: Sequence[str]) -> str:
        label = labels[index] if labels else ""
        number = str(index + 1)
        return f"{word} {number}" + ("" if label in ("", number) else f" (labelled “{label}”)")

    if " " not in part.printed:
        return ""
    if ";" not in part.printed:
        return side("entry", cell.column, part.column_labels)
    row = side("row", cell.row, part.row_labels)
    return f"{row}, {side('column', cell.column, part.column_labels)}"


def _shares(points: float, count: int) -> list[float]:
    """Whole points for each cell, but for the last, which takes what is left."""
    share = int(points / count)
    return [*[share] * (count - 1), round(points - share * (count - 1), 6)]
