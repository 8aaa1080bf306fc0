"""What a reviewer is asked about a result, and the decision that each answer makes."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from factbound.guard.exact.text.document import Document
from factbound.guard.exact.wording import Wording
from factbound.guard.reviews import Decision, Reviews
from factbound.guard.reviews.decisions import CLAIM, REPLY, meaning_of, quoted
from factbound.guard.reviews.matching import MAX_STATEMENTS, Occurrence
from factbound.guard.reviews.subjects import Record, Subjects, label_of
from factbound.guard.rows import Row
from factbound.guard.verdict import Finding, Verdict
from factbound.scoring.gate.faults import Fault, doubts_of, faults_of
from factbound.scoring.privacy import PLACEHOLDER, Scrubber
from factbound.scoring.privacy.keys import PEOPLE
from factbound.scoring.results import Outcome, Result
from factbound.scoring.reviewing.overruling import as_a_whole, fails_as_a_whole

_PERSONAL_FIELDS = (
    *(f"{part}_name" for part in ("first", "last", "full", "given", "family")),
    *(f"{person}_id" for person in PEOPLE),
    *("username", "email", "address1", "address2", "payment_methods", "payment_method_id", "payment_id"),
)


@dataclass(frozen=True, slots=True)
class Concern:
    """One failed or doubted statement of one reply. Its decisions hold no personal data."""

    result: Result
    fault: Fault
    said: Occurrence
    decision: Decision
    """That it is fine, within the scope that its words suggest."""
    everywhere: Decision | None
    """That it is fine of every record, when `decision` is tied to one."""

    @property
    def topic(self) -> Hashable:
        """Equal for the same statement, whichever record it is made of."""
        return (self.everywhere or self.decision).id

    def settled_by(self, reviews: Reviews) -> Decision | None:
        """A scrubbed statement no longer matches the seal that was made of it, so that is looked up first."""
        return reviews.sealed(self.decision.seal) or reviews.covering(self.said)

    @property
    def ids(self) -> set[str]:
        """Of the decisions that would settle it."""
        return {each.id for each in (self.decision, self.everywhere) if each}


def strict_scrubber(fields: Iterable[str] = (), *, names: bool | str = False) -> Scrubber:
    """The reviews file is committed, so it loses more than results do, which must show who was meant."""
    return Scrubber([*_PERSONAL_FIELDS, *fields], names=names)


def concerns_of(result: Result, scrubber: Scrubber) -> list[Concern]:
    if result.outcome is not Outcome.FAIL and not result.in_doubt:
        return []
    row = result.row
    whole = [Fault(REPLY, row.response or "", None, 0, 0, judged=True)] if fails_as_a_whole(result) else []
    faults = [*faults_of(result), *whole, *doubts_of(result)][:MAX_STATEMENTS]
    if not faults:
        return []
    shown = _occurrences(row, faults)
    scrubbed, moved = _scrubbed(row, faults, scrubber)
    unchanged = moved == faults and replace(scrubbed, verdict=row.verdict) == row
    clean = shown if unchanged else _occurrences(scrubbed, moved)
    return [
        _concern(result, fault, as_shown, as_clean)
        for fault, as_shown, as_clean in zip(faults, shown, clean, strict=True)
    ]


def grouped(concerns: Iterable[Concern]) -> list[list[Concern]]:
    """By statement, the commonest first. Among equals, failures come before doubts."""
    groups: defaultdict[Hashable, list[Concern]] = defaultdict(list)
    for concern in concerns:
        groups[concern.topic].append(concern)
    return sorted(groups.values(), key=lambda group: (-rows_in(group), group[0].fault.doubted))


def rows_in(concerns: Iterable[Concern]) -> int:
    return len({concern.result.row.id for concern in concerns})


def _occurrences(row: Row, faults: Sequence[Fault]) -> list[Occurrence]:
    subjects, response = Subjects(row), row.response or ""
    reply = Document(response)
    return [
        as_a_whole(REPLY if each.kind == REPLY else CLAIM, each.said, each.end or len(response), subjects)
        if each.judged
        else Occurrence.of(_finding(each), reply, subjects)
        for each in faults
    ]


def _finding(fault: Fault) -> Finding:
    return Finding(fault.kind, fault.start, fault.end, fault.said, fault.instead)


def _scrubbed(row: Row, faults: Sequence[Fault], scrubber: Scrubber) -> tuple[Row, list[Fault]]:
    """Whatever the row's origin. A judge may reword its claims, so they are scrubbed after the reply."""
    text = row.response or ""
    findings = [Finding("end", len(text), len(text), "")]
    for fault in faults:
        findings.append(_finding(fault))
        if fault.judged:
            text += f"\n\n{fault.said}"
            findings.append(Finding(fault.kind, len(text) - len(fault.said), len(text), fault.said))
    clean = scrubber.scrub(replace(row, response=text, verdict=Verdict(False, tuple(findings))))
    assert clean.verdict is not None
    moved = iter(clean.verdict.findings)
    response, cleaned = (clean.response or "")[: next(moved).end], []
    for fault in faults:
        place = next(moved)
        said = next(moved).text if fault.judged else place.text
        cleaned.append(replace(fault, said=said, instead=place.expected, start=place.start, end=place.end))
    return replace(clean, response=response), cleaned


