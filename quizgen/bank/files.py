"""The three kinds of file in a bank, each from its text."""

import re

from quizgen.bank.notes import Mistake, Topic
from quizgen.bank.question import ExpressionSpec, Question, QuestionFile
from quizgen.bank.source import Source
from quizgen.errors import QuizgenError


def parse_question(id: str, source: Source) -> Question:
    from quizgen.bank.names import check_names  # it imports NumPy, which `list` does without

    data = source.data()
    for table in ("given", "variables", "steps"):
        _quote_plain_values(data.get(table), table, source)
    fields = source.validate(QuestionFile, data)
    question = Question.model_construct(id=id, file=source.name, text=source.text, **dict(fields))
    if question.variables:
        parts = tuple(
            ExpressionSpec.model_construct(part.model_fields_set, **dict(part))
            if part.answer in question.varying
            else part
            for part in question.parts
        )
        question = question.model_copy(update={"parts": parts})
    check_names(question, source)
    return question


def _quote_plain_values(values: object, table: str, source: Source) -> None:
    """Turn x = [1, 2] into x = "[1, 2]", so that an error in it can name its line."""
    if isinstance(values, dict):
        for name, value in values.items():
            if isinstance(value, bool | int | float | list):
                values[name] = source.locate(repr(value), (table, name))


def parse_mistakes(source: Source) -> dict[str, Mistake]:
    return {id: source.validate(Mistake, entry, (id,)) for id, entry in source.data().items()}


def split_front_matter(source: Source) -> tuple[Source, str]:
    """The TOML between two lines of +++, which keeps its line numbers, and the Markdown below."""
    front = re.match(
        r"\s*\+\+\+[^\S\n]*\n(.*?)^\+\+\+[^\S\n]*$", source.text, re.DOTALL | re.MULTILINE
    )
    if not front and source.text.lstrip().startswith("+++"):
        raise QuizgenError(f'{source.name}, line 1: the "+++" is never closed by another.')
    blank_lines = "\n" * source.text.count("\n", 0, front.start(1)) if front else ""
    header = Source(source.name, blank_lines + (front[1] if front else ""))
    body = source.text[front.end() if front else 0 :]
    return header, re.sub(r"(?m)^(#+)\xa0", r"\1 ", body)  # as pasted from a web page


def parse_notes(source: Source, title: str) -> Topic:
    """Front matter, then Markdown under "# Recap", "# Example" and "# Notes"."""
    header, body = split_front_matter(source)
    before, *rest = re.split(r"(?im)^#+[^\S\n]*(recap|example|notes):?[^\S\n]*$", body)
    sections = {"recap": "", "example": "", "notes": before.strip()}
    for name, text in zip(rest[::2], rest[1::2], strict=True):
        sections[name.lower()] = f"{sections[name.lower()]}\n\n{text.strip()}".strip()
    return header.validate(Topic, {"title": title, **header.data(), **sections})
