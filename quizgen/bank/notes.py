"""What the bank holds beside its questions: study notes and the catalogue of mistakes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Level = Literal["intro", "core", "advanced"]
LEVELS: tuple[Level, ...] = ("intro", "core", "advanced")

# A tag names one fact, such as "scale-is-root-dk". See `Question.gives_away`.
Tag = Annotated[str, Field(min_length=1, max_length=100), AfterValidator(str.casefold)]
Tags = Annotated[tuple[Tag, ...], Field(max_length=100)]

_FIELD_SETS: dict[frozenset[str], set[str]] = {}


class Frozen(BaseModel):
    """A value that never changes and takes no unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)

    def model_post_init(self, _context: Any, /) -> None:
        """Share pydantic's record of the fields given, which is a third of a run's memory."""
        given = self.__pydantic_fields_set__
        shared = _FIELD_SETS.setdefault(frozenset(given), given)
        object.__setattr__(self, "__pydantic_fields_set__", shared)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        Frozen.model_post_init(copy, None)
        return copy

    def __setstate__(self, state: dict[Any, Any]) -> None:
        super().__setstate__(state)
        Frozen.model_post_init(self, None)


class Mistake(Frozen):
    """One entry of mistakes.toml. The prose is Markdown with TeX."""

    did: str  # completes both "They probably …" and "You probably …", full stop included
    next: str  # what to do next time, addressed to the student
    topic: str = ""  # whose notes explain it; empty for the topic of the question at hand


class Reveals(Frozen):
    """The facts that each section of a topic's notes tells."""

    recap: Tags = ()
    example: Tags = ()
    notes: Tags = ()


class SheetFormula(Frozen):
    """One line of a formula sheet."""

    name: str = ""  # plain text
    text: str  # Markdown with TeX
    reveals: Tags = ()


class Topic(Frozen):
    """One notes.md. The prose is Markdown with TeX."""

    title: str
    order: int = 100  # place in the course
    level: Level = "core"
    only_if_named: bool = False  # whether a sheet that names no topics leaves this one out
    prerequisites: tuple[str, ...] = ()  # short phrases, such as "dot products"
    essentials: tuple[str, ...] = ()  # the questions that a balanced sheet takes first, by name
    start_with: tuple[str, ...] = ()  # those that open each level of practice, by file name
    reading: tuple[str, ...] = ()
    recap: str = ""  # a few lines, for a worksheet's first page
    example: str = ""  # a short worked example, with numbers that no question draws
    notes: str = ""  # about a page
    formulas: tuple[SheetFormula, ...] = ()
    reveals: Reveals = Reveals()
