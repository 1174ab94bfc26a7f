"""The last exercise: GPT-2 finishes a sentence, with the student's functions inside it."""

import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from quizgen.engine.gpt2 import Parameters, embed, run_blocks
from quizgen.engine.inputs import Array
from quizgen.errors import QuizgenError
from quizgen.exercises.attempt import StudentFunction, as_numbers, call
from quizgen.exercises.checking import check
from quizgen.gpt2_questions.model import GPT2, Config, load_tokenizer, open_weights

NEEDED = (
    *("softmax", "causal_mask", "masked_attention", "split_heads"),
    *("join_heads", "layer_norm", "cached_step", "top_p"),
)
MOST_CHARACTERS, MOST_NEW_TOKENS = 200, 30


def finish_sentence(
    start: str,
    *,
    mass: float = 0.5,
    seed: int = 1,
    model: str | Path = GPT2,
    convert: StudentFunction | None = None,
    **functions: StudentFunction,
) -> str:
    """`start`, continued by GPT-2 with top-p sampling; or the reason why it cannot be yet.

    `functions` holds the student's own, by the names of their exercises. They are checked first.
    """
    if not (start.strip() and len(start) <= MOST_CHARACTERS and 0 < mass <= 1):
        raise QuizgenError(f"Start with 1 to {MOST_CHARACTERS} characters, and let 0 < mass <= 1.")
    if missing := [f"{name}={name}" for name in NEEDED if name not in functions]:
        raise QuizgenError(f"GPT-2 needs more of your functions. Add {', '.join(missing)}.")
    if failing := [name for name in NEEDED if not check(name, functions[name], convert=convert)]:
        return f"GPT-2 will run once these pass their checks: {', '.join(failing)}."
    own = {name: partial(_call, name, functions[name], convert) for name in NEEDED}
    try:
        with warnings.catch_warnings(action="ignore"):  # the hub misses widgets in a notebook
            config, tokenizer = load_tokenizer(str(model))
        ids = tokenizer.encode(start.rstrip(), add_special_tokens=False).ids
        with open_weights(str(model)) as parameter:
            for id in _sample(ids[:], cache(parameter), config, own, mass, seed):
                ids.append(id)
                if re.search(r"^$|[.!?\n]", tokenizer.decode([id])):  # the end of text is empty
                    break
    except QuizgenError as error:
        advice = ' If you have the model in a folder, add model="FOLDER".' if error.code else ""
        return f"Your functions pass their checks, but GPT-2 did not run. {error.what}{advice}"
    return str(tokenizer.decode(ids).rstrip())


def _sample(
    ids: list[int],
    parameter: Parameters,
    config: Config,
    own: Mapping[str, StudentFunction],
    mass: float,
    seed: int,
) -> Iterator[int]:
    """The tokens that follow `ids`."""
    caches: dict[tuple[int, int], list[Array]] = {}  # K and V, by layer and head

    def attend(layer: int, *projected: Array) -> Array:
        stacks = (own["split_heads"](x, config.n_head) for x in projected)
        outputs = []
        for head, (q, k, v) in enumerate(zip(*stacks, strict=True)):
            if earlier := caches.get((layer, head)):
                output, k, v = own["cached_step"](q, k, v, *earlier)
            else:
                output = own["masked_attention"](q, k, v, own["causal_mask"](len(q)) != 0)
            caches[layer, head] = [k, v]
            outputs.append(output)
        return np.asarray(own["join_heads"](np.stack(outputs)))

    chance, start = np.random.RandomState(seed), 0
    for _ in range(min(MOST_NEW_TOKENS, len(parameter("wpe.weight")) - len(ids))):
        x = embed(ids, parameter, start)
        x = run_blocks(
            x, parameter, layers=config.n_layer, attend=attend, normalise=own["layer_norm"]
        )
        p = own["top_p"](own["softmax"](parameter("wte.weight") @ x[-1]), mass).astype(np.float64)
        start, ids = start + len(ids), [int(chance.choice(len(p), p=p / p.sum()))]
        yield ids[0]


def _call(
    name: str, function: StudentFunction, convert: StudentFunction | None, *arguments: Any
) -> Any:
    """What a student's function returns, in float32 like the model's weights."""
    try:
        returned = call(function, arguments, convert)[0]
    except Exception as error:  # whatever the student's code raises is theirs to see
        raise QuizgenError(f"On its larger arrays, your {name} raised {error!r}.") from error
    if name == "cached_step":
        return [as_numbers(each).astype(np.float32) for each in returned]
    return as_numbers(returned).astype(np.float32)
