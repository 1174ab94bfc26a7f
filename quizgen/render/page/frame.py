"""What a handout, a key and solutions have in common."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from quizgen.language import points
from quizgen.problem.model import Problem
from quizgen.render.page.blocks import Block, Blocks, Heading, Part, Picture, Question
from quizgen.render.page.inline import Text
from quizgen.render.page.prose import picture, prose
from quizgen.render.page.settings import PageSettings
from quizgen.sheet.run import Sheet, Version, WorkbookLesson

_LONGEST_LABEL = 24  # characters in the footer


def lettered(version: Version, settings: PageSettings) -> str:
    """Return "Version A", or nothing if the label is a student's id or a spare's number."""
    if not re.fullmatch("[A-Z]{1,2}", version.label):
        return ""
    return settings.words.gettext("Version {letter}").format(letter=version.label)


def footer(label: str, version: Version) -> str:
    short = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
    return " · ".join(filter(None, [short, version.code]))


def total(version: Version, settings: PageSettings) -> str:
    return points(sum(problem.points for problem in version.problems), settings.words)


def logo(sheet: Sheet, settings: PageSettings, *, cover: bool = False) -> Picture | None:
    if sheet.logo not in settings.pictures:
        return None
    scale = (1.7 if cover else 1) * (0.6 if settings.large_print else 1)
    alt = settings.words.gettext("Logo")
    return picture(settings.pictures[sheet.logo], alt, 10 * scale, 3.6 * scale)


def in_sections(
    sheet: Sheet,
    settings: PageSettings,
    questions: Sequence[Question],
    write_lesson: Callable[[WorkbookLesson, PageSettings], Iterable[Block]],
) -> Iterator[Block]:
    """Yield the questions under their sections' headings."""
    sections = {section.start: section for section in sheet.sections}
    for index, question in enumerate(questions):
        if section := sections.get(index):
            yield Heading((Text(section.title),), "section")
            yield from prose(section.instructions, settings)
            yield from write_lesson(section.lesson, settings) if section.lesson else ()
        yield question


def intro_and_asks(problem: Problem, settings: PageSettings) -> tuple[Blocks, list[Blocks]]:
    """Build the prompt and each part's ask. For a lone part with no ask, the prompt serves."""
    prompt = prose(problem.prompt, settings, problem.figures)
    if len(problem.parts) == 1 and not problem.parts[0].ask:
        return (), [prompt]
    return prompt, [prose(part.ask, settings, problem.figures) for part in problem.parts]


def part_block(
    label: str, worth: float, ask: Blocks, blocks: Blocks, settings: PageSettings
) -> Part:
    return Part(label, worth, f"[{points(worth, settings.words)}]", ask, blocks)
