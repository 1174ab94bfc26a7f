"""Train the network that reads handwriting, going on from the one that ships.

    python -m scripts.train_reader PICTURES [--steps 60000] [--afresh]

PICTURES holds real digits; docs/maintaining.md describes it. Run this with a Python that has torch,
onnx, scikit-image and quizgen's `scan` extra. The tests do not need it.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import onnx  # type: ignore[import-not-found]
import torch  # type: ignore[import-not-found]

from quizgen.scanning.network import FORMS, HEIGHT, LETTERS, NETWORK, SYMBOLS, TALL
from quizgen.scanning.strokes import DARK, as_line
from scripts.invented_writing import Image, example
from scripts.real_writing import RealWriting, read_real_writing

nn = torch.nn
BATCH, RATE = 64, 1.5e-3
_UNKNOWN = -100  # a label that the loss passes over
Example = tuple[Image, str | None, str | None, str]


class Residual(torch.nn.Module):  # type: ignore[misc]
    """Adds to what it is given. It starts by adding nothing."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        last = nn.Conv2d(channels, channels, 3, padding=1)
        for weights in last.parameters():
            nn.init.zeros_(weights)
        self.change = nn.Sequential(*_layer(channels, channels), last)

    def forward(self, shapes: Any) -> Any:
        return shapes + self.change(shapes)


