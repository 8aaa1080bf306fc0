"""One decision for every claim, with four outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from factbound.guard.exact.arithmetic import NO_WORKING, Holdings, Working, work_out
from factbound.guard.exact.binding import UNBOUND, Binder, Binding, Subjects
from factbound.guard.exact.cases import Case, settle
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.doubting import asserts, may_be_no_claim, reason_to_doubt
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.repeating import echoes_of, is_written, sends_the_user_there
from factbound.guard.exact.signs import Signs, signs_of
from factbound.guard.exact.statements import is_allowed
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.contacts import Link, Phone
from factbound.guard.exact.values.names import GENERIC, VENUES, Name
from factbound.guard.exact.weighing import SURE, SUSPECT, bounded, by_rule, likelihood
from factbound.guard.fairness import take_a_costly_step

_SELDOM_WORKED_OUT, _ADRIFT = 0.05, 0.2

MAX_IN_QUESTION = 120
"""Past this many claims that are not plainly held, the rest of the reply is one doubt."""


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
    result: Value | None = None
    """What the reply's arithmetic should have come to."""


class Decider:
    def __init__(
        self, document: Document, table: Table, claims: Sequence[Claim], *, is_the_users: bool = False
    ) -> None:
        """With `is_the_users`, the text is the user's own, and so cannot be excused as a repetition."""
        self._table, self._claims, self._is_the_users = table, claims, is_the_users
        for claim in claims:
            claim.holders = table.holders(claim.value)
        self._subjects = Subjects(document, table, claims)
        self._binder = Binder(table, self._subjects)
        self._holdings: dict[str, Holdings] = {}
        self.weighed: list[tuple[Case, Signs]] = []
        """Each claim whose signs were weighed, for fitting the weights."""

    def rulings(self) -> list[Ruling]:
        """In the reply's order."""
        rulings: list[Ruling] = []
        cases: list[Case] = []
        for claim in self._claims:
            binding = UNBOUND if claim.is_denied else self._binder.bind(claim)
            if claim.holders and not (binding.holder or binding.meant or claim.is_denied):
                rulings.append(Ruling(claim, Outcome.SUPPORTED, claim.holders[-1], "held"))
            elif claim.is_denied:
                truth = self._binder.denied_truth(claim)
                rulings += [Ruling(claim, Outcome.CONTRADICTED, truth, "denied")] if truth else []
            elif not asserts(claim, binding) or (
                _is_adrift(claim, binding) and may_be_no_claim(claim, self._table)
            ):
                continue
            elif support := self._standing(claim, binding):
                rulings.append(Ruling(claim, Outcome.SUPPORTED, None, support))
            elif len(cases) < MAX_IN_QUESTION:
                take_a_costly_step()
                claim.is_in_question = True
                is_no_excuse = self._is_the_users or sends_the_user_there(claim, self._table)
                echoes = [] if is_no_excuse else echoes_of(claim, self._table)
                cases.append(Case(claim, binding, echoes, self._working(claim, binding)))
            else:
                rulings.append(Ruling(claim, Outcome.DOUBTFUL, None, "too_many"))
                break
        if not cases:
            return rulings
        settle(cases)
        rulings += filter(None, (self._rule(case, self._weigh(case)) for case in cases))
        return sorted(rulings, key=lambda ruling: ruling.claim.start)

    def _standing(self, claim: Claim, binding: Binding) -> str | None:
        """Why it stands whatever it is about."""
        table, value = self._table, claim.value
        if isinstance(value, Phone | Link) and value.is_public:
            return "public"
        if table.settings.allowed and is_allowed(claim, table.settings):
            return "allowed"
        return "written" if not claim.holders and is_written(claim, binding, table) else None

    def _working(self, claim: Claim, binding: Binding) -> Working:
        is_a_plain_swap = claim.holders and binding.shares.no_field < _SELDOM_WORKED_OUT
        if is_a_plain_swap or claim.value.family not in ("quantity", "date", "time"):
            return NO_WORKING
        kind = claim.value.kind
        if kind not in self._holdings:
            self._holdings[kind] = Holdings(self._table, self._claims, kind)
        return work_out(claim, self._holdings[kind], binding.ranking or self._binder.ranking(claim))

    def _weigh(self, case: Case) -> float:
        """How likely it is to be wrong."""
        claim = case.claim
        if (chance := by_rule(case)) is not None:
            return chance
        signs = signs_of(case, self._table, self._subjects.of(claim))
        self.weighed.append((case, signs))
        return bounded(case, signs, likelihood(claim, signs))

    def _rule(self, case: Case, chance: float) -> Ruling | None:
        """None when the words turn out to assert nothing."""
        claim, binding, support = case.claim, case.binding, case.support
        if chance < SUSPECT and support:
            return Ruling(claim, Outcome.SUPPORTED, binding.holder, support)
        if chance < SUSPECT and may_be_no_claim(claim, self._table):
            return None
        field = case.field
        if doubt := reason_to_doubt(claim, binding, self._table):
            return Ruling(claim, Outcome.DOUBTFUL, field, doubt)
        if chance >= SURE and case.is_miscalculated:
            return Ruling(claim, Outcome.CONTRADICTED, None, "miscalculated", case.result)
        if chance >= SURE and binding.meant:
            return Ruling(claim, Outcome.CONTRADICTED, field, binding.basis)
        if not claim.holders and (chance >= SURE or not support) and self._cannot_be_known(claim, chance):
            return Ruling(claim, Outcome.INVENTED, None, "invented")
        rule = f"unsure_{binding.basis or 'kind'}" if binding.meant or claim.holders else "unheld"
        return Ruling(claim, Outcome.DOUBTFUL, field, rule)

    def _cannot_be_known(self, claim: Claim, chance: float) -> bool:
        """A model can neither know nor work out such a thing."""
        value, table = claim.value, self._table
        has_only_texts = bool(table.texts) and not table.has_records
        if isinstance(value, Name):
            if table.is_catalogued(value):
                return True
            is_a_place = not VENUES.isdisjoint(value.words) and (
                not value.telling <= GENERIC | COMMON or "hospital" in value.words
            )
            return claim.weight is Weight.POINTED and is_a_place and not has_only_texts
        if isinstance(value, Phone):
            return len(value.digits) != 6 or "call" in claim.lead
        if value.is_identifier:
            return claim.weight is not Weight.TENTATIVE and not (
                has_only_texts and value.family in ("id", "address")
            )
        if claim.has_an_indefinite_subject and value.family != "hours":
            return False  # "a taxi there costs about $15"
        if value.kind in ("money", "distance") and claim.mood is Mood.ASSERTED and not table.texts:
            kinds = {fact.value.kind for fact in table.shelf(value.family)}
            if kinds.isdisjoint((value.kind, "number")) and not table.echoes[value.family]:
                return True  # no source has any such amount
        return value.family == "hours" or chance >= SURE


def _is_adrift(claim: Claim, binding: Binding) -> bool:
    """No field has any real right to its words."""
    is_ranked = claim.value.family == "quantity" and not claim.holders and binding.basis != "near_miss"
    return not binding.meant or (is_ranked and 1 - binding.shares.no_field < _ADRIFT)
