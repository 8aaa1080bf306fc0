"""Any app's own format, described by a selector for its text."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, pairwise
from typing import Any

from factbound.guard.wire.formats.base import Text
from factbound.guard.wire.formats.repeats import map_strings, without_repeats
from factbound.guard.wire.framing import Body, Event, Framing
from factbound.guard.wire.reply import CHOICE_SEPARATOR, ReadError
from factbound.guard.wire.selectors import Selector, is_match, text_pieces

Select = Callable[[Any], Any]

_FAILURES = ("error", "ERROR", "RUN_ERROR", "RunError", "abort", "response.failed")
_MESSAGE_KEYS = ("messageId", "message_id", "item_id", "id")
_TYPES_WITH_MESSAGE_ID = ("text-delta", "ai", "AIMessageChunk")

_SIGNAL = re.compile(
    r"""\s*(?:
        (?i: ping | pong | keep-?alive | heartbeat | connected | start | end | done | ok )
      | [\[<]/?[A-Za-z_|-]+[\]>]    # [END], </s>
      | [A-Z_]+                     # END_OF_STREAM
    )?\s*""",
    re.VERBOSE,
)


def select(selector: Select, event: Event) -> Any:
    """Try the event's data, then `{name: data}`, so that a selector can pick events by name."""
    match = selector(event.value)
    return selector({event.name: event.value}) if event.name and not is_match(match) else match


@dataclass(frozen=True)
class Selected:
    selector: Select
    path: tuple[str, ...] | None
    """Where to put a fallback when the reply gives no shape to follow."""
    selectors: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def by(cls, expression: str) -> "Selected":
        selector = Selector(expression)
        return cls(selector, selector.path)

    def read(self, body: Body) -> Text:
        spoken = self._spoken(body)
        return Text(
            [CHOICE_SEPARATOR.join(text for text, _ in _messages(body, spoken))] if spoken else [],
            failed=any(map(_is_error, body.events)) and (body.streamed or not spoken),
            id=_provider_id(body.events[min(spoken)].value) if spoken else None,
        )

    def rewrite(self, body: Body, text: str) -> Body:
        """Keep all but the text, which goes whole into the first event that had some.

        An event that repeated all the text so far gets it too, since a client shows the latest of those.
        """
        spoken = {position: pieces for position, pieces in self._spoken(body).items() if any(pieces)}
        if not spoken:
            return replace(body, events=[self._new_event(body.framing, text)])
        first, last = min(spoken), max(spoken)
        whole = {first, *_messages(body, spoken)[0][1]}
        events = []
        for position, event in enumerate(body.events):
            if position not in spoken:
                events.append(event)
            elif position in (first, last) or not _alike(event, body.events[first]):
                events.append(_saying(event, spoken[position], text if position in whole else ""))
        values = without_repeats([{e.name: e.value} for e in events], self.read(body).choices[0], text)
        return replace(
            body, events=[e._replace(value=v[e.name]) for e, v in zip(events, values, strict=True)]
        )

    def _spoken(self, body: Body) -> dict[int, list[str]]:
        """The pieces of text, by the position of their event."""
        bare = {position: [event.value] for position, event in enumerate(body.events) if _is_bare(event)}
        if any(text.lstrip().startswith('{"') for [text] in bare.values()):
            raise ReadError("The stream has an event that is not valid JSON.")
        spoken = {}
        for position, event in enumerate(body.events):
            if is_match(match := select(self.selector, event)):
                if not _is_text(match):
                    raise ReadError("The response selector matched something that is not text.")
                spoken[position] = list(text_pieces(match))
        if not spoken:
            return bare if 2 * len(bare) > len(body.events) else {}
        if not all(_SIGNAL.fullmatch(text) for position, [text] in bare.items() if position not in spoken):
            raise ReadError("Among the stream's JSON events is text that the response selector cannot read.")
        return spoken

    def _new_event(self, framing: Framing, text: str) -> Event:
        if framing is Framing.TEXT:
            return Event(text, raw=True)
        value: Any = text
        for key in reversed(self.path or ()):
            value = {key: value}
        return Event(value)


