"""From a recipe whose questions are chosen to what its versions share, and who gets which."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from quizgen.assets import QUESTION_BANK
from quizgen.bank.folders import Bank
from quizgen.bank.macros import expand_prose
from quizgen.bank.notes import Mistake, Topic
from quizgen.bank.pictures import read_picture
from quizgen.bank.prose import refuse_stray_latex
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.language import words
from quizgen.sheet.parts import as_picked
from quizgen.sheet.points import points_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Format, Section, Sheet, Student
from quizgen.sheet.seen import (
    earlier_run,
    earlier_runs,
    excluded_questions,
    seen_by_class,
    times_asked,
)
from quizgen.sheet.symbols import renamed
from quizgen.sheet.versions import Plan, letter
from quizgen.sheet.workbook import find_lesson, workbook_lesson

MAX_STUDENTS = 5000


def plan_of(recipe: Recipe, bank: Bank) -> Plan:
    picks = tuple((pick, bank.question(pick.id)) for pick in recipe.picks)
    ids = {question.id for _, question in picks}
    ids |= {find_lesson(each.lesson, bank).example for each in recipe.sections if each.lesson}
    seen, seen_by = seen_by_class(earlier_runs(recipe), ids, own_numbers=has_own_numbers(recipe))
    return Plan(
        seed=str(recipe.seed),
        picks=picks,
        mistakes={id: bank.mistakes[id] for _, question in picks for id in question.mistake_ids},
        multiple_choice=recipe.multiple_choice,
        room=recipe.room,
        points=points_of(picks, recipe.points),
        symbols=recipe.symbols,
        distinct=recipe.distinct_versions,
        seen=seen,
        seen_by=seen_by,
    )


def sheet_of(recipe: Recipe, plan: Plan, bank: Bank) -> Sheet:
    asked = {question.topic for _, question in plan.picks}
    topics = {name: topic for name, topic in bank.topics.items() if name in asked}
    pictures = {name: p for _, question in plan.picks for name, p in question.pictures.items()}
    sections, start = [], len(recipe.questions)
    for section in recipe.sections:
        lesson = None
        if section.lesson:
            lesson, shown = workbook_lesson(find_lesson(section.lesson, bank), plan, bank)
            pictures |= shown
        if section.title or section.instructions or lesson:
            texts = {"title": section.title, "instructions": _prose(section.instructions, bank)}
            sections.append(Section(start=start, lesson=lesson, **texts))
        start += len(section.questions)
    words(recipe.language)  # refuses one that has no catalogue
    logo = ""
    if recipe.logo:
        picture = read_picture(recipe.logo)
        pictures[logo := f"logo{picture.suffix}"] = picture
    formulas = recipe.formula_sheet
    _check_teaching(topics, plan.mistakes)
    as_asked = {name: value for name, value in recipe if name in Sheet.model_fields}
    settled = {
        "title": recipe.title or _title(topics, recipe.kind),
        "instructions": _prose(recipe.instructions, bank),
        "notes": recipe.notes or ("recap" if recipe.kind == "worksheet" else "none"),
        "formats": _formats(recipe),
        "logo": logo,
        "formula_sheet": formulas if isinstance(formulas, bool) else _prose(formulas, bank),
        # Solutions for everyone's own numbers would take half as long again.
        "solutions": not has_own_numbers(recipe) if recipe.solutions is None else recipe.solutions,
        "scan": _is_scanned(recipe),
        "sections": sections,
        "topics": topics,
    }
    sheet = Sheet(**as_asked | settled, mistakes=plan.mistakes, pictures=pictures)
    return renamed(sheet, recipe.symbols)


def _prose(text: str, bank: Bank) -> str:
    """Return a recipe's own Markdown, with the bank's macros expanded."""
    text = expand_prose(text, bank.macros)
    refuse_stray_latex(text, "The recipe")
    return text


def _check_teaching(topics: dict[str, Topic], mistakes: dict[str, Mistake]) -> None:
    texts = {f'Mistake "{id}"': f"{m.did}\n\n{m.next}" for id, m in mistakes.items()}
    for name, topic in topics.items():
        lines = *topic.prerequisites, *topic.reading, *(each.text for each in topic.formulas)
        texts[f"{name}/notes.md"] = "\n\n".join([topic.recap, topic.example, topic.notes, *lines])
    for place, text in texts.items():
        refuse_stray_latex(text, place)


def _title(topics: dict[str, Topic], kind: str) -> str:
    if len(topics) == 1:
        return f"{next(iter(topics.values())).title} {kind}"
    shipped = all((QUESTION_BANK / name).is_dir() for name in topics)
    return f"Attention {kind}" if shipped else kind.capitalize()


def _formats(recipe: Recipe) -> tuple[Format, ...]:
    """Return the formats to write. A class gets no HTML unasked, as each file holds the fonts."""
    return tuple(dict.fromkeys(recipe.formats)) or (("pdf",) if recipe.roster else ("pdf", "html"))


def _is_scanned(recipe: Recipe) -> bool:
    wanted = recipe.kind != "worksheet" if recipe.scan is None else recipe.scan
    return wanted and not _why_not_scanned(recipe)


def _why_not_scanned(recipe: Recipe) -> str:
    if recipe.compact:
        return "the compact layout has no answer boxes"
    if not (recipe.roster or recipe.spares):
        return "only named and spare papers get the marks. Give a roster, or ask for spares"
    return "" if "pdf" in _formats(recipe) else "only PDFs get the marks"


def has_own_numbers(recipe: Recipe) -> bool:
    return recipe.roster is not None and recipe.versions is None


def deal(recipe: Recipe, roster: Sequence[Student]) -> tuple[tuple[Student, ...], tuple[str, ...]]:
    """Return the students with their versions, and the versions of the spares."""
    if len(roster) > MAX_STUDENTS:
        raise QuizgenError(
            f"The roster has {len(roster):,} students; the limit is {MAX_STUDENTS:,}."
        )
    # Not everyone who had large print at the first sitting takes the resit.
    first_class = earlier_run(recipe.resit).students if recipe.resit else ()
    large = find_students(recipe.large_print_for, [*first_class, *roster])
    if has_own_numbers(recipe):
        ids = {student.id for student in roster}
        spares = (f"spare {n + 1}" for n in range(recipe.spares))
        labels = [s.id for s in roster] + [f"{s} (unnamed)" if s in ids else s for s in spares]
    else:
        labels = [letter(n % (recipe.versions or 1)) for n in range(len(roster) + recipe.spares)]
    students = tuple(
        student.model_copy(update={"version": label, "large_print": student.id in large})
        for student, label in zip(roster, labels, strict=False)
    )
    return students, tuple(labels[len(roster) :])


def find_students(ids: Sequence[str], roster: Sequence[Student]) -> set[str]:
    """Return the roster's spelling of each of `ids`."""
    known = {student.id.casefold(): student.id for student in roster}
    for id in ids:
        if id.casefold() not in known:
            fix = did_you_mean(id, known.values()) if known else " This run has no roster."
            raise QuizgenError(f'No student has the id "{id}".{fix}')
    return {known[id.casefold()] for id in ids}


