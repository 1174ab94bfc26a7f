"""Feedback as a page, which either engine can print."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from quizgen.problem.model import Problem
from quizgen.render.page import frame
from quizgen.render.page.blocks import (
    Align,
    Block,
    Blocks,
    Cell,
    Group,
    Heading,
    Items,
    Masthead,
    Page,
    PageBreak,
    Paragraph,
    Part,
    Question,
    Table,
)
from quizgen.render.page.inline import Text
from quizgen.render.page.phrases import bold, captioned, italic, plain_lines
from quizgen.render.page.prose import prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.tiles import runs
from quizgen.reports.feedback import (
    AnswerGrid,
    Comparison,
    Feedback,
    FeedbackNote,
    QuestionFeedback,
)


def feedback_page(feedback: Feedback) -> Page:
    sheet, student, version = feedback.sheet, feedback.paper.student, feedback.paper.version
    setting = PageSettings(sheet.language, feedback.large_print, pictures=sheet.pictures)
    who = " · ".join(dict.fromkeys([student.name, student.id]))
    legend = setting.words.gettext("An entry in square brackets is not right.")
    blocks: list[Block] = [
        Masthead(
            feedback.title,
            sheet.course,
            code=version.code,
            facts=(who, feedback.total),
            small=(Text(legend),) if feedback.has_wrong_entries else (),
            logo=frame.logo(sheet, setting),
        )
    ]
    if feedback.incomplete:
        blocks.append(Group("framed", plain_lines(feedback.incomplete)))
    blocks += (_question(n, each, setting) for n, each in enumerate(feedback.questions, 1))
    if feedback.practise:
        items = (captioned(bold(f"{t}."), plain_lines(todo)) for t, todo in feedback.practise)
        blocks += Heading((Text(feedback.practise_title),), "section"), Items(tuple(items))
    if feedback.pages:
        blocks += PageBreak(), Heading((Text(feedback.pages_title),), "section"), *feedback.pages
    return setting.page(sheet, feedback.title, tuple(blocks), frame.footer(student.id, version))


def _question(number: int, question: QuestionFeedback, setting: PageSettings) -> Question:
    problem, parts = question.problem, []
    for part in question.parts:
        ask = prose(part.ask, setting, problem.figures)
        verdict = bold(f"{part.verdict}.")
        details = (b for detail in part.details for b in _detail(detail, problem, setting))
        label = part.name if len(question.parts) > 1 else ""
        ask = captioned(verdict, ask) or (Paragraph((verdict,)),)
        parts.append(Part(label, part.mark.out_of, part.points, ask, tuple(details)))
    prompt = prose(question.prompt, setting, problem.figures)
    intro = (Group("small", prompt),) if prompt else ()
    return Question(number, f"{problem.title} ({question.points})", intro, tuple(parts))


def _detail(detail: FeedbackNote | Comparison, problem: Problem, setting: PageSettings) -> Blocks:
    if isinstance(detail, Comparison):
        return tuple(_tables(detail.grids, setting))
    body = prose(detail.markdown, setting, problem.figures) + plain_lines(*detail.text.splitlines())
    if not body:
        return (Group("small", plain_lines(detail.caption)),)
    if detail.advice:
        return (Group("framed", captioned(bold(detail.caption), body) if detail.caption else body),)
    return captioned(italic(f"{detail.caption}:"), body) if detail.caption else body


def _tables(grids: Sequence[AnswerGrid], setting: PageSettings) -> Iterator[Table]:
    """Yield the grids side by side if they fit, or else each cut to the width of the line."""
    column = 1.2 + 0.55 * max(
        len(text) + (2 if lost else 0) for g in grids for r in g.rows for text, lost in r
    )
    most = int(setting.line / column)
    if sum(len(grid.rows[0]) + 1 for grid in grids) <= most:
        yield _table(grids)
        return
    for grid in grids:
        for run in runs(len(grid.rows[0]), most):
            yield _table([grid._replace(rows=[row[run.start : run.stop] for row in grid.rows])])


def _table(grids: Sequence[AnswerGrid]) -> Table:
    gap = Cell(plain_lines("\N{EM SPACE}"))
    head = [
        cell for g in grids for cell in (gap, Cell(plain_lines(g.caption), span=len(g.rows[0])))
    ]
    rows = [
        tuple(cell for row in beside for cell in (gap, *(_entry(*entry) for entry in row)))[1:]
        for beside in zip_longest(*(grid.rows for grid in grids), fillvalue=())
    ]
    right: Align = "right"
    return Table("data", (tuple(head[1:]),), tuple(rows), (right,) * len(rows[0]))


def _entry(text: str, lost: bool) -> Cell:
    return Cell((Paragraph((bold(f"[{text}]") if lost else Text(text),)),))
