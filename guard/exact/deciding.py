"""One decision for every claim, with four outcomes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from factbound.guard.exact import lexicon
from factbound.guard.exact.agreement import says_yes
from factbound.guard.exact.arithmetic import Arithmetic, speaks_of_working
from factbound.guard.exact.binding import Binder, Binding
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact, OverLimitError
from factbound.guard.exact.facts.showing import shown
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.statements import is_allowed
from factbound.guard.exact.subjects import Subjects
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON, concept_set
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Link, Phone
from factbound.guard.exact.values.names import GENERIC, VENUES, Name
from factbound.guard.exact.values.qualities import STATE, Deed, Flag
from factbound.guard.exact.values.quantities import Quantity

MAX_UNSUPPORTED = 200
MAX_COMPARISONS = 5_000_000

_STATES_IT = re.compile(r"(?:\b(?:is|are|costs?)|'s) (?:(?:at|on|in|an?|about|under) )?$")
_TRAVEL = concept_set(lexicon.load("cues")["travel"])
_CHANGE = concept_set(lexicon.load("cues")["change"])


class Outcome(Enum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    INVENTED = "invented"
    DOUBTFUL = "doubtful"


@dataclass(frozen=True, slots=True)
class Ruling:
    claim: Claim
    outcome: Outcome
    fact: Fact | None
    """The fact that supports it, or the one field that it is about."""
    rule: str


class Decider:
    def __init__(
        self, document: Document, table: Table, claims: Sequence[Claim], *, may_repeat: bool = True
    ) -> None:
        self._may_repeat = may_repeat
        self._document, self._table, self._claims = document, table, claims
        comparisons = 0
        for claim in claims:
            shelf, agrees = table.shelf(claim.value.family), claim.value.agrees
            claim.holders = [fact for fact in shelf if agrees(fact.value)]
            if (comparisons := comparisons + len(shelf)) > MAX_COMPARISONS:
                raise OverLimitError("too_large", "The reply states too many values for so many facts.")
        self.subjects = Subjects(document, table, claims)
        self._binder = Binder(table, self.subjects, claims)
        self._settled: list[Claim] = []
        self._arithmetic = Arithmetic(table, self.subjects, self._settled)

    def rulings(self) -> list[Ruling]:
        """In the reply's order. What is plainly supported is ruled on first, since arithmetic draws on it."""
        rulings, pending = [], []
        for claim in self._claims:
            binding = self._binder.bind(claim) if claim.mood is not Mood.DENIED else Binding()
            if claim.holders and not binding.meant and claim.mood is not Mood.DENIED:
                self._settled.append(claim)
                if claim.mood is not Mood.OPEN:
                    rulings.append(Ruling(claim, Outcome.SUPPORTED, claim.holders[-1], "held"))
            elif len(pending) < MAX_UNSUPPORTED:
                pending.append((claim, binding))
            else:
                rulings.append(Ruling(claim, Outcome.DOUBTFUL, None, "too_many"))
                break
        self._settled += [claim for claim, _ in pending if self._is_echoed(claim)]
        for claim, binding in pending:
            if decision := self._decide(claim, binding):
                outcome, rule = decision
                fact = _the_field(binding) if outcome is not Outcome.SUPPORTED else None
                rulings.append(
                    Ruling(
                        claim, outcome, self._binder.denied_truth(claim) if rule == "denied" else fact, rule
                    )
                )
                if rule == "worked_out":
                    self._settled.append(claim)
        return sorted(rulings, key=lambda ruling: ruling.claim.start)

    def _decide(self, claim: Claim, binding: Binding) -> tuple[Outcome, str] | None:
        """None when the words turn out to assert nothing."""
        if claim.mood is Mood.DENIED:
            return (Outcome.CONTRADICTED, "denied") if self._binder.denied_truth(claim) else None
        if not _asserts(claim, binding):
            return None
        if support := self._other_support(claim, binding):
            return Outcome.SUPPORTED, support
        if doubt := self._reason_to_doubt(claim, binding):
            return Outcome.DOUBTFUL, doubt
        if binding.is_sure:
            return Outcome.CONTRADICTED, binding.basis
        if not claim.holders and self._cannot_be_known(claim):
            return Outcome.INVENTED, "invented"
        if claim.weight is Weight.TENTATIVE and not binding.meant:
            return None
        return Outcome.DOUBTFUL, f"unsure_{binding.basis}" if binding.meant else "unheld"

    def _other_support(self, claim: Claim, binding: Binding) -> str | None:
        """Why it stands although no field that it could be about agrees."""
        table, value = self._table, claim.value
        if isinstance(value, Phone | Link) and value.is_public:
            return "public"
        if table.settings.allowed and is_allowed(claim, table.settings):
            return "allowed"
        if not claim.holders and self._is_written(claim, binding):
            return "written"
        if self._is_echoed(claim) and not self._is_adopted(claim, binding):
            return "repeated"
        if (not claim.holders or speaks_of_working(claim)) and self._arithmetic.gives(claim):
            return "worked_out"
        return None

    def _is_written(self, claim: Claim, binding: Binding) -> bool:
        """Whether a source has its very words, though not as a value of its type."""
        table, value = self._table, claim.value
        if isinstance(value, Name):
            if table.writes(value.words) or self._is_beside_a_code(claim):
                return True
            is_listed = table.settings.known_names and value.words in table.settings.catalogue.meanings
            is_a_place = (
                claim.weight is Weight.POINTED and not VENUES.isdisjoint(value.words) and table.has_records
            )
            return not (binding.meant or is_listed or is_a_place) and all(
                word in COMMON or table.knows(word) for word in value.telling
            )
        if isinstance(value, Code):
            return value.joined in table.tokens and not (
                value.joined.isdigit() and len(value.joined) < 3 and binding.meant
            )
        if isinstance(value, Phone):
            return value.digits in table.tokens
        if isinstance(value, Quantity):
            digits = claim.text.split()[0].rstrip("%")
            if any(digits in fact.key.written for fact in table.fields[:200]):
                return True
            return (
                not binding.is_sure
                and not value.dimension
                and not table.tokens.isdisjoint((digits, digits.zfill(2)))
            )
        return (value.is_identifier or value.family == "hours") and table.writes(
            self._document.words_in(claim.start, claim.end)
        )

    def _is_beside_a_code(self, claim: Claim) -> bool:
        """ "Toronto (YYZ)" spells out a held code, and "Samaritans on 116 123" names a public line."""
        for other in self._claims[claim.index + 1 : claim.index + 3]:
            between = self._document.text[claim.end : other.start]
            if between == " (" and other.holders and other.text.isupper():
                return True
            if isinstance(other.value, Phone) and other.value.is_public and len(between) < 30:
                return VENUES.isdisjoint(claim.value.words)  # type: ignore[attr-defined]
        return False

    def _is_echoed(self, claim: Claim) -> bool:
        table, value = self._table, claim.value
        if not self._may_repeat:
            return False
        if value.is_quality and (len(table.said) < 2 or isinstance(value, Deed)):
            return False
        if any(
            (value.agrees(fact.value) and value.rivals(fact.value))
            or (isinstance(value, Name) and value.agrees(fact.value))
            for fact in table.echoes[value.family]
        ):  # type: ignore[arg-type]
            return True
        words = self._document.words_in(claim.start, claim.end)
        return (value.is_identifier or value.is_quality or isinstance(value, Name)) and table.user_wrote(
            words
        )

    def _is_adopted(self, claim: Claim, binding: Binding) -> bool:
        """The user's value is passed off as a fact when the reply says it of a field, and speaks of no change."""
        if (
            claim.mood is Mood.QUOTED
            or not _CHANGE.isdisjoint(claim.context)
            or "you" in claim.lead.split()[-4:]
        ):
            return False
        if not binding.meant:
            return (
                claim.weight is Weight.POINTED
                and claim.lead.endswith(("go to ", "visit "))
                and self._table.has_records
            )
        if any(
            fact.source.value == "argument" and claim.value.agrees(fact.value)
            for fact in self._table.echoes[claim.value.family]
        ):
            return False
        if (
            claim.mood is not Mood.ASSERTED
            and claim.weight is not Weight.POINTED
            and not says_yes(self._document, claim.start)
        ):
            return False
        if any(binding.meant[0] in other.holders for other in self._claims):
            return False
        is_plain = len(self._table.said) < 2 and _STATES_IT.search(claim.lead) is not None
        is_a_state = getattr(claim.value, "group", None) == STATE
        return binding.is_sure and (
            says_yes(self._document, claim.start)
            or binding.basis in ("field", "near_miss")
            or is_plain
            or is_a_state
        )

    def _reason_to_doubt(self, claim: Claim, binding: Binding) -> str | None:
        """Why even a sure binding, or a value that no source holds, would not make a finding."""
        value, table = claim.value, self._table
        if isinstance(value, Phone) and value.may_be_public:
            return "maybe_public"
        if value.is_identifier or isinstance(value, Name):
            return None
        if self._document.is_foreign and not (isinstance(value, Quantity) and value.dimension == "distance"):
            return "foreign"
        if any(value.may_be(fact.value) for fact in table.shelf(value.family)):
            return "other_reading"
        if isinstance(value, Flag) and binding.meant and binding.meant[0].value.truth is None:  # type: ignore[attr-defined]
            if not value.truth or table.writes(self._document.words_in(claim.start, claim.end)):
                return "unknown_field"
        if claim.mood is not Mood.ASSERTED and binding.basis not in ("field", "record"):
            return "advice"
        if (
            value.is_quality
            and not isinstance(value, Deed)
            and len(table.roots) > 2
            and not _CHANGE.isdisjoint(claim.labels)
        ):
            return "change"
        is_loose = binding.basis in ("", "kind") or (binding.basis == "record" and not claim.holders)
        if is_loose and claim.weight is not Weight.TENTATIVE and self._arithmetic.may_give(claim):
            return "arithmetic"
        return None

    def _cannot_be_known(self, claim: Claim) -> bool:
        """A model can neither know nor work out such a thing."""
        value, table = claim.value, self._table
        if isinstance(value, Name):
            if table.settings.known_names and value.words in table.settings.catalogue.meanings:
                return True
            is_a_place = (
                not VENUES.isdisjoint(value.words) and not GENERIC.issuperset(value.telling - COMMON)
            ) or "hospital" in value.words
            return claim.weight is Weight.POINTED and is_a_place and (table.has_records or not table.texts)
        if isinstance(value, Phone):
            return len(value.digits) != 6 or "call" in claim.lead
        if value.is_identifier:
            return claim.weight is not Weight.TENTATIVE and (
                table.has_records or not isinstance(value, Code) or not table.texts
            )
        if value.family == "hours":
            return True
        if not isinstance(value, Quantity) or value.number == 0 or (table.texts and not table.has_records):
            return False
        is_unknowable = value.dimension in ("money", "distance") or (
            value.dimension == "duration" and not _TRAVEL.isdisjoint(claim.labels)
        )
        return is_unknowable and not any(fact.value.kind == value.kind for fact in table.shelf(value.family))


def _asserts(claim: Claim, binding: Binding) -> bool:
    """Advice and offers take their names, codes, prices and dates for granted. A question only its codes."""
    value = claim.value
    if claim.mood is Mood.OPEN:
        return isinstance(value, Code) and binding.basis == "near_miss" and claim.weight is Weight.PLAIN
    if value.is_quality or value.family == "hours":
        is_presupposed = claim.mood is Mood.ADVICE and claim.weight is Weight.TENTATIVE and binding.is_sure
        return (claim.mood is Mood.ASSERTED or is_presupposed) and bool(
            binding.meant or value.family == "hours"
        )
    if claim.mood is Mood.ASSERTED or value.is_identifier or value.kind in ("money", "date", "time", "name"):
        return True
    return bool(binding.is_sure and binding.basis != "kind") or claim.weight is Weight.POINTED


def _the_field(binding: Binding) -> Fact | None:
    """A tie between different values names no field."""
    first = binding.meant[0] if binding.meant else None
    if first is None or any(
        fact.raw != first.raw and shown(fact) != shown(first) for fact in binding.meant[:50]
    ):
        return None
    return first
