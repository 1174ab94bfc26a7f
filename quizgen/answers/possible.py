"""Whether an answer could be true at all. Follow-through pays nothing for −304 pairs.

A limit counts only if the part asks for a quantity that has it, such as a count or a probability,
and the key keeps to it with other numbers too. So no question has to state its limits.
"""

import math
import re
from functools import lru_cache

import numpy as np

from quizgen.answers.reading import Reading, unit_of
from quizgen.answers.reworking import stored_question
from quizgen.bank.question import Question
from quizgen.formula.arithmetic import Floats
from quizgen.formula.floats import FLOATS
from quizgen.formula.limits import if_workable
from quizgen.formula.working import Working
from quizgen.problem.model import Part

DRAWS = 40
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
        values = [number.near for row in reading.cells for number in row]
    values = [value for value in values if value != math.inf]  # which stands for an empty box
    slack = part.tolerance
    below, above = min(values, default=0) < -slack, max(values, default=0) > 1 + slack
    if not part.step or not (below or above):
        return True
    is_share = bool(SHARE.search(part.ask))
    is_size = is_share or part.form == "shape" or bool(unit_of(part) or SIZE.search(part.ask))
    if not ((below and is_size) or (above and is_share)):
        return True
    keys = _keys_with_other_numbers(question.id, question.text, part.step)
    if not keys.size or keys.min() < 0:
        return True
    return not below and bool(keys.max() > 1 + 1e-9)


@lru_cache(maxsize=512)
def _keys_with_other_numbers(id: str, text: str, step: str) -> Floats:
    """All entries of a step's value over many draws, of the question whose file has this text."""
    question = stored_question(id, text)
    entries: list[float] = []
    for draw in range(DRAWS):
        with if_workable():
            entries += Working(question.formulas, FLOATS, str(draw))[step].astype(float).flat
    return np.array([entry for entry in entries if not math.isnan(entry)])
