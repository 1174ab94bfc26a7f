"""The teacher's key, and the students' solutions, which are the key without its notes."""

from collections.abc import Mapping
from dataclasses import replace

from quizgen.bank.notes import Mistake
from quizgen.render.page import blocks as b
from quizgen.render.page import frame
from quizgen.render.page.inline import Text
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.solving import solved
from quizgen.render.page.traces import TraceWriter
from quizgen.render.page.workbook import lesson_answers
from quizgen.sheet.run import Sheet, Student, Version

_BOXED = "Final answers are boxed. A tolerance applies to each entry."
_CHECKED = (
    "The numbers are machine-checked. The prose that comes with quizgen is model-written and has "
    "had no independent teaching review."
)


def key(sheet: Sheet, version: Version, owner: Student | None = None) -> b.Page:
    """Build the teacher's key. It names the `owner` of its numbers, if there is one."""
    settings = PageSettings(large_print=sheet.large_print, pictures=sheet.pictures)
    facts = frame.total(version, settings), _BOXED
    masthead = b.Masthead(f"{sheet.title}: answer key", facts=facts, small=(Text(_CHECKED),))
    return _page(sheet, version, owner, masthead, settings, sheet.mistakes)


def solutions(
    sheet: Sheet, version: Version, owner: Student | None = None, traces: TraceWriter | None = None
) -> b.Page:
    """Build the students' solutions: the key without tolerances, credit, mistakes and sources."""
    large_print = sheet.large_print or bool(owner and owner.large_print)
    settings = PageSettings(sheet.language, large_print, pictures=sheet.pictures, traces=traces)
    _ = settings.words.gettext
    facts = frame.total(version, settings), _("Check that your paper has the same code.")
    masthead = b.Masthead(_("{title}: solutions").format(title=sheet.title), facts=facts)
    return _page(sheet, version, owner, masthead, settings, None)


def _page(
    sheet: Sheet,
    version: Version,
    owner: Student | None,
    masthead: b.Masthead,
    settings: PageSettings,
    mistakes: Mapping[str, Mistake] | None,
) -> b.Page:
    label = frame.lettered(version, settings) or version.label
    if owner:
        label = " · ".join(dict.fromkeys([owner.id, owner.name]))
    logo = frame.logo(sheet, settings)
    masthead = replace(masthead, course=sheet.course, label=label, code=version.code, logo=logo)
    questions = [solved(each, n, settings, mistakes) for n, each in enumerate(version.problems, 1)]
    blocks: b.Blocks = (masthead, *frame.in_sections(sheet, settings, questions, lesson_answers))
    if settings.large_print:  # with their notes in them, questions would leave pages half empty
        blocks = tuple(apart for block in blocks for apart in _notes_apart(block))
    return settings.page(sheet, masthead.title, blocks, frame.footer(label, version))


def _notes_apart(block: b.Block) -> b.Blocks:
    return (replace(block, after=()), *block.after) if isinstance(block, b.Question) else (block,)
