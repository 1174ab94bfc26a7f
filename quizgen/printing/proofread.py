"""Trying a problem's text with the typesetters and fonts, without laying out a page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain

from quizgen.bank.folders import Bank
from quizgen.bank.notes import Mistake, Topic
from quizgen.bank.offsets import KeyPath
from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.problem import kinds
from quizgen.problem.findings import UNPRINTABLE, FaultKind, Finding, Unsound
from quizgen.problem.model import Problem
from quizgen.render.html.target import HtmlTarget
from quizgen.render.maths import missing_glyphs
from quizgen.render.page.markdown import parse
from quizgen.sheet.run import Sheet
from quizgen.sheet.symbols import as_tex, name_of

MAX_SYMBOL = 100  # characters
_MEDIA = (HtmlTarget(on_paper=True), HtmlTarget(on_paper=False))


class Proofreader:
    """Reads the problems of one question. Texts that differ only in numbers are read once."""

    def __init__(self) -> None:
        self._read: dict[tuple[str, str], list[Finding]] = {}

    def __call__(self, problem: Problem) -> Iterator[Finding]:
        for key, place, text in _prose_of(problem):
            outline = (place, re.sub(r"-?\d[\d.]*", "0", text))
            if outline not in self._read:
                self._read[outline] = [f._replace(key=key) for f in _faults_in_prose(place, text)]
            yield from self._read[outline]
        for key, place, text in _plain_text_of(problem):
            yield from (finding._replace(key=key) for finding in _missing(place, text))


def faults_in_teaching(
    topics: Mapping[str, Topic], mistakes: Mapping[str, Mistake]
) -> Iterator[Finding]:
    """The faults in the notes and mistakes that are printed with a question."""
    for name, topic in topics.items():
        place = f"{name}/notes.md"
        yield from _missing(place, " ".join([topic.title, *topic.prerequisites]))
        formulas = (formula.text for formula in topic.formulas)
        for text in (topic.recap, topic.example, topic.notes, *topic.reading, *formulas):
            yield from _faults_in_prose(place, text)
    for name, mistake in mistakes.items():
        for text in (mistake.did, mistake.next):
            yield from _faults_in_prose(f'mistake "{name}" of mistakes.toml', text)


def faults_in_lessons(bank: Bank) -> Iterator[Finding]:
    """The faults in the lessons' prose, each with its file and line."""
    for lesson in bank.lessons.values():
        for line, text in lesson.passages:
            yield from _faults_in_prose(f"{lesson.file}, line {line}", text)


def check_symbols(symbols: Mapping[str, str]) -> None:
    """Raise QuizgenError if a symbol cannot be renamed, or its new TeX cannot be printed."""
    for old, new in symbols.items():
        name_of(old)
        tex = as_tex(new)
        if not tex or "$" in tex or len(tex) > MAX_SYMBOL:
            raise QuizgenError(
                f'In "symbols", give "{old}" a new name of 1 to {MAX_SYMBOL} characters of TeX, '
                "such as d_head."
            )
        for finding in _faults_in_prose(f'the new name of "{old}" in "symbols"', f"${tex}$"):
            raise QuizgenError(finding.message)


@contextmanager
def naming_the_text(*findings: Iterable[Finding]) -> Iterator[None]:
    """If a typesetter refuses a text, raise the finding that says where such a text stands."""
    try:
        yield
    except QuizgenError as error:
        # Read to the end. The error would keep a half-read generator for the garbage collector,
        # which can fail to close it.
        if error.code == UNPRINTABLE and (refused := [f for f in chain(*findings) if f.refused]):
            raise QuizgenError(refused[0].message, code=UNPRINTABLE) from None
        raise


def faults_in_problems(problems: Iterable[tuple[Question, Problem]]) -> Iterator[Finding]:
    """Each with the file of its question."""
    readers: dict[str, Proofreader] = defaultdict(Proofreader)
    for question, problem in problems:
        for finding in readers[question.id](problem):
            message = f"{question.file}: {finding.message}"
            yield finding._replace(place=question.file, message=message)


def faults_in_sheet(sheet: Sheet) -> Iterator[Finding]:
    yield from _faults_in_prose('"instructions" of the recipe', sheet.instructions)
    if isinstance(sheet.formula_sheet, str):
        yield from _faults_in_prose('"formula_sheet" of the recipe', sheet.formula_sheet)
    for section in sheet.sections:
        place = f'"instructions" of the recipe\'s section "{section.title}"'
        yield from _faults_in_prose(place, section.instructions)
    yield from faults_in_teaching(sheet.topics, sheet.mistakes)


def _prose_of(problem: Problem) -> Iterator[tuple[KeyPath, str, str]]:
    """Each text, after its key in the question's file and the words for its place."""
    yield ("prompt",), "the prompt", problem.prompt
    yield ("source",), "the source", problem.source
    for index, part in enumerate(problem.parts):
        texts = {"ask": part.ask, "hint": part.hint, "solution": part.solution}
        texts["credit"] = part.credit
        texts["model answer"] = kinds.final(part).prose
        texts["symbol"] = part.symbol and f"${part.symbol}$"
        texts["exact form"] = part.exact_form and f"${part.exact_form}$"
        for name, text in texts.items():
            yield ("parts", index, name), f"the {name} of part ({part.label})", text
        for text in part.prompts:
            yield ("parts", index, "pairs"), f"a pair of part ({part.label})", text
        for option in part.options:
            for text in (option.text, option.why):
                yield ("parts", index, "options"), f"an option of part ({part.label})", text


def _plain_text_of(problem: Problem) -> Iterator[tuple[KeyPath, str, str]]:
    yield ("title",), "the title", problem.title
    for index, part in enumerate(problem.parts):
        labels = " ".join([part.unit, *part.row_labels, *part.column_labels])
        yield ("parts", index), f"part ({part.label})", labels
    for name, figure in problem.figures.items():
        titles = (figure.caption, figure.row_title, figure.column_title)
        labels = " ".join([*titles, *figure.row_labels, *figure.column_labels])
        yield ("figures", name), f'figure "{name}"', labels


def _faults_in_prose(place: str, text: str) -> Iterator[Finding]:
    try:
        for medium in _MEDIA:
            medium.blocks(text)
    except QuizgenError as error:
        kind: FaultKind = error.kind if isinstance(error, Unsound) else "render"
        yield Finding(kind, place, f"In {place}: {error}", refused=True)
        return
    tokens = [token for block in parse(text) for token in block.children or [block]]
    for token in tokens:
        if token.type == "text" and (raw := re.search(r"\\[a-zA-Z]{2,}|\{\{", token.content)):
            message = f'In {place}, "{raw[0]}" would print as it is. TeX goes between dollar signs.'
            yield Finding("render", place, message)
    yield from _missing(place, "".join(t.content for t in tokens if "math" not in t.type))


@lru_cache(maxsize=1024)
def _missing(place: str, text: str) -> tuple[Finding, ...]:
    if not (missing := sorted(missing_glyphs(text))):
        return ()
    listed = ", ".join(f"{char!r} (U+{ord(char):04X})" for char in missing[:5])
    message = f"In {place}, the fonts lack {listed}. Write a symbol in TeX, or use another."
    return (Finding("glyph", place, message),)
