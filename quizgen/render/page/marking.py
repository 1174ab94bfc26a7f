"""The marking sheet: each question's answers on every paper, for whoever marks by hand.

It is made in pieces of bounded size, which can be laid out apart and then joined.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from quizgen.errors import counted
from quizgen.problem import kinds
from quizgen.problem.model import Problem
from quizgen.render.page import blocks as b
from quizgen.render.page.figure import aligned
from quizgen.render.page.inline import Inline, LineBreak, Text
from quizgen.render.page.phrases import bold, captioned, italic, plain_lines, run_on
from quizgen.render.page.prose import prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.tiles import runs
from quizgen.sheet.run import Sheet, Version

MAX_ABREAST = 8  # with more papers than this, each has a row
PIECE = 60  # papers
_LINE = 148  # characters across a page; half as many in large print
_PROSE = 21  # characters that a column of prose asks for
_WRONG = 36  # and a column of wrong answers
_GAP = 3  # characters between columns
_BETWEEN = "\N{NO-BREAK SPACE}" * 2  # entries; with one space, 4 800 could be one number or two

Mistakes = list[tuple[str, list[list[str]]]]  # what a student did, and what it puts on each paper


@dataclass(frozen=True)
class Piece:
    bookmark: str
    holders: Sequence[b.Cell]
    questions: dict[int, list[Problem]]  # by number: that problem on each holder's paper
    abreast: bool
    opens: bool  # whether the sheet starts with this piece


@dataclass(frozen=True)
class AnswerCell:
    figures: str = ""  # plain text in columns
    prose: str = ""  # Markdown with TeX

    @property
    def width(self) -> int:
        lines = self.figures.splitlines()
        return max([_PROSE if self.prose else 12, *map(len, lines)]) + _GAP

    def cell(self, settings: PageSettings) -> b.Cell:
        figures = b.Listing(tuple((("plain", line),) for line in self.figures.splitlines()))
        return b.Cell(((figures,) if self.figures else ()) + prose(self.prose, settings))


@dataclass(frozen=True)
class PartColumn:
    """A part, across papers. What all of them share is said once, and the rest is in `entries`."""

    name: str
    points: float
    ask: str
    tolerance: str
    guidance: list[tuple[str, str]]  # a caption and prose
    entries: list[AnswerCell]

    def heading(self, *, two_lines: bool = False) -> b.Blocks:
        gap: Inline = LineBreak() if two_lines else Text(" ")
        tolerance = (gap, Text(self.tolerance)) if self.tolerance else ()
        worth = Text(f" [{counted(self.points, 'point')}]")
        return (b.Paragraph((bold(self.name), worth, *tolerance)),)

    @property
    def shown(self) -> bool:
        return any(entry != AnswerCell() for entry in self.entries)


def holder(name: str, id: str, code: str) -> b.Cell:
    """Build the cell that says whose answers these are: a student's, or those of "Version A"."""
    # The invisible marks let a name run in its own direction.
    name, number = (f"\u2068{text}\u2069" for text in (name, id))
    below = f"{number} · {code}" if id else code
    return b.Cell((b.Paragraph((bold(name), LineBreak(), Text(below))),), header=True)


def pieces(versions: Sequence[Version], holders: Sequence[b.Cell]) -> list[Piece]:
    numbers = range(1, len(versions[0].problems) + 1)
    if len(versions) <= MAX_ABREAST:
        questions = {n: [version.problems[n - 1] for version in versions] for n in numbers}
        return [Piece("", holders, questions, abreast=True, opens=True)]
    result: list[Piece] = []
    for number in numbers:
        for start in range(0, len(versions), PIECE):
            problems = [version.problems[number - 1] for version in versions[start : start + PIECE]]
            bookmark = f"Question {number}, papers {start + 1} to {start + len(problems)}"
            held = holders[start : start + PIECE]
            result.append(Piece(bookmark, held, {number: problems}, False, opens=not result))
    return result


def title_of(sheet: Sheet) -> str:
    return f"{sheet.title}: marking sheet"


def marking_sheet(sheet: Sheet, piece: Piece) -> b.Page:
    settings = PageSettings(large_print=sheet.large_print, pictures=sheet.pictures)
    advice = (
        "Match the code at the foot of the paper first. A tolerance applies to each entry. "
        "The keys have the working."
    )
    masthead = b.Masthead(title_of(sheet), sheet.course, facts=(advice,))
    blocks: list[b.Block] = [masthead] if piece.opens else []
    for number, problems in piece.questions.items():
        worth = counted(problems[0].points, "point")
        blocks.append(b.Heading((Text(f"{number}. {problems[0].title} [{worth}]"),), "topic"))
        layout = _side_by_side if piece.abreast else _row_per_paper
        wrong = [(sheet.mistakes[name].did, signs) for name, signs in _wrong(problems).items()]
        blocks += layout(piece.holders, list(_part_columns(number, problems)), wrong, settings)
    page = settings.page(sheet, title_of(sheet), tuple(blocks), piece.bookmark or "Marking sheet")
    return replace(page, landscape=True)


