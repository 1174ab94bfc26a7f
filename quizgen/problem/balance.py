"""Choosing wrong options so that nothing but the working points to the right one.

A guesser can rank the options: by size, by length, by how much each is like the rest. Every set of
candidates gives the key some place in each ranking. The sets are weighted, as near to their
favour as can be, so that the key is equally likely to take each place. Then one set is drawn.
"""

import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from quizgen.formula.arithmetic import Floats, Value
from quizgen.formula.sampler import Sampler

OPTIONS = 4
ROUNDS = 120
WITHOUT_MISTAKE = 0.01  # the favour of a set that shows no known mistake
RESTRAINT = 0.02  # keeps a ranking that cannot be evened out from crowding out the mistakes


@dataclass(frozen=True)
class Candidate:
    """The key, or a wrong answer that could be offered beside it."""

    printed: str  # in the form of `Part.printed`
    values: Floats
    favour: float
    mistakes: tuple[str, ...] = ()
    tex: str = ""  # of an expression


def choose(
    right: Candidate, wrong: list[Candidate], margin: float, sampler: Sampler
) -> list[Candidate]:
    """Three of `wrong`, or as many as there are, each more than `margin` from the others."""
    everyone = [right, *wrong]
    values = _finite(np.array([candidate.values for candidate in everyone]))
    gaps = np.abs(values[:, None] - values[None, :]).reshape(len(values), len(values), -1)
    apart = (gaps.max(-1) > margin * (1 + 1e-6)) | np.eye(len(values), dtype=bool)
    for count in range(min(OPTIONS - 1, len(wrong)), 0, -1):
        sets = np.array([(0, *rest) for rest in combinations(range(1, len(values)), count)])
        sets = sets[_pairs(apart, sets).all((1, 2))]
        if len(sets):
            favour = np.array([candidate.favour for candidate in everyone], float)[sets].prod(1)
            teaches = np.array([bool(candidate.mistakes) for candidate in everyone])[sets].any(1)
            favour *= np.where(teaches, 1, WITHOUT_MISTAKE)
            favour *= np.where(_alone_adds_up(values, margin, sets), 1e-12, 1)
            chances = _evened(_places(_rankings(everyone, values, gaps, sets)), favour, count + 1)
            drawn = np.searchsorted(chances.cumsum(), (sampler.below(10**6) + 0.5) / 10**6)
            return [everyone[index] for index in sets[drawn][1:]]
    return []


def _finite(values: Floats) -> Floats:
    """Infinities as numbers just beyond the rest, so that there are distances to them."""
    beyond = 2 * np.abs(values[np.isfinite(values)]).max(initial=0) + 1
    return np.asarray(values.clip(-beyond, beyond))


def _pairs(table: Value, sets: Value) -> Value:
    """For each set, the rows and columns of `table` that belong to its members."""
    return np.asarray(table.take(sets[:, :, None] * len(table) + sets[:, None, :]))


def _alone_adds_up(values: Floats, margin: float, sets: Value) -> Value:
    """The sets in which only the key has rows that add up to 1."""
    slack = min(0.03, values.shape[-1] * margin / 4) + 1e-9
    adds_up = (np.abs(values.sum(-1) - 1) <= slack).all(-1) & (values.shape[-1] > 1)
    return np.asarray(adds_up[0] & (adds_up[sets].sum(1) == 1))


def _rankings(everyone: list[Candidate], values: Floats, gaps: Floats, sets: Value) -> Floats:
    """Scores with the axes ranking, set and member."""
    distances = _pairs(gaps.sum(-1), sets)
    scores = [
        values[:, 0, 0][sets],
        np.abs(values).max((1, 2))[sets],
        np.array([len(candidate.printed) for candidate in everyone])[sets],
        np.array([len(re.findall("[1-9]", candidate.printed)) for candidate in everyone])[sets],
        distances.sum(-1),  # how far from the rest
        _pairs((gaps**2).sum(-1), sets).sum(-1),  # this ranks as the distance from their mean does
        np.sort(distances)[..., 1],  # how far from its nearest neighbour
        _pairs((gaps == 0).sum(-1), sets).sum(-1),  # how many cells it shares with the rest
    ]
    return np.array(scores, dtype=float)


def _places(scores: Floats) -> Floats:
    """For each set, the key's share of each place in each ranking. Those who tie share."""
    tied = np.abs(scores - scores[..., :1]) <= 1e-12 + 1e-9 * np.abs(scores[..., :1])
    below = ((scores < scores[..., :1]) & ~tied).sum(-1, keepdims=True)
    ties, place = tied.sum(-1, keepdims=True), np.arange(scores.shape[-1])
    return np.hstack(((below <= place) & (place < below + ties)) / ties)


def _evened(places: Floats, favour: Floats, options: int) -> Floats:
    """A chance for each set. Each round taxes the places that the key takes too often."""
    tax = np.zeros(places.shape[1])
    for _ in range(ROUNDS):
        chances = favour * np.exp(places @ -tax)
        chances /= chances.sum()
        tax += chances @ places - 1 / options - RESTRAINT * tax
    return np.asarray(chances)
