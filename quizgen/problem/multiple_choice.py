"""Parts with answer boxes as choices. The wrong options are mistakes and near misses."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache
from string import ascii_uppercase

import numpy as np

from quizgen.bank.notes import Mistake
from quizgen.bank.question import PartSpec, Question
from quizgen.formula.arithmetic import Floats
from quizgen.formula.floats import FLOATS
from quizgen.formula.limits import if_workable
from quizgen.formula.sampler import Sampler
from quizgen.formula.working import Working
from quizgen.problem.answers import as_fraction, distance, holds, joined, numbers_in, printed_floats
from quizgen.problem.balance import Candidate, choose
from quizgen.problem.draw import DrawKey, resume
from quizgen.problem.expressions import expression_options
from quizgen.problem.fill import escaped
from quizgen.problem.kinds.numeric import are_sizes, tex
from quizgen.problem.model import Option, Part, Problem, Wrong, cells

_OPEN_END = re.compile(r"(=|\\approx|≈)\s*\$\$\.?$")

REDRAWS = 16
NUDGES = 60
MOST = 21  # candidates for a part
MOST_REDRAWN, MOST_SLIPPED = 7, 4  # of them

# How much each source of a wrong option is favoured.
MISTAKE, REDRAWN, NUDGED, LAST_RESORT = 30, 1, 0.2, 1e-6


def as_multiple_choice(
    question: Question, problem: Problem, key: DrawKey, mistakes: Mapping[str, Mistake]
) -> Problem:
    """The same problem, with options in place of answer boxes.

    A part with many right answers (`accept`) stays as it is, as do the other kinds.
    """
    words = (key.seed, key.version, question.id, key.repeat, key.reroll, "multiple choice")
    others = cache(lambda: _neighbours(question, problem, Sampler(*words)))
    parts = list(problem.parts)
    for index, part in enumerate(problem.parts):
        sampler = Sampler(*words, index)
        if part.variables:
            right, *chosen = expression_options(question, problem, part, sampler)
        elif part.step and not part.accept:
            right, *wrong = _candidates(question, index, part, others(), sampler)
            # An honest answer lies within one tolerance of the key, so no other option is as near.
            chosen = choose(right, wrong, 2 * part.tolerance, sampler)
        else:
            continue
        if chosen:
            parts[index] = _choice(part, right, sampler.shuffled([right, *chosen]), mistakes)
    return problem.model_copy(update={"parts": tuple(parts)})


def _choice(
    part: Part, right: Candidate, order: list[Candidate], mistakes: Mapping[str, Mistake]
) -> Part:
    lettered = dict(zip(ascii_uppercase, order, strict=False))
    answer = next(letter for letter, option in lettered.items() if option is right)
    unit = f" {escaped(part.unit)}" if part.unit else ""
    return Part(
        label=part.label,
        kind="choice",
        points=part.points,
        ask=part.ask + _legend(part),
        symbol=part.symbol,
        room=part.room,
        options=tuple(
            Option(
                letter=letter,
                text=f"${option.tex or tex(part, option.printed)}${unit}",
                why=_why(option, option is right, mistakes),
            )
            for letter, option in lettered.items()
        ),
        answer=[answer],
        printed=answer,
        wrong=tuple(
            Wrong(mistake=mistake, answer=[letter], printed=letter)
            for letter, option in lettered.items()
            for mistake in option.mistakes
        ),
        hint=part.hint,
        solution=_finished(part, right.tex or tex(part, part.printed)),
    )


def _why(option: Candidate, right: bool, mistakes: Mapping[str, Mistake]) -> str:
    if right:
        return "The working gives this."
    if option.mistakes:
        return f"Whoever chose this probably {mistakes[option.mistakes[0]].did}"
    return "No known mistake gives this; it only looks like an answer."


def _legend(part: Part) -> str:
    """What the labels of the answer boxes would have said, unless they only count."""
    return "".join(
        f"\n\n{side}, in order: {', '.join(map(escaped, labels))}."
        for side, labels in (("Rows", part.row_labels), ("Columns", part.column_labels))
        if labels != tuple(str(n + 1) for n in range(len(labels)))
    )


def _finished(part: Part, answer: str) -> str:
    """A solution that breaks off at "=" for the answer box gets its answer."""
    relation = r"\approx" if part.rounded else "="
    return _OPEN_END.sub(
        lambda end: f"{relation if end[1] == '=' else end[1]} {answer}$$",
        part.solution,
    )


def _neighbours(question: Question, problem: Problem, sampler: Sampler) -> list[Working]:
    """The working with one given, or all of them, drawn afresh. Those that meet `require` lead."""
    own, chances = resume(question, problem), question.chances
    fitting: list[Working] = []
    unfitting: list[Working] = []
    for turn in range(REDRAWS if chances else 0):
        fresh = chances if turn % 2 else [chances[sampler.below(len(chances))]]
        kept = {name: own[name] for name in chances if name not in fresh}
        other = Working(question.formulas, FLOATS, sampler.bytes().hex(), own.clock).replace(kept)
        with if_workable():  # the fresh given may not go with the kept ones
            fits = all(holds(formula, other) for formula in question.require)
            (fitting if fits else unfitting).append(other)
    return fitting + unfitting


def _candidates(
    question: Question, index: int, part: Part, others: list[Working], sampler: Sampler
) -> list[Candidate]:
    """The key, its mistakes' answers, right and wrong answers to other numbers, and nudged ones."""
    spec, key = question.parts[index], numbers_in(part.printed)
    found = [Candidate(part.printed, key, 1)]

    def offer(values: Floats, favour: float, mistakes: tuple[str, ...] = ()) -> None:
        printed = _printed(spec, part, values)
        if printed and all(c.printed != printed for c in found):
            written = numbers_in(printed)
            rivals = [found[0], *(c for c in found if c.mistakes)]
            if all(distance(written, c.values) > 2 * part.tolerance * (1 + 1e-6) for c in rivals):
                found.append(Candidate(printed, written, favour, mistakes))

    def offer_answers(workings: Iterable[Working], most: int) -> None:
        enough = len(found) + most
        for working in workings:
            with if_workable():  # the fresh numbers may not suit the steps
                offer(np.atleast_2d(working[part.step]).astype(float), REDRAWN)
            if len(found) == enough:
                return

    for wrong in part.wrong:
        alike = tuple(other.mistake for other in part.wrong if other.printed == wrong.printed)
        offer(np.atleast_2d(np.array(wrong.answer, dtype=float)), MISTAKE, alike)
    slips = [c for c in found if c.mistakes]
    offer_answers(others, MOST_REDRAWN)
    true = [c.values for c in found if not c.mistakes]
    # A mistake's answer may lie far from the key. These keep it company, so it is not the odd one.
    changes = [question.mistakes[slip.mistakes[0]] for slip in slips]
    offer_answers((w.replace(change) for w in others[:4] for change in changes), MOST_SLIPPED)
    starts = [key, *(slip.values for slip in slips), true[-1]]
    for turn in range(NUDGES):
        if len(found) >= MOST:
            break
        start = starts[turn % len(starts)]
        values = _nudged(part, start, sampler)
        if _in_range(values, [start, *true]):
            offer(values, NUDGED)
        elif turn > NUDGES / 2 and len(found) < 4:
            offer(values, LAST_RESORT)
    return found


