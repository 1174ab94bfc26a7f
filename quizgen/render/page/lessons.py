"""On a remedial sheet: what went wrong on the earlier paper, and the note that explains it."""

from collections.abc import Iterator
from dataclasses import replace

from quizgen.problem import kinds
from quizgen.problem.kinds import shapes
from quizgen.problem.model import Part
from quizgen.render.page import frame
from quizgen.render.page.answering import lettered_items, options
from quizgen.render.page.blocks import Block, Group, Paragraph
from quizgen.render.page.inline import Code, Maths, Text
from quizgen.render.page.phrases import bold, captioned, run_on
from quizgen.render.page.prose import prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.tiles import tiles
from quizgen.sheet.run import RemedialLesson, Sheet, Version

_LONGEST_QUOTE = 300  # characters of what a student wrote


def lesson_blocks(
    sheet: Sheet, version: Version, lesson: RemedialLesson, settings: PageSettings
) -> Iterator[Block]:
    """Yield what opens a lesson's first fresh question: the old answer, and its note."""
    _, problem = settings.words.gettext, lesson.problem
    title = _("Last time, in question {number}:").format(number=lesson.number)
    intro, asks = frame.intro_and_asks(problem, replace(settings, repeating=True))
    then = [*intro]
    for part, ask in zip(problem.parts, asks, strict=True):
        if part.label in lesson.wrote:
            label = Text(f"({part.label})")
            then += captioned(label, ask) if len(problem.parts) > 1 else ask
            then += _compared(part, lesson, settings)
            then += prose(lesson.working.get(part.label, ""), settings)
    yield Group("small", captioned(bold(title), tuple(then)))
    if mistake := sheet.mistakes.get(lesson.mistake):
        did = captioned(bold(_("You probably")), prose(mistake.did, settings))
        yield Group("framed", run_on(did, prose(mistake.next, settings)))
    topic = sheet.topics[lesson.topic]
    first = next(each for each in version.lessons if each.topic == lesson.topic)
    if first is lesson and topic.recap:
        yield Group("small", captioned(bold(f"{topic.title}."), prose(topic.recap, settings)))
    yield Paragraph((bold(_("Now try this.")),))


def _compared(part: Part, lesson: RemedialLesson, settings: PageSettings) -> Iterator[Block]:
    """Yield what the student wrote, and the right answer."""
    _, figures = settings.words.gettext, lesson.problem.figures
    room, final = kinds.room(part), kinds.final(part)
    typed = " ".join(lesson.wrote[part.label].replace("\n", "; ").split())[:_LONGEST_QUOTE]
    if isinstance(room, shapes.Letters):
        yield from lettered_items(room, settings, figures)
    elif isinstance(room, shapes.Options):
        meant = {*final.letters, *typed.upper()}
        if items := tuple(item for item in room.items if item[0] in meant):
            yield options(items, settings, figures)
    if typed:
        yield Paragraph((bold(_("You wrote:")), Text(" "), Code(typed)))
    right = bold(_("The answer was:"))
    if final.prose:
        yield from captioned(right, prose(final.prose, settings, figures))
    elif final.tex and tiles(final.tex, settings) == [final.tex]:
        yield Paragraph((right, Text(" "), Maths(final.tex), Text(f" {part.unit}".rstrip())))
    else:
        yield Paragraph((right, Text(" "), Code(part.printed)))
