"""Writing a recipe as TOML that invites editing."""

from pathlib import PurePath
from typing import Any

import tomlkit

from quizgen.sheet.recipe import Pick, Recipe, RecipeSection

_HEADER = """\
# Edit this recipe, then make it again:  quizgen make sheet.toml
# It holds the seed, from which the answers can be had. Keep it from students.
"""
_ALWAYS = {
    "format": "",
    "title": "",
    "course": "",
    "instructions": "Markdown, with TeX between dollar signs",
    "kind": "worksheet, quiz or exam",
    "seed": "another seed gives the same questions with other numbers",
    "distinct_versions": "no version has another's numbers in a different order",
    "order": "listed, easy-first or by-topic",
    "room": "room to work: 0 is none, 2 is double",
    "paper": "a4 or letter",
}
_MORE = """\
# More to set up here:  notes = "full" (or "recap", "none")   minutes = 50   versions = 4
#   roster = "class.csv"   spares = 2   large_print_for = ["00417"]   multiple_choice = true
# Under a question:  points = 5   room = 2   reroll = 1 (new numbers for it alone)
#   set = { Q = "[[1, 0], [0, 1]]" } (your own numbers)   leave_out = ["b"] (parts)
# In place of its id:  topic = "masks" and count = 3
# For headings, write [[sections]] with title = "…", then [[sections.questions]] under it.
"""


def recipe_text(recipe: Recipe) -> str:
    """Return the text of sheet.toml: the settings, advice on more, and then the questions."""
    settings, questions = tomlkit.document(), tomlkit.document()
    for name, value in recipe:
        wanted = name in _ALWAYS or value != Recipe.model_fields[name].default
        if wanted and name in ("questions", "sections"):
            questions.add(name, _tables(value))
        elif wanted and value is not None:
            item = _item(value)
            settings.add(name, item.comment(_ALWAYS[name]) if _ALWAYS.get(name) else item)
    return "\n".join([_HEADER, settings.as_string(), _MORE, questions.as_string()])


def _tables(entries: tuple[Pick | RecipeSection, ...]) -> Any:
    """Return a table for each, without its defaults. A section always has a title to fill in."""
    tables = tomlkit.aot()
    for entry in entries:
        table = tomlkit.table()
        for name, value in entry:
            default = type(entry).model_fields[name].get_default(call_default_factory=True)
            if value != default or name == "title":
                table.add(name, _tables(value) if name == "questions" else _item(value))
        tables.append(table)
    return tables


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _item(item) for name, item in value.items()})
        return table
    if isinstance(value, tuple):
        return tomlkit.item([_item(item) for item in value])
    if isinstance(value, PurePath):
        value = value.as_posix()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _string(value) if isinstance(value, str) else tomlkit.item(value)


def _string(text: str) -> Any:
    # Single quotes keep TeX as it is. Elsewhere each escape is spelt out, so none looks like TeX.
    if "\\" in text and "'" not in text and text.isprintable():
        return tomlkit.string(text, literal=True)
    is_paragraphs = "\n" in text and text == text.strip()
    if is_paragraphs and "'''" not in text and text.replace("\n", "").isprintable():
        return tomlkit.string(text, literal=True, multiline=True)
    escaped = "".join(
        f"\\{c}" if c in '\\"' else c if c.isprintable() else f"\\U{ord(c):08x}" for c in text
    )
    return tomlkit.string(escaped, escape=False)
