"""Changing what a part is worth, so that its marking guide still adds up."""

from collections.abc import Sequence
from fractions import Fraction

from quizgen.errors import counted
from quizgen.problem.model import CreditStep, Part, Unscaled


def with_points(part: Part, points: float) -> Part:
    """`part`, worth `points`. This may be done again and again."""
    if points == part.points:
        return part
    changes: dict[str, object] = {"points": points}
    if part.credit_steps:
        changes["credit"] = guide(part.credit_steps, points)
    elif part.credit:
        first = part.unscaled or Unscaled(credit=part.credit, points=part.points)
        changes |= {"unscaled": first, "credit": first.credit + _scale(first.points, points)}
    return part.model_copy(update=changes)


def guide(steps: Sequence[CreditStep], points: float) -> str:
    """A Markdown list that says what each step earns."""
    return "\n".join(
        f"- **{counted(earned, 'point')}:** " + step.text.replace("\n", "\n  ")
        for step, earned in zip(steps, shared(points, [step.share for step in steps]), strict=True)
    )


def shared(total: float, weights: Sequence[float]) -> list[float]:
    """`total` in proportion to `weights`, in the coarsest steps that keep the shares fair."""
    fair = [total * weight / sum(weights) for weight in weights]
    for step in (1, 0.5, 0.25, 0.1, 0.01):
        shares = [step * int(share / step + 1e-9) for share in fair]
        while total - sum(shares) > step - 1e-9:
            shares[max(range(len(fair)), key=lambda i: fair[i] - shares[i])] += step
        if abs(total - sum(shares)) < 1e-9 and all(
            abs(share - due) <= 0.3 * due for share, due in zip(shares, fair, strict=True)
        ):
            fair = shares
            break
    return [round(share) if share == round(share) else round(share, 6) for share in fair]


def _scale(written_for: float, points: float) -> str:
    if points == written_for:
        return ""
    factor = Fraction(points / written_for).limit_denominator(1000)
    return (
        f"\n\nThis guide is written for {counted(written_for, 'point')}, and the part is worth "
        f"{points:g} here. Multiply the points in the guide by {factor}."
    )
