"""Moodle XML: a category for each question, and one Moodle question for each of its problems.

A problem is never split, so a student sees the same numbers in all of its parts.
"""

from pathlib import Path
from typing import Any, assert_never

from markupsafe import Markup

from quizgen.errors import counted
from quizgen.export import cloze
from quizgen.export.inputs import Input, drop_downs, input_of
from quizgen.export.pools import Losses, Pool, pools
from quizgen.export.writer import HtmlWriter, in_base64, xml
from quizgen.problem.model import Part, Problem, cells
from quizgen.sheet.run import Run, Sheet
from quizgen.system.pool import Progress

SUFFIX = ".xml"
HOW_TO_IMPORT = (
    'In the question bank, choose Import and "Moodle XML format". Then add one random question '
    "from each category to a quiz."
)
SIGNATURE = "Exported by quizgen"
MOST_SHARES = 10  # a plain choice may divide its mark by 1 to 10; Moodle lists no 1/11
MOST_DIGITS = 14  # that PHP keeps of a number


def write(run: Run, progress: Progress | None = None) -> tuple[bytes, list[str]]:
    """Return the file, and what it could not hold."""
    sheet, all_pools = run.sheet, pools(run)
    writer, losses = HtmlWriter("@@PLUGINFILE@@/", sheet.pictures), Losses()
    losses.add(
        "Moodle gives every random question 1 mark. In the quiz, set each one's mark to the "
        "points in its category's name."
    )
    for pool in all_pools:
        _note_losses(pool, losses)
    losses.add_common(sheet, all_pools)

    def question(pool: Pool, index: int) -> dict[str, Any]:
        if progress:
            progress(pool.number - 1, len(all_pools))
        return _question(pool, index, sheet, writer)

    width = len(str(len(all_pools)))
    categories = [
        {
            "name": _name(f"{pool.number:0{width}} {pool.first.title}")
            + f" ({counted(pool.first.points, 'point')})",
            "questions": [question(pool, n) for n in range(len(pool.problems))],
        }
        for pool in all_pools
    ]
    data = xml(
        "moodle.xml",
        signature=SIGNATURE,
        title=_name(sheet.title) or "Quiz",
        descriptions=_descriptions(sheet, writer),
        categories=categories,
        pictures_in=writer.pictures_in,
        in_base64=in_base64,
    )
    return data, losses.lines()


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(100)


def _type(problem: Problem) -> str:
    """Moodle's type of question. A problem is one question, and only a cloze has several parts."""
    part = problem.parts[0]
    inputs = list(map(input_of, problem.parts))
    if Input.ESSAY in inputs:
        return "essay"  # a cloze question can hold no essay
    if inputs == [Input.OPTIONS] and len(part.options) <= MOST_SHARES:
        return "multichoice"
    if inputs == [Input.LETTERS]:
        return "matching" if part.prompts else "ordering"
    return "cloze"


def _fields(
    part: Part, weight: int, problem: Problem, pool: Pool, sheet: Sheet, writer: HtmlWriter
) -> object:
    match taken := input_of(part):
        case Input.NUMBERS:
            return cloze.number_fields(part, weight, sheet.mistakes, writer)
        case Input.OPTIONS:
            return cloze.choice_field(part, weight, problem, part.label in pool.ordered, writer)
        case Input.LETTERS:
            return cloze.drop_down_fields(part, weight, writer)
        case Input.ESSAY:
            raise ValueError("A cloze question can hold no essay.")
    assert_never(taken)


def _question(pool: Pool, index: int, sheet: Sheet, writer: HtmlWriter) -> dict[str, Any]:
    problem = pool.problems[index]
    type_, part = _type(problem), problem.parts[0]
    weighted = zip(problem.parts, cloze.weights(problem), strict=True) if type_ == "cloze" else ()
    fields = {p.label: _fields(p, weight, problem, pool, sheet, writer) for p, weight in weighted}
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
    if type_ == "essay":
        question["for_grader"] = writer.html("solution", problem, problem.parts, for_grader=True)
    elif type_ == "ordering":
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


def _descriptions(sheet: Sheet, writer: HtmlWriter) -> list[tuple[str, Markup]]:
    """The sheet's instructions and its sections' headings, for the teacher to place."""
    found = [("Instructions", writer.blocks(sheet.instructions, {}))] if sheet.instructions else []
    return found + [
        (f"Before question {section.start + 1}", writer.html("heading", section))
        for section in sheet.sections
    ]


def _name(text: str) -> str:
    """Return a name for Moodle: short HTML without a slash, which would start a subcategory."""
    text = " ".join(text.replace("/", "\N{DIVISION SLASH}").split())[:200]
    while len(Markup.escape(text)) > 200:
        text = text[:-1]
    return str(Markup.escape(text))


def _note_losses(pool: Pool, losses: Losses) -> None:
    for problem in pool.problems:
        type_ = _type(problem)
        if type_ == "essay" and any(input_of(part) is not Input.ESSAY for part in problem.parts):
            losses.add(
                "A question with a part to mark by hand is one essay, so that its parts keep the "
                "same numbers. You mark all of it, with the key beside you.",
                pool.number,
            )
        if type_ == "ordering":
            loss = "An order needs Moodle 4.4 or later, or the Ordering plugin."
            losses.add(loss, pool.number)
        if type_ != "cloze":
            continue
        counts = map(cloze.field_count, problem.parts)
        mark = sum(n * weight for n, weight in zip(counts, cloze.weights(problem), strict=True))
        if mark != problem.points:
            losses.add(
                "Cloze weights are whole numbers, so a question's default mark may be a multiple "
                "of its points. Its parts keep their shares.",
                pool.number,
            )
        for part in problem.parts:
            if input_of(part) is Input.NUMBERS and " " in part.printed:
                losses.add(
                    "Every right cell of a matrix earns its share, even one that is easy to guess.",
                    pool.name(part),
                )
            keys = (key.lstrip("-") for row in cells(part.printed) for key in row)
            if any(key.isdigit() and len(key) > MOST_DIGITS for key in keys):
                losses.add(f"Only {MOST_DIGITS} digits of an answer are checked.", pool.name(part))
