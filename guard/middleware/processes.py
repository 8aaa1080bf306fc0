"""Python processes of the guard's own, for work that would stall the app's other requests.

A thread is not enough: it shares the interpreter's lock, and what it builds sets off garbage collections
that stop every thread. `multiprocessing` will not do either: it forks a threaded app, or imports its main
module again.
"""

import atexit
import io
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import IO, Any, cast

from factbound.guard.errors import FactboundError

LONG_JOB_SECONDS = 2
"""A longer job may have taken much memory, which only the end of its process gives back."""

# With -I, a hook in the environment, such as OpenTelemetry's auto-instrumentation, is not run again.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_IMPORTABLE = {*sys.stdlib_module_names, "factbound", "jmespath"}
_READY = b"ready"


class NoProcessError(FactboundError):
    """No process can be started here."""


class NotDoneError(FactboundError):
    """This job was not done, and may be done in this process instead."""


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A class or a function of the app's would make the other process import the app, and so run it."""
        module = getattr(value, "__module__", None) or type(value).__module__
        if module.partition(".")[0] not in _IMPORTABLE:
            raise pickle.PicklingError(f"it holds an object from {module}")
        return NotImplemented


def portable(value: object) -> bytes | None:
    """The value as `run` takes it, or None if it holds some of the app's own code."""
    data = io.BytesIO()
    try:
        _Pickler(data).dump(value)
    except Exception:
        return None
    return data.getvalue()


class _Process:
    def __init__(self) -> None:
        # In a frozen or an embedded interpreter, this program is the app itself.
        if getattr(sys, "frozen", False) or not Path(sys.executable or "").name.startswith("python"):
            raise NoProcessError("sys.executable is not Python")
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-I", *["-B"] * sys.dont_write_bytecode, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the app, which may still have replies to check.
            )
        except (OSError, RuntimeError, ValueError) as error:
            raise NoProcessError(type(error).__name__) from error
        self._jobs, self._results = cast(IO[bytes], self._child.stdin), cast(IO[bytes], self._child.stdout)
        if self._results.read(len(_READY)) != _READY:
            self.end()
            raise NoProcessError("it failed to start")

    def ask(self, job: object) -> Any:
        """Pickle writes and reads a pipe 64 KB at a time, and the event loop can run in between."""
        _Pickler(self._jobs).dump(job)
        self._jobs.flush()
        return pickle.load(self._results)

    def end(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:
            pass


_idle: dict[int, list[_Process]] = {}
"""By the id of the process that started them: a fork must not use its parent's."""


def run(owner: bytes, method: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """`method(owner, *arguments)`, in an idle process or else a new one. It blocks."""
    idle = _idle.setdefault(os.getpid(), [])
    try:
        process = idle.pop()
    except IndexError:
        process = _Process()
    started = monotonic()
    try:
        done, result = process.ask((owner, method, arguments))
    except Exception as error:
        process.end()
        raise NotDoneError(f"A check process was lost ({type(error).__name__}).") from error
    if monotonic() - started < LONG_JOB_SECONDS:
        idle.append(process)
    else:
        process.end()
    if not done:
        raise NotDoneError(f"A check process failed with {result}.")
    return result


@atexit.register
def end_all() -> None:
    """If the app dies without this, they end by themselves when their input closes."""
    for process in _idle.pop(os.getpid(), ()):
        process.end()


def serve() -> None:
    """The other process's whole life."""
    jobs, results = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    owner_of = lru_cache(maxsize=8)(pickle.loads)

    def do(owner: bytes, method: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[bool, Any]:
        try:
            return True, method(owner_of(owner), *arguments)
        except Exception as error:
            return False, type(error).__name__

    with suppress(Exception):
        results.write(_READY)
        while True:
            results.flush()
            pickle.dump(do(*pickle.load(jobs)), results)
    os._exit(0)  # Nothing is left to save, and a broken pipe cannot be flushed.
