"""One decision for every claim, with four outcomes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from factbound.guard.exact.arithmetic import Arithmetic, speaks_of_working
from factbound.guard.exact.binding import UNBOUND, Binder, Binding, Subjects
from factbound.guard.exact.binding.model import is_whole_label
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.doubting import asserts, may_be_no_claim, reason_to_doubt
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.showing import shown
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.repeating import echoes_of, is_written
from factbound.guard.exact.signs import (
    SURE,
    SUSPECT,
    greatest_likelihood,
    least_likelihood,
    likelihood,
    signs_of,
    signs_of_an_echo,
)
from factbound.guard.exact.statements import is_allowed
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON
from factbound.guard.exact.values.contacts import Link, Phone
from factbound.guard.exact.values.names import GENERIC, VENUES, Name
from factbound.guard.exact.values.qualities import Deed

_WORKABLE = ("quantity", "date", "time")
_THEIRS = re.compile(r"\b(?:you (?:on|at)|your(?: \w+){1,2}(?:,| is| as)?) $")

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
        self._settled: list[Claim] = []
        self._working: dict[Claim, list[str]] = {}
        self.weighed: list[tuple[Claim, list[str]]] = []
        """Each claim whose signs were weighed, for fitting the weights."""

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return Arithmetic(self._table, self._subjects, self._settled)

    def rulings(self) -> list[Ruling]:
        """In the reply's order. What is plainly held is ruled on first, since arithmetic draws on it."""
        rulings = []
        in_question: list[tuple[Claim, Binding]] = []
        for claim in self._claims:
            binding = UNBOUND if claim.is_denied else self._binder.bind(claim)
            if claim.holders:
                self._settled.append(claim)
            if claim.holders and not binding.meant and not claim.is_denied:
                rulings.append(Ruling(claim, Outcome.SUPPORTED, claim.holders[-1], "held"))
            elif not (binding.meant or claim.is_denied) and may_be_no_claim(claim, self._table):
                continue
            elif len(in_question) < MAX_IN_QUESTION:
                claim.is_in_question = True
                in_question.append((claim, binding))
            else:
                rulings.append(Ruling(claim, Outcome.DOUBTFUL, None, "too_many"))
                break
        if not in_question:
            return rulings
        for claim, binding in in_question:
            self._try_to_work_out(claim, binding)
        rulings += filter(None, (self._decide(claim, binding) for claim, binding in in_question))
        return sorted(rulings, key=lambda ruling: ruling.claim.start)

    def _try_to_work_out(self, claim: Claim, binding: Binding) -> None:
        """What follows from settled values, or repeats the user's, is settled for the claims after it."""
        is_unheld = not claim.holders and claim.value.family in _WORKABLE
        if is_unheld and len(self._claims) > 1 and claim.mood is not Mood.OPEN:
            self._working[claim] = self._arithmetic.signs(claim, binding.rival)
            if self._working[claim] or echoes_of(claim, self._table):
                self._settled.append(claim)

    def _decide(self, claim: Claim, binding: Binding) -> Ruling | None:
        """None when the words turn out to assert nothing."""
        if claim.is_denied:
            truth = self._binder.denied_truth(claim)
            return Ruling(claim, Outcome.CONTRADICTED, truth, "denied") if truth else None
        if not asserts(claim, binding):
            return None
        if support := self._standing(claim, binding):
            return Ruling(claim, Outcome.SUPPORTED, None, support)
        chance, support = self._weigh(claim, binding)
        if chance < SUSPECT and support:
            return Ruling(claim, Outcome.SUPPORTED, binding.holder, support)
        if chance < SUSPECT and may_be_no_claim(claim, self._table):
            return None
        if doubt := reason_to_doubt(claim, binding, self._table):
            return Ruling(claim, Outcome.DOUBTFUL, _the_field(binding), doubt)
        if chance >= SURE and binding.meant:
            return Ruling(claim, Outcome.CONTRADICTED, _the_field(binding), binding.basis)
        if not claim.holders and (chance >= SURE or not support) and self._cannot_be_known(claim, chance):
            return Ruling(claim, Outcome.INVENTED, None, "invented")
        rule = f"unsure_{binding.basis}" if binding.meant else "unheld"
        return Ruling(claim, Outcome.DOUBTFUL, _the_field(binding), rule)

    def _standing(self, claim: Claim, binding: Binding) -> str | None:
        """Why it stands whatever it is about."""
        table, value = self._table, claim.value
        if isinstance(value, Phone | Link) and value.is_public:
            return "public"
        if table.settings.allowed and is_allowed(claim, table.settings):
            return "allowed"
        return "written" if not claim.holders and is_written(claim, binding, table) else None

    def _weigh(self, claim: Claim, binding: Binding) -> tuple[float, str | None]:
        """How likely it is to be wrong, and what supports it if it is not."""
        table, value = self._table, claim.value
        echoes = [] if self._is_the_users else echoes_of(claim, table)
        is_a_slip = (
            value.is_identifier
            and not claim.holders
            and (claim.weight is not Weight.TENTATIVE or not binding.meant)
        )
        if isinstance(value, Deed) or (not echoes and (is_a_slip or value.family == "hours")):
            return (1.0 if binding.is_sure else SUSPECT if binding.meant else 0.0), None
        if value.is_identifier and echoes and binding.basis in ("kind", "") and _is_said_to_be_theirs(claim):
            return 0.0, "repeated"
        if isinstance(value, Name) and not binding.meant:
            return 0.0, "repeated" if echoes and not _sends_the_user_there(claim, table) else None
        working = self._worked_out(claim, binding)
        signs = signs_of(claim, binding, table, self._subjects.of(claim)) + working
        signs += signs_of_an_echo(claim, echoes, table) if echoes else ()
        self.weighed.append((claim, signs))
        support = "held" if claim.holders else "repeated" if echoes else "worked_out" if working else None
        seen = set(signs)
        chance = min(likelihood(claim, signs), greatest_likelihood(seen))
        chance = max(chance, least_likelihood(seen), _sends_the_user_there(claim, table))
        if (isinstance(value, Name) or value.is_quality) and not claim.holders and not binding.is_sure:
            chance = min(chance, SUSPECT)
        return chance, support

    def _worked_out(self, claim: Claim, binding: Binding) -> list[str]:
        """A second try can draw on what the reply's other working has settled."""
        holder, rival = binding.holder, binding.rival
        # One field of a record often follows from its others, and is still not the one that is named.
        if holder and rival and (holder.record is rival.record or not speaks_of_working(claim)):
            return []
        is_known = claim in self._working and (self._working[claim] or not any(self._working.values()))
        signs = self._working[claim] if is_known else self._arithmetic.signs(claim, rival)
        if "working_unshown" in signs and rival and binding.basis == "field" and is_whole_label(claim, rival):
            return signs * speaks_of_working(claim)  # a field that is plainly named is meant as it stands
        return [*signs, "working_unexplained"] if signs and self._is_unexplained(claim) else signs

    def _is_unexplained(self, claim: Claim) -> bool:
        """Neither its sentence nor the user gives any hint of a sum."""
        is_alone = all(other.value.family not in _WORKABLE for other in claim.beside)
        return is_alone and not speaks_of_working(claim) and not self._table.echoes[claim.value.family]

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
        if value.kind in ("money", "distance") and claim.mood is Mood.ASSERTED and not table.texts:
            kinds = {fact.value.kind for fact in table.shelf(value.family)}
            if kinds.isdisjoint((value.kind, "number")) and not table.echoes[value.family]:
                return True  # no source has any such amount
        return value.family == "hours" or chance >= SURE


def _is_said_to_be_theirs(claim: Claim) -> bool:
    """As in "we'll call you on 555-0111" and "your number, 555-0111"."""
    return _THEIRS.search(claim.document.lower, claim.sentence[0], claim.start) is not None


def _sends_the_user_there(claim: Claim, table: Table) -> bool:
    """That the user named a place first does not make it the one that was found."""
    is_a_place = (
        isinstance(claim.value, Name) and not claim.holders and not VENUES.isdisjoint(claim.value.words)
    )
    return (
        is_a_place
        and claim.weight is Weight.POINTED
        and claim.lead.endswith(("go to ", "visit "))
        and len(table.said) < 2
        and table.has_records
    )


def _the_field(binding: Binding) -> Fact | None:
    """A tie between different values names no field."""
    first, others = binding.rival, binding.meant[1:50]
    is_one_value = first and all(fact.raw == first.raw or shown(fact) == shown(first) for fact in others)
    return first if is_one_value else None
