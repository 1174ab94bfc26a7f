"""Auditing questions, or a recipe's questions, over many seeds."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from quizgen.bank.folders import Bank
from quizgen.bank.source import Source
from quizgen.errors import QuizgenError, counted, did_you_mean
from quizgen.printing.proofread import Proofreader, faults_in_teaching
from quizgen.problem.audit import Audit, Fault, audit
from quizgen.sheet.choose import choose
from quizgen.sheet.plan import plan_of
from quizgen.sheet.recipe import Recipe, read_recipe, shipped_recipes
from quizgen.sheet.same_answers import SameAnswers, find_same_answers
from quizgen.system.pool import Progress, run_all

SEEDS = 20
MAX_SEEDS = 100_000


@dataclass(frozen=True)
class Checked:
    """What `check` found."""

    audits: tuple[Audit, ...]  # one for each question
    seeds: int  # how many were tried on each
    banks: tuple[Path | str, ...] = ()  # the own banks that were used, with a recipe's
    same_answers: SameAnswers | None = None  # for a recipe whose questions have no fault

    @property
    def summary(self) -> str:
        """For example "No faults in 3 questions on 20 seeds"."""
        found = counted(len(self.faults), "fault") if self.faults else "No faults"
        return (
            f"{found} in {counted(len(self.audits), 'question')} on {counted(self.seeds, 'seed')}"
        )

    @property
    def faults(self) -> tuple[str, ...]:
        """What must be mended before these questions are set."""
        return tuple(
            f"{audit.question}, seed {fault.seed}: {fault.message}"
            for audit in self.audits
            for fault in audit.faults
        )

    @property
    def warnings(self) -> tuple[str, ...]:
        """The weak draws: their keys are right, but some points come too easily."""
        return tuple(
            f"Weak draw in {audit.question}: {weakness.message}"
            for audit in self.audits
            for weakness in audit.weak
        )


def check(
    names: Sequence[str] = (),
    *,
    banks: Sequence[Path | str] = (),
    seeds: int = SEEDS,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Checked:
    """Audit the named questions and topics on the seeds "1", "2" and so on.

    With no name, that is every question in `banks` or, with no banks, the shipped ones.
    The one name can also be a recipe: a shipped one, a file or a run's folder.
    """
    if not 1 <= seeds <= MAX_SEEDS:
        raise QuizgenError(f"The number of seeds must be from 1 to {MAX_SEEDS:,}, not {seeds}.")
    bank = Bank(banks)
    if recipe := _named_recipe(bank, names):
        banks = [*recipe.bank, *banks]
        bank = Bank(banks)
        recipe = choose(recipe.changed(seed=recipe.seed or "1"), bank)
        names = [pick.id for pick in recipe.picks]
    ids = _named_ids(bank, names) if names else _own_ids(bank) if banks else bank.ids()
    _refuse_unreadable(bank, ids)
    task = partial(audit_question, tuple(banks), [str(n + 1) for n in range(seeds)])
    audits = tuple(run_all(task, ids, jobs=jobs, progress=progress))
    if recipe is None or any(audit.faults for audit in audits):
        return Checked(audits, seeds, tuple(banks))
    return Checked(audits, seeds, tuple(banks), find_same_answers(plan_of(recipe, bank)))


def _named_recipe(bank: Bank, names: Sequence[str]) -> Recipe | None:
    """Return the recipe that is named, if any. A topic or a question of that name comes first."""

    def is_recipe(name: str) -> bool:
        path = Path(name)
        if str(path) in bank.topics or f"{path.parent.name}/{path.stem}" in bank.ids():
            return False
        return name in shipped_recipes() or any(map(os.path.isfile, (path, path / "sheet.toml")))

    recipes = list(filter(is_recipe, names))
    if recipes and len(names) > 1:
        raise QuizgenError(f'"{recipes[0]}" is a recipe. Check it alone, with no other name.')
    return read_recipe(recipes[0]) if recipes else None


def _named_ids(bank: Bank, names: Iterable[str]) -> list[str]:
    ids = []
    for name in names:
        topic = name.strip().rstrip("/\\")
        is_topic = topic.lower() in map(str.lower, bank.topics)
        ids += bank.ids([topic]) if is_topic else [_find(bank, name)]
    return list(dict.fromkeys(ids))


def _find(bank: Bank, name: str) -> str:
    """Return the id of a question. A name that is nearly a shipped recipe's gets that offered."""
    is_question = "/" in name or any(id.endswith(f"/{name}") for id in bank.ids())
    if not is_question and (near := did_you_mean(name, shipped_recipes())):
        raise QuizgenError(
            f'There is no question or recipe "{name}".{near}',
            code="unknown-question",
            hint='"quizgen list" shows the questions.',
        )
    return bank.find(name)


def _own_ids(bank: Bank) -> list[str]:
    if ids := [id for id in bank.ids() if id in bank.own_files]:
        return ids
    raise QuizgenError(
        f'There is no question in "{bank.folders[1]}". A question is a .toml file in a folder '
        "named for its topic.",
        code="empty-bank",
        hint='"quizgen new" writes one.',
    )


def _refuse_unreadable(bank: Bank, ids: Iterable[str]) -> None:
    """Name every file that cannot be read, so that one round of edits can mend them all."""
    errors = []
    for id in ids:
        try:
            bank.question(id)
        except QuizgenError as error:
            errors.append(str(error))
    if errors:
        raise QuizgenError("\n".join(dict.fromkeys(errors)))


def audit_question(banks: Sequence[Path | str], seeds: Sequence[str], id: str) -> Audit:
    bank = Bank(banks)
    question = bank.question(id)
    mistakes = {name: bank.mistakes[name] for name in question.mistake_ids}
    result = audit(question, seeds, mistakes, Proofreader())
    for finding in faults_in_teaching({question.topic: bank.topics[question.topic]}, mistakes):
        result.faults.append(Fault(finding.kind, finding.message, "1", max(1, result.draws)))
    for complaint in Source(question.file, question.text).tex_in_double_quotes():
        result.faults.append(Fault("render", complaint, "1", max(1, result.draws)))
    return result
