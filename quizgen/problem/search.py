"""Looking for numbers that teach. The search uses NumPy alone."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import combinations, repeat
from typing import NamedTuple

import numpy as np

from quizgen.bank.question import PartSpec, Question
from quizgen.errors import QuizgenError, as_message
from quizgen.formula.arithmetic import Value, every, is_truth
from quizgen.formula.floats import FLOATS
from quizgen.formula.limits import Clock, OutOfTime
from quizgen.formula.sampler import key_of
from quizgen.formula.syntax import Formula, about
from quizgen.formula.working import Working
from quizgen.problem.answers import answer_of, as_asked, as_data, differ, holds
from quizgen.problem.findings import FaultKind, Unsound
from quizgen.problem.tolerance import is_too_wide, tolerances

MAX_TRIES = 2000
MAX_TRIES_TO_IMPROVE = 300  # once a draw is found that would do, with a warning

Slips = dict[str, list[Value]]  # for each listed mistake, its answer to each part


class Harm(IntEnum):
    WIDE = 1  # always just a warning
    REPEAT = 2  # likewise
    HIDES = 3  # a warning where the teacher chose the numbers, and otherwise a rejection
    REQUIRE = 4  # likewise
    BROKEN = 5  # always a rejection


class Flaw(NamedTuple):
    harm: Harm
    text: str
    kind: FaultKind = "draw"


@dataclass(frozen=True)
class Draw:
    working: Working  # in floats
    tries: int
    variant: str  # the same for two draws just when the student is told the same
    tolerances: list[float]  # for each part
    slips: Slips
    flaws: list[Flaw]


def search(
    question: Question, key: str, fixed: Mapping[str, Formula], avoid: Collection[str]
) -> Draw:
    """The first draw without a flaw or, failing that, the one whose flaws do least harm.

    The clock can end the search with an error, but never settles which draw is kept.
    """
    allowed = Harm.REQUIRE if fixed else Harm.REPEAT
    chances = [name for name in (*question.chances, *question.variables) if name not in fixed]
    clock = Clock()
    rejections: Counter[Flaw] = Counter()
    seen: dict[Hashable, Flaw | None] = {}  # what ruled each draw out, if anything
    best: Draw | None = None
    for tries in range(1, MAX_TRIES + 1 if chances else 2):
        working = Working(question.formulas, FLOATS, key_of(key, tries), clock).replace(fixed)
        try:
            drawn = tuple((working[name].shape, working[name].tobytes()) for name in chances)
            if drawn in seen:
                verdict: Draw | Flaw | None = seen[drawn]
            elif fixed and best and _harm(_unmet(question, working)) >= _harm(best.flaws):
                verdict = None  # it cannot be better, and the rest of the judging is slow
            else:
                verdict = _judge(question, working, tries, avoid, allowed)
        except OutOfTime as error:
            if not best:
                raise
            why = max(best.flaws).text
            raise OutOfTime(f"{error} The time went on {tries:,} tries, because {why}.") from None
        seen[drawn] = verdict if isinstance(verdict, Flaw) else None
        if isinstance(verdict, Flaw):
            rejections[verdict] += 1
        elif verdict and not verdict.flaws:
            return verdict
        elif verdict and (best is None or _harm(verdict.flaws) < _harm(best.flaws)):
            best = verdict
        if best and tries >= best.tries + MAX_TRIES_TO_IMPROVE:
            break
        if not best and clock.spent() > 0.5:  # in time to say what rejects the draws
            break
    if best:
        return best
    (_, text, _), count = rejections.most_common(1)[0]
    kinds = (flaw.kind for flaw, _ in rejections.most_common(3))
    kind: FaultKind = next((kind for kind in kinds if kind != "draw"), "draw")
    if tries == 1:
        raise Unsound(f"{text}.", kind)
    # A common, harmless condition can outnumber the one that no draw gets past.
    others = "".join(f" In {n:,} more, {why.text}." for why, n in rejections.most_common(3)[1:])
    raise Unsound(
        f"No draw was found in {tries:,} tries. In {count:,} of them, {as_message(text).what}. "
        f"Loosen that condition, or change the givens so that they can meet it.{others}",
        kind,
        as_message(text).where,
    )


def variant_of(given: Mapping[str, object]) -> str:
    """A fingerprint of the visible givens, as `Problem.given` holds them."""
    return key_of(*(f"{name}={_rounded(value)}" for name, value in given.items()))


def is_wrong(part: PartSpec, working: Working, answer: Value, key: Value, margin: float) -> bool:
    """Whether `answer` is more than `margin` from the `key`, or fails the part's `accept`."""
    if part.accept and answer.shape == key.shape:
        return not holds(part.accept, working.replace({part.answer: as_asked(part, answer)}))
    return differ(part, key, answer, margin)


