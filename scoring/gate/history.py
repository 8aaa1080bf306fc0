"""The nightly audit's memory: one line of JSON a day."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import orjson

from factbound.guard.errors import InputError
from factbound.guard.locations import Location, locate, reaching
from factbound.scoring.files import json_lines, whole_file
from factbound.scoring.fingerprints import fingerprint
from factbound.scoring.gate.tally import Share

HISTORY_VERSION = 1


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    setup: str
    """A digest of the judge and the rules. Days are averaged only with their own kind."""
    rows: int
    passes: Share

    def to_json(self) -> dict[str, Any]:
        return {
            "version": HISTORY_VERSION,
            "day": self.day.isoformat(),
            "pass_rate": self.passes.least.value,
            "rows": self.rows,
            "passed": self.passes.yes,
            "failed": self.passes.no,
            "errors": self.passes.unknown,
            "squared_weights": self.passes.squares,
            "setup": self.setup,
        }

    @classmethod
    def from_json(cls, data: Any, where: str) -> "Day":
        try:
            if data["version"] <= HISTORY_VERSION:
                passes = Share(
                    *(float(data[key]) for key in ("passed", "failed", "errors", "squared_weights"))
                )
                if min(passes.yes, passes.no, passes.unknown) < 0 or min(passes.total, passes.squares) <= 0:
                    raise ValueError
                return cls(date.fromisoformat(data["day"]), data["setup"], data["rows"], passes)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{where} is not a day of audit history. Check --history.") from error
        raise InputError(f"{where} has format version {data['version']}; upgrade factbound to read it")


def setup_digest(setup: Mapping[str, Any]) -> str:
    """A day's review or a new release of the same check must not start the average afresh."""
    lasting = {key: value for key, value in setup.items() if key not in ("reviews", "factbound_version")}
    return fingerprint(lasting)[:16]


def read_history(location: Location) -> dict[date, Day]:
    with reaching(location):
        if not locate(location).exists():
            return {}
    days = (Day.from_json(data, where) for where, data in json_lines(location))
    return {day.day: day for day in days}


def write_history(location: Location, history: Mapping[date, Day]) -> None:
    with whole_file(location) as file:
        for key in sorted(history):
            file.write(orjson.dumps(history[key].to_json(), option=orjson.OPT_APPEND_NEWLINE))
