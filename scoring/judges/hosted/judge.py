"""What the hosted judges share."""

from abc import ABC, abstractmethod
from typing import Any

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.base import BadReply, Case, Identity, Judgement, Scale
from factbound.scoring.judges.hosted.chat import Chat
from factbound.scoring.judges.hosted.endpoint import Endpoint
from factbound.scoring.judges.hosted.money import Price, Tokens


class HostedJudge(ABC):
    """A judge that is handed its connection, so that the run's limits hold for each call it makes."""

    identity: Identity
    scale: Scale
    batch_size = 1
    title: str
    """The library's own name for it."""

    def __init__(self, endpoint: Endpoint, price: Price | None, repeats: int, max_tokens: int | None) -> None:
        if repeats < 1:
            raise ConfigError("repeats must be 1 or more.")
        if max_tokens is not None and max_tokens < 1:
            raise ConfigError("max_tokens must be 1 or more.")
        self.endpoint = endpoint
        self.price = price
        self.reasoning = endpoint.reasoning
        self.repeats = repeats
        # Keys the cache beside `identity`: two servers can give one name to different models.
        self.cache_scope: tuple[object, ...] = (str(endpoint.url),)

    @abstractmethod
    async def assess(self, case: Case, chat: Chat) -> Judgement:
        """Ask once."""

    @abstractmethod
    def expected_calls(self, case: Case) -> list[Tokens]:
        """The likely size of each call that `assess` makes."""

    async def judge_through(self, chat: Chat, case: Case) -> Judgement:
        """The median of the repeats, or the lower of the middle two."""
        judgements = [await self._assess_with_retry(case, chat) for _ in range(self.repeats)]
        return sorted(judgements, key=lambda judgement: judgement.score)[(self.repeats - 1) // 2]

    async def greet(self, chat: Chat) -> None:
        """The smallest call that shows whether the key and the model are accepted."""
        await chat.complete({"messages": [{"role": "user", "content": "Say OK."}], **self.sampling(16)})

    def sampling(self, max_tokens: int) -> dict[str, Any]:
        if self.reasoning:
            return {"max_completion_tokens": max_tokens}
        return {"max_tokens": max_tokens, "temperature": 0}

    async def _assess_with_retry(self, case: Case, chat: Chat) -> Judgement:
        try:
            return await self.assess(case, chat)
        except BadReply:
            return await self.assess(case, chat)
