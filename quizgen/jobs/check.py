"""Auditing questions over many seeds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from quizgen.bank.folders import Bank
from quizgen.bank.source import Source
from quizgen.errors import QuizgenError
from quizgen.printing.proofread import Proofreader, faults_in_teaching
from quizgen.problem.audit import Audit, Fault, audit
from quizgen.system.pool import Progress, run_all

SEEDS = 20
MAX_SEEDS = 100_000


@dataclass(frozen=True)
class Checked:
    """What `check` found."""

    audits: tuple[Audit, ...]  # one for each question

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
    """
    if not 1 <= seeds <= MAX_SEEDS:
        raise QuizgenError(f"The number of seeds must be from 1 to {MAX_SEEDS:,}, not {seeds}.")
    bank = Bank(banks)
    ids = _named(bank, names) if names else _own(bank) if banks else bank.ids()
    _refuse_unreadable(bank, ids)
    task = partial(_audit, tuple(banks), seeds)
    return Checked(tuple(run_all(task, ids, jobs=jobs, progress=progress)))


def _named(bank: Bank, names: Iterable[str]) -> list[str]:
    ids = []
    for name in names:
        topic = name.strip().rstrip("/\\")
        is_topic = topic.lower() in map(str.lower, bank.topics)
        ids += bank.ids([topic]) if is_topic else [bank.find(name)]
    return list(dict.fromkeys(ids))


def _own(bank: Bank) -> list[str]:
    folders = bank.folders[1:]
    files = {f"{path.parent.name}/{path.stem}" for f in folders for path in f.glob("*/*.*")}
    if ids := [id for id in bank.ids() if id in files]:
        return ids
    raise QuizgenError(
        f'There is no question in "{folders[0]}". A question is a .toml file in a folder named '
        "for its topic.",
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


def _audit(banks: Sequence[Path | str], seeds: int, id: str) -> Audit:
    bank = Bank(banks)
    question = bank.question(id)
    mistakes = {name: bank.mistakes[name] for name in question.mistake_ids}
    result = audit(question, [str(n + 1) for n in range(seeds)], mistakes, Proofreader())
    for finding in faults_in_teaching({question.topic: bank.topics[question.topic]}, mistakes):
        result.faults.append(Fault(finding.kind, finding.message, "1", max(1, result.draws)))
    for complaint in Source(question.file, question.text).tex_in_double_quotes():
        result.faults.append(Fault("render", complaint, "1", max(1, result.draws)))
    return result
