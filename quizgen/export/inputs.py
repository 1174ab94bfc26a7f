"""How a course system can take the answer to a part. It can only compare with stored answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from quizgen.problem import kinds
from quizgen.problem.kinds.shapes import Boxes, Letters, Options
from quizgen.problem.model import Part
from quizgen.render.text import plain

LONGEST_LABEL = 100  # characters in a line of a drop-down
_NEEDS_HTML = re.compile(r"[$`<>&\n]|!\[")

Input = Literal["numbers", "options", "letters", "essay"]
_INPUTS: dict[type, Input] = {Boxes: "numbers", Options: "options", Letters: "letters"}


def input_of(part: Part) -> Input:
    taken = _INPUTS.get(type(kinds.room(part)), "essay")
    return "essay" if taken == "numbers" and essay_loss(part) else taken


def essay_loss(part: Part) -> str:
    """Why a part that `mark` can mark is an essay here, if it is one."""
    if part.accept:
        return "A part with many right answers is an essay, for you to mark."
    if part.variables:
        return (
            "An expression is an essay, for you to mark. To have it marked for you, make the run "
            "as multiple choice."
        )
    return ""


@dataclass(frozen=True)
class DropDowns:
    """An order or a matching as rows of plain text, each with the same drop-down.

    A side that needs more than plain text is listed in the question, and goes by letter or number.
    """

    rows: Sequence[str]
    choices: Sequence[str]
    right: Sequence[int]  # for each row, which of `choices`
    list_rows: bool
    list_choices: bool


def drop_downs(part: Part) -> DropDowns:
    letters, key = [option.letter for option in part.options], kinds.final(part).letters
    choices = _labels([option.text for option in part.options])
    numbers = [str(number + 1) for number in range(len(key))]
    rows = _labels(part.prompts) if part.prompts else [f"Position {n}" for n in numbers]
    right = list(map(letters.index, key))
    return DropDowns(rows or numbers, choices or letters, right, not rows, not choices)


def _labels(texts: Sequence[str]) -> list[str]:
    labels = list(map(plain, texts))
    fit = all(len(text) <= LONGEST_LABEL and not _NEEDS_HTML.search(text) for text in texts)
    return labels if fit and len(set(labels)) == len(labels) else []