def recipe_warnings(recipe: Recipe, plan: Plan) -> list[str]:
    """Return warnings of what the teacher may not have meant."""
    said = []
    minutes = sum(as_picked(*each).minutes for each in plan.picks)
    if recipe.minutes and not 0.7 * recipe.minutes <= minutes <= 1.1 * recipe.minutes:
        said.append(
            f"The sheet allows {recipe.minutes:g} minutes; its questions take about {minutes:g}."
        )
    said += _repeat_warnings(recipe, plan)
    if recipe.scan and (why := _why_not_scanned(recipe)):
        said.append(f"These papers cannot be scanned: {why}.")
    if recipe.kind != "worksheet":
        said += [
            f"Questions {i} and {j} overlap: one helps to answer the other. "
            f"They are {a.called} and {b.called}."
            for (i, (_, a)), (j, (_, b)) in combinations(enumerate(plan.picks, 1), 2)
            if a.gives_away(b)
        ]
    if has_own_numbers(recipe) or (recipe.versions or 1) > 1:
        said += [
            f"{question.called} has your own numbers on every paper: {', '.join(pick.set)}."
            for pick, question in plan.picks
            if pick.set
        ]
        said += [
            f"{question.called} draws no numbers, so it is the same on every paper."
            for _, question in plan.picks
            if not question.chances and any(part.answer for part in question.parts)
        ]
    fixed = Counter(question.called for _, question in plan.picks if not question.chances)
    said += [f"{q} is on the sheet {n} times, word for word." for q, n in fixed.items() if n > 1]
    return said


def _repeat_warnings(recipe: Recipe, plan: Plan) -> Iterator[str]:
    """Warn of questions that students have met before. A resit is meant to repeat its families."""
    asked = times_asked(earlier_runs(recipe))
    excluded = excluded_questions(recipe)
    again = {question.id: question for _, question in plan.picks if question.id in asked}
    fresh = [each.called for id, each in again.items() if each.chances and id in excluded]
    same = [each.called for each in again.values() if not each.chances]
    for how, names in (("with new numbers", fresh), ("word for word", same)):
        if names:
            yield (
                f"These questions were in an earlier run, and come again {how}, because the "
                f"recipe names them or too few others are left: {', '.join(names)}."
            )
