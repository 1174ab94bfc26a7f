"""Where a student answers. It is built from a kind's `Room`, which holds no answer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import assert_never

from quizgen.language import Words
from quizgen.problem.kinds import shapes
from quizgen.render.maths.text import longest_line
from quizgen.render.page import blocks as b
from quizgen.render.page.inline import Text
from quizgen.render.page.phrases import captioned, italic, run_on
from quizgen.render.page.prose import Figures, prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.sizes import LETTER, RULED, lone_width
from quizgen.render.page.tiles import runs

# Boxes, in ems of 3.9 mm. Large print has ems of 6.4 mm, and a hand that is not much larger.
WIDTHS = {"narrow": 4.6, "wide": 5.8, "line": 22}
LONE_WIDTH, SQUARE, NARROWEST = 8, 2.4, 3.2
HEIGHT, FRACTION_HEIGHT = 2.4, 3
LARGE_PRINT_SCALE = 0.8
GAP = 0.3
_LEAST_SHARE = 0.05  # after a part that needs no room, so that such parts still fill their page
_PROMPT = 8  # ems that room to work leaves for what the question gives
# How many options to try in a row, where 4 or 2 would leave one on a row by itself.
_ABREAST = {3: (4, 3), 5: (5, 3, 2), 6: (3, 2), 9: (5, 3, 2)}
_WIDEST_LABEL = 6.5  # ems; a longer word above a column is broken


@dataclass(frozen=True)
class Answering:
    name: str  # of the part: "1a"
    need: float  # how much room to work, against the usual amount
    settings: PageSettings
    figures: Figures

    def ask_and_room(self, ask: b.Blocks, room: shapes.Room) -> tuple[b.Blocks, b.Blocks]:
        """Return the ask, which goes on to say how to answer, and the blocks to answer in."""
        blocks = list(self._blocks(room))
        if self.settings.compact:
            blocks = [each for each in blocks if not isinstance(each, b.Room | b.Boxes | b.Lines)]
        elif self.need == 0:
            blocks.append(b.Room(0, _LEAST_SHARE))
        return run_on(ask, self._instruction(room)), tuple(blocks)

    def _instruction(self, room: shapes.Room) -> b.Blocks:
        """Say how to answer. On a compact sheet, that includes what the boxes would say."""
        _, compact = self.settings.words.gettext, self.settings.compact
        match room:
            case shapes.Boxes() if compact:
                text = f"({'; '.join(self._facts(room))})"
            case shapes.Options(many=False) if compact:
                return ()
            case shapes.Options(many=many) if self.settings.scan:
                text = _("Cross all that apply.") if many else _("Cross one box.")
            case shapes.Options(many=many):
                text = _("Circle all that apply.") if many else _("Circle one letter.")
            case shapes.Letters(prompts=()):
                text = _("Write the letters in order, first to last.")
            case shapes.Letters(repeats=True):
                text = _("Write a letter for each number. A letter may be used more than once.")
            case shapes.Letters():
                text = _("Write a letter for each number.")
            case _:
                return ()
        return (b.Paragraph((italic(text),)),)

    def _blocks(self, room: shapes.Room) -> Iterator[b.Block]:
        match room:
            case shapes.Boxes():
                yield from self._boxes(room)
            case shapes.Options():
                ticked = self.name if self.settings.scan else ""
                yield options(room.items, self.settings, self.figures, ticked)
                least = min(4 * self.need, self.settings.height / 2) if self.need > 1 else 0
                yield b.Room(least, self.need * (1 if least else 0.15))
            case shapes.Letters():
                yield from lettered_items(room, self.settings, self.figures)
                yield b.Room(0.2, 0.2 * self.need)
                unbroken = tuple(text.replace(" ", "\N{NO-BREAK SPACE}") for text in room.prompts)
                labels = unbroken if _are_numbered(room.prompts) else _numbers(room.count)
                grid = shapes.Boxes(1, room.count, "bits", column_labels=labels)
                yield from self._grids(grid, note="")
            case shapes.Lines():
                most = min(16, int(self.settings.height / RULED))
                count = min(math.ceil((8 if room.draw else 4) * self.need), most) or 1
                yield b.Lines(b.Address(self.name), count, self.need, room.draw)
            case _:
                assert_never(room)

    def _boxes(self, room: shapes.Boxes) -> Iterator[b.Block]:
        grids = list(self._grids(room, precision(room, self.settings.words)))
        # Tall boxes leave room to work beside them, so they need less above.
        least = self.need * (6 + room.rows) - 2.4 * room.rows - 1.5
        share = self.need * (1 + 0.15 * min(room.rows * room.columns - 1, 10))
        if room.precision in ("bits", "sizes") and self.need <= 1:
            least, share = 0, share / 4
        free = self.settings.height - len(grids[0].addresses) * (grids[0].height + GAP)
        yield b.Room(round(max(min(least, free - _PROMPT), 0.4), 1), share)
        yield from grids

    def _grids(self, room: shapes.Boxes, note: str) -> Iterator[b.Boxes]:
        """Yield one grid, or several if its boxes would be too narrow or too many for a page."""
        settings = self.settings
        scale = LARGE_PRINT_SCALE if settings.large_print else 1
        width, height = (scale * size for size in _size(room))
        down = runs(room.rows, int((settings.height - 2) / (height + GAP)))
        gap = 1.5 if room.between else GAP
        beside = 0.55 * (len(room.unit) + max(map(len, room.row_labels), default=2))
        lead = min(0.5 * len(longest_line(room.symbol)) + 2, 14) if room.symbol else 0
        free = max(settings.line - 1.5 - beside - lead, 8)
        word = max(map(len, " ".join(room.column_labels).split(" ")), default=0)
        label = word and min((0.56 if settings.large_print else 0.51) * word + 0.7, _WIDEST_LABEL)
        across = runs(room.columns, int(free / (max(min(width, scale * NARROWEST), label) + gap)))
        width = round(min(max(width, label), free / len(across[0]) - gap), 2)
        row_labels = room.row_labels or _numbers(room.rows if len(down) > 1 else 0)
        column_labels = room.column_labels or _numbers(room.columns if len(across) > 1 else 0)
        # Before labels, "A =" would read as if A were the label beside it.
        equals = rf"{room.symbol} \text{{:}} \quad" if row_labels else f"{room.symbol} ="
        for rows, columns in product(down, across):
            last = (rows, columns) == (down[-1], across[-1])
            yield b.Boxes(
                addresses=tuple(
                    tuple(self._address(room, row, column) for column in columns) for row in rows
                ),
                width=width,
                height=round(height, 2),
                lead=equals if room.symbol and not rows.start + columns.start else "",
                unit=room.unit if last else "",
                note=note if last else "",
                brackets=room.bracketed and not row_labels and not column_labels,
                between=room.between,
                row_labels=row_labels[rows.start : rows.stop],
                column_labels=column_labels[columns.start : columns.stop],
            )

    def _address(self, room: shapes.Boxes, row: int, column: int) -> b.Address:
        """Return a box's address. An expression's is the whole part, as no scanner reads it."""
        return b.Address(self.name) if room.width == "line" else b.Address(self.name, row, column)

    def _facts(self, room: shapes.Boxes) -> Iterator[str]:
        _, words = self.settings.words.gettext, self.settings.words
        yield _("1 or 0 for each entry") if room.precision == "bits" else precision(room, words)
        if room.unit:
            yield _("in {unit}").format(unit=room.unit)
        for name, labels in ((_("rows"), room.row_labels), (_("columns"), room.column_labels)):
            if labels:
                yield f"{name}: {', '.join(labels)}"


def precision(room: shapes.Boxes, words: Words) -> str:
    """Return how exactly the boxes are to be filled in, in a few words."""
    _, n = words.gettext, room.places
    digits = words.ngettext("to {n} significant digit", "to {n} significant digits", n)
    decimals = words.ngettext("to {n} decimal", "to {n} decimals", n)
    return {
        "bits": _("1 or 0 in each box"),
        "sizes": _("whole numbers"),
        "digits": digits.format(n=n),
        "decimals": decimals.format(n=n) if n else _("to a whole number"),
        "any": _("any answer that fits"),
        "exact": _("exact"),
        "worked out": _("exact, worked out"),
        "expression": _("a formula, in any form"),
    }[room.precision]


def lettered_items(room: shapes.Letters, settings: PageSettings, figures: Figures) -> b.Blocks:
    """Build the numbered prompts, if they say more than their numbers, and the lettered items."""
    texts = () if _are_numbered(room.prompts) else room.prompts
    prompts = tuple(prose(text, settings, figures) for text in texts)
    listed: b.Blocks = (b.Items(prompts, 1),) if prompts else ()
    if settings.compact and sum(lone_width(each) + 3 for each in prompts) <= settings.line:
        gaps = ("", *["\N{EM SPACE}" * 2] * len(prompts))
        numbered = (captioned(Text(f"{gaps[n]}{n + 1}."), each) for n, each in enumerate(prompts))
        listed = reduce(run_on, numbered, ())
    return (*listed, options(room.items, settings, figures))


def options(
    items: tuple[shapes.Item, ...], settings: PageSettings, figures: Figures, part: str = ""
) -> b.Options:
    """Build the options. Given the name of their `part`, they have boxes to cross."""
    built = tuple(
        b.Option(
            letter, prose(text, settings, figures), b.Address(part, option=letter) if part else None
        )
        for letter, text in items
    )
    widest = max(lone_width(option.blocks) for option in built) + (3 * LETTER if part else 0)
    line = settings.line * (1.22 if settings.compact and not settings.large_print else 1)
    fitting = (n for n in _ABREAST.get(len(built), (4, 2)) if widest + 3 <= line / n)
    return b.Options(built, next(fitting, 1))


def _size(room: shapes.Boxes) -> tuple[float, float]:
    if room.precision == "bits":
        return SQUARE, SQUARE
    lone = room.rows * room.columns == 1 and room.width == "wide"
    return LONE_WIDTH if lone else WIDTHS[room.width], FRACTION_HEIGHT if room.fractions else HEIGHT


def _are_numbered(prompts: tuple[str, ...]) -> bool:
    """Return whether the prompts are one word with each box's number: Curve 1, Curve 2."""
    word = prompts[0].partition(" ")[0] if prompts else ""
    return word.isalpha() and prompts == tuple(f"{word} {n}" for n in _numbers(len(prompts)))


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(str(n + 1) for n in range(count))
