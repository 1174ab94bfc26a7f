"""A pool as Canvas's groups of items. Each item stands alone, with all that it needs to say."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import assert_never

from markupsafe import Markup

from quizgen.bank.notes import Mistake
from quizgen.export import canvas_cells, numbers
from quizgen.export.inputs import Input, drop_downs, input_of
from quizgen.export.numbers import NumberBox
from quizgen.export.pools import Losses, Pool
from quizgen.export.writer import HtmlWriter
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
    mistakes: Mapping[str, Mistake]
    writer: HtmlWriter
    losses: Losses

    def groups(self, pool: Pool) -> Iterator[ItemGroup]:
        for index, part in enumerate(pool.first.parts):
            rows = self._items(pool, index)
            if any(len(item.text) > MAX_TEXT for item in chain(*rows)):
                loss = f"Canvas drops a text of over {MAX_TEXT:,} characters. Shorten the question."
                self.losses.add(loss, pool.name(part))
            shares = _shares(part.points, len(rows[0]))
            for place, items in enumerate(zip(*rows, strict=True)):
                cell = f", cell {place + 1}" if len(shares) > 1 else ""
                yield ItemGroup(f"{pool.name(part)} {pool.first.title}{cell}", shares[place], items)

    def _items(self, pool: Pool, index: int) -> list[list[CanvasItem]]:
        """For each problem, the items of one part. All problems have as many."""
        versions = [problem.parts[index] for problem in pool.problems]
        name = pool.name(versions[0])
        if all(input_of(part) is Input.NUMBERS for part in versions):
            most = max(1, int(versions[0].points))  # no cell is worth less than a point
            return self._numeric(pool.problems, index, name, most)
        # In a multiple-choice run, a draw that has no fair wrong options keeps its boxes.
        return [[self._item(pool, problem, index)] for problem in pool.problems]

    def _item(self, pool: Pool, problem: Problem, index: int) -> CanvasItem:
        part = problem.parts[index]
        match taken := input_of(part):
            case Input.NUMBERS:
                return self._numeric([problem], index, pool.name(part), 1)[0][0]
            case Input.OPTIONS:
                if part.many:
                    loss = "A wrong tick costs as much as a right one earns."
                    self.losses.add(loss, pool.name(part))
                return self._choice(problem, index, part.label in pool.ordered)
            case Input.LETTERS:
                if not part.prompts:
                    loss = "Classic Quizzes have no ordering, so items are matched to positions."
                    self.losses.add(loss, pool.name(part))
                return self._matching(problem, index)
            case Input.ESSAY:
                return self._essay(problem, index)
        assert_never(taken)

    def _matching(self, problem: Problem, index: int) -> CanvasItem:
        shown = drop_downs(problem.parts[index])
        return CanvasItem(
            "matching",
            self.writer.html("matching_part", problem, index),
            *self._feedback(problem, index, []),
            rows=list(zip(shown.rows, shown.right, strict=True)),
            matches=shown.choices,
        )

    def _numeric(
        self, problems: Sequence[Problem], index: int, name: str, most: int
    ) -> list[list[CanvasItem]]:
        versions = [problem.parts[index] for problem in problems]
        if canvas_cells.suits_blanks(versions):
            self.losses.add(
                "Whole numbers in a grid are compared as text, and every right cell earns its "
                "share, even one that is easy to guess.",
                name,
            )
            return [[self._blanks(problem, index)] for problem in problems]
        chosen = canvas_cells.chosen_cells(versions, most)
        if not chosen[0]:
            loss = "An answer that cannot be typed into a number box is an essay, for you to mark."
            self.losses.add(loss, name)
            return [[self._essay(problem, index)] for problem in problems]
        if len(chosen[0]) < sum(map(len, numbers.grid(versions[0]))):
            self.losses.add(
                "Of a matrix of decimals or fractions, only the cells that best catch the known "
                "mistakes are asked, and they carry the part's points.",
                name,
            )
        return [
            [self._number(problem, index, cell, name) for cell in cells]
            for problem, cells in zip(problems, chosen, strict=True)
        ]

    def _essay(self, problem: Problem, index: int) -> CanvasItem:
        return CanvasItem(
            "essay",
            self.writer.html("essay_part", problem, index),
            self.writer.html("solution", problem, [problem.parts[index]], for_grader=True),
        )

    def _choice(self, problem: Problem, index: int, ordered: bool) -> CanvasItem:
        part, writer = problem.parts[index], self.writer
        written = writer.options(part, problem, ordered)
        return CanvasItem(
            "multiple_answers" if part.many else "multiple_choice",
            writer.html("choice_part", problem, index),
            *self._feedback(problem, index, []),
            options=[(text, why, per_cent > 0) for text, why, per_cent in written],
        )

    def _blanks(self, problem: Problem, index: int) -> CanvasItem:
        grid = numbers.grid(problem.parts[index])
        boxes = [[f"[{_blank(cell)}]" for cell in row] for row in grid]
        return CanvasItem(
            "fill_in_multiple_blanks",
            self.writer.html("blanks_part", problem, index, boxes),
            *self._feedback(problem, index, list(chain(*grid))),
            blanks=[(_blank(cell), numbers.spellings(cell.key)) for cell in chain(*grid)],
        )

    def _number(self, problem: Problem, index: int, cell: NumberBox, name: str) -> CanvasItem:
        part = problem.parts[index]
        factor = canvas_cells.factor(cell, part)
        if factor > 1:
            loss = "Canvas keeps four decimals, so students multiply a small answer by 10 or more."
            self.losses.add(loss, name)
        return CanvasItem(
            "numerical",
            self.writer.html("cell_part", problem, index, _place(cell, part), factor),
            *self._feedback(problem, index, [cell]),
            ranges=[
                (numbers.decimal(low), numbers.decimal(high))
                for low, high in canvas_cells.ranges(cell, part)
            ],
        )

    def _feedback(
        self, problem: Problem, index: int, cells: Sequence[NumberBox]
    ) -> tuple[str, str]:
        """The working up to this part, and for a wrong answer the hint and the known mistakes."""
        part = problem.parts[index]
        slips: dict[str, tuple[str, str, Mistake]] = {}
        for cell in cells:
            place = _place(cell, part) if len(cells) > 1 else ""
            for name, value in cell.slips.items():
                shown = value.replace("-", "−").replace("inf", "∞")
                slips.setdefault(name, (shown, place, self.mistakes[name]))
        if slips:
            self.losses.add(
                "Feedback cannot depend on the number typed, so after any wrong one it lists what "
                "each known mistake gives."
            )
        return (
            self.writer.html("solution", problem, problem.parts[: index + 1]),
            self.writer.html("if_wrong", problem, part, slips.values()),
        )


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
