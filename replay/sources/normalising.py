"""From the fields that a file has to the fields of a `Row`: other names, types, and missing ids."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.messages import chat_messages
from factbound.guard.rows import Row
from factbound.replay.sources.cells import is_list, is_records, parse_cell
from factbound.replay.sources.libraries import EXPECTED_KEYS, as_context, from_deepeval
from factbound.replay.sources.records import Data, Record
from factbound.scoring.aliases import ALIASES, ANSWER_KEYS, has_a_reply, truth
from factbound.scoring.fingerprints import fingerprint
from factbound.scoring.integrations.conversations import has_turns, turns_of, with_messages
from factbound.scoring.results import RESULT_KEYS

# Beside one of these, `answer` is what the model said, as in Ragas's older data sets.
# A question sheet's `reference` is as often a page number.
_BESIDE_A_REPLY = EXPECTED_KEYS - {"reference"} | {"contexts"}


class Normaliser:
    """Gives records our field names, checked types and ids.

    `with_replies` names the files in which some row has a model's reply. It is filled in on the first pass
    and kept for the next, since any row of a file may be the one that shows what its `answer` means.
    """

    def __init__(self, with_replies: set[str]) -> None:
        self._with_replies = with_replies
        self._occurrences: Counter[str] = Counter()

    def __call__(self, record: Record) -> Iterator[Record]:
        try:
            rows = [_typed(data) for data in self._rows(record)]
        except (ValueError, RecursionError) as error:
            raise InputError(f"{record.place}: {error}") from error
        name = rows[0].get("id") or self._derived_id(rows[0])
        for turn, data in enumerate(rows, 1):
            data["id"] = name
            if len(rows) > 1:
                data.update(id=f"{name}-{turn}", conversation=data.get("conversation") or name, turn=turn)
            yield Record(record.source, record.position, data)

    def _derived_id(self, data: Data) -> str:
        asked = data.get("request") or unicodedata.normalize("NFC", data.get("query") or "").strip()
        digest = fingerprint(asked)[:12]
        self._occurrences[digest] += 1
        return f"{digest}-{self._occurrences[digest]}"

    def _rows(self, record: Record) -> list[Data]:
        """Changes the record's dict, which the reader made for this alone."""
        data, names = record.data, list(record.data)
        for key in RESULT_KEYS.keys() & data.keys():
            del data[key]
        if data.get("origin") == "trace" and data.get("personal") is None:
            data["personal"] = True
        if record.is_ours:
            if data["version"] == 1 and "messages" in data:
                data["own_messages"] = data.pop("messages")  # In that version it was a field of the user's.
            return [data]

        if has_a_reply(data):
            self._with_replies.add(record.source)
        data = _renamed(from_deepeval(data), record.source in self._with_replies)
        data = _from_cells(data) if record.from_sheet else data
        if has_turns(data):
            return list(turns_of(data))
        data = with_messages(_without_own_messages(data))
        if data.get("origin") == "golden" and not data.get("query"):
            raise ValueError("the question is empty.")
        if not any(
            data.get(name) for name in ("query", "response", "request", "error", "origin", "messages")
        ):
            hint = "" if record.from_sheet else " Name yours with --column query=NAME --column response=NAME."
            raise ValueError(f"the row has no `query` and no `response`. Its fields are {names[:12]}.{hint}")
        return [data]


def to_row(record: Record) -> Row:
    try:
        return Row.from_json(record.data)
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from error
    except (TypeError, AttributeError) as error:
        cause = "`request` or `verdict` is not as factbound writes it. If the field is your own, rename it."
        raise InputError(f"{record.place}: {cause} ({error})") from error


def _renamed(data: Data, has_replies: bool) -> Data:
    is_answered = "answer" in data and not _BESIDE_A_REPLY.isdisjoint(data)
    if not (has_replies or is_answered) and not data.keys().isdisjoint((*ANSWER_KEYS, "source_passage")):
        data.setdefault("origin", "golden")
    for alias, name in ALIASES.items():
        if alias in data and data.get(name) is None and not (has_replies and alias in ANSWER_KEYS):
            value = data.pop(alias)
            data[name] = as_context(value) if name == "context" else value
    return data


def _from_cells(cells: Data) -> Data:
    """An empty cell is an absent field. An empty reply stays, so that nothing is put in its place."""
    data = {name: cell for name, cell in cells.items() if cell is not None or name in ("response", "turns")}
    for name, cell in data.items():
        if not isinstance(cell, str):
            continue
        if name in ("facts", "others"):
            data[name] = parse_cell(name, cell)
        elif name == "context" and is_list(cell):
            data[name] = as_context(cell)
        elif name in ("messages", "turns", "conversation") and is_records(cell):
            data[name] = parse_cell(name, cell)
        elif name in ("query", "response") and is_list(cell):
            # A reply may be JSON itself. It is an agent's steps only if it reads as messages.
            with suppress(ValueError):
                data[name] = chat_messages(parse_cell(name, cell)) or cell
    return data


def _without_own_messages(data: Data) -> Data:
    """Beside a question, a `messages` that is no list is a field of the user's, such as a count."""
    messages = data.get("messages")
    is_listed = isinstance(messages, list | dict | None) or (
        isinstance(messages, str) and is_records(messages)
    )
    if not is_listed and data.get("query"):
        data["own_messages"] = data.pop("messages")
    return data


def _typed(data: Data) -> Data:
    for name, (convert, wanted) in _TYPES.items():
        if (value := data.get(name)) is not None:
            try:
                data[name] = convert(value)
            except (KeyError, TypeError, ValueError):
                cause = f"`{name}` must be {wanted}, not {repr(value)[:60]}."
                raise ValueError(f"{cause} If the field means something else, rename it.") from None
    if data.get("unanswerable"):
        data["answerable"] = False
    return data


def _only(*types: type, where: Callable[[Any], object] = lambda _: True) -> Callable[[Any], Any]:
    def convert(value: Any) -> Any:
        if type(value) not in types or not where(value):
            raise TypeError
        return value

    return convert


def _name(value: Any) -> str | None:
    if type(value) not in (str, int):
        raise TypeError
    return str(value).strip() or None


def _is_request(value: dict[str, Any]) -> bool:
    return all(isinstance(value.get(name, ""), str) for name in ("method", "path", "query_string"))


_TYPES: dict[str, tuple[Callable[[Any], Any], str]] = {
    **dict.fromkeys(("id", "conversation"), (_name, "text or a whole number")),
    **dict.fromkeys(("query", "response", "error", "trace_id", "span_id"), (_only(str), "text")),
    **dict.fromkeys(
        ("answerable", "unanswerable", "grounded", "personal", "refused", "replaced", "fallback_only"),
        (truth, "true or false"),
    ),
    "request": (_only(dict, where=_is_request), "an object with method, path, query_string and body"),
    "verdict": (
        _only(dict, where=lambda value: value["grounded"] in (True, False, None)),
        "a check's verdict",
    ),
    "ids": (_only(dict), "an object"),
    **dict.fromkeys(("turn", "status", "version"), (lambda value: int(str(value)), "a whole number")),
    "context": (
        _only(str, list, where=lambda value: isinstance(value, str) or all(type(v) is str for v in value)),
        "text or a list of texts (records belong in `facts`)",
    ),
    "origin": (_only(str, where={"trace", "replay", "golden"}.__contains__), "trace, replay or golden"),
    "time": (_only(str, where=datetime.fromisoformat), "an ISO 8601 time"),
    "weight": (_only(int, float, where=lambda value: 0 < value < math.inf), "a number above 0"),
}
