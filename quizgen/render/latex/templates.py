"""The templates of templates/latex/, which escape every value that is not `Tex`."""

import textwrap
from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader

from quizgen.assets import TEMPLATES
from quizgen.render.maths.latex_characters import escaped
from quizgen.templating import environment

FLUSH = "\0"  # starts a line that is not to be indented, as in a listing. No text holds it.


class Tex(str):
    """LaTeX source, as opposed to text."""

    __slots__ = ()


def macro(template: str, name: str, /, *arguments: Any, **named: Any) -> Tex:
    """Return what a macro in templates/latex/TEMPLATE.tex writes."""
    module = _environment().get_template(f"{template}.tex").module
    return Tex(getattr(module, name)(*arguments, **named).rstrip("\n"))


def paragraphs(pieces: Iterable[str]) -> Tex:
    return Tex("\n\n".join(filter(None, pieces)))


def _written(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 3):g}"
    return value if isinstance(value, Tex) else escaped(str(value))


def _indented(source: Tex, levels: int = 1) -> Tex:
    """Indent all but the first line, for source that is put after `levels` indents."""
    return Tex(textwrap.indent(source, "  " * levels).lstrip(" "))


@cache
def _environment() -> Environment:
    jinja = environment().overlay(
        loader=FileSystemLoader(TEMPLATES / "latex", encoding="utf-8"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        finalize=_written,
        autoescape=False,
    )
    jinja.filters = jinja.filters | {"indented": _indented, "tex": Tex}
    return jinja
