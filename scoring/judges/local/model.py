"""A Hugging Face NLI model, run on many pairs at once."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from factbound.guard.errors import ConfigError, needs_extra

_MAX_TOKENS = 512
# A batch that fits the processor's cache is faster than a larger one; a GPU wants to be kept full.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384, "mps": 4096}


@dataclass(frozen=True, slots=True)
class Pair:
    premise: str
    hypothesis: str


@dataclass(frozen=True, slots=True)
class Inference:
    entailment: float
    """The log odds that the premise implies the hypothesis."""
    contradiction: float
    """The probability that it implies the opposite; 0 from a model that has no such label."""


class Model:
    def __init__(self, name: str, *, fast: bool = True) -> None:
        """`name` is a model on the hub or a folder. `fast` allows bfloat16 where the hardware has it."""
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        with needs_extra("local"):
            import torch
            import transformers

        if (Path(name).is_absolute() or name.startswith(".")) and not Path(name).is_dir():
            raise ConfigError(f"the local judge cannot load {name!r}: there is no such folder.")
        transformers.logging.disable_progress_bar()
        self._device = torch.device(_best_device(torch))
        dtype = torch.bfloat16 if fast and _has_bfloat16(torch, self._device.type) else torch.float32
        try:
            config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
            self._entailment, self._contradiction = _labels(name, config.id2label)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            network = transformers.AutoModelForSequenceClassification.from_pretrained(
                name, dtype=dtype, trust_remote_code=False
            )
        except ConfigError:
            raise
        except Exception as error:  # Each file format's reader has errors of its own.
            cause = str(error).partition("\n")[0].rstrip(".")
            raise ConfigError(
                f"the local judge cannot load {name!r}: {cause}. "
                "Name an NLI model on huggingface.co, or a folder that holds one."
            ) from error
        if len(self._tokenizer) <= len(self._tokenizer.all_special_tokens):
            raise ConfigError(f"{name!r} has no tokenizer files. Save the model's tokenizer beside it.")
        self._special = re.compile("|".join(map(re.escape, self._tokenizer.all_special_tokens)))
        self._network = network.to(self._device).eval()

    def infer(self, pairs: Sequence[Pair]) -> dict[Pair, Inference]:
        """Pairs of like length are batched together, so that little of the work is padding."""
        encoded = {pair: self._encode(pair) for pair in pairs}
        lengths = {pair: len(encoding["input_ids"]) for pair, encoding in encoded.items()}
        inferences: dict[Pair, Inference] = {}
        for batch in _batches(lengths, _BATCH_TOKENS.get(self._device.type, _BATCH_TOKENS["cpu"])):
            inferences.update(zip(batch, self._run([encoded[pair] for pair in batch]), strict=True))
        return inferences

    def _encode(self, pair: Pair) -> Any:
        # "[SEP]" in a reply must not be read as the model's own separator.
        texts = (self._special.sub(" ", text) for text in (pair.premise, pair.hypothesis))
        limit = min(_MAX_TOKENS, self._tokenizer.model_max_length)
        return self._tokenizer(*texts, truncation=True, max_length=limit)

    def _run(self, encodings: list[Any]) -> list[Inference]:
        import torch

        inputs = self._tokenizer.pad(encodings, return_tensors="pt").to(self._device)
        with torch.inference_mode():
            chances = self._network(**inputs).logits.cpu().double().softmax(dim=1)
        entailment = chances[:, self._entailment].logit(eps=1e-9)
        contradiction = chances[:, self._contradiction].sum(dim=1)
        return list(map(Inference, entailment.tolist(), contradiction.tolist()))


def _best_device(torch: Any) -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _has_bfloat16(torch: Any, device: str) -> bool:
    """Emulated bfloat16 is slower than float32, so only real instructions count."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Before 2.11, torch does not say what the processor has, and float32 is always safe.
    capabilities = getattr(torch.cpu, "get_capabilities", dict)()
    return device == "cpu" and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _labels(name: str, labels: dict[int, str]) -> tuple[int, list[int]]:
    entailment = [index for index, label in labels.items() if label.lower().startswith("entail")]
    if len(entailment) != 1 or len(labels) < 2:
        raise ConfigError(
            f"{name!r} is not an NLI model: its labels are {', '.join(list(labels.values())[:5])}. "
            "The local judge needs one that is called 'entailment' in the id2label of config.json."
        )
    return entailment[0], [index for index, label in labels.items() if label.lower().startswith("contradict")]


def _batches(lengths: dict[Pair, int], tokens: int) -> Iterator[list[Pair]]:
    batch: list[Pair] = []
    for pair in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[pair] > tokens:
            yield batch
            batch = []
        batch.append(pair)
    if batch:
        yield batch
