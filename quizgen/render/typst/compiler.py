"""One Typst compiler for the process, which can read templates/typst/ and nothing else."""

import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError
from quizgen.render.maths import missing_glyphs
from quizgen.render.typst.values import TypstCode, call

_LOCK = threading.Lock()
_DEVANAGARI = re.compile("[\u0900-\u097f]")


def compiled(
    document: TypstCode, files: Mapping[str, bytes] = {}, all_fonts: bool = True, **options: Any
) -> bytes:
    """Compile a tagged PDF, the same for the same input. `files` are those that it names.

    Without `all_fonts`, those of the machine are not used, but only ours and Typst's own.
    """
    import typst

    every = {"main.typ": b'#include "/library.typ"', "document.txt": document.encode()}
    every |= {"look.json": b"[false, false]", **files}
    with _LOCK:
        try:
            return bytes(_compiler(all_fonts).compile(every, **options))
        except typst.TypstError as error:
            raise QuizgenError(
                f"Typst could not print a page: {error.message}.",
                code="typst-failed",
                hint="Try --engine weasyprint.",
            ) from None


def forget() -> None:
    """Make Typst remember the last two documents and not the last ten, at a megabyte a page.

    It has no call for that, but counts an attempt that fails at once as a document.
    """
    import typst

    with _LOCK:
        for _ in range(4):
            with suppress(typst.TypstError):
                _compiler(True).compile({"main.typ": b"#("})


def lacking(text: str, all_fonts: bool = True) -> list[str]:
    """Return the characters of `text` that no font has."""
    unusual = "" if text.isascii() else "".join(sorted(missing_glyphs(text)))
    shown = _can_show(unusual, all_fonts)
    return [] if shown else [char for char in unusual if not _can_show(char, all_fonts)]


@cache
def _can_show(text: str, all_fonts: bool) -> bool:
    """Whether fonts have the text. Typst prints an empty box in silence, but not in PDF/A.

    Its own font for maths has the letters of Devanagari, but cannot join them.
    """
    sample = call("sample", text)
    try:
        pdf = text and compiled(sample, all_fonts=all_fonts, pdf_standards="a-2b", timestamp=0)
    except QuizgenError:
        return False
    return not (pdf and _DEVANAGARI.search(text) and b"NewCMMath" in pdf)


@cache
def _compiler(all_fonts: bool) -> Any:
    import typst

    fonts = typst.Fonts(include_system_fonts=all_fonts, font_paths=[TEMPLATES / "fonts"])
    return typst.Compiler(root=TEMPLATES / "typst", font_paths=fonts)