def _side_by_side(
    holders: Sequence[b.Cell], parts: list[PartColumn], wrong: Mistakes, settings: PageSettings
) -> Iterator[b.Block]:
    room = _LINE // 2 if settings.large_print else _LINE
    side = 26 if settings.large_print or len(holders) > 4 else 46
    width = max(entry.width for part in parts for entry in part.entries)
    shown = [part for part in parts if part.shown]
    for run in runs(len(holders), (room - side) // width) if shown else ():
        rows = [
            (
                b.Cell(part.heading() + prose(part.ask, settings), header=True),
                *(part.entries[index].cell(settings) for index in run),
            )
            for part in shown
        ]
        if wrong:
            probably = b.Cell((b.Paragraph((italic("They probably"),)),), header=True)
            wrote = b.Cell((b.Paragraph((italic("if they wrote"),)),), header=True, span=len(run))
            rows.append((probably, wrote))
        for did, signs in wrong:
            cells = (b.Cell(plain_lines(*signs[index])) for index in run)
            rows.append((b.Cell(prose(did, settings), header=True), *cells))
        head = b.Cell(plain_lines("Part")), *(holders[index] for index in run)
        # With few papers, what the answers do not need saves lines in the first column.
        first = max(side, min(0.6 * room, room - len(run) * max(width, _WRONG)))
        yield _table(head, rows, [first, *[(room - first) / len(run)] * len(run)])
    yield from _guidance(parts, settings)


def _row_per_paper(
    holders: Sequence[b.Cell], parts: list[PartColumn], wrong: Mistakes, settings: PageSettings
) -> Iterator[b.Block]:
    room, side = (_LINE // 2, 22) if settings.large_print else (_LINE, 40)
    for part in parts:
        yield from run_on(part.heading(), captioned(Text("·"), prose(part.ask, settings)))
    yield from _guidance(parts, settings)
    for number, (did, _) in enumerate(wrong, 1):
        yield from captioned(bold(f"M{number}"), prose(f"They probably {did}", settings))
    columns = [(part.heading(two_lines=True), part.entries) for part in parts if part.shown]
    if wrong:
        columns.append((plain_lines("Wrong answers to expect"), _first_signs(wrong, len(holders))))
    widths = [max(entry.width for entry in entries) + 2 for _, entries in columns]
    for run in _fitting(widths, room - side):
        head = b.Cell(plain_lines("Paper")), *(b.Cell(columns[index][0]) for index in run)
        rows = [
            (whose, *(columns[index][1][row].cell(settings) for index in run))
            for row, whose in enumerate(holders)
        ]
        fixed = [side, *widths[run.start : run.stop - 1]]
        yield _table(head, rows, [*fixed, room - sum(fixed)])


def _table(
    head: tuple[b.Cell, ...], rows: list[tuple[b.Cell, ...]], widths: list[float]
) -> b.Table:
    shares = tuple(width / sum(widths) for width in widths)
    return b.Table("marking", (head,), tuple(rows), aligned("left", len(head)), shares)


def _guidance(parts: list[PartColumn], settings: PageSettings) -> Iterator[b.Block]:
    for part in parts:
        for index, (caption, text) in enumerate(part.guidance):
            blocks = captioned(italic(caption), prose(text, settings))
            yield from blocks if index else run_on(part.heading(), blocks)


def _part_columns(number: int, problems: Sequence[Problem]) -> Iterator[PartColumn]:
    for parts in zip(*(problem.parts for problem in problems), strict=True):
        first, finals = parts[0], [kinds.final(part) for part in parts]
        ask = _common([part.ask for part in parts]) or (first.symbol and f"${first.symbol}$")
        tolerance = _common([final.accepts for final in finals])
        guidance = {
            "Model answer.": [final.prose for final in finals],
            "Credit.": [part.credit for part in parts],
        }
        shared = [(name, _common(texts)) for name, texts in guidance.items() if _common(texts)]
        own = [texts for texts in guidance.values() if not _common(texts)]
        entries = [
            AnswerCell(
                "\n".join(filter(None, [final.text, "" if tolerance else final.accepts])),
                "\n\n".join(texts[index] for texts in own).strip(),
            )
            for index, final in enumerate(finals)
        ]
        name = problems[0].part_name(number, first)
        yield PartColumn(name, first.points, ask, tolerance, shared, entries)


def _common(texts: Sequence[str]) -> str:
    return texts[0] if len(set(texts)) == 1 else ""


def _wrong(problems: Sequence[Problem]) -> dict[str, list[list[str]]]:
    """Map each mistake to what it puts on each paper, such as "(b) row 1: 0.09 0.91"."""
    found: dict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in problems])
    for index, problem in enumerate(problems):
        for part in problem.parts:
            label = f"({part.label})" if len(problem.parts) > 1 else ""
            for wrong in part.wrong:
                sign = kinds.sign(part, wrong)
                words = [label, sign.row and f"{sign.row}:", _BETWEEN.join(sign.entries)]
                found[wrong.mistake][index].append(" ".join(filter(None, words)))
    return found


def _first_signs(wrong: Mistakes, papers: int) -> list[AnswerCell]:
    """List for each paper the numbered mistakes, with the first place where each shows."""
    numbered = [(n, signs) for n, (_, signs) in enumerate(wrong, 1)]
    return [
        AnswerCell("\n".join(f"M{n} {signs[index][0]}" for n, signs in numbered if signs[index]))
        for index in range(papers)
    ]


def _fitting(widths: Sequence[int], room: int) -> list[range]:
    """Group columns of these widths into runs that fit the room. A wider one will wrap."""
    fitted: list[range] = []
    for index in range(len(widths)):
        if fitted and sum(widths[fitted[-1].start : index + 1]) <= room:
            fitted[-1] = range(fitted[-1].start, index + 1)
        else:
            fitted.append(range(index, index + 1))
    return fitted
