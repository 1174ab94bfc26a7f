"""Parsing and working out `2 ln 2` or `4d(d+1)`. Its twin is templates/practice/arithmetic.js.

Sums, products and whole powers are exact. Anything else goes through a float and is kept to 14
digits, so that `ln(e^2)` is 2 and both languages agree.
"""

import math
import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

MAX_DEPTH = 20
MAX_EXPONENT = 300  # of ten, in a number such as 1e-5
MAX_SIZE = 10**400  # of a numerator or denominator
MAX_BITS = MAX_SIZE.bit_length()

NOT_A_NUMBER = "This is not a number that can be read. Type one such as 0.25, -3 or 1/4."
TOO_LARGE = "This is too large or too deeply nested to work out. Give a plain number."
NO_VALUE = "This has no value, as with 1/0 or ln(0). Check it, and give a number."
NEEDS_BRACKETS = "This can be read in two ways. Add brackets, as in (1/2)*pi or 1/(2*pi)."
ARGUMENT_UNCLEAR = "This can be read in two ways. Add brackets, as in ln(2)/3 or ln(2/3)."
E_UNCLEAR = "This can be read in two ways. Type 2*e+3 for the constant e, or 2*10^3 for 2000."

CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "cbrt": math.cbrt,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "tanh": math.tanh,
}
DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_OPERAND = r"[0-9.]+|[A-Za-z_]+"
TOKEN = re.compile(rf"{DECIMAL}|log(?:2|10)(?= ?\()|sqrt|cbrt|exp|ln|log|sin|cos|tanh?|pi|\S")

# A number; a variable or a constant; or an operator or function with what it works on.
Tree = Fraction | str | tuple[str, "Tree"] | tuple[str, "Tree", "Tree"]


class UnreadableError(Exception):
    """Its message tells the student what to type instead."""


def decimal(text: str) -> Fraction:
    """The exact value of text that matches DECIMAL."""
    if abs(int(text.partition("e")[2] or 0)) > MAX_EXPONENT:
        raise UnreadableError(TOO_LARGE)
    return Fraction(text)


def other_readings(text: str) -> list[tuple[str, str]]:
    """Return the less usual ways to read the text, each with the message that asks which."""
    root = re.sub(rf"sqrt ?({_OPERAND}) ?/ ?({_OPERAND})", r"sqrt(\1/\2)", text)
    constant = re.sub(r"(?<=[0-9])e(?=[-+][0-9])", "*e^1", text)
    found = (root, ARGUMENT_UNCLEAR), (constant, E_UNCLEAR)
    return [(other, reason) for other, reason in found if other != text]


def evaluate(text: str) -> Fraction:
    """The value of text that has no variables."""
    return value_of(parse(TOKEN.findall(text), (), NOT_A_NUMBER), {})[0]


def parse(tokens: list[str], variables: Collection[str], complaint: str) -> Tree:
    """Return the tokens' tree. `complaint` is the message if they make no expression."""
    parser = _Parser(list(tokens), {*CONSTANTS, *variables}, complaint)
    tree = parser.sum()
    if parser.peek():
        raise UnreadableError(complaint)
    return tree


def value_of(tree: Tree, point: Mapping[str, Fraction]) -> tuple[Fraction, bool]:
    """The value, and whether it was found without floats."""
    if isinstance(tree, str):
        if tree in point:
            return point[tree], True
        return _through_floats(float, CONSTANTS[tree]), False
    if not isinstance(tree, tuple):
        return tree, True
    left, exact = value_of(tree[1], point)
    if len(tree) == 2:
        if tree[0] == "-":
            return -left, exact
        return _through_floats(FUNCTIONS[tree[0]], left), False
    right, right_exact = value_of(tree[2], point)
    if tree[0] != "^":
        return _bounded(_OPERATORS[tree[0]](left, right)), exact and right_exact
    if (power := _whole_power(left, right)) is not None:
        return power, exact and right_exact
    return _through_floats(math.pow, left, right), False


