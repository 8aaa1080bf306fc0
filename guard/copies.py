"""A reply that has landed among its own sources, where it would support itself."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from factbound.guard.records import MAX_DEPTH
from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict

_SPEAKER = r"(?<!\w)(?i:assistant|ai|bot|chatbot|agent|model)\W{0,3}:\W{0,4}"
# An `answer` or a `text` may be a stored one, which the app is right to repeat word for word.
_REPLY_KEY = re.compile(r"(?i)(?:\w*_)?(?:response|reply|completion|output)(?:_?text)?")


def without_copies(row: Row) -> Row:
    """A source that held nothing but the reply is unknown, not empty."""
    row = _without_marked_copies(row)
    return replace(row, context=row.context[:-1]) if row.context and _ends_with_reply(row) else row


def checked_without_copies(row: Row, check: Callable[[Row], Verdict]) -> Verdict:
    """A last passage that is the reply may be a real one, quoted whole. Then only a record refutes it."""
    row = _without_marked_copies(row)
    if not _ends_with_reply(row):
        return check(row)
    verdict = check(without_copies(row))
    unsure = [found for found in verdict.findings if found.expected is None or row.facts is None]
    if not unsure:
        return verdict
    doubts = sorted([*verdict.doubts, *unsure], key=lambda doubt: doubt.start)
    return Verdict.of(tuple(found for found in verdict.findings if found not in unsure), tuple(doubts))


def _ends_with_reply(row: Row) -> bool:
    """A lone passage is the one that the app chose to quote."""
    passages = row.context if isinstance(row.context, list) else []
    return len(passages) > 1 and passages[-1] == row.response and passages[0] != row.response


def _without_marked_copies(row: Row) -> Row:
    """Copies that a speaker's name, a role or a key marks as the model's own words."""
    reply = (row.response or "").strip()
    if not reply:
        return row
    facts = None if row.facts == row.response else _without(row.facts, reply)
    others, context = _without(row.others, reply), _without(row.context, reply)
    if facts is row.facts and others is row.others and context is row.context:
        return row
    return replace(row, facts=facts, others=others, context=context)


def _without(value: Any, reply: str, depth: int = MAX_DEPTH) -> Any:
    """The very same object if it holds no copy, and None if it holds nothing else."""
    if isinstance(value, str):
        if reply not in value:
            return value
        text, copies = re.subn(rf"{_SPEAKER}(?<![\w$]){re.escape(reply)}", "", value)
        return (text.strip() or None) if copies else value
    if not depth or not isinstance(value, dict | list):
        return value
    kept: dict[Any, Any] = {}
    changed = False
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        rest = None if _is_copy(value, key, reply) else _without(item, reply, depth - 1)
        changed |= rest is not item
        if rest is not None or item is None:
            kept[key] = rest
    if not changed:
        return value
    return (kept if isinstance(value, dict) else list(kept.values())) or None


def _is_copy(holder: Any, key: Any, reply: str) -> bool:
    if not (isinstance(key, str) and isinstance(holder[key], str) and holder[key].strip() == reply):
        return False
    return bool(_REPLY_KEY.fullmatch(key)) or holder.get("role", holder.get("type")) in ("assistant", "ai")
