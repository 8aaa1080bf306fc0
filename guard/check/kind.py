"""The interface behind which each kind of fact stands."""

from collections.abc import Callable, Iterable
from typing import Any

from factbound.guard.verdict import Finding

Kind = Callable[[Any, Any], Iterable[Finding]]
