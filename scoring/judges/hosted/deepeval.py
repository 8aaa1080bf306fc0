"""DeepEval's FaithfulnessMetric on OpenAI, Azure OpenAI or any compatible server."""

from importlib.metadata import version
from typing import Any

from factbound.guard.errors import ConfigError, FactboundError
from factbound.scoring.judges.base import Case, Identity, Judgement, Scale
from factbound.scoring.judges.cases import doubted
from factbound.scoring.judges.hosted.chat import Chat
from factbound.scoring.judges.hosted.endpoint import (
    azure_endpoint,
    openai_endpoint,
    variable,
)
from factbound.scoring.judges.hosted.faithfulness import as_test_case, import_deepeval, inert, weigh_claims
from factbound.scoring.judges.hosted.judge import HostedJudge
from factbound.scoring.judges.hosted.money import Price, Tokens

DEFAULT_MODEL = "gpt-6-luna"
RESPONSE_FORMATS = ("json_schema", "json_object", "text")
MAX_TOKENS = 2048
MAX_REASONING_TOKENS = 16384

# The size of the library's prompts before any row is put in, in characters.
_CLAIMS_PROMPT = 1350
_VERDICTS_PROMPT = 1400


class DeepEvalJudge(HostedJudge):
    """Reads OPENAI_API_KEY and OPENAI_BASE_URL, or with `provider="azure"` the Azure judge's variables.

    Prices are per million tokens. docs/judges.md describes each option.
    """

    title = "FaithfulnessMetric"
    scale = Scale(0, 1, 0.7)

    def __init__(
        self,
        model: str | None = None,
        *,
        provider: str | None = None,
        base_url: str | None = None,
        api_version: str | None = None,
        credential: Any = None,
        reasoning: bool | None = None,
        response_format: str | None = None,
        max_tokens: int | None = None,
        repeats: int = 1,
        input_price: float | None = None,
        output_price: float | None = None,
    ) -> None:
        provider = provider or _configured_provider(base_url)
        if provider == "openai":
            where = openai_endpoint(model or DEFAULT_MODEL, base_url, reasoning)
        elif provider == "azure":
            where = azure_endpoint(base_url, model, api_version, credential, reasoning)
        else:
            raise ConfigError('provider must be "openai", which covers compatible servers, or "azure".')
        if response_format not in (None, *RESPONSE_FORMATS):
            raise ConfigError(f"response_format must be one of: {', '.join(RESPONSE_FORMATS)}.")
        import_deepeval()
        from deepeval.models.llms.constants import OPENAI_MODELS_DATA

        listed = OPENAI_MODELS_DATA.get(where.model)
        # On Azure the name is the user's own, and prices vary by region.
        list_price = _price(listed) if provider == "openai" else None
        super().__init__(where, Price.given(input_price, output_price) or list_price, repeats, max_tokens)
        self._format = response_format or _best_format(listed)
        self._max_tokens = max_tokens or (MAX_REASONING_TOKENS if self.reasoning else MAX_TOKENS)
        options = {"reasoning": self.reasoning, "response_format": self._format, "repeats": repeats}
        self.identity = Identity("deepeval", where.model, version("deepeval"), options)

    async def assess(self, case: Case, chat: Chat) -> Judgement:
        from deepeval.errors import DeepEvalError
        from deepeval.metrics import FaithfulnessMetric

        from factbound.scoring.judges.hosted.deepeval_model import ChatModel

        test_case, doubts = as_test_case(case), doubted(case)
        added = [inert(statement.text) for statement in doubts]
        model = ChatModel(
            chat, self.sampling(self._max_tokens), self._format, test_case.retrieval_context, added
        )
        # A metric keeps its row's state, so rows cannot share one.
        metric = FaithfulnessMetric(model=model, eval_mode="llm", include_reason=False)
        try:
            await metric.a_measure(test_case, _show_indicator=False)
        except DeepEvalError as error:
            # It wraps any error that speaks of a long prompt. Ours say whether the row or the run has failed.
            if isinstance(error.__cause__, FactboundError):
                raise error.__cause__ from None
            raise
        return weigh_claims(case, metric.claims, metric.verdicts, doubts)

    def expected_calls(self, case: Case) -> list[Tokens]:
        """The claims are about as long as the reply, and so are the verdicts."""
        reply, context = len(case.response), sum(map(len, case.context))
        doubts = sum(len(statement.text) for statement in doubted(case))
        prompts = (_CLAIMS_PROMPT + reply, _VERDICTS_PROMPT + context + reply + doubts)
        return [Tokens.guess(prompt, reply) for prompt in prompts]


def _configured_provider(base_url: str | None) -> str:
    has_openai = base_url or variable("OPENAI_API_KEY") or variable("OPENAI_BASE_URL")
    return "azure" if variable("AZURE_OPENAI_ENDPOINT") and not has_openai else "openai"


def _price(listed: Any) -> Price | None:
    if listed.input_price is None or listed.output_price is None:
        return None
    return Price(listed.input_price * 1e6, listed.output_price * 1e6)


def _best_format(listed: Any) -> str:
    if listed.supports_structured_outputs:
        return "json_schema"
    return "json_object" if listed.supports_json else "text"
