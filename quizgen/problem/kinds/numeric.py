"""A number or a matrix, also as a mask of 1s and 0s or as a list of sizes."""

from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Floats, Value, described, every, is_truth, same
from quizgen.problem import answers
from quizgen.problem.figures import side_labels
from quizgen.problem.kinds.shapes import Boxes, Final, Precision, Sign
from quizgen.problem.model import Part, Wrong, cells, shown_cells
from quizgen.problem.search import is_wrong
from quizgen.problem.solved import Solved

MAX_GRID = 40  # rows or columns of an answer
MAX_ANSWER = 1e50  # a larger one has more digits than SymPy is asked to keep
NARROW_BOX = 6  # characters that can be written in a box of the usual width

_floats = lru_cache(maxsize=64)(answers.numbers_in)  # each wrong answer is compared with the others


def build(spec: PartSpec, index: int, solved: Solved) -> dict[str, Any]:
    from quizgen.problem import display  # SymPy is slow to import

    tolerance = solved.draw.tolerances[index]
    floats = solved.draw.working
    near = floats[spec.answer]
    value = solved.exact.m.numeric(solved.exact[spec.answer])
    exact = answers.is_exact(spec, near)
    _check_printable(spec, near.astype(float), solved.question)
    printed, rounded = display.key_as_typed(spec, value, exact, solved.question)
    wrong = [
        Wrong(
            mistake=mistake,
            answer=answers.as_data(slip.astype(float)),
            printed=answers.printed_floats(spec, slip, exact),
        )
        for mistake, slip in solved.slips(index).items()
        if slip is not near
        and slip.shape == near.shape
        and every(~np.isnan(slip))
        and is_wrong(spec, floats, slip, near, tolerance)
    ]
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    if near.ndim and (spec.labels or spec.columns or is_truth(near)):
        rows, columns = side_labels(spec.labels, spec.columns, np.atleast_2d(near).shape, floats)
    return {
        "kind": "matrix" if near.ndim else "number",
        "form": "mask" if is_truth(near) else "shape" if spec.shape else "plain",
        "symbol": spec.symbol,
        "unit": spec.unit,
        "decimals": None if exact or spec.digits else spec.decimals,
        "digits": spec.digits,
        "row_labels": rows if near.ndim == 2 else (),
        "column_labels": columns,
        "answer": answers.as_data(solved.exact.m.floats(value)),
        "printed": printed,
        "tolerance": tolerance,
        "rounded": rounded,
        "exact_form": display.short_exact_form(value) if rounded else "",
        "wrong": wrong,
        "step": spec.answer,
        "accept": spec.accept is not None,
        "expressions": spec.expressions,
    }


def _check_printable(spec: PartSpec, answer: Value, question: Question) -> None:
    step = question.steps[spec.answer]
    if spec.shape and not (answer.ndim < 2 and are_sizes(answer)):
        raise step.error('is asked for as a shape, so it must list whole sizes, as in "[2, 8, 64]"')
    if max(answer.shape, default=0) > MAX_GRID:
        raise step.error(f"is {described(answer)}; an answer may have {MAX_GRID} rows and columns")
    if np.abs(answer[np.isfinite(answer)]).max(initial=0) > MAX_ANSWER:
        raise step.error(
            f"is an answer above the limit of {MAX_ANSWER:g}. Ask for it in a larger unit"
        )


def are_sizes(x: Floats) -> bool:
    """Whether all are whole numbers from 1 up."""
    return every(np.isfinite(x) & same(x, np.maximum(1, np.rint(x))))


def room(part: Part) -> Boxes:
    rows = cells(part.printed)
    # Signs do not count, so that the width does not tell whether an entry is negative.
    long = any(len(cell.lstrip("-")) >= NARROW_BOX for row in rows for cell in row)
    wide = part.kind == "number" or (part.decimals or 0) > 2 or long
    return Boxes(
        rows=len(rows),
        columns=len(rows[0]),
        precision=_precision(part),
        places=part.digits or part.decimals or 0,
        width="wide" if wide else "narrow",
        bracketed=part.kind == "matrix" and part.form != "shape",
        between="×" if part.form == "shape" else "",
        symbol=part.symbol,
        unit=part.unit,
        row_labels=part.row_labels,
        column_labels=part.column_labels,
    )


def _precision(part: Part) -> Precision:
    if part.form != "plain":
        return "bits" if part.form == "mask" else "sizes"
    if part.digits is not None:
        return "digits"
    if part.accept:
        return "any"
    if part.decimals is None:
        return "exact" if part.expressions else "worked out"
    return "decimals"


def final(part: Part) -> Final:
    rows = shown_cells(part.printed)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    text = "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)
    return Final(
        tex=tex(part, part.printed),
        text=" × ".join(rows[0]) if part.form == "shape" else f"{text} {part.unit}".rstrip(),
        cells=tuple(map(tuple, rows)),
        accepts=_accepts(part),
    )


def tex(part: Part, printed: str) -> str:
    """The key, or another answer of its shape."""
    rows = cells(printed.replace("inf", r"\infty"))
    if part.form == "shape":
        return r" \times ".join(rows[0])
    if part.kind == "number":
        return answers.grouped(rows[0][0])
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{bmatrix}}{body}\end{{bmatrix}}"


def _accepts(part: Part) -> str:
    if part.accept:
        return "one of many right answers"
    if not part.tolerance:
        return "exact"
    widths = part.tolerances or ((part.tolerance,),)
    if part.tolerances and part.digits:
        places = answers.places_for(part.digits, answers.numbers_in(part.printed))
        if len(units := np.unique(np.round(widths * 10.0**places, 6))) == 1:
            return f"accept ±{units[0]:g} in the last digit of each entry"
    rows = (" ".join(f"±{Decimal(f'{width:.12g}'):f}" for width in row) for row in widths)
    return f"accept {'; '.join(rows)}"


def sign(part: Part, wrong: Wrong) -> Sign:
    """Of a matrix, a row that tells this wrong answer from the key and from other mistakes."""
    shown = shown_cells(wrong.printed)
    if part.form == "shape":
        return Sign((" × ".join(shown[0]),))
    if part.kind == "number":
        return Sign((answers.grouped(shown[0][0]).replace(r"\,", "\N{NARROW NO-BREAK SPACE}"),))
    right, written = _floats(part.printed), _floats(wrong.printed)
    if len(right) == len(written) == 1:
        return Sign(tuple(shown[0]))
    if len(right) != len(written):
        return Sign(tuple(shown[0]), f"{len(written)} × {len(written[0])}, row 1")
    tolerance = part.tolerance * (1 + 1e-9)
    gaps = list(map(answers.distance, right, written))
    beyond = [index for index, gap in enumerate(gaps) if gap > tolerance]
    others = [_floats(other.printed) for other in part.wrong if other is not wrong]

    def shared(index: int) -> int:
        alike = (rows[index] for rows in others if len(rows) == len(written))
        return sum(answers.distance(row, written[index]) <= 2 * tolerance for row in alike)

    index = beyond[0] if beyond else gaps.index(max(gaps))
    if beyond and shared(index):
        index = min(beyond, key=shared)
    name = f"“{part.row_labels[index]}”" if part.row_labels else index + 1
    return Sign(tuple(shown[index]), f"row {name}")
