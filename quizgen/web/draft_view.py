"""A draft as the page's script is told it, and the checks that a change to it must pass."""

from collections.abc import Callable
from functools import partial, wraps
from string import ascii_lowercase
from typing import Any

from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError, counted, some_of
from quizgen.printing.preview import drawn, papers
from quizgen.render.html.target import HtmlTarget
from quizgen.sheet.choose import choose
from quizgen.sheet.parts import as_picked
from quizgen.sheet.plan import deal, plan_of, recipe_warnings, sheet_of
from quizgen.sheet.recipe import Pick, Recipe
from quizgen.sheet.roster import Roster
from quizgen.sheet.seen import excluded_questions
from quizgen.web.background import SOLVING
from quizgen.web.draft import SETTINGS, Draft, SheetRow, copies_of, rows_of
from quizgen.web.messages import on_page
from quizgen.web.routes import Json, Routes, state


def changes_draft(routes: Routes, rule: str) -> Callable[[Callable[..., Draft]], object]:
    """Add a route for a function from one draft to the next, which is saved and shown."""

    def decorate(edit: Callable[..., Draft]) -> object:
        @wraps(edit)
        def route(**arguments: Any) -> Json:
            return draft_view(state().drafts.change(partial(edit, **arguments)))

        return routes.post(rule)(route)

    return decorate


def draft_view(draft: Draft) -> Json:
    drafts, bank, used = state().drafts, state().catalogue.bank, state().runs.where_used()
    recipe, rows = drafts.whole(draft), rows_of(draft.recipe)
    shown = [_row_view(index, rows, bank, used) for index in range(len(rows))]
    view = {
        "revision": draft.revision,
        "note": draft.note,
        "canUndo": drafts.can_undo,
        "settings": recipe.model_dump(mode="json", include=SETTINGS),
        "usual": {},  # what the settings that are left open come to
        "hasLogo": bool(recipe.logo),
        "exclude": [folder.name for folder in recipe.exclude],
        "resit": recipe.resit and recipe.resit.name,
        "repeats": 0,
        "rows": shown,
        "minutes": round(sum(row.get("minutes", 0) for row in shown)),
        "points": recipe.points or round(sum(row.get("points", 0) for row in shown), 2),
        "roster": _roster_view(draft.class_list.roster) if draft.class_list else None,
        "papers": papers(recipe, draft.students),
        "title": "",
        "fault": "",
        "warnings": [],
    }
    try:
        return view | _planned_view(recipe, draft, bank, shown) if recipe.picks else view
    except QuizgenError as error:
        return view | {"fault": on_page(error)}


def check_prose(recipe: Recipe) -> None:
    """Raise QuizgenError if the teacher's own Markdown cannot be typeset."""
    texts = {"the instructions": recipe.instructions, "the formula sheet": recipe.formula_sheet}
    texts |= {f'the instructions of "{each.title}"': each.instructions for each in recipe.sections}
    for place, text in texts.items():
        try:
            HtmlTarget(on_paper=False).blocks(text if isinstance(text, str) else "")
        except QuizgenError as error:
            raise QuizgenError(f"In {place}: {error.what}") from None


def check_own_numbers(recipe: Recipe) -> None:
    """Raise QuizgenError unless each question with own numbers or fewer parts can be drawn."""
    bank = state().catalogue.bank
    for pick in (pick for pick in recipe.picks if pick.set or pick.leave_out):
        try:
            with SOLVING:
                drawn(Recipe(seed=recipe.seed, questions=(pick,)), bank, (), 0)
        except QuizgenError as error:
            raise QuizgenError(error.what, where=f'In "{bank.question(pick.id).title}"') from None


def _planned_view(recipe: Recipe, draft: Draft, bank: Bank, rows: list[Json]) -> Json:
    """Return what is known once the sheet is planned, and add their parts' points to `rows`."""
    plan = plan_of(choose(recipe, bank), bank)
    deal(recipe, draft.students)
    check_prose(recipe)
    sheet = sheet_of(recipe, plan, bank)
    asked = (row for row in rows if row["id"])
    for row, picked, shares in zip(asked, plan.picks, plan.points, strict=False):
        if shares != tuple(part.points for part in as_picked(*picked).parts):
            parts = " + ".join(f"{share:g}" for share in shares)
            total = counted(round(sum(shares), 2), "point")
            said = f"{parts} = {total}" if shares[1:] else total
            row["shares"] = f"Scaled to {said}" if recipe.points else said if shares[1:] else ""
    excluded = excluded_questions(recipe)
    return {
        "title": sheet.title,
        "usual": sheet.model_dump(mode="json", include={"formats", "solutions", "scan"}),
        "repeats": sum(pick.id in excluded for pick in recipe.picks),
        "warnings": list(recipe_warnings(recipe, plan)),
    }


def _row_view(index: int, rows: list[SheetRow], bank: Bank, used: dict[str, list[str]]) -> Json:
    pick = rows[index]
    if not isinstance(pick, Pick):
        title = pick.title or "A section without a title"
        return {"id": "", "title": title, "heading": pick.title, "instructions": pick.instructions}
    try:
        question = as_picked(pick, whole := bank.question(pick.id))
    except QuizgenError:
        return {"id": pick.id, "title": pick.id, "facts": ["cannot be read from the bank"]}
    copies = list(copies_of(pick.id, rows))
    facts = [
        bank.topics[question.topic].title,
        f"{question.minutes:g} min",
        "your own numbers" if pick.set else "",
        f"without part {', '.join(pick.leave_out)}" if pick.leave_out else "",
        "" if pick.room is None else f"room × {pick.room:g}",
        f"copy {copies.index(index) + 1} of {len(copies)}" if len(copies) > 1 else "",
    ]
    return {
        "id": pick.id,
        "title": question.title,
        "facts": list(filter(None, facts)),
        "used": some_of(used.get(pick.id, []), 2),
        "minutes": question.minutes,
        "points": pick.points or question.points,
        "canReroll": bool(set(question.chances) - pick.set.keys()),
        "room": pick.room,
        "parts": {x: x not in pick.leave_out for x in ascii_lowercase[: len(whole.parts)]},
        "set": {name: pick.set.get(name, "") for name in (*question.visible, *pick.set)},
    }


def _roster_view(roster: Roster) -> Json:
    return {
        "summary": roster.summary,
        "skipped": roster.skipped,
        "students": [{"id": student.id, "name": student.name} for student in roster.students],
    }
