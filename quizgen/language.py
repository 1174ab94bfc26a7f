"""The fixed wording that students read, in their language. A language is one gettext catalogue."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from string import Formatter

from quizgen.assets import TEMPLATES
from quizgen.errors import QuizgenError

CATALOGUES = TEMPLATES / "locale"

Words = NullTranslations  # English as it stands; a catalogue is a subclass


def languages() -> list[str]:
    """The codes of the languages that pages can be printed in, English first."""
    return ["en", *sorted(path.stem for path in CATALOGUES.glob("*.po"))]


@cache
def words(language: str) -> Words:
    """Return a language's wording. What its catalogue lacks stays English."""
    if language not in languages():
        raise QuizgenError(
            f'There is no language "{language[:40]}". Choose one of {", ".join(languages())}, '
            f"or add a catalogue to {CATALOGUES}."
        )
    if language == "en":
        return Words()
    from babel.messages import mofile, pofile

    path, compiled = CATALOGUES / f"{language}.po", io.BytesIO()
    try:
        with path.open("rb") as file:
            catalogue = pofile.read_po(file, abort_invalid=True)
        for message in filter(lambda message: message.id, catalogue):
            if unknown := _fields(message.string or "") - _fields(message.id):
                raise ValueError(f"line {message.lineno} has an unknown {{{min(unknown)}}}")
    except (pofile.PoFileError, ValueError) as error:
        raise QuizgenError(f"The catalogue {path} cannot be used: {error}") from None
    mofile.write_mo(compiled, catalogue)
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def amount(number: float) -> str:
    return f"{round(number, 2):g}"


def points(number: float, words: Words) -> str:
    return words.ngettext("{n} point", "{n} points", _count(number)).format(n=amount(number))


def minutes(number: float, words: Words) -> str:
    return words.ngettext("{n} minute", "{n} minutes", _count(number)).format(n=amount(number))


def _count(number: float) -> int:
    """Return the whole number by which gettext picks a form. A fraction takes the plural."""
    return int(number) if number == int(number) else 2


def _fields(forms: str | tuple[str, ...] | list[str]) -> set[str]:
    text = forms if isinstance(forms, str) else " ".join(forms)
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}
