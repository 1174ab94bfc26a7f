"""File names from ids. An id is text, and never a path."""

import hashlib
import json
import re

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)  # on Windows


def file_stem(text: str) -> str:
    """Return a name that is safe on any system. Texts that differ in more than case get two."""
    safe = re.sub(r"[^A-Za-z0-9]+", "-", text).strip("-")[:40]
    if text and safe == text and not _RESERVED.fullmatch(safe):
        return safe
    digest = hashlib.sha256(json.dumps([text]).encode()).hexdigest()
    return f"{safe}_{digest[:8]}".lstrip("_")
