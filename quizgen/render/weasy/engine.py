"""HTML to tagged PDF, by WeasyPrint."""

import atexit
import gc
import io
import logging
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from ctypes.util import find_library
from functools import cache
from typing import Any

from markupsafe import Markup

from quizgen.assets import TEMPLATES
from quizgen.errors import Message, QuizgenError
from quizgen.render.page.warnings import warn
from quizgen.system.garbage_collection import collecting_seldom
from quizgen.templating import render

# One font configuration serves the whole process, and Pango may not use it from two threads.
_LOCK = threading.Lock()
_HARMLESS = "Using fontTools"
_STYLED = re.compile(r'(<(?:span|div|a) class="[\w -]*)" style="([\w .:;\'-]*)"')
_SPACE_BEFORE_TAG = re.compile(r"(?<=[^\s>])[ \n](?=<(?:span|em|strong|code|a|i|b|img)\b)")
_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "in MSYS2, pacman -S mingw-w64-ucrt-x86_64-pango",
}.get(sys.platform, "on Debian or Ubuntu, sudo apt install libpangoft2-1.0-0 libharfbuzz-subset0")
NO_PANGO = Message(
    f"WeasyPrint needs the Pango library, which was not found. Install it ({_INSTALL_PANGO}).",
    code="no-pango",
    hint="Or use --engine typst, which needs nothing.",
)


def has_pango() -> bool:
    """Whether WeasyPrint has its system libraries. Where it has, this is quick."""
    if find_library("pangoft2-1.0"):
        return True
    with _LOCK:
        return _weasyprint() is not None


def to_pdf(
    html: str,
    styles: tuple[str, ...],
    adjust: Callable[[Any], None] | None = None,
    tags: bool = True,
) -> bytes:
    """Return a whole HTML page as a PDF, set with the named files of templates/css/.

    The page gives the title and language. The same input gives the same bytes. `adjust` may change
    WeasyPrint's document once that is laid out.
    """
    with _LOCK, collecting_seldom(), _borrowed_settings():
        if not (weasyprint := _weasyprint()):
            raise QuizgenError(NO_PANGO)
        source = _with_shared_styles(_with_safe_breaks(html))
        document = weasyprint.HTML(string=source, url_fetcher=_fetcher()).render(
            stylesheets=[_stylesheet(name) for name in styles], font_config=_fonts(), pdf_tags=tags
        )
        if adjust:
            adjust(document)
        data = bytes(document.write_pdf(pdf_tags=tags))
        del document
        gc.collect(0)  # the layout is garbage now, and tens of megabytes
        return data


def _with_safe_breaks(html: str) -> str:
    """Return the page with no run of text that ends in a space.

    If such a run fits its line but for that space, WeasyPrint 70 breaks it after its first word.
    """
    return _SPACE_BEFORE_TAG.sub(" \N{ZERO WIDTH SPACE}", html)


def _with_shared_styles(html: str) -> str:
    """Return the page with a class in place of each style attribute.

    WeasyPrint works out the style of like elements once, unless they have such an attribute, as
    most of a formula's have.
    """
    rules: dict[str, int] = {}
    page = _STYLED.sub(lambda tag: f'{tag[1]} s-{rules.setdefault(tag[2], len(rules))}"', html)
    return str(render("pages/shared-styles.html", page=Markup(page), rules=map(Markup, rules)))


class _WarningHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message.startswith(".notdef glyph"):
            character = message.partition(": ")[2]
            message = f"No installed font has {character}, so it prints as an empty box."
        if not message.startswith(_HARMLESS):
            warn(message)


@cache
def _weasyprint() -> Any:
    """Return the WeasyPrint module, or None if its system libraries are missing."""
    from PIL import ImageFile

    truncated = ImageFile.LOAD_TRUNCATED_IMAGES
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            import weasyprint
    except (ImportError, OSError):
        return None
    finally:  # importing it tells Pillow to accept half a picture, such as a damaged scan
        ImageFile.LOAD_TRUNCATED_IMAGES = truncated
    return weasyprint


@contextmanager
def _borrowed_settings() -> Iterator[None]:
    """Take WeasyPrint's log as our warnings, and stop its clock, for one document."""
    logger, handler = logging.getLogger("weasyprint"), _WarningHandler(logging.WARNING)
    propagate, dated = logger.propagate, "SOURCE_DATE_EPOCH" in os.environ
    logger.addHandler(handler)
    logger.propagate = False
    # Without HarfBuzz-Subset, fontTools cuts the fonts, and would stamp them with the time.
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagate
        if not dated:
            del os.environ["SOURCE_DATE_EPOCH"]


@cache
def _fonts() -> Any:
    from weasyprint.text.fonts import FontConfiguration

    class LastingFonts(FontConfiguration):  # type: ignore[misc]
        def __del__(self) -> None:
            """Do nothing. WeasyPrint would delete its fonts here, which is too late at exit."""

    fonts = LastingFonts()
    atexit.register(FontConfiguration.__del__, fonts)
    return fonts


@cache
def _stylesheet(name: str) -> Any:
    path = TEMPLATES / "css" / name
    return _weasyprint().CSS(
        string=path.read_text(encoding="utf-8"),
        base_url=path.as_uri(),
        font_config=_fonts(),
        url_fetcher=_fetcher(),
    )


@cache
def _fetcher() -> Any:
    """Make a fetcher that serves the shipped fonts and styles, and pictures in the page."""
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    ours = {
        path.as_uri(): path for kind in ("fonts", "css") for path in TEMPLATES.glob(f"{kind}/*")
    }

    class OwnFiles(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> Any:
            if url.startswith("data:image/"):
                return super().fetch(url, headers)
            if url not in ours:
                raise ValueError("a page may load only the fonts and styles that quizgen ships")
            kind = "text/css" if url.endswith(".css") else "application/octet-stream"
            return URLFetcherResponse(url, ours[url].read_bytes(), {"Content-Type": kind})

    return OwnFiles()
