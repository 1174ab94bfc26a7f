"""A lesson in a workbook, and its answers on the key."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase

from quizgen.problem import kinds
from quizgen.problem.model import Problem
from quizgen.render.page import frame
from quizgen.render.page.answering import Answering
from quizgen.render.page.blocks import UNMARKED, Block, Group, Heading, PageBreak, Question
from quizgen.render.page.inline import Text
from quizgen.render.page.phrases import bold, captioned
from quizgen.render.page.prose import prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.solving import solved
from quizgen.sheet.run import Sheet, WorkbookLesson


def contents(sheet: Sheet, settings: PageSettings) -> Iterator[Block]:
    """Yield the list of the sheet's lessons, if it has several."""
    lessons = [(section.title, section.lesson) for section in sheet.sections if section.lesson]
    if len(lessons) > 1:
        for title, lesson in lessons:
            yield Heading((Text(title),), "minor")
            yield from prose(lesson.summary, settings)
        yield PageBreak()


def lesson_pages(lesson: WorkbookLesson, settings: PageSettings) -> Iterator[Block]:
    """Yield all that comes before a lesson's problems."""
    _ = settings.words.gettext
    yield from prose(lesson.explanation, settings)
    if guess := lesson.guess:
        # As one short paragraph, the frame does not break across pages.
        lettered = zip(ascii_uppercase, guess.options, strict=False)
        choices = "\N{EM SPACE}".join(f"**{x}**\N{EN SPACE}{each.text}" for x, each in lettered)
        asked = prose(f"{guess.ask}\\\n{choices}", settings)
        yield Group("framed", captioned(bold(_("Guess before you read on.")), asked))
    yield from prose(lesson.after, settings)
    yield _example(_("A worked example"), lesson.worked, (), settings)
    yield _example(_("Finish this one"), lesson.blanked, lesson.blanks, settings)


def lesson_answers(lesson: WorkbookLesson, settings: PageSettings) -> Iterator[Block]:
    """Yield the answer to the guess, the picture that shows it, and the blanks filled in."""
    _ = settings.words.gettext
    if guess := lesson.guess:
        right = next(option.text for option in guess.options if option.right)
        answer = prose(f"**{right}.** {guess.why}", settings)
        yield from captioned(bold(_("The guess.")), (*prose(guess.ask, settings), *answer))
        yield from prose(lesson.outcome, replace(settings, repeating=True))
    whole = _example(_("Finish this one"), lesson.blanked, (), settings)
    parts = zip(whole.parts, lesson.blanked.parts, strict=True)
    yield replace(whole, parts=tuple(shown for shown, part in parts if part.label in lesson.blanks))


def _example(
    title: str, problem: Problem, blanks: tuple[str, ...], settings: PageSettings
) -> Question:
    """Return a problem that earns no points, solved except for the parts named in `blanks`."""
    plain = tuple(part.model_copy(update={"exact_form": ""}) for part in problem.parts)
    problem = problem.model_copy(update={"parts": plain})
    whole = solved(problem, None, replace(settings, traces=None), None)
    intro, asks = frame.intro_and_asks(problem, settings)
    parts = []
    for part, asked, shown in zip(problem.parts, asks, whole.parts, strict=True):
        ask, blocks = asked, shown.blocks
        if part.label in blanks:
            answering = Answering(UNMARKED, part.room, settings, problem.figures)
            ask, blocks = answering.ask_and_room(ask, kinds.room(part))
        parts.append(replace(shown, points=0, worth="", ask=ask, blocks=blocks))
    return Question(None, title, intro, tuple(parts))
