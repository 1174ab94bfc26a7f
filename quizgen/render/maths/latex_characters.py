"""Any text as LaTeX that prints it and does nothing else.

Characters outside ASCII stay in the source as they are, which keeps it readable. Those that
pdflatex does not know get a definition in the preamble, so that none can stop it.
"""

import re
import unicodedata

from quizgen.render.maths import symbols
from quizgen.templating import printable

_ESCAPES = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "\u00a0": "~",
}
_TRANSLATION = str.maketrans(_ESCAPES)
_LIGATURE = re.compile(r"([-<>,'])(?=\1)|[!?](?=‘)")
_OPTION = re.compile(r"^(\s*)([\[*])")  # after \item or \\, LaTeX would read it as an argument

# What t1enc.dfu and ts1enc.dfu have long defined, and Latin Modern has glyphs for.
_BUILT_IN = re.compile(
    "[\x00-\x7f\u00a0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    "\u0218-\u021b–—‘’‚“”„†‡•…‰‹›€™]"
)

# The first name of each symbol is its usual one, but for these.
COMMANDS = {char: f"\\{name}" for name, (char, _) in reversed(symbols.COMMANDS.items())} | {
    **{char: char for char in "<>[]|:"},
    "ο": "o",
    "‖": r"\|",
    "…": r"\dots",
    "−": "-",
    "∗": "*",
    "°": r"{}^\circ",
}
_GREEK_CAPITALS = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
_SIGNS = {"√": r"\surd", "″": r"{}^{\prime\prime}", "✗": r"\times"}
_LETTERS = {"Ħ": "H", "ħ": r"\ensuremath{\hbar}", "ẞ": "SS", "ʻ": "‘", "ʼ": "’", "ʿ": "‘", "ʾ": "’"}
_LETTERS |= {"ə": r"\rotatebox[origin=c]{180}{e}", "‐": "-", "⁄": "/", "▁": r"\textvisiblespace{}"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        "`'^~=u.\"rHvdckb",
        strict=True,
    )
)
# Vietnamese marks, which the T1 fonts lack, are made of a closing quote.
_HORN, _HOOK = "\u031b", "\u0309"
_MARKS = {_HORN: r"%s\kern-.12em\raisebox{-.2ex}{'}\kern-.1em\relax", _HOOK: r"\accent39 %s"}
_ALPHABETS = {"DOUBLE-STRUCK CAPITAL": r"\mathbb", "SCRIPT CAPITAL": r"\mathcal"}


def escaped(text: str) -> str:
    """Return text on one line, with nothing in it that LaTeX would obey."""
    text = printable(text).translate(_TRANSLATION)
    return _OPTION.sub(r"\1{\2}", _LIGATURE.sub(r"\g<0>{}", text))


def escaped_code(text: str) -> str:
    """Return text for Verbatim, in which only the backslash and braces are commands."""
    return re.sub(r"[\\{}]", lambda sign: _ESCAPES[sign[0]], printable(text))


def maths_letter(char: str) -> str | None:
    """Return the maths command for a character, if there is one."""
    name, plain = unicodedata.name(char, ""), unicodedata.normalize("NFKC", char)
    for alphabet, command in _ALPHABETS.items():
        if alphabet in name and plain.isascii():
            return f"{command}{{{plain}}}"
    return COMMANDS.get(char) or _SIGNS.get(char)


def definitions(source: str) -> dict[str, str | None]:
    """Map each character of `source` that pdflatex lacks to LaTeX that sets it, or to None."""
    return {char: _definition(char) for char in sorted(set(source)) if not _BUILT_IN.match(char)}


def _definition(char: str) -> str | None:
    if _BUILT_IN.match(char):
        return escaped(char)
    if char.isspace():
        width = symbols.PADDING.get(char, symbols.THIN)
        return r"\," if width < 0.25 else rf"\hspace{{{width:g}em}}"
    if unicodedata.category(char) == "Cf" or "VARIATION" in unicodedata.name(char, ""):
        return ""
    if command := maths_letter(char):
        return rf"\ensuremath{{{command}}}"
    return _LETTERS.get(char) or _GREEK_CAPITALS.get(char) or _from_pieces(char)


def _from_pieces(char: str) -> str | None:
    """Build an accented, raised, lowered or joined letter from the ones that it holds."""
    codes = unicodedata.decomposition(char).split()
    how = codes.pop(0) if codes and codes[0].startswith("<") else ""
    pieces = [chr(int(code, 16)) for code in codes]
    mark = pieces.pop() if not how and len(pieces) == 2 else ""
    if _HORN in (letters := unicodedata.normalize("NFD", char))[1:]:  # it goes on last
        pieces, mark = [unicodedata.normalize("NFC", letters.replace(_HORN, ""))], _HORN
    written = [_definition(piece) for piece in pieces]
    if not written or None in written:
        return None
    base = "".join(filter(None, written))
    if mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{base}}}"
    if mark:
        return _MARKS[mark] % base if mark in _MARKS else None
    raised = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
    return f"{raised[how]}{{{base}}}" if how in raised else base
