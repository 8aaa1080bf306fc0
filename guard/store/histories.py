"""Storing a conversation's history once in a segment, although each of its turns brings it again.

A line lists its histories under `histories`. Where one repeats a run of an earlier line's, the run is cut
out, and the entry says where to find it. Writer and reader forget old histories by the same rule, so both
need only bounded memory.
"""

import os
from collections import OrderedDict
from collections.abc import Iterator
from functools import reduce
from itertools import islice, pairwise
from operator import getitem
from typing import Any

import orjson

from factbound.guard.fairness import LONG, giving_way, parse_json
from factbound.guard.rows import CONTINUES, Row
from factbound.guard.serialising import kept

WINDOW_BYTES = 32 * 2**20
"""How much history, of the conversations that spoke last, a later line may refer to. Part of the format."""
FEWEST_ITEMS = 3
MOST_ITEMS = 10_000
FEWEST_BYTES = 1024
MOST_LISTS = 8

Place = tuple[str, ...]
Items = list[bytes]


def places_in(row: Row) -> tuple[Place, ...]:
    """Where a row may hold a history: in `messages`, and in any list of its request's body."""
    body = row.request.body if row.request else None
    return (
        *_lists(row.messages, ("messages",), 0),
        *islice(_lists(body, ("request", "body"), 3), MOST_LISTS),
    )


def _lists(value: Any, place: Place, levels: int) -> Iterator[Place]:
    if isinstance(value, list) and FEWEST_ITEMS <= len(value) <= MOST_ITEMS:
        yield place
    elif isinstance(value, dict) and levels:
        for key, item in value.items():
            if isinstance(item, list | dict) and len(str(key)) < 100:
                yield from _lists(item, (*place, key), levels - 1)


class _Window:
    """The latest histories, by their random names."""

    def __init__(self) -> None:
        self.histories: OrderedDict[str, tuple[Items, int]] = OrderedDict()
        self._bytes = 0

    def add(self, entry: dict[str, Any], items: Items) -> None:
        if entry.get("supersedes"):
            self._forget(entry["from"])
        if entry["name"] in self.histories:  # The same segment twice in one file.
            self._forget(entry["name"])
        self.histories[entry["name"]] = items, entry["bytes"]
        self._bytes += entry["bytes"]
        while self._bytes > WINDOW_BYTES:
            self._forget(next(iter(self.histories)))

    def _forget(self, name: str) -> None:
        self._bytes -= self.histories.pop(name)[1]


class Shortener(_Window):
    """Writes one segment's lines."""

    def __init__(self) -> None:
        super().__init__()
        self._anchors: dict[int, tuple[str, int]] = {}
        """From two neighbouring items to a history that has them, and their position in it."""
        self._anchors_of: dict[str, list[int]] = {}

    def shorten(self, line: bytes, places: tuple[Place, ...]) -> bytes:
        if not places or len(line) < FEWEST_BYTES:
            return line
        try:
            record = orjson.loads(line) if len(line) < LONG else parse_json(line)
            holders = [reduce(getitem, place[:-1], record) for place in places]
            lists = [_items(h[p[-1]]) for h, p in zip(holders, places, strict=True)]
        except (LookupError, TypeError, ValueError):
            return line  # An odd key or value changed on its way into JSON.
        entries = []
        for place, holder, items in zip(places, holders, lists, strict=True):
            if (size := sum(map(len, items))) < FEWEST_BYTES:
                continue
            # Rows of one conversation never depend on another's, which someone may want to erase.
            keys = [hash((record["conversation"], place, *pair)) for pair in pairwise(items)]
            name = os.urandom(8).hex()
            entry = {"place": place, "name": name, "bytes": size + 64 * len(items)}
            if run := self._longest_run(items, keys):
                entry |= run
                del holder[place[-1]][run["at"] : run["at"] + run["stop"] - run["start"]]
            self._anchors_of[name] = []
            # An app may rewrite its last messages, or drop its first.
            for position in (len(keys) // 2, len(keys) - 1):
                self._anchors[keys[position]] = name, position
                self._anchors_of[name].append(keys[position])
            self.add(entry, items)
            entries.append(entry)
        if not entries:
            return line
        return orjson.dumps(record | {CONTINUES: entries}, option=orjson.OPT_APPEND_NEWLINE)

    def _longest_run(self, items: Items, keys: list[int]) -> dict[str, Any] | None:
        best: dict[str, Any] | None = None
        for position, key in enumerate(keys):
            if key not in self._anchors:
                continue
            name, start = self._anchors[key]
            earlier, shift, stop = self.histories[name][0], position - start, start
            if best and best["from"] == name and best["at"] <= position < best["at"] + _length(best):
                continue
            while min(start, start + shift) > 0 and earlier[start - 1] == items[start + shift - 1]:
                start -= 1
            while stop < min(len(earlier), len(items) - shift) and earlier[stop] == items[stop + shift]:
                stop += 1
            if stop - start > (_length(best) if best else 0):
                best = {"from": name, "start": start, "stop": stop, "at": start + shift}
                best["supersedes"] = 2 * (stop - start) > len(earlier)
        return best

    def _forget(self, name: str) -> None:
        super()._forget(name)
        for key in self._anchors_of.pop(name):
            if self._anchors.get(key, ("",))[0] == name:
                del self._anchors[key]


def _items(values: list[Any]) -> Items:
    return [kept(value) for value in giving_way(values)]


def _length(run: dict[str, Any]) -> int:
    return int(run["stop"] - run["start"])


class Restorer(_Window):
    """Reads one segment's lines, in their order."""

    def restore(self, record: Any) -> Any:
        """The record as it was before it was stored. It keeps `histories` if an earlier line is missing."""
        if not isinstance(record, dict) or record.get("version") != 2 or CONTINUES not in record:
            return record
        try:
            for entry in record[CONTINUES]:
                own: Any = reduce(getitem, entry["place"], record)
                items = _items(own)
                if "from" in entry:
                    run, at = self.histories[entry["from"]][0][entry["start"] : entry["stop"]], entry["at"]
                    items[at:at] = run
                    own[at:at] = orjson.loads(b"[%b]" % b",".join(run))
                self.add(entry, items)
        except (LookupError, TypeError):
            return record
        del record[CONTINUES]
        return record
