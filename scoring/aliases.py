"""Other ways to write a row's fields, which files and Python callers may use alike. The first name wins."""

import re
from collections.abc import Mapping
from typing import Any

ALIASES = {
    **dict.fromkeys(("message", "question_text", "question", "user_input", "input"), "query"),
    **dict.fromkeys(("response_text", "actual_output", "actualOutput", "answer_text", "answer"), "response"),
    "recommended_facility": "facts",
    **dict.fromkeys(
        ("source_passage", "retrieved_contexts", "contexts", "retrieval_context", "retrievalContext"),
        "context",
    ),
}

ANSWER_KEYS = frozenset({"answer", "answer_text"})
"""These may hold the expected answer, so they never stand in for a model's reply that is missing."""

CONVERSATION_KEYS = ("messages", "turns")

_TRUTH = dict.fromkeys(("true", "yes", "y", "1", "1.0"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "0", "0.0"), False)
_REPLY_KEYS = {"response", *(alias for alias, name in ALIASES.items() if name == "response")} - ANSWER_KEYS
_LIKE_A_REPLY = re.compile(
    r"""(?:model|llm|ai|bot|chatbot|assistant|agent|app|rag|system|generated|predicted|actual)
        [_ -]?(?:answer|response|reply|output)s?
      | (?:output|prediction|completion|generation|reply|response)s?(?:[_ -]?text)? | generated_text""",
    re.IGNORECASE | re.VERBOSE,
)


def names_of(field: str) -> list[str]:
    return [field, *(alias for alias, name in ALIASES.items() if name == field)]


def unread_replies(row: Mapping[str, Any]) -> list[str]:
    """Fields such as `prediction`. They are not read, but beside one, `answer` may be the expected answer."""
    named = (key for key in row if key not in _REPLY_KEYS and _LIKE_A_REPLY.fullmatch(str(key)))
    return [key for key in named if isinstance(row[key], str | list | dict)]


def has_a_reply(row: Mapping[str, Any]) -> bool:
    """Whether the row has a place for the model's reply, even an empty one, other than its `answer`."""
    return not _REPLY_KEYS.isdisjoint(row) or bool(unread_replies(row))


def truth(value: Any) -> bool:
    """A yes or a no as people and pandas write it."""
    if (word := str(value).strip().lower()) not in _TRUTH:
        raise ValueError(f"{value!r} is neither true nor false.")
    return _TRUTH[word]
