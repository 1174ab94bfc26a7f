"""A question, field by field as its file has it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from string import ascii_lowercase
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, ValidationInfo, model_validator

from quizgen.bank.notes import Frozen, Level, Tags
from quizgen.bank.pictures import Picture
from quizgen.bank.prose import PictureLink, Prose, parse_prose
from quizgen.bank.source import Located
from quizgen.formula.syntax import RANDOM, Formula, parse


def _formula(value: object, info: ValidationInfo) -> Formula:
    if isinstance(value, Located):
        return parse(value, value.place)
    if isinstance(value, bool | int | float | list):  # a plain TOML value needs no quotes
        return parse(repr(value), f'"{info.field_name}"')
    raise ValueError(f'"{info.field_name}" needs a formula in quotes here.')


def _prose(value: object, info: ValidationInfo) -> Prose:
    if not isinstance(value, Located):
        raise ValueError(f'"{info.field_name}" needs text in quotes.')
    return parse_prose(value, value.place)


FormulaField = Annotated[Formula, PlainValidator(_formula)]
ProseField = Annotated[Prose, PlainValidator(_prose)]
Line = Annotated[str, Field(max_length=300)]
Amount = Annotated[int | float, Field(gt=0, le=1000)]
Pair = Annotated[tuple[ProseField, ...], Field(min_length=2, max_length=2)]
# The sorts of weak draw that `check` points out; see problem/weakness.py.
Weakness = Literal[
    "same-answer", "copied-answer", "constant-column", "fixed-answer", "same-option", "idle-option"
]
Room = Annotated[float, Field(ge=0, le=10)]


class OptionSpec(Frozen):
    text: ProseField
    right: FormulaField = parse("False")
    why: ProseField = Prose()
    mistake: str = ""  # the catalogue's entry for someone who picks this option wrongly


class CreditSpec(Frozen):
    text: ProseField
    share: Amount = 1  # against the other steps' shares


def _credit(value: object) -> object:
    """Prose is a guide of one step, and so is each text in a list."""
    steps = value if isinstance(value, list) else [value] if value != "" else []
    return [step if isinstance(step, dict) else {"text": step} for step in steps]


class PartSpec(Frozen):
    symbolic: ClassVar[bool] = False

    ask: ProseField = Prose()
    points: Amount = 1
    hint: ProseField = Prose()
    solution: ProseField = Prose()
    credit: Annotated[tuple[CreditSpec, ...], Field(max_length=20), BeforeValidator(_credit)] = ()
    room: Room = 1
    verify: FormulaField | None = None

    # A number or a matrix
    answer: str = ""
    symbol: Line = ""
    unit: Line = ""
    decimals: Annotated[int, Field(ge=0, le=8)] = 2
    digits: Annotated[int, Field(ge=1, le=8)] | None = None
    exact: bool = False
    shape: bool = False
    accept: FormulaField | None = None
    expressions: bool = True
    labels: FormulaField | None = None
    columns: FormulaField | None = None

    # A choice
    options: Annotated[tuple[OptionSpec, ...], Field(max_length=12)] = ()
    select: Literal["one", "many"] = "one"
    shuffle: bool = True

    # An order, or a matching with further items that go with nothing
    order: Annotated[tuple[ProseField, ...], Field(max_length=12)] = ()
    pairs: Annotated[tuple[Pair, ...], Field(max_length=12)] = ()
    extra: Annotated[tuple[ProseField, ...], Field(max_length=6)] = ()
    # For each mistake, the items that it puts in the boxes, numbered as the file lists them
    mistakes: Annotated[dict[str, FormulaField], Field(max_length=12, default_factory=dict)]

    # An open question
    model: ProseField = Prose()
    draw: bool = False

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, (self.answer, self.options, self.order, self.pairs, self.model))) != 1:
            raise ValueError(
                'a part needs just one of "answer" (the name of a step), "options" (a choice), '
                '"order", "pairs" (a matching) and "model" (the model answer to an open question).'
            )
        written = self.model_fields_set
        for owner, keys in _KEYS_OF.items():
            if not getattr(self, owner) and (stray := sorted(written & keys)):
                raise ValueError(f'"{stray[0]}" is only for a part with "{owner}". Take it out.')
        if ("decimals" in written) + (self.digits is not None) + (self.exact or self.shape) > 1:
            raise ValueError('a part takes only one of "decimals", "digits" and "exact".')
        if self.mistakes and not (self.order or self.pairs):
            raise ValueError(
                '"mistakes" is only for a part with "order" or "pairs". '
                "Put other mistakes under [mistakes], above the parts."
            )
        if len(self.options) == 1:
            raise ValueError("a choice needs two options or more.")
        if 0 < len(self.order) < 3:
            raise ValueError('"order" needs three items or more. For two, use "options".')
        if self.pairs and len(self.pairs) + len(self.extra[:1]) < 3:
            raise ValueError('"pairs" needs three pairs or more, or two and an "extra" item.')
        if (self.model or self.accept) and not self.credit:
            raise ValueError('this part needs "credit": say what earns the points.')
        return self

    @property
    def kind(self) -> Literal["number", "expression", "choice", "order", "match", "open"]:
        """Whether a "number" is in fact a matrix shows only once it is worked out."""
        if self.answer:
            return "expression" if self.symbolic else "number"
        if self.options or self.order:
            return "choice" if self.options else "order"
        return "match" if self.pairs else "open"


class ExpressionSpec(PartSpec):
    """A part whose answer depends on a variable."""

    symbolic: ClassVar[bool] = True


_KEYS_OF = {
    "options": {"select", "shuffle"},
    "pairs": {"extra"},
    "model": {"draw"},
    "answer": {"symbol", "unit", "decimals", "digits", "exact", "shape", "accept"}
    | {"expressions", "labels", "columns"},
}


class FigureSpec(Frozen):
    kind: Literal["heatmap", "grid", "lines", "table"]
    values: FormulaField
    labels: FormulaField | None = None
    columns: FormulaField | None = None
    x: FormulaField | None = None
    row_title: Line = ""
    column_title: Line = ""
    caption: Line = ""
    numbers: bool = True
    decimals: Annotated[int, Field(ge=0, le=8)] = 2

    @property
    def formulas(self) -> list[Formula]:
        return [formula for formula in (self.values, self.labels, self.columns, self.x) if formula]


class QuestionFile(Frozen):
    title: Annotated[str, Field(min_length=1, max_length=120)]
    level: Level = "core"
    minutes: Amount = 5
    calculator: bool = True
    source: Line = ""
    apart: Annotated[tuple[Line, ...], Field(max_length=100)] = ()  # see `gives_away`
    needs: Annotated[tuple[Line, ...], Field(max_length=20)] = ()  # other topics that it uses
    asks: Tags = ()
    reveals: Tags = ()
    on_purpose: tuple[Weakness, ...] = ()
    require: Annotated[tuple[FormulaField, ...], Field(max_length=30)] = ()
    prompt: ProseField = Prose()
    given: Annotated[dict[str, FormulaField], Field(max_length=60, default_factory=dict)]
    variables: Annotated[dict[str, FormulaField], Field(max_length=10, default_factory=dict)]
    steps: Annotated[dict[str, FormulaField], Field(max_length=100, default_factory=dict)]
    mistakes: Annotated[
        dict[str, dict[str, FormulaField]], Field(max_length=12, default_factory=dict)
    ]
    figures: Annotated[dict[str, FigureSpec], Field(max_length=8, default_factory=dict)]
    parts: Annotated[tuple[PartSpec, ...], Field(min_length=1, max_length=12)]


class Question(QuestionFile):
    id: str  # its path in the bank, such as "attention/one-head"
    file: str  # as errors call it
    text: str  # the whole file
    pictures: dict[str, Picture] = {}  # noqa: RUF012 (pydantic copies defaults)
    unread: dict[str, str] = {}  # noqa: RUF012 (why each of its other pictures cannot be shown)

    @property
    def topic(self) -> str:
        return self.id.partition("/")[0]

    @property
    def called(self) -> str:
        """How a message names it. The teacher's page shows titles, and a recipe has ids."""
        return f'"{self.title}" ({self.id})'

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        return {**self.given, **self.variables, **self.steps}

    @property
    def visible(self) -> list[str]:
        """The givens that the student may be told."""
        return [name for name in self.given if not name.startswith("_")]

    @property
    def chances(self) -> list[str]:
        """The givens that call on chance."""
        return [name for name, formula in self.given.items() if formula.calls & RANDOM]

    @cached_property
    def varying(self) -> frozenset[str]:
        """The variables, and the steps that depend on one."""
        found = set(self.variables)
        for name, formula in self.steps.items():
            if not found.isdisjoint(formula.names):
                found.add(name)
        return frozenset(found)

    def varies(self, formula: Formula) -> bool:
        return not self.varying.isdisjoint(formula.names)

    def behind(self, formulas: Iterable[Formula]) -> set[str]:
        """The names that `formulas` use, and all from which those are computed."""
        found = {name for formula in formulas for name in formula.names}
        for name, formula in reversed(self.formulas.items()):
            if name in found:
                found |= formula.names
        return found

    @cached_property
    def picture_links(self) -> list[PictureLink]:
        texts = chain(self.handout_prose(), self.key_prose())
        return [link for prose in texts for link in prose.pictures]

    def with_pictures(self, pictures: Mapping[str, Picture]) -> "Question":
        """The question with those of a run's pictures that it shows."""
        names = (link.name(self.topic) for link in self.picture_links)
        own = {name: pictures[name] for name in names if name in pictures}
        return self.model_copy(update={"pictures": own})

    def without_parts(self, labels: Collection[str]) -> "Question":
        """The question less the parts with these letters."""
        lettered = zip(ascii_lowercase, self.parts, strict=False)
        parts = tuple(part for label, part in lettered if label not in labels)
        return self.model_copy(update={"parts": parts}) if labels else self

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 6)

    @property
    def mistake_ids(self) -> list[str]:
        picked = [option.mistake for part in self.parts for option in part.options]
        picked += [mistake for part in self.parts for mistake in part.mistakes]
        return list(dict.fromkeys(filter(None, [*self.mistakes, *picked])))

    def gives_away(self, other: "Question") -> bool:
        """Whether the wording of either question tells an answer to the other."""
        return self._tells(other) or other._tells(self)

    def _tells(self, other: "Question") -> bool:
        told = self.id != other.id and not set(self.reveals).isdisjoint(other.asks)
        return told or other.id in self.apart

    def handout_prose(self) -> Iterator[Prose]:
        """What a student reads before answering."""
        yield self.prompt
        for part in self.parts:
            yield from (part.ask, part.hint, *(option.text for option in part.options))
            yield from chain(part.order, *part.pairs, part.extra)

    def key_prose(self) -> Iterator[Prose]:
        for part in self.parts:
            yield from (part.solution, part.model, *(step.text for step in part.credit))
            yield from (option.why for option in part.options)
