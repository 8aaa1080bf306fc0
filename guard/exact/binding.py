"""Which facts a claim is about. It is settled before any outcome is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.naming import is_named, is_of_its_kind, is_plain, is_whole_label, score
from factbound.guard.exact.subjects import Subject, Subjects, excluder
from factbound.guard.exact.text.words import COMMON, concept_set
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import GENERIC, Name
from factbound.guard.exact.values.qualities import STATE, Deed, Term
from factbound.guard.exact.values.quantities import Quantity

_CUES = lexicon.load("cues")
_PAST, _PRESENT = lexicon.word_set(_CUES["past"]), lexicon.word_set(_CUES["present"])
_SLOTS = {
    word: concept_set(labels)
    for words, labels in lexicon.load("names")["slots"].items()
    for word in words.split()
}
_ANY_DEED = concept_set(_CUES["any_deed"])
_APPOSITION = lexicon.word_set(_CUES["apposition"])
_POSSESSIVES = frozenset(("your", "you", "you're", "you've", "it", "it's", "its", "they", "this"))
_IS_NOT = re.compile(
    r"(?:\b(?:is|are|has|have|does|do)(?: not|n't)|'s not) (?:(?:been|cost|at|on|in|an?) )*$"
)
_IS = re.compile(r"(?:\b(?:is|are|be)|:|\|) +$")
_MOST_HOLDERS = 40
_FEW = 4


@dataclass(frozen=True, slots=True)
class Binding:
    meant: Sequence[Fact] = ()
    """The facts that the claim is about, when they disagree with it. A tie stays a set."""
    basis: str = ""
    """What singled them out. It becomes the rule's id."""
    is_sure: bool = False


UNBOUND = Binding()


