"""Starting a question in a teacher's own bank."""

import re
from pathlib import Path

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError

DEFAULT_TOPIC = "own"

_NAME = re.compile(r"[^\W_][\w-]{0,59}")
# Windows keeps the names of its devices, and sheet.toml is a run's recipe.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|sheet", re.IGNORECASE)


def new_question(id: str, bank: Path) -> Path:
    """Write the starter question as `id`, such as "softmax/two-keys". Nothing is overwritten."""
    topic, name = _split(id)
    path = bank / topic / f"{name}.toml"
    title = re.sub("[-_]+", " ", name).strip().capitalize()
    text = (TEMPLATES / "starter-question.toml").read_text(encoding="utf-8")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.parent.resolve().is_relative_to(bank.resolve()):
            raise QuizgenError(f"{path.parent} is a link that leads out of its bank.")
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace("TITLE", title, 1))
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            raise QuizgenError(f"{path} exists already. Edit it, or choose another id.") from None
        raise QuizgenError(f"{path} cannot be written: {error.strerror}.") from None
    return path


def _split(id: str) -> tuple[str, str]:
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
