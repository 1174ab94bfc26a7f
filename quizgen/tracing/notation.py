"""Writing a term down, as plain text or as TeX."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from quizgen.problem.answers import grouped
from quizgen.tracing.terms import CellAddress, Term

_SUM, _PRODUCT, _CALL, _POWER, _ATOM = range(5)  # how tightly each holds together
_BINDING = {"sum": _SUM, "-": _SUM, "negative": _SUM, "mod": _SUM, "**": _POWER, "exp": _POWER}
_BINDING |= dict.fromkeys(("product", "/", "fraction"), _PRODUCT)
_BINDING |= dict.fromkeys(("log", "log2", "sin", "cos", "tanh", "sqrt"), _CALL)
_BETWEEN = ("sum", "-", "product", "/", "fraction", "mod")


@dataclass(frozen=True)
class TermFormat:
    signs: Mapping[str, str]  # for each operation, what joins its operands or a format for them
    number: Callable[[str], str]
    encloses: tuple[str, ...] = ()  # the operations whose last operand needs no brackets
    mark: Callable[[str, CellAddress], str] = lambda text, cell: text  # for a number from a source

    def write(self, term: Term) -> str:
        """Return the term with no more brackets than a reader needs."""
        operation = term.operation
        operands = [self._operand(term, place) for place in range(len(term.operands))]
        if operation == "number":
            text = self.number(term.digits)
        elif operation in _BETWEEN:
            text = self.signs[operation].join(operands)
        elif operation in ("max", "min"):
            text = self.signs[operation].format(", ".join(operands))
        else:
            text = self.signs[operation].format(*operands)
        return self.mark(text, term.source) if term.source else text

    def _operand(self, term: Term, place: int) -> str:
        text = self.write(term.operands[place])
        enclosed = term.operation in self.encloses and place == len(term.operands) - 1
        return text if enclosed or not _needs_brackets(term, place) else f"({text})"


def _needs_brackets(term: Term, place: int) -> bool:
    outer, operand = term.operation, term.operands[place]
    signed = operand.digits.startswith("-") or operand.operation == "negative"
    binding = _SUM if signed else _BINDING.get(operand.operation, _ATOM)
    signed |= operand.operation == "fraction" and operand.value < 0
    if outer in ("fraction", "max", "min", "abs", "floor", "ceil"):
        return False
    if outer in ("sum", "-", "negative"):
        follows_sign = place > 0 or outer == "negative"
        return operand.operation == "mod" or (follows_sign and (signed or binding == _SUM))
    if outer in ("product", "/", "mod"):
        if operand.operation == "product":
            return place > 0 and outer != "product"
        return binding <= _PRODUCT or (
            binding == _CALL and not place and operand.operation != "sqrt"
        )
    return binding < _ATOM


_FUNCTIONS = ("sin", "cos", "tanh")
TEXT = TermFormat(
    {"sum": " + ", "-": " − ", "product": "·", "/": " / ", "fraction": "/", "mod": " mod "}
    | {"negative": "−{}", "**": "{}^{}", "exp": "e^{}", "sqrt": "√{}", "pi": "π", "abs": "|{}|"}
    | {"log": "ln {}", "log2": "log₂ {}", "floor": "⌊{}⌋", "ceil": "⌈{}⌉", "=": "=", "≈": "≈"}
    | {"max": "max({})", "min": "min({})"}
    | {name: name + " {}" for name in _FUNCTIONS},
    number=lambda digits: digits.replace("-", "−").replace("inf", "∞"),
)
TEX = TermFormat(
    {"sum": " + ", "-": " - ", "product": r" \cdot ", "/": " / ", "fraction": "/"}
    | {"mod": r" \bmod ", "negative": "-{}", "**": "{}^{{{}}}", "exp": "e^{{{}}}", "pi": r"\pi"}
    | {"sqrt": r"\sqrt{{{}}}", "abs": r"\lvert {} \rvert", "log": r"\ln {}", "log2": r"\log_2 {}"}
    | {"floor": r"\lfloor {} \rfloor", "ceil": r"\lceil {} \rceil", "=": "=", "≈": r"\approx"}
    | {"max": r"\max({})", "min": r"\min({})"}
    | {name: f"\\{name} {{}}" for name in _FUNCTIONS},
    number=lambda digits: grouped(digits).replace("inf", r"\infty"),
    encloses=("**", "exp", "sqrt"),
)
