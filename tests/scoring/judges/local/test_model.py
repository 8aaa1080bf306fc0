"""Models other than the default: tiny ones with random weights, saved to a folder."""

import asyncio

import pytest

from factbound.guard.errors import ConfigError
from factbound.scoring import LocalJudge
from factbound.scoring.judges.base import Case, Support
from factbound.scoring.judges.local.model import Model, Pair

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "pool", "is", "open"]
NLI = ("CONTRADICTION", "NEUTRAL", "ENTAILMENT")


def save_model(folder, labels=NLI, bias=None):
    """With `bias`, the model gives those logits whatever it reads."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = BertConfig(
        vocab_size=len(WORDS), id2label=dict(enumerate(labels)), initializer_range=1.0, **sizes
    )
    torch.manual_seed(0)
    network = BertForSequenceClassification(config)
    if bias:
        network.classifier.weight.data.zero_()
        network.classifier.bias.data = torch.tensor(bias)
    network.save_pretrained(folder)
    BertTokenizer(vocab={word: index for index, word in enumerate(WORDS)}).save_pretrained(folder)
    return str(folder)


def judge(model, response):
    [judgement] = asyncio.run(LocalJudge(model).judge([Case(response, ("The pool is open.",))]))
    return judgement


@pytest.mark.parametrize(
    ("labels", "bias", "verdict"),
    [
        (NLI, [0.0, 2.0, 0.0], Support.UNSUPPORTED),
        (NLI, [0.0, 20.0, 0.0], Support.UNSUPPORTED),
        (NLI, [20.0, 0.0, 0.0], Support.CONTRADICTED),
        (("entailment", "not_entailment"), [0.0, 20.0], Support.UNSUPPORTED),
    ],
)
def test_labels_are_read_by_name(tmp_path, labels, bias, verdict):
    [claim] = judge(save_model(tmp_path, labels, bias), "The pool has a free sauna and towels.").claims
    assert claim.verdict is verdict


def test_a_model_that_cannot_tell_remarks_from_offers_excuses_nothing(tmp_path):
    [claim] = judge(save_model(tmp_path, bias=[0.0, 20.0, 0.0]), "Mistakes happen.").claims
    assert claim.verdict is Support.UNSUPPORTED


@pytest.mark.parametrize("bias", [[0.0, 0.0, 20.0], [float("nan")] * 3])
def test_a_model_that_rejects_nothing_is_refused(tmp_path, bias):
    with pytest.raises(ConfigError, match="plainly unsupported"):
        judge(save_model(tmp_path, bias=bias), "The pool is heated.")


def test_no_part_of_a_run_on_sentence_goes_unread(tmp_path):
    response = "The pool " * 400 + "is heated"
    claims = judge(save_model(tmp_path, bias=[0.0, 20.0, 0.0]), response).claims
    assert " ".join(claim.text for claim in claims) == response
    assert max(len(claim.text) for claim in claims) <= 400


def test_batching_by_length_gives_each_pair_its_own_answer(tmp_path):
    model = Model(save_model(tmp_path), fast=False)
    pairs = [Pair("the pool " * length, "is open") for length in (200, 1, 90, 3, 400, 30)]
    together = model.infer(pairs)
    alone = [model.infer([pair])[pair].entailment for pair in pairs]
    assert len(set(alone)) == len(pairs)
    assert [together[pair].entailment for pair in pairs] == pytest.approx(alone, abs=1e-3)


def test_a_retrained_folder_is_another_judge(tmp_path):
    before = LocalJudge(save_model(tmp_path)).identity
    assert LocalJudge(str(tmp_path)).identity == before
    assert LocalJudge(save_model(tmp_path, bias=[1.0, 2.0, 3.0])).identity != before


def test_a_model_of_another_kind_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="not an NLI model: its labels are NEGATIVE, POSITIVE"):
        LocalJudge(save_model(tmp_path, ("NEGATIVE", "POSITIVE"))).load()


@pytest.mark.parametrize("damaged", ["config.json", "model.safetensors"])
def test_a_damaged_folder_is_refused(tmp_path, damaged):
    save_model(tmp_path)
    (tmp_path / damaged).write_text("{")
    with pytest.raises(ConfigError, match="cannot load"):
        LocalJudge(str(tmp_path)).load()


def test_a_folder_without_its_tokenizer_is_refused(tmp_path):
    save_model(tmp_path)
    for path in [*tmp_path.glob("tokenizer*"), *tmp_path.glob("vocab*")]:
        path.unlink()
    with pytest.raises(ConfigError, match="tokenizer"):
        LocalJudge(str(tmp_path)).load()
