"""The draft: a recipe and its roster, saved in the output folder after every change."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from quizgen.bank.pictures import Picture, read_picture
from quizgen.course.plan import course_in, stated_keys, with_defaults, without_repeats
from quizgen.errors import QuizgenError, cannot_write
from quizgen.formula.sampler import key_of
from quizgen.markbook.files import File
from quizgen.printing.prepare import settle
from quizgen.printing.publish import RECIPE
from quizgen.printing.unsat import keeping_out, unsat_exams
from quizgen.problem.draw import new_seed
from quizgen.sheet.recipe import Pick, Recipe, RecipeSection, names_a_file, read_recipe
from quizgen.sheet.recipe_text import recipe_text
from quizgen.sheet.roster import Roster, read_roster
from quizgen.sheet.run import Student
from quizgen.sheet.store import RUN_FILE
from quizgen.system.folders import unused, write_file
from quizgen.system.safe_names import safe_name
from quizgen.tables.table import read_bytes
from quizgen.web.messages import on_page

SheetRow = Pick | RecipeSection  # a section stands for its heading

# The fields of a recipe that the page may set. None of them is a path.
SETTINGS = {
    *("title", "course", "instructions", "kind", "notes", "minutes", "calculator", "seed"),
    *("multiple_choice", "versions", "spares", "formats", "paper", "engine"),
    *("large_print", "large_print_for", "cover", "allowed", "date", "due", "show_level"),
    *("formula_sheet", "symbols", "language", "compact", "room", "points", "solutions", "scan"),
    "online",
}
UNDO_STEPS = 50
STEPS = "undo.json"
_STEPS = TypeAdapter(list[tuple[Recipe, str]])


@dataclass(frozen=True)
class ClassList:
    file: File  # called by a safe name
    roster: Roster

    @classmethod
    def read(cls, file: File) -> "ClassList":
        return cls(file, read_roster(file.data, file.called))

    @classmethod
    def at(cls, path: Path) -> "ClassList":
        return cls.read(File(safe_name(path.name), read_bytes(path)))


@dataclass(frozen=True)
class Draft:
    recipe: Recipe  # with a seed, each question by its id, and no path but the page's own
    class_list: ClassList | None = None
    note: str = ""  # what the teacher should know of the change that led here

    @property
    def students(self) -> tuple[Student, ...]:
        return self.class_list.roster.students if self.class_list else ()

    @cached_property
    def revision(self) -> str:
        """A digest that changes whenever the papers can."""
        return key_of(self.recipe.model_dump_json(), *(f"{s.id} {s.name}" for s in self.students))

    def changed(self, note: str = "", **changes: Any) -> "Draft":
        return Draft(revised(self.recipe, **changes), self.class_list, note)

    def require_questions(self) -> None:
        """Refuse an empty sheet, which `make` would fill with its balanced default."""
        if not self.recipe.picks:
            raise QuizgenError("The sheet is empty. Add a question from the bank.")


def revised(recipe: Recipe, **changes: Any) -> Recipe:
    """Return `recipe` with these fields changed and no others. None gives a field its default."""
    fields = dict(recipe) | changes
    for name in ("title", "course", "allowed", "date", "due"):
        if isinstance(fields[name], str) and not fields[name].strip():
            fields[name] = None
    if names_a_file(fields["formula_sheet"]):
        fields["formula_sheet"] += "\n"  # so that `make` prints it, and opens nothing
    return Recipe().changed(**fields | {"seed": fields["seed"] or new_seed()})


def rows_of(recipe: Recipe) -> list[SheetRow]:
    """Return the sheet's headings and questions from top to bottom."""
    rows: list[SheetRow] = [*recipe.questions]
    for section in recipe.sections:
        rows += [section, *section.questions]
    return rows


def copies_of(id: str, rows: list[SheetRow]) -> dict[int, Pick]:
    """Return the rows that ask one question, by their index."""
    return {n: row for n, row in enumerate(rows) if isinstance(row, Pick) and row.id == id}


