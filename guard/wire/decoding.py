"""From a body's bytes to its text, without letting a small body unpack into a huge one."""

import zlib
from collections.abc import Callable, Mapping
from email.message import Message
from functools import lru_cache

from factbound.guard.wire.reply import Cause, ReadError

MAX_BYTES = 8 * 1024 * 1024

_MOVE_THE_GUARD = "Add GroundingMiddleware before the middleware that compresses, so that it runs inside it."


@lru_cache(maxsize=64)
def content_type(header: str) -> tuple[str, str]:
    """The media type and the codec that a Content-Type header names."""
    message = Message()
    message["content-type"] = header
    return header.partition(";")[0].strip().lower(), message.get_content_charset("utf-8")


def too_large(limit: int) -> ReadError:
    return ReadError(f"The body is larger than the limit of {limit:,} bytes.", Cause.TOO_LARGE)


def decode(body: bytes, headers: Mapping[str, str], limit: int) -> str:
    """Undo Content-Encoding and the charset. Header names are in lower case."""
    for coding in reversed(headers.get("content-encoding", "").lower().replace(",", " ").split()):
        if coding not in _DECOMPRESSORS:
            raise ReadError(f"The content encoding {coding!r} is not supported. {_MOVE_THE_GUARD}")
        if len(body) <= limit:
            body = _DECOMPRESSORS[coding](body, limit + 1)
    if len(body) > limit:
        raise too_large(limit)
    _, charset = content_type(headers.get("content-type", ""))
    try:
        return body.decode(charset).removeprefix("\ufeff")
    except (ValueError, LookupError):
        raise ReadError("The body is not text in the charset that its Content-Type names.") from None


def _inflate(body: bytes, most: int) -> bytes:
    stream = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32)  # With a gzip or a zlib header.
    try:
        data = stream.decompress(body, most)
    except zlib.error:
        raise ReadError("The compressed body is damaged.") from None
    if stream.unused_data:
        raise ReadError(f"More data follows the end of the compressed body. {_MOVE_THE_GUARD}")
    return _unless_cut(data, stream.eof or len(data) >= most)


def _unbrotli(body: bytes, most: int) -> bytes:
    try:
        import brotli  # type: ignore[import-untyped, unused-ignore]

        stream = brotli.Decompressor()
        data = stream.process(body, output_buffer_limit=most)
    except Exception:
        raise ReadError(f"The body is damaged, or brotli 1.2+ is not installed. {_MOVE_THE_GUARD}") from None
    return _unless_cut(data, stream.is_finished() or len(data) >= most)


def _unless_cut(data: bytes, finished: bool) -> bytes:
    if not finished:
        raise ReadError("The compressed body stops before its end.", Cause.INCOMPLETE)
    return data


_DECOMPRESSORS: dict[str, Callable[[bytes, int], bytes]] = {
    "identity": lambda body, most: body,
    "gzip": _inflate,
    "x-gzip": _inflate,
    "deflate": _inflate,
    "br": _unbrotli,
}