class Network(torch.nn.Module):  # type: ignore[misc]
    """Gives the log chances of each symbol on each slice of 4 pixels, of each form and letter."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            *_layer(1, 32, side=5, stride=2),
            *_layer(32, 48),
            nn.MaxPool2d(2),
            *_layer(48, 64),
            *_layer(64, 64),
            nn.MaxPool2d((2, 1)),
            *_layer(64, 96),
            Residual(96),
            Residual(96),
        )
        self.slices = nn.Sequential(nn.Linear(96 * HEIGHT // 8, 128), nn.ReLU())
        self.context = nn.LSTM(128, 64, batch_first=True, bidirectional=True)
        self.symbol, self.form = nn.Linear(128, len(SYMBOLS)), nn.Linear(128, len(FORMS))
        self.letter = nn.Sequential(nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, len(LETTERS)))

    def forward(self, lines: Any) -> tuple[Any, ...]:
        slices = self.slices(self.shapes(lines).permute(0, 3, 2, 1).flatten(2))
        slices = slices + self.context(slices)[0]
        scores = self.symbol(slices), self.form(slices.amax(1)), self.letter(slices.amax(1))
        return tuple(score.float().log_softmax(-1) for score in scores)


def _layer(given: int, made: int, side: int = 3, stride: int = 1) -> tuple[Any, ...]:
    return nn.Conv2d(given, made, side, stride, side // 2), nn.ReLU()


def draw_examples(seeds: range, real: RealWriting) -> Iterator[Example]:
    for seed in seeds:
        ink, text, letter, form = example(seed, real)
        if ink.max() >= DARK:
            stretch = Random(-seed).lognormvariate(0, 0.1)
            yield as_line(ink, HEIGHT, TALL, stretch), text, letter, form


def batches(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Yield examples for ever. Lines of about one width go together."""
    chance, waiting = Random(0), defaultdict(list)
    while True:
        for each in chance.sample(examples, len(examples)):
            waiting[width := -(-each[0].shape[1] // 16)].append(each)
            if len(waiting[width]) == BATCH:
                yield waiting.pop(width)


def jitter(lines: Sequence[Image]) -> Any:
    """Return the lines as one tensor, each a little moved, slanted and lightened."""
    width = max(line.shape[1] for line in lines)
    padded = [np.pad(line, ((0, 0), ((width - line.shape[1]) // 2,) * 2)) for line in lines]
    pixels = torch.tensor(np.array(padded))[:, None] / 255
    spread = torch.tensor([[2 / width, 0.08 * HEIGHT / width, 3 / width], [0.03, 0.04, 0.02]])
    moves = torch.eye(2, 3) + spread * torch.randn(len(lines), 2, 3)
    grid = nn.functional.affine_grid(moves, pixels.shape, align_corners=False)
    moved = nn.functional.grid_sample(pixels, grid, align_corners=False)
    return (moved * (1.1 + 0.15 * torch.randn(len(lines), 1, 1, 1))).clamp(0, 1)


def loss_of(network: Network, batch: list[Example]) -> Any:
    lines, texts, letters, forms = zip(*batch, strict=True)
    pixels = jitter(lines)
    with torch.autocast("cpu", torch.bfloat16):
        slices, form, letter = network(pixels)
    symbols = torch.tensor([SYMBOLS.index(symbol) for text in texts for symbol in text or ""])
    lengths = torch.tensor([len(text or "") for text in texts])
    widths = torch.full_like(lengths, slices.shape[1])
    of_text = nn.functional.ctc_loss(
        slices.transpose(0, 1), symbols, widths, lengths, reduction="none", zero_infinity=True
    )
    known = torch.tensor([LETTERS.index(each) if each else _UNKNOWN for each in letters])
    of_letter = nn.functional.nll_loss(letter, known, reduction="none")
    of_form = nn.functional.nll_loss(form, torch.tensor(list(map(FORMS.index, forms))))
    return (of_text * (lengths > 0) + of_letter).mean() + of_form


def train(network: Network, examples: Sequence[Example], steps: int) -> Iterator[float]:
    """Change the network's weights, and yield the mean loss of each thousand steps."""
    network.to(memory_format=torch.channels_last)
    large = [each for each in network.parameters() if each.numel() > 8000]
    small = [each for each in network.parameters() if each.numel() <= 8000]
    matrices = [_as_matrix(each.detach()) for each in large]  # Muon takes nothing else
    optimisers = (
        torch.optim.Muon(matrices, RATE, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(small, RATE, weight_decay=0, fused=True),
    )
    total = 0.0
    for step, batch in enumerate(islice(batches(examples), steps), 1):
        loss = loss_of(network, batch)
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3)
        for matrix, weights in zip(matrices, large, strict=True):
            matrix.grad = _as_matrix(weights.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = RATE * _pace(step, steps)
            optimiser.step()
        total += loss.item()
        if step % 1000 == 0:
            yield total / 1000
            total = 0.0


def _as_matrix(weights: Any) -> Any:
    """Return a view of a layer's weights with a row for each output."""
    return weights.movedim(1, -1).view(len(weights), -1)


def _pace(step: int, steps: int) -> float:
    """Return the share of the learning rate, which rises quickly and then falls to nothing."""
    return min(step / 200, 1 - step / steps)


def load(network: Network, file: Path) -> None:
    stored = onnx.load(file).graph.initializer
    weights = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in stored}
    network.load_state_dict(weights)


def save(network: Network, file: Path) -> None:
    torch.onnx.export(
        network,
        (torch.zeros(1, 1, HEIGHT, 64),),
        file,
        input_names=["line"],
        output_names=["slices", "form", "letter"],
        dynamic_axes={"line": {3: "width"}, "slices": {1: "slices"}},
        opset_version=17,
        do_constant_folding=False,  # the weights keep their names, for `load`
        dynamo=False,  # the newer exporter writes the paths of source files into the network
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--steps", type=int, default=60_000)
    parser.add_argument("--examples", type=int, default=1_000_000)
    parser.add_argument("--afresh", action="store_true", help="start from random weights")
    parser.add_argument("--out", type=Path, default=NETWORK)
    args = parser.parse_args()
    torch.manual_seed(0)
    network = Network()
    if not args.afresh:
        load(network, NETWORK)
    examples = list(draw_examples(range(args.examples), read_real_writing(args.pictures)))
    for loss in train(network, examples, args.steps):
        print(f"Loss: {loss:.3f}", flush=True)
    save(network, args.out)


if __name__ == "__main__":
    main()
