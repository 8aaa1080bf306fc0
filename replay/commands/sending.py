"""What `send` and `run` share: the options that describe the candidate, and sending with progress."""

import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.errors import ConfigError, FactboundError
from factbound.replay.commands.gate import RECORDED

if TYPE_CHECKING:
    from factbound.guard.exact import Settings
    from factbound.guard.rows import Row
    from factbound.replay.sending.replaying import Replay
    from factbound.scoring.privacy import Scrubber

TARGET, SHAPE, CONVERSATIONS, PACE = "Target", "Requests and replies", "Conversations", "Pace"


def _option(panel: str, text: str, metavar: str | None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, **more)


def _selector(text: str) -> Any:
    return _option(SHAPE, text, "SELECTOR")


@dataclass(frozen=True, kw_only=True)
class SendOptions:
    target: Annotated[str | None, _option(TARGET, "The candidate's URL, or module:app.", "URL|APP")] = None
    header: Annotated[
        list[str] | None,
        _option(
            TARGET, "'Name: value', which may hold ${VARIABLE} and {{conversation}}. Repeatable.", "LINE"
        ),
    ] = None
    replay_secret: Annotated[
        str | None,
        _option(TARGET, "The middleware's replay secret.", "TEXT", envvar="FACTBOUND_REPLAY_SECRET"),
    ] = None
    resume: Annotated[
        bool, _option(TARGET, "Send only what an interrupted run left unanswered.", None, "--resume")
    ] = False
    build: Annotated[
        str | None,
        _option(
            TARGET,
            "The candidate's version. --resume reuses no other's answers.",
            "NAME",
            envvar="FACTBOUND_BUILD",
        ),
    ] = None
    recorded_tools: Annotated[
        bool,
        _option(
            TARGET,
            "Answer every @tool call from the recording, not only those with effects.",
            None,
            "--recorded-tools",
        ),
    ] = False

    path: Annotated[
        str | None, _option(SHAPE, "Default: the recorded path, else the URL's, else /chat.", "TEMPLATE")
    ] = None
    body: Annotated[
        str | None, _option(SHAPE, """A question's JSON body: '{"message": "{{query}}"}'.""", "TEMPLATE")
    ] = None
    preset: Annotated[
        str | None,
        _option(
            SHAPE,
            "openai-chat, openai-responses, anthropic-messages, ag-ui, langgraph, vercel-ai or "
            "azure-search-openai-demo.",
            "NAME",
        ),
    ] = None
    query: Annotated[str | None, _selector("The question, in a request. Default: message.")] = None
    response: Annotated[str | None, _selector("The text, in a reply.")] = None
    facts: Annotated[str | None, _selector("The record that a reply is about.")] = None
    others: Annotated[str | None, _selector("Other records that a reply may mention.")] = None
    context: Annotated[str | None, _selector("The retrieved text, in a reply.")] = None
    messages: Annotated[str | None, _selector("What the model was shown, in a reply or a request.")] = None
    refused: Annotated[str | None, _selector("True in a reply when the app had no answer.")] = None

    conversation: Annotated[
        str | None, _option(CONVERSATIONS, "The conversation's id, in requests and replies.", "SELECTOR")
    ] = None
    open_path: Annotated[
        str | None, _option(CONVERSATIONS, "POST here to create each conversation.", "TEMPLATE")
    ] = None
    open_body: Annotated[str | None, _option(CONVERSATIONS, "That request's JSON body.", "TEMPLATE")] = None
    open_id: Annotated[str, _option(CONVERSATIONS, "The new id, in that request's reply.", "SELECTOR")] = "id"
    fresh_ids: Annotated[
        bool, _option(CONVERSATIONS, "Replace ids that the client chose with new UUIDs.", None, "--fresh-ids")
    ] = False

    concurrency: Annotated[int, _option(PACE, "The most conversations at a time.", "N")] = 8
    rate: Annotated[float | None, _option(PACE, "The most requests a second.", "N")] = None
    timeout: Annotated[float, _option(PACE, "The deadline for each attempt.", "SECONDS")] = 60
    max_bytes: Annotated[int, _option(PACE, "The largest reply to read.", "N")] = 8 * 1024 * 1024
    retries: Annotated[int, _option(PACE, "Further attempts after a failure that may pass.", "N")] = 3

    def replay(
        self,
        rows: "Iterable[Row]",
        journal: Path,
        settings: "Settings",
        own_files: Iterable[str | Path | None] = (),
        baseline: str | None = None,
    ) -> "Replay":
        """Check the options against the rows. Nothing is sent. `own_files` are the inputs and outputs."""
        from factbound.replay.sending.courier import Limits
        from factbound.replay.sending.credentials import parse_headers
        from factbound.replay.sending.notices import reuse, risks
        from factbound.replay.sending.plan import Plan, Shape
        from factbound.replay.sending.replaying import Replay, find_target

        if not self.target:
            raise ConfigError("Name the candidate with --target: a URL, or module:app.")
        limits = Limits(**{field.name: getattr(self, field.name) for field in fields(Limits)})
        shape = Shape(**{field.name: getattr(self, field.name) for field in fields(Shape)})
        replay = Replay(
            Plan(rows, shape, limits.max_bytes, keep_recorded=baseline == RECORDED),
            find_target(self.target),
            journal=journal,
            headers=parse_headers(self.header or ()),
            secret=self.replay_secret,
            limits=limits,
            settings=settings,
            build=self.build,
            own_files=[Path(file) for file in own_files if file],
        )
        _say(f"Warning: {risk}" for risk in risks(replay))
        if self.resume:
            replay.resume()
            _say([reuse(replay)])
        return replay


