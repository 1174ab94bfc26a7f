"""Reading a formula. Python's parser reads it, and only the nodes listed here are let through."""

import ast
import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from quizgen.errors import QuizgenError
from quizgen.formula.limits import MAX_DEPTH, MAX_LENGTH, MAX_WORD, OutOfTime, Overtime, Refusal

CONSTANTS = ("inf", "pi")
RANDOM = frozenset({"integers", "choice", "sample", "simulate_entropy"})  # those of chance.py

SIGNS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.Mod: "%", ast.Pow: "**", ast.MatMult: "@"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
_ALLOWED = {
    *(ast.Constant, ast.Name, ast.Load, ast.List, ast.Tuple, ast.Subscript, ast.Slice),
    *(ast.Call, ast.keyword, ast.IfExp, ast.BoolOp, ast.And, ast.Or),
    *(ast.UnaryOp, ast.USub, ast.UAdd, ast.Not, ast.BinOp, ast.Compare, *SIGNS),
}
_INSTEAD: dict[type, str] = {
    ast.Attribute: 'uses a dot. Write "transpose(K)" for "K.T", and "exp(x)" for "np.exp(x)"',
    ast.BitXor: 'uses "^". Write "**" for a power',
    ast.BitAnd: 'uses "&". Write "and"',
    ast.BitOr: 'uses "|". Write "or"',
    ast.Invert: 'uses "~". Write "not"',
}
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "∞": "inf", "\n": " ", "\t": " ", "\xa0": " "}
)


class InFile(Protocol):
    """The place of a formula in a file."""

    def message(self, complaint: str) -> str: ...


@dataclass(frozen=True)
class Formula:
    text: str
    where: str | InFile = field(compare=False)  # prints as, say, 'a.toml, line 3: step "scores"'
    names: frozenset[str] = field(compare=False)  # the values that it uses
    calls: frozenset[str] = field(compare=False)  # the functions that it uses

    @property
    def tree(self) -> ast.expr:
        """It is not kept here: a bank's trees take megabytes, and few of them are worked out."""
        return _tree(self.text)

    def error(self, complaint: object) -> QuizgenError:
        text = str(complaint)
        kind = OutOfTime if isinstance(complaint, Overtime) else QuizgenError
        return kind(about(self.where, text if text.endswith((".", "?")) else f"{text}."))


def about(where: str | InFile, complaint: str) -> str:
    return f"{where} {complaint}" if isinstance(where, str) else where.message(complaint)


def parse(text: str, where: str | InFile = "the formula") -> Formula:
    try:
        return Formula(text, where, *_survey(text))
    except Refusal as refusal:
        raise QuizgenError(about(where, f"{refusal}.")) from None


@lru_cache(maxsize=512)
def _tree(text: str) -> ast.expr:
    return ast.parse(text.translate(_TYPOGRAPHY).strip(), mode="eval").body


def _checked_tree(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise Refusal(f"has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    if "\\" in text:
        raise Refusal('holds a backslash. A formula is not TeX: write "sqrt(x)" or "a / b"')
    if glued := re.search(r"\b\d+(?:if|else|and|or|in|is|not|for)", text):
        raise Refusal(f'needs a space or a "*" in "{glued[0]}"')  # Python would only warn
    if re.search(r"\d{400}", text):  # Python would stop at its own limit, in its own words
        raise Refusal("holds a number of too many digits")
    try:
        return _tree(text)
    except (SyntaxError, ValueError) as error:
        reason = getattr(error, "msg", str(error))
        raise Refusal(f'cannot be read ({reason[:80]}): "{text[:80]}"') from None
    except (RecursionError, MemoryError):
        raise Refusal(f"is nested more than {MAX_DEPTH} deep") from None


@lru_cache(maxsize=4096)
def _survey(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """The names and the functions in a formula, once every node of it is known to be allowed."""
    names: set[str] = set()
    calls: set[str] = set()
    waiting: list[tuple[ast.AST, int]] = [(_checked_tree(text), 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise Refusal(f"is nested more than {MAX_DEPTH} deep")
        if type(node) not in _ALLOWED:
            raise Refusal(_INSTEAD.get(type(node), "uses Python that formulas do not have"))
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.Call(func=ast.Name(id=name)):
                calls.add(name)
                children = children[1:]
            case ast.Call(func=func) if not isinstance(func, ast.Attribute):
                raise Refusal('calls what is not a function. Write "*" for a product')
            case ast.keyword(arg=None):
                raise Refusal('uses "**" before an argument')
            case ast.Name(id=name) if name not in CONSTANTS:
                names.add(name)
            case ast.Constant(value=value):
                _check_constant(value)
        waiting.extend((child, depth + 1) for child in children)
    return frozenset(names), frozenset(calls)


def _check_constant(value: object) -> None:
    if isinstance(value, str):
        if len(value) > MAX_WORD:
            raise Refusal(f"holds a word of more than {MAX_WORD} characters")
    elif isinstance(value, int | float):
        if not -math.inf < value < 1e300:
            raise Refusal("holds a number above the limit of 1e300")
    elif value is not None:
        raise Refusal("holds a value that is not a number, a word or a truth value")
