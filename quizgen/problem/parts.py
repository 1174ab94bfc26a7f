"""One part of a problem, from its specification and a solved draw."""

from string import ascii_lowercase
from typing import Any

from quizgen.bank.question import PartSpec
from quizgen.problem.kinds import module_of
from quizgen.problem.model import CreditStep, Part
from quizgen.problem.points import guide
from quizgen.problem.solved import Solved


def build_part(index: int, solved: Solved) -> Part:
    spec = solved.question.parts[index]
    kind = module_of(spec.kind)
    return Part(
        label=ascii_lowercase[index],
        points=spec.points,
        room=spec.room,
        ask=solved.handout(spec.ask),
        hint=solved.handout(spec.hint),
        solution=solved.key(spec.solution),
        **_credit(spec, solved),
        **kind.build(spec, index, solved),
    )


def _credit(spec: PartSpec, solved: Solved) -> dict[str, Any]:
    texts = [solved.key(step.text) for step in spec.credit]
    if len(texts) < 2:
        return {"credit": "".join(texts)}
    whole = sum(step.share for step in spec.credit)
    steps = [
        CreditStep(text=text, share=step.share / whole)
        for text, step in zip(texts, spec.credit, strict=True)
    ]
    return {"credit": guide(steps, spec.points), "credit_steps": steps}
