"""Running every kind of fact over one reply."""

import re
from collections.abc import Sequence
from typing import Any

from factbound.guard.check.records import plain
from factbound.guard.check.settings import Settings
from factbound.guard.verdict import Finding, Verdict

STATEMENTS = re.compile(
    r"""(?P<phone>\d{3}[-. ]\d{3}[-. ]\d{4})
    | (?P<distance>\d+(?:\.\d+)?)(?=\ ?km)
    | (?P<address>\d+\ [A-Z]\w+)
    | (?P<name>(?<=[a-z]\ )[A-Z]\w+(?:\ [A-Z]\w+)+)""",
    re.VERBOSE,
)


def check(
    response: str,
    facts: Any = None,
    others: Any = None,
    context: str | Sequence[str] | None = None,
    query: str | None = None,
    must_mention: Sequence[str] | None = None,
    settings: Settings | None = None,
) -> Verdict:
    if facts is None and context is None:
        return Verdict.unchecked("no_facts", "Neither facts nor context were given.")
    known = str(plain([facts, others, context, query])).lower()
    findings = [
        Finding(match.lastgroup or "", *match.span(), match[0])
        for match in STATEMENTS.finditer(response)
        if match[0].lower() not in known
    ]
    record = plain(facts)
    for key in (settings or Settings()).must_mention if must_mention is None else must_mention:
        if isinstance(record, dict) and key in record and str(record[key]).lower() not in response.lower():
            findings.append(Finding("omission", len(response), len(response), "", str(record[key])))
    return Verdict(not findings, tuple(findings))


def check_facility_groundedness(response_text: str, facility: Any) -> dict[str, Any]:
    record = plain(facility)
    name = record.get("name") if isinstance(record, dict) else None
    return {"grounded": check(response_text, record, must_mention=["name"]).grounded, "facility_name": name}
