"""Starting a question in a teacher's own bank."""

import re
from dataclasses import dataclass
from pathlib import Path

from quizgen.assets import TEMPLATES
from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from quizgen.system.safe_names import DEVICE

DEFAULT_BANK = Path("my_bank")
DEFAULT_TOPIC = "own"

_NAME = re.compile(r"[^\W_][\w-]{0,59}")
_RESERVED = re.compile(f"{DEVICE.pattern}|sheet", re.IGNORECASE)  # sheet.toml is a run's recipe


@dataclass(frozen=True)
class Started:
    """What `new` wrote."""

    path: Path
    warnings: tuple[str, ...] = ()


def new(id: str, *, start_from: str | None = None, bank: str | Path = DEFAULT_BANK) -> Started:
    """Write the question `id` into the folder `bank`. Nothing is overwritten.

    It is a small example, or a copy of the question `start_from`. Only the copy of a shipped
    question may have that question's id, and it then takes its place.
    """
    bank, (topic, name) = Path(bank), split_id(id)
    if start_from:
        known = Bank([bank] if bank.is_dir() else [])
        start_from, text = known.find(start_from), known.source(start_from).text
    else:
        text = (TEMPLATES / "starter-question.toml").read_text(encoding="utf-8")
        text = text.replace("TITLE", re.sub("[-_]+", " ", name).strip().capitalize(), 1)
    replaces = (shipped := f"{topic}/{name}".lower()) in Bank().ids()
    if replaces and f"{topic}/{name}" != start_from:
        raise QuizgenError(
            f"{shipped} is a shipped question. Choose another name, or start from it.",
            code="shipped-id",
            hint=f'"quizgen new {shipped} --from {shipped}" makes your own copy.',
        )
    path = bank / topic / f"{name}.toml"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.parent.resolve().is_relative_to(bank.resolve()):
            raise QuizgenError(f"{path.parent} is a link that leads out of its bank.")
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            raise QuizgenError(f"{path} exists already. Edit it, or choose another id.") from None
        raise QuizgenError(f"{path} cannot be written: {error.strerror}.") from None
    note = f"In your bank, this takes the place of the shipped {shipped}. Move it out to go back."
    return Started(path, (note,) if replaces else ())


def split_id(id: str) -> tuple[str, str]:
    """Return a topic and a name that are safe as the names of a folder and a file."""
    words = re.split(r"[/\\]", id.strip().removesuffix(".toml"))
    if len(words) > 2 or not all(map(_NAME.fullmatch, words)):
        raise QuizgenError(
            f'"{id[:130]}" cannot be the id of a question. Write a topic and a name, each of up to '
            '60 letters, digits and hyphens, as in "softmax/two-keys".'
        )
    for word in filter(_RESERVED.fullmatch, words):
        raise QuizgenError(f'"{word}" is reserved as a file name. Choose another.')
    topic, name = [DEFAULT_TOPIC, *words][-2:]
    return topic, name
