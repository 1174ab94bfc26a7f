"""A page as calls to the functions of templates/typst/, which say how each block looks."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import assert_never

from quizgen.render.page import blocks as b
from quizgen.render.page import inline, sizes
from quizgen.render.page.walk import first_line
from quizgen.render.svg.figures import figure_svg
from quizgen.render.typst.lines import TypstPosition, breakable, formula, line
from quizgen.render.typst.values import TypstCode, Value, call, em, joined
from quizgen.templating import render

_LABEL = 1.9  # ems in which a part's label hangs
_WORTH = 5  # ems for its points
_SIDES = {"left": TypstCode("left"), "centre": TypstCode("center"), "right": TypstCode("right")}
_WHOLE, _OPENING = TypstCode("whole"), TypstCode("opening")  # see `chained` in templates/typst/


class TypstWriter:
    """Writes one page, and gathers the files that its source names."""

    def __init__(self, page: b.Page) -> None:
        self.page = page
        look = json.dumps([page.compact, page.large_print])
        self.files = {"footer.txt": page.footer.encode(), "look.json": look.encode()}
        self._in_section = False

    def document(self) -> TypstCode:
        page = self.page
        place = TypstPosition(page.width, page.height, page.large_print)
        return call(
            "sheet",
            joined(self._flow(page.blocks, place)),
            title=page.title,
            page_number=page.page_number,
            language=page.language.replace("_", "-").partition("-")[0],
            paper=page.paper,
            landscape=page.landscape,
            line=TypstCode(f"{page.line_length}mm"),
            size=TypstCode(f"{page.type_size}pt"),
        )

    def _flow(self, blocks: b.Blocks, place: TypstPosition) -> Iterator[TypstCode]:
        """Write a page's blocks. A section's heading and a little prose stay with its question."""
        waiting: b.Blocks = ()
        for block in blocks:
            if isinstance(block, b.Question):
                yield self._question(block, place, waiting)
                waiting = ()
            elif isinstance(block, b.Heading) and block.rank == "section":
                yield self.blocks(waiting, place)
                waiting = (block,)
            elif waiting and isinstance(block, b.Prose) and _is_little((*waiting, block), place):
                waiting += (block,)
            else:
                yield self.blocks((*waiting, block), place)
                waiting = ()
        yield self.blocks(waiting, place)

    def blocks(self, blocks: b.Blocks, place: TypstPosition) -> TypstCode:
        return joined([self.block(block, place) for block in blocks])

    def block(self, block: b.Block, place: TypstPosition) -> TypstCode:
        match block:
            case b.Heading():
                return self._heading(block.rank, line(block.content, place))
            case b.Paragraph():
                return call("par", line(block.content, place))
            case b.Formula():
                return call("displayed", formula(block.tex, place, True))
            case b.Items():
                items: list[Value] = [self.blocks(i, place.narrower(1.6)) for i in block.items]
                return call("items", block.start, items)
            case b.Group():
                return self._group(block, place)
            case b.Table():
                return self._table(block, place)
            case b.Chart(figure, width):
                drawn = self._image(figure_svg(figure).encode(), figure.alt, width, place)
                return call("illustration", drawn, figure.caption)
            case b.Picture():
                return call("illustration", self._picture(block, place), "")
            case b.Listing():
                return self._listing(block, place)
            case b.Room():
                return call("room", em(block.least), block.share)
            case b.Boxes():
                return self._boxes(block, place)
            case b.Options():
                return self._options(block, place)
            case b.Lines():
                return self._ruled(block)
            case b.Result():
                return self._result(block, place)
            case b.Question():
                return self._question(block, place)
            case b.Masthead():
                return self._masthead(block, place)
            case b.Blanks():
                return call("cover-blanks" if block.cover else "blanks", *map(_blank, block.blanks))
            case b.PageBreak():
                return call("pagebreak", weak=True)
        assert_never(block)

    def _question(
        self, block: b.Question, place: TypstPosition, section: b.Blocks = ()
    ) -> TypstCode:
        """Write a flat run of blocks, since only a page itself can share out its space.

        What must stay together is chained: each block sticks to the next. `section` is a heading
        with a little prose, which stays with the question.
        """
        chain = block if block.whole else replace(block, parts=block.parts[:1], after=())
        fits = sizes.height((*section, chain), place.room) < place.depth
        whole, opening = (block.whole, True) if fits else (_WHOLE, _OPENING)
        number = f"{block.number}. " if block.number else ""
        head = [self.blocks(section[:1], place)]
        head += [self._kept(section[1:], place, sticky=True)] if section[1:] else []
        head += [self._heading("topic", number + breakable(block.title, place.room / 1.3))]
        short = place.depth / (8 if self.page.compact else 2)
        if block.whole or sizes.height(block.intro, place.room) < short:
            head += [self._kept(block.intro, place, sticky=opening)] if block.intro else []
        else:  # it would leave too much of a page empty, so only its end goes with the first part
            head += [self.blocks(block.intro[:-1], place)]
            head += [self._kept(block.intro[-1:], place, sticky=opening)]
        parts = [
            joined(self._part(part, place, whole if n < len(block.parts) else bool(block.after)))
            for n, part in enumerate(block.parts, 1)
        ]
        after = [self._kept(block.after, place, sticky=False, above=em(1))] if block.after else []
        body = joined([*head, *parts, *after])
        if fits:
            return body
        start = TypstCode(f"((whole,opening)=>{joined([*head, *parts[:1]])})(false,false)")
        return call("chained", TypstCode(f"(whole,opening)=>{body}"), start, block.whole)

    def _kept(self, blocks: b.Blocks, place: TypstPosition, **look: TypstCode | bool) -> TypstCode:
        return call("kept", self.blocks(blocks, place), whole=place.holds(blocks), **look)

    def _part(
        self, part: b.Part, place: TypstPosition, sticks: TypstCode | bool
    ) -> list[TypstCode]:
        width = max(_LABEL, 0.6 * len(part.label) + 0.1) if part.label else 0
        place, indent = place.narrower(width), em(width)
        runs = [tuple(run) for _, run in groupby(part.blocks, _stretches)]
        # A room at the end may be cut short by the foot of the page, so nothing sticks to it.
        final = max((n for n, run in enumerate(runs) if not isinstance(run[0], b.Room)), default=-1)
        beside = place if place.large else place.narrower(_WORTH)
        first, role, rest = first_line(part.ask)
        worth = [call("trailing", part.worth)] if place.large else []
        label = call("hanging", indent, part.label)
        opening = joined([label, _styled(first, role, beside), *worth])
        ask = joined([call("par", opening), self.blocks(rest, beside)])
        whole = beside.holds(part.ask)
        held = whole and (final >= 0 or sticks)
        written = [call("ask", ask, part.worth, indent=indent, whole=whole, sticky=held)]
        for n, run in enumerate(runs):
            sticky = n < final or sticks
            match run[0]:
                case b.Room():
                    written.append(self.blocks(run, place))
                case b.Lines() as lines:
                    written.append(self._ruled(lines, indent=indent, sticky=sticky))
                case _:
                    written.append(self._kept(run, place, indent=indent, sticky=sticky))
        return written

    def _ruled(self, lines: b.Lines, **look: Value) -> TypstCode:
        url = self._url(lines.address)
        return call("ruled", lines.least, lines.share, url, lines.frame, **look)

    def _heading(self, rank: str, content: str) -> TypstCode:
        self._in_section |= rank == "section"
        level = {"section": 2, "topic": 2 + self._in_section, "minor": 3 + self._in_section}[rank]
        return call(f"{rank}-heading", level, content)

    def _group(self, group: b.Group, place: TypstPosition) -> TypstCode:
        inner = place.narrower(1.4) if group.role in ("indented", "framed") else place
        body = self.blocks(group.blocks, inner._replace(italic=group.role == "asked"))
        return call(group.role, body, whole=place.holds(group.blocks))

    def _masthead(self, head: b.Masthead, place: TypstPosition) -> TypstCode:
        return call(
            "cover-masthead" if head.cover else "masthead",
            breakable(head.title, place.room / 2.5),
            course=breakable(head.course, place.room / 1.5),
            label=breakable(head.label, place.room / 3),
            code=head.code,
            facts=[breakable(fact, place.room) for fact in head.facts],
            note=line(head.small, place) if head.small else None,
            logo=self._picture(head.logo, place) if head.logo else None,
        )

    def _options(self, block: b.Options, place: TypstPosition) -> TypstCode:
        within = place._replace(room=place.room / block.abreast).narrower(4.2)
        options = [self._option(each, within) for each in block.options]
        return call("options", block.abreast, *options)

    def _option(self, option: b.Option, place: TypstPosition) -> TypstCode:
        first, role, rest = first_line(option.blocks)
        said = option.letter, _styled(first, role, place), self.blocks(rest, place)
        tick = option.tick
        return call("option", *said, tick=bool(tick), url=self._url(tick), right=option.right)

    def _boxes(self, boxes: b.Boxes, place: TypstPosition) -> TypstCode:
        return call(
            "boxes",
            self._url(boxes.addresses[0][0]),
            len(boxes.addresses),
            len(boxes.addresses[0]),
            em(boxes.width),
            em(boxes.height),
            lead=formula(boxes.lead, place) if boxes.lead else None,
            unit=boxes.unit,
            note=boxes.note,
            brackets=boxes.brackets,
            between=boxes.between,
            row_labels=list(boxes.row_labels),
            column_labels=[breakable(label, 1.6 * boxes.width) for label in boxes.column_labels],
        )

    def _result(self, result: b.Result, place: TypstPosition) -> TypstCode:
        within = place.narrower(4 if result.lead else 1)
        if result.table:
            value = self._table(result.table, within, "bare")
        else:
            value = formula(result.value, within, True, True)
        return call(
            "result",
            value,
            formula=formula(result.formula, place, True) if result.formula else None,
            lead=formula(result.lead, place, True) if result.lead else None,
            continues=result.continues,
            labelled=result.table is not None,
            unit=result.unit,
            note=result.note,
            remark=line(result.remark, place) if result.remark else None,
        )

    def _table(self, table: b.Table, place: TypstPosition, role: str = "") -> TypstCode:
        count = len(table.align)
        scale = 1.0 if table.widths else min(1.0, place.room / sum(sizes.least_widths(table)))
        shares = table.widths or [1.0] * count
        rooms = [max(2.0, place.room * share / scale - sizes.CELL_PADDING) for share in shares]
        guessed = rooms if table.widths else [place.room / count] * count

        def cells(row: tuple[b.Cell, ...], in_head: bool) -> list[Value]:
            split = sizes.row_height(row, guessed) > 0.7 * place.depth
            divides = not in_head and count > 1 and all(cell.header for cell in row)
            written: list[Value] = []
            for column, cell in b.placed(row):
                room = sum(rooms[column : column + cell.span])
                body = self._cell(cell, place._replace(room=room))
                if divides:
                    body = call("divider", body)
                if in_head and cell.span > 1:
                    body = call("align", _SIDES["centre"], body)
                if cell.span > 1 or split:
                    body = call("table.cell", body, colspan=cell.span, breakable=split)
                written.append(body)
            return written + [None] * (count - sum(cell.span for cell in row))

        return call(
            f"{role or table.role}-table",
            [cell for row in table.head for cell in cells(row, True)],
            [cell for row in table.rows for cell in cells(row, False)],
            heads=len(table.head),
            columns=[TypstCode(f"{100 * share:.2f}%") for share in table.widths] or count,
            sides=[_SIDES[side] for side in table.align],
            caption=table.caption,
            scale=scale,
            whole=len(table.rows) < 16 and place.holds((table,)),
        )

    def _cell(self, cell: b.Cell, place: TypstPosition) -> TypstCode:
        match cell.blocks:
            case (b.Paragraph(content),):
                return line(content, place)
            case (b.Listing(numbered=False) as listing, *rest):
                figures = "\n".join(breakable(text, 1.5 * place.room) for text in listing.texts)
                typed = call("par", call("typed", figures))
                return joined([typed, self.blocks(tuple(rest), place)])
        return self.blocks(cell.blocks, place)

    def _listing(self, listing: b.Listing, place: TypstPosition) -> TypstCode:
        lines: list[Value] = []
        for tokens, text in zip(listing.lines, listing.texts, strict=True):
            indent = min(len(text) - len(text.lstrip(" ")), int(place.room))
            room = 1.4 * (place.room - 3.5 - 0.525 * indent)
            pieces = [call("token", kind, breakable(piece, room)) for kind, piece in tokens]
            lines.append([indent, joined(pieces)])
        return call("listing", lines, listing.numbered, whole=place.holds((listing,)))

    def _picture(self, picture: b.Picture, place: TypstPosition) -> TypstCode:
        svg = picture.data
        if picture.type != "svg":
            svg = render("typst/wrapped.svg", picture=picture).encode()
        return self._image(svg, picture.alt, picture.width, place)

    def _image(self, svg: bytes, alt: str, width: float, place: TypstPosition) -> TypstCode:
        name = f"picture-{len(self.files)}.svg"
        self.files[name] = svg
        drawn = call("image", f"/{name}", alt=alt, width=em(min(width, place.room)))
        return call("within", em(place.room), em(0.85 * place.depth), drawn)

    def _url(self, address: b.Address | None) -> str | None:
        return address.url if address and self.page.scan else None


def _blank(blank: b.Blank) -> TypstCode:
    return call("blank", blank.caption, TypstCode(f"{blank.length:.2f}mm"), blank.url, blank.value)


def _is_little(blocks: b.Blocks, place: TypstPosition) -> bool:
    return sizes.height(blocks, place.room) < place.depth / 3


def _styled(content: inline.Line, role: str, place: TypstPosition) -> TypstCode:
    written = line(content, place._replace(italic=role == "asked"))
    return call({"asked": "asked", "small": "smaller"}[role], written) if role else written


def _stretches(block: b.Block) -> int:
    """Return 0 for a block of a fixed height, or else a number that no other block has."""
    return id(block) if isinstance(block, b.Room | b.Lines) else 0
