"""What calls cost, and the cap on a run."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.base import OverBudget

CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True, slots=True)
class Tokens:
    input: int = 0
    output: int = 0

    @classmethod
    def guess(cls, prompt_characters: int, reply_characters: int) -> "Tokens":
        return cls(prompt_characters // CHARACTERS_PER_TOKEN, reply_characters // CHARACTERS_PER_TOKEN)

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self.input + other.input, self.output + other.output)


@dataclass(frozen=True, slots=True)
class Price:
    """Per million tokens."""

    input: float
    output: float

    @classmethod
    def given(cls, input_price: float | None, output_price: float | None) -> "Price | None":
        if input_price is None and output_price is None:
            return None
        if input_price is None or output_price is None or not (input_price >= 0 and output_price >= 0):
            raise ConfigError("Give both input_price and output_price, per million tokens, as 0 or more.")
        return cls(input_price, output_price)

    def of(self, tokens: Tokens) -> float:
        return (tokens.input * self.input + tokens.output * self.output) / 1e6


@dataclass(slots=True)
class Bill:
    """One call. `tokens` stays None if the provider may have charged without saying how much."""

    tokens: Tokens | None = None


class Meter:
    """Counts a run's calls, and admits one only if the most that it can cost still fits under the cap."""

    def __init__(self, price: Price | None = None, max_cost: float | None = None) -> None:
        self.price = price
        self.max_cost = max_cost
        self.calls = self.throttled = self.unmetered = 0
        self.tokens = Tokens()
        self.spent = 0.0
        self.exhausted = False
        self._in_flight: dict[asyncio.Event, float] = {}

    @asynccontextmanager
    async def call(self, most: Tokens) -> AsyncIterator[Bill]:
        await self._wait_for_room(self._cost(most))
        bill, settled = Bill(), asyncio.Event()
        self._in_flight[settled] = self._cost(most)
        self.calls += 1
        try:
            yield bill
        finally:
            self.unmetered += bill.tokens is None
            self.tokens += bill.tokens or Tokens()
            self.spent += self._cost(bill.tokens or most)
            del self._in_flight[settled]
            settled.set()

    async def _wait_for_room(self, cost: float) -> None:
        if self.max_cost is None:
            return
        while self._in_flight and self.spent + sum(self._in_flight.values()) + cost > self.max_cost:
            await next(iter(self._in_flight)).wait()
        self.exhausted |= self.spent + cost > self.max_cost
        if self.exhausted:
            raise OverBudget(
                f"Not judged: the run could have passed its cost cap of {dollars(self.max_cost)}."
            )

    def _cost(self, tokens: Tokens) -> float:
        return self.price.of(tokens) if self.price else 0.0


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 1 or amount == 0 else f"${amount:.3g}"
