"""Read TeX a token at a time, and word the errors."""

import re
import unicodedata
from typing import NoReturn

from quizgen.problem.findings import Unsound

MAX_LENGTH = 40_000  # characters in one formula

_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\.|.|$)", re.DOTALL)
_NAME = re.compile(r"([a-zA-Z]+)\}")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_TEXT_ESCAPES = {f"\\{char}": char for char in "%$#&_{} "} | {"\\,": "\u2006", "~": " "}


class Scanner:
    def __init__(self, tex: str) -> None:
        self.tex = tex
        self.at = 0
        self._peeked = -1, ""  # a place, and the token there
        self.cells = 0  # in all the tables read so far
        if len(tex) > MAX_LENGTH:
            self.fail(f"it has {len(tex):,} characters; the limit is {MAX_LENGTH:,}. Split it up.")
        if found := _CONTROL.search(tex):
            self.at = found.start()
            self.fail(
                f"it holds the control character U+{ord(found[0]):04X}. "
                "In TOML, put TeX in 'single quotes', which keep backslashes."
            )

    def fail(self, problem: str) -> NoReturn:
        start, end = max(0, self.at - 40), self.at + 40
        near = ("…" if start else "") + self.tex[start:end] + ("…" if self.tex[end:] else "")
        near = _CONTROL.sub("?", " ".join(near.split()))
        raise Unsound(f'In the TeX "{near}": {problem}', "render")

    def peek(self) -> str:
        """Return the next command or character; an empty string at the end."""
        if self._peeked[0] != self.at and (found := _TOKEN.match(self.tex, self.at)):
            self.at = found.start(1)
            self._peeked = self.at, found[1]
        return self._peeked[1]

    def take(self) -> str:
        token = self.peek()
        self.at += len(token)
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Take what `pattern` matches here, if it does."""
        found = pattern.match(self.tex, self.at)
        if found:
            self.at = found.end()
        return found

    def words(self, command: str) -> str:
        """Read the plain text between the braces that follow `command`."""
        if not self.accept("{"):
            self.fail(f"{command} needs braces. Write {command}{{...}}.")
        if name := self.match(_NAME):
            return name[1]
        pieces, depth = [], 1
        while depth:
            start, token = self.at, self.peek()
            pieces.append(" " if self.at > start else "")
            self.at += len(token)
            if not token:
                self.fail(f"the {{ after {command} is never closed. Add a }}.")
            elif token in "{}":
                depth += 1 if token == "{" else -1
            elif token in _TEXT_ESCAPES:
                pieces.append(_TEXT_ESCAPES[token])
            elif token[0] in "\\$":
                self.fail(f"{command}{{...}} holds plain text only. Move {token} outside it.")
            else:
                pieces.append(token)
        return unicodedata.normalize("NFC", "".join(pieces))
