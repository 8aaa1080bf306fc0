"""A conversation as facts: what its tools returned, and what its instructions say on the reply's subject."""

from typing import Any

import orjson

from factbound.guard.messages import chat_messages
from factbound.scoring.claims import sentences
from factbound.scoring.claims.words import content
from factbound.scoring.context import Template, build_retrieval_context


def conversation_context(messages: Any, response: str, template: Template | None) -> list[str]:
    said, lines = set(content(response)), []
    for message in chat_messages(messages):
        text = str(message.get("content") or "")
        if message["role"] == "tool":
            try:
                lines += build_retrieval_context(orjson.loads(text), template)
            except orjson.JSONDecodeError:
                lines.append(f'A tool answered: "{text}"')
        elif message["role"] in ("system", "developer"):
            bearing = (
                span.text for span in sentences(text) if len(said.intersection(content(span.text))) > 1
            )
            lines += [f'The app\'s own text says: "{sentence}"' for sentence in bearing]
    return lines
