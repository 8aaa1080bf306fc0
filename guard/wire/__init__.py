"""Reading a chat reply off the wire. The middleware and `replay` share this code."""

from factbound.guard.wire.formats import PRESETS
from factbound.guard.wire.names import REPLACED_HEADER, REPLAY_HEADER, REPLAY_SECRET_VARIABLE
from factbound.guard.wire.reader import ReplyReader
from factbound.guard.wire.reply import ParsedReply, Reply
from factbound.guard.wire.selectors import Selector

__all__ = [
    "PRESETS",
    "REPLACED_HEADER",
    "REPLAY_HEADER",
    "REPLAY_SECRET_VARIABLE",
    "ParsedReply",
    "Reply",
    "ReplyReader",
    "Selector",
]
