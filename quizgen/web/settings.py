"""Changing a draft's settings and its class."""

from dataclasses import replace
from typing import Any

from quizgen.errors import QuizgenError, some_of
from quizgen.language import words
from quizgen.printing.proofread import check_symbols
from quizgen.web.draft import ClassList, Draft, revised

# The fields of a recipe that the page may set. None of them is a path.
SETTINGS = {
    *("title", "course", "instructions", "kind", "notes", "minutes", "calculator", "seed"),
    *("multiple_choice", "versions", "spares", "formats", "paper", "engine"),
    *("large_print", "large_print_for", "cover", "allowed", "date", "due", "show_level"),
    *("formula_sheet", "symbols", "language", "compact", "room", "points", "solutions", "scan"),
    "online",
}


def with_settings(draft: Draft, changes: dict[str, Any]) -> Draft:
    if unknown := sorted(changes.keys() - SETTINGS):
        raise QuizgenError(f'The page cannot set "{unknown[0][:40]}".')
    if isinstance(changes.get("symbols"), str):
        changes = changes | {"symbols": _symbols(changes["symbols"])}
    recipe = revised(draft.recipe, **changes)
    if changes.keys() & {"symbols", "language"}:
        check_symbols(recipe.symbols)
        words(recipe.language)
    return replace(draft, recipe=recipe)


def with_roster(draft: Draft, class_list: ClassList) -> Draft:
    """Another class may use the same ids, so large print stays only with the same name too."""
    if draft.class_list is None:  # the ids came with a recipe, and wait for this roster
        return replace(draft, class_list=class_list)
    before = {student.id.casefold(): student.name for student in draft.students}
    now = {student.id.casefold(): student.name for student in class_list.roster.students}
    kept, lost = [], []
    for id in draft.recipe.large_print_for:
        name = before.get(id.casefold())
        if id.casefold() in now and name in (None, now[id.casefold()]):
            kept.append(id)
        else:
            lost.append(name or id)
    note = f"Large print was ticked for {some_of(lost)}, who this roster lacks." if lost else ""
    return Draft(revised(draft.recipe, large_print_for=kept), class_list, note)


def _symbols(text: str) -> dict[str, str]:
    symbols = {}
    for line in filter(str.strip, text.splitlines()):
        old, _, new = map(str.strip, line.partition("="))
        if not (old and new):
            raise QuizgenError(f'"{line[:60]}" renames nothing. Write a line such as d_k = d_head.')
        symbols[old] = new
    return symbols
