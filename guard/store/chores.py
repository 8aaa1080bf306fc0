"""Slow work that recurs, kept away from both the requests and the writer."""

import threading
from collections.abc import Callable
from time import monotonic

from factbound.guard.faults import Faults


class Chore:
    """Runs a task at once, every so many seconds, and a last time when stopped."""

    def __init__(self, name: str, task: Callable[[], None], seconds: float, faults: Faults) -> None:
        self._name = name
        self._task = task
        self._seconds = seconds
        self._faults = faults
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"factbound-{name}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, deadline: float) -> None:
        self._stopping.set()
        self._thread.join(deadline - monotonic())
        if self._thread.is_alive():
            self._faults.report(
                f"{self._name} at shutdown", "it did not finish, and is left to the next process"
            )

    def _run(self) -> None:
        self._attempt()
        while not self._stopping.wait(self._seconds):
            self._attempt()
        self._attempt()

    def _attempt(self) -> None:
        try:
            self._task()
        except Exception as error:
            self._faults.report(self._name, error)
