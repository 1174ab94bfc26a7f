"""A formula's tree as one of Word's own equations (Office Math, ECMA-376 part 1, section 22.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import assert_never

from markupsafe import Markup

from quizgen.render.maths import symbols, tree
from quizgen.render.maths.spacing import spaced
from quizgen.render.maths.tables import alignment
from quizgen.templating import joined, macro, printable

_ACCENTS = dict(zip("ˆ¯˜˙¨→", "\u0302\u0305\u0303\u0307\u0308\u20d7", strict=True))
_STYLES = {"maths": "", "maths-bold": "bi", "regular": "p", "italic": "i", "bold": "b"}
_BOLD = {"": "bi", "i": "bi", "p": "b"}
_NOTHING = tree.Symbol("\N{ZERO WIDTH SPACE}", prose=True)  # an empty slot would show a dotted box
_THIN, _WIDE = "\N{THIN SPACE}", "\N{EM SPACE}"
_xml = partial(macro, "word/maths.xml")


@dataclass(frozen=True)
class Equations:
    display: bool = False
    bold: bool = False
    size: float | None = None  # in points, where it is not that of the text

    def equation(self, formula: tree.Node) -> Markup:
        return _xml("equation", self.slot(formula))

    def slot(self, node: tree.Node) -> Markup:
        """Write a whole formula, or what fills one place of a fraction, root, script or matrix."""
        nodes = _paired(_flat(node))
        if len(nodes) == 1 and isinstance(only := nodes[0], tree.Symbol) and _is_sign(only):
            return self.run(only.text, "p", prose=True)
        # LibreOffice marks a sign as an error unless something stands on each side of it.
        if not nodes or (_is_sign(nodes[0]) and nodes[0] != tree.Symbol("−", "bin")):
            nodes.insert(0, _NOTHING)
        if _is_sign(nodes[-1]):
            nodes.append(_NOTHING)
        return self.sequence(nodes)

    def sequence(self, nodes: Sequence[tree.Node]) -> Markup:
        """Write nodes in turn. A large operator holds what follows, up to a sign or wide space."""
        written, at = [], 0
        while at < len(nodes):
            node, at = nodes[at], at + 1
            base = node.base if isinstance(node, tree.Scripts) else node
            if isinstance(base, tree.Symbol) and base.is_large and at < len(nodes):
                end = next((n for n in range(at + 1, len(nodes)) if _ends_term(nodes[n])), None)
                written.append(self.large(base.text, node, tree.Row(tuple(nodes[at:end]))))
                at = end or len(nodes)
                continue
            written.append(self.one(node))
            following = nodes[at] if at < len(nodes) else None
            if _needs_space(node, following):
                written.append(self.run(_THIN, "p"))
        return joined(written)

    def large(self, sign: str, node: tree.Node, term: tree.Node) -> Markup:
        scripts = node if isinstance(node, tree.Scripts) else tree.Scripts(node, None, None)
        below, above = (self.slot(s) if s else "" for s in (scripts.below, scripts.above))
        stacked = tree.is_stacked(scripts, self.display)
        return _xml("large", sign, below, above, self.slot(term), stacked)

    def one(self, node: tree.Node) -> Markup:
        match node:
            case tree.Symbol(text, _, font, prose):
                upright = font == "maths" and not any(c in symbols.ITALIC_LETTERS for c in text)
                named = font == "regular" and text[:1].isalpha()  # else LibreOffice slants it
                plain = prose or named or _is_bracket(node) or node.is_large or text in "#&%$_\\:"
                return self.run(text, "p" if upright else _STYLES[font], prose=plain)
            case tree.Space(width):
                spaces = _WIDE * round(width) if width >= 0.75 else _THIN * round(5 * width)
                return self.run(spaces, "p", prose=True) if spaces else Markup()
            case tree.Row():
                return self.slot(node)
            case tree.Scripts(base, below, tree.Row(items)) if _are_primes(items):
                stem = tree.Scripts(base, below, None) if below else base
                return self.slot(stem) + self.run("'" * len(items), "p")  # Word raises it itself
            case tree.Scripts(base, below, above):
                low, high = (self.slot(script) if script else "" for script in (below, above))
                name = "limits" if tree.is_stacked(node, self.display) else "scripts"
                return _xml(name, self.slot(base), low, high)
            case tree.Fraction(top, bottom, bar):
                return _xml("fraction", self.slot(top), self.slot(bottom), bar)
            case tree.Root(body, index):
                return _xml("root", self.slot(body), self.slot(index) if index else "")
            case tree.Fenced(left, body, right):
                return _xml("fenced", left, self.slot(body), right)
            case tree.Accent(body, mark):
                return _xml("accent", self.slot(body), _ACCENTS[mark])
            case tree.Decorated(body, how):
                return _xml("decorated", self.slot(body), how)
            case tree.Table():
                rows = [[self.slot(cell) for cell in row] for row in node.rows]
                return _xml("matrix", rows, alignment(node), node.form == "aligned")
        assert_never(node)

    def run(self, text: str, style: str, *, prose: bool = False) -> Markup:
        style = _BOLD.get(style, style) if self.bold else style
        return _xml("run", printable(text), style, prose, self.size)


def _flat(node: tree.Node) -> list[tree.Node]:
    """Open all groups, since Word has none."""
    if isinstance(node, tree.Row):
        return [inner for item in node.items for inner in _flat(item)]
    return [node]


def _paired(nodes: list[tree.Node]) -> list[tree.Node]:
    """Join matching brackets into one object, as Word does when they are typed."""
    done: list[tree.Node] = []
    opened: list[tuple[int, str]] = []
    for node in nodes:
        base = node.base if isinstance(node, tree.Scripts) else node
        if not isinstance(base, tree.Symbol) or not _is_bracket(base):
            done.append(node)
        elif opened and _closes(opened[-1][1], base):
            start, left = opened.pop()
            pair = tree.Fenced(left, tree.Row(tuple(done[start + 1 :])), base.text)
            scripted = isinstance(node, tree.Scripts) and tree.Scripts(pair, node.below, node.above)
            done[start:] = [scripted or pair]
        else:
            if base is node and base.kind != "close" and len(opened) < 8:
                opened.append((len(done), base.text))
            done.append(node)
    return done


def _are_primes(nodes: Sequence[tree.Node]) -> bool:
    return bool(nodes) and all(node == tree.Symbol("′") for node in nodes)


def _closes(left: str, right: tree.Symbol) -> bool:
    return left == right.text if left in "|‖" else right.kind == "close"


def _is_bracket(node: tree.Symbol) -> bool:
    return not node.prose and len(node.text) == 1 and node.text in symbols.DELIMITERS


def _is_sign(node: tree.Node) -> bool:
    return isinstance(node, tree.Symbol) and (
        node.kind in ("bin", "rel") or node.text in ("/", "⊤")
    )


def _ends_term(node: tree.Node) -> bool:
    if isinstance(node, tree.Symbol):
        return node.kind in ("rel", "punct") or node.text in ("+", "−")
    return isinstance(node, tree.Space) and node.width >= 1


def _needs_space(left: tree.Node, right: tree.Node | None) -> bool:
    """Whether a space goes between the two. Word spaces signs, but not a function's name."""
    if right is None or isinstance(left, tree.Space) or isinstance(right, tree.Space):
        return False
    first, second = spaced([left, right])
    if "mod" in (getattr(node, "text", "") for node in (left, right)):
        return True
    if _is_sign(left) or _is_sign(right) or second.kind == "punct":
        return False
    return second.kind == "op" or (first.kind == "op" and not isinstance(right, tree.Fenced))
