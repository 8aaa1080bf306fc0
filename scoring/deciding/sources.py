"""What a row's reply could draw on, as far as the row rules need to know."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import orjson

from factbound.guard.messages import Message
from factbound.guard.records import is_empty
from factbound.guard.rows import Row
from factbound.scoring.claims.words import content
from factbound.scoring.context import Template, build_retrieval_context
from factbound.scoring.deciding.non_answers import reports_failure


@dataclass(frozen=True)
class Sources:
    """`row` is a turn's, so its messages are plain and hold the earlier turns' facts."""

    row: Row
    template: Template | None = None

    @property
    def has_records(self) -> bool:
        """An earlier turn's passages come as a tool's result too, but they stay text."""
        results = (message for message in self._messages("tool") if message.get("name") != "context")
        return not is_empty(self.row.facts) or any(not is_empty(message["content"]) for message in results)

    @property
    def found_nothing(self) -> bool:
        """The latest lookup came back empty."""
        if self.row.facts is None and self.row.context is None:
            results = [message["content"] for message in self._messages("tool")]
            return bool(results) and is_empty(results) and not self._instructions
        return is_empty(self.row.facts) and is_empty(self.row.context)

    @cached_property
    def failures(self) -> list[str]:
        """What stands in the place of facts when a lookup has failed."""
        looked_up = [self.row.facts, *self._passages]
        return [
            *(orjson.dumps(value, default=str).decode() for value in looked_up if reports_failure(value)),
            *(str(message["content"]) for message in self._messages("tool") if _failed(message)),
        ]

    @cached_property
    def lookups(self) -> list[str]:
        """The records as sentences, the passages and the tools' results, but for those that failed."""
        facts = self.row.facts
        return [
            *(
                []
                if is_empty(facts) or reports_failure(facts)
                else build_retrieval_context(facts, self.template)
            ),
            *(passage for passage in self._passages if not reports_failure(passage)),
            *(str(message["content"]) for message in self._messages("tool") if not _failed(message)),
        ]

    @property
    def texts(self) -> list[str]:
        return [*self.lookups, *self._instructions]

    def are_drawn_on(self, response: str, *, with_instructions: bool = True) -> bool:
        """For a reply that the check has passed, so that any number in it is confirmed."""
        # A value that is quoted whole settles it, before any record is written out as sentences.
        values = (_words(text) for text in _strings(self.row.facts))
        if any(value and value <= _words(response) for value in values):
            return True
        shared = share_held(response, self.texts if with_instructions else self.lookups)
        return shared > 1 / 3 or (shared > 0 and any(map(str.isdigit, response)))

    def hold_a_number_of(self, response: str) -> bool:
        return share_held(" ".join(re.findall(r"\d+(?:[.,]\d+)*", response)), self.lookups) > 0

    @property
    def _instructions(self) -> list[str]:
        return [str(message["content"]) for message in self._messages("system", "developer")]

    @property
    def _passages(self) -> list[str]:
        context = self.row.context
        return list(filter(str.strip, [context] if isinstance(context, str) else context or ()))

    def _messages(self, *roles: str) -> list[Message]:
        return [each for each in self.row.messages or () if each["role"] in roles and each.get("content")]


def share_held(text: str, sources: Iterable[str]) -> float:
    """The share of the text's meaningful words that the sources hold too."""
    words = _words(text)
    return len(words & frozenset().union(*(words & _words(each) for each in sources))) / (len(words) or 1)


@lru_cache(maxsize=128)
def _words(text: str) -> frozenset[str]:
    """Every turn of an agent brings the same long prompt and the same earlier results."""
    return frozenset(content(text))


def _failed(message: Message) -> bool:
    result: Any = message["content"]
    with suppress(orjson.JSONDecodeError):
        result = orjson.loads(result)
    return bool(message.get("is_error")) or reports_failure(result)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
