"""A Hugging Face NLI model, run on many pairs at once."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from factbound.guard.errors import ConfigError, needs_extra

T = TypeVar("T")
U = TypeVar("U")

_MAX_TOKENS = 512
# A batch that fits the processor's cache is faster than a larger one; a GPU wants to be kept full.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384, "mps": 4096}


@dataclass(frozen=True, slots=True)
class Pair:
    premise: str
    hypothesis: str


class Tokens(NamedTuple):
    ends: list[int]
    """Where each token ends in its text."""
    states: Any
    """One vector for each."""


@dataclass(frozen=True, slots=True)
class Inference:
    entailment: float
    """The log odds that the premise implies the hypothesis."""
    contradiction: float
    """The probability that it implies the opposite; 0 from a model that has no such label."""
    tokens: Tokens = field(compare=False, repr=False)
    """The hypothesis as the later layers hold it, having read the premise."""


class _Halfway(Exception):
    """Stops the network, and carries out what its middle layer made."""


class Model:
    def __init__(self, name: str, *, fast: bool = True) -> None:
        """`name` is a model on the hub or a folder. `fast` allows bfloat16 where the hardware has it."""
        self.name = name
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
        return self._in_batches(
            {pair: self._encode(pair.premise, pair.hypothesis) for pair in pairs}, self._infer
        )

    def read(self, texts: Sequence[str]) -> dict[str, Tokens]:
        """Each text by itself, as the middle layer holds it."""
        return self._in_batches({text: self._encode(text) for text in texts}, self._read)

    def _encode(self, *texts: str) -> Any:
        # "[SEP]" in a reply must not be read as the model's own separator.
        inert = (self._special.sub(lambda token: " " * len(token[0]), text) for text in texts)
        limit = min(_MAX_TOKENS, self._tokenizer.model_max_length)
        return self._tokenizer(*inert, truncation=True, max_length=limit)

    def _in_batches(self, encoded: dict[T, Any], run: Callable[[list[Any]], Sequence[U]]) -> dict[T, U]:
        """Inputs of like length are batched together, so that little of the work is padding."""
        import torch

        lengths = {key: len(encoding["input_ids"]) for key, encoding in encoded.items()}
        outputs: dict[T, U] = {}
        for batch in _batches(lengths, _BATCH_TOKENS[self._device.type]):
            with torch.inference_mode():
                outputs.update(zip(batch, run([encoded[key] for key in batch]), strict=True))
        return outputs

    def _run(self, encodings: list[Any], **options: bool) -> Any:
        inputs = self._tokenizer.pad(encodings, padding_side="right", return_tensors="pt")
        return self._network(**inputs.to(self._device), **options)

    def _read(self, encodings: list[Any]) -> list[Tokens]:
        import torch

        def stop(layer: object, arguments: object, output: Any) -> None:
            raise _Halfway(output[0] if isinstance(output, tuple) else output)

        layers = next(part for part in self._network.modules() if isinstance(part, torch.nn.ModuleList))
        with layers[len(layers) // 2].register_forward_hook(stop):
            try:
                self._run(encodings)
            except _Halfway as halfway:
                [states] = halfway.args
        return [_tokens(encoding, 0, own) for encoding, own in zip(encodings, states, strict=True)]

    def _infer(self, encodings: list[Any]) -> list[Inference]:
        import torch

        output = self._run(encodings, output_hidden_states=True)
        chances = output.logits.cpu().double().softmax(dim=1)
        entailment = chances[:, self._entailment].logit(eps=1e-9)
        contradiction = chances[:, self._contradiction].sum(dim=1)
        layers = output.get("hidden_states") or output["encoder_hidden_states"]
        states = torch.cat([layers[(len(layers) - 1) * 2 // 3], layers[-2]], dim=-1)
        tokens = (_tokens(encoding, 1, own) for encoding, own in zip(encodings, states, strict=True))
        return list(map(Inference, entailment.tolist(), contradiction.tolist(), tokens))


def _tokens(encoding: Any, text: int, states: Any) -> Tokens:
    """Those of the first or the second text of an input."""
    places = [place for place, owner in enumerate(encoding.sequence_ids()) if owner == text]
    return Tokens([encoding.token_to_chars(place).end for place in places], states[places].cpu().half())


def _best_device(torch: Any) -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _has_bfloat16(torch: Any, device: str) -> bool:
    """Emulated bfloat16 is slower than float32, so only real instructions count."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Before 2.11, torch does not say what the processor has, and float32 is always safe.
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return device == "cpu" and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _labels(name: str, labels: dict[int, str]) -> tuple[int, list[int]]:
    entailment = [index for index, label in labels.items() if label.lower().startswith("entail")]
    if len(entailment) != 1 or len(labels) < 2:
        raise ConfigError(
            f"{name!r} is not an NLI model: its labels are {', '.join(list(labels.values())[:5])}. "
            "The local judge needs one that is called 'entailment' in the id2label of config.json."
        )
    return entailment[0], [index for index, label in labels.items() if label.lower().startswith("contradict")]


def _batches(lengths: dict[T, int], tokens: int) -> Iterator[list[T]]:
    batch: list[T] = []
    for key in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[key] > tokens:
            yield batch
            batch = []
        batch.append(key)
    if batch:
        yield batch
