"""Choosing whole conversations: by verdict, without repeats, and as a seeded sample."""

import hashlib
import heapq
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

import orjson

from factbound.guard.errors import ConfigError
from factbound.guard.verdict import Verdict
from factbound.guard.wire import Selector

_LABELS = ("pass", "fail", "doubt", "unchecked")


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which rows to read. A row with no time passes the dates, and one with no verdict passes `verdict`."""

    since: date | None = None
    until: date | None = None
    verdict: tuple[str, ...] = ()
    """Keep the conversations that have a turn with one of these verdicts of the check."""
    sample: int | None = None
    """How many conversations to draw. A lone row is one."""
    seed: int = 0
    stratify: str | None = None
    """A selector into the row. Its values share the sample equally, as far as their sizes allow."""
    unique: bool = False
    """Of the conversations that ask the same questions, keep the first."""

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise ConfigError(f"--since {self.since} is after --until {self.until}.")
        if unknown := set(self.verdict) - set(_LABELS):
            raise ConfigError(f"--verdict must be pass, fail, doubt or unchecked, not {unknown.pop()!r}.")
        if self.sample is not None and self.sample < 1:
            raise ConfigError("--sample must be at least 1.")
        if self.stratify and self.sample is None:
            raise ConfigError("--stratify shares out a sample: give --sample too.")

    @property
    def chooses(self) -> bool:
        return bool(self.verdict or self.sample or self.unique)

    def in_dates(self, data: dict[str, Any]) -> bool:
        if not (self.since or self.until) or not data.get("time"):
            return True
        time = datetime.fromisoformat(data["time"])
        day = (time.astimezone(UTC) if time.tzinfo else time).date()
        return (self.since or day) <= day <= (self.until or day)

    def key(self, data: dict[str, Any]) -> int:
        """The conversation's number in the draw, which depends on the seed and on nothing around it."""
        conversation = data.get("conversation")
        name = f"row {data.get('id')}" if conversation is None else f"conversation {conversation}"
        return _digest(f"{self.seed} {name}")

    def choose(self, rows: Iterable[dict[str, Any]]) -> dict[int, float]:
        """The key of each chosen conversation, with the factor by which its rows' weights grow."""
        conversations = self._conversations(rows)
        if self.sample is None:
            return {conversation.key: 1.0 for conversation in conversations}
        return self._draw(conversations, self.sample)

    def _conversations(self, rows: Iterable[dict[str, Any]]) -> Iterator["_Conversation"]:
        """Turns are scattered over the input. A temporary database gathers them in flat memory."""
        query = """SELECT key, max(weight), min(stratum), group_concat(asked) AS asked, min(rowid) AS first
                   FROM turns GROUP BY key HAVING max(wanted)"""
        if self.unique:
            query = f"SELECT *, min(first) FROM ({query}) GROUP BY asked"
        with closing(sqlite3.connect("")) as database:
            database.execute("CREATE TABLE turns (key, weight, stratum, asked, wanted)")
            database.executemany("INSERT INTO turns VALUES (?, ?, ?, ?, ?)", self._turns(rows))
            for key, weight, stratum, *_ in database.execute(query):
                yield _Conversation(weight * 2**63 / (key + 1), key, weight, stratum)

    def _turns(self, rows: Iterable[dict[str, Any]]) -> Iterator[tuple[Any, ...]]:
        select = Selector(self.stratify) if self.stratify else None
        for data in rows:
            verdict = data.get("verdict")
            label = Verdict(verdict["grounded"], cause=verdict.get("cause")).label if verdict else None
            stratum = select(data | {"verdict": label}) if select else None
            yield (
                self.key(data),
                data.get("weight") or 1.0,
                None if stratum is None else orjson.dumps(stratum, option=orjson.OPT_SORT_KEYS),
                _digest(_wording(data)) if self.unique else None,
                not self.verdict or label is None or label in self.verdict,
            )

    def _draw(self, conversations: Iterable["_Conversation"], size: int) -> dict[int, float]:
        """Priority sampling: the highest weight / uniform number wins, and the first loser sets the weights.

        The store keeps every failure and a share of the rest. Drawing by weight undoes that.
        """
        leaders: defaultdict[bytes | None, list[_Conversation]] = defaultdict(list)
        for conversation in conversations:
            heap = leaders[conversation.stratum]
            (heapq.heappushpop if len(heap) > size else heapq.heappush)(heap, conversation)
            if len(leaders) > size:
                raise ConfigError(
                    f"--stratify {self.stratify} has more values than --sample {size} can hold."
                )
        if self.stratify and set(leaders) == {None}:
            raise ConfigError(f"--stratify {self.stratify} matches no row. Name a field, such as verdict.")

        chosen: dict[int, float] = {}
        for stratum, share in _shares({name: len(heap) for name, heap in leaders.items()}, size).items():
            ranked = sorted(leaders[stratum], reverse=True)
            bar = ranked[share].priority if len(ranked) > share else 0.0
            chosen |= {winner.key: max(1.0, bar / winner.weight) for winner in ranked[:share]}
        return chosen


class _Conversation(NamedTuple):
    priority: float
    key: int
    weight: float
    stratum: bytes | None


def _shares(sizes: dict[bytes | None, int], total: int) -> Counter[bytes | None]:
    """Equal shares. What a small stratum cannot fill goes to the larger ones."""
    shares: Counter[bytes | None] = Counter()
    for stratum in sorted(sizes, key=lambda name: (sizes[name], name or b"")):
        shares[stratum] = min(sizes[stratum], (total - shares.total()) // (len(sizes) - len(shares)))
    return shares


def _wording(data: dict[str, Any]) -> str:
    if query := data.get("query"):
        return " ".join(str(query).casefold().split())
    return str(data.get("request") or data.get("id"))


def _digest(text: str) -> int:
    """63 bits, which is what SQLite stores."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
