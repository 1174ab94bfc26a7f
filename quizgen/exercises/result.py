"""What a student is shown, as text and as a notebook's HTML."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, select_autoescape

from quizgen.templating import environment


@dataclass(frozen=True, repr=False)
class Result:
    """What `check` found. It is true if the function passed."""

    exercise: str
    passed: bool
    findings: tuple[str, ...] = ()  # paragraphs of plain text
    mistakes: tuple[str, ...] = ()  # ids in mistakes.toml
    inputs: dict[str, Any] = field(default_factory=dict)  # the smallest that failed
    outputs: dict[str, Any] = field(default_factory=dict)  # what was expected, and what came

    @property
    def mistake(self) -> str | None:
        """The id of the first mistake that was recognised."""
        return self.mistakes[0] if self.mistakes else None

    @property
    def message(self) -> str:
        return render("result.txt", result=self).strip()

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        return render("result.html", result=self)


def render(template: str, **values: object) -> str:
    """Fill in one of templates/exercises/."""
    return _templates().get_template(f"exercises/{template}").render(values)


def _format_array(value: Any) -> str:
    return np.array2string(np.asarray(value), 100, precision=4, suppress_small=True, separator=", ")


@cache
def _templates() -> Environment:
    """Only HTML is escaped here, since the others are plain text and code."""
    jinja = environment().overlay(autoescape=select_autoescape())
    jinja.filters = jinja.filters | {"array": _format_array, "shape": np.shape}
    return jinja
