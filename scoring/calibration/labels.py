"""A team's decisions on statements, as labels on the rows that make them."""

from dataclasses import replace

from factbound.guard.exact.wording import clauses
from factbound.guard.reviews import Reviews
from factbound.guard.reviews.decisions import CLAIM
from factbound.guard.reviews.subjects import Subjects
from factbound.scoring.results import Result
from factbound.scoring.reviewing.concerns import concerns_of, strict_scrubber
from factbound.scoring.reviewing.overruling import as_a_whole

LABEL_BY = "review"


def labelled(result: Result, reviews: Reviews) -> Result:
    """`result` was scored without the reviews. A label that its row came with stays."""
    row = result.row
    if not reviews or row.grounded is not None or (label := _label(result, reviews)) is None:
        return result
    return replace(result, row=replace(row, grounded=label, extra={**row.extra, "label_by": LABEL_BY}))


def is_reviewed(result: Result) -> bool:
    return result.row.extra.get("label_by") == LABEL_BY


def _label(result: Result, reviews: Reviews) -> bool | None:
    raised = [concern.settled_by(reviews) for concern in concerns_of(result, strict_scrubber())]
    # The judge being measured may let through what another one raised.
    response, subjects = result.row.response or "", Subjects(result.row)
    said = (as_a_whole(CLAIM, clause, len(response), subjects) for clause in clauses(response))
    decisions = [decision for decision in (*raised, *map(reviews.covering, said)) if decision]
    if any(each.decision == "wrong" for each in decisions):
        return False
    return True if decisions and all(raised) else None