class Drafts:
    """The present draft, and those before it."""

    def __init__(self, folder: Path, banks: Callable[[], tuple[Path, ...]]) -> None:
        self.folder = folder
        self._banks = banks
        self._lock = threading.Lock()
        self._earlier: deque[Draft] = deque(maxlen=UNDO_STEPS)
        self.current = self._saved() if (folder / RECIPE).exists() else self._fresh()
        self._save(self.current, None)
        self._earlier.extend(self._saved_steps())

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def change(self, edit: Callable[[Draft], Draft]) -> Draft:
        """Apply `edit` to the draft, and save it. If `edit` fails, the draft stays as it was."""
        with self._lock:
            before = self.current
            after = edit(Draft(_without_lost_runs(before.recipe), before.class_list))
            if (after.recipe, after.class_list) != (before.recipe, before.class_list):
                self._save(after, before.class_list)
                self._earlier.append(replace(before, note=""))
                self._save_steps()
            self.current = after
            return after

    def undo(self) -> Draft:
        with self._lock:
            if self._earlier:
                draft = self._earlier[-1]
                self._save(draft, self.current.class_list)
                self.current = draft
                self._earlier.pop()
                self._save_steps()
            return self.current

    def settled(self, recipe: Recipe) -> Recipe:
        """Return any recipe as a draft's, with questions from the server's banks alone."""
        chosen, _ = settle(revised(recipe, bank=self._banks()))
        return revised(chosen, bank=None, roster=None)

    def keeping_exams_out(self, recipe: Recipe) -> Recipe:
        """Return the recipe with unsat exams, and a course's runs, ticked under "Earlier runs"."""
        runs = self.folder.parent
        with suppress(QuizgenError):  # "Your runs" shows a fault in course.toml
            if course := course_in(runs):
                earlier = without_repeats(recipe, course).exclude
                recipe = recipe.changed(exclude=[run for run in earlier if run.parent == runs])
        return keeping_out(recipe, (e for e in unsat_exams(runs) if e.folder.parent == runs))

    def with_course_defaults(self, draft: Draft, recipe: Recipe) -> tuple[Draft, Recipe]:
        """Return a new recipe with the course's defaults, and the last draft without those keys.

        Of the files that course.toml names, the page opens only a roster and a logo in its folder.
        """
        course = course_in(self.folder.parent)
        if course is None:
            return draft, recipe
        whole = with_defaults(recipe, course, {*stated_keys(None, recipe), "resit"})
        roster, logo = (
            path if path and path.resolve().is_relative_to(course.folder.resolve()) else None
            for path in (whole.roster, whole.logo)
        )
        class_list = ClassList.at(roster) if roster else draft.class_list
        kept = revised(draft.recipe, **dict.fromkeys(course.defaults))
        logo = logo and self.keep_logo(read_picture(logo))
        whole = revised(whole, roster=None, logo=logo, bank=None, exclude=None)
        return Draft(kept, class_list), whole

    def whole(self, draft: Draft) -> Recipe:
        """Return the recipe for `quizgen make`, which looks for the roster beside it."""
        roster = draft.class_list.file.called if draft.class_list else None
        return revised(_without_lost_runs(draft.recipe), bank=self._banks(), roster=roster)

    def keep_logo(self, picture: Picture) -> Path:
        """Save a logo under a name made from its content, so that Undo finds an earlier one."""
        path = self.folder / "logos" / f"{key_of(picture.data)[:16]}{picture.suffix}"
        write_file(path, picture.content)
        return path

    def _fresh(self, note: str = "") -> Draft:
        with suppress(QuizgenError):  # the page must open, so that course.toml can be mended there
            draft, recipe = self.with_course_defaults(Draft(Recipe()), Recipe())
            return Draft(self.settled(self.keeping_exams_out(recipe)), draft.class_list, note)
        return Draft(self.settled(self.keeping_exams_out(Recipe())), note=note)

    def _saved(self) -> Draft:
        try:
            recipe, class_list = read_recipe(self.folder / RECIPE), None
            if recipe.roster:
                class_list = ClassList.at(self.folder / "roster" / safe_name(recipe.roster.name))
            return Draft(revised(recipe, bank=None, roster=None), class_list)
        except QuizgenError as error:
            kept = (self.folder / RECIPE).rename(unused(self.folder / "unreadable"))
            note = f"{on_page(error)} So this is a new draft, and the old one is in {kept}."
            return self._fresh(note)

    def _save_steps(self) -> None:
        """Save the drafts for Undo, without rosters: a removed one must leave no names on disk."""
        steps = [(draft.recipe, _fingerprint(draft.class_list)) for draft in self._earlier]
        with suppress(QuizgenError):  # the change itself is saved
            write_file(self.folder / STEPS, _STEPS.dump_json(steps, exclude_defaults=True))

    def _saved_steps(self) -> Iterator[Draft]:
        class_list = self.current.class_list
        with suppress(OSError, ValueError):
            for recipe, roster in _STEPS.validate_json((self.folder / STEPS).read_bytes()):
                if roster in ("", _fingerprint(class_list)):
                    yield Draft(recipe, class_list if roster else None)
                else:
                    note = "This draft had another roster, which was not kept. Upload it again."
                    yield Draft(recipe, note=note)

    def _save(self, draft: Draft, saved: ClassList | None) -> None:
        """Write a draft. `saved` is the roster that is on disk already."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(self.folder.parent, error) from None
        file = draft.class_list.file if draft.class_list else None
        if file and draft.class_list is not saved:
            write_file(self.folder / "roster" / file.called, file.data)
        write_file(self.folder / RECIPE, recipe_text(self.whole(draft)).encode())
        if saved and (file is None or file.called.casefold() != saved.file.called.casefold()):
            (self.folder / "roster" / saved.file.called).unlink(missing_ok=True)


def _without_lost_runs(recipe: Recipe) -> Recipe:
    """Return the recipe without runs that were deleted, which can no longer be unticked."""
    exclude = tuple(folder for folder in recipe.exclude if (folder / RUN_FILE).is_file())
    resit = recipe.resit if recipe.resit and (recipe.resit / RUN_FILE).is_file() else None
    return recipe.model_copy(update={"exclude": exclude, "resit": resit})


def _fingerprint(class_list: ClassList | None) -> str:
    return sha256(class_list.file.data).hexdigest() if class_list else ""
