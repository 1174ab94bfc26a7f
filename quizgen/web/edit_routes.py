"""The routes that change a draft: its questions, its settings and its class."""

from dataclasses import replace
from typing import Any, Literal

from quizgen.bank.folders import Bank
from quizgen.bank.notes import Frozen
from quizgen.bank.pictures import parse_picture
from quizgen.bank.question import Room
from quizgen.errors import QuizgenError, counted, some_of
from quizgen.language import words
from quizgen.printing.proofread import check_symbols
from quizgen.sheet.choose import fitted, with_repeats_replaced
from quizgen.sheet.parts import as_picked
from quizgen.sheet.recipe import MAX_QUESTIONS, Paragraphs, Pick, Recipe, RecipeSection, Title
from quizgen.sheet.resit import with_other_concepts
from quizgen.sheet.seen import excluded_questions
from quizgen.web.draft import SETTINGS, ClassList, Draft, SheetRow, copies_of, revised, rows_of
from quizgen.web.draft_view import changes_draft, check_own_numbers, check_prose
from quizgen.web.routes import Routes, posted, posted_object, state, uploaded

routes = Routes("edit", "/draft")

ROLLS = 200  # as many as a recipe allows


class RowForm(Frozen):
    """One change to one row."""

    action: Literal["move", "remove", "reroll", "points", "options"]
    seen: list[str]  # the id in each row as the page showed it; "" for a heading
    row: int
    to: int = 0
    points: int | float | None = None
    # For "options": the question's, and those of the section that starts at it, if any.
    room: Room | None = None
    set: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    leave_out: tuple[str, ...] = ()
    heading: Title = ""
    instructions: Paragraphs = ""


@changes_draft(routes, "/add")
def add(draft: Draft, *, id: str) -> Draft:
    rows, bank = rows_of(draft.recipe), state().catalogue.bank
    if sum(isinstance(row, Pick) for row in rows) >= MAX_QUESTIONS:
        raise QuizgenError(f"A sheet holds at most {MAX_QUESTIONS} questions.")
    draft = _with_rows(draft, [*rows, Pick(id=bank.question(id).id)])
    if with_other_concepts(draft.recipe, bank) != draft.recipe:
        raise QuizgenError("The first sitting had this question, word for word. Choose another.")
    return draft


@changes_draft(routes, "/swap-repeats")
def swap_repeats(draft: Draft) -> Draft:
    bank = state().catalogue.bank
    fresh, excluded = with_repeats_replaced(draft.recipe, bank), excluded_questions(draft.recipe)
    notes = [
        f"“{bank.question(new.id).title}” takes the place of “{bank.question(old.id).title}”."
        for old, new in zip(draft.recipe.picks, fresh.picks, strict=True)
        if old != new
    ]
    if stuck := sum(pick.id in excluded for pick in fresh.picks):
        notes.append(f"Kept, since nothing new is left in the topic: {counted(stuck, 'question')}.")
    return replace(draft, recipe=fresh, note=" ".join([*notes, _sizes(draft.recipe, fresh, bank)]))


@changes_draft(routes, "/fit")
def fit_to_minutes(draft: Draft) -> Draft:
    bank = state().catalogue.bank
    if not draft.recipe.minutes:
        raise QuizgenError("First say how many minutes are allowed.")
    fresh = fitted(draft.recipe, draft.recipe.minutes, bank)
    return replace(draft, recipe=fresh, note=_sizes(draft.recipe, fresh, bank))


def _sizes(before: Recipe, after: Recipe, bank: Bank) -> str:
    def size(recipe: Recipe) -> str:
        picks = [(pick, as_picked(pick, bank.question(pick.id))) for pick in recipe.picks]
        points = recipe.points or sum(pick.points or question.points for pick, question in picks)
        minutes = round(sum(question.minutes for _, question in picks))
        return f"{counted(points, 'point')} for about {counted(minutes, 'minute')}"

    was, now = size(before), size(after)
    return f"The sheet still has {now}." if was == now else f"The sheet had {was}, and has {now}."


@changes_draft(routes, "/edit")
def edit_row(draft: Draft) -> Draft:
    edit, rows = posted(RowForm), rows_of(draft.recipe)
    if edit.seen != [row.id if isinstance(row, Pick) else "" for row in rows]:
        raise QuizgenError("The sheet had changed meanwhile, so nothing was done. Try again.")
    pick = rows[edit.row] if 0 <= edit.row < len(rows) else None
    if not isinstance(pick, Pick) or not 0 <= edit.to < len(rows):
        raise QuizgenError("The sheet has no question in that place.")
    note = ""
    if edit.action == "move":
        note = _move(rows, pick.id, edit.row, edit.to)
    elif edit.action == "remove":
        note = _remove(rows, pick.id, edit.row)
    elif edit.action == "reroll":
        rows[edit.row] = pick.model_copy(update={"reroll": (pick.reroll + 1) % ROLLS})
    elif edit.action == "options":
        _set_options(rows, pick, edit)
    elif edit.points is None or 0 < edit.points <= 1000:
        rows[edit.row] = pick.model_copy(update={"points": edit.points})
    else:
        raise QuizgenError("Give more than 0 points, and at most 1000.")
    draft = _with_rows(draft, rows, note)
    if edit.action == "options":
        check_prose(draft.recipe)
        check_own_numbers(draft.recipe)
    return draft


