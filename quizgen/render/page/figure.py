"""A question's figure, a diagram, and numbers with labels, as blocks."""

from dataclasses import replace

from quizgen.problem.model import Figure, shown_cells
from quizgen.render.page.blocks import Align, Block, Cell, Chart, Picture, Table
from quizgen.render.page.phrases import plain_lines
from quizgen.render.svg.diagrams import read_diagram
from quizgen.render.svg.figures import figure_width

_SMALL = 0.8


def figure_block(figure: Figure, *, small: bool) -> Block:
    if figure.kind != "table":
        return Chart(figure, figure_width(figure) * (_SMALL if small else 1))
    cells = shown_cells(figure.printed)
    table = labelled(cells, figure.row_labels, figure.column_labels, figure.row_title)
    over = Cell(plain_lines(figure.column_title), span=len(cells[0]))
    corner = (Cell(()),) if figure.row_labels else ()
    head = ((*corner, over), *table.head) if figure.column_title else table.head
    return replace(table, head=head, caption=figure.caption, alt=figure.alt)


def diagram_block(kind: str, text: str, *, small: bool) -> Picture:
    chart, zoom = read_diagram(kind, text), _SMALL if small else 1
    width, height = (round(0.091 * zoom * side, 2) for side in chart.size)
    file, markup = chart.svg(alone=True).encode(), chart.svg(alone=False, zoom=zoom)
    return Picture(file, "svg", chart.alt, width, height, markup=markup)


def labelled(
    cells: list[list[str]], rows: tuple[str, ...], columns: tuple[str, ...], corner: str = ""
) -> Table:
    """Build a table of numbers, with the names of their rows and columns."""
    body = [tuple(Cell(plain_lines(text)) for text in row) for row in cells]
    for index, name in enumerate(rows):
        body[index] = Cell(plain_lines(name), header=True), *body[index]
    head = tuple(Cell(plain_lines(name)) for name in ((corner, *columns) if rows else columns))
    align = aligned("left", 1 if rows else 0) + aligned("right", len(cells[0]))
    return Table("data", (head,) if columns else (), tuple(body), align)


def aligned(how: Align, columns: int) -> tuple[Align, ...]:
    return (how,) * columns
