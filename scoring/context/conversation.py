"""A conversation as facts: what its tools returned, and what its instructions say on the reply's subject."""

from collections.abc import Iterator, Sequence

import orjson

from factbound.guard.exact.facts.conversation import Part, found_nothing, parts_of
from factbound.guard.exact.facts.keys import key_words
from factbound.guard.exact.facts.model import Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.messages import Message
from factbound.scoring.context.relevance import choose, lines_of
from factbound.scoring.context.restating import Restated, restate

_WORDS_FOR_EACH_SENTENCE = 80
_LONGEST_ARGUMENTS = 300


def tool_results(messages: Sequence[Message], table: Table) -> Iterator[Restated]:
    """In the order of the calls, each under a sentence that says how it went. `table` holds the messages."""
    results = {root.order: root for root in table.roots if root.source is Source.TOOL}
    calls = (part for part in parts_of(messages) if part.source is Source.TOOL)
    for number, call in enumerate(calls, 1):
        yield Restated(_outcome(number, call), "")
        if call.order in results:
            yield from restate(results[call.order], table, f"result {number}")


def instructions(messages: Sequence[Message], response: str) -> list[str]:
    """Only the statements that bear on the reply, and as quotations: a judge must not obey them."""
    texts = (part.content for part in parts_of(messages) if part.source is Source.SYSTEM)
    lines = [line for text in texts for line in lines_of(text)]
    bearing = {
        line for said in lines_of(response) for line in choose(said.words, lines, _WORDS_FOR_EACH_SENTENCE)
    }
    quotations = (
        line.text.replace('"', "'") for line in lines if line in bearing or (not bearing and line is lines[0])
    )
    return [f'The app\'s own text says: "{quotation}"' for quotation in quotations]


def _outcome(number: int, call: Part) -> str:
    name = " ".join(key_words(call.tool)) or "a tool"
    arguments = orjson.dumps(call.arguments, default=str).decode() if call.arguments else ""
    asked = f" with {arguments}" if 0 < len(arguments) <= _LONGEST_ARGUMENTS else ""
    outcome = "failed" if call.failed else "returned nothing" if found_nothing(call.content) else "succeeded"
    return f"Result {number} is of the call to {name}{asked}, which {outcome}."
