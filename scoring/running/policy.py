"""How a judge is run. Nothing here can change a verdict."""

import math
from dataclasses import dataclass
from pathlib import Path

from factbound.guard.errors import ConfigError


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    concurrency: int = 8
    """The most calls in flight to a hosted judge."""
    deadline: float = 120.0
    """Seconds that a row may take, retries included."""
    max_cost: float | None = None
    cache: Path | None = None
    ray: str | None = None

    def __post_init__(self) -> None:
        if self.concurrency < 1:
            raise ConfigError("--judge-concurrency must be 1 or more.")
        if not 0 < self.deadline < math.inf:
            raise ConfigError("--judge-timeout must be a number of seconds above 0.")
        if self.max_cost is not None and not self.max_cost >= 0:
            raise ConfigError("--max-cost must be an amount of 0 or more.")
