"""Whether an answer could be true at all. Follow-through pays nothing for −304 pairs.

A limit counts only if the part asks for a quantity that has it, such as a count or a probability,
and the key keeps to it with other numbers too. So no question has to state its limits.
"""

import math
import re
from functools import lru_cache

from quizgen.answers.reading import Reading, unit_of
from quizgen.bank.files import parse_question
from quizgen.bank.question import Question
from quizgen.bank.source import Source
from quizgen.formula.arithmetic import Floats
from quizgen.formula.floats import FLOATS
from quizgen.formula.limits import Clock, if_workable
from quizgen.formula.working import Working
from quizgen.problem.answers import holds, numbers_in
from quizgen.problem.model import Part

DRAWS = 40  # fewer could keep to a limit by chance
TRIES = 1000
SHARE = re.compile(r"\b(weights?|probabilit(y|ies)|distribution|softmax)\b")
SIZE = re.compile(
    r"\b(variance|entropy|perplexity|length|distance|width|size|exponential|How (many|much|wide))\b"
)


def is_possible(reading: Reading, part: Part, question: Question) -> bool:
    """Whether no entry is below 0 for a size, or outside 0 to 1 for a weight or probability."""
    if reading.expression:
        # A formula may be meant for only some of the points, so only its best sign counts.
        values = [1.0 if any(x is not None and x >= 0 for x in reading.expression.values) else -1.0]
    else:
        values = [x for x in reading.floats.flat if x != math.inf]  # which stands for an empty box
    slack = part.tolerance
    below, above = min(values, default=0) < -slack, max(values, default=0) > 1 + slack
    is_share = bool(SHARE.search(part.ask))
    is_size = is_share or part.form == "shape" or bool(unit_of(part) or SIZE.search(part.ask))
    if not (part.step and ((below and is_size) or (above and is_share))):
        return True
    if not (keys := _keys_with_other_numbers(question.id, question.text, part.step)):
        return True
    if reading.cells:  # a teacher's own numbers may give a key that no draw does
        keys = [*keys, *map(float, numbers_in(part.printed).flat)]
    return min(keys) < 0 or (not below and max(keys) > 1 + 1e-9)


@lru_cache(maxsize=512)
def _keys_with_other_numbers(id: str, text: str, step: str) -> list[float]:
    """Return all entries of a step's value, over many draws that meet the question's `require`."""
    question, keys = parse_question(id, Source(id, text)), list[Floats]()
    clock = Clock()
    for draw in range(TRIES):
        working = Working(question.formulas, FLOATS, str(draw), clock)
        with if_workable():
            if all(holds(formula, working) for formula in question.require):
                keys.append(working[step].astype(float))
        if len(keys) == DRAWS:
            return [float(entry) for key in keys for entry in key.flat if not math.isnan(entry)]
    return []
