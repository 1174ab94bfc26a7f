"""TeX's rules for the space between neighbours, and where a long formula may break."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate

from quizgen.render.maths.symbols import MEDIUM, THICK, THIN, Kind
from quizgen.render.maths.tree import Fenced, Node, Row, Scripts, Space, Symbol, Table, unwrapped

LONG = 15.0  # em. A narrower formula never breaks; this much fits A4 at 18 pt, or a phone.
SHORT = 3.0  # em. A narrower piece, such as "S =", stays with the next one.


class Break(IntEnum):
    """Places to break, best first."""

    QUAD = 0
    RELATION = 1
    SUM = 2
    COMMA = 3
    PRODUCT = 4
    INSIDE_BRACKETS = 5
    NEVER = 6


@dataclass(slots=True)
class SpacedNode:
    node: Node
    kind: Kind
    gap: float = 0  # after it, in em
    after: Break = Break.NEVER


def spaced(nodes: Sequence[Node], *, tight: bool = False) -> list[SpacedNode]:
    """Return the nodes with their gaps, and plain groups opened up. Scripts are `tight`."""
    items: list[SpacedNode] = []
    kinds = iter(_kinds([node for node in nodes if not isinstance(node, Space)]))
    previous: Kind | None = None
    brackets = 0
    for node in nodes:
        if isinstance(node, Space):
            items = items or [SpacedNode(Row(()), "ord")]
            items[-1].gap += node.width
            if node.width >= 1:
                items[-1].after = Break.QUAD
            continue
        kind = next(kinds)
        if previous:
            items[-1].gap += _gap(previous, kind, tight)
            items[-1].after = min(items[-1].after, _break(items[-1], previous, kind, brackets))
        brackets = max(0, brackets + (kind == "open") - (kind == "close"))
        if isinstance(node, Row) and node.items and node.display is None and node.kind == "ord":
            inside = spaced(node.items, tight=tight)
            for item in inside if brackets else ():
                item.after = max(item.after, Break.INSIDE_BRACKETS)
            items += inside
        else:
            items.append(SpacedNode(node, kind))
        previous = kind
    return items


def _kind(node: Node) -> Kind:
    if isinstance(node, Scripts):
        return _kind(node.base)
    inner = unwrapped(node)
    if isinstance(inner, Fenced) and (inner is node or isinstance(inner.body, Table)):
        return "inner"
    return node.kind if isinstance(node, Symbol | Row) else "ord"


def _kinds(nodes: Sequence[Node]) -> list[Kind]:
    """Classify the nodes. A sign with nothing to its left or right is no binary operator."""
    kinds = [_kind(node) for node in nodes]
    for n, kind in enumerate(kinds):
        if kind == "bin" and (
            n in (0, len(kinds) - 1)
            or kinds[n - 1] in ("bin", "op", "rel", "open", "punct")
            or kinds[n + 1] in ("rel", "close", "punct")
        ):
            kinds[n] = "ord"
    return kinds


def _gap(left: Kind, right: Kind, tight: bool) -> float:
    pair = (left, right)
    if pair in (("ord", "op"), ("op", "ord"), ("op", "op"), ("close", "op"), ("inner", "op")):
        return THIN
    if tight or left == "open" or pair == ("rel", "rel"):
        return 0
    if left == "punct" or pair == ("inner", "punct"):
        return THIN
    if right in ("close", "punct"):
        return 0
    if "rel" in pair:
        return THICK
    if "bin" in pair:
        return MEDIUM
    return THIN if "inner" in pair else 0


def _break(item: SpacedNode, left: Kind, right: Kind, brackets: int) -> Break:
    if right in ("rel", "close", "punct"):
        return Break.NEVER
    if left == "bin" and isinstance(item.node, Symbol) and item.node.text in "+−":
        place = Break.SUM
    elif left == "bin" or (right == "inner" and left in ("inner", "close")):
        place = Break.PRODUCT
    else:
        place = {"rel": Break.RELATION, "punct": Break.COMMA}.get(left, Break.NEVER)
    return max(place, Break.INSIDE_BRACKETS) if brackets else place


def pieces(items: Sequence[SpacedNode], widths: Sequence[float]) -> list[range]:
    """Cut `items` at the best places, into stretches that each stay on one line."""
    edges = [0.0, *accumulate(w + item.gap for w, item in zip(widths, items, strict=True))]

    def width(span: range) -> float:
        return edges[span.stop] - edges[span.start] - items[span[-1]].gap

    def cut(span: range, place: Break) -> list[range]:
        if place == Break.NEVER or width(span) <= LONG:
            return [span]
        parts, start = [], span.start
        for n in span[:-1]:
            part = range(start, n + 1)
            if items[n].after <= place and (place == Break.QUAD or width(part) > SHORT):
                parts.append(part)
                start = n + 1
        parts.append(range(start, span.stop))
        return [piece for part in parts for piece in cut(part, Break(place + 1))]

    return cut(range(len(items)), Break.QUAD) if items else []
