"""A recipe: what a teacher asks for. It is stored as sheet.toml."""

import datetime as dt
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from quizgen.assets import TEMPLATES
from quizgen.bank.notes import Frozen, Level
from quizgen.bank.question import Amount, Room
from quizgen.bank.source import Source, first_fault, read_text
from quizgen.errors import QuizgenError, did_you_mean
from quizgen.sheet.run import Format, Notation, Notes, PaperSize, PdfEngine, SheetKind

SHIPPED = TEMPLATES / "recipes"
MAX_QUESTIONS = 500
MAX_VERSIONS = 200

Title = Annotated[str, Field(max_length=200)]
Paragraphs = Annotated[str, Field(max_length=5000)]
Count = Annotated[int, Field(ge=1)]
_ONE_PATH = ("logo", "resit", "roster")
_LOWER = BeforeValidator(lambda x: x.lower() if isinstance(x, str) else x)
_LISTED = BeforeValidator(lambda x: [x] if isinstance(x, str | Path) else x)


def _as_text(value: Any) -> Any:
    """Return a number or a matrix as text, so that a seed of 7 needs no quotes."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    return repr(value) if isinstance(value, int | float | list) else value


def _nameable(path: Path) -> Path:
    if "\0" in str(path) or len(str(path)) > 4000:
        raise ValueError(f"{str(path)[:40]!a} cannot be the name of a file or folder.")
    return path


def _as_date(value: Any) -> Any:
    """Return a date as text. TOML reads 2027-01-15 without quotes as a date."""
    if isinstance(value, dt.datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return value.isoformat() if isinstance(value, dt.date) else value


Text = Annotated[str, BeforeValidator(_as_text)]
FileName = Annotated[Path, AfterValidator(_nameable)]
Levels = Annotated[tuple[Annotated[Level, _LOWER], ...], _LISTED]
DateText = Annotated[Title, BeforeValidator(_as_date)]
Symbol = Annotated[str, Field(min_length=1, max_length=100)]


class Pick(Frozen):
    """One question by its `id`, or `count` questions from a `topic`."""

    id: str = ""
    topic: str = ""
    count: Count = 1
    level: Levels = ()
    points: Amount | None = None  # for the whole question; its parts share them in proportion
    room: Room | None = None
    reroll: Annotated[int, Field(ge=0, le=200)] = 0
    set: dict[str, Text] = Field(default_factory=dict)  # the teacher's own numbers
    leave_out: Annotated[tuple[Annotated[str, _LOWER], ...], _LISTED] = ()  # parts, by letter

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, data: Any) -> Any:
        return {"id": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if bool(self.id) == bool(self.topic):
            raise ValueError('a question needs either an "id" or a "topic".')
        if self.topic and (self.set or self.leave_out):
            key = "set" if self.set else "leave_out"
            raise ValueError(f'"{key}" needs a question with an "id", and not a "topic".')
        if self.id and self.level:
            raise ValueError('"level" goes with a "topic", and not with an "id".')
        return self


class RecipeSection(Frozen):
    title: Title = ""
    instructions: Paragraphs = ""
    lesson: Title = ""  # the name of one of the bank's lessons, printed before the questions
    questions: Annotated[tuple[Pick, ...], Field(min_length=1)]


class Recipe(Frozen):
    """Every field is optional. docs/recipes.md says what each one does."""

    format: Literal[1] = 1
    title: Title = ""
    course: Title = ""
    instructions: Paragraphs = ""
    kind: Annotated[SheetKind, _LOWER] = "worksheet"
    notes: Annotated[Notes | None, _LOWER] = None
    language: Annotated[str, _LOWER, Field(min_length=1, max_length=20)] = "en"
    cover: bool = False
    allowed: Title = ""
    date: DateText = ""
    due: DateText = ""
    logo: FileName | None = None
    show_level: bool = True
    formula_sheet: bool | Annotated[str, Field(max_length=20_000)] = False
    notation: Annotated[Notation | None, _LOWER] = None
    symbols: Annotated[dict[Symbol, Symbol], Field(max_length=50)] = {}  # noqa: RUF012

    questions: Annotated[tuple[Pick, ...], _LISTED] = ()
    sections: tuple[RecipeSection, ...] = ()
    lessons: bool = False
    topics: Annotated[tuple[str, ...], _LISTED] = ()
    count: Count | None = None
    minutes: Amount | None = None
    level: Levels = ()
    calculator: bool = True
    multiple_choice: bool = False
    order: Annotated[Literal["listed", "easy-first", "by-topic"], _LOWER] = "listed"
    points: Amount | None = None
    room: Room = 1
    compact: bool = False
    bank: Annotated[tuple[FileName, ...], _LISTED] = ()
    exclude: Annotated[tuple[FileName, ...], _LISTED] = ()  # runs' folders
    resit: FileName | None = None

    seed: Annotated[Text, Field(min_length=1, max_length=200)] | None = None
    versions: Annotated[int, Field(ge=1, le=MAX_VERSIONS)] | None = None
    distinct_versions: bool = True
    roster: FileName | None = None
    spares: Annotated[int, Field(ge=0, le=1000)] = 0

    formats: Annotated[tuple[Annotated[Format, _LOWER], ...], _LISTED] = ()
    engine: Annotated[PdfEngine | None, _LOWER] = None
    solutions: bool | None = None
    scan: bool | None = None
    online: bool = False
    paper: Annotated[PaperSize, _LOWER] = "a4"
    large_print: bool = False
    large_print_for: Annotated[tuple[Text, ...], _LISTED] = ()  # students' ids

    def changed(self, **changes: Any) -> "Recipe":
        """Return this recipe with other values for some fields. A change to None is no change.

        Naming `questions` or `topics` sets aside the recipe's own choice of questions. Other
        `topics` alone keep its length.
        """
        changes = {name: value for name, value in changes.items() if value is not None}
        dropped: set[str] = set()
        if changes.keys() & {"questions", "topics"}:
            dropped = {"questions", "sections", "topics"}
            if changes.keys() & {"questions", "count", "minutes"}:
                dropped |= {"count", "minutes"}
        elif changes.keys() & {"count", "minutes"} and not (self.questions or self.sections):
            dropped = {"count", "minutes"}
        data = {name: value for name, value in self if name not in dropped} | changes
        try:
            return Recipe.model_validate(data)
        except ValidationError as invalid:
            raise QuizgenError(first_fault(Recipe, data, invalid)[1]) from None

    @property
    def groups(self) -> list[tuple[Pick, ...]]:
        """The picks that stand before any section, and then those of each section."""
        return [self.questions, *(section.questions for section in self.sections)]

    @property
    def picks(self) -> list[Pick]:
        return [pick for group in self.groups for pick in group]

    def with_groups(self, groups: Iterable[Iterable[Pick]]) -> "Recipe":
        """Return this recipe with other `groups` of picks. A section that gets none is dropped."""
        questions, *rest = map(tuple, groups)
        sections = tuple(
            section.model_copy(update={"questions": picks})
            for section, picks in zip(self.sections, rest, strict=True)
            if picks
        )
        return self.model_copy(update={"questions": questions, "sections": sections})

    def with_picks(self, changed: Callable[[Pick], Pick]) -> "Recipe":
        """Return this recipe with each of its `picks`, in order, passed through `changed`."""
        return self.with_groups(map(changed, group) for group in self.groups)

    def with_paths(self, moved: Callable[[Path], Path]) -> "Recipe":
        """Return this recipe with each file and folder that it names passed through `moved`."""
        return self.changed(
            bank=[*map(moved, self.bank)],
            exclude=[*map(moved, self.exclude)],
            **{name: path and moved(path) for name, path in self if name in _ONE_PATH},
        )


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.toml"))


def read_recipe(name: str | Path) -> Recipe:
    """Read a recipe from its file, from a run's folder, or by the name of a shipped one."""
    path = Path(name)
    if str(name) in shipped_recipes() and not path.is_file():
        path = SHIPPED / f"{name}.toml"
    elif os.path.isdir(path):  # noqa: PTH112 (Path's own can raise)
        path /= "sheet.toml"
    elif not os.path.lexists(path):
        raise QuizgenError(
            f'There is no recipe "{name!s:.200}".{did_you_mean(str(name), shipped_recipes())} '
            f"Give a TOML file, or one of these names: {', '.join(shipped_recipes())}."
        )
    return parse_recipe(Source(str(path), read_text(path)), path.parent)


def parse_recipe(source: Source, folder: Path) -> Recipe:
    """Return the recipe in `source`. Its paths start from the `folder` that it is in."""
    data = source.data()
    if isinstance(data.get("format"), int) and data["format"] > 1:
        raise source.error(("format",), "this recipe is from a newer quizgen. Upgrade to open it.")
    if isinstance(data.get("format"), str | list):
        raise source.error(("format",), '"format" should be 1. For PDF or HTML, write "formats".')
    recipe = source.validate(Recipe, data).with_paths(folder.joinpath)
    if "seed" in data and "distinct_versions" not in data:  # so that it keeps its numbers
        recipe = recipe.changed(distinct_versions=False)
    return with_formula_file(recipe, folder)


def with_formula_file(recipe: Recipe, folder: Path) -> Recipe:
    """Return the recipe with the text of any Markdown file that its `formula_sheet` names."""
    if names_a_file(recipe.formula_sheet):
        return recipe.changed(formula_sheet=read_text(folder / str(recipe.formula_sheet)).strip())
    return recipe


def names_a_file(formula_sheet: object) -> bool:
    text = formula_sheet if isinstance(formula_sheet, str) else ""
    return "\n" not in text and text.lower().endswith(".md")
