"""TeX macros: a bank's own, from its macros.toml, and the usual ones of amsmath and bm."""

import json
import re
import tomllib
from collections.abc import Mapping
from functools import cache

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError

Macros = Mapping[str, str]  # by name, without its backslash

MAX_DEPTH = 20  # macros inside each other
MAX_EXPANDED = 200_000  # characters

_COMMAND = re.compile(r"\\([a-zA-Z]+)|\\.", re.DOTALL)
_CODE = re.compile(r"(```(?!diagram).*?```|(?<!`)`[^`\n]+`(?!`))|```diagram.*?```", re.DOTALL)
_TOKEN = re.compile(r"\s*(\{\{[^{}]*\}\}|\\[a-zA-Z]+|\\.|.)", re.DOTALL)  # or one {{ value }}
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([a-zA-Z]+)\*?\}(?:(?<=\*\})\[[lcr]\])?")
_ENVIRONMENTS = dict.fromkeys(["align", "split", "flalign"], "aligned")
_ENVIRONMENTS |= dict.fromkeys(["equation", "gather", "multline"], "gathered")
_ENVIRONMENTS |= {"smallmatrix": "matrix", "dcases": "cases"}
_RESPELT = {r"\\not\s*=": r"\\ne ", r"\\not\s*\\in\b": r"\\notin", r"\\middle(?=\s*[|\\])": ""}
_RESPELT |= {r"\\(?:label|vphantom)\s*\{[^{}]*\}": ""}


def macros_as_toml(text: str, macros: Macros) -> str:
    """Return a table to end a question's `text` with, so that it holds the macros that it uses."""
    used: dict[str, str] = {}
    waiting = [text] if macros else []
    while waiting:
        new = [n for n in _COMMAND.findall(waiting.pop().replace("\\\\", " \\")) if n in macros]
        waiting += [macros[name] for name in dict.fromkeys(new) if name not in used]
        used |= {name: macros[name] for name in new}
    lines = (f"{name} = {json.dumps(body, ensure_ascii=False)}\n" for name, body in used.items())
    return f"\n[[macros]]\n{''.join(lines)}" if used else ""


def expand_prose(text: str, macros: Macros) -> str:
    """Expand the macros in Markdown, but not in its code."""
    if not macros:
        return text
    pieces: list[str] = []
    end = 0
    for code in _CODE.finditer(text):
        if code[1]:
            pieces += expand(text[end : code.start()], macros), code[1]
            end = code.end()
    return "".join(pieces) + expand(text[end:], macros)


def expand_usual(tex: str) -> str:
    """Spell the commands and environments of amsmath and bm as the parser knows them."""
    if not _unusual().search(tex):
        return tex
    for pattern, spelling in _RESPELT.items():
        tex = re.sub(pattern, spelling, tex)
    tex = _ENVIRONMENT.sub(lambda m: rf"\{m[1]}{{{_ENVIRONMENTS.get(m[2], m[2])}}}", tex)
    return expand(tex, _usual())


def expand(tex: str, macros: Macros) -> str:
    """Replace each macro by its body, with its arguments in place of #1, #2 and so on."""
    return _expand(tex, macros, {}, ())


def _expand(tex: str, macros: Macros, bodies: dict[str, str], within: tuple[str, ...]) -> str:
    """`bodies` are those that are already expanded, and `within` those that are under way."""
    written, end = "", 0
    while command := _COMMAND.search(tex, end):
        name = command[1]
        if name not in macros:
            written, end = written + tex[end : command.end()], command.end()
            continue
        if name in within or len(within) > MAX_DEPTH or len(written) > MAX_EXPANDED:
            raise QuizgenError(f"The macro \\{name} uses itself, or grows too long.")
        written, end = written + tex[end : command.start()], command.end()
        if name not in bodies:
            bodies[name] = _expand(macros[name], macros, bodies, (*within, name))
        body, values = bodies[name], []
        for _ in range(max(map(int, re.findall(r"(?<!\\)#([1-9])", body)), default=0)):
            value, end = _argument(tex, end, name)
            values.append(_expand(value, macros, bodies, (*within, "")))
        written += _filled(body, values)
        written += " " if re.search(r"\\[a-zA-Z]+$", written[-40:]) else ""
    return written + tex[end:]


def _filled(body: str, values: list[str]) -> str:
    def value(found: re.Match[str]) -> str:
        """A space keeps a value from joining a command before it, or from making a {{ }}."""
        text = values[int(found[2]) - 1]
        return f"{found[1]} {text}" if found[1] or text.startswith("{") else text

    if len(body) * max(map(len, ["x", *values])) > 10 * MAX_EXPANDED:
        raise QuizgenError("A macro grows too long. Use fewer macros inside each other.")
    return re.sub(r"(\\[a-zA-Z]+|)(?<!\\)#([1-9])", value, body)


def _argument(tex: str, at: int, name: str) -> tuple[str, int]:
    """Return the argument that starts `at` this place, without its braces, and where it ends."""
    depth, start = 0, at
    while (token := _TOKEN.match(tex, at)) and token[1] != "$" and (depth or token[1] != "}"):
        if not depth and token[1] != "{":
            return token[1], token.end()
        start = start if depth else token.end()
        depth, at = depth + (token[1] == "{") - (token[1] == "}"), token.end()
        if not depth:
            return tex[start : token.start(1)], at
    raise QuizgenError(f"\\{name} is missing an argument, or its closing brace.")


@cache
def _usual() -> Macros:
    return tomllib.loads((TEMPLATES / "tex-commands.toml").read_text(encoding="utf-8"))


@cache
def _unusual() -> re.Pattern[str]:
    commands = "|".join([*_usual(), "not", "middle", "label", "vphantom"])
    return re.compile(rf"\\(?:{commands})(?![a-zA-Z])|\{{(?:{'|'.join(_ENVIRONMENTS)})\}}|\*\}}")
