"""The optional recogniser of people's names: any Hugging Face token-classification model."""

import os
from functools import cache, lru_cache
from typing import Any

from factbound.guard.errors import ConfigError, needs_extra

DEFAULT_MODEL = "dslim/bert-base-NER"

_PERSON_LABELS = frozenset(
    {"PER", "PERSON", "NAME", "PATIENT", "FIRSTNAME", "LASTNAME", "GIVENNAME", "SURNAME"}
)
_OVERLAP_TOKENS = 32


@lru_cache(maxsize=1024)
def names_in(text: str, model: str) -> tuple[str, ...]:
    """As they are written there. Passages and earlier turns recur, so the latest texts are remembered."""
    people = (entity for entity in load(model)(text) if _is_person(entity["entity_group"]))
    return tuple(text[entity["start"] : entity["end"]].strip() for entity in people)


@cache
def load(model: str) -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    with needs_extra("names"):
        import torch  # noqa: F401  (transformers imports without it and fails later)
        import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # `stride` reads a long text in overlapping windows. Without it the end would go unread.
        pipeline = transformers.pipeline(
            "token-classification", model=model, aggregation_strategy="first", stride=_OVERLAP_TOKENS
        )
    except (OSError, ValueError) as error:
        raise ConfigError(f"the name recogniser {model!r} could not be loaded: {error}") from error
    if not any(_is_person(label) for label in pipeline.model.config.id2label.values()):
        raise ConfigError(f"{model!r} has no label for people. Name a model such as {DEFAULT_MODEL}.")
    return pipeline


def _is_person(label: str) -> bool:
    return label.rpartition("-")[2].replace("_", "").upper() in _PERSON_LABELS
