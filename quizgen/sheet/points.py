"""Sharing a question's or a sheet's points between its parts."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from string import ascii_lowercase

from quizgen.bank.question import Question
from quizgen.errors import QuizgenError, counted
from quizgen.problem.points import shared
from quizgen.sheet.parts import as_picked
from quizgen.sheet.recipe import Pick

PartPoints = tuple[tuple[float, ...], ...]  # for each question, its parts' points


def points_of(picks: Sequence[tuple[Pick, Question]], total: float | None) -> PartPoints:
    """Return each part's points. They keep their proportions, and add up to any `total`."""
    own = [[part.points for part in as_picked(*each).parts] for each in picks]
    points = [
        weights if pick.points is None else shared(pick.points, weights)
        for (pick, _), weights in zip(picks, own, strict=True)
    ]
    if total is None:
        return tuple(map(tuple, points))
    shares = iter(_of_a_sheet(total, [*chain(*points)]))
    return tuple(tuple(islice(shares, len(weights))) for weights in own)


def changed_points(picks: Sequence[tuple[Pick, Question]], points: PartPoints) -> Iterator[str]:
    """Yield a sentence for each question whose points are not its own."""
    for number, (each, shares) in enumerate(zip(picks, points, strict=True), 1):
        if shares != tuple(part.points for part in as_picked(*each).parts):
            parts = " + ".join(
                f"({x}) {s:g}" for x, s in zip(ascii_lowercase, shares, strict=False)
            )
            total = f"Question {number} has {counted(sum(shares), 'point')}"
            yield f"{total}: {parts}." if len(shares) > 1 else f"{total}."


def _of_a_sheet(total: float, weights: list[float]) -> list[float]:
    """Share `total` in whole points where that is fair, or else in halves. No part gets 0."""
    if total % 0.5:
        raise QuizgenError(f"A sheet's points come in wholes and halves, so not {total:g}.")
    if total < len(weights) / 2:
        raise QuizgenError(
            f"This sheet has {len(weights)} parts, and each needs half a point, so it cannot add "
            f"up to {total:g}. Ask for {len(weights) / 2:g} points or more, or for fewer questions."
        )
    due = [total * weight / sum(weights) for weight in weights]
    fair = shared(total, weights)
    return fair if all(share % 0.5 == 0 for share in fair) else _in_halves(due)


def _in_halves(due: list[float]) -> list[float]:
    """Round shares to halves, each a half at least. Spare halves go where most is still due."""
    halves = [max(1, int(2 * share + 1e-9)) for share in due]

    def owed(index: int) -> float:
        return 2 * due[index] - halves[index]

    while (spare := round(2 * sum(due)) - sum(halves)) > 0:
        halves[max(range(len(due)), key=owed)] += 1
    for _ in range(-spare):
        halves[min((index for index, count in enumerate(halves) if count > 1), key=owed)] -= 1
    return [count / 2 if count % 2 else count // 2 for count in halves]
