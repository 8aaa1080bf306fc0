"""What the middleware sends in place of a reply when the request holds the replay secret.

It carries the guard's own reading of the reply, and the app's body as it was written, so that the
replay's selectors can still find ids in it.
"""

import base64
import json
from collections.abc import Mapping
from dataclasses import asdict

from factbound.guard.verdict import Verdict
from factbound.guard.wire.reply import ReadError, Reply

VERSION = 1

_FIELDS = ("response", "facts", "others", "context", "refused", "conversation", "ids", "replaced")
_HEADERS = ("content-type", "content-encoding")


def pack(reply: Reply, body: bytes, headers: Mapping[str, str]) -> bytes:
    envelope = {
        "version": VERSION,
        **{name: getattr(reply, name) for name in _FIELDS},
        "problem": None if reply.problem is None else asdict(reply.problem),
        "headers": {name: headers[name] for name in _HEADERS if name in headers},
        "body": base64.b64encode(body).decode(),
    }
    return json.dumps(envelope).encode()


def unpack(text: str) -> tuple[Reply, bytes, Mapping[str, str]]:
    envelope = json.loads(text)
    if envelope["version"] > VERSION:
        raise ReadError("The app runs a newer factbound than this one. Upgrade factbound here.")
    problem = envelope["problem"]
    reply = Reply(
        **{name: envelope[name] for name in _FIELDS},
        privileged=True,
        problem=None if problem is None else Verdict.unchecked(problem["cause"], problem["reason"]),
    )
    return reply, base64.b64decode(envelope["body"]), envelope["headers"]
