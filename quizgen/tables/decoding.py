"""The text of a file whose encoding nobody stated."""

import codecs
import re

from quizgen.errors import QuizgenError

MARKS = {  # UTF-32 comes first, since its mark starts with that of UTF-16
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
LATIN = {"cp1252": "Windows-1252", "cp1250": "Windows-1250", "mac_roman": "Mac Roman"}
OTHERS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp850", "cp932", "cp949", "cp950", "gb18030"]
PUNCTUATION = "\N{NO-BREAK SPACE}‘’“”„«»´–—…·×°²€£"


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text, and the name of its encoding if that had to be inferred."""
    try:
        text, inferred = data.decode(_unicode_encoding(data)), ""
    except UnicodeDecodeError:
        text, inferred = _legacy(data.removeprefix(codecs.BOM_UTF8))
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    if "\x00" in text or text.startswith(("%PDF", "{\\rtf")) or (inferred and not text):
        raise QuizgenError(
            f'{name} is not a table that can be read. Save it as "CSV UTF-8" or as .xlsx.'
        )
    return text, inferred


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start.count(0) > len(start) / 4:  # in UTF-16, every other byte of ASCII text is zero
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    return "utf-8"


def _legacy(data: bytes) -> tuple[str, str]:
    # Statistics fail on a few accents in a short file, so spelling decides where it can.
    for encoding, label in LATIN.items():
        lines = [_latin_line(line, encoding) for line in data.splitlines(keepends=True)]
        if all(lines):
            return "".join(lines), label

    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=[*LATIN, *OTHERS]).best()
    return (str(best), best.encoding) if best else ("", "unknown")


def _latin_line(line: bytes, encoding: str) -> str:
    """The line, or "" if it is nonsense in this encoding. Pasted-in UTF-8 lines are kept."""
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        text = line.decode(encoding, errors="replace")
    for run in re.finditer(rf"[^\x00-\x7f{PUNCTUATION}]+", text):
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        in_word = before.isalpha() or after.isalpha()
        if "\ufffd" in run[0] or len(run[0]) > (3 if in_word else 1):
            return ""
        if in_word and (not run[0].isalpha() or (before.islower() and run[0][0].isupper())):
            return ""
    return text
