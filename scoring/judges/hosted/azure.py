"""Azure's GroundednessEvaluator, with RelevanceEvaluator as an optional second score."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from factbound.guard.errors import needs_extra
from factbound.scoring.judges.base import BadReply, Case, Identity, JudgeError, Judgement, Scale, Support
from factbound.scoring.judges.cases import MAX_DOUBT_CALLS, ask_about_doubts, doubted
from factbound.scoring.judges.hosted.chat import Chat
from factbound.scoring.judges.hosted.endpoint import azure_endpoint
from factbound.scoring.judges.hosted.judge import HostedJudge
from factbound.scoring.judges.hosted.money import Price, Tokens
from factbound.scoring.judges.hosted.relay import evaluate

# The size of the SDK's prompts before any row is put in, and of a typical reply, in characters.
_RUBRIC = {"with_query": 6300, "without_query": 5450, "relevance": 8200}
_REPLY = 600
# The rubric's 3 is "accurate but vague". Its 4 and 5 reward a completeness that one statement cannot have.
_ACCURATE = 3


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
        api_version: str | None = None,
        credential: Any = None,
        reasoning: bool | None = None,
        relevance: bool = False,
        max_tokens: int | None = None,
        repeats: int = 1,
        input_price: float | None = None,
        output_price: float | None = None,
    ) -> None:
        where = azure_endpoint(endpoint, deployment, api_version, credential, reasoning)
        super().__init__(where, Price.given(input_price, output_price), repeats, max_tokens)
        with needs_extra("azure"):
            from azure.ai.evaluation import GroundednessEvaluator, RelevanceEvaluator

        self._max_tokens = max_tokens
        self._groundedness = GroundednessEvaluator
        self._relevance = RelevanceEvaluator if relevance else None
        options = {"reasoning": self.reasoning, "repeats": repeats}
        self.identity = Identity("azure", where.model, version("azure-ai-evaluation"), options)
        self.cache_scope = (*self.cache_scope, relevance)

    async def assess(self, case: Case, chat: Chat) -> Judgement:
        async def rule(statement: Case) -> tuple[Support, str]:
            alone = await self._grade(statement, chat)
            return Support.SUPPORTED if alone.score >= _ACCURATE else Support.UNSUPPORTED, alone.reason

        judgement = await ask_about_doubts(await self._grade(case, chat), case, rule)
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
        alone = _RUBRIC["without_query"] + sum(map(len, case.context))
        prompts += [alone + len(statement.text) for statement in doubted(case)[:MAX_DOUBT_CALLS]]
        if self._relevance and _has_query(case):
            prompts.append(_RUBRIC["relevance"] + len(f"{case.query}{case.response}"))
        return [Tokens.guess(prompt, _REPLY) for prompt in prompts]

    async def _grade(self, case: Case, chat: Chat) -> Judgement:
        result = await self._evaluate(self._groundedness, _texts(case), chat)
        # The model's JSON can spell half a surrogate pair, which no results file could hold.
        reason = str(result.get("groundedness_reason") or "").encode(errors="replace").decode()
        return Judgement(self._score(result, "groundedness"), reason)

    async def _evaluate(self, evaluator: Any, texts: Mapping[str, str], chat: Chat) -> Mapping[str, Any]:
        cap = self.sampling(self._max_tokens) if self._max_tokens else {}
        return await evaluate(
            lambda config: evaluator(config, is_reasoning_model=self.reasoning),
            texts,
            lambda request: chat.complete(request | cap),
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
