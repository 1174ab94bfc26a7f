"""Room to work. Word cannot stretch a space to fill its page, so the pages are estimated here."""

from dataclasses import replace

from quizgen.render.page import blocks
from quizgen.render.page.sizes import RULED, height, loosened
from quizgen.render.page.walk import lead_in, walk

_MOST = 9  # ems that one share of room gains


def filled(page: blocks.Page) -> blocks.Blocks:
    """Return the page's blocks, with the space left on each sheet given to its rooms."""
    room, tall = page.width, page.height
    done: list[blocks.Block] = []
    sheet: list[blocks.Block] = []
    used = 0.0
    for block in loosened(page):
        needed = height((block,), room)
        if isinstance(block, blocks.Question) and block.whole and used + needed > tall:
            start = lead_in(sheet)
            moved = height(tuple(sheet[start:]), room)
            done += _shared(sheet[:start], tall - used + moved)
            sheet, used = sheet[start:], moved
        sheet.append(block)
        used += needed
        if isinstance(block, blocks.PageBreak) or _is_cover(block):
            done += _shared(sheet, tall - used)
            sheet, used = [], 0
        elif used > tall:
            done += sheet
            sheet, used = [], used % tall
    return (*done, *_shared(sheet, tall - used))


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
