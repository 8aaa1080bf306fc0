"""From the fields that a file has to the fields of a `Row`: other names, types, and missing ids."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.rows import Row
from factbound.replay.sources.records import Record
from factbound.scoring.aliases import ALIASES
from factbound.scoring.fingerprints import fingerprint
from factbound.scoring.results import RESULT_KEYS

_GOLDEN_KEYS = {"answer", "answer_text", "source_passage"}
_TRUTH = {"true": True, "yes": True, "y": True, "1": True}
_TRUTH |= {"false": False, "no": False, "n": False, "0": False}


def normalised(records: Iterable[Record], occurrences: Counter[str]) -> Iterator[Record]:
    """Records with our field names, checked types and ids. `occurrences` counts the requests seen so far."""
    for record in records:
        try:
            data = _typed(_renamed(record.data))
        except ValueError as error:
            raise InputError(f"{record.place}: {error}") from error
        if not data.get("id"):
            digest = _request_digest(data)
            occurrences[digest] += 1
            data["id"] = f"{digest}-{occurrences[digest]}"
        yield Record(record.source, record.line, data)


def to_row(record: Record) -> Row:
    try:
        return Row.from_json(record.data)
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from error
    except (TypeError, AttributeError) as error:
        cause = "`request` or `verdict` is not as factbound writes it. If the field is your own, rename it."
        raise InputError(f"{record.place}: {cause} ({error})") from error


def _renamed(data: dict[str, Any]) -> dict[str, Any]:
    """Changes the dict, which the reader made for this alone."""
    for key in RESULT_KEYS.keys() & data.keys():
        del data[key]
    if data.get("origin") == "trace" and data.get("personal") is None:
        data["personal"] = True
    if "version" in data and "origin" in data:
        # We wrote this row, so any other name in it is a field of the user's.
        return data
    if _GOLDEN_KEYS & data.keys() and not {"response", "response_text"} & data.keys():
        data.setdefault("origin", "golden")
    for alias, name in ALIASES.items():
        if alias in data and data.get(name) is None:
            data[name] = data.pop(alias)
    if data.get("origin") == "golden" and not data.get("query"):
        raise ValueError("the question is empty.")
    if not any(data.get(name) for name in ("query", "response", "request", "error", "origin")):
        raise ValueError(f"the row has no `query` and no `response`. Its fields are {list(data)[:12]}.")
    return data


def _typed(data: dict[str, Any]) -> dict[str, Any]:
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


def _request_digest(data: dict[str, Any]) -> str:
    asked = data.get("request") or unicodedata.normalize("NFC", data.get("query") or "").strip()
    return fingerprint(asked)[:12]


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


def _truth(value: Any) -> bool:
    return _TRUTH[str(value).strip().lower()]


_TYPES: dict[str, tuple[Callable[[Any], Any], str]] = {
    **dict.fromkeys(("id", "conversation"), (_name, "text or a whole number")),
    **dict.fromkeys(("query", "response", "error", "trace_id", "span_id"), (_only(str), "text")),
    **dict.fromkeys(
        ("answerable", "unanswerable", "grounded", "personal", "refused", "replaced", "fallback_only"),
        (_truth, "true or false"),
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
