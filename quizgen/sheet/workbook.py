"""The lessons on paper: a section of the sheet for each, with still pictures."""

from xml.etree import ElementTree

from quizgen.bank.folders import Bank
from quizgen.bank.lessons import STILLS, Lesson
from quizgen.bank.pictures import Picture, read_picture
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.language import words
from quizgen.problem.draw import DrawKey, draw
from quizgen.problem.model import Problem
from quizgen.problem.search import variant_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import WorkbookLesson
from quizgen.sheet.seen import SeenProblems
from quizgen.sheet.versions import Plan

MAX_DRAWS = 40  # to find two examples that give no other run away


def with_lessons(recipe: Recipe, bank: Bank) -> Recipe:
    """Return the recipe with a section for each of the bank's lessons, if it asks for them."""
    if not recipe.lessons:
        return recipe
    if recipe.questions or recipe.topics or recipe.count or recipe.level:
        raise QuizgenError(
            "A workbook takes its questions from the lessons, so they cannot be chosen as well. "
            "To change them, make the workbook once and edit its recipe."
        )
    title = words(recipe.language).gettext("Lesson {number}: {title}")
    sections = [
        {
            "title": title.format(number=number, title=lesson.title),
            "lesson": id,
            "questions": lesson.problems,
        }
        for number, (id, lesson) in enumerate(bank.lessons.items(), 1)
    ]
    return recipe.changed(sections=[*sections, *recipe.sections], lessons=False)


def find_lesson(id: str, bank: Bank) -> Lesson:
    if id not in bank.lessons:
        raise QuizgenError(f'There is no lesson "{id}".{did_you_mean(id, bank.lessons)}')
    return bank.lessons[id]


def workbook_lesson(
    lesson: Lesson, plan: Plan, bank: Bank
) -> tuple[WorkbookLesson, dict[str, Picture]]:
    """Return a lesson with its two examples drawn, and the pictures that it shows."""
    question = bank.question(lesson.example)
    seen, used = plan.seen.get(question.id, SeenProblems()), set[str]()
    examples: list[Problem] = []
    for repeat in range(MAX_DRAWS):
        problem = draw(question, DrawKey(plan.seed, "example", repeat), avoid=used)
        used.add(variant_of(problem.given))
        if not (seen.tells(problem) or seen.repeats(problem)):
            examples.append(problem)
        if len(examples) == 2:
            break
    if not examples:
        raise QuizgenError(
            f"Any worked example of {question.id} would show the answers of an excluded run, or "
            f"of an unmarked exam in this folder. Name another in {lesson.file}."
        )
    pictures = lesson.pictures | dict(question.pictures)
    printed = WorkbookLesson(
        summary=lesson.summary,
        explanation=lesson.before + _still(lesson, ".svg", pictures),
        guess=lesson.guess,
        outcome=_still(lesson, ".after.svg", pictures),
        after=lesson.after,
        worked=examples[0],
        blanked=examples[-1],
        blanks=lesson.blanks,
    )
    return printed, pictures


def _still(lesson: Lesson, suffix: str, pictures: dict[str, Picture]) -> str:
    """Return Markdown for one still of the lesson's moving picture, which joins `pictures`."""
    if not lesson.picture:
        return ""
    name = lesson.picture + suffix
    pictures[name] = read_picture(STILLS / name)
    alt = ElementTree.fromstring(pictures[name].content).get("aria-label")
    return f"\n\n![{alt}](picture:{name})"
