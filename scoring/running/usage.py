"""What a run of a judge may use, what it used, and how to say it."""

import math
from dataclasses import dataclass
from pathlib import Path

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.hosted.money import dollars

THROTTLING_LIMIT = 0.01


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    """How a judge is run. Nothing here can change a verdict."""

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


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    judged: int = 0
    """Rows put to the judge, not counting cache hits and rows that the cost cap stopped."""
    cache_hits: int = 0
    calls: int = 0
    throttled: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """None when the price is unknown."""
    unmetered: int = 0
    """Calls that reported no tokens. `cost` counts each at the most that it could have cost."""
    over_budget: bool = False

    @property
    def throttled_share(self) -> float:
        return self.throttled / self.calls if self.calls else 0.0

    def summary(self) -> str | None:
        if not (self.judged or self.cache_hits or self.calls):
            return None
        rows = f"Judge: {self.judged:,} rows sent, {self.cache_hits:,} from the cache."
        if not self.calls:
            return rows
        calls = f"{self.calls:,} calls ({self.throttled_share:.1%} throttled)"
        return f"{rows} {calls}, {self._tokens_and_cost('at most ' if self.unmetered else '')}."

    def forecast(self) -> str:
        rows = (
            f"Dry run: {self.judged:,} rows would go to the judge, and {self.cache_hits:,} are in the cache."
        )
        if not self.calls:
            return f"{rows} That costs nothing."
        text = f"{rows} Estimate: {self.calls:,} calls, {self._tokens_and_cost('about ')}."
        return f"{text} That is over --max-cost." if self.over_budget else text

    def warnings(self) -> list[str]:
        found = []
        if self.throttled_share > THROTTLING_LIMIT:
            found.append(
                f"{self.throttled_share:.1%} of judge calls were throttled. "
                "Lower --judge-concurrency or raise the quota."
            )
        if self.unmetered:
            found.append(
                f"{self.unmetered:,} judge calls reported no tokens, so the token counts are too low."
            )
        if self.over_budget:
            found.append("--max-cost stopped the judge. The rows that it left unjudged are errors.")
        return found

    def _tokens_and_cost(self, qualifier: str) -> str:
        unknown = "unknown (set input_price and output_price)"
        cost = unknown if self.cost is None else qualifier + dollars(self.cost)
        return f"{self.input_tokens:,} input and {self.output_tokens:,} output tokens, cost {cost}"
