"""One decision for every claim, with four outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from factbound.guard.exact import lexicon
from factbound.guard.exact.arithmetic import Arithmetic, Working
from factbound.guard.exact.binding import UNBOUND, Binder, Binding
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.showing import shown
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.repeating import CHANGE, echoes_of, is_adopted, is_written
from factbound.guard.exact.statements import is_allowed
from factbound.guard.exact.binding import Subjects
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON, concept_set
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Link, Phone
from factbound.guard.exact.values.names import GENERIC, VENUES, Name
from factbound.guard.exact.values.qualities import Deed, Flag
from factbound.guard.exact.values.quantities import Quantity

MAX_UNSUPPORTED = 200
"""Past this many claims that are not plainly held, the rest of the reply is one doubt."""

_TRAVEL = concept_set(lexicon.load("cues")["travel"])


class Outcome(Enum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    INVENTED = "invented"
    DOUBTFUL = "doubtful"


@dataclass(slots=True)
class Ruling:
    claim: Claim
    outcome: Outcome
    fact: Fact | None
    """The fact that supports it, or the one field that it is about."""
    rule: str


class Decider:
    def __init__(
        self, document: Document, table: Table, claims: Sequence[Claim], *, is_the_users: bool = False
    ) -> None:
        """With `is_the_users`, the text is the user's own, and so cannot be excused as a repetition."""
        self._document, self._table, self._claims, self._is_the_users = document, table, claims, is_the_users
        for claim in claims:
            claim.holders = table.holders(claim.value)
        self._subjects = Subjects(document, table, claims)
        self._binder = Binder(table, self._subjects)
        self._settled: list[Claim] = []

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return Arithmetic(self._table, self._subjects, self._settled)

    def rulings(self) -> list[Ruling]:
        """In the reply's order. What is plainly held is ruled on first, since arithmetic draws on it."""
        rulings, pending = [], []
        for claim in self._claims:
            binding = UNBOUND if claim.mood is Mood.DENIED else self._binder.bind(claim)
            if claim.holders and not binding.meant and claim.mood is not Mood.DENIED:
                self._settled.append(claim)
                if claim.mood is not Mood.OPEN:
                    rulings.append(Ruling(claim, Outcome.SUPPORTED, claim.holders[-1], "held"))
            elif len(pending) < MAX_UNSUPPORTED:
                pending.append((claim, binding))
            else:
                rulings.append(Ruling(claim, Outcome.DOUBTFUL, None, "too_many"))
                break
        if not pending:
            return rulings
        self._settled += [
            claim
            for claim, _ in pending
            if isinstance(claim.value, Quantity) and echoes_of(claim, self._table)
        ]
        for claim, binding in pending:
            if ruling := self._decide(claim, binding):
                rulings.append(ruling)
                if ruling.rule in ("worked_out", "may_be_worked_out"):
                    self._settled.append(claim)
        return sorted(rulings, key=lambda ruling: ruling.claim.start)

    def _decide(self, claim: Claim, binding: Binding) -> Ruling | None:
        """None when the words turn out to assert nothing."""
        if claim.mood is Mood.DENIED:
            truth = self._binder.denied_truth(claim)
            return Ruling(claim, Outcome.CONTRADICTED, truth, "denied") if truth else None
        if not _asserts(claim, binding):
            return None
        if support := self._other_support(claim, binding):
            return Ruling(claim, Outcome.SUPPORTED, None, support)
        working = self._arithmetic.working(claim, binding)
        if working is Working.FOLLOWED:
            return Ruling(claim, Outcome.SUPPORTED, None, "worked_out")
        if doubt := self._reason_to_doubt(claim, binding, working):
            return Ruling(claim, Outcome.DOUBTFUL, _the_field(binding), doubt)
        if binding.is_sure:
            return Ruling(claim, Outcome.CONTRADICTED, _the_field(binding), binding.basis)
        if not claim.holders and self._cannot_be_known(claim):
            return Ruling(claim, Outcome.INVENTED, None, "invented")
        if binding.meant:
            return Ruling(claim, Outcome.DOUBTFUL, _the_field(binding), f"unsure_{binding.basis}")
        return None if claim.weight is Weight.TENTATIVE else Ruling(claim, Outcome.DOUBTFUL, None, "unheld")

    def _other_support(self, claim: Claim, binding: Binding) -> str | None:
        """Why it stands although no field that it could be about agrees."""
        table, value = self._table, claim.value
        if isinstance(value, Phone | Link) and value.is_public:
            return "public"
        if table.settings.allowed and is_allowed(claim, table.settings):
            return "allowed"
        if not claim.holders and is_written(claim, binding, table):
            return "written"
        if not self._is_the_users and echoes_of(claim, table) and not is_adopted(claim, binding, table):
            return "repeated"
        return None

    def _reason_to_doubt(self, claim: Claim, binding: Binding, working: Working) -> str | None:
        """Why even a sure binding, or a value that no source holds, would not make a finding."""
        value, table = claim.value, self._table
        if isinstance(value, Phone) and value.may_be_public:
            return "maybe_public"
        if value.is_identifier or isinstance(value, Name):
            return None
        if self._document.is_foreign and value.kind != "distance":
            return "foreign"
        if any(value.may_be(fact.value) for fact in table.shelf(value.family)[:500]):
            return "other_reading"
        if (
            isinstance(value, Flag)
            and binding.meant[0].raw is None
            and (not value.truth or table.writes(claim.words))
        ):
            return "unknown_field"
        if claim.mood is not Mood.ASSERTED and not _is_taken_for_granted(claim, binding, table):
            return "advice"
        if (
            value.is_quality
            and not isinstance(value, Deed)
            and len(table.said) > 1
            and not CHANGE.isdisjoint(claim.labels)
        ):
            return "change"
        if working is Working.POSSIBLE:
            return "may_be_worked_out"
        is_loose = binding.basis in ("", "kind") or (binding.basis == "record" and not claim.holders)
        if is_loose and claim.weight is not Weight.TENTATIVE and self._arithmetic.may_give(claim):
            return "arithmetic"
        return None

    def _cannot_be_known(self, claim: Claim) -> bool:
        """A model can neither know nor work out such a thing."""
        value, table = claim.value, self._table
        has_only_texts = bool(table.texts) and not table.has_records
        if isinstance(value, Name):
            if table.settings.known_names and value.words in table.settings.catalogue.meanings:
                return True
            is_a_place = not VENUES.isdisjoint(value.words) and (
                not (GENERIC | COMMON) >= value.telling or "hospital" in value.words
            )
            return claim.weight is Weight.POINTED and is_a_place and not has_only_texts
        if isinstance(value, Phone):
            return len(value.digits) != 6 or "call" in claim.lead
        if value.is_identifier:
            return claim.weight is not Weight.TENTATIVE and not (
                has_only_texts and value.family in ("id", "address")
            )
        if not isinstance(value, Quantity):
            return value.family == "hours"
        if value.dimension == "duration":
            return not has_only_texts and not _TRAVEL.isdisjoint(claim.labels) and len(table.roots) < 3
        is_a_price = value.dimension in ("money", "distance") and value.number != 0 and not has_only_texts
        return is_a_price and not any(fact.value.kind == value.kind for fact in table.shelf(value.family))


