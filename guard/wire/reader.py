"""From a response's bytes to its text and facts."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.messages import chat_messages
from factbound.guard.verdict import Verdict
from factbound.guard.wire import envelope
from factbound.guard.wire.decoding import MAX_BYTES, content_type, decode
from factbound.guard.wire.formats import PRESETS
from factbound.guard.wire.formats.base import Format, Text, continued
from factbound.guard.wire.formats.selected import USUAL, Selected, select
from factbound.guard.wire.framing import Body, parse
from factbound.guard.wire.names import REPLACED_HEADER, REPLAY_MEDIA_TYPE
from factbound.guard.wire.reply import CHOICE_SEPARATOR, Cause, ParsedReply, ReadError
from factbound.guard.wire.selectors import Selector, as_context, is_match, merged

_MOST_KEYS = 20
_LONGEST_ID = 256


class ReplyReader:
    """Reads replies of one format: a preset, or the selectors given. A selector overrides a preset's."""

    def __init__(
        self,
        preset: str | None = None,
        response: str | None = None,
        facts: str | None = None,
        others: str | None = None,
        context: str | None = None,
        refused: str | None = None,
        conversation: str | None = None,
        ids: Iterable[str] = (),
        max_bytes: int = MAX_BYTES,
        *,
        messages: str | None = None,
    ) -> None:
        self.format = _choose_format(preset, response)
        self.max_bytes = max_bytes
        self._wanted = f"The preset {preset!r}" if preset else f"The selector {response or 'response'!r}"
        given = {"facts": facts, "others": others, "context": context}
        given |= {"refused": refused, "conversation": conversation, "messages": messages}
        self._selectors = {
            name: Selector(expression)
            for name in given
            if (expression := given[name] or self.format.selectors.get(name))
        }
        for name in ("facts", "others", "context"):
            if name in self._selectors:
                _refuse_self_reference(name, self._selectors[name], response)
        history = self.format.selectors.get("history")
        self._history = Selector(history) if history else None
        self._given = {name for name in given if given[name]}
        self._ids = [Selector(expression) for expression in ([ids] if isinstance(ids, str) else ids)]

    def read(self, body: bytes, headers: Mapping[str, str], request: Any = None) -> ParsedReply:
        """Read a whole body, still compressed if the headers say so. This never raises.

        `request` is the request's parsed body, which may hold the conversation so far.
        """
        headers = {name.lower(): value for name, value in headers.items()}
        try:
            if content_type(headers.get("content-type", ""))[0] == REPLAY_MEDIA_TYPE:
                return self._read_envelope(decode(body, headers, 3 * self.max_bytes), request)
            reply = self._read_body(self.parse(body, headers), request)
        except ReadError as error:
            reply = ParsedReply(problem=error.verdict)
        except Exception as error:
            reason = f"The body does not have the expected shape ({type(error).__name__})."
            reply = ParsedReply(problem=Cause.UNREADABLE.because(reason))
        if headers.get(REPLACED_HEADER.lower()) == "true":
            return replace(reply, replaced=True, fallback_only=True)
        return reply

    def parse(self, body: bytes, headers: Mapping[str, str]) -> Body:
        """The events of a body. Header names are in lower case."""
        if "x-vercel-ai-data-stream" in headers:
            raise ReadError("The data stream of Vercel AI SDK 4 is not supported. Send a UI message stream.")
        media_type, _ = content_type(headers.get("content-type", ""))
        return parse(decode(body, headers, self.max_bytes), media_type)

    def _read_body(self, body: Body, request: Any) -> ParsedReply:
        text = self.format.read(body)
        choices = tuple(_well_formed(choice) for choice in text.choices if choice.strip())
        found = {name: _matches(selector, body) for name, selector in self._selectors.items()}
        conversation = next(filter(is_match, found.get("conversation", ())), None)
        keys = _keys(body)
        reply = ParsedReply(
            response=CHOICE_SEPARATOR.join(choices) if text.choices else None,
            facts=_records(found.get("facts")),
            others=_records(found.get("others")),
            context=as_context(_records(found.get("context"))),
            refused=any(found["refused"]) if found.get("refused") else text.refused,
            conversation=None if conversation is None else str(conversation),
            ids={each.expression: matches[0] for each in self._ids if (matches := _matches(each, body))},
            problem=self._problem(text, bool(choices), keys),
            choices=choices,
            keys=keys,
            response_id=text.id if isinstance(text.id, str) and 0 < len(text.id) <= _LONGEST_ID else None,
        )
        self._add_messages(reply, text, found.get("messages"), request)
        return reply

    def _add_messages(self, reply: ParsedReply, text: Text, found: list[Any] | None, request: Any) -> None:
        chosen = "messages" in self._given
        selected = _conversation(found)
        if chosen and selected is None and is_match(match := self._selectors["messages"](request)):
            selected = match
        if selected is None and self._history and request is not None:
            chosen, selected = False, self._history(request)
        try:
            earlier = [] if selected is None else chat_messages(selected)
        except InputError as error:
            if chosen and reply.problem is None:
                reply.problem = Verdict.unchecked("unreadable_facts", f"The selected {error}.")
            earlier = []
        if text.earlier and not chosen:
            # The reply's copy of the conversation is the server's own, but may lack the request's context.
            passages = [each for each in earlier if each["role"] == "system" and each not in text.earlier]
            earlier = [*passages, *text.earlier]
        history = continued(earlier, text.steps)
        reply.history = history or None
        # The user's words alone are no facts: a reply that has nothing else must stay unchecked.
        has_evidence = reply.facts is not None or reply.context is not None
        if has_evidence or any(message["role"] not in ("user", "assistant") for message in history):
            reply.messages = reply.history
        elif chosen and selected is not None:
            reply.messages = history

    def _problem(self, text: Text, has_text: bool, keys: tuple[str, ...]) -> Verdict | None:
        if text.failed and not has_text:
            return Cause.ERROR_RESPONSE.because("The app reported an error in place of a reply.")
        if not text.choices:
            return Cause.NO_MATCH.because(f"{self._wanted} found no text in the reply. {keys_seen(keys)}")
        if text.failed or not text.finished:
            return Cause.INCOMPLETE.because("The stream reported an error, or stopped before its last event.")
        return None if has_text else Cause.NO_TEXT.because("The reply has no text.")

    def _read_envelope(self, text: str, request: Any) -> ParsedReply:
        """The guard's reading stands, except where a selector given here finds something."""
        theirs, body, headers = envelope.unpack(text)
        ours = self.read(body, headers, request)
        found = {name: value for name in self._given if (value := getattr(ours, name)) is not None}
        ours_may_stand = theirs.problem is None or theirs.problem.cause in (Cause.NO_MATCH, Cause.UNREADABLE)
        if self.format is not USUAL and ours.problem is None and ours_may_stand:
            found |= {"response": ours.response, "problem": None}
        return replace(theirs, **found, ids={**theirs.ids, **ours.ids}, keys=ours.keys)


