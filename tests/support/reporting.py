"""Reports written from hand-made results."""

from factbound.guard.reviews import Reviews
from factbound.guard.rows import Row
from factbound.guard.verdict import Finding, Verdict
from factbound.scoring.gate.decision import Limits, decide_release
from factbound.scoring.gate.run import Run
from factbound.scoring.judges.base import Claim, Support
from factbound.scoring.reports.folder import open_report
from factbound.scoring.reports.summary import Doubts, Summary
from factbound.scoring.results import Basis, Outcome, Result
from factbound.scoring.reviewing.concerns import strict_scrubber
from factbound.scoring.reviewing.counts import ReviewCounts
from factbound.scoring.running import Usage
from tests.support.gating import SETUP

LIMITS = Limits(threshold=0.95, max_unanswered=0.25, max_drop=0.02, max_unanswered_rise=0.05)

MARKUP = (
    "</script><script>window.ran=1</script><img src=x onerror=window.ran=1><!-- ]]> &amp; \\| `a` {{ 7*7 }}"
    " [link](http://127.0.0.1/) [bold]b[/] \x1b[2J\x00\u202e\n::error::x ##vso[task.complete]\n# Title"
)


def write_report(folder, results, baseline=None, by=(), reviews=None):
    run, doubts, counts = Run(baseline, by), Doubts(), ReviewCounts(reviews or Reviews())
    with open_report(str(folder), strict_scrubber()) as report:
        for result in results:
            report.add(run.add(result))
            doubts.add(result)
            counts.add(result)
        decision = decide_release(run.tally, run.comparison, LIMITS)
        summary = Summary(
            decision=decision, run=run, setup=SETUP, usage=Usage(), doubts=doubts, reviews=counts
        )
        report.finish(summary)
    return summary


def caught(id, response, wrong, expected=None, kind="phone", field=None, **row):
    """A row that the check failed for the words `wrong`."""
    start = response.index(wrong)
    verdict = Verdict(False, (Finding(kind, start, start + len(wrong), wrong, expected, field),))
    row = Row(id=id, response=response, verdict=verdict, **row)
    return Result(row=row, outcome=Outcome.FAIL, basis=Basis.CHECK, reason="Wrong.", setup=SETUP)


def doubted(id, response, unsure, kind="distance", **row):
    start = response.index(unsure)
    verdict = Verdict.of((), (Finding(kind, start, start + len(unsure), unsure),))
    row = Row(id=id, response=response, verdict=verdict, **row)
    return Result(row=row, outcome=Outcome.SKIPPED, basis=Basis.DOUBT, reason="In doubt.", setup=SETUP)


def judged(id, response, claim, reason, **row):
    claims = (Claim(claim, Support.UNSUPPORTED),)
    row = Row(id=id, response=response, **row)
    return Result(row=row, outcome=Outcome.FAIL, basis=Basis.JUDGE, reason=reason, score=0.2, claims=claims)


def full_of_markup():
    """Two failures and an error with MARKUP wherever a user's or a model's text can stand."""
    row = {"query": MARKUP, "facts": {MARKUP: MARKUP}, "context": [MARKUP], "extra": {"topic": MARKUP}}
    return [
        caught(MARKUP, MARKUP, MARKUP, MARKUP, **row),
        judged("judged", MARKUP, MARKUP, MARKUP, **row),
        Result(row=Row(id="error"), outcome=Outcome.ERROR, basis=Basis.REQUEST, reason=MARKUP),
    ]
