"""A formula in English words, which a screen reader says in its place."""

import unicodedata
from typing import assert_never

from quizgen.render.maths import symbols, tree

# Any other sign is called by the name of its TeX command.
_WORDS = {char: name for name, (char, _) in symbols.COMMANDS.items() if name.isalpha()}
_WORDS |= {char: name.removeprefix("var") for name, char in symbols.GREEK.items()}
_WORDS |= {char: f"capital {name}" for name, char in symbols.GREEK.items() if name[0].isupper()}
_SIGNS = """
    = equals; ≈ is about; ≠ is not equal to; < is less than; > is greater than; ≤ is at most;
    ≥ is at least; ≪ is much less than; ≫ is much greater than; ∝ is proportional to;
    ∼ is distributed as; ≡ is equivalent to; ∈ in; ∉ not in; ⊂ is a subset of;
    ⊆ is a subset of; → to; ⟶ to; ↦ maps to; ⇒ implies; ⟹ implies; ⇔ if and only if;
    ⟺ if and only if; ∣ given; + plus; − minus; ± plus or minus; ∓ minus or plus; ⋅ times;
    × times; ÷ divided by; / over; ⊙ entrywise times; ∘ composed with; ∪ union;
    ∩ intersection; ∧ and; ∨ or; ¬ not; ∑ the sum; ∏ the product; ∫ the integral; ∞ infinity;
    ⊤ transpose; ⊺ transpose; ∀ for all; ∃ there exists; ∅ the empty set; … and so on;
    ⋯ and so on; ⋮ and so on; ⋱ and so on; ( open bracket; ) close bracket;
    [ open square bracket; ] close square bracket; { open brace; } close brace;
    ⟨ open angle bracket; ⟩ close angle bracket; ⌊ floor of; ⌋ end floor; ⌈ ceiling of;
    ⌉ end ceiling; | bar; ‖ double bar; ! factorial; % percent; ° degrees
"""
_WORDS |= {entry.split()[0]: " ".join(entry.split()[1:]) for entry in _SIGNS.split(";")}
_ACCENTS = {"ˆ": "hat", "¯": "bar", "˜": "tilde", "˙": "dot", "¨": "double dot", "→": "vector"}
_POWERS = {"2": "squared", "3": "cubed", "transpose": "transpose", "prime": "prime"}


def spoken(node: tree.Node) -> str:
    match node:
        case tree.Symbol():
            return _WORDS.get(node.text) or unicodedata.normalize("NFKC", node.text).strip()
        case tree.Space():
            return ""
        case tree.Row():
            return " ".join(filter(None, map(spoken, node.items))).replace(" ,", ",")
        case tree.Scripts():
            return _scripts(node)
        case tree.Fraction(top, bottom, bar):
            words = f"{spoken(top)} {'over' if bar else 'choose'} {spoken(bottom)}"
            simple = _is_simple(top) and _is_simple(bottom)
            return words if simple or not bar else f"the fraction {words}, end fraction"
        case tree.Root(body, index):
            root = f"root {spoken(index)}" if index else "the square root"
            return f"{root} of {_closed(body, 'root')}"
        case tree.Fenced(left, body, right):
            if isinstance(body, tree.Table) and left + right in ("[]", "()", "{"):
                return spoken(body)
            return f"{_WORDS.get(left, '')} {spoken(body)} {_WORDS.get(right, '')}".strip()
        case tree.Accent(body, mark):
            return f"{spoken(body)} {_ACCENTS[mark]}"
        case tree.Decorated(body, how):
            return f"{spoken(body)} bar" if how == "overline" else spoken(body)
        case tree.Table():
            return _table(node)
    assert_never(node)


def _is_simple(node: tree.Node) -> bool:
    return isinstance(tree.unwrapped(node), tree.Symbol)


def _closed(node: tree.Node, what: str) -> str:
    return spoken(node) if _is_simple(node) else f"{spoken(node)}, end {what}"


def _scripts(node: tree.Scripts) -> str:
    words = [spoken(node.base)]
    ranging = isinstance(node.base, tree.Symbol) and (node.base.limits or node.base.text == "∫")
    if node.below and ranging:
        words.append(f"{'from' if node.above else 'over'} {spoken(node.below)}")
    elif node.below:
        words.append(f"sub {_closed(node.below, 'sub')}")
    if node.above and ranging:
        words.append(f"to {spoken(node.above)}")
    elif node.above:
        power = _POWERS.get(spoken(node.above))
        words.append(power or f"to the power {_closed(node.above, 'power')}")
    return " ".join([*words, "of"] if ranging else words)


def _table(table: tree.Table) -> str:
    if table.form != "matrix":
        return "; ".join(" ".join(map(spoken, row)) for row in table.rows)
    cells = table.numbers or (map(spoken, row) for row in table.rows)
    rows = [f"row {n}: {', '.join(row).replace('−', 'minus ')}" for n, row in enumerate(cells, 1)]
    return f"the {len(rows)} by {len(table.align)} matrix, {'; '.join(rows)}; end matrix"