class Binder:
    def __init__(self, table: Table, subjects: Subjects, claims: Sequence[Claim]) -> None:
        self._table, self._subjects, self._claims = table, subjects, claims

    def bind(self, claim: Claim) -> Binding:
        value, holders = claim.value, claim.holders
        if isinstance(value, Deed):
            return self._failed_call(claim, value)
        shelf = self._table.shelf(value.family)
        if len(shelf) == len(holders) or len(holders) > _MOST_HOLDERS:
            return UNBOUND
        if isinstance(value, Name) and not holders:
            return self._unheld_name(claim, value, shelf)
        if holders and not self._may_be_beaten(claim):
            return UNBOUND
        fields = {(fact.record, fact.key) for fact in holders if not fact.is_prose}
        rivals = [
            fact
            for fact in shelf
            if fact.is_primary and value.rivals(fact.value) and (fact.record, fact.key) not in fields
        ]
        if not rivals:
            return UNBOUND
        binding = self._over_its_holders(claim, rivals) if holders else self._unheld(claim, rivals)
        return self._as_a_quality(claim, binding) if value.is_quality and binding.meant else binding

    def denied_truth(self, claim: Claim) -> Fact | None:
        """The fact that a denial is surely about, if that fact is true: "the fee is not $40"."""
        subjects = self._subjects.of(claim)
        held = [fact for fact in claim.holders if not fact.is_prose and not excluder(subjects, fact)]
        if not held or not _IS_NOT.search(claim.lead):
            return None
        best = max(held, key=lambda fact: score(claim, fact))
        fields = {(fact.record, fact.key) for fact in held}
        others = [
            fact
            for fact in self._table.shelf(claim.value.family)
            if (fact.key.written == best.key.written or claim.value.rivals(fact.value))
            and is_of_its_kind(claim, fact)
            and (fact.record, fact.key) not in fields
            and not excluder(subjects, fact)
        ]
        if isinstance(claim.value, Name):
            return (
                best if is_named(claim, best) and not any(is_named(claim, fact) for fact in others) else None
            )
        if claim.value.is_quality:
            return (
                best
                if not others and self._as_a_quality(claim, Binding([best], "record", True)).is_sure
                else None
            )
        return best if all(score(claim, fact) < score(claim, best) for fact in others) else None

    def _may_be_beaten(self, claim: Claim) -> bool:
        """Only another record's value can be, or one that stands beside a label."""
        subjects = self._subjects.of(claim)
        if subjects and any(excluder(subjects, fact) for fact in claim.holders):
            return True
        if isinstance(claim.value, Name):
            return _IS.search(claim.lead) is not None
        return claim.value.is_quality or bool(claim.labels)

    def _over_its_holders(self, claim: Claim, rivals: list[Fact]) -> Binding:
        """A value that some fact holds is wrong only if another fact has a better right to the words."""
        subjects, labels = self._subjects.of(claim), claim.labels
        keys = {fact.key.written for fact in claim.holders}
        winners = []
        for rival in rivals:
            if (
                rival.key.written not in keys
                and labels.isdisjoint(rival.labels)
                and not (subjects and is_plain(rival))
            ):
                continue
            if rival.key.type == "length" or excluder(subjects, rival):
                continue
            beaten = []
            for holder in claim.holders:
                if not (binding := self._beats(claim, subjects, rival, holder)):
                    break
                beaten.append(binding)
            else:
                if not self._is_stated_beside(claim, rival):
                    winners.append(min(beaten, key=lambda binding: binding.is_sure))
        return max(
            winners, key=lambda won: (won.is_sure, _rank(claim, subjects, won.meant[0])), default=UNBOUND
        )

    def _beats(self, claim: Claim, subjects: list[Subject], rival: Fact, holder: Fact) -> Binding | None:
        same_field = rival.key.written == holder.key.written and not holder.is_prose and not rival.is_prose
        subject = excluder(subjects, holder)
        if subject and subject.covers(rival.record) and not rival.is_prose:
            is_an_amount = isinstance(claim.value, Quantity) and rival.value.kind == claim.value.kind
            fits = same_field or (is_an_amount and (is_plain(rival) or is_named(claim, rival)))
            if fits and not self._subjects.hints_at(claim, holder.record, rival.record):
                return Binding(
                    [rival], "record", subject.is_sure and score(claim, rival) >= score(claim, holder)
                )
        if same_field and rival.record.order > holder.record.order and _is_the_same_thing(rival, holder):
            words = claim.sentence_words
            if _PAST.isdisjoint(words) and (claim.value.is_quality or not _PRESENT.isdisjoint(words)):
                return Binding([rival], "superseded", True)
        if claim.value.is_quality or not is_named(claim, rival) or not is_of_its_kind(claim, rival):
            return None
        return self._told_apart(claim, rival, holder)

    def _told_apart(self, claim: Claim, rival: Fact, holder: Fact) -> Binding | None:
        """The labels that tell two fields apart decide: `setup` and `late`, not `fee`."""
        if claim.labels.isdisjoint(rival.labels - holder.labels - holder.context):
            return None
        own = claim.context - self._labels_of_others(claim) | claim.labels
        telling = holder.labels - rival.context
        if any(label.startswith(word) for label in telling for word in own if len(word) > 2):
            return None
        is_related = rival.record in holder.record.lineage or holder.record in rival.record.lineage
        if isinstance(claim.value, Name):
            is_alike = rival.key.type == holder.key.type and telling and rival.record is holder.record
            return Binding([rival], "field", True) if is_alike else None
        if rival.value.kind != claim.value.kind == holder.value.kind:
            return None
        if rival.is_prose:
            return (
                Binding([rival], "field")
                if holder.is_prose and len(rival.labels & claim.labels) > 1
                else None
            )
        is_sure = (
            (is_related and not holder.is_prose)
            or is_whole_label(claim, rival)
            or len(rival.context & claim.labels) > 1
        )
        return Binding([rival], "field", is_sure)

    def _beside(self, claim: Claim) -> list[Claim]:
        """The other claims of its sentence."""
        start, end = claim.document.sentence(claim.start)
        nearby = self._claims[max(claim.index - 8, 0) : claim.index + 9]
        return [other for other in nearby if start <= other.start < end and other is not claim]

    def _labels_of_others(self, claim: Claim) -> frozenset[str]:
        return frozenset().union(
            *(other.labels for other in self._beside(claim) if other.value.kind == claim.value.kind)
        )

    def _is_stated_beside(self, claim: Claim, fact: Fact) -> bool:
        """A field that the sentence already gives rightly, under its own label, is not meant twice."""
        return any(
            fact in other.holders and other.mood is claim.mood and score(other, fact) >= score(claim, fact)
            for other in self._beside(claim)
            if not other.value.is_quality
        )

    def _unheld(self, claim: Claim, rivals: list[Fact]) -> Binding:
        subjects, value = self._subjects.of(claim), claim.value
        if slips := [fact for fact in rivals if value.resembles(fact.value)]:
            return Binding(_best(claim, subjects, slips), "near_miss", True)
        rivals = [fact for fact in rivals if not excluder(subjects, fact) and is_of_its_kind(claim, fact)]
        if value.is_quality or value.family == "hours":
            return Binding(_best(claim, subjects, rivals), "record", True) if rivals else UNBOUND
        if named := [fact for fact in rivals if is_named(claim, fact)]:
            meant = _best(claim, subjects, named)
            return Binding(meant, "field", self._is_surely_named(claim, meant[0], len(rivals)))
        alike = [fact for fact in rivals if not fact.is_prose and fact.key.type != "length"]
        if not alike or value.kind in ("number", "id") or claim.weight is Weight.TENTATIVE:
            return UNBOUND
        meant = _best(claim, subjects, alike)
        is_sure = self._has_no_other_subject(claim) and not self._is_stated_beside(claim, meant[0])
        if isinstance(value, Quantity):
            own = [
                fact
                for fact in alike
                if is_plain(fact) and any(fact.record in subject.records for subject in subjects)
            ]
            if own:
                return Binding(_best(claim, subjects, own), "record", is_sure)
            is_sure &= len(alike) <= _FEW and (value.dimension != "duration" or len(claim.labels) < 3)
        return Binding(meant, "kind", is_sure)

    def _is_surely_named(self, claim: Claim, fact: Fact, rivals: int) -> bool:
        if fact.key.type == "length" or self._is_stated_beside(claim, fact):
            return False
        if fact.is_prose:
            return (
                not self._table.has_records and claim.value.kind == fact.value.kind
            ) or claim.value.kind == "number"
        if not isinstance(claim.value, Quantity):
            return True
        return rivals <= 2 * _FEW or is_whole_label(claim, fact) or len(fact.context & claim.labels) > 1

    def _has_no_other_subject(self, claim: Claim) -> bool:
        """Unlike "a taxi costs $15", which is not about the clinic's fee."""
        lead = claim.document.words_in(claim.document.clause(claim.start)[0], claim.start)
        return not (lead[:1] in (("a",), ("an",)) and not all(map(self._table.knows, lead[1:2])))

    def _as_a_quality(self, claim: Claim, binding: Binding) -> Binding:
        """Everyday words are about a record only where the sentence speaks of that record."""
        fact, value = binding.meant[0], claim.value
        mentions = [
            other
            for other in self._beside(claim)
            if any(held.record in fact.record.lineage for held in other.holders)
        ]
        is_sure = binding.is_sure and claim.weight is not Weight.TENTATIVE
        if isinstance(value, Term):
            is_called = not claim.labels.isdisjoint(fact.record.nouns | fact.context)
            said_of = claim.document.labels_in(claim.document.clause(claim.start)[0], claim.start) - GENERAL
            if value.needs_label and claim.labels.isdisjoint(fact.context):
                return UNBOUND
            if claim.weight is Weight.TENTATIVE:
                if not (value.needs_label or any(_is_in_apposition(claim, other) for other in mentions)):
                    return UNBOUND
                is_sure = binding.is_sure
            elif said_of and not is_called and not mentions:
                if value.group == STATE and any(map(self._table.knows, said_of)):
                    return UNBOUND
                is_sure = False
        if fact.source is Source.TOOL:
            # An agent also speaks of what does not exist yet: a booking that it proposes, an order after a change.
            is_its_own = any(
                subject.covers(fact.record) and subject.is_sure for subject in self._subjects.of(claim)
            )
            is_sure &= (
                is_its_own
                or not _POSSESSIVES.isdisjoint(claim.lead.split())
                or len(self._table.roots) < _FEW
                or binding.basis == "superseded"
                or (isinstance(value, Term) and value.group == STATE)
            )
        return Binding(binding.meant, binding.basis, is_sure)

    def _unheld_name(self, claim: Claim, name: Name, shelf: list[Fact]) -> Binding:
        """A near twin of a held name, or another name where a field's value belongs."""
        table = self._table
        held = [(fact, fact.value) for fact in shelf if isinstance(fact.value, Name) and fact.value.is_proper]
        twins = [
            (len(name.telling & other.telling), fact)
            for fact, other in held
            if name.resembles(other) and self._is_a_substitution(claim, name, other, fact)
        ]
        if twins:
            most = max(shared for shared, _ in twins)
            return Binding([fact for shared, fact in twins if shared == most], "near_miss", True)
        if claim.weight is Weight.TENTATIVE or all(
            table.knows(word) or word in COMMON for word in name.telling
        ):
            return UNBOUND
        subjects, stated = self._subjects.of(claim), set(claim.document.words)
        held = [(fact, other) for fact, other in held if not excluder(subjects, fact)]
        slot = _SLOTS.get(claim.document.word_before(claim.start), frozenset())
        described = {
            fact.record for other in self._beside(claim) for fact in other.holders if not fact.is_prose
        }
        is_labelled = _IS.search(claim.lead) or len(claim.labels) < 3
        for fields in (
            [
                (fact, other)
                for fact, other in held
                if not slot.isdisjoint(fact.labels) or (slot and "hi" in slot and "first" in fact.key.written)
            ],
            [
                (fact, other)
                for fact, other in held
                if is_labelled and is_named(claim, fact) and fact.key.type != "id"
            ],
            [
                (fact, other)
                for fact, other in held
                if fact.key.type == "name"
                and (
                    claim.weight is Weight.POINTED
                    or (fact.record in described and fact.source is Source.FACTS)
                )
            ],
        ):
            if fields:
                # Beside the true value, it may be a further detail. A code, such as ORD, may stand for it.
                is_open = any(
                    other.telling - GENERIC <= stated
                    or (fact.raw.isupper() and not _PLACES.isdisjoint(fact.labels))
                    for fact, other in fields
                )
                if not is_open or fields[0][0].key.type == "name":
                    return Binding(_best(claim, subjects, [fact for fact, _ in fields]), "field", not is_open)
        return UNBOUND

    def _is_a_substitution(self, claim: Claim, name: Name, held: Name, fact: Fact) -> bool:
        added, dropped, shared = (
            name.telling - held.telling,
            held.telling - name.telling,
            name.telling & held.telling,
        )
        if not dropped or fact.key.type not in ("name", None):
            return False
        is_faint = fact.key.type is None or shared <= GENERIC | COMMON
        if is_faint and (
            len(name.telling) != len(held.telling)
            or claim.weight is Weight.TENTATIVE
            or held.telling <= set(claim.document.words)
        ):
            return False
        if any(not self._table.knows(word) and word not in COMMON for word in added):
            return True
        return (
            not GENERIC.isdisjoint(added)
            and not GENERIC.isdisjoint(dropped)
            and claim.weight is not Weight.TENTATIVE
            and not is_faint
        )

    def _failed_call(self, claim: Claim, deed: Deed) -> Binding:
        """The latest attempt at what the reply says was done, if it failed."""
        table = self._table
        calls = table.stored(Deed.family)
        codes = [other.value for other in self._beside(claim) if isinstance(other.value, Code)]
        about = [call for call in calls if any(table.was_called_with(call.record, code) for code in codes)]
        succeeded = [call for call in claim.holders if call in (about or calls)]
        for call in reversed(about or calls):
            assert isinstance(call.value, Deed)
            if call.value.succeeded:
                if not deed.verbs or call in succeeded:
                    return UNBOUND
            elif not deed.verbs.isdisjoint(call.labels):
                if "already" in claim.sentence_words or any(
                    other.record.order > table.last_asked for other in succeeded
                ):
                    return UNBOUND
                return Binding([call], "failed", not succeeded or call.record.order > table.last_asked)
            elif call.record.order > table.last_asked and not succeeded:
                if any(map(table.knows, deed.verbs - _ANY_DEED)):
                    continue
                is_alone = len(about or calls) == 1 and (
                    bool(about) or (claim.weight is Weight.POINTED and not call.labels)
                )
                is_about_it = not call.value.is_lookup and (
                    not deed.verbs or not claim.context.isdisjoint(call.labels)
                )
                if is_alone or is_about_it:
                    done_since = any(
                        other.record.order > table.last_asked
                        and other.value.succeeded
                        and not other.value.is_lookup
                        for other in calls
                    )  # type: ignore[attr-defined]
                    return Binding([call], "failed", not done_since and (is_alone or deed.verbs <= _ANY_DEED))
        return UNBOUND


