"""The one row shape that runs through the whole loop: trace, case and transcript."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, Literal

from factbound.guard.errors import InputError
from factbound.guard.verdict import Finding, Verdict

FORMAT_VERSION = 2
CONTINUES = "histories"
"""The key of a stored line that leaves out what an earlier line of its segment holds."""


@dataclass(frozen=True, slots=True)
class Request:
    """What is needed to send a request again. Headers are never kept: they hold credentials."""

    method: str = "POST"
    path: str = ""
    query_string: str = ""
    body: Any = None
    content_type: str | None = None
    """Set when `body` is text to send as it is, such as a form. Otherwise `body` is a JSON value."""


@dataclass(frozen=True, slots=True)
class Call:
    """One call of a `@tool`, and what came of it."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    result: Any = None
    """What it returned. For a call that raised, the exception's attributes."""
    error: str | None = None
    """The exception's message, if it raised."""
    error_type: str | None = None
    effects: bool = False
    """The tool changes something, so a replay must not run it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """One question, its reply and the facts behind it. docs/formats.md describes each field."""

    id: str
    query: str | None = None
    response: str | None = None
    """What the model wrote, even when enforcement sent the user something else."""
    facts: Any = None
    others: Any = None
    context: str | list[str] | None = None
    messages: Any = None
    """The conversation that the model was shown before this reply."""
    calls: tuple[Call, ...] = ()
    """This turn's calls of a `@tool`, in the order in which they ended."""
    answerable: bool | None = None
    grounded: bool | None = None
    """Only ever a label. No judge may see it."""

    origin: Literal["trace", "replay", "golden"] | None = None
    """Who wrote `response`: production, a candidate build, or the author of a question sheet."""
    personal: bool = False
    """The text came from production and still holds personal data."""
    time: str | None = None
    request: Request | None = None
    conversation: str | None = None
    turn: int | None = None
    ids: Mapping[str, Any] = field(default_factory=dict)
    """Values that the server issued in this reply, by selector, for replay to map to new ones."""
    weight: float = 1.0
    verdict: Verdict | None = None
    refused: bool | None = None
    """The app's own signal that it had no answer."""
    replaced: bool = False
    """Enforcement sent the user a fallback in place of the model's reply."""
    fallback_only: bool = False
    """`response` is that fallback: what the model wrote could not be seen."""
    status: int | None = None
    error: str | None = None
    """Why there is no whole reply: an HTTP failure, a cut stream, an unreadable body."""
    response_id: str | None = None
    """The provider's id for the reply, where its format has one."""
    trace_id: str | None = None
    span_id: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The user's own fields, which travel with the row."""

    @property
    def effects(self) -> tuple[Call, ...]:
        """The calls that may have changed something. One that raised has an `error`."""
        return tuple(call for call in self.calls if call.effects)

    def to_json(self) -> dict[str, Any]:
        """The row as orjson writes it. `request`, `calls` and `verdict` stay dataclasses."""
        data = {"version": FORMAT_VERSION, **self.extra, **dict(zip(FIELDS, _values(self), strict=True))}
        if not self.calls and "calls" in self.extra:
            data["calls"] = self.extra["calls"]
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Row":
        """Read a row that already has our field names and an id."""
        version = data.get("version", FORMAT_VERSION)
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(f"the row has format version {version}; upgrade factbound to read it")
        if version == FORMAT_VERSION and CONTINUES in data:
            raise InputError("the row continues an earlier line of its segment; give the traces folder")
        known = {name: data[name] for name in FIELDS if data.get(name) is not None}
        if request := known.get("request"):
            known["request"] = Request(**request)
        if verdict := known.get("verdict"):
            marked = {
                name: tuple(Finding(**finding) for finding in verdict.get(name, ()))
                for name in ("findings", "doubts")
            }
            known["verdict"] = Verdict(**{**verdict, **marked})
        extra = {key: value for key, value in data.items() if key not in FIELDS and key != "version"}
        if "calls" in known:
            try:
                known["calls"] = tuple(_call(call) for call in known["calls"])
            except TypeError:
                extra["calls"] = known.pop("calls")  # A field of the user's own with the same name.
        return cls(**known, extra=extra)


def _call(data: Any) -> Call:
    return data if isinstance(data, Call) else Call(**data)


FIELDS = dict.fromkeys(f.name for f in fields(Row) if f.name != "extra")
_values = attrgetter(*FIELDS)
