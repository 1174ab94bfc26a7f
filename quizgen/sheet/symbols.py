"""A course's own notation: renaming symbols throughout the maths."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from quizgen.errors import QuizgenError
from quizgen.sheet.rewriting import Value, rewritten

_TEX_FIELDS = ("symbol", "exact_form", "tex")
_KEPT_FIELDS = ("symbols", "pictures", "given", "exact_given")
_MATHS = re.compile(r"```.*?```|`[^`\n]*`|\\\$|(\$\$?)(.+?)\1", re.DOTALL)
_WORD = r"\\(?:text[a-z]*|mathrm|operatorname\*?|begin\{array\}|begin|end)\s*\{[^{}]*\}"
_LETTER = r"\\[a-zA-Z]+|[^\W\d_]"
_SUBSCRIPT = rf"{_WORD}|\{{(?:{_WORD}|[^{{}}])*\}}|\\[a-zA-Z]+|\w"
_SYMBOL = re.compile(rf"{_WORD}|\\[^a-zA-Z]|({_LETTER})(?:\s*_\s*({_SUBSCRIPT}))?")
_TYPED = re.compile(rf"({_LETTER})_([a-zA-Z0-9]{{2,}})")
_INDEX = re.compile(r"[ijt\d,+-]+")


def renamed(value: Value, symbols: Mapping[str, str]) -> Value:
    """Return a problem, topic, mistake or sheet with new symbols in its maths. Apply it once."""
    if not symbols:
        return value
    rename = _renamer(tuple(symbols.items()))

    def rewrite(field: str, text: str) -> str:
        return rename(text) if field in _TEX_FIELDS else _in_prose(text, rename)

    return rewritten(value, rewrite, _KEPT_FIELDS)


def as_tex(symbol: str) -> str:
    r"""Return TeX for a symbol: d_head becomes d_{\text{head}}. Anything else is TeX already."""
    symbol = symbol.strip().strip("$")
    typed = _TYPED.fullmatch(symbol)
    return rf"{typed[1]}_{{\text{{{typed[2]}}}}}" if typed else symbol


def name_of(symbol: str) -> tuple[str, str]:
    """Return a symbol's letter and its subscript, however the subscript is spelled."""
    found = _SYMBOL.fullmatch(as_tex(symbol))
    if not found or not found[1]:
        raise QuizgenError(
            f'"symbols" cannot rename "{symbol[:40]}". Give one letter, with or without a '
            "subscript, such as Q, d_k or d_model."
        )
    return found[1], _bare(found[2] or "")


def _bare(subscript: str) -> str:
    return re.sub(r"\\(?:text[a-z]*|mathrm)|[{}\s]", "", subscript)


@lru_cache(maxsize=8)
def _renamer(symbols: tuple[tuple[str, str], ...]) -> Callable[[str], str]:
    new = {name_of(old): as_tex(tex) for old, tex in symbols}

    def one(found: re.Match[str]) -> str:
        letter, subscript = found[1], found[2] or ""
        if tex := new.get((letter, _bare(subscript))):
            # Without braces, a power stands above the subscript and not beyond it.
            raised = found.string.startswith("^", found.end()) and "^" not in tex
            return f"{{}}{tex}" if raised and not _is_script(found) else f"{{{tex}}}"
        if (letter, "") in new and _INDEX.fullmatch(_bare(subscript)):  # Q_i, but not d_k
            return f"{{{new[letter, '']}}}_{subscript}"
        if letter and subscript and (inner := _SYMBOL.sub(one, subscript)) != subscript:
            return f"{letter}_{{{inner}}}" if subscript[0] != "{" else f"{letter}_{inner}"
        return found[0]

    return lambda tex: _SYMBOL.sub(one, tex)


def _is_script(found: re.Match[str]) -> bool:
    return found.string[: found.start()].rstrip().endswith(("^", "_"))


def _in_prose(text: str, rename: Callable[[str], str]) -> str:
    def one(found: re.Match[str]) -> str:
        if found[0].startswith("```diagram"):
            return f"```{_in_prose(found[0][3:-3], rename)}```"
        return f"{found[1]}{rename(found[2])}{found[1]}" if found[1] else found[0]

    return _MATHS.sub(one, text)
