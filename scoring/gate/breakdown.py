"""The rates again, for each value of one field."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

import jmespath
import orjson
from jmespath.exceptions import JMESPathError

from factbound.scoring.gate.tally import Tally
from factbound.scoring.results import Result

NO_VALUE = "(none)"


class Breakdown:
    def __init__(self, field: str) -> None:
        """`field` is the name of a row's field or, failing that, a selector such as `facts.category`."""
        self.field = field
        self._groups: defaultdict[str, Tally] = defaultdict(Tally)

    def add(self, result: Result, weight: float) -> None:
        value = self._value(result.to_json())
        if not isinstance(value, str):
            value = NO_VALUE if value is None else orjson.dumps(value).decode()
        self._groups[str(value)].add(result, weight)

    def _value(self, row: dict[str, Any]) -> Any:
        if self.field in row:
            return row[self.field]
        # A column called "Topic area" is no selector, and some rows may lack it.
        with suppress(JMESPathError):
            return jmespath.search(self.field, orjson.loads(orjson.dumps(row)))
        return None

    @property
    def found(self) -> bool:
        return any(value != NO_VALUE for value in self._groups)

    def groups(self) -> list[tuple[str, Tally]]:
        """The lowest pass rate first, which puts a group without any answer on top."""
        return sorted(self._groups.items(), key=lambda item: (item[1].passes.least.value, item[0]))
