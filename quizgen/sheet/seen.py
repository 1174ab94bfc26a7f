"""What earlier versions and earlier runs have asked, so that a new paper asks something else."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

from quizgen.problem.model import Part, Problem
from quizgen.problem.search import variant_of
from quizgen.sheet.recipe import Recipe
from quizgen.sheet.run import Run, Version
from quizgen.sheet.store import RUN_FILE, read_run, run_folder

FEW_VERSIONS = 26  # with more, avoiding them all would use up a question's variants


@dataclass
class SeenProblems:
    """The problems of one question so far."""

    ANY_ANSWER: ClassVar = "any"  # among `traits`, it stands for answers that are not known

    variants: set[str] = field(default_factory=set)
    traits: set[Hashable] = field(default_factory=set)

    def add(self, problem: Problem, *, by_part: bool = False) -> None:
        self.variants.add(variant_of(problem.given))
        self.traits |= {_answers(problem), _in_any_order(problem)}
        if by_part:
            self.traits |= _part_answers(problem)

    def parts_in_common(self, problem: Problem) -> int:
        """How many of its parts have the answer of a problem that was added `by_part`."""
        return len(self.traits & _part_answers(problem))

    def tells(self, problem: Problem) -> bool:
        """Whether its solution would show an answer to a problem that was added `by_part`."""
        return self.ANY_ANSWER in self.traits or self.parts_in_common(problem) > 0

    def has_answers_of(self, problem: Problem) -> bool:
        return bool(answers := _answers(problem)) and answers in self.traits

    def repeats(self, problem: Problem) -> bool:
        """Whether it has the givens, or all the answers, of one of these problems."""
        return variant_of(problem.given) in self.variants or self.has_answers_of(problem)

    def has_numbers_of(self, problem: Problem) -> bool:
        """Whether it has the numbers of one of these problems, in any order."""
        return bool(problem.given) and _in_any_order(problem) in self.traits


SeenByQuestion = dict[str, SeenProblems]


def seen_in(
    versions: Iterable[Version], ids: Collection[str], *, by_part: bool = False
) -> SeenByQuestion:
    """Return the versions' problems of the questions `ids`."""
    found: SeenByQuestion = {}
    for version in versions:
        for problem in version.problems:
            if problem.question in ids:
                found.setdefault(problem.question, SeenProblems()).add(problem, by_part=by_part)
    return found


def together(*several: SeenByQuestion) -> SeenByQuestion:
    """Merge several records into a new one, which can grow without changing them."""
    whole: SeenByQuestion = {}
    for seen in several:
        for id, one in seen.items():
            mine = whole.setdefault(id, SeenProblems())
            mine.variants |= one.variants
            mine.traits |= one.traits
    return whole


def seen_by_class(
    runs: Iterable[Run], ids: Collection[str], *, own_numbers: bool
) -> tuple[SeenByQuestion, dict[str, SeenByQuestion]]:
    """Return what every new paper avoids, and what each student's own paper avoids besides."""
    shared: list[Version] = []
    own: dict[str, list[Version]] = {}
    for run in runs:
        if own_numbers and len(run.versions) > FEW_VERSIONS:
            versions = {version.label: version for version in run.versions}
            for student in run.students:
                own.setdefault(student.id, []).append(versions[student.version])
        else:
            shared += run.versions
    return seen_in(shared, ids), {id: seen_in(sat, ids) for id, sat in own.items()}


def earlier_runs(recipe: Recipe) -> list[Run]:
    """Return the runs that the recipe excludes, and the one of which it is a resit."""
    return [earlier_run(folder) for folder in filter(None, (*recipe.exclude, recipe.resit))]


def earlier_run(folder: Path) -> Run:
    """Return the run in `folder`. It is read again only when it has changed."""
    path = (run_folder(folder) / RUN_FILE).resolve()
    return _read(path, path.stat().st_mtime_ns, path.stat().st_ino)


def times_asked(runs: Iterable[Run]) -> Counter[str]:
    """Count the runs in which each question stands."""
    return Counter(id for run in runs for id in run.questions)


def excluded_questions(recipe: Recipe) -> set[str]:
    """Return the ids in the runs that the recipe excludes. The run that it resits is not one."""
    return {id for folder in recipe.exclude for id in earlier_run(folder).questions}


def answer_meant(part: Part) -> Hashable:
    """Return a part's answer, in a form that no shuffling or lettering changes."""
    if not part.options:
        return part.printed or str(part.answer)
    texts = {option.letter: option.text for option in part.options}
    right = [texts[letter] for letter in part.printed.split()]
    if part.prompts:
        return frozenset(zip(part.prompts, right, strict=True))
    return tuple(right) if part.kind == "order" else frozenset(right)


@lru_cache(maxsize=16)
def _read(path: Path, _changed: int, _file: int) -> Run:
    return read_run(path)


def _answers(problem: Problem) -> tuple[str, ...]:
    return tuple(part.printed for part in problem.parts if part.step)


def _part_answers(problem: Problem) -> set[Hashable]:
    """Return each part with its answer. Open parts that ask the same count as alike."""
    return {(p.step or p.ask, answer_meant(p) if p.printed else ()) for p in problem.parts}


def _in_any_order(problem: Problem) -> str:
    def unordered(value: object) -> str:
        if isinstance(value, list):
            return f"[{' '.join(sorted(map(unordered, value)))}]"
        return str(round(value, 8) + 0.0 if isinstance(value, int | float) else value)

    return unordered([*problem.given.values()])
