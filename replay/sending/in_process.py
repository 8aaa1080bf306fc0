"""`module:app` as a target: imported from the working folder, and run as a server would run it."""

import asyncio
import hashlib
import os
import secrets
import site
import sys
import sysconfig
import traceback
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast

import httpx
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factbound.guard.errors import ConfigError
from factbound.guard.wire import REPLAY_SECRET_VARIABLE
from factbound.replay.sending.failures import Crashed, Failure, TargetError
from factbound.replay.sending.targets import NewClient

# One for the whole process, because an imported app remembers the first that it saw.
_OWN_SECRET = secrets.token_urlsafe()
_SHUTDOWN_SECONDS = 30


class AppTarget:
    url = httpx.URL("http://localhost")

    def __init__(self, name: str) -> None:
        module, _, attribute = name.partition(":")
        if not all(part.isidentifier() for part in (*module.split("."), *attribute.split("."))):
            raise ConfigError("--target is a URL, such as http://localhost:8000, or module:app.")
        self.name = name
        self._secret = _OWN_SECRET

    def secret(self, given: str | None) -> str:
        """Both sides are in this process, so the user need not choose one."""
        self._secret = given or _OWN_SECRET
        return self._secret

    def build(self) -> str:
        """The name, and the code that importing the app loads from the working folder."""
        digest = hashlib.sha256()
        for file in self._imported[1]:
            digest.update(file.read_bytes())
        return f"{self.name} {digest.hexdigest()}"

    def folders(self) -> list[Path]:
        return [Path.cwd()] if self._imported[1] else []

    @asynccontextmanager
    async def running(self, max_bytes: int) -> AsyncIterator[NewClient]:
        app = self._imported[0]
        with _variable(REPLAY_SECRET_VARIABLE, self._secret):
            async with _lifespan(app, self.name) as state:
                transport = httpx.ASGITransport(_served(app, state, max_bytes))
                yield lambda: httpx.AsyncClient(transport=transport)

    @cached_property
    def _imported(self) -> tuple[ASGIApp, list[Path]]:
        folder = Path.cwd()
        if sys.path[0] != str(folder):
            sys.path.insert(0, str(folder))
        try:
            with _variable(REPLAY_SECRET_VARIABLE, self._secret):
                app = resolve_name(self.name)
        # An app that exits while it is imported must not choose our exit code.
        except (Exception, SystemExit) as error:
            raise ConfigError(f"cannot import {self.name} from {folder}: {_described(error)}") from error
        if not callable(app):
            raise ConfigError(f"{self.name} is a {type(app).__name__}, not an ASGI app.")
        return cast(ASGIApp, app), _own_modules(folder)


def _own_modules(folder: Path) -> list[Path]:
    """Python and its libraries may lie in the folder too, and which of them are loaded varies."""
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    files = (
        vars(module).get("__file__")
        for name, module in list(sys.modules.items())
        if hasattr(module, "__dict__") and not name.startswith(("factbound", "__main__"))
    )
    own = {Path(file) for file in files if isinstance(file, str) and not file.startswith(tuple(libraries))}
    return sorted(file for file in own if file.is_relative_to(folder) and file.is_file())


def _served(app: ASGIApp, state: dict[str, Any], max_bytes: int) -> ASGIApp:
    """httpx holds the whole reply of an app in process, so the size cap has to act here."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        size, whole, promised = 0, False, None

        async def capped(message: Message) -> None:
            nonlocal size, whole, promised
            size += len(message.get("body", b""))
            if size > max_bytes:
                raise ConnectionResetError
            await send(message)
            if message["type"] == "http.response.start" and message["status"] < 300:
                promised = httpx.Headers(list(message.get("headers", ()))).get("content-length")
            whole = message["type"] == "http.response.body" and not message.get("more_body")
            # Lets the deadline end a stream that never waits for anything.
            await asyncio.sleep(0)

        try:
            await app({**scope, "state": dict(state)}, receive, capped)
        except (Exception, SystemExit) as error:
            # A background task may fail after a whole reply. A stream that fails can look whole, too.
            if size <= max_bytes and not (whole and promised == str(size)):
                cause = _innermost(error)
                raise Crashed(f"the app raised {type(cause).__name__}{_place(cause)}", str(cause)) from error
        if size > max_bytes:
            raise Failure(f"the reply is larger than --max-bytes {max_bytes}")
        if not whole:
            raise Failure("the app returned before its reply was whole")

    return serve


@asynccontextmanager
async def _lifespan(app: ASGIApp, name: str) -> AsyncIterator[dict[str, Any]]:
    """Start the app, and shut it down however the run ends. Yields the state that it shares."""
    state: dict[str, Any] = {}
    to_app: asyncio.Queue[Message] = asyncio.Queue()
    from_app: asyncio.Queue[Message] = asyncio.Queue()

    async def run() -> None:
        outcome: Message = {"type": "lifespan.unsupported"}
        try:
            await app(
                {"type": "lifespan", "asgi": {"version": "3.0"}, "state": state}, to_app.get, from_app.put
            )
        except (Exception, SystemExit) as error:
            # An app without a lifespan raises before it asks for the first event.
            if to_app.empty():
                outcome = {"type": "lifespan.startup.failed", "message": _described(error)}
        from_app.put_nowait(outcome)

    to_app.put_nowait({"type": "lifespan.startup"})
    task = asyncio.create_task(run())
    try:
        answer = await from_app.get()
        if answer["type"] == "lifespan.startup.failed":
            cause = answer.get("message", "").strip().rpartition("\n")[2]
            raise TargetError(f"{name} failed to start: {cause}")
        yield state
    finally:
        to_app.put_nowait({"type": "lifespan.shutdown"})
        with suppress(TimeoutError):
            await asyncio.wait_for(task, _SHUTDOWN_SECONDS)


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = before


def _described(error: BaseException) -> str:
    error = _innermost(error)
    return f"{type(error).__name__}: {error}{_place(error)}"


def _innermost(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def _place(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return "" if frame.filename.startswith("<") else f" ({Path(frame.filename).name}, line {frame.lineno})"