def _rounded(value: object) -> object:
    if isinstance(value, list):
        return [*map(_rounded, value)]
    return _digits(value) if isinstance(value, int | float) else value


@lru_cache(maxsize=1024)
def _digits(x: float) -> str:
    return f"{round(x, 8) + 0.0:.15g}"


def _harm(flaws: Iterable[Flaw]) -> list[Harm]:
    return sorted((flaw.harm for flaw in flaws), reverse=True)


def _unmet(question: Question, working: Working) -> Iterator[Flaw]:
    for formula in question.require:
        if not holds(formula, working):
            yield Flaw(Harm.REQUIRE, about(formula.where, f"is not met: {formula.text}"))


def _judge(
    question: Question, working: Working, tries: int, avoid: Collection[str], allowed: Harm
) -> Draw | Flaw:
    """The draw with its flaws, or the first flaw that rules it out."""
    flaws = []
    for flaw in _unmet(question, working):
        if flaw.harm > allowed:
            return flaw
        flaws.append(flaw)
    _refuse_nan(question, working)
    keys = [answer_of(part, question, working) for part in question.parts]
    margins = tolerances(question, working)
    slips = _slips(question, working, own_numbers=allowed >= Harm.REQUIRE)
    flaws += _flaws_of_parts(question, working, keys, margins)
    flaws += _flaws_of_mistakes(question, working, keys, margins, slips)

    variant = variant_of({name: as_data(working[name]) for name in question.visible})
    if question.chances and variant in avoid:
        flaws.append(Flaw(Harm.REPEAT, f"{question.called} has too few variants, so some repeat"))
    for flaw in flaws:
        if flaw.harm > allowed:
            return flaw
    return Draw(working, tries, variant, margins, slips, flaws)


def _slips(question: Question, working: Working, *, own_numbers: bool) -> Slips:
    """The answers under each mistake. A teacher's own sizes may make one impossible to make."""
    slips = {}
    for name, changes in question.mistakes.items():
        slip = working.replace(changes)
        try:
            slips[name] = [answer_of(part, question, slip) for part in question.parts]
        except OutOfTime:
            raise
        except QuizgenError as error:
            if not own_numbers:
                raise error.adding(f'This happens under mistake "{name}".') from None
    return slips


def _refuse_nan(question: Question, working: Working) -> None:
    for name, formula in question.formulas.items():
        if (x := working[name]).dtype == np.float64 and not every(~np.isnan(x)):
            raise formula.error(
                "is not a number. Look for a division by 0, the log or root of a negative number, "
                'a row that is all -inf or a value beyond 1e308, and rule it out with "require"'
            )


def _flaws_of_parts(
    question: Question, working: Working, keys: list[Value], margins: list[float]
) -> Iterator[Flaw]:
    for index, (part, key, margin) in enumerate(zip(question.parts, keys, margins, strict=True)):
        name = f"part {index + 1} of {question.file}"
        if part.options and (not key.any() or (part.select == "one" and key.sum() > 1)):
            yield Flaw(Harm.BROKEN, f"{name} has {key.sum()} right options", "options")
        elif part.accept and is_wrong(part, working, key, key, margin):
            yield Flaw(Harm.BROKEN, f'the answer to {name} fails its own "accept"')
        elif np.isinf(margin):
            yield Flaw(Harm.BROKEN, f"honest rounding leaves {name} without an answer", "tolerance")
        elif not (is_truth(key) or part.accept) and is_too_wide(margin, key):
            text = f"{name} needs a tolerance above 5% of its answer; ask for more decimals"
            yield Flaw(Harm.WIDE, text, "tolerance")


def _flaws_of_mistakes(
    question: Question, working: Working, keys: list[Value], margins: list[float], slips: Slips
) -> Iterator[Flaw]:
    parts, wide = question.parts, [2 * margin for margin in margins]
    for name, wrong in slips.items():
        if not any(map(is_wrong, parts, repeat(working), wrong, keys, wide)):
            text = f'mistake "{name}" of {question.file} gives the right answers'
            yield Flaw(Harm.HIDES, text, "mistake")
    for a, b in combinations(slips, 2):
        if not any(map(differ, parts, slips[a], slips[b], wide)):
            text = f'mistakes "{a}" and "{b}" of {question.file} give the same answers'
            yield Flaw(Harm.HIDES, text, "mistake")
