import json

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

import quizgen
from quizgen import QuizgenError
from quizgen.assets import QUESTION_BANK
from quizgen.cli import main
from quizgen.gpt2_questions import patterns
from quizgen.gpt2_questions.model import GPT2, Maps
from quizgen.jobs.check import check
from tests.gpt2_questions.tiny import EXPECTED, REAL_HEADS, SENTENCE, write_model

TRANSFORMERS = json.loads(EXPECTED.read_text())
IDS = (1, 2, 3, 4, 5, 2, 3)  # tokens 6 and 7 repeat tokens 2 and 3


def pointing(keys, weight=0.7):
    """A causal map in which each query gives `weight` to its key, and rising shares to all."""
    rest = np.tri(len(keys)) * np.arange(1, len(keys) + 1)
    return weight * np.eye(len(keys))[keys] + (1 - weight) * rest / rest.sum(1, keepdims=True)


MADE_UP = {
    "previous": pointing([0, 0, 1, 2, 3, 4, 5]),
    "itself": pointing([0, 1, 2, 3, 4, 5, 6]),
    "first": pointing([0] * 7),
    "copy": pointing([0, 0, 0, 0, 0, 1, 2]),
    "after-copy": pointing([0, 0, 0, 0, 0, 2, 3]),
    "muddled": pointing([0, 1, 0, 2, 1, 5, 1]),
    "faint": pointing([0, 0, 1, 2, 3, 4, 5], 0.25),
}


@pytest.mark.parametrize("prefix", ["", "transformer."])
def test_the_weights_are_those_of_transformers(tmp_path, capsys, prefix):
    model = write_model(tmp_path / "model", prefix)
    assert main(["heads", SENTENCE, "--bank", str(tmp_path), "--model", str(model), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["tokens"][:3] == ["The", "old", "cat"]
    assert np.abs(np.array(found["weights"]) - TRANSFORMERS["tiny"]).max() < 1e-4


@pytest.mark.skipif(
    not isinstance(try_to_load_from_cache(GPT2, "model.safetensors"), str),
    reason='GPT-2 is 550 MB; run "quizgen heads" once to download it',
)
def test_the_real_model_agrees_too_and_gives_the_shipped_questions(tmp_path):
    found = quizgen.heads(SENTENCE, tmp_path)
    rows = np.array([found.weights[at][-1] for at in REAL_HEADS])
    assert np.abs(rows - TRANSFORMERS["real last rows"]).max() < 1e-4
    assert len(found.questions) == 4
    for id in found.questions:
        assert (tmp_path / f"{id}.toml").read_bytes() == (QUESTION_BANK / f"{id}.toml").read_bytes()


def test_printed_rows_add_up_to_100():
    assert patterns.in_percent(np.array([[0.336, 0.333, 0.331]])).tolist() == [[34, 33, 33]]


def test_only_a_clear_head_is_named():
    heads = patterns.heads_in(np.array([list(MADE_UP.values())]))
    found = {name: head.number for name, head in patterns.clearest(heads, IDS)}
    assert found == {"previous": 0, "itself": 1, "first": 2, "copy": 3, "after-copy": 4}


def test_any_tokens_give_sound_questions_and_an_edited_file_is_kept(tmp_path, monkeypatch):
    tokens = ("'''", ' "$x$', " {{", " \\", " <b>", " 日", "\n")
    maps = Maps("my *model*", tokens, IDS, np.array([list(MADE_UP.values())]))
    monkeypatch.setattr("quizgen.jobs.heads.run_model", lambda *_: maps)
    found = quizgen.heads("any", tmp_path)
    assert (len(found.questions), found.warnings) == (4, ())
    assert [audit.faults for audit in check(banks=[tmp_path], seeds=2).audits] == [[]] * 4

    (edited := tmp_path / f"{found.questions[0]}.toml").write_text("mine")
    assert "left as it is" in quizgen.heads("any", tmp_path).warnings[0]
    assert edited.read_text() == "mine"


@pytest.mark.parametrize(
    ("sentence", "damage", "says"),
    [
        ("cat " * 33, {}, "too long: it has 33 tokens"),
        ("cat " * 100_000, {}, "too long"),
        ("", {}, "0 tokens"),
        (SENTENCE, {"config.json": '{"model_type": "bert"}'}, "does not describe a GPT-2"),
        (SENTENCE, {"model.safetensors": "half"}, "model.safetensors is damaged"),
        (SENTENCE, {"tokenizer.json": "{}"}, "is not a tokenizer"),
    ],
    ids=range(6),
)
def test_bad_input_is_explained_and_nothing_is_written(tmp_path, sentence, damage, says):
    model = write_model(tmp_path / "model")
    for name, text in damage.items():
        (model / name).write_text(text)
    with pytest.raises(QuizgenError, match=says):
        quizgen.heads(sentence, tmp_path / "bank", model=model)
    assert not (tmp_path / "bank").exists()


def test_a_model_that_cannot_be_had_is_explained(tmp_path, monkeypatch):
    def offline(*_):
        raise OSError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(QuizgenError, match="could not be had from huggingface.co.*--model"):
        quizgen.heads(SENTENCE, tmp_path)
