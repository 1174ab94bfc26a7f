"""A page as a Word document, with named styles, Word's own numbering and real equations."""

from dataclasses import replace

from quizgen.render.page import blocks as b
from quizgen.render.page.sizes import RULED, height, loosened
from quizgen.render.page.walk import ends_page, lead_in, walk
from quizgen.render.word.body import write_blocks
from quizgen.render.word.package import Package
from quizgen.render.word.place import WordPosition

_MOST = 9  # ems that one share of room gains


def write_word(page: b.Page) -> bytes:
    package = Package(page)
    return package.saved(write_blocks(_filled(page), WordPosition(package, page.width)))


def _filled(page: b.Page) -> b.Blocks:
    """Return the page's blocks, with the space left on each sheet given to its rooms.

    Word cannot stretch a space to fill its page, so the pages are estimated here.
    """
    room, tall = page.width, page.height
    done: list[b.Block] = []
    sheet: list[b.Block] = []
    used = 0.0
    for block in loosened(page):
        needed = height((block,), room)
        if isinstance(block, b.Question) and block.whole and used + needed > tall:
            start = lead_in(sheet)
            moved = height(tuple(sheet[start:]), room)
            done += _shared(sheet[:start], tall - used + moved)
            sheet, used = sheet[start:], moved
        sheet.append(block)
        used += needed
        if ends_page(block):
            done += _shared(sheet, tall - used)
            sheet, used = [], 0
        elif used > tall:
            done += sheet
            sheet, used = [], used % tall
    return (*done, *_shared(sheet, tall - used))


def _shared(sheet: list[b.Block], spare: float) -> list[b.Block]:
    shares = (x.share for x in walk(tuple(sheet)) if isinstance(x, b.Room | b.Lines))
    each = min(max(spare, 0) / (sum(shares) or 1), _MOST)

    def grown(block: b.Block) -> b.Block:
        match block:
            case b.Question():
                parts = (replace(p, blocks=tuple(map(grown, p.blocks))) for p in block.parts)
                return replace(block, parts=tuple(parts))
            case b.Group():
                return replace(block, blocks=tuple(map(grown, block.blocks)))
            case b.Room(least, share):
                return replace(block, least=least + each * share)
            case b.Lines(_, least, share):
                return replace(block, least=least + int(each * share / RULED))
        return block

    return list(map(grown, sheet))
