"""Code as a listing. Weight and slant do the highlighting, so it survives a grey printer."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from quizgen.render.page.blocks import Listing, Token

# Other languages print plain: some lexers take time that grows too fast with a stranger's text.
HIGHLIGHTED = ("python", "py", "c", "cpp", "cuda", "java", "javascript", "julia", "r", "matlab")
LONGEST_LINE = 400  # characters in a line that is highlighted


@lru_cache(maxsize=256)
def listing(code: str, language: str) -> Listing:
    """Build a listing. It has line numbers if it names its language and has several lines."""
    code = code.expandtabs(4).strip("\n")
    lines: list[list[tuple[Token, str]]] = [[]]
    for token, run in groupby(_tokens(code, language.strip().lower()), key=lambda pair: pair[0]):
        for index, text in enumerate("".join(text for _, text in run).split("\n")):
            lines += [[]] if index else []
            lines[-1] += [(token, text)] if text else []
    return Listing(tuple(map(tuple, lines)), numbered=bool(language.strip()) and len(lines) > 1)


def _tokens(code: str, language: str) -> Iterator[tuple[Token, str]]:
    if language not in HIGHLIGHTED or max(map(len, code.split("\n"))) > LONGEST_LINE:
        yield "plain", code
        return
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Keyword, Operator, String

    styles: dict[object, Token] = {Keyword: "keyword", Operator.Word: "keyword", String: "string"}
    styles |= {Comment: "comment", String.Doc: "comment"}
    for kind, text in get_lexer_by_name(language, ensurenl=False).get_tokens(code):
        yield next((styles[k] for k in reversed(kind.split()) if k in styles), "plain"), text
