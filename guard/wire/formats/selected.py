"""Any app's own format, described by a selector for its text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from factbound.guard.wire.formats.base import Text
from factbound.guard.wire.formats.repeats import without_repeats
from factbound.guard.wire.framing import Body, Event, Framing
from factbound.guard.wire.reply import CHOICE_SEPARATOR, ReadError
from factbound.guard.wire.selectors import Selector, is_match, text_pieces

Select = Callable[[Any], Any]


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
        matches = [pieces for event in body.events if (pieces := self._pieces(event))]
        failed = any(_is_error(event) for event in body.events)
        if not matches:
            return Text([], failed=failed)
        if body.streamed:
            return Text(["".join(piece for pieces in matches for piece in pieces)], failed=failed)
        return Text([CHOICE_SEPARATOR.join(matches[0])])

    def rewrite(self, body: Body, text: str) -> Body:
        """Keep all but the text, which goes whole into the first event that had some."""
        spoken = {n: pieces for n, event in enumerate(body.events) if any(pieces := self._pieces(event))}
        if not spoken:
            return replace(body, events=[self._new_event(body.framing, text)])
        first, last = min(spoken), max(spoken)
        whole = self.read(body).choices[0]
        events = []
        for position, event in enumerate(body.events):
            if first < position < last and position in spoken and _alike(event, body.events[first]):
                continue
            pieces = [piece for piece in spoken.get(position, ()) if piece]
            swaps = {whole: text} | dict.fromkeys(pieces, "")
            if position == first:
                swaps[pieces[0]] = text
            events.append(event._replace(value=without_repeats(event.value, whole, swaps)))
        return replace(body, events=events)

    def _pieces(self, event: Event) -> list[str]:
        match = select(self.selector, event)
        if isinstance(match, str):
            return [match]
        if is_match(match):
            if not _is_text(match):
                raise ReadError("The response selector matched something that is not text.")
            return list(text_pieces(match))
        if event.name in ("", "message") and isinstance(event.value, str):
            if event.raw and event.value.lstrip().startswith('{"'):
                raise ReadError("The stream mixes JSON events with events that are not valid JSON.")
            return [event.value] if event.value else []
        return []

    def _new_event(self, framing: Framing, text: str) -> Event:
        if framing is Framing.TEXT:
            return Event(text, raw=True)
        value: Any = text
        for key in reversed(self.path or ()):
            value = {key: value}
        return Event(value)


def _is_text(match: Any) -> bool:
    if isinstance(match, list):
        return all(item is None or _is_text(item) for item in match)
    return isinstance(match, str) or (isinstance(match, dict) and isinstance(match.get("text"), str))


def _is_error(event: Event) -> bool:
    data = event.value if isinstance(event.value, dict) else {}
    return event.name == "error" or data.get("type") == "error" or bool(data.get("error"))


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
    },
)
"""The format when none is named: plain text, or JSON with the field names that rows have."""
