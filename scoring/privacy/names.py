"""People's names: the optional recogniser, and telling a name from the same word in a place's."""

import os
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from factbound.guard.errors import ConfigError, needs_extra
from factbound.scoring.privacy.phrases import words_of
from factbound.scoring.privacy.word_lists import PLACE_WORDS

DEFAULT_MODEL = "dslim/bert-base-NER"

_PERSON_LABELS = frozenset(
    {"PER", "PERSON", "NAME", "PATIENT", "FIRSTNAME", "LASTNAME", "GIVENNAME", "SURNAME"}
)
_OVERLAP_TOKENS = 32
_CAPITALISED_RUN = re.compile(r"(?:['’]s)?(?: (?:& )?[A-Z][\w'’-]{0,30}){1,3}")
_REACH = 40


class Namesakes:
    def __init__(self, subjects: Iterable[str]) -> None:
        """`subjects` are the records' short values, such as the facility's name."""
        names = list(map(words_of, subjects))
        self._words = {word for words in names for word in words}
        self._pairs = {pair for words in names for pair in pairwise(words)}

    def in_records(self, name: str) -> bool:
        """The dentist whom the lookup found is what the reply is about."""
        return self._words.issuperset(words_of(name))

    def is_near_twin(self, name: str) -> bool:
        """A reply with "Baker & Lee" for "Baker & Liu" is wrong, and the report must show how."""
        return not self._words.isdisjoint(words_of(name))

    def is_place(self, text: str, start: int, end: int) -> bool:
        """A user called Margaret does not take Queen Margaret Hospital with her."""
        following = _CAPITALISED_RUN.match(text, end)
        if following and PLACE_WORDS.intersection(words_of(following[0])):
            return True
        before, name, after = map(
            words_of, (text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH])
        )
        return (*before[-1:], name[0]) in self._pairs or (name[-1], *after[:1]) in self._pairs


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
