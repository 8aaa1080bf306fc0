"""What a reply format must be able to do, and what the formats share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from factbound.guard.messages import Message
from factbound.guard.wire.formats.repeats import without_repeats
from factbound.guard.wire.framing import Body
from factbound.guard.wire.reply import CHOICE_SEPARATOR


@dataclass(slots=True)
class Text:
    """What a reply says to the user."""

    choices: Sequence[str]
    """Each alternative answer. Empty when the body is not in this format at all."""
    finished: bool = True
    failed: bool = False
    """The app reported an error inside a successful response."""
    refused: bool | None = None
    id: Any = None
    """The provider's id for the response."""
    steps: Sequence[Message] = ()
    """The tool calls and results that the reply shows."""
    earlier: Sequence[Message] = ()
    """The conversation before this turn, where the reply repeats it."""


class Format(Protocol):
    @property
    def selectors(self) -> Mapping[str, str]:
        """Where `query`, `facts` and the like are, unless the user says otherwise.

        `query` and `history` select from the request, and the others from the reply.
        """

    def read(self, body: Body) -> Text: ...

    def rewrite(self, body: Body, text: str) -> Body:
        """The same reply saying `text` instead. A body that could not be read comes with no events."""


class Sayings:
    """The texts of a stream's messages, which come as deltas, as whole copies or as both.

    A client may show any version of a message, so one that differs from the others is read too.
    """

    def __init__(self) -> None:
        self._versions: dict[Any, dict[Any, list[str]]] = {}

    def add_delta(self, message: Any, text: str, channel: str = "") -> None:
        if text:
            self._versions.setdefault(message, {}).setdefault((channel,), []).append(text)

    def add_copy(self, message: Any, text: str) -> None:
        """A copy that goes on from the one before it takes its place."""
        if text:
            versions = self._versions.setdefault(message, {})
            if isinstance(last := next(reversed(versions), None), str) and text.startswith(last):
                del versions[last]
            versions[text] = [text]

    @property
    def speakers(self) -> list[Any]:
        """The messages that have text, in order."""
        return list(self._versions)

    def replaced_in(self, value: Any, fallback: str) -> Any:
        """`value` without copies of the whole reply or of its last message, as in a state's `answer`."""
        versions = next(reversed(self._versions.values()), {})
        for rejected in dict.fromkeys(filter(None, [self.text, *map("".join, versions.values())])):
            value = without_repeats(value, rejected, fallback)
        return value

    @property
    def text(self) -> str:
        texts = ["".join(pieces) for versions in self._versions.values() for pieces in versions.values()]
        return CHOICE_SEPARATOR.join(dict.fromkeys(texts))


def tool_steps(messages: Sequence[Message]) -> list[Message]:
    """Only the calls and results: what the assistant says in this turn is the reply, not its history."""
    steps = [message for message in messages if message["role"] == "tool" or "tool_calls" in message]
    return [step if step["role"] == "tool" else step | {"content": None} for step in steps]


def continued(earlier: Sequence[Message], steps: Sequence[Message]) -> list[Message]:
    """The conversation up to the answer. If it already holds the answer, that is taken off its end."""
    history = list(earlier)
    while history and history[-1]["role"] == "assistant" and "tool_calls" not in history[-1]:
        history.pop()
    return [*history, *steps]
