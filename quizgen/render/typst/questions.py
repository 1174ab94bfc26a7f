"""A question as a flat run of Typst blocks, since only a page itself can share out its space.

What must stay together is chained: each block sticks to the next.
"""

from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from quizgen.render.page import blocks as b
from quizgen.render.page import inline
from quizgen.render.typst import sizes
from quizgen.render.typst.lines import TypstPosition, breakable, line
from quizgen.render.typst.values import Source, call, em, joined

if TYPE_CHECKING:
    from quizgen.render.typst.writer import Writer

_LABEL = 1.9  # ems in which a part's label hangs
_WORTH = 5  # ems for its points
_WHOLE, _OPENING = Source("whole"), Source("opening")  # see `chained` in templates/typst/


def question(
    writer: "Writer", block: b.Question, place: TypstPosition, section: b.Blocks = ()
) -> Source:
    """`section` is a heading with a little prose, which stays with the question."""
    number = f"{block.number}. " if block.number else ""
    head = [writer.blocks(section[:1], place)]
    head += [_kept(writer, section[1:], place, sticky=True)] if section[1:] else []
    head += [writer.heading("topic", number + breakable(block.title, place.room / 1.3))]
    short = place.depth / (8 if writer.page.compact else 2)
    if block.whole or sizes.height(block.intro, place.room) < short:
        head += [_kept(writer, block.intro, place, sticky=_OPENING)] if block.intro else []
    else:  # it would leave too much of a page empty, so only its end goes with the first part
        head += [writer.blocks(block.intro[:-1], place)]
        head += [_kept(writer, block.intro[-1:], place, sticky=_OPENING)]
    parts = [
        joined(_part(writer, part, place, _WHOLE if n < len(block.parts) else bool(block.after)))
        for n, part in enumerate(block.parts, 1)
    ]
    after = [_kept(writer, block.after, place, sticky=False, above=em(1))] if block.after else []
    body = Source(f"((whole,opening)=>{joined([*head, *parts, *after])})")
    chain = block if block.whole else replace(block, parts=block.parts[:1], after=())
    if sizes.height((*section, chain), place.room) < place.depth:
        return call(body, block.whole, True)
    opening = Source(f"((whole,opening)=>{joined([*head, *parts[:1]])})(false,false)")
    return call("chained", body, opening, block.whole)


def first_line(blocks: b.Blocks) -> tuple[inline.Line, str, b.Blocks]:
    """The opening paragraph, which a label shares; the role of its group, if any; and the rest."""
    match blocks:
        case (b.Paragraph(content), *rest):
            return content, "", tuple(rest)
        case (b.Group("asked" | "small" as role, (b.Paragraph(content), *more)), *rest):
            return content, role, (*([b.Group(role, tuple(more))] if more else []), *rest)
    return (), "", blocks


def styled(content: inline.Line, role: str, place: TypstPosition) -> Source:
    written = line(content, replace(place, italic=role == "asked"))
    return call({"asked": "asked", "small": "smaller"}[role], written) if role else written


def _kept(
    writer: "Writer", blocks: b.Blocks, place: TypstPosition, **look: Source | bool
) -> Source:
    return call("kept", writer.blocks(blocks, place), whole=place.holds(blocks), **look)


def _part(
    writer: "Writer", part: b.Part, place: TypstPosition, sticks: Source | bool
) -> list[Source]:
    width = max(_LABEL, 0.6 * len(part.label) + 0.1) if part.label else 0
    place, indent = place.narrower(width), em(width)
    runs = [tuple(run) for _, run in groupby(part.blocks, _stretches)]
    # A room at the end may be cut short by the foot of the page, so nothing sticks to it.
    final = max((n for n, run in enumerate(runs) if not isinstance(run[0], b.Room)), default=-1)
    beside = place if place.large else place.narrower(_WORTH)
    first, role, rest = first_line(part.ask)
    worth = [call("trailing", part.worth)] if place.large else []
    opening = joined([call("hanging", indent, part.label), styled(first, role, beside), *worth])
    written = [
        call(
            "ask",
            joined([call("par", opening), writer.blocks(rest, beside)]),
            part.worth,
            indent=indent,
            whole=beside.holds(part.ask),
            sticky=final >= 0 or sticks,
        )
    ]
    for n, run in enumerate(runs):
        sticky = n < final or sticks
        match run[0]:
            case b.Room():
                written.append(writer.blocks(run, place))
            case b.Lines(address, least, share):
                url = writer.url(address)
                written.append(call("ruled", least, share, url, indent=indent, sticky=sticky))
            case _:
                written.append(_kept(writer, run, place, indent=indent, sticky=sticky))
    return written


def _stretches(block: b.Block) -> int:
    """Nothing for a block of a fixed height; otherwise a number that no other block has."""
    return id(block) if isinstance(block, b.Room | b.Lines) else 0
