"""Parsing Markdown with TeX.

Raw HTML stays text, links are http(s) alone, and the only pictures are a problem's own.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from quizgen.problem.findings import Unsound

MAX_CHARACTERS = 100_000
MAX_NESTING = 16  # a list inside a list counts as four levels

_FIGURE = re.compile(r"!\[([^\[\]]*)\]\((figure|picture):([\w.-]+)\)")
_CODE_OR_DISPLAY = re.compile(r"```.*?```|`[^`\n]*`|\\\$|(\$\$.+?\$\$)", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def split_last_formula(text: str) -> tuple[str, str]:
    """Return the text before a displayed formula that ends it, and that formula's TeX (or "")."""
    text = text.rstrip()
    for match in _CODE_OR_DISPLAY.finditer(text):
        if match[1] and text[match.end() :] in ("", "."):
            return text[: match.start()].rstrip(), match[1][2:-2].strip()
    return text, ""


@lru_cache(maxsize=1024)
def parse(text: str) -> Sequence[Token]:
    """Return markdown-it's tokens, with figure, picture, math_inline and math_inline_double."""
    if len(text) > MAX_CHARACTERS:
        raise Unsound(
            f"The text that starts {text[:40]!r} has {len(text):,} characters. "
            f"Shorten it to {MAX_CHARACTERS:,} or fewer.",
            "render",
        )
    tokens = _parser().parse(_CODE_OR_DISPLAY.sub(_on_one_line, _CONTROL.sub("", text)))
    if any(token.level >= MAX_NESTING for token in tokens):
        raise Unsound(
            f"The text that starts {text[:40]!r} nests lists or quotations more than "
            f"{MAX_NESTING} levels deep. Flatten them.",
            "render",
        )
    return tuple(tokens)


def _on_one_line(match: re.Match[str]) -> str:
    """Join a displayed formula's lines, or one that starts with a minus would open a list."""
    return match[0].replace("\n", " ") if match[1] else match[0]


def _figure_line(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Take a line that holds only figures or pictures. It is a rule for markdown-it."""
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    if not text.startswith("![") or _FIGURE.sub("", text).strip():
        return False
    if not silent:
        for alt, kind, name in _FIGURE.findall(text):
            token = state.push(kind, "", 0)
            token.content, token.info = name, alt
        state.line = line + 1
    return True


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))


@cache
def _parser() -> MarkdownIt:
    options = {"html": False, "typographer": True, "maxNesting": MAX_NESTING + 2}
    made = _Parser("commonmark", options).enable(["table", "smartquotes"])
    made.use(dollarmath_plugin, double_inline=True)
    made.disable(["image", "code", "lheading", "math_block"])
    made.block.ruler.before("paragraph", "figure", _figure_line, {"alt": ["paragraph"]})
    made.parse("Compile the rules *now*, before threads share them.")
    return made
