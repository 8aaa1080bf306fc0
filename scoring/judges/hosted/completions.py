"""Reading a chat completion: its text, its tokens, or what kind of failure it is."""

import re
from textwrap import shorten
from typing import Any

import httpx
import jmespath
import orjson

from factbound.scoring.judges.base import BadReply, Filtered, JudgeError, JudgeUnusable, NoReply
from factbound.scoring.judges.hosted.endpoint import Endpoint
from factbound.scoring.judges.hosted.money import Tokens
from factbound.scoring.retry_after import retry_after

FILTERED = "The provider's content filter refused this row."
FILTER_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
UNSUPPORTED_CODES = ("unsupported_parameter", "unsupported_value", "OperationNotSupported")
# Azure and Gemini answer these with a plain 400, and OpenAI the last with a 429, so only the words tell.
WRONG_VERSION = re.compile(r"\bapi[ -]versions?\b", re.IGNORECASE)
BAD_KEY = re.compile(
    r"\bapi[ _]key\b.{0,20}\b(?:not valid|invalid|expired)|\b(?:valid|invalid|incorrect) api key",
    re.IGNORECASE,
)
TOO_LARGE = re.compile(r"\brequest too large\b", re.IGNORECASE)
NO_CREDIT = re.compile(r"\bcredit balance\b", re.IGNORECASE)
BAD_MODEL = re.compile(r"\b(?:invalid|unknown|not a valid) model\b", re.IGNORECASE)
# Every row is sent with the same parameters. A cap that is too large only beside this prompt is not meant.
BAD_PARAMETER = re.compile(
    r"""\b(?:unrecognized\ request\ argument | (?:unknown|unsupported)\ parameter | response_format
      | max_(?:completion_)?tokens\ is\ too\ large:\ \d+\.\ This\ model\ supports)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Throttled(NoReply):
    """A 429 that waiting can cure."""


class Completion:
    def __init__(self, response: httpx.Response, endpoint: Endpoint, secret: str | None) -> None:
        self._response = response
        self._endpoint = endpoint
        self._secret = secret
        try:
            self._body = orjson.loads(response.content)
        except orjson.JSONDecodeError:
            self._body = None
        if isinstance(self._body, list) and len(self._body) == 1:  # Gemini wraps its errors in a list.
            [self._body] = self._body

    @property
    def tokens(self) -> Tokens | None:
        """None if the call was served and the provider did not say how much it used."""
        if not self._response.is_success:
            return Tokens()
        counts = self._find("usage.prompt_tokens"), self._find("usage.completion_tokens")
        return Tokens(*counts) if all(isinstance(count, int) and count >= 0 for count in counts) else None

    @property
    def retry_after(self) -> float | None:
        return retry_after(self._response)

    def text(self) -> str:
        if not self._response.is_success:
            raise self._failure()
        finish = self._find("choices[0].finish_reason")
        content = self._find("choices[0].message.content")
        if finish == "content_filter":
            raise Filtered(FILTERED)
        if finish == "length":
            raise BadReply("The judge's reply was cut off at its token limit.")
        if self._find("choices[0].message.refusal"):
            raise JudgeError("The judge refused to assess this row.")
        if not isinstance(content, str):
            raise BadReply(f"{self._endpoint.host} did not answer with a chat completion.")
        return content

    def _failure(self) -> Exception:
        status, code = self._response.status_code, self._find("error.code")
        said = f"{self._endpoint.host} answered {status}: {self._message()}"
        if code in FILTER_CODES:
            return Filtered(FILTERED)
        if code == "insufficient_quota" or status == 402 or (status == 400 and NO_CREDIT.search(said)):
            return JudgeUnusable(f"{said} Add credit, then run again.")
        if code in UNSUPPORTED_CODES:
            return JudgeUnusable(
                f"{said} For a reasoning model, set `reasoning = true` in the judge's table."
            )
        if status == 400 and WRONG_VERSION.search(said):
            return JudgeUnusable(
                f"{said} Set `api_version` in the judge's table, or end the endpoint in /openai/v1/."
            )
        if status == 400 and BAD_PARAMETER.search(said):
            return JudgeUnusable(f"{said} Change that option, or `reasoning`, in the judge's table.")
        refused = status == 400 and (BAD_KEY.search(said) or BAD_MODEL.search(said))
        if status in (401, 403, 404, 405) or status < 400 or code == "model_not_found" or refused:
            return JudgeUnusable(f"{said} {self._endpoint.advice}")
        if status == 429 and TOO_LARGE.search(said):
            return JudgeError(f"{said} No wait would help. Lower `max_tokens` in the judge's table.")
        if status == 429:
            return Throttled(said)
        return NoReply(said) if status >= 500 or status == 408 else JudgeError(said)

    def _message(self) -> str:
        message = str(self._find("error.message || error || detail") or self._response.reason_phrase)
        if self._secret:
            message = message.replace(self._secret, "[secret]")
        return shorten("".join(c if c.isprintable() else " " for c in message), 300).rstrip(".") + "."

    def _find(self, selector: str) -> Any:
        return jmespath.search(selector, self._body)
