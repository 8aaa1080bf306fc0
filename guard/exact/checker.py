"""Running every kind of fact over one reply."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import orjson

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import MAX_CHARACTERS, OverLimitError
from factbound.guard.exact.kind import Rule
from factbound.guard.exact.kinds import RULES
from factbound.guard.exact.kinds.omissions import find_omissions, required_fields
from factbound.guard.exact.settings import Settings, prepare, texts
from factbound.guard.exact.text.proposals import agreed_proposal
from factbound.guard.exact.text.reply import Reply
from factbound.guard.records import unwrap
from factbound.guard.verdict import Verdict

CHECK_VERSION = 2
MAX_RESPONSE = 50_000
MAX_FINDINGS = 100
_DEFAULTS = Settings()


def check(
    response: str | None,
    facts: Any = None,
    others: Any = None,
    context: str | Sequence[str] | None = None,
    query: str | None = None,
    must_mention: Sequence[str] | None = None,
    settings: Settings | None = None,
    messages: Any = None,
) -> Verdict:
    """Compare what a reply states with the facts behind it.

    `facts` is the record that the reply is about, or a list of them. `others` are records that it may
    mention, but whose values it must not give to the subject. `context` is retrieved text, and `query` is
    what the user asked. `must_mention` names fields that the reply has to state, in place of the settings'.

    With neither facts nor context the reply is unchecked. Empty facts mean that the lookup found nothing.
    """
    settings = settings or _DEFAULTS
    if messages is not None:
        results = [_decoded(turn.get("content")) for turn in messages if turn["role"] == "tool"]
        said = [str(turn.get("content")) for turn in messages if turn["role"] == "user"]
        told = [str(turn.get("content")) for turn in messages if turn["role"] == "system"]
        facts, others = (results, others) if facts is None else (facts, [others, *results])
        context, query = context or told or None, "\n".join([*said, query or ""])
    required = settings.must_mention if must_mention is None else texts("must_mention", must_mention)
    if facts is None and context is None:
        return Verdict.unchecked("no_facts", "Neither facts nor context were given.")
    if not isinstance(response, str) or not response.strip():
        return Verdict.unchecked("no_response", "The reply holds no text.")
    if len(response) > MAX_RESPONSE:
        return Verdict.unchecked("too_large", f"The reply is longer than {MAX_RESPONSE:,} characters.")
    facts, context = _decoded(facts), _decoded(context)
    if not isinstance(facts, dict | list | str) and not isinstance(context, dict | list | str):
        return Verdict.unchecked("unreadable_facts", "The facts are not a record, a list of records or text.")

    reply, prepared = Reply(response, query if isinstance(query, str) else ""), prepare(settings)
    if not reply.words:
        return Verdict.unchecked("no_response", "The reply holds no words.")
    try:
        evidence = Evidence(
            reply,
            facts=facts,
            others=_decoded(others),
            passages=context,
            query=query,
            allowed=settings.allowed,
            aliases=prepared.aliases,
            field_types=prepared.field_types,
            known_names=prepared.known_names,
        )
    except OverLimitError as error:
        return Verdict.unchecked(*error.args)
    if settings.allowed:
        for start, end, _ in reply.phrases(prepared.allowed):
            reply.take(start, end)
    verdict = _decide(reply, evidence, settings, required)
    if verdict and (proposal := agreed_proposal(reply)):
        for wrong in check(proposal.text, facts, others, context, None, (), settings).findings:
            if wrong.expected and wrong.kind != "name":
                return Verdict(
                    False, (reply.finding(wrong.kind, proposal.start, proposal.end, wrong.expected),)
                )
    return verdict


def _decide(reply: Reply, evidence: Evidence, settings: Settings, required: Sequence[str]) -> Verdict:
    rules: tuple[Rule, ...] = (*settings.kinds, *RULES)
    findings = list(islice(chain.from_iterable(rule(reply, evidence) for rule in rules), MAX_FINDINGS))
    wanted = {name: required_fields(evidence, name) for name in required}
    findings += find_omissions(reply, evidence, wanted.values())
    ordered = sorted(dict.fromkeys(findings), key=lambda finding: finding.start)
    sure = tuple(finding for finding in ordered if finding.kind not in settings.levels)
    doubts = tuple(finding for finding in ordered if settings.levels.get(finding.kind) == "doubt")
    if sure or doubts:
        return Verdict.of(sure, doubts)
    for name, fields in wanted.items():
        if not fields and any(field.key.path for field in evidence.facts.fields):
            return Verdict.unchecked(
                "missing_field", f"must_mention names {name!r}, but the facts have no such field."
            )
    return Verdict(True)


def _decoded(value: Any) -> Any:
    """Tools often return their records as JSON text."""
    value = unwrap(value)
    if isinstance(value, str) and value.startswith(("{", "[")) and len(value) <= MAX_CHARACTERS:
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return value


def check_facility_groundedness(response_text: str | None, facility: Any) -> dict[str, Any]:
    """`check` with the name required, as `{"grounded": bool | None, "facility_name": str | None}`."""
    record = _decoded(facility)
    name = record.get("name") if isinstance(record, dict) else None
    grounded = check(response_text, facts=record, must_mention=["name"]).grounded
    if grounded and record and isinstance(record, dict) and not str(name or "").strip():
        grounded = None  # there was no name to look for
    return {
        "grounded": grounded,
        "facility_name": name if isinstance(name, str) else None,
    }