def _asserts(claim: Claim, binding: Binding) -> bool:
    """Advice and offers take their names, codes, prices and dates for granted. A question only its codes."""
    value = claim.value
    if claim.mood is Mood.OPEN:
        return isinstance(value, Code) and binding.basis == "near_miss" and claim.weight is Weight.PLAIN
    if value.is_quality:
        is_said_in_passing = (
            claim.mood is Mood.ADVICE and claim.weight is Weight.TENTATIVE and binding.is_sure
        )
        return bool(binding.meant) and (claim.mood is Mood.ASSERTED or is_said_in_passing)
    if claim.mood is Mood.ASSERTED or value.is_identifier or value.kind in ("money", "date", "time", "name"):
        return True
    return value.family != "hours" and binding.is_sure and binding.basis != "kind"


def _is_taken_for_granted(claim: Claim, binding: Binding, table: Table) -> bool:
    """Advice may name a record's own value, and an offer its one free slot. Any other amount is a proposal."""
    if claim.value.kind in ("money", "number"):
        return binding.basis == "record" or (
            binding.basis == "field"
            and claim.value.kind == "number"
            and binding.meant[0].value.kind == "rating"
        )
    is_an_offer = claim.document.text[slice(*claim.document.sentence(claim.start))].rstrip().endswith("?")
    is_the_only_one = len(table.shelf(claim.value.family)) == 1 and any(
        other.holders for other in claim.beside
    )
    return binding.basis in ("record", "field") or (is_an_offer and is_the_only_one)


def _the_field(binding: Binding) -> Fact | None:
    """A tie between different values names no field."""
    first, *others = binding.meant[:50] or (None,)
    return (
        first
        if first and all(fact.raw == first.raw or shown(fact) == shown(first) for fact in others)
        else None
    )
