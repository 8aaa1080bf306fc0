"""What `replay` and the middleware say to each other when a request holds the replay secret.

The answer is an envelope: the guard's own reading of the reply, and the app's body as it was written, so
that the replay's selectors can still find ids in it. The request may bring a recording of tool calls.
"""

import base64
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from factbound.guard.rows import Call
from factbound.guard.serialising import dumps, loads
from factbound.guard.verdict import Verdict
from factbound.guard.wire.names import CONFIRMED_HEADER, RECORDING_HEADER
from factbound.guard.wire.reply import ParsedReply, ReadError

VERSION = 2
MAX_RECORDING = 32 * 2**20

_FIELDS = ("response", "facts", "others", "context", "refused", "conversation", "ids", "replaced")
_SINCE_VERSION_2 = ("messages", "calls", "response_id")
_HEADERS = ("content-type", "content-encoding")


def pack(reply: ParsedReply, body: bytes, headers: Mapping[str, str]) -> bytes:
    return dumps(
        {
            # An older `replay` would overlook an agent's facts, and can read all else.
            "version": VERSION if reply.messages is not None or reply.calls else 1,
            **{name: getattr(reply, name) for name in (*_FIELDS, *_SINCE_VERSION_2, "problem")},
            "headers": {name: headers[name] for name in _HEADERS if name in headers},
            "body": base64.b64encode(body).decode(),
        }
    )


def unpack(text: str) -> tuple[ParsedReply, bytes, Mapping[str, str]]:
    envelope = loads(text.encode())
    if envelope["version"] > VERSION:
        raise ReadError("The app runs a newer factbound than this one. Upgrade factbound here.")
    problem = envelope["problem"]
    reply = ParsedReply(
        **{name: envelope[name] for name in _FIELDS},
        messages=envelope.get("messages"),
        calls=tuple(Call(**call) for call in envelope.get("calls", ())),
        response_id=envelope.get("response_id"),
        privileged=True,
        problem=None if problem is None else Verdict.unchecked(problem["cause"], problem["reason"]),
    )
    return reply, base64.b64decode(envelope["body"]), envelope["headers"]


def confirms(headers: Mapping[str, str]) -> bool:
    """Whether the answer to an OPTIONS request with the secret promises that no effect will happen."""
    return any(name.lower() == CONFIRMED_HEADER.lower() for name in headers)


class Recording(NamedTuple):
    calls: Sequence[Call] = ()
    """The best match for a call comes first."""
    every_tool: bool = False
    """Tools without effects are answered from it too."""


def with_recording(
    body: bytes, calls_by_turn: Sequence[Sequence[Call]], turn: int, recorded_tools: bool
) -> tuple[bytes, dict[str, str]]:
    """A request's body with its recording in front, and the header that says how long that is.

    A header could not hold it. And an app that does not know the secret finds the body broken, and stops.
    A build may make a call a turn sooner or later than production did, so the other turns' calls follow.
    """
    nearest_first = [*reversed(calls_by_turn[: turn + 1]), *calls_by_turn[turn + 1 :]]
    calls = [call for calls in nearest_first for call in calls if call.effects or recorded_tools]
    if not calls and not recorded_tools:
        return body, {}
    recording = dumps({"calls": calls, "every_tool": recorded_tools})
    return recording + body, {RECORDING_HEADER.lower(): str(len(recording))}


def read_recording(data: bytes) -> Recording:
    recording = loads(data)
    return Recording([Call(**call) for call in recording["calls"]], bool(recording["every_tool"]))
