"""What a handout takes from its topics: prerequisites, study notes, formulas and reading."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, zip_longest
from typing import Literal

from quizgen.bank.notes import SheetFormula
from quizgen.render.page.blocks import Block, Blocks, Group, Heading, Items, Paragraph
from quizgen.render.page.inline import Text
from quizgen.render.page.phrases import bold, captioned, italic
from quizgen.render.page.prose import prose
from quizgen.render.page.settings import PageSettings
from quizgen.render.page.sizes import LETTER, line_width
from quizgen.render.page.walk import walk
from quizgen.sheet.run import Sheet, Version

MOST_PREREQUISITES = 4
MOST_READING = 10  # the list shares a page with the last problem

# Lines of recap that fit below the heading on Letter, the shorter paper, and their length.
# They are estimated, not measured, so that every format and size of print has the same recap.
_RECAP_LINES, _LINE_LENGTH = 41, 100
_COMPACT_ROOM = 105  # ems on two pages, less the heading and what their breaks waste
_TALL = re.compile(r"\\(d?frac|sum|prod)")


@dataclass(frozen=True)
class RecapNote:
    title: str
    text: str
    example: str = ""


def prerequisites(sheet: Sheet) -> list[str]:
    """Return the first few things that the sheet assumes, other than its own topics."""
    taught = {_name(text) for name, topic in sheet.topics.items() for text in (name, topic.title)}
    wanted = _distinct(text for topic in sheet.topics.values() for text in topic.prerequisites)
    return [text for text in wanted if _name(text) not in taught][:MOST_PREREQUISITES]


def reading(sheet: Sheet, settings: PageSettings) -> Blocks:
    """Build the reading list: every topic's first entry, then its second, and so on."""
    by_rank = zip_longest(*(topic.reading for topic in sheet.topics.values()))
    entries = _distinct(filter(None, chain(*by_rank)))[:MOST_READING]
    if sheet.kind != "worksheet" or sheet.compact or not entries:
        return ()
    title = Heading((Text(settings.words.gettext("Further reading")),), "minor")
    return (Group("reading", (title, Items(tuple(prose(entry, settings) for entry in entries)))),)


def notes(sheet: Sheet, version: Version, settings: PageSettings, taken: float) -> Iterator[Block]:
    """Yield the study notes that the sheet asks for, before questions that take `taken` ems.

    A recap leaves out what a question asks.
    """
    _, topics = settings.words.gettext, sheet.topics.values()
    if sheet.notes == "full":
        for topic in topics:
            if text := topic.notes or topic.recap:
                yield Heading((Text(topic.title),), "section")
                yield from prose(text, settings)
        return
    if sheet.notes == "none" or sheet.kind != "worksheet":
        return
    room = _RECAP_LINES - 1.25 * _lines(sheet.instructions) - 2 * (len(sheet.title) // 42)
    safe = _asked(version).isdisjoint
    recap = [
        RecapNote(topic.title, topic.recap, topic.example if safe(topic.reveals.example) else "")
        for topic in topics
        if topic.recap and safe(topic.reveals.recap)
    ]
    blocks: list[Block] = []
    for note in _brief(recap, taken) if sheet.compact else _fitted(recap, room):
        blocks += captioned(bold(f"{note.title}."), prose(note.text, settings))
        if example := captioned(italic(_("Example.")), prose(note.example, settings)):
            blocks.append(Group("indented", example))
    if blocks:
        yield Heading((Text(_("Recap")),), "topic")
        yield Group("recap", tuple(blocks))


def formula_sheet(sheet: Sheet, version: Version, settings: PageSettings) -> Blocks:
    """Build the teacher's formula sheet, or one of the formulas that no question asks for."""
    blocks: list[Block] = []
    if isinstance(sheet.formula_sheet, str):
        blocks += prose(sheet.formula_sheet, settings)
    elif sheet.formula_sheet:
        safe = _asked(version).isdisjoint
        for topic in sheet.topics.values():
            named = (_named(each, settings) for each in topic.formulas if safe(each.reveals))
            if lines := tuple(chain(*named)):
                rank: Literal["topic", "minor"] = "topic" if sheet.cover else "minor"
                blocks += Heading((Text(topic.title),), rank), Group("indented", lines)
    title = Text(settings.words.gettext("Formula sheet"))
    return (Heading((title,), "section" if sheet.cover else "topic"), *blocks) if blocks else ()


def _named(formula: SheetFormula, settings: PageSettings) -> Blocks:
    text = prose(formula.text, settings)
    return captioned(italic(f"{formula.name}:\N{EN SPACE}"), text) if formula.name else text


def _asked(version: Version) -> set[str]:
    """Return the tags of the facts that the paper asks for. A question's id is one of its tags."""
    return {tag for each in version.problems for tag in (each.question.casefold(), *each.asks)}


def _fitted(recap: list[RecapNote], room: float) -> list[RecapNote]:
    """Cut from the last topic back: examples, then all but first sentences, then topics."""
    for cut in (_without_example, _first_sentence):
        for index in reversed(range(len(recap))):
            if _height(recap) > room:
                recap[index] = cut(recap[index])
    while recap and _height(recap) > room:
        recap.pop()
    return recap


def _brief(recap: list[RecapNote], taken: float) -> list[RecapNote]:
    """Return the recap without examples, or nothing if a compact sheet has no room for it."""
    recap = list(map(_without_example, recap))
    return recap if 1.1 * _height(recap) + taken <= _COMPACT_ROOM else []


def _without_example(note: RecapNote) -> RecapNote:
    return replace(note, example="")


def _first_sentence(note: RecapNote) -> RecapNote:
    text = note.text.replace(".\n", ". ")
    for stop in re.finditer(r"\.(?= (.))", text):
        sentence = text[: stop.end()]
        if (stop[1].isupper() or stop[1] == "$") and sentence.count("$") % 2 == 0:
            return replace(note, text=sentence)
    return note


def _height(recap: list[RecapNote]) -> float:
    return sum(
        0.4 + _lines(f"{note.title}. {note.text}") + _lines(note.example, indent=12)
        for note in recap
    )


@lru_cache(maxsize=256)
def _lines(text: str, indent: int = 0) -> float:
    """Estimate the lines that prose takes, with the gaps between paragraphs and tall maths."""
    blocks = list(walk(prose(text, PageSettings())))
    lengths = (line_width(b.content) / LETTER if isinstance(b, Paragraph) else 1 for b in blocks)
    full: float = sum(math.ceil((round(length) + indent) / _LINE_LENGTH) for length in lengths)
    full += 0.6 * len(blocks[1:]) + text.count("\\\\")
    return full + 0.4 * len(_TALL.findall(text))


def _name(text: str) -> str:
    return text.casefold().replace("-", " ").removeprefix("the ").removesuffix("s")


def _distinct(texts: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(" ".join(text.casefold().split()).rstrip("."), text)
    return list(first.values())