def _messages(body: Body, spoken: dict[int, list[str]]) -> list[tuple[str, list[int]]]:
    """Each message's text, with the positions of the events that say all of it so far."""
    if not body.streamed:
        return [(CHOICE_SEPARATOR.join(chain.from_iterable(spoken.values())), [])]
    texts = {position: text for position, pieces in spoken.items() if (text := "".join(pieces))}
    messages: dict[str, dict[int, str]] = {}
    for position, name in zip(texts, _message_names([body.events[p].value for p in texts]), strict=True):
        messages.setdefault(name, {})[position] = texts[position]
    return [_joined(pieces) for pieces in messages.values()] or [("", [])]


def _message_names(values: list[Any]) -> Iterable[str]:
    """What tells one message's events from another's. A plain `id` may only be a counter or a time."""
    objects = [value[0] if isinstance(value, list) and value else value for value in values]
    first = objects[0] if objects and isinstance(objects[0], dict) else {}
    key = next((key for key in _MESSAGE_KEYS if key in first), None)
    if key is None:
        return [""] * len(values)
    names = [str(each.get(key, "")) if isinstance(each, dict) else "" for each in objects]
    is_counter = len(set(names)) == len(names) or names[0].replace(".", "").isdigit()
    if key == "id" and is_counter and first.get("type") not in _TYPES_WITH_MESSAGE_ID:
        return [""] * len(values)
    return accumulate(names, lambda before, name: name or before)


def _joined(pieces: dict[int, str]) -> tuple[str, list[int]]:
    """Deltas are joined. A stream may instead send all the text so far each time, or again at its end."""
    *before, last = texts = list(pieces.values())
    # Short tokens can look like either: "4", "4" and "1", "10".
    if before and (len(last.split()) > 1 or len(set(texts)) > 2):
        if all(later.startswith(earlier.rstrip()) for earlier, later in pairwise(texts)):
            return last, list(pieces)
        if last.strip() == "".join(before).strip():
            return last, [max(pieces)]
    return "".join(texts), []


def _provider_id(value: Any) -> Any:
    """An app's own `id` is not the model's. That of a provider's object that it passes on is."""
    found = value.get("id") if isinstance(value, dict) else None
    return found if isinstance(found, str) and found.startswith(("chatcmpl-", "resp_", "msg_")) else None


def _saying(event: Event, pieces: list[str], text: str) -> Event:
    """The event with `text` in place of its first piece, and nothing in place of the others."""
    pieces = [piece for piece in pieces if piece]
    swaps = dict.fromkeys(pieces, "") | {pieces[0]: text}
    return event._replace(value=map_strings(event.value, lambda old, _: swaps.get(old, old)))


def _is_bare(event: Event) -> bool:
    return isinstance(event.value, str) and event.name in ("", "message")


def _is_text(match: Any) -> bool:
    if isinstance(match, list):
        return all(item is None or _is_text(item) for item in match)
    return isinstance(match, str) or (isinstance(match, dict) and isinstance(match.get("text"), str))


def _is_error(event: Event) -> bool:
    data = event.value if isinstance(event.value, dict) else {}
    kinds = (event.name, data.get("type"), data.get("event"))
    return any(kind in _FAILURES for kind in kinds) or bool(data.get("error"))


def _alike(event: Event, other: Event) -> bool:
    """An event with other keys than the first token's carries more than a token, and must stay."""
    if isinstance(event.value, dict) and isinstance(other.value, dict):
        return event.value.keys() == other.value.keys()
    return True


def _usual_text(value: Any) -> Any:
    return value.get("response", value.get("response_text")) if isinstance(value, dict) else None


USUAL = Selected(
    _usual_text,
    path=("response",),
    selectors={
        "facts": "not_null(facts, recommended_facility)",
        "others": "others",
        "context": "context",
        "messages": "messages",
    },
)
"""The format when none is named: plain text, or JSON with the field names that rows have."""
