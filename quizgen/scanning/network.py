"""The network that reads a handwritten number or letter. `scripts/train_reader.py` makes it."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quizgen.scanning import strokes
from quizgen.scanning.pictures import Image

NETWORK = Path(__file__).with_suffix(".onnx")
HEIGHT, TALL = 32, 28  # pixels: of the line that the network takes, and of the ink in it
SYMBOLS = ["", *"0123456789-+./∞?"]  # the last is anything that is no part of a number
LETTERS = "ABCDEFGHIJ?"  # capital or small; the last is anything else
FORMS = "line", "stacked", "crossed out", "written over"

# How far the ink is stretched sideways, and a slant. The network errs in different ways at each,
# so their mean is high only where the writing is clear.
_VIEWS = (1.0, 0.0), (1.15, -0.15), (0.87, 0.12)
_BEAM = 32
_NEGLIGIBLE = 1e-5  # the chance of a path that is not followed

Chances = dict[str, float]  # by text. What they lack of 1 is the chance of something else.


class Prediction(NamedTuple):
    texts: Chances  # if it is a number on one line
    letters: Chances  # if it is a letter
    stacked: float  # the chance that it is a stacked fraction
    crossed_out: float
    written_over: float


def predict(ink: Image) -> Prediction:
    """Return what the network makes of the ink of one box."""
    texts: Chances = defaultdict(float)
    forms, letters = np.zeros(len(FORMS)), np.zeros(len(LETTERS))
    for view in _VIEWS:
        line = strokes.as_line(ink, HEIGHT, TALL, *view)[None, None] / np.float32(255)
        slices, form, letter = (np.exp(each[0]) for each in _session().run(None, {"line": line}))
        forms += form / len(_VIEWS)
        letters += letter / len(_VIEWS)
        for text, chance in likely_texts(slices, SYMBOLS).items():
            texts[text] += chance / len(_VIEWS)
    by_letter = dict(zip(LETTERS, letters.tolist(), strict=True))
    return Prediction(dict(texts), by_letter, *forms[1:].tolist())


def likely_texts(slices: NDArray[np.float32], symbols: list[str]) -> Chances:
    """Return each text's chance, summed over the ways to lay it along the slices (CTC beam search).

    A symbol on neighbouring slices counts once, unless the empty symbol stands between.
    """
    beam = {("", ""): 1.0}  # by the text so far, and the symbol on the last slice
    for row in slices.tolist():
        seen = [(symbol, p) for symbol, p in zip(symbols, row, strict=True) if p > _NEGLIGIBLE]
        grown: dict[tuple[str, str], float] = defaultdict(float)
        for (text, last), chance in beam.items():
            for symbol, p in seen:
                if chance * p > _NEGLIGIBLE:
                    grown[text if symbol == last else text + symbol, symbol] += chance * p
        beam = {path: grown[path] for path in sorted(grown, key=grown.__getitem__)[-_BEAM:]}
    texts: Chances = defaultdict(float)
    for (text, _), chance in beam.items():
        texts[text] += chance
    return dict(texts)


@cache
def _session() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages are spread over processes
    options.enable_mem_pattern = False  # it would keep one for every width of line
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(NETWORK, options, providers=["CPUExecutionProvider"])
