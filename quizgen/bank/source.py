"""Reading a TOML file that a teacher wrote, so that every error can name its line."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from quizgen.bank.macros import Macros, expand_prose
from quizgen.bank.offsets import TOKEN, KeyPath, key_offsets
from quizgen.errors import FileLine, Message, QuizgenError, did_you_mean
from quizgen.system.text_files import WESTERN, decode

MAX_BYTES = 200_000
MAX_NESTING = 20
MAX_BARE = 200  # characters in a key or a number, without quotes

Model = TypeVar("Model", bound=BaseModel)

# What TOML would refuse, or would quietly turn into a control character: \sqrt, \frac, \times.
_TEX = re.compile(
    r"""\\\\ | (\\(?:n(?:abla|eq?|u|ot|orm)\b | [bfrt][a-zA-Z]+
    | (?![uU][0-9a-fA-F]{4})[^bfnrt"\s][a-zA-Z]*))""",
    re.VERBOSE,
)
# These start as a line break does. A file with one is read, and `check` finds the fault.
_LOST_TEX = re.compile(r"\\\\|(\\n(?:ew(?:page|line|command)|oindent|onumber|otin)\b)")


def read_file(path: Path, limit: float = math.inf) -> bytes:
    """Return the content of a file of at most `limit` bytes."""
    try:
        if path.exists() and not path.is_file():
            raise QuizgenError(f"{path} is not a file.")
        if path.stat().st_size > limit:
            raise QuizgenError(f"{path} is larger than the limit of {limit:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise QuizgenError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path) -> str:
    """Return a file's text, as an editor on any system may have saved it."""
    text, encoding = decode(read_file(path, MAX_BYTES), WESTERN)
    if not encoding:
        raise QuizgenError(f"{path} is not text that can be read. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)


@dataclass(frozen=True)
class Source:
    name: str  # as errors call the file
    text: str

    def data(self) -> dict[str, Any]:
        """The file's content. Each string in it is a `Located`."""
        for complaint in self.tex_in_double_quotes(_TEX):
            raise QuizgenError(complaint)
        self._refuse_overlong()
        try:
            return dict(self.located(tomllib.loads(self.text)))
        except RecursionError:
            raise QuizgenError(f"{self.name} is nested more than {MAX_NESTING} deep.") from None
        except ValueError as error:
            reason, _, where = str(error).partition(" (at ")
            found = re.match(r"line (\d+), column (\d+)", where)
            line = int(found[1]) if found else self.text.count("\n") + 1
            fix = "Put text and formulas in straight quotes, and close every quote and bracket."
            if "overwrite" in reason or "twice" in reason:
                fix = "Each key may stand only once."
            elif found and self._is_odd_space(int(found[1]), int(found[2])):
                fix = f"Column {found[2]} holds a special space, as from a web page. Retype it."
            raise QuizgenError(
                f"this is not TOML ({reason[:100]}). {fix}", where=FileLine.of(self.name, line)
            ) from None

    def validate(self, model: type[Model], data: object, path: KeyPath = ()) -> Model:
        """`data`, which stands at `path` in this file, as a `model`."""
        try:
            return model.model_validate(data)
        except ValidationError as invalid:
            at, complaint = first_fault(model, data, invalid)
            raise self.error((*path, *at), complaint) from None

    def located(self, value: Any, path: KeyPath = (), macros: Macros | None = None) -> Any:
        """Return the `value` at `path`, with each string a `Located` and its `macros` expanded."""
        if len(path) > MAX_NESTING:
            raise RecursionError
        if isinstance(value, dict):
            return {key: self.located(item, (*path, key), macros) for key, item in value.items()}
        if isinstance(value, list):
            return [self.located(item, (*path, i), macros) for i, item in enumerate(value)]
        if not isinstance(value, str):
            return value
        try:
            text = Located(expand_prose(value, macros) if macros else value)
        except QuizgenError as error:
            raise self.error(path, str(error)) from None
        text.place = Place(self, path)
        return text

    def error(self, path: KeyPath, message: str) -> QuizgenError:
        return QuizgenError(message, where=self.where(path))

    def where(self, path: KeyPath, snippet: str = "") -> FileLine:
        return FileLine.of(self.name, self.line(path, snippet))

    def line(self, path: KeyPath, snippet: str = "") -> int:
        """The line of the key at `path`, or of the first `snippet` from there on."""
        while path and path not in self._offsets:
            path = path[:-1]
        start = self._offsets.get(path, 0)
        return self._line_at(max(start, self.text.find(snippet, start)))

    def _is_odd_space(self, line: int, column: int) -> bool:
        sign = self.text.split("\n")[line - 1][column - 1 : column]
        return sign.isspace() and not sign.isascii()

    def _line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    @cached_property
    def _offsets(self) -> dict[KeyPath, int]:
        offsets: dict[KeyPath, int] = {}
        for path, offset in key_offsets(self.text):
            for end in range(1, len(path) + 1):
                offsets.setdefault(path[:end], offset)
        return offsets

    def _refuse_overlong(self) -> None:
        """tomllib takes quadratic time and memory for a key with many dots."""
        dots = end = 0
        for token in TOKEN.finditer(self.text):
            bare = "" if token[0][0] in "\"'#" else token[0]
            dots += (self.text[end : token.start()] + bare).count(".")
            if dots > MAX_NESTING or len(bare) > MAX_BARE:
                raise QuizgenError(
                    f"a key or number may have at most {MAX_BARE} characters and {MAX_NESTING} "
                    "dots. Text goes in quotes.",
                    where=FileLine.of(self.name, self._line_at(token.start())),
                )
            dots, end = 0 if token[0] in "[]{}=,\n" else dots, token.end()

    def tex_in_double_quotes(self, commands: re.Pattern[str] = _LOST_TEX) -> Iterator[str]:
        for token in TOKEN.finditer(self.text):
            for escape in commands.finditer(token[0]) if token[0].startswith('"') else ():
                if escape[1]:
                    yield Message(
                        f"{escape[1][:30]} stands in double quotes, where TOML takes the "
                        "backslash for its own. Put the text in single quotes: '…' or '''…'''.",
                        where=FileLine.of(self.name, self._line_at(token.start() + escape.start())),
                    )


@dataclass(frozen=True)
class Place:
    """Where a piece of text stands. It prints as the start of an error's sentence."""

    source: Source
    path: KeyPath
    snippet: str = ""

    def __str__(self) -> str:
        return self.message("").rstrip()

    def message(self, complaint: str) -> Message:
        """Return a sentence about this text, with its file and line."""
        match self.path:
            case ("given" | "variables" | "steps" as table, name) | ("mistakes" as table, name, _):
                what = f'{str(table).removesuffix("s")} "{name}"'
            case _:
                what = f'"{_last_key(self.path)}"'
        return Message(f"{what} {complaint}", where=self.source.where(self.path, self.snippet))


class Located(str):
    """A string that knows where in its file it stands."""

    place: Place


def first_fault(
    model: type[BaseModel], data: object, invalid: ValidationError
) -> tuple[KeyPath, str]:
    """Return where in `data` pydantic found a fault, and what it is."""
    errors = invalid.errors()
    # A misspelt key is both unknown and missing, and "unknown" says more.
    error = next((e for e in errors if e["type"] == "extra_forbidden"), errors[0])
    at = _existing(data, error["loc"])
    return at, _complaint(model, error, at)


def _complaint(model: type[BaseModel], error: Mapping[str, Any], at: KeyPath) -> str:
    """One of pydantic's errors, in a teacher's words."""
    name = _last_key(error["loc"] if error["type"] == "missing" else at)
    match error["type"]:
        case "missing":
            return f'"{name}" is missing. Add a line "{name} = …".'
        case "extra_forbidden":
            known = _model_at(model, at[:-1]).model_fields
            if name in model.model_fields:
                return f'"{name}" belongs at the top of the file, above the first [heading].'
            near = did_you_mean(name, known) or f" The keys here are {', '.join(known)}."
            return f'"{name}" is not a known key.{near}'
        case "value_error":
            return str(error["ctx"]["error"])
        case "int_parsing" | "float_parsing":
            return f'"{name}" should be a number.'
        case "tuple_type":
            return f'"{name}" should be a list, in square brackets.'
        case "model_type" | "dict_type":
            return f'"{name}" should be a table of keys and values.'
    reason = re.sub(r"^(Input|String|Tuple|Dictionary|Value) ", "", error["msg"])
    return f'"{name}" {reason.replace(" after validation", "")}.'


def _last_key(path: KeyPath) -> str:
    return next((key for key in reversed(path) if isinstance(key, str)), "")


def _existing(data: Any, location: KeyPath) -> KeyPath:
    """As much of pydantic's `location` as leads somewhere in `data`."""
    for depth, key in enumerate(location):
        if not isinstance(data, dict | list):
            return location[:depth]
        if key not in (data if isinstance(data, dict) else range(len(data))):
            return location[:depth]
        data = data[key]  # type: ignore[index]
    return location


def _model_at(model: type[BaseModel], path: KeyPath) -> type[BaseModel]:
    for key in path:
        if isinstance(key, str) and key in model.model_fields:
            annotation = model.model_fields[key].annotation
            inner = get_args(annotation) or (annotation,)
            model = next(
                (t for t in inner if isinstance(t, type) and issubclass(t, BaseModel)), model
            )
    return model