def _set_options(rows: list[SheetRow], pick: Pick, edit: RowForm) -> None:
    own = {name: text.strip() for name, text in edit.set.items() if text.strip()}
    pick = pick.model_copy(update={"room": edit.room, "set": own, "leave_out": edit.leave_out})
    title, instructions = edit.heading.strip(), edit.instructions.strip()
    heading = RecipeSection(title=title, instructions=instructions, questions=(pick,))
    has_heading = edit.row > 0 and isinstance(rows[edit.row - 1], RecipeSection)
    start = edit.row - 1 if has_heading else edit.row
    rows[start : edit.row + 1] = [heading, pick] if title or instructions else [pick]


# A recipe ties numbers to "the first copy of this question", "the second copy" and so on, and
# cannot carry them to another place. These two keep the paper as steady as that allows, and say so.


def _move(rows: list[SheetRow], id: str, start: int, end: int) -> str:
    before = copies_of(id, rows)
    rows.insert(end, rows.pop(start))
    after = copies_of(id, rows)
    for (index, copy), earlier in zip(after.items(), before.values(), strict=True):
        rows[index] = copy.model_copy(update={"reroll": earlier.reroll})
    if list(before).index(start) == list(after).index(end):
        return ""
    return "Copies of one question are drawn in order, so their numbers stay in the same order."


def _remove(rows: list[SheetRow], id: str, row: int) -> str:
    """Remove a row, and redraw later copies so that its numbers do not return. Return a note."""
    copies = copies_of(id, rows)
    later = {index: copy for index, copy in copies.items() if index > row}
    unseen = (max(copy.reroll for copy in copies.values()) + 1) % ROLLS
    for index, copy in later.items():
        rows[index] = copy.model_copy(update={"reroll": unseen})
    del rows[row]
    if not later:
        return ""
    return "Copies of one question are drawn in order, so each later copy has been drawn afresh."


def _with_rows(draft: Draft, rows: list[SheetRow], note: str = "") -> Draft:
    first: list[Pick] = []
    sections: list[dict[str, Any]] = []
    for row in rows:
        if isinstance(row, RecipeSection):
            sections.append(dict(row) | {"questions": []})
        else:
            (sections[-1]["questions"] if sections else first).append(row)
    for section in sections:
        if not section["questions"]:
            note += f' The section "{section["title"]}" had no question left, and is gone.'
    kept = [section for section in sections if section["questions"]]
    return draft.changed(note.strip(), questions=first, sections=kept)


@changes_draft(routes, "/settings")
def set_settings(draft: Draft) -> Draft:
    changes = posted_object()
    if unknown := sorted(changes.keys() - SETTINGS):
        raise QuizgenError(f'The page cannot set "{unknown[0][:40]}".')
    if isinstance(changes.get("symbols"), str):
        changes = changes | {"symbols": _symbols(changes["symbols"])}
    recipe = revised(draft.recipe, **changes)
    if changes.keys() & {"symbols", "language"}:
        check_symbols(recipe.symbols)
        words(recipe.language)
    return replace(draft, recipe=recipe)


@changes_draft(routes, "/roster")
def set_roster(draft: Draft) -> Draft:
    """Take the uploaded class. Large print stays only where both id and name match."""
    class_list = ClassList.read(uploaded())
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


@changes_draft(routes, "/roster/remove")
def remove_roster(draft: Draft) -> Draft:
    return Draft(revised(draft.recipe, large_print_for=None))


@changes_draft(routes, "/logo")
def set_logo(draft: Draft) -> Draft:
    file = uploaded()
    return draft.changed(logo=state().drafts.keep_logo(parse_picture(file.data, file.called)))


@changes_draft(routes, "/logo/remove")
def remove_logo(draft: Draft) -> Draft:
    return draft.changed(logo=None)


@changes_draft(routes, "/exclude")
def exclude(draft: Draft, *, runs: tuple[str, ...]) -> Draft:
    return draft.changed(exclude=[*map(state().runs.place, runs)])


def _symbols(text: str) -> dict[str, str]:
    symbols = {}
    for line in filter(str.strip, text.splitlines()):
        old, _, new = map(str.strip, line.partition("="))
        if not (old and new):
            raise QuizgenError(f'"{line[:60]}" renames nothing. Write a line such as d_k = d_head.')
        symbols[old] = new
    return symbols
