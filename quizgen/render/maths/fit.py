"""Keeping a formula within the paper. Lengths are in ems."""

from functools import lru_cache

from markupsafe import Markup

from quizgen.render.maths import typeset
from quizgen.render.maths.boxes import BeyondTypesetter
from quizgen.render.maths.layout import Style, lay_out
from quizgen.render.maths.parser import parse
from quizgen.render.maths.spacing import pieces, spaced
from quizgen.render.page.settings import PageSettings
from quizgen.templating import render


@lru_cache(maxsize=1024)
def typeset_within(tex: str, room: float, style: Style) -> Markup:
    """A formula that is too wide or too tall shrinks. Large matrices come here already cut."""
    formula = typeset(tex, display=style.display, bold=style.bold, large=style.large)
    if len(tex) < room:
        return formula
    width, height = _size(tex, style)
    scale = 1 / max(width / room, height / (1.2 * PageSettings(large_print=style.large).height), 1)
    return render("pages/shrunk.html", formula=formula, scale=scale) if scale < 1 else formula


def _size(tex: str, style: Style) -> tuple[float, float]:
    """The longest stretch in which a line cannot break, and the height of the tallest."""
    items = spaced(parse(tex).items)
    try:
        boxes = [lay_out(item.node, style) for item in items]
    except BeyondTypesetter:
        return 0, 0  # it is drawn as a picture, which the style sheet keeps within the page
    spans = pieces(items, [box.width for box in boxes])
    widths = (sum(boxes[n].width + items[n].gap for n in span) for span in spans)
    return max(widths, default=0), max((box.height + box.depth for box in boxes), default=0)
