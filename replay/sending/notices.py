"""What a replay says about itself: the requests of a dry run, warnings, and what went wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from factbound.guard.messages import Message
from factbound.guard.rows import Request, Row
from factbound.guard.serialising import dumps
from factbound.guard.store.lines import in_utc
from factbound.guard.turns import facts_are_unknown
from factbound.guard.wire import REPLAY_HEADER, REPLAY_SECRET_VARIABLE
from factbound.guard.wire.reader import keys_seen
from factbound.replay.sending.credentials import names_conversation
from factbound.replay.sending.plan import Conversation, Plan
from factbound.replay.sending.renaming import holds
from factbound.replay.sending.replaying import Replay
from factbound.replay.sending.targets import UrlTarget, address
from factbound.scoring.privacy import PLACEHOLDER, Scrubber

_ERRORS_SHOWN = 3
_UNITS = (("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1))


def workload(replay: Replay) -> str:
    missing = replay.missing
    rows = sum(map(len, missing))
    within = f" in {len(missing):,} conversation(s)" if len(missing) < rows else ""
    return f"{rows:,} request(s){within} to {replay.target.name}"


def reuse(replay: Replay) -> str:
    line = f"Resuming: {len(replay.reused):,} of {len(replay.plan.rows):,} rows were already answered"
    if not (times := [in_utc(row.time) for row in replay.reused if row.time]):
        return f"{line}."
    ages = dict.fromkeys(map(_age, (max(times), min(times))))
    return f"{line}, and are reused. Those answers are {' to '.join(ages)} old."


def _age(time: datetime) -> str:
    seconds = max(0, (datetime.now(UTC) - time).total_seconds())
    unit, size = next((unit for unit in _UNITS if seconds >= 2 * unit[1]), _UNITS[-1])
    return f"{seconds / size:.0f} {unit}"


def preview(replay: Replay, scrubber: Scrubber | None) -> Iterator[str]:
    """A line for each request. Header values are left out, and so is personal data."""
    target = replay.target.url.copy_with(query=None)
    for turns in replay.missing:
        for case in _requests(replay, turns):
            row = _shown(case, scrubber)
            shown = row.request or Request()
            body = "" if shown.body is None else dumps(shown.body).decode()
            url = address(target, shown.path, shown.query_string)
            yield f"{row.id}: {shown.method} {url.raw_path.decode()} {body}"
    headers = f", with the headers {', '.join(replay.headers)}" if replay.headers else ""
    yield f"Dry run: would send {workload(replay)}{headers}."
    if replay.needs_promise:
        tools = "Every @tool" if replay.plan.shape.recorded_tools else ", ".join(replay.plan.effects)
        yield f"{tools} would be answered from the recording, once the candidate has confirmed the secret."


def _requests(replay: Replay, turns: Conversation) -> Iterator[Row]:
    if opening := replay.plan.opening(turns[0]):
        yield replace(turns[0], id="(opening)", request=opening)
    history: list[Message] = list(turns[0].messages or ())
    for row in turns:
        conversation = row.conversation if row.request else "(new id)"
        yield replace(row, request=replay.plan.request(row, conversation, history))
        history += [{"role": "user", "content": row.query}, {"role": "assistant", "content": "(its reply)"}]


def errors(transcripts: Sequence[Row], scrubber: Scrubber | None) -> Iterator[str]:
    """The commonest errors, each with its first row."""
    counts = Counter(row.error for row in transcripts if row.error)
    for error, count in counts.most_common(_ERRORS_SHOWN):
        row = _shown(next(row for row in transcripts if row.error == error), scrubber)
        yield f"  {count:,} row(s), such as {row.id}: {row.error}"
    if len(counts) > _ERRORS_SHOWN:
        yield f"  and {len(counts) - _ERRORS_SHOWN:,} other error(s)"


def risks(replay: Replay) -> Iterator[str]:
    """Signs, before anything is sent, that requests will not be replayed as they were made."""
    plan = replay.plan
    if scrubbed := sum(bool(PLACEHOLDER.search(row.query or "")) for row in plan.rows):
        yield (
            f"{scrubbed:,} question(s) hold placeholders such as [EMAIL_1], and are sent like that. "
            "Results have personal data removed: replay the traces to send what users wrote."
        )
    recorded = [(row.request, row.conversation) for row in plan.rows if row.request]
    if plan.shape.open_path or plan.shape.fresh_ids:
        names = plan.conversation_names
        held = any(name and holds(request, names, name) for request, name in recorded)
        if recorded and not held and not names_conversation(replay.headers):
            yield (
                "no recorded request holds its row's `conversation`, so none gets a new id. Record with the "
                "middleware's conversation= option, and give the same selector as --conversation."
            )
    elif isinstance(replay.target, UrlTarget) and (
        known := sum(_id_goes_again(plan, each) for each in plan.conversations)
    ):
        yield (
            f"{known:,} conversation(s) go out under their recorded ids. If {replay.target.name} knows those "
            "from production or an earlier replay, it will add to their history. Give --fresh-ids to send "
            "new ones, or --open-path if the app creates them."
        )


def _id_goes_again(plan: Plan, turns: Conversation) -> bool:
    """An id that the server issues cannot be in the first request."""
    request, name = turns[0].request, turns[0].conversation
    return bool(request and name and holds(request, plan.conversation_names, name))


def warnings(replay: Replay, transcripts: Sequence[Row]) -> Iterator[str]:
    answered = [row for row in transcripts if not row.error]
    seen = f" {keys_seen(replay.keys)}" if replay.keys else ""
    for name in ("facts", "others", "context", "messages", "refused"):
        selector = getattr(replay.plan.shape, name)
        if selector and all(getattr(row, name) is None for row in answered):
            yield f"--{name} {selector} matched nothing in any reply.{seen}"
    if replay.secret_ignored:
        yield "the app did not accept the replay secret. If it records traces, they now hold these requests."
    secret = (
        "check that its replay secret is ours"
        if REPLAY_HEADER.lower() in replay.headers
        else f"set {REPLAY_SECRET_VARIABLE} on both sides"
    )
    if all(map(facts_are_unknown, answered)):
        yield (
            "no reply came with facts or context, so none can pass. Say where they are with --facts, "
            f"--context or --messages. If the app runs the middleware, {secret}.{seen}"
        )
    if hidden := sum(row.fallback_only for row in answered):
        yield f"{hidden:,} replies were enforcement's fallback, and fail. To see the model's own, {secret}."


def _shown(row: Row, scrubber: Scrubber | None) -> Row:
    return scrubber.scrub(row) if scrubber and row.personal else row
