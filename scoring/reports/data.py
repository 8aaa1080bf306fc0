"""summary.json. Teams script against it, so keys are added and never renamed."""

from dataclasses import asdict
from typing import Any

import orjson

from factbound.guard.reviews.subjects import question_of
from factbound.scoring.gate.audit import AVERAGE
from factbound.scoring.gate.baseline import Comparison
from factbound.scoring.gate.decision import DROP, Check
from factbound.scoring.gate.faults import Fault, doubts_of, faults_of
from factbound.scoring.gate.run import Track
from factbound.scoring.gate.tally import GROUPS, Tally
from factbound.scoring.reports.summary import Summary
from factbound.scoring.results import Result
from factbound.scoring.reviewing.counts import ReviewCounts

SUMMARY_VERSION = 1


def summary_json(summary: Summary) -> bytes:
    run, decision, usage = summary.run, summary.decision, summary.usage
    values = {check.name: check.value for check in decision.checks}
    passes = run.tally.passes
    data = {
        "version": SUMMARY_VERSION,
        "time": summary.time.isoformat(timespec="seconds"),
        "decision": decision.status.word,
        "exit_code": decision.status.value,
        "reasons": decision.reasons,
        "notes": summary.notes,
        "GroundednessPassRate": passes.least.value if passes.total else None,
        "GroundednessDropFromBaseline": values.get(DROP),
        "ProductionSampledGroundedness": values.get(AVERAGE),
        "JudgeModelThrottlingRate": usage.throttled_share,
        "checks": [_check(check) for check in decision.checks],
        **_tally(run.tally),
        "caught": {track.value: {"rows": run.caught[track], "kinds": run.kinds[track]} for track in Track},
        "doubts": {"rows": run.tally.counts["doubtful"], "kinds": summary.doubts.kinds},
        "reviews": _reviews(summary.reviews),
        "examples": {
            "failures": [_example(entry.result, faults_of(entry.result)) for entry in run.examples],
            "doubts": [_example(result, doubts_of(result)) for result in summary.doubts.examples],
        },
        "baseline": _comparison(run.comparison) if run.comparison else None,
        "by": {
            breakdown.field: {value: _tally(tally) for value, tally in breakdown.groups()}
            for breakdown in run.breakdowns
        },
        "day": summary.audit.day if summary.audit else None,
        "days_counted": summary.audit.counted if summary.audit else None,
        "days_left_out": summary.audit.left_out if summary.audit else None,
        "trend": [
            {"day": point.day, "pass_rate": point.rate.to_json(), "average": point.average}
            for point in summary.trend
        ],
        "usage": asdict(usage),
        "setup": summary.setup,
    }
    return orjson.dumps(data, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _check(check: Check) -> dict[str, Any]:
    return {
        "name": check.name,
        "status": check.status.word,
        "value": check.value,
        "limit": check.limit,
        "interval": [check.rate.low, check.rate.high] if check.rate else None,
        "reason": check.reason,
    }


def _reviews(counts: ReviewCounts) -> dict[str, Any]:
    return {
        "decisions": len(counts.reviews.decisions),
        "rows_changed": counts.cleared + counts.failed,
        "rows_cleared": counts.cleared,
        "rows_failed": counts.failed,
        "unmatched": [decision.to_json() for decision in counts.unmatched],
    }


def _example(result: Result, faults: list[Fault]) -> dict[str, Any]:
    statements = [{"kind": f.kind, "text": f.said, "expected": f.instead, "field": f.field} for f in faults]
    return {"id": result.row.id, "query": question_of(result.row), "statements": statements}


def _tally(tally: Tally) -> dict[str, Any]:
    return {
        "counts": {"rows": tally.counts.total(), **{group: tally.counts[group] for group in GROUPS}},
        "pass_rate": tally.passes.least.to_json(),
        "unanswered": tally.unanswered().most.to_json(),
    }


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        "comparison": "paired" if comparison.paired else "by_rate",
        **_tally(comparison.baseline.tally),
        "scored_again": comparison.baseline.rescored,
        "pairs": comparison.pairs,
        "new_rows": comparison.new_rows,
        "missing_rows": comparison.missing_rows,
        "p_value": comparison.p_value,
        **{change.value: ids for change, ids in comparison.changes.items()},
    }
