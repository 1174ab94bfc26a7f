"""course.toml: how the runs in a folder add up to a grade, and the defaults for new ones."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from quizgen.bank.notes import Frozen
from quizgen.bank.source import Source, read_text
from quizgen.errors import did_you_mean
from quizgen.sheet.neighbours import is_same_or_replaced, runs_in
from quizgen.sheet.recipe import Recipe, Title, with_formula_file
from quizgen.sheet.run_bank import recipe_of
from quizgen.sheet.seen import earlier_run
from quizgen.sheet.store import REPLACED, RUN_FILE
from quizgen.system.folders import OUTPUT

COURSE_FILE = "course.toml"

Name = Annotated[Title, Field(min_length=1)]
_LENGTH = {"count", "minutes"}
_CHOICE = {"questions", "sections", "topics"}


class Assessment(Frozen):
    name: Name
    runs: Annotated[tuple[Name, ...], Field(min_length=1)]  # each counts the same
    weight: Annotated[float, Field(ge=0, strict=True)]
    drop_lowest: Annotated[int, Field(ge=0, strict=True)] = 0
    resit: Name | None = None  # takes the place of all the runs, for those who sat it


class CoursePlan(Frozen):
    letters: dict[Name, Annotated[float, Field(ge=0, strict=True)]] = Field(default_factory=dict)
    defaults: Recipe = Recipe()
    assessments: tuple[Assessment, ...] = ()


@dataclass(frozen=True)
class Course:
    folder: Path
    source: Source
    plan: CoursePlan

    @property
    def defaults(self) -> dict[str, Any]:
        """The recipe keys that the course sets. Their paths start from its folder."""
        recipe = with_formula_file(self.plan.defaults.with_paths(self.folder.joinpath), self.folder)
        return {name: getattr(recipe, name) for name in self.plan.defaults.model_fields_set}

    def run_folders(self) -> dict[str, Path]:
        """Return the folder of each run that counts, by its name in the file."""
        found: dict[str, Path] = {}
        for at, name in self._named_runs():
            places = (self.folder / name, self.folder / OUTPUT.name / name)
            folder = next((p for p in places if p.resolve() in runs_in(self.folder)), None)
            if folder is None:
                near = did_you_mean(name, (run.name for run in runs_in(self.folder)))
                fix = near or " If it is still to be made, leave it out until then."
                raise self.source.error(at, f'this folder has no run "{name}".{fix}')
            if folder.resolve() in found.values():
                raise self.source.error(at, f'"{name}" is listed twice, and can count only once.')
            found[name] = folder.resolve()
        return found

    def _named_runs(self) -> Iterator[tuple[tuple[str | int, ...], str]]:
        for index, assessment in enumerate(self.plan.assessments):
            for place, name in enumerate(assessment.runs):
                yield ("assessments", index, "runs", place), name
            if assessment.resit:
                yield ("assessments", index, "resit"), assessment.resit


def course_file(place: Path) -> Path:
    """Return where course.toml is, or would be, for the runs in `place`.

    A folder and its output/ count as one place.
    """
    other = place.resolve().parent if place.resolve().name == OUTPUT.name else place / OUTPUT.name
    files = (place / COURSE_FILE, other / COURSE_FILE)
    return next((file for file in files if file.is_file()), files[0])


def course_in(place: Path) -> Course | None:
    """Return the course of the runs in `place`, if they have one."""
    file = course_file(place)
    return parse_course(Source(str(file), read_text(file)), file.parent) if file.is_file() else None


def parse_course(source: Source, folder: Path) -> Course:
    """Raise QuizgenError, naming the line, for any fault that shows without looking at the runs."""
    plan = source.validate(CoursePlan, source.data())
    names = [assessment.name for assessment in plan.assessments]
    for index, assessment in enumerate(plan.assessments):
        if assessment.name in names[:index]:
            fault = f'two assessments are called "{assessment.name}".'
            raise source.error(("assessments", index, "name"), fault)
        if assessment.drop_lowest >= len(assessment.runs):
            fault = '"drop_lowest" must be less than the number of runs, or nothing would count.'
            raise source.error(("assessments", index, "drop_lowest"), fault)
    if names and not any(assessment.weight for assessment in plan.assessments):
        raise source.error(("assessments", 0, "weight"), "every weight is 0.")
    least = list(plan.letters.values())
    if least and (min(least) > 0 or len(set(least)) < len(least)):
        fault = "each letter needs its own least percentage, and the lowest needs 0, as in F = 0."
        raise source.error(("letters",), fault)
    return Course(folder, source, plan)


def with_defaults(recipe: Recipe, course: Course, stated: Collection[str]) -> Recipe:
    """Return the recipe with the course's value for each key that is not `stated`."""
    defaults, own = course.defaults, set(stated)
    own |= _LENGTH if own & {*_LENGTH, "questions", "sections"} else set()
    own |= _CHOICE if own & _CHOICE else set()
    if recipe.resit:  # it follows the first sitting, which has had the defaults
        own |= defaults.keys() - {"roster"}
    values = dict(recipe) | {name: value for name, value in defaults.items() if name not in own}
    for name in ("bank", "exclude"):
        values[name] = [*dict.fromkeys([*defaults.get(name, ()), *getattr(recipe, name)])]
    return Recipe().changed(**values)


def without_repeats(recipe: Recipe, course: Course, out: Path | None = None) -> Recipe:
    """Return the recipe with the course's earlier runs among those that it excludes.

    A run that is made again in `out` excludes only what it did, and so keeps its problems.
    """
    if out and (out / RUN_FILE).is_file() and earlier_run(out).seed == recipe.seed:
        before = recipe_of(earlier_run(out), out).exclude
        earlier = [folder.resolve() for folder in before if (folder / RUN_FILE).is_file()]
    else:
        earlier = [
            folder
            for folder in runs_in(course.folder)
            if not (out and is_same_or_replaced(folder, out))
            and REPLACED not in folder.name
            and not earlier_run(folder).mixed
        ]
    known = {folder.resolve() for folder in filter(None, (*recipe.exclude, recipe.resit))}
    return recipe.changed(exclude=[*recipe.exclude, *(f for f in earlier if f not in known)])


def stated_keys(given: str | Path | Recipe | None, recipe: Recipe) -> set[str]:
    """Return the keys to which `given`, which reads as `recipe`, gives values of its own."""
    if isinstance(given, Recipe):
        return given.model_fields_set
    if given and Path(given).is_file():
        return set(Source(str(given), read_text(Path(given))).data())
    return {name for name, value in recipe if value != getattr(Recipe(), name)}