def keys_seen(keys: Iterable[str]) -> str:
    return f"Keys seen: {', '.join(repr(key[:40]) for key in islice(keys, _MOST_KEYS)) or 'none'}."


def _choose_format(preset: str | None, response: str | None) -> Format:
    if preset is None:
        return USUAL if response is None else Selected.by(response)
    if preset not in PRESETS:
        raise ConfigError(f"There is no preset {preset!r}. Choose one of: {', '.join(PRESETS)}.")
    if response is not None:
        raise ConfigError("A preset already says where the text is. Give `preset` or `response`, not both.")
    return PRESETS[preset]


def _refuse_self_reference(name: str, selector: Selector, response: str | None) -> None:
    """Facts that hold the reply would support whatever it says."""
    around = selector.path is not None and re.match(rf"{re.escape(selector.expression)}\b", response or "")
    if around or selector.expression == response or selector.expression.strip() in ("@", "*"):
        raise ConfigError(
            f"The {name} selector {selector.expression!r} takes in the reply itself, so every reply would "
            "pass. Pick out the fields, as in '{name: name, address: address}'."
        )


def _matches(selector: Selector, body: Body) -> list[Any]:
    return [match for event in body.events if (match := select(selector, event)) is not None]


def _records(matches: list[Any] | None) -> Any:
    if not matches:
        return None
    matches = list(filter(is_match, matches))
    return matches[0] if len(matches) == 1 else merged(matches)


def _conversation(matches: list[Any] | None) -> Any:
    """A stream may send the whole conversation again and again, or one message at a time."""
    matches = list(filter(is_match, matches or ()))
    if all(isinstance(match, dict) and not match.keys() & {"messages", "input"} for match in matches):
        return matches or None
    if all(isinstance(match, list) for match in matches):
        return (
            list({repr(each): each for match in matches for each in match}.values())
            if matches[1:]
            else matches[0]
        )
    return matches[-1]


def _keys(body: Body) -> tuple[str, ...]:
    keys: dict[str, Any] = {}
    for event in body.events:
        if event.name:
            keys[event.name] = None
        if isinstance(event.value, dict):
            keys.update(event.value)
    return tuple(keys)


def _well_formed(text: str) -> str:
    """Join the halves of an emoji that JSON escapes split over two events."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
