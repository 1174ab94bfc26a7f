"""Changing how one part is marked, for everyone at once."""

from dataclasses import dataclass
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.grading.entries import EntrySource, Ruling, RulingAction
from quizgen.grading.marks import ClassMarks, MarkedPaper
from quizgen.grading.rulings import describe_ruling, make_rulings, same_part, standing_rulings
from quizgen.markbook.book import MarkBook
from quizgen.sheet.run import Run
from quizgen.system.garbage_collection import collecting_seldom


@dataclass(frozen=True)
class Effect:
    """One student's paper without the ruling, and with it."""

    before: MarkedPaper
    after: MarkedPaper


@dataclass(frozen=True)
class Regraded:
    rulings: tuple[str, ...]  # a sentence for each part
    effects: tuple[Effect, ...]  # for each student whose total changes or becomes complete
    marks: ClassMarks  # with the ruling
    written: bool  # not in a dry run, nor if the same ruling stands already
    warnings: tuple[str, ...] = ()


@collecting_seldom()
def regrade(
    run: str | Path,
    part: str,
    *,
    drop: bool = False,
    full: bool = False,
    accept: str | None = None,
    version: str | None = None,
    undo: bool = False,
    why: str = "",
    dry_run: bool = False,
    marker: str | None = None,
    out: str | Path | None = None,
) -> Regraded:
    """Drop `part`, give everyone `full` marks for it, `accept` more, or `undo` its last ruling.

    `accept` is a mistake's id, or an answer as it is typed on `version`. The ruling goes into the
    mark book, unless this is a `dry_run`, and the next `mark` shows it. For a read-only run, `out`
    is the folder that `mark` is given.
    """
    asked: dict[RulingAction, bool] = {"drop": drop, "full": full, "undo": undo}
    asked["accept"] = accept is not None
    actions = [action for action, on in asked.items() if on]
    if len(actions) != 1:
        raise QuizgenError("Choose one ruling.", hint="Give --drop, --full, --accept or --undo.")
    with MarkBook.open(run, "read" if dry_run else "write", marker=marker, out=out) as book:
        stored = book.run
        rulings = make_rulings(stored, str(part), actions[0], accept or "", version, why.strip())
        book.add_by_hand()
        if accept is not None and any(file.kind == "scores" for file in book.entries.files):
            raise QuizgenError(
                "The mark book has the class's scores but not their answers, so it cannot tell who "
                "gave this one. First mark the responses file once more."
            )
        before, held = book.marks(), standing_rulings(book.entries.rulings)
        if undo:
            rulings, said = _last_rulings_undone(stored, rulings, held, str(part))
        else:
            said = [describe_ruling(stored, ruling) for ruling in rulings]
            rulings = [ruling for ruling in rulings if not _already_stands(ruling, held)]
        book.add(EntrySource("ruling", marker=book.marker), rulings)
        after = book.marks() if rulings else before
    effects = [
        Effect(old, new)
        for old, new in zip(before.papers, after.papers, strict=True)
        if (old.score, old.out_of, old.waiting) != (new.score, new.out_of, new.waiting)
    ]
    written = bool(rulings) and not dry_run
    return Regraded(tuple(said), tuple(effects), after, written, tuple(book.warnings))


def _last_rulings_undone(
    run: Run, undos: list[Ruling], held: list[Ruling], part: str
) -> tuple[list[Ruling], list[str]]:
    """Return the `undos` that take back the latest ruling on `part`, and a sentence for each."""
    found = [ruling for ruling in held if any(same_part(ruling, undo) for undo in undos)]
    if not found:
        raise QuizgenError(f"There is no ruling on {part} to undo.")
    last = [ruling for ruling in found if ruling.source == found[-1].source]
    undos = [undo for undo in undos if any(same_part(undo, ruling) for ruling in last)]
    return undos, [f"No longer so: {describe_ruling(run, ruling)}" for ruling in last]


def _already_stands(ruling: Ruling, held: list[Ruling]) -> bool:
    """Whether the same ruling is in force, so that one given twice by accident needs one undo."""
    accepting = ruling.action == "accept"
    same = [r for r in held if same_part(r, ruling) and (r.action == "accept") == accepting]
    said = [(r.action, r.answer, r.code) for r in (same if accepting else same[-1:])]
    return (ruling.action, ruling.answer, ruling.code) in said
