"""Where chat completions are posted, and how to sign in there."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx

from factbound.guard.errors import ConfigError, needs_extra
from factbound.scoring.judges.base import JudgeUnusable
from factbound.scoring.judges.hosted.threads import in_daemon_thread

OPENAI_URL = "https://api.openai.com/v1"
AZURE_API_VERSION = "2024-10-21"
AZURE_REASONING_API_VERSION = "2025-04-01-preview"
AZURE_V1 = "v1"
"""Azure's route that takes no dated version."""
REASONING_NAME = re.compile(r"o\d|gpt-[5-9](?!.*chat)", re.IGNORECASE)
ENTRA_SCOPE = "https://cognitiveservices.azure.com/.default"


@dataclass(frozen=True)
class Endpoint:
    url: httpx.URL = field(repr=False)
    model: str
    """The model's name, or on Azure the deployment's."""
    advice: str
    """What to check when the provider turns us away."""
    secret: str | Callable[[], str] | None = field(repr=False)
    """A key, or a function that fetches a token."""
    reasoning: bool
    """The model rejects a temperature, and counts its thinking against its token cap."""
    header: str = "Authorization"

    @property
    def host(self) -> str:
        return self.url.netloc.decode()

    async def sign_in(self) -> str | None:
        """The key, or a token that is still valid."""
        if not callable(self.secret):
            return self.secret
        try:
            return await in_daemon_thread(self.secret)
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise JudgeUnusable(
                f"Could not sign in with Entra ID: {cause} Run `az login`, or set AZURE_OPENAI_API_KEY."
            ) from error

    def headers(self, secret: str | None) -> dict[str, str]:
        if secret is None:
            return {}
        return {self.header: f"Bearer {secret}" if self.header == "Authorization" else secret}


def variable(name: str) -> str | None:
    """CI systems set a missing secret to the empty string, and a pasted one may end in a newline."""
    return os.environ.get(name, "").strip() or None


def openai_endpoint(model: str, base_url: str | None, reasoning: bool | None) -> Endpoint:
    base_url = base_url or variable("OPENAI_BASE_URL")
    key = _key("OPENAI_API_KEY")
    if not (base_url or key):
        raise ConfigError("Set OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server.")
    base = _url(base_url or OPENAI_URL, "OPENAI_BASE_URL")
    url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
    advice = "Check OPENAI_API_KEY, OPENAI_BASE_URL and the model's name."
    return Endpoint(url, model, advice, key, _reasons(model, reasoning))


def azure_endpoint(
    endpoint: str | None,
    deployment: str | None,
    api_version: str | None,
    credential: Any,
    reasoning: bool | None,
) -> Endpoint:
    endpoint = endpoint or variable("AZURE_OPENAI_ENDPOINT")
    deployment = deployment or variable("JUDGE_DEPLOYMENT")
    if not (endpoint and deployment):
        raise ConfigError("Azure OpenAI needs both AZURE_OPENAI_ENDPOINT and JUDGE_DEPLOYMENT. Set them.")
    reasoning = _reasons(deployment, reasoning)
    url = _azure_url(_url(endpoint, "AZURE_OPENAI_ENDPOINT"), deployment, api_version, reasoning)
    advice = "Check AZURE_OPENAI_ENDPOINT, JUDGE_DEPLOYMENT, and AZURE_OPENAI_API_KEY or your Entra ID role."
    if credential is None and (key := _key("AZURE_OPENAI_API_KEY")):
        return Endpoint(url, deployment, advice, key, reasoning, header="api-key")
    with needs_extra("azure"):
        from azure.identity import DefaultAzureCredential, get_bearer_token_provider
    tokens = get_bearer_token_provider(credential or DefaultAzureCredential(), ENTRA_SCOPE)
    return Endpoint(url, deployment, advice, tokens, reasoning)


def _reasons(model: str, reasoning: bool | None) -> bool:
    return bool(REASONING_NAME.match(model)) if reasoning is None else reasoning


def _azure_url(base: httpx.URL, deployment: str, api_version: str | None, reasoning: bool) -> httpx.URL:
    """The portal shows the endpoint bare, with `/openai/v1/` after it, or with a deployment's path."""
    root, _, route = f"{base.path}/".partition("/openai/")
    root = f"{root.rstrip('/')}/openai"
    if api_version == AZURE_V1 or (api_version is None and route.startswith(f"{AZURE_V1}/")):
        return base.copy_with(path=f"{root}/{AZURE_V1}/chat/completions", query=None)
    dated = api_version or (AZURE_REASONING_API_VERSION if reasoning else AZURE_API_VERSION)
    path = f"{root}/deployments/{quote(deployment, safe='')}/chat/completions"
    return base.copy_with(path=path, params={"api-version": dated})


def _key(name: str) -> str | None:
    key = variable(name)
    if key and not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{name} holds a character that no key has. Copy the key again.")
    return key


def _url(text: str, name: str) -> httpx.URL:
    problem = ConfigError(f"{name} must be a URL that starts with https:// or http://.")
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        raise problem from None
    if url.scheme not in ("http", "https") or not url.host:
        raise problem
    return url
