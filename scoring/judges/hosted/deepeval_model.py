"""The model object that DeepEval calls. Import it only after `import_deepeval`."""

from collections.abc import Mapping, Sequence
from typing import Any

from deepeval.metrics.faithfulness.schema import Claims, Truths
from deepeval.models import DeepEvalBaseLLM
from openai import pydantic_function_tool
from pydantic import BaseModel, ValidationError

from factbound.scoring.judges.base import BadReply
from factbound.scoring.judges.hosted.chat import Chat
from factbound.scoring.judges.hosted.faithfulness import NO_CLAIM


class ChatModel(DeepEvalBaseLLM):  # type: ignore[misc]
    """Serves one row. `doubts` are put after the claims that the model extracts, so none can be left out."""

    def __init__(
        self,
        chat: Chat,
        sampling: Mapping[str, Any],
        response_format: str,
        context: Sequence[str],
        doubts: Sequence[str],
    ) -> None:
        super().__init__("factbound")
        self._chat = chat
        self._sampling = sampling
        self._format = response_format
        self._context = context
        self._doubts = doubts

    async def a_generate_with_schema(self, prompt: str, schema: type[BaseModel]) -> Any:
        """Always a validated object: given text, DeepEval drops the verdicts that it cannot read."""
        if schema is Truths:
            # Claims are compared with the context itself, since a model's digest of it can lose a fact.
            return Truths(truths=list(self._context))
        request = {"messages": [{"role": "user", "content": prompt}], **self._sampling}
        text = await self._chat.complete(request | self._response_format(schema))
        try:
            answer: Any = schema.model_validate_json(_json_part(text))
        except ValidationError as error:
            raise BadReply(f"The judge's reply is not valid JSON for {schema.__name__.lower()}.") from error
        if schema is Claims and self._doubts:
            if not answer.claims:
                raise BadReply(NO_CLAIM)
            return Claims(claims=[*answer.claims, *self._doubts])
        return answer

    def _response_format(self, schema: type[BaseModel]) -> dict[str, Any]:
        if self._format == "json_schema":
            strict = pydantic_function_tool(schema)["function"]["parameters"]
            described = {"name": schema.__name__, "strict": True, "schema": strict}
            return {"response_format": {"type": "json_schema", "json_schema": described}}
        return {} if self._format == "text" else {"response_format": {"type": self._format}}

    def load_model(self) -> "ChatModel":
        return self

    def get_model_name(self) -> str:
        return "factbound"

    def generate(self, prompt: str) -> str:
        raise TypeError("FaithfulnessMetric is expected to ask with a schema")

    async def a_generate(self, prompt: str) -> str:
        return self.generate(prompt)


def _json_part(text: str) -> str:
    """Without a response format, models wrap their JSON in a fence or think aloud before it."""
    text = text.rpartition("</think>")[2]
    return text[text.find("{") : text.rfind("}") + 1]
