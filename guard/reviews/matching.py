"""Finding the decision that covers a finding or a doubt, and the verdict that follows."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from factbound.guard.config import REVIEWS_FILE, read_config
from factbound.guard.errors import ConfigError
from factbound.guard.exact import lexicon
from factbound.guard.exact.statements import Statement, is_a_listing
from factbound.guard.exact.text.document import REACH, Document
from factbound.guard.exact.wording import Wording
from factbound.guard.reviews.decisions import (
    CLAIM,
    Decision,
    digest,
    meaning_of,
    read_decisions,
)
from factbound.guard.reviews.subjects import Record, Subjects, label_of
from factbound.guard.rows import Row
from factbound.guard.verdict import Finding, Verdict

REVIEW_RULE = "review"
"""The rule of a finding that a reviewer has called wrong."""
MAX_STATEMENTS = 100
"""Of one reply. Any more stay as the check left them."""

_YES = re.compile(rf"{lexicon.any_of(lexicon.load('cues')['agreement'])}\W*$")


@dataclass(frozen=True, slots=True)
class Trail:
    """What the reviews did to one row. A result keeps it."""

    decisions: tuple[str, ...] = ()
    """The ids of those that matched."""
    accepted: tuple[str, ...] = ()
    """The statements that were found fine, as the reviews file words them."""
    rejected: bool = False
    """Whether any of them found a statement wrong."""
    changed: bool = False
    seals: tuple[tuple[str, str], ...] = ()
    """The kind and seal of each remaining finding and doubt, made before personal data is removed."""

    @classmethod
    def from_json(cls, data: Mapping[str, Any] | None) -> "Trail":
        if not data:
            return cls()
        lists = {name: tuple(data[name]) for name in ("decisions", "accepted")}
        return cls(**{**data, **lists, "seals": tuple(map(tuple, data["seals"]))})

    def after(self, decisions: Iterable[Decision], changed: bool) -> "Trail":
        decisions = list(decisions)
        fine = (str(each.wording) for each in decisions if each.decision == "fine" and not each.seal)
        return replace(
            self,
            decisions=tuple(dict.fromkeys([*self.decisions, *(each.id for each in decisions)])),
            accepted=tuple(dict.fromkeys([*self.accepted, *fine])),
            rejected=self.rejected or any(each.decision == "wrong" for each in decisions),
            changed=self.changed or changed,
        )


@dataclass(frozen=True)
class Occurrence:
    """A statement where one reply makes it."""

    kind: str
    wording: Wording
    expected: str | None
    end: int
    subjects: Subjects
    is_a_yes: bool = False
    """Then it states what was asked, and its wording starts with the question."""

    @classmethod
    def of(cls, finding: Finding, reply: Document, subjects: Subjects) -> "Occurrence":
        if finding.start == finding.end:
            return cls(finding.kind, Wording(reply.original), finding.expected, len(reply.original), subjects)
        if _YES.match(finding.text.lower().replace("’", "'")):
            wording = Wording(f"{(subjects.question or '')[-REACH:]} ", finding.text)
            return cls(finding.kind, wording, finding.expected, finding.end, subjects, is_a_yes=True)
        wording = Wording.at(reply, finding.start, finding.end)
        return cls(finding.kind, wording, finding.expected, finding.end + len(wording.after), subjects)

    @cached_property
    def meaning(self) -> Statement:
        return meaning_of(self.kind, self.wording)

    @cached_property
    def records(self) -> list[Record]:
        return self.subjects.at(self.end)

    @cached_property
    def is_general(self) -> bool:
        """Whether it is true or false whichever record the reply is about. When unsure, it is not."""
        said = self.wording
        if self.is_a_yes or self.subjects.named_in(said.before + said.after):
            return False
        if said.is_general is None:
            return is_a_listing(said) or (not self.subjects.sources and bool(self.meaning.about))
        return said.is_general

    @cached_property
    def seal(self) -> str:
        scope = None if self.is_general else (self.subjects.fingerprint(self.records), self.expected)
        return digest([self.meaning.value, sorted(self.meaning.about), scope])

    def is_covered(self, decision: Decision) -> bool:
        if not self._is_within(decision):
            return False
        known = decision.meaning
        if decision.value and not self.wording.value:
            # A judge's claim that says no more than a reviewed clause is that clause.
            known = decision.meaning_as_a_whole
        return known.covers(
            meaning_of(self.kind, self.wording, decision.record) if decision.record else self.meaning
        )

    def _is_within(self, decision: Decision) -> bool:
        if decision.record and decision.record != label_of(self.records):
            return False
        # A general statement is held against whichever record is at hand, so that value means nothing.
        compares = (decision.record or decision.facts_say) and self.kind != CLAIM
        return not compares or decision.facts_say == self.expected


class Reviews:
    def __init__(self, decisions: Iterable[Decision] = (), path: str | None = None) -> None:
        self.decisions = tuple(decisions)
        self.path = path
        self._sealed: defaultdict[str, list[Decision]] = defaultdict(list)
        self._open = [decision for decision in self.decisions if not decision.seal]
        self._by_value: defaultdict[str, list[Decision]] = defaultdict(list)
        for decision in self.decisions:
            if decision.seal:
                self._sealed[decision.seal].append(decision)
            else:
                self._by_value[decision.meaning.value].append(decision)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str] | None = None, *, config: str | os.PathLike[str] | None = None
    ) -> "Reviews":
        """The named file, or the one that `factbound.toml` names, or the working folder's if there is one."""
        named = read_config(config).get("reviews") if path is None else path
        if named is None and not Path(REVIEWS_FILE).exists():
            return cls()
        if named is not None and not (isinstance(named, str | os.PathLike) and named):
            raise ConfigError("reviews must be the name of a file.")
        file = os.fspath(named or REVIEWS_FILE)
        return cls(read_decisions(file), file)

    def __bool__(self) -> bool:
        return bool(self.decisions)

    @property
    def digest(self) -> str | None:
        """It changes with the decisions, and not with their notes or their order."""
        return digest(sorted({(each.id, each.decision) for each in self.decisions})) if self else None

    def sealed(self, seal: str | None) -> Decision | None:
        return _prevailing(self._sealed.get(seal or "", ()))

    def covering(self, occurrence: Occurrence) -> Decision | None:
        value = occurrence.meaning.value
        found = list(filter(occurrence.is_covered, self._by_value.get(value, ()) if value else self._open))
        if self._sealed:
            found += self._sealed.get(occurrence.seal, ())
        return _prevailing(found)

    def apply(self, verdict: Verdict, row: Row) -> tuple[Verdict, Trail]:
        """The verdict without what was found fine. A doubt that was found wrong becomes a finding."""
        if not (verdict.findings or verdict.doubts) or not (self or row.personal):
            return verdict, Trail()
        subjects, reply = Subjects(row), Document(row.response or "")
        findings: list[Finding] = []
        doubts: list[Finding] = []
        matched, seals = [], []
        for index, finding in enumerate((*verdict.findings, *verdict.doubts)):
            occurrence = Occurrence.of(finding, reply, subjects) if index < MAX_STATEMENTS else None
            if decision := occurrence and self.covering(occurrence):
                matched.append(decision)
                if decision.decision == "fine":
                    continue
                finding = replace(finding, rule=REVIEW_RULE)
            (findings if decision or index < len(verdict.findings) else doubts).append(finding)
            if row.personal:
                seals.append((finding.start, finding.kind, occurrence.seal if occurrence else ""))
        findings.sort(key=lambda finding: finding.start)
        reviewed = Verdict.of(tuple(findings), tuple(doubts)) if matched else verdict
        trail = Trail(seals=tuple((kind, seal) for _, kind, seal in sorted(seals)))
        return reviewed, trail.after(matched, changed=reviewed.label != verdict.label)


def _prevailing(decisions: Iterable[Decision]) -> Decision | None:
    """One on a single record comes before a general one. Where a merge left both, wrong beats fine."""
    return min(decisions, key=lambda each: (not each.record, each.decision == "fine"), default=None)