def _printed(spec: PartSpec, part: Part, values: Floats) -> str:
    """`values` in the style of the key; nothing if they cannot be written so."""
    rows = cells(part.printed)
    if values.shape != (len(rows), len(rows[0])) or np.isnan(values).any():
        return ""
    if part.form == "shape" and not are_sizes(values):
        return ""
    if part.tolerance:
        return printed_floats(spec, values, exact=False)
    largest = max(999, _denominator(part))
    near = [x if math.isinf(x) else as_fraction(x, largest) for x in values.ravel().tolist()]
    return "" if None in near else joined([*map(str, near)], values.shape)


def _denominator(part: Part) -> int:
    entries = part.printed.replace(";", " ").split()
    return math.lcm(*(int(x.partition("/")[2] or 1) for x in entries))


def _nudged(part: Part, start: Floats, sampler: Sampler) -> Floats:
    """`start` with a slip in it. Rows that add up to 1 still do."""
    values = start.copy()
    row = values[sampler.below(len(values))]
    i, j = (sampler.shuffled(range(len(row))) * 2)[:2]
    way = sampler.below(4)
    if part.form == "mask":
        row[i] = 1 - row[i]
    elif way == 0 and i != j:
        row[[i, j]] = row[[j, i]]
    elif way == 1 and len(values) > 1:
        values = values[sampler.shuffled(range(len(values)))]
    elif i != j and abs(row.sum() - 1) <= len(row) * part.tolerance + 1e-9:
        row[[i, j]] += np.array([1, -1]) * _step(part, max(row[i], row[j]), sampler)
    elif not part.tolerance and abs(row[i]) > (12 if way < 3 else 100):  # 4096 - 23 looks odd
        factor = (2, 4, 1 / 2, 1 / 4, 3, 3 / 2, 3 / 4)[sampler.below(7)]
        row[i] = np.rint(row[i] * factor * _denominator(part)) / _denominator(part)
    else:
        row[i] += _step(part, row[i], sampler)
    return values


def _step(part: Part, size: float, sampler: Sampler) -> float:
    """Up or down by up to about half of `size`, and far enough to count."""
    least = 3 * part.tolerance or 1 / _denominator(part)
    most = max(4, int(abs(size) / 2 / least) if math.isfinite(size) else 0)
    return least * (1 + sampler.below(most)) * (-1, 1)[sampler.below(2)]


def _in_range(values: Floats, natural: list[Floats]) -> bool:
    """No weight above 1 and no count below 0, where the answers that arise have none."""
    low, high = np.min(natural), np.max(natural)
    below = values.min() < 0 <= low or values.min() <= 0 < low
    return bool(low == high == 0) or not (below or high <= 1 < values.max())
