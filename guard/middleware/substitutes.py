"""Responses that the guard sends in place of the app's."""

from dataclasses import dataclass
from http import HTTPStatus

from starlette.types import Message

from factbound.guard.middleware.capture import Capture
from factbound.guard.wire import envelope
from factbound.guard.wire.decoding import content_type
from factbound.guard.wire.framing import Body, declared_framing, serialise
from factbound.guard.wire.names import REPLACED_HEADER, REPLAY_MEDIA_TYPE
from factbound.guard.wire.reader import ReplyReader
from factbound.guard.wire.reply import Reply

# They describe the old bytes, or would let a cache keep the new ones.
_STALE_HEADERS = frozenset(
    b"accept-ranges cache-control content-digest content-encoding content-length content-md5 content-range "
    b"content-type digest etag expires last-modified repr-digest trailer transfer-encoding".split()
)
_REPLACED = (REPLACED_HEADER.lower().encode(), b"true")


@dataclass(frozen=True, slots=True)
class Substitute:
    body: bytes
    content_type: str
    status: int | None = None
    """None keeps the app's."""
    is_fallback: bool = True

    def messages(self, start: Message) -> list[Message]:
        """Cookies, CORS and the app's own headers are kept from its `start` message."""
        headers = [(name, value) for name, value in start["headers"] if name.lower() not in _STALE_HEADERS]
        headers += [(b"content-length", b"%d" % len(self.body)), (b"cache-control", b"no-store")]
        if self.content_type:
            headers.append((b"content-type", self.content_type.encode("latin-1")))
        if self.is_fallback:
            headers.append(_REPLACED)
        return [
            {"type": "http.response.start", "status": self.status or start["status"], "headers": headers},
            {"type": "http.response.body", "body": self.body},
        ]


def in_same_format(text: str, capture: Capture, reader: ReplyReader) -> Substitute | None:
    """The app's response saying `text`, or None if no such response reads back as just that."""
    label = capture.headers.get("content-type", "")
    media_type, charset = content_type(label)
    if charset != "utf-8":
        label = f"{media_type}; charset=utf-8"
    try:
        body = reader.format.rewrite(reader.parse(bytes(capture.body.data), capture.headers), text)
    except Exception:
        body = reader.format.rewrite(Body(declared_framing(media_type), []), text)
    data = serialise(body)
    said = reader.read(data, {"content-type": label}).response or ""
    words, wanted = "".join(said.split()), "".join(text.split())
    return Substitute(data, label) if words and not words.replace(wanted, "") else None


def as_error(text: str) -> Substitute:
    """For a client that expects a shape which the guard cannot write."""
    return Substitute(text.encode(errors="replace"), "text/plain; charset=utf-8", HTTPStatus.BAD_GATEWAY)


def for_replay(reply: Reply, capture: Capture) -> Substitute:
    body = envelope.pack(reply, bytes(capture.body.data), capture.headers)
    return Substitute(body, REPLAY_MEDIA_TYPE, is_fallback=False)