def _bounded(value: Fraction) -> Fraction:
    if max(abs(value.numerator), value.denominator) > MAX_SIZE:
        raise UnreadableError(TOO_LARGE)
    return value


@lru_cache(maxsize=4096)  # ln 2 and the like recur at every point
def _through_floats(function: Callable[..., float], *values: Fraction | float) -> Fraction:
    try:
        return decimal(f"{function(*map(float, values)):.13e}")
    except OverflowError:
        raise UnreadableError(TOO_LARGE) from None
    except ValueError:
        raise UnreadableError(NO_VALUE) from None


def _divide(top: Fraction, bottom: Fraction) -> Fraction:
    if bottom == 0:
        raise UnreadableError(NO_VALUE)
    return top / bottom


def _whole_power(base: Fraction, exponent: Fraction) -> Fraction | None:
    """Return the exact power, or None if the exponent is not whole or the result too long."""
    if base == 0 and exponent < 0:
        raise UnreadableError(NO_VALUE)
    bits = max(abs(base.numerator), base.denominator, 2).bit_length() - 1
    if exponent.denominator != 1 or abs(exponent) * bits > MAX_BITS:
        return None
    power = base**exponent.numerator
    return power if max(abs(power.numerator), power.denominator) <= MAX_SIZE else None


_OPERATORS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
}


@dataclass
class _Parser:
    tokens: list[str]
    names: set[str]
    complaint: str
    depth: int = 0

    def peek(self) -> str:
        return self.tokens[0] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.pop(0) if self.tokens else ""

    def implied_product(self) -> bool:
        return self.peek() in ("(", *self.names, *FUNCTIONS)

    def sum(self) -> Tree:
        tree = self.product()
        while self.peek() in ("+", "-"):
            tree = (self.take(), tree, self.product())
        return tree

    def product(self) -> Tree:
        tree = self.signed()
        while self.peek() in ("*", "/") or self.implied_product():
            sign = "*" if self.implied_product() else self.take()
            tree = (sign, tree, self.signed())
            if sign == "/" and self.implied_product():
                raise UnreadableError(NEEDS_BRACKETS)
        return tree

    def signed(self) -> Tree:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnreadableError(TOO_LARGE)
        tree: Tree
        if self.peek() in ("+", "-"):
            tree = ("-", self.signed()) if self.take() == "-" else self.signed()
        else:
            tree = self.atom()
            if self.peek() == "^":
                tree = (self.take(), tree, self.signed())
        self.depth -= 1
        return tree

    def atom(self) -> Tree:
        token = self.take()
        if token in self.names or token not in FUNCTIONS:
            return self.operand(token)
        if self.peek() != "^":
            return token, self.argument(token)
        self.take()
        power = self.operand(self.take())
        if not isinstance(power, Fraction) or power < 2:  # sin^(-1) may be the inverse
            raise UnreadableError(NEEDS_BRACKETS)
        return "^", (token, self.argument(token)), power

    def argument(self, function: str) -> Tree:
        """What a function works on. Without brackets, what follows must not belong to it."""
        if self.peek() == "(":
            return self.operand(self.take())
        tree = self.operand(self.take())
        if function in ("sin", "cos") and isinstance(tree, Fraction) and self.peek() in self.names:
            tree = ("*", tree, self.take())  # cos 2k
        sign, after = [*self.tokens, "", ""][:2]
        goes_on = sign in ("*", "/") and function != "sqrt" and after not in FUNCTIONS
        if goes_on or sign in ("^", "(", *self.names):
            raise UnreadableError(ARGUMENT_UNCLEAR)
        return tree

    def operand(self, token: str) -> Tree:
        if token in self.names:
            return token
        if re.fullmatch(DECIMAL, token):
            return decimal(token)
        if token == "(":
            tree = self.sum()
            if self.take() == ")":
                return tree
        raise UnreadableError(self.complaint)