def _concern(result: Result, fault: Fault, shown: Occurrence, clean: Occurrence) -> Concern:
    said = clean.wording
    general = Decision(
        decision="fine",
        statement=quoted(said),
        kind=clean.kind,
        value=said.value or None,
        facts_say=None if said.value else clean.expected,
    )
    people = [record for record in clean.records if _is_person(record)]
    personal = (
        general.meaning != shown.meaning
        or _turns_on_a_placeholder(clean)
        or _has_placeholder(general.facts_say)
        or any(record.mentioned(general.statement.lower()) >= 0 for record in people)
    )
    if not personal and shown.is_general:
        return Concern(result, fault, shown, general, None)
    record = label_of(clean.records)
    if not personal and record and not people and not _has_placeholder(record, clean.expected):
        return Concern(
            result, fault, shown, replace(general, record=record, facts_say=clean.expected), general
        )

    statement = _without_names(str(said), people)
    sealed = Decision(decision="fine", statement=statement, kind=clean.kind, seal=_seal(result, fault, shown))
    return Concern(result, fault, shown, sealed, None if personal else general)


def _turns_on_a_placeholder(said: Occurrence) -> bool:
    """Whether the statement would be another with other words in the place of its personal data."""
    parts = (said.wording.before, said.wording.value, said.wording.after)
    return _has_placeholder(str(said.wording)) and said.meaning != meaning_of(
        said.kind, Wording(*(PLACEHOLDER.sub("Someone Else", part) for part in parts))
    )


def _has_placeholder(*values: object) -> bool:
    return bool(PLACEHOLDER.search(repr(values)))


def _is_person(record: Record) -> bool:
    """A record with a name that also held personal data, such as a customer with an e-mail address."""
    return bool(record.name) and _has_placeholder(record.fields)


def _without_names(statement: str, people: Sequence[Record]) -> str:
    words = [word for each in people for word in (*(each.name or "").split(), each.id) if word]
    names = "|".join(map(re.escape, words))
    return (
        re.sub(rf"(?<!\w)(?:{names})(?!\w)", "[NAME]", statement, flags=re.IGNORECASE) if words else statement
    )


def _seal(result: Result, fault: Fault, shown: Occurrence) -> str:
    """The guard sees raw text, so a scrubbed result carries the seals that were made of that."""
    verdict = result.row.verdict
    if fault.judged or verdict is None:
        return shown.seal
    starts = sorted(each.start for each in (*verdict.findings, *verdict.doubts) if each.kind == fault.kind)
    seals = [seal for kind, seal in result.review.seals if kind == fault.kind]
    return (len(seals) == len(starts) and seals[starts.index(fault.start)]) or shown.seal
