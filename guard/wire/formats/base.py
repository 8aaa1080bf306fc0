"""What a reply format must be able to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from factbound.guard.wire.framing import Body


@dataclass(slots=True)
class Text:
    """What a reply says to the user."""

    choices: Sequence[str]
    """Each alternative answer. Empty when the body is not in this format at all."""
    finished: bool = True
    failed: bool = False
    """The app reported an error inside a successful response."""
    refused: bool | None = None


class Format(Protocol):
    @property
    def selectors(self) -> Mapping[str, str]:
        """Where `query`, `facts` and the like are, unless the user says otherwise."""

    def read(self, body: Body) -> Text: ...

    def rewrite(self, body: Body, text: str) -> Body:
        """The same reply saying `text` instead. A body that could not be read comes with no events."""
