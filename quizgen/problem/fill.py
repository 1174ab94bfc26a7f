"""Putting a draw's values into a question's prose."""

import ast
import re

from quizgen.bank.names import DISPLAYS, figure_in
from quizgen.bank.prose import Insert, PictureLink, Prose
from quizgen.bank.question import Question
from quizgen.formula.arithmetic import Value, is_truth, is_words
from quizgen.formula.evaluate import call
from quizgen.formula.limits import Refusal
from quizgen.formula.syntax import CONSTANTS
from quizgen.formula.working import Working
from quizgen.problem import display
from quizgen.problem.display import Shown

MAX_FILLED = 60_000  # characters in one piece of prose, with its values in

_FACTOR_BEFORE = re.compile(r"(?<![\\A-Za-z])[A-Za-z]\s*$|([\d)}]|\\,)\s*$")
_FACTOR_AFTER = re.compile(r"\s*([\w(/]|\\cdot|\\times|\\,|\\left)")


def fill(prose: Prose, question: Question, working: Working, *, handout: bool = False) -> str:
    """On a handout nothing is rounded unasked, because the key comes from the printed numbers."""
    text = ""
    for piece, following in zip(prose.pieces, (*prose.pieces[1:], ""), strict=False):
        if isinstance(piece, str):
            text += piece
        elif isinstance(piece, PictureLink):
            name = piece.name(question.topic)
            shown = f"![{piece.alt}](picture:{name})"
            missing = escaped(f"[Missing picture: {piece.alt or piece.path}]")
            text += f"\n\n{shown if name in question.pictures else missing}\n\n"
        elif figure := figure_in(piece, question):
            text += f"\n\n![](figure:{figure})\n\n"
        else:
            try:
                text = _inserted(text, piece, str(following), working, handout)
            except Refusal as refusal:
                raise piece.formula.error(refusal) from None
            if len(text) > MAX_FILLED:
                raise piece.formula.error(f"grows past the limit of {MAX_FILLED:,} characters")
    return text.strip()


def _inserted(before: str, insert: Insert, after: str, working: Working, handout: bool) -> str:
    formula = insert.formula
    match formula.tree:
        case ast.Call(func=ast.Name(id=name), args=nodes, keywords=keywords) if name in DISPLAYS:
            if len(nodes) + len(keywords) > 2:
                raise Refusal(f"gives {name} too many values. A list goes in square brackets")
            args = [working.evaluate(formula, node) for node in nodes]
            named = {str(k.arg): working.evaluate(formula, k.value) for k in keywords}
            result = call(name, getattr(display, name), args, named)
            value = [*args, *named.values()][0]
        case _:
            name, value = "", working.evaluate(formula)
            result = display.default(value)
            if handout and result.rounded:
                result = display.exact(value)
    shown: list[Shown] = result if isinstance(result, list) else [result]
    # With `fixed`, a value worked out from the givens may be rounded, but not a given itself.
    may_round = name == "fixed" and not _is_one_name(formula.tree)
    if handout and not may_round and any(item.rounded for item in shown):
        raise Refusal(
            f"would print {formula.text.strip()} rounded, while the key uses all its digits. "
            'Round it under [given], as in "round(x, 2)"'
        )

    if insert.setting == "maths":
        return _in_maths(before, shown, after)
    if words := _as_words(value, insert):
        return before + (_in_a_sentence(words) if name == "listed" else ", ".join(words))
    if insert.setting == "code":
        return before + ", ".join(
            re.sub(r"\\[, ]", lambda m: m[0][1].strip(","), s.tex) for s in shown
        )
    return before + _in_a_sentence([f"${item.tex}$" for item in shown])


def _is_one_name(node: ast.expr) -> bool:
    """Whether a display function stands around just a given."""
    match node:
        case ast.Call(args=[ast.Name(id=name), *_]):
            return name not in CONSTANTS
    return False


def _in_maths(before: str, shown: list[Shown], after: str) -> str:
    tex = r",\ ".join(item.tex for item in shown)
    if after.lstrip().startswith("^"):
        tex = display.bracketed(tex, base=True)
    elif any(item.letters for item in shown) and (
        _FACTOR_BEFORE.search(before[-20:]) or _FACTOR_AFTER.match(after)
    ):
        tex = display.bracketed(tex)  # a sum of letters that is multiplied
    elif re.search(r"(-|\\cdot|\\times|/)\s*$", before[-20:]) or (
        tex.startswith("-") and before.rstrip().endswith("+")
    ):
        tex = display.bracketed(tex)
    if any(item.rounded for item in shown) and before.rstrip().endswith("="):
        before = before.rstrip()[:-1] + r"\approx "
    return f"{before}{{{tex}}}"


def _as_words(value: Value, insert: Insert) -> list[str]:
    """The entries as Markdown, if they are words."""
    if is_truth(value) and not value.ndim:
        return [str(value).lower()]
    if not is_words(value):
        return []
    if insert.setting == "code":
        return [word.replace("`", "'") for word in value.flat]
    return list(map(escaped, value.flat))


def escaped(text: str) -> str:
    """Plain text as Markdown."""
    return re.sub(r"([\\`*_\[\]<>$#|!&~])", r"\\\1", text)


def _in_a_sentence(items: list[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]] if items[1:] else items)
