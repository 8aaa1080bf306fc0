"""One decision, and the file that holds them. docs/formats.md describes the format."""

import hashlib
import io
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import orjson

from factbound.guard.errors import ConfigError
from factbound.guard.exact.statements import Statement, statement_of
from factbound.guard.exact.wording import Wording

REVIEWS_VERSION = 1
MAX_BYTES = 20_000_000

CLAIM, REPLY = "claim", "reply"
"""The kinds of statement that have no one value: a judge's claim, and a reply as a whole."""

Ruling = Literal["fine", "wrong"]
_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


@dataclass(frozen=True, kw_only=True)
class Decision:
    """The words are kept as written and read again on loading, so a decision outlives an upgrade."""

    decision: Ruling
    statement: str
    kind: str
    value: str | None = None
    """The words in question, which `statement` holds. None when it is the statement as a whole."""
    record: str | None = None
    """The one record of which it holds. None when it holds everywhere."""
    facts_say: str | None = None
    """The value that it was held against. The decision lapses when that changes."""
    seal: str | None = None
    """A digest that stands in for a statement or a record that is personal."""
    note: str | None = None

    @cached_property
    def wording(self) -> Wording:
        start, _, rest = self.statement.partition("«")
        value, marked, end = rest.partition("»")
        if marked and value == self.value:
            return Wording(start, value, end)
        return Wording(*self.statement.partition(self.value)) if self.value else Wording(self.statement)

    @cached_property
    def meaning(self) -> Statement:
        return meaning_of(self.kind, self.wording, self.record)

    @cached_property
    def meaning_as_a_whole(self) -> Statement:
        return meaning_of(CLAIM, Wording(str(self.wording)), self.record)

    @cached_property
    def id(self) -> str:
        """Equal for two decisions on the same statement with the same scope."""
        meaning = self.meaning
        return self.seal or digest(
            [meaning.value, sorted(meaning.about), meaning.is_ours, self.record, self.facts_say]
        )

    def to_json(self) -> dict[str, Any]:
        present = {name: value for name in _FIELDS if (value := getattr(self, name))}
        return {"version": REVIEWS_VERSION, **present}

    @classmethod
    def from_json(cls, data: object) -> "Decision":
        if not isinstance(data, dict) or data.get("decision") not in ("fine", "wrong"):
            raise ConfigError(
                'this is not a decision. Each line is an object whose "decision" is fine or wrong'
            )
        if (version := str(data.get("version", REVIEWS_VERSION))) != str(REVIEWS_VERSION):
            raise ConfigError(f"the decision has the format version {version}. Upgrade factbound to read it")
        given = {name: value for name, value in data.items() if name != "version" and value is not None}
        for name, value in given.items():
            # Passing over a misspelt `record` would make the decision hold everywhere.
            if name not in _FIELDS:
                raise ConfigError(f"{name!r} is not a field of a decision. Use: {', '.join(_FIELDS)}")
            if not isinstance(value, str) or not (value.strip() or name == "note"):
                raise ConfigError(f"{name} must be text that is not blank")
        if missing := {"statement", "kind"} - set(given):
            raise ConfigError(f"the decision has no {min(missing)}")
        if given.get("value", "") not in given["statement"]:
            raise ConfigError("the statement does not hold its value. Spell the two alike")
        return cls(**given)


_FIELDS = [field.name for field in fields(Decision)]


def meaning_of(kind: str, wording: Wording, record: str | None = None) -> Statement:
    """Said of a known record, its name, "the clinic" and "it" all mean the same."""
    if record:
        names = [name for name in re.split(r", | \(|\)", record) if name]
        names += [f"the {name.split()[-1]}" for name in names if " " in name.strip()]
        named = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?:['’]s)?(?!\w)", re.IGNORECASE)
        wording = Wording(named.sub("it", wording.before), wording.value, named.sub("it", wording.after))
    statement = statement_of(wording)
    # That a reply leaves something out is not one of its claims.
    return statement if wording.value or kind in (CLAIM, REPLY) else replace(statement, value=kind)


def quoted(wording: Wording) -> str:
    """The clause as a decision keeps it. Where the value stands twice, «» mark the one that is meant."""
    if str(wording).find(wording.value) == len(wording.before) or not wording.value:
        return str(wording)
    return f"{wording.before}«{wording.value}»{wording.after}"


def digest(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).hexdigest()


def read_decisions(path: str | os.PathLike[str]) -> list[Decision]:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ConfigError(f"{path} is over {MAX_BYTES:,} bytes, so it is not a file of decisions.")
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise ConfigError(f"The reviews file {path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    lines = enumerate(io.StringIO(text, newline=None), 1)
    return [_parse(line, f"{path}, line {number}") for number, line in lines if line.strip()]


def _parse(line: str, where: str) -> Decision:
    if line.startswith(_CONFLICT_MARKERS):
        raise ConfigError(
            f"{where}: a merge is unfinished. Keep the lines of both sides, and delete the markers."
        )
    try:
        return Decision.from_json(orjson.loads(line))
    except orjson.JSONDecodeError as error:
        raise ConfigError(f"{where} is not a whole line of JSON ({error.msg}).") from error
    except ConfigError as error:
        raise ConfigError(f"{where}: {error}.") from error


def decision_lines(decisions: Iterable[Decision]) -> bytes:
    """In the order of the statements, so that two branches seldom add lines at the same place."""
    ordered = sorted(decisions, key=lambda each: (each.statement.casefold(), orjson.dumps(each.to_json())))
    return b"".join(map(_line, ordered))


def _line(decision: Decision) -> bytes:
    pairs = (
        b"%b: %b" % (orjson.dumps(name), orjson.dumps(value)) for name, value in decision.to_json().items()
    )
    return b"{%b}\n" % b", ".join(pairs)
