"""Moodle XML: a category for each question, and one Moodle question for each of its problems.

A problem is never split, so a student sees the same numbers in all of its parts.
"""

from typing import Any

from markupsafe import Markup

from quizgen.errors import counted
from quizgen.export import cloze
from quizgen.export.inputs import drop_downs, input_of
from quizgen.export.pools import SIGNATURE, Export, Pool
from quizgen.export.writer import HtmlWriter, xml
from quizgen.problem.model import Part, Problem, cells
from quizgen.sheet.run import Run
from quizgen.system.pool import Progress

SUFFIX = ".xml"
HOW_TO_IMPORT = (
    'In the question bank, choose Import and "Moodle XML format". Then add one random question '
    "from each category to a quiz."
)
MOST_SHARES = 10  # a plain choice may divide its mark by 1 to 10; Moodle lists no 1/11
MOST_DIGITS = 14  # that PHP keeps of a number


def write(run: Run, progress: Progress | None = None) -> tuple[bytes, list[str]]:
    """Return the file, and what it could not hold."""
    export = Export(run, "@@PLUGINFILE@@/", progress)
    sheet, writer, width = export.sheet, export.writer, len(str(len(export.pools)))
    export.lose(
        "Moodle gives every random question 1 mark. In the quiz, set each one's mark to the "
        "points in its category's name."
    )
    categories = [
        {
            "name": _name(f"{pool.number:0{width}} {pool.first.title}")
            + f" ({counted(pool.first.points, 'point')})",
            "questions": [_question(export, pool, n) for n in range(len(pool.problems))],
        }
        for pool in export.pools
    ]
    # The sheet's instructions and its sections' headings are for the teacher to place.
    texts = [("Instructions", writer.blocks(sheet.instructions, {}))] if sheet.instructions else []
    texts += [(f"Before question {s.start + 1}", writer.html("heading", s)) for s in sheet.sections]
    data = xml(
        "moodle.xml",
        signature=SIGNATURE,
        title=_name(sheet.title) or "Quiz",
        descriptions=texts,
        categories=categories,
        pictures_in=writer.pictures_in,
    )
    return data, export.losses()


def _type(problem: Problem) -> str:
    """Moodle's type of question. A problem is one question, and only a cloze has several parts."""
    part = problem.parts[0]
    inputs = list(map(input_of, problem.parts))
    if "essay" in inputs:
        return "essay"  # a cloze question can hold no essay
    if inputs == ["options"] and len(part.options) <= MOST_SHARES:
        return "multichoice"
    if inputs == ["letters"]:
        return "matching" if part.prompts else "ordering"
    return "cloze"


def _question(export: Export, pool: Pool, index: int) -> dict[str, Any]:
    export.report_progress(pool)
    problem, writer = pool.problems[index], export.writer
    type_, part = _type(problem), problem.parts[0]
    fields = cloze.fields(export, pool, problem) if type_ == "cloze" else {}
    variant = f", variant {index + 1}" if len(pool.problems) > 1 else ""
    hinted = any(part.hint for part in problem.parts)
    question = {
        "type": type_,
        "name": _name(f"{pool.number} {problem.title}") + variant,
        "points": problem.points,
        "text": writer.html("whole_problem", problem, fields, type_),
        "solution": writer.html("solution", problem, problem.parts),
        "hint": writer.html("hints", problem, problem.parts) if hinted else "",
    }
    if type_ == "cloze":
        _note_cloze_losses(export, pool, problem)
    elif type_ == "essay":
        if any(input_of(part) != "essay" for part in problem.parts):
            export.lose(
                "A question with a part to mark by hand is one essay, so that its parts keep the "
                "same numbers. You mark all of it, with the key beside you.",
                pool.number,
            )
        question["for_grader"] = writer.html("solution", problem, problem.parts, for_grader=True)
    elif type_ == "ordering":
        export.lose("An order needs Moodle 4.4 or later, or the Ordering plugin.", pool.number)
        items = (part.options[at].text for at in drop_downs(part).right)
        question["in_order"] = [writer.inline(text, problem.figures) for text in items]
    elif type_ == "matching":
        question["pairs"] = _pairs(part, problem, writer)
    elif type_ == "multichoice":
        ordered = part.label in pool.ordered
        question |= {"many": part.many, "ordered": ordered}
        question["options"] = [
            {"per_cent": f"{round(per_cent, 5):.7g}", "text": text, "why": why}
            for text, why, per_cent in writer.options(part, problem, ordered)
        ]
    return question


def _pairs(part: Part, problem: Problem, writer: HtmlWriter) -> list[tuple[str, str]]:
    """Return each prompt with its choice, and an empty prompt for each choice left over."""
    shown = drop_downs(part)
    prompts = [writer.inline(prompt, problem.figures) for prompt in part.prompts]
    pairs = [(prompt, shown.choices[at]) for prompt, at in zip(prompts, shown.right, strict=True)]
    return [*pairs, *(("", text) for at, text in enumerate(shown.choices) if at not in shown.right)]


def _name(text: str) -> str:
    """Return a name for Moodle: short HTML without a slash, which would start a subcategory."""
    text = " ".join(text.replace("/", "\N{DIVISION SLASH}").split())[:200]
    while len(Markup.escape(text)) > 200:
        text = text[:-1]
    return str(Markup.escape(text))


def _note_cloze_losses(export: Export, pool: Pool, problem: Problem) -> None:
    counts = map(cloze.field_count, problem.parts)
    mark = sum(n * weight for n, weight in zip(counts, cloze.weights(problem), strict=True))
    if mark != problem.points:
        export.lose(
            "Cloze weights are whole numbers, so a question's default mark may be a multiple "
            "of its points. Its parts keep their shares.",
            pool.number,
        )
    for part in problem.parts:
        if input_of(part) == "numbers" and " " in part.printed:
            loss = "Every right cell of a matrix earns its share, even one that is easy to guess."
            export.lose(loss, pool.name(part))
        keys = (key.lstrip("-") for row in cells(part.printed) for key in row)
        if any(key.isdigit() and len(key) > MOST_DIGITS for key in keys):
            export.lose(f"Only {MOST_DIGITS} digits of an answer are checked.", pool.name(part))
