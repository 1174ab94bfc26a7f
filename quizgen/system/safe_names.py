"""File names from ids and uploads. What a user calls a thing is text, and never a path."""

import hashlib
import json
import re

DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)  # names that Windows keeps


def file_stem(text: str) -> str:
    """Return a name that is safe on any system. Texts that differ in more than case get two."""
    safe = re.sub(r"[^A-Za-z0-9]+", "-", text).strip("-")[:40]
    if text and safe == text and not DEVICE.fullmatch(safe):
        return safe
    digest = hashlib.sha256(json.dumps([text]).encode()).hexdigest()
    return f"{safe}_{digest[:8]}".lstrip("_")


def safe_name(name: str) -> str:
    """Return a safe file name. An ordinary one stays, so that sheet.toml finds the original."""
    ordinary = name.isprintable() and re.fullmatch(r'[\w(\[][^<>:"/\\|?*]*(?<![ .])', name)
    if not ordinary or len(name.encode()) > 150:
        return "upload"
    return f"_{name}" if DEVICE.fullmatch(name.partition(".")[0]) else name
