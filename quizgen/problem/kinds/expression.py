"""A formula in the question's variables, which is right in any equivalent form."""

import re
from typing import Any

from quizgen.bank.question import PartSpec
from quizgen.problem.kinds.shapes import Boxes, Final, Sign
from quizgen.problem.model import Part, Wrong
from quizgen.problem.solved import Solved


def build(spec: PartSpec, index: int, solved: Solved) -> dict[str, Any]:
    from quizgen.problem.expressions import right_and_wrong  # SymPy is slow to import

    key, wrong = right_and_wrong(spec, solved)
    return {
        "kind": "expression",
        "symbol": spec.symbol,
        "unit": spec.unit,
        "variables": solved.variables,
        "answer": key.values,
        "printed": key.printed,
        "exact_form": key.tex,
        "wrong": [
            Wrong(mistake=id, answer=list(x.values), printed=x.printed, tex=x.tex)
            for id, x in wrong.items()
        ],
        "step": spec.answer,
    }


def room(part: Part) -> Boxes:
    letters = tuple(variable.tex for variable in part.variables)
    return Boxes(
        1, 1, "expression", width="line", symbol=part.symbol, unit=part.unit, variables=letters
    )


def final(part: Part) -> Final:
    return Final(
        tex=part.exact_form,
        text=f"{_shown(part.printed)} {part.unit}".rstrip(),
        cells=((_shown(part.printed),),),
        accepts="or any equivalent form",
    )


def sign(part: Part, wrong: Wrong) -> Sign:
    return Sign((_shown(wrong.printed),), tex=wrong.tex)


def _shown(printed: str) -> str:
    """As near to print as plain text comes: "4 d² − n"."""
    raised = re.sub(r"\^([23])\b", lambda power: "²³"[int(power[1]) - 2], printed)
    return re.sub(r"\*(?!\d)", " ", raised).replace("*", "·").replace("-", "−")
