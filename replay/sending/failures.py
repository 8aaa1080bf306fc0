"""Why a request failed, and when failures mean that the whole run should stop."""

from factbound.guard.errors import FactboundError

_PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504, 529}
_IN_A_ROW = 10
_HINTS = {
    403: "It rejects our credentials: give fresh ones with --header.",
    404: "Check --target and --path, and --open-path if the app creates its conversations.",
    405: "Check --target and --path.",
    429: "Slow down with --rate.",
    **dict.fromkeys((502, 503, 504), "It seems to be down."),
}


class TargetError(FactboundError):
    """The candidate cannot be replayed against at all."""


class Failure(Exception):
    """One request got no usable reply. `summary` never quotes the conversation; `detail` may."""

    passing = False
    """Another attempt could succeed."""
    hint: str | None = None
    """What to do if request after request fails this way. None where each row may be to blame."""
    status: int | None = None

    def __init__(self, summary: str, detail: str = "") -> None:
        super().__init__(summary, detail)
        self.summary, self.detail = summary, detail

    def __str__(self) -> str:
        return f"{self.summary}: {self.detail}" if self.detail else self.summary


class Unreachable(Failure):
    passing = True


class Interrupted(Failure):
    """The deadline passed, or the connection broke."""

    passing = True
    hint = "It seems to be down, or needs a longer --timeout."


class Crashed(Failure):
    """An app in this process raised what a server would have turned into HTTP 500."""

    passing = True


class Redirected(Failure):
    hint = "Point --target at the address that answers."


class NoText(Failure):
    hint = (
        "Say where the text is with --response or --preset. "
        "If the app runs the middleware, set `response` or `preset` there instead, "
        "and give it and replay the same FACTBOUND_REPLAY_SECRET."
    )


class RowFailure(Failure):
    """Says nothing about the target's health, however often it happens."""


class BadStatus(Failure):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"HTTP {status}", detail)
        self.status = status
        self.passing = status in _PASSING_STATUSES
        self.hint = _HINTS.get(status)


class Watchdog:
    """Stops the run when the target, not a row, is at fault."""

    def __init__(self, target: str) -> None:
        self._target = target
        self._failed: set[int] = set()

    def note(self, number: int, failure: Failure, *, any_answer: bool, personal: bool) -> None:
        """`number` counts conversations in input order, since quick failures overtake slow answers."""
        if isinstance(failure, RowFailure):
            return
        if isinstance(failure, Unreachable):
            raise TargetError(f"{self._target} is down or cannot be reached ({failure}).")
        if failure.status == 401:
            raise TargetError(
                f"{self._target} rejects our credentials (HTTP 401). Give fresh ones with --header."
            )
        if failure.hint is None and (any_answer or number >= _IN_A_ROW):
            return
        self._failed.add(number)
        starts = range(number - _IN_A_ROW + 1, number + 1)
        if any(self._failed.issuperset(range(start, start + _IN_A_ROW)) for start in starts):
            cause = failure.summary if personal else str(failure)
            hint = failure.hint or "Check the app, and see what is sent with --dry-run."
            raise TargetError(
                f"{self._target} failed {_IN_A_ROW} times in a row: {cause.rstrip('.')}. {hint}"
            )