def show_requests(replay: "Replay", scrubber: "Scrubber | None") -> None:
    from factbound.replay.sending.notices import preview
    from factbound.scoring.reports.terminal import safe

    for line in preview(replay, scrubber):
        print(safe(line))


def send_rows(replay: "Replay", output: str | None, scrubber: "Scrubber | None") -> "list[Row]":
    """Send what is missing, write the transcripts, and say how it went."""
    from factbound.guard.locations import locate, reaching
    from factbound.replay.sending.journal import write_transcripts
    from factbound.replay.sending.notices import errors, warnings

    if output:
        # If this run does not finish, an earlier build's answers must not be there for a gate to find.
        with reaching(output):
            locate(output).unlink(missing_ok=True)
    transcripts = _send_with_progress(replay)
    failed = sum(row.error is not None for row in transcripts)
    _say([f"{len(transcripts) - failed:,} answered, {failed:,} failed.", *errors(transcripts, scrubber)])
    if output:
        write_transcripts(output, transcripts)
    if failed == len(transcripts):
        hint = replay.last_failure and replay.last_failure.hint
        raise FactboundError(f"every request to {replay.target.name} failed. {hint or 'See above.'}")
    _say(f"Warning: {warning}" for warning in warnings(replay, transcripts))
    return transcripts


def forget_or_offer_retry(replay: "Replay") -> None:
    """A command's last step. The journal stays only while some rows have no answer."""
    if replay.saved == len(replay.plan.rows):
        replay.journal_path.unlink(missing_ok=True)
    else:
        _say(["To retry only the rows that failed, repeat the command with --resume."])


def _send_with_progress(replay: "Replay") -> "list[Row]":
    from factbound.replay.commands.progress import counted
    from factbound.replay.sending.notices import workload

    _say([f"Sending {workload(replay)}"])
    total = sum(map(len, replay.missing))
    try:
        with closing(counted(range(total), "Sent", total)) as progress:
            return replay.send(lambda: next(progress))
    except (FactboundError, KeyboardInterrupt) as error:
        cause = "interrupted." if isinstance(error, KeyboardInterrupt) else error
        saved = f"\n{replay.saved:,} row(s) are saved in {replay.journal_path}. To go on, add --resume."
        raise FactboundError(f"{cause}{saved if replay.saved else ''}") from error
    finally:
        if not replay.saved:
            replay.journal_path.unlink(missing_ok=True)


def _say(lines: Iterable[str]) -> None:
    from factbound.scoring.reports.terminal import safe

    for line in lines:
        print(safe(line), file=sys.stderr, flush=True)
