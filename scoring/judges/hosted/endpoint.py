"""Where chat completions are posted, and how to sign in there."""

import os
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


def openai_endpoint(model: str, base_url: str | None) -> Endpoint:
    base_url = base_url or variable("OPENAI_BASE_URL")
    key = _key("OPENAI_API_KEY")
    if not (base_url or key):
        raise ConfigError("Set OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server.")
    base = _url(base_url or OPENAI_URL, "OPENAI_BASE_URL")
    url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
    return Endpoint(url, model, "Check OPENAI_API_KEY, OPENAI_BASE_URL and the model's name.", key)


def azure_endpoint(
    endpoint: str | None, deployment: str | None, api_version: str, credential: Any = None
) -> Endpoint:
    endpoint = endpoint or variable("AZURE_OPENAI_ENDPOINT")
    deployment = deployment or variable("JUDGE_DEPLOYMENT")
    if not (endpoint and deployment):
        raise ConfigError("Azure OpenAI needs both AZURE_OPENAI_ENDPOINT and JUDGE_DEPLOYMENT. Set them.")
    base = _url(endpoint, "AZURE_OPENAI_ENDPOINT")
    # The portal also shows the endpoint with a deployment's path after it.
    root = f"{base.path}/".partition("/openai/")[0].rstrip("/")
    url = base.copy_with(
        path=f"{root}/openai/deployments/{quote(deployment, safe='')}/chat/completions",
        params={"api-version": api_version},
    )
    advice = "Check AZURE_OPENAI_ENDPOINT, JUDGE_DEPLOYMENT, and AZURE_OPENAI_API_KEY or your Entra ID role."
    if credential is None and (key := _key("AZURE_OPENAI_API_KEY")):
        return Endpoint(url, deployment, advice, key, header="api-key")
    with needs_extra("azure"):
        from azure.identity import DefaultAzureCredential, get_bearer_token_provider
    tokens = get_bearer_token_provider(credential or DefaultAzureCredential(), ENTRA_SCOPE)
    return Endpoint(url, deployment, advice, tokens)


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
