"""TeX in, and a formula in every format out.

`parser` turns TeX into a `tree`, which `mathml`, `typst`, `latex`, `omml`, `text` and `speech`
write. For WeasyPrint, `layout` places it in `boxes` and `spans` writes those as HTML.
A page needs maths-screen.css for MathML, and maths-print.css for spans.
"""

import re
import unicodedata

from quizgen.render.maths.boxes import metrics

_PLAIN = re.compile("[ -~]+")


def missing_glyphs(text: str) -> set[str]:
    """Return the visible characters of `text` that the bundled text fonts lack."""
    known = metrics()["faces"]["text-regular"]
    unusual = set(_PLAIN.sub("", unicodedata.normalize("NFC", text))).difference(known)
    return {char for char in unusual if not char.isspace() and unicodedata.category(char) != "Cf"}
