"""Where requests go: a URL, or an app in this process."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Protocol

import httpx

from factbound.guard.credentials import is_credential
from factbound.guard.errors import ConfigError

DEFAULT_PATH = "/chat"

NewClient = Callable[[], httpx.AsyncClient]


class Target(Protocol):
    name: str
    """Fit to print: it holds no credentials."""
    url: httpx.URL

    def secret(self, given: str | None) -> str | None:
        """The replay secret to present."""

    def build(self) -> str:
        """Text that changes when the target is known to be another build."""

    def folders(self) -> list[Path]:
        """Where the target's own source files are, as far as that is known."""

    def running(self, max_bytes: int) -> AbstractAsyncContextManager[NewClient]: ...


class UrlTarget:
    def __init__(self, text: str) -> None:
        try:
            self.url = httpx.URL(text)
        except httpx.InvalidURL:
            raise ConfigError("--target is not a valid URL.") from None
        if self.url.scheme not in ("http", "https") or not self.url.host or (self.url.port or 0) > 65535:
            raise ConfigError("--target needs http:// or https://, a host and a valid port.")
        self.name = shown(self.url)

    def secret(self, given: str | None) -> str | None:
        return given

    def build(self) -> str:
        ordinary = [pair for pair in self.url.params.multi_items() if not _is_secret(pair[0])]
        return f"{self.name} {ordinary}"

    def folders(self) -> list[Path]:
        return []

    @asynccontextmanager
    async def running(self, max_bytes: int) -> AsyncIterator[NewClient]:
        yield partial(httpx.AsyncClient, verify=httpx.create_ssl_context(), timeout=None)


def shown(url: httpx.URL) -> str:
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))


def credentials_in(url: httpx.URL) -> list[str]:
    return [url.password, *(value for name, value in url.params.multi_items() if _is_secret(name))]


def _is_secret(parameter: str) -> bool:
    """The target's own parameters hold no facts, so they get the wide rule that headers do."""
    return is_credential(parameter, "header")


@lru_cache
def address(target: httpx.URL, path: str, query_string: str = "") -> httpx.URL:
    """The target's path is the endpoint, or else a prefix. No recorded path can change the host."""
    base = target.raw_path.decode().partition("?")[0]
    prefix = base.rstrip("/")
    if not path:
        path = base if prefix else DEFAULT_PATH
    elif not path.startswith("/"):
        path = f"{prefix}/{path}"
    elif prefix and prefix.endswith(path.rstrip("/")):
        path = base
    elif not path.startswith(f"{prefix}/"):
        path = prefix + path
    query = "&".join(filter(None, (query_string, target.query.decode())))
    return target.copy_with(path=path, query=query.encode() or None)
