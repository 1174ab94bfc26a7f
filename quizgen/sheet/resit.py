"""A second sitting: the same topics, points and difficulty, with nothing to be learnt by heart."""

from pathlib import Path

from quizgen.bank.folders import Bank
from quizgen.bank.notes import LEVELS
from quizgen.bank.question import Question
from quizgen.errors import QuizgenError
from quizgen.formula.sampler import key_of
from quizgen.sheet.parts import as_picked
from quizgen.sheet.recipe import Pick, Recipe
from quizgen.sheet.run_bank import recipe_of
from quizgen.sheet.seen import earlier_run, earlier_runs, times_asked
from quizgen.sheet.store import run_folder

# A resit has other candidates, other numbers and another date.
_NOT_INHERITED = ("seed", "distinct_versions", "roster", "exclude", "date", "due")


def resit_recipe(folder: Path) -> Recipe:
    """Return the recipe of the run in `folder`, as the start of its resit."""
    run = earlier_run(folder)
    if run.mixed:
        raise QuizgenError(
            f"Every paper of {folder} has other questions, so it can have no resit.",
            code="remedial-run",
            hint='Mark it, and run "quizgen remedial" on it for another round.',
        )
    old = recipe_of(run, run_folder(folder))
    fields = {name: value for name, value in old if name not in _NOT_INHERITED}
    fields |= {"title": f"{run.sheet.title[:190]} (resit)", "resit": folder}
    fields["large_print_for"] = [student.id for student in run.students if student.large_print]
    return Recipe().changed(**fields).with_picks(lambda p: p.model_copy(update={"set": {}}))


def with_other_concepts(recipe: Recipe, bank: Bank) -> Recipe:
    """Return a resit's recipe with a similar question for each that has no numbers to change."""
    if recipe.resit is None:
        return recipe
    first, asked = earlier_run(recipe.resit).questions, times_asked(earlier_runs(recipe))
    taken = [bank.question(pick.id) for pick in recipe.picks if pick.id]
    taken = [question for question in taken if question.chances or question.id not in first]

    def swapped(pick: Pick) -> Pick:
        if not pick.id or (old := bank.question(pick.id)).chances or old.id not in first:
            return pick

        def unlikeness(new: Question) -> tuple[object, ...]:
            return (
                any(map(new.gives_away, taken)),
                len(new.parts) > 2 * (pick.points or old.points),  # under half a point a part
                asked[new.id],
                abs(LEVELS.index(new.level) - LEVELS.index(old.level)),
                bool(new.chances),
                abs(new.minutes - old.minutes),
                key_of(str(recipe.seed), "resit", new.id),
            )

        others = [
            question
            for question in bank.questions([old.topic])
            if question.id not in {*first, *(other.id for other in taken)}
            and (recipe.calculator or not question.calculator)
        ]
        if not others:
            return pick
        taken.append(new := min(others, key=unlikeness))
        return Pick(id=new.id, points=pick.points or as_picked(pick, old).points, room=pick.room)

    return recipe.with_picks(swapped)
