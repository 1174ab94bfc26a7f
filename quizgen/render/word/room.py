"""Room to work. Word cannot stretch a space to fill its page, so the pages are estimated here."""

from dataclasses import replace

from quizgen.render.estimates import measures
from quizgen.render.estimates.heights import RULED, TRUSTED, height, heights, loosened, page_height
from quizgen.render.estimates.numbering import lead_in
from quizgen.render.page import blocks
from quizgen.render.page.walk import walk

_MOST = 9  # ems that one share of room gains


def filled(page: blocks.Page) -> blocks.Blocks:
    """The page's blocks, with the space that each sheet of paper has left given to its rooms."""
    room = measures.page_room(page)
    tall = page_height(page)
    done: list[blocks.Block] = []
    sheet: list[blocks.Block] = []
    used = 0.0
    for block in loosened(page):
        needed = height(block, room)
        if isinstance(block, blocks.Question) and block.whole and used + needed > tall:
            start = lead_in(sheet)
            moved = heights(tuple(sheet[start:]), room)
            done += _shared(sheet[:start], TRUSTED * tall - used + moved)
            sheet, used = sheet[start:], moved
        sheet.append(block)
        used += needed
        if isinstance(block, blocks.PageBreak) or _is_cover(block):
            done += _shared(sheet, TRUSTED * tall - used)
            sheet, used = [], 0
        elif used > tall:
            done += sheet
            sheet, used = [], used % tall
    return (*done, *_shared(sheet, TRUSTED * tall - used))


def _is_cover(block: blocks.Block) -> bool:
    return isinstance(block, blocks.Group) and block.role == "cover"


def _shared(sheet: list[blocks.Block], spare: float) -> list[blocks.Block]:
    shares = (b.share for b in walk(tuple(sheet)) if isinstance(b, blocks.Room | blocks.Lines))
    each = min(max(spare, 0) / (sum(shares) or 1), _MOST)

    def grown(block: blocks.Block) -> blocks.Block:
        match block:
            case blocks.Question():
                parts = (replace(p, blocks=tuple(map(grown, p.blocks))) for p in block.parts)
                return replace(block, parts=tuple(parts))
            case blocks.Group():
                return replace(block, blocks=tuple(map(grown, block.blocks)))
            case blocks.Room(least, share):
                return replace(block, least=least + each * share)
            case blocks.Lines(_, least, share):
                return replace(block, least=least + int(each * share / RULED))
        return block

    return list(map(grown, sheet))
