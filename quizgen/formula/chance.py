"""The functions that only givens may call. Each takes the sampler, then the arithmetic."""

import hashlib
import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from quizgen import engine
from quizgen.formula.arithmetic import Arithmetic, Floats, Value, binary
from quizgen.formula.functions import Function
from quizgen.formula.limits import Refusal, fit
from quizgen.formula.sampler import Sampler

MAX_SIMULATED = 4_000_000  # normal draws in one simulation, and weights in it


def _picks(sampler: Sampler, n: int, shape: tuple[int, ...]) -> Value:
    return np.array([sampler.below(n) for _ in range(math.prod(shape))]).reshape(shape)


def _integers(
    sampler: Sampler, m: Arithmetic, low: Value, high: Value, shape: Value | None = None
) -> Value:
    least, most = m.whole(low, "low"), m.whole(high, "high")
    if most < least:
        raise Refusal(f"asks for integers from {least} up to {most}")
    size = () if shape is None else m.shape(shape)
    return m.integers(least + _picks(sampler, most - least + 1, size))


def _choice(sampler: Sampler, m: Arithmetic, options: Value, shape: Value | None = None) -> Value:
    size = () if shape is None else m.shape(shape)
    fit((*size, *_listed(options).shape[1:]))
    return options[_picks(sampler, len(options), size), ...]


def _sample(sampler: Sampler, m: Arithmetic, options: Value, n: Value) -> Value:
    count = m.whole(n, "n")
    if not 0 < count <= len(_listed(options)):
        raise Refusal(f"asks for {count} different items out of {len(options)}")
    return options[sampler.shuffled(range(len(options)))[:count]]


def _listed(options: Value) -> Value:
    if not options.ndim:
        raise Refusal('needs a list to pick from, as in "choice([1, 2, 3])"')
    return options


def _simulate_entropy(
    sampler: Sampler, m: Arithmetic, keys: Value, widths: Value, trials: Value
) -> Value:
    n, count = m.whole(keys, "keys"), m.whole(trials, "trials")
    sizes: list[int] = m.wholes(widths, "widths").ravel().tolist()
    if min(n, count, *sizes) < 1 or count * n * (2 * sum(sizes) + n * len(sizes)) > MAX_SIMULATED:
        raise Refusal(f"needs a simulation of between 1 and {MAX_SIMULATED:,} numbers")
    hundredths = np.array([_mean_entropies(sampler.bytes(), n, d, count) for d in sizes])
    return binary(m, "/", m.integers(hundredths.T), m.number(Fraction(100)))


@lru_cache(maxsize=64)  # both evaluators ask for the same simulation
def _mean_entropies(seed: bytes, keys: int, d_k: int, trials: int) -> tuple[int, ...]:
    """Unscaled and scaled, in hundredths of a nat. Each trial has as many queries as keys."""
    Q, K = _normal_pairs(seed, trials * keys * d_k).reshape(2, trials, keys, d_k)
    heads = (engine.attention(Q, K, np.zeros((keys, 1)), scale=scale) for scale in (1, None))
    return tuple(round(100 * float(engine.entropy(head.weights).mean())) for head in heads)


def _normal_pairs(seed: bytes, count: int) -> Floats:
    """Two rows of N(0, 1) draws, by the Box–Muller transform."""
    bits = np.frombuffer(hashlib.shake_256(seed).digest(8 * count), dtype="<u4")
    u, v = (bits.reshape(2, count) + 0.5) / 2**32
    radius, angle = np.sqrt(-2 * np.log(u)), 2 * np.pi * v
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)])


CHANCE: dict[str, Function] = {
    "integers": _integers,
    "choice": _choice,
    "sample": _sample,
    "simulate_entropy": _simulate_entropy,
}
