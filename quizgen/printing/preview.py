"""One paper of a run, drawn as `make` draws it, without writing anything."""

from collections.abc import Sequence
from typing import Literal

from quizgen.bank.folders import Bank
from quizgen.errors import QuizgenError
from quizgen.render.html import html
from quizgen.render.page.handout import handout
from quizgen.render.page.key import key, solutions
from quizgen.render.page.traces import TraceWriter
from quizgen.sheet.choose import choose
from quizgen.sheet.plan import deal, has_own_numbers, plan_of, sheet_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Sheet, Student, Version
from quizgen.sheet.versions import letter, lettered_versions, own_version

What = Literal["handout", "key", "solutions"]


def papers(recipe: Recipe, roster: Sequence[Student]) -> list[str]:
    """What to call each paper that can be previewed: any lettered versions, then the students."""
    return [f"Version {label}" for label in _letters(recipe)] + [s.name for s in roster]


def preview(recipe: Recipe, bank: Bank, roster: Sequence[Student], paper: int, what: What) -> str:
    """As HTML, one of the `papers` of a recipe that has a seed."""
    sheet, version, student = drawn(recipe, bank, roster, paper)
    if what == "handout":
        return html(handout(sheet, version, student))
    owner = student if has_own_numbers(recipe) else None
    if what == "key":
        return html(key(sheet, version, owner))
    questions = {problem.question: bank.question(problem.question) for problem in version.problems}
    return html(solutions(sheet, version, owner, TraceWriter(sheet, questions)))


def drawn(
    recipe: Recipe, bank: Bank, roster: Sequence[Student], paper: int
) -> tuple[Sheet, Version, Student | None]:
    if not 0 <= paper < len(papers(recipe, roster)):
        raise QuizgenError("This sheet has no such paper. Choose another.")
    chosen, letters = choose(recipe, bank), _letters(recipe)
    plan = plan_of(chosen, bank)
    sheet = sheet_of(chosen, plan, bank)
    students, _ = deal(chosen, roster)
    if paper < len(letters):
        return sheet, lettered_versions(plan, paper + 1)[-1], None
    student = students[paper - len(letters)]
    if letters:
        return sheet, lettered_versions(plan, letters.index(student.version) + 1)[-1], student
    return sheet, own_version(plan, student.id, "student"), student


def _letters(recipe: Recipe) -> list[str]:
    return [] if has_own_numbers(recipe) else [letter(n) for n in range(recipe.versions or 1)]
