"""Changing every text of a frozen value, however deep it lies."""

from collections.abc import Callable, Container
from typing import Any, TypeVar, cast

from quizgen.bank.notes import Frozen

Value = TypeVar("Value", bound=Frozen)


def rewritten(whole: Value, rewrite: Callable[[str, str], str], kept: Container[str]) -> Value:
    """Return a value with `rewrite(field, text)` for each text, but in the fields to be `kept`."""

    def within(value: Any, field: str) -> Any:
        match value:
            case _ if field in kept:
                return value
            case str():
                return rewrite(field, value)
            case tuple():
                return tuple(within(item, field) for item in value)
            case dict():
                return {name: within(item, field) for name, item in value.items()}
            case Frozen():
                fields = {name: within(item, name) for name, item in value}
                changed = {name: new for name, new in fields.items() if new != getattr(value, name)}
                return value.model_copy(update=changed)
        return value

    return cast(Value, within(whole, ""))
