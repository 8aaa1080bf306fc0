"""Where a verdict goes: telemetry, the trace store and the user's hook."""

from dataclasses import dataclass

import anyio

from factbound.guard.middleware.callbacks import Callback
from factbound.guard.middleware.capture import Capture
from factbound.guard.middleware.inspection import Inspection
from factbound.guard.store import TraceStore
from factbound.guard.telemetry import Telemetry


@dataclass(frozen=True, slots=True)
class Recorder:
    telemetry: Telemetry
    store: TraceStore | None
    on_verdict: Callback | None

    async def record(self, inspection: Inspection, capture: Capture) -> None:
        ids = self.telemetry.record(
            inspection.verdict,
            seconds=inspection.seconds,
            route=capture.route.pattern,
            replaced=inspection.reply.replaced,
            response=inspection.reply.response,
            error_type=inspection.error_type,
        )
        row = inspection.row(capture, *ids)
        try:
            if self.store is not None:
                self.store.add(row)
        except Exception as error:
            self.telemetry.faults.report("store", error)
        try:
            if self.on_verdict is not None:
                # A request that is being cancelled has a verdict too.
                with anyio.CancelScope(shield=True):
                    await self.on_verdict(inspection.verdict, row)
        except Exception as error:
            self.telemetry.faults.report("hook", error)

    async def close(self) -> None:
        try:
            if self.store is not None:
                await anyio.to_thread.run_sync(self.store.close)
        except Exception as error:
            self.telemetry.faults.report("store", error)
