"""A page as calls to the functions of templates/typst/, which say how each block looks."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

from quizgen.render.page import blocks as b
from quizgen.render.page.address import Address
from quizgen.render.svg.figures import figure_svg
from quizgen.render.typst import sizes
from quizgen.render.typst.lines import TypstPosition, breakable, formula, line
from quizgen.render.typst.questions import first_line, question, styled
from quizgen.render.typst.tables import table
from quizgen.render.typst.values import Source, Value, call, em, joined
from quizgen.templating import render


class Writer:
    """Writes one page, and gathers the pictures that its source names."""

    def __init__(self, page: b.Page) -> None:
        self.page = page
        self.pictures: dict[str, bytes] = {}
        self._in_section = False

    def document(self) -> Source:
        page = self.page
        size, width = page.type_size, page.line_length * 72 / 25.4
        depth = 505 if page.landscape else 680  # in points, on either paper
        place = TypstPosition(width / size, depth / size, page.large_print)
        return call(
            "sheet",
            joined(self._flow(page.blocks, place)),
            title=page.title,
            footer=page.footer,
            page_number=page.page_number,
            language=page.language.replace("_", "-").partition("-")[0],
            paper=page.paper,
            landscape=page.landscape,
            compact=page.compact,
            line=Source(f"{page.line_length}mm"),
            size=Source(f"{size}pt"),
        )

    def _flow(self, blocks: b.Blocks, place: TypstPosition) -> Iterator[Source]:
        """A section's heading, and a little prose, wait for the question that they lead to."""
        waiting: b.Blocks = ()
        for block in blocks:
            if isinstance(block, b.Question):
                yield question(self, block, place, waiting)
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

    def blocks(self, blocks: b.Blocks, place: TypstPosition) -> Source:
        return joined([self.block(block, place) for block in blocks])

    def block(self, block: b.Block, place: TypstPosition) -> Source:
        match block:
            case b.Heading():
                return self.heading(block.rank, line(block.content, place))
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
                return table(block, place, self.blocks)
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
                return call("ruled", block.least, block.share, self.url(block.address))
            case b.Result():
                return self._result(block, place)
            case b.Question():
                return question(self, block, place)
            case b.Masthead():
                return self._masthead("masthead", block, place)
            case b.Blanks():
                return call("blanks", *map(_blank, block.blanks))
            case b.PageBreak():
                return call("pagebreak", weak=True)
        assert_never(block)

    def heading(self, rank: str, content: str) -> Source:
        self._in_section |= rank == "section"
        level = {"section": 2, "topic": 2 + self._in_section, "minor": 3 + self._in_section}[rank]
        return call(f"{rank}-heading", level, content)

    def _group(self, group: b.Group, place: TypstPosition) -> Source:
        if group.role == "cover":
            return call("cover", *(self._on_cover(block, place) for block in group.blocks))
        inner = place.narrower(1.4) if group.role in ("indented", "framed") else place
        body = self.blocks(group.blocks, replace(inner, italic=group.role == "asked"))
        return call(group.role, body, whole=place.holds(group.blocks))

    def _on_cover(self, block: b.Block, place: TypstPosition) -> Source:
        if isinstance(block, b.Masthead):
            return self._masthead("cover-masthead", block, place)
        if isinstance(block, b.Blanks):
            return call("cover-blanks", *map(_blank, block.blanks))
        return self.block(block, place)

    def _masthead(self, function: str, head: b.Masthead, place: TypstPosition) -> Source:
        return call(
            function,
            breakable(head.title, place.room / 2.5),
            course=breakable(head.course, place.room / 1.5),
            label=breakable(head.label, place.room / 3),
            code=head.code,
            facts=[breakable(fact, place.room) for fact in head.facts],
            note=line(head.small, place) if head.small else None,
            logo=self._picture(head.logo, place) if head.logo else None,
        )

    def _options(self, block: b.Options, place: TypstPosition) -> Source:
        within = replace(place, room=place.room / block.abreast).narrower(4.2)
        written = []
        for option in block.options:
            first, role, rest = first_line(option.blocks)
            written.append(
                call(
                    "option",
                    option.letter,
                    styled(first, role, within),
                    self.blocks(rest, within),
                    tick=option.tick is not None,
                    url=self.url(option.tick),
                    right=option.right,
                )
            )
        return call("options", block.abreast, *written)

    def _boxes(self, boxes: b.Boxes, place: TypstPosition) -> Source:
        return call(
            "boxes",
            [[self.url(address) for address in row] for row in boxes.addresses],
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

    def _result(self, result: b.Result, place: TypstPosition) -> Source:
        within = place.narrower(4 if result.lead else 1)
        if result.table:
            value = table(result.table, within, self.blocks, "bare")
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

    def _listing(self, listing: b.Listing, place: TypstPosition) -> Source:
        lines: list[Value] = []
        for tokens in listing.lines:
            text = "".join(piece for _, piece in tokens)
            indent = min(len(text) - len(text.lstrip(" ")), int(place.room))
            room = 1.4 * (place.room - 3.5 - 0.525 * indent)
            pieces = [call("token", kind, breakable(piece, room)) for kind, piece in tokens]
            lines.append([indent, joined(pieces)])
        return call("listing", lines, listing.numbered, whole=place.holds((listing,)))

    def _picture(self, picture: b.Picture, place: TypstPosition) -> Source:
        svg = picture.data
        if picture.type != "svg":
            svg = render(
                "typst/wrapped.svg", picture=picture, data=b64encode(svg).decode()
            ).encode()
        return self._image(svg, picture.alt, picture.width, place)

    def _image(self, svg: bytes, alt: str, width: float, place: TypstPosition) -> Source:
        name = f"picture-{len(self.pictures)}.svg"
        self.pictures[name] = svg
        drawn = call("image", f"/{name}", alt=alt, width=em(min(width, place.room)))
        return call("within", em(place.room), em(0.85 * place.depth), drawn)

    def url(self, address: Address | None) -> str | None:
        return _url(address) if address and self.page.scan else None


@lru_cache(maxsize=4096)  # every student's paper has the same ones
def _url(address: Address) -> str:
    return address.url


def _blank(blank: b.Blank) -> Source:
    return call("blank", blank.caption, Source(f"{blank.length:.2f}mm"), blank.url, blank.value)


def _is_little(blocks: b.Blocks, place: TypstPosition) -> bool:
    return sizes.height(blocks, place.room) < place.depth / 3
