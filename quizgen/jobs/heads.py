"""Writing questions on what a trained model's heads do with one sentence."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizgen.engine.inputs import Array
from quizgen.errors import QuizgenError
from quizgen.gpt2_questions.model import GPT2, run_model
from quizgen.gpt2_questions.questions import MOST_SHOWN, NAMES, TOPIC, question_files, question_id
from quizgen.system.folders import staged


@dataclass(frozen=True)
class Heads:
    """What `heads` measured and wrote."""

    tokens: tuple[str, ...]
    weights: Array  # (layers, heads, queries, keys)
    questions: tuple[str, ...]  # their ids
    warnings: tuple[str, ...]

    def as_data(self) -> dict[str, Any]:
        return {
            "tokens": list(self.tokens),
            "weights": self.weights.round(8).tolist(),
            "questions": list(self.questions),
        }


def heads(sentence: str, bank: str | Path, *, model: str | Path = GPT2) -> Heads:
    """Run `sentence` through GPT-2, and write questions on its heads into the folder `bank`.

    `model` is a name on the Hugging Face hub, or a folder. No file is overwritten.
    """
    folder = Path(bank, TOPIC)
    if not folder.resolve().is_relative_to(Path(bank).resolve()):
        raise QuizgenError(f"{folder} is a link that leads out of its bank.")
    maps = run_model(" ".join(sentence.split()), str(model))
    files = question_files(maps)
    warnings = []
    if len(maps.tokens) > MOST_SHOWN:
        warnings.append(f"A map has room for {MOST_SHOWN} tokens, so the questions show those.")
    if unclear := [name for name in NAMES if name not in files]:
        warnings.append(
            f"No head was clear enough on this sentence for: {', '.join(unclear)}. "
            "Try a longer one."
        )
    ids = {question_id(maps, name): text.encode() for name, text in files.items()}
    with staged(folder) as scratch:
        for id, data in ids.items():
            if not (path := Path(bank, f"{id}.toml")).exists():
                (scratch / path.name).write_bytes(data)
            elif path.read_bytes() != data:
                warnings.append(f"{path} has been changed, so it was left as it is.")
    return Heads(maps.tokens, maps.weights, tuple(ids), tuple(warnings))