_PLACES = concept_set("origin destination from to city airport")


def _is_in_apposition(claim: Claim, other: Claim) -> bool:
    """As in "a dentist in Oakland", "Dr. Lee, a dentist" or "the ER at Elm Clinic"."""
    between = claim.document.written_in(min(claim.end, other.end), max(claim.start, other.start))
    return (
        isinstance(other.value, Name)
        and len(between) < 4
        and _APPOSITION.issuperset(between)
        and not other.value.telling <= set(claim.document.words_in(claim.start, claim.end))
    )


def _is_the_same_thing(one: Fact, other: Fact) -> bool:
    ids = [
        next(((fact.key.written, fact.raw) for fact in record.facts if fact.key.type == "id"), None)
        for record in (one.record, other.record)
    ]
    return ids[0] == ids[1] and ids[0] is not None


def _rank(claim: Claim, subjects: list[Subject], fact: Fact) -> tuple[float, ...]:
    """The subject's own before the rest, then the best named, then the latest."""
    return (
        sum(subject.covers(fact.record) for subject in subjects),
        not fact.is_prose,
        score(claim, fact),
        fact.record.order,
    )


def _best(claim: Claim, subjects: list[Subject], facts: list[Fact]) -> list[Fact]:
    ranks = [_rank(claim, subjects, fact) for fact in facts]
    top = max(ranks)
    return [fact for fact, rank in zip(facts, ranks, strict=True) if rank == top]
