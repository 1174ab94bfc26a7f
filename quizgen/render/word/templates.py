"""The macros of templates/word/, which escape every value that is not markup."""

from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from quizgen.templating import environment


def macro(template: str, name: str, /, *arguments: Any, **named: Any) -> Markup:
    """What a macro in templates/word/TEMPLATE.xml writes."""
    module = environment().get_template(f"word/{template}.xml").module
    return Markup(getattr(module, name)(*arguments, **named))


def joined(pieces: Iterable[Markup]) -> Markup:
    return Markup().join(pieces)
