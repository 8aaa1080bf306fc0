"""Azure's GroundednessEvaluator, with RelevanceEvaluator as an optional second score."""

import os
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from typing import Any
from urllib.request import getproxies_environment

from factbound.guard.errors import needs_extra
from factbound.scoring.judges.base import BadReply, Case, Identity, JudgeError, Judgement, Scale
from factbound.scoring.judges.hosted.chat import Chat
from factbound.scoring.judges.hosted.endpoint import AZURE_API_VERSION, azure_endpoint
from factbound.scoring.judges.hosted.judge import HostedJudge
from factbound.scoring.judges.hosted.money import Price, Tokens

# The size of the SDK's prompts before any row is put in, and of a typical reply, in characters.
_RUBRIC = {"with_query": 6300, "without_query": 5450, "relevance": 8200}
_REPLY = 600


class AzureJudge(HostedJudge):
    """Signs in with `credential`, else AZURE_OPENAI_API_KEY, else Entra ID's default credential.

    `endpoint` and `deployment` default to AZURE_OPENAI_ENDPOINT and JUDGE_DEPLOYMENT. Prices are per million
    tokens. docs/judges.md describes each option.
    """

    title = "GroundednessEvaluator"
    scale = Scale(1, 5, 4.0)

    def __init__(
        self,
        deployment: str | None = None,
        *,
        endpoint: str | None = None,
        api_version: str = AZURE_API_VERSION,
        credential: Any = None,
        reasoning: bool | None = None,
        relevance: bool = False,
        repeats: int = 1,
        input_price: float | None = None,
        output_price: float | None = None,
    ) -> None:
        where = azure_endpoint(endpoint, deployment, api_version, credential)
        super().__init__(where, Price.given(input_price, output_price), reasoning, repeats)
        with needs_extra("azure"):
            from azure.ai.evaluation import GroundednessEvaluator, RelevanceEvaluator

        self._groundedness = GroundednessEvaluator
        self._relevance = RelevanceEvaluator if relevance else None
        options = {"reasoning": self.reasoning, "repeats": repeats}
        self.identity = Identity("azure", where.model, version("azure-ai-evaluation"), options)
        self.cache_scope = (*self.cache_scope, relevance)
        _keep_loopback_off_proxy()

    async def assess(self, case: Case, chat: Chat) -> Judgement:
        result = await self._evaluate(self._groundedness, _texts(case), chat)
        # The model's JSON can spell half a surrogate pair, which no results file could hold.
        reason = str(result.get("groundedness_reason") or "").encode(errors="replace").decode()
        judgement = Judgement(self._score(result, "groundedness"), reason)
        if not (self._relevance and _has_query(case)):
            return judgement
        try:
            texts = {"query": case.query or "", "response": case.response}
            result = await self._evaluate(self._relevance, texts, chat)
            return replace(judgement, relevance=self._score(result, "relevance"))
        except JudgeError:
            # Relevance decides nothing, so its failure does not cost the row its verdict.
            return replace(judgement, partial=True)

    def expected_calls(self, case: Case) -> list[Tokens]:
        rubric = _RUBRIC["with_query" if _has_query(case) else "without_query"]
        prompts = [rubric + sum(map(len, _texts(case).values()))]
        if self._relevance and _has_query(case):
            prompts.append(_RUBRIC["relevance"] + len(f"{case.query}{case.response}"))
        return [Tokens.guess(prompt, _REPLY) for prompt in prompts]

    async def _evaluate(self, evaluator: Any, texts: Mapping[str, str], chat: Chat) -> Mapping[str, Any]:
        from factbound.scoring.judges.hosted.relay import evaluate

        return await evaluate(
            lambda config: evaluator(config, is_reasoning_model=self.reasoning), texts, chat
        )

    def _score(self, result: Mapping[str, Any], name: str) -> float:
        """The SDK's own pass or fail is not used: it passes 9 and infinity."""
        score = result.get(name)
        if score is None or not self.scale.holds(score):
            raise BadReply(f"The judge's {name} score, {score}, is not on its scale of {self.scale}.")
        return float(score)


def _has_query(case: Case) -> bool:
    return bool(case.query and case.query.strip())


def _texts(case: Case) -> dict[str, str]:
    texts = {"response": case.response, "context": "\n".join(case.context)}
    return {**texts, "query": case.query or ""} if _has_query(case) else texts


def _keep_loopback_off_proxy() -> None:
    """The SDK's client reads its proxy from the environment alone, and no proxy can reach the relay."""
    proxies = getproxies_environment()
    direct = proxies.get("no", "")
    if proxies.keys() & {"http", "all"} and not {"127.0.0.1", "*"} & set(direct.split(",")):
        os.environ["no_proxy"] = f"{direct},127.0.0.1".lstrip(",")
