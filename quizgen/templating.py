"""The one Jinja environment over templates/, and the style sheets that go with it."""

import re
import unicodedata
from base64 import b64encode
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from quizgen.assets import TEMPLATES
from quizgen.errors import counted

if TYPE_CHECKING:
    from jinja2 import Environment

_FONT_URL = re.compile(r"""url\(["']?\.\./fonts/([\w.-]+)["']?\)""")
_BREAKS = re.compile("\r\n|[\t\n\r\x0b\x0c\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

joined = Markup().join


def printable(text: str) -> str:
    """Return the text on one line, without what XML or TeX cannot hold, and with accents joined."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", _BREAKS.sub(" ", text)))


def css_string(text: str) -> Markup:
    """Return any text as a quoted CSS string, which can end neither itself nor a style element."""
    escaped = re.sub(r"[^\w .,:-]", lambda match: f"\\{ord(match[0]):06x} ", text)
    return Markup(f'"{escaped}"')


@cache
def environment() -> "Environment":
    """Return the environment. It autoescapes, and a name that was not given is an error."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES, encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters.update(css_string=css_string, counted=counted)
    return jinja


def render(template: str, /, **context: Any) -> Markup:
    """Fill in a template, such as "pages/key.html"."""
    return Markup(environment().get_template(template).render(context))


def macro(template: str, name: str, /, *arguments: Any, **named: Any) -> Markup:
    """Return what a macro of a template, such as "word/text.xml", writes."""
    return Markup(getattr(environment().get_template(template).module, name)(*arguments, **named))


@cache
def stylesheets(*names: str) -> Markup:
    """Return the named files of templates/css/ as the text of one style element, fonts included."""
    sheets = [(TEMPLATES / "css" / name).read_text(encoding="utf-8") for name in names]
    return Markup(_FONT_URL.sub(_inlined_font, "\n".join(sheets)))


def _inlined_font(url: re.Match[str]) -> str:
    font = TEMPLATES / "fonts" / url[1]
    return f"url(data:font/{font.suffix[1:]};base64,{b64encode(font.read_bytes()).decode()})"
