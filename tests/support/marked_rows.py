"""The marked replies as labelled rows, from which the check's weights are fitted."""

from tests.support.marking import marked_spans, unmarked
from tests.support.replies import CASES


def marked_rows():
    for case in CASES.values():
        if "settings" in case.given or case.kind == "omission":
            continue  # the weights are fitted on stated values, with the default settings
        row = {"response": unmarked(case.marked), "grounded": case.kind is None, **case.inputs}
        if case.kind:
            spans = [{"start": start, "end": end} for start, end in marked_spans(case.marked)]
            row |= {"kind": case.kind, "spans": spans}
        yield row
