"""The three kinds of file in a bank, each from its text.

Every job opens its bank afresh, so a text that was read before is not parsed again.
"""

import re
import tomllib
from functools import lru_cache
from typing import NamedTuple

from quizgen.bank.notes import Level, Mistake, Topic
from quizgen.bank.question import ExpressionSpec, OptionSpec, PartSpec, Question, QuestionFile
from quizgen.bank.source import Source
from quizgen.errors import QuizgenError
from quizgen.formula.syntax import RANDOM, parse

MAX_MACROS = 1000

MacroPairs = tuple[tuple[str, str], ...]


@lru_cache(maxsize=512)
def parse_question(id: str, source: Source) -> Question:
    from quizgen.bank.names import check_names  # it imports NumPy, which `list` does without

    data = source.data()
    tables = data.pop("macros", [])  # a bank adds the last, with those of its macros.toml
    for table in reversed(tables) if isinstance(tables, list) else [tables]:
        data = source.located(data, macros=read_macros(table, source))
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


def read_macros(table: object, source: Source) -> dict[str, str]:
    """Check a table of macros, such as {"vx": r"\\mathbf{x}"}, and return it."""
    if not isinstance(table, dict) or len(table) > MAX_MACROS:
        raise QuizgenError(f"{source.name} needs a table of at most {MAX_MACROS:,} macros.")
    for name, body in table.items():
        if not re.fullmatch(r"\\?[a-zA-Z]+", name) or not isinstance(body, str) or "$" in body:
            raise QuizgenError(
                f'macro "{name[:40]}" needs a name of letters alone, and TeX in quotes '
                "with no dollar signs, as in vx = '\\mathbf{x}'.",
                where=source.where((name,), name),
            )
    return {name.removeprefix("\\"): str(body) for name, body in table.items()}


def _quote_plain_values(values: object, table: str, source: Source) -> None:
    """Turn x = [1, 2] into x = "[1, 2]", so that an error in it can name its line."""
    if isinstance(values, dict):
        for name, value in values.items():
            if isinstance(value, bool | int | float | list):
                values[name] = source.located(repr(value), (table, name))


@lru_cache(maxsize=4)
def parse_mistakes(source: Source, macros: MacroPairs = ()) -> dict[str, Mistake]:
    entries = source.located(source.data(), macros=dict(macros))
    return {id: source.validate(Mistake, entry, (id,)) for id, entry in entries.items()}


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


@lru_cache(maxsize=64)
def parse_notes(title: str, source: Source, macros: MacroPairs = ()) -> Topic:
    """Front matter, then Markdown under "# Recap", "# Example" and "# Notes"."""
    header, body = split_front_matter(source)
    before, *rest = re.split(r"(?im)^#+[^\S\n]*(recap|example|notes):?[^\S\n]*$", body)
    sections = {"recap": "", "example": "", "notes": before.strip()}
    for name, text in zip(rest[::2], rest[1::2], strict=True):
        sections[name.lower()] = f"{sections[name.lower()]}\n\n{text.strip()}".strip()
    data = header.located({"title": title, **header.data(), **sections}, macros=dict(macros))
    return header.validate(Topic, data)


class Listing(NamedTuple):
    """What `list` says of a question."""

    id: str
    topic: str
    title: str
    level: Level
    minutes: float
    points: float
    calculator: bool
    randomized: bool


def listing_of(q: Question) -> Listing:
    return Listing(
        q.id, q.topic, q.title, q.level, q.minutes, q.points, q.calculator, bool(q.chances)
    )


def skim(id: str, text: str) -> Question:
    """Read a file that is known to be sound, quickly, and just far enough to list it."""
    data = tomllib.loads(text)
    given = {name: str(formula) for name, formula in data.get("given", {}).items()}
    data["given"] = {name: parse(x) for name, x in given.items() if any(f in x for f in RANDOM)}
    for part in data["parts"]:
        part["options"] = [OptionSpec.model_construct(**each) for each in part.get("options", ())]
    data["parts"] = [PartSpec.model_construct(**part) for part in data["parts"]]
    return Question.model_construct(id=id, file=id, text=text, **data)
