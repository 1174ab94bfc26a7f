"""The text of the question files on one sentence. Their wording is in templates/heads/."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import tomlkit
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quizgen.assets import TEMPLATES
from quizgen.formula.sampler import key_of
from quizgen.gpt2_questions import patterns
from quizgen.gpt2_questions.model import GPT2, Maps
from quizgen.gpt2_questions.patterns import ROW_LENGTH, Head
from quizgen.problem.figures import MAX_SIDE
from quizgen.problem.fill import escaped
from quizgen.render.maths import missing_glyphs

TOPIC = "heads"
MOST_SHOWN = MAX_SIDE  # tokens; the model is causal, so the start of a map is a whole map
NAMES = ("read-a-map", "name-the-pattern", "find-the-sink", "mask-a-token")


def question_files(maps: Maps) -> dict[str, str]:
    """The text of each question for which some head is clear enough, by its name in NAMES."""
    shown = min(len(maps.ids), MOST_SHOWN)
    heads = patterns.heads_in(maps.weights[..., :shown, :shown])
    words = [_printable(token) for token in maps.tokens[:shown]]
    common = {
        "opening": f"“{_printable(''.join(maps.tokens[:4]), 40)}…”",
        "model": "GPT-2" if maps.model == GPT2 else "a GPT-2 model",
        "source": f"Weights measured in {escaped(_printable(maps.model, 100))}"
        + (" (OpenAI, MIT licence)" if maps.model == GPT2 else ""),
        "labels": [f"{place} {word}" for place, word in enumerate(words, 1)],
    }
    return {
        name: _templates().get_template(f"{name}.toml.jinja").render(common | own)
        for name, own in _contents(heads, maps.ids[:shown])
    }


def question_id(maps: Maps, name: str) -> str:
    """Such as heads/the-cat-sat-3f2a-read-a-map. Another sentence or model gives another id."""
    words = re.findall("[a-z0-9]{1,12}", "".join(maps.tokens).lower())[:3]
    return f"{TOPIC}/{'-'.join([*words, key_of(maps.model, *maps.ids)[:4], name])}"


def _contents(heads: list[Head], ids: tuple[int, ...]) -> Iterator[tuple[str, dict[str, Any]]]:
    if readable := patterns.worth_reading(heads):
        cases = [[index, row] for index, (_, rows) in enumerate(readable) for row in rows]
        yield "read-a-map", {**_stored([head for head, _ in readable]), "cases": cases}
    clear = patterns.clearest(heads, ids)
    if len(set(found := [name for name, _ in clear])) > 1:
        copies = patterns.repeats(ids)
        repeats = {"repeated": list(copies), "copies": list(copies.values())}
        yield "name-the-pattern", {**_stored([h for _, h in clear]), "found": found, **repeats}
    if sinks := patterns.sinks(heads):
        yield "find-the-sink", _stored(sinks)
    if masked := patterns.worth_masking(heads):
        rows = [head.map[ROW_LENGTH - 1, :ROW_LENGTH].tolist() for head in masked]
        yield "mask-a-token", {**_stored(masked), "rows": rows}


def _stored(heads: list[Head]) -> dict[str, Any]:
    return {
        "places": [[head.layer, head.number] for head in heads],
        "maps": [head.map.tolist() for head in heads],
    }


def _printable(text: str, longest: int = 16) -> str:
    """A token may be part of a character, or in a script that the fonts lack."""
    text = text.strip()[:longest].replace("'", "’")
    lacking = {*missing_glyphs(text), "\\", "{"}  # these two would be taken for TeX
    return "".join("?" if c in lacking or not c.isprintable() else c for c in text) or "(space)"


@cache
def _templates() -> Environment:
    """A question has its own {{ }}, so these templates use << >>, <% %> and <# #>."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES / "heads", encoding="utf-8"),
        comment_start_string="<#",
        comment_end_string="#>",
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.filters["quoted"] = lambda value: tomlkit.string(str(value)).as_string()
    return jinja
