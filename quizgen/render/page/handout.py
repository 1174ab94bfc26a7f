"""The handout. Of a part it reads only what is asked and the kind's `Room`, never the answer."""

from collections.abc import Iterator
from dataclasses import replace

from quizgen.problem import kinds
from quizgen.problem.model import Problem
from quizgen.render.page import frame, front, notes
from quizgen.render.page.answering import Answering
from quizgen.render.page.blocks import Block, Blocks, Page, PageBreak, Paragraph, Question
from quizgen.render.page.lessons import lesson_blocks
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.sizes import height
from quizgen.render.page.walk import ends_page
from quizgen.render.page.workbook import contents, lesson_pages
from quizgen.sheet.run import Sheet, Student, Version

_GENEROUS = 1.2  # an estimated height, against the true one
_TALL = 57  # estimated ems, with which a question cannot share a page with the heading


def handout(sheet: Sheet, version: Version, student: Student | None = None) -> Page:
    """Build the handout. A student's has their name, and their size of print."""
    large_print = sheet.large_print or (student is not None and student.large_print)
    scan = sheet.scan and not sheet.compact
    settings = PageSettings(sheet.language, large_print, sheet.compact, scan, sheet.pictures)
    formulas = notes.formula_sheet(sheet, version, settings)
    questions = [asked(problem, n, settings) for n, problem in enumerate(version.problems, 1)]
    study = tuple(notes.notes(sheet, version, settings, height(tuple(questions), settings.line)))
    questions[-1] = replace(questions[-1], after=notes.reading(sheet, settings))
    for lesson in version.lessons:
        fresh = questions[lesson.start]
        told = lesson_blocks(sheet, version, lesson, settings)
        questions[lesson.start] = replace(fresh, intro=(*told, *fresh.intro))
    opening: Blocks
    closing: Blocks = ()
    if sheet.cover:
        opening = (front.cover(sheet, version, student, settings, formulas=bool(formulas)),)
    else:
        opening = front.heading(sheet, version, student, settings)
        if not study and (large_print or height((questions[0],), settings.line) > _TALL):
            # It must break anyway, and so need not leave the heading a page to itself.
            questions[0] = replace(questions[0], whole=False)
    if sheet.cover and formulas:
        closing = PageBreak(), *formulas
    else:
        study += formulas
    body = frame.in_sections(sheet, settings, questions, lesson_pages)
    blocks = (*opening, *study, *contents(sheet, settings), *body, *closing)
    footer = frame.footer(frame.lettered(version, settings), version)
    page = settings.page(sheet, sheet.title, blocks, footer)
    return replace(page, blocks=tuple(_evened(blocks, page)))


def _evened(blocks: Blocks, page: Page) -> Iterator[Block]:
    """Let a question break between its parts, if that saves leaving much of a page empty.

    Only a question whose opening is one paragraph may, as the others' numbers are needed in view.
    """
    used, full = 0.0, _GENEROUS * page.height
    for block in blocks:
        needed = height((block,), page.width)
        if isinstance(block, Question) and block.whole and used + needed > full:
            wordy = len(block.parts) > 2 and [*map(type, block.intro)] in ([], [Paragraph])
            if wordy and used < 0.65 * full:
                block = replace(block, whole=False)
            else:
                used = 0
        used = 0 if ends_page(block) else (used + needed) % full
        yield block


def asked(problem: Problem, number: int | None, settings: PageSettings) -> Question:
    intro, asks = frame.intro_and_asks(problem, settings)
    parts = []
    for part, ask in zip(problem.parts, asks, strict=True):
        name = problem.part_name(number or 1, part)
        answering = Answering(name, part.room, settings, problem.figures)
        label = f"({part.label})" if len(problem.parts) > 1 else ""
        ask, room = answering.ask_and_room(ask, kinds.room(part))
        parts.append(frame.part_block(label, part.points, ask, room, settings))
    return Question(number, problem.title, intro, tuple(parts), whole=not settings.compact)
