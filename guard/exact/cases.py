"""A claim in question, with all that may account for it."""

from dataclasses import dataclass

from factbound.guard.exact.arithmetic import Working
from factbound.guard.exact.binding import Binding
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.showing import shown
from factbound.guard.exact.values.base import Value

_PLAIN_STEP = 0.4
"""A held value is taken for a wrong sum only if one step has this share."""
_HINTED, _UNHINTED = 0.3, 10
"""How well known steps must do against the other accounts, with and without any hint of a sum."""
_SLIPS = 0.2


@dataclass(slots=True)
class Case:
    claim: Claim
    binding: Binding
    echoes: list[Fact]
    working: Working
    worked_share: float = 0.0
    """The share of the steps that reach it from settled values."""
    reached_share: float = 0.0
    """The same with any factor that the reply supposes, as in "three nights would be $360"."""

    @property
    def is_worked_out(self) -> bool:
        return self.explains(self.worked_share)

    def explains(self, share: float) -> bool:
        """Whether steps with this share account for it better than unknown steps or a slip do."""
        working, shares = self.working, self.binding.shares
        otherwise = shares.no_field * (working.unknown + _SLIPS) + shares.pull / 2 * (not self.claim.holders)
        margin = _HINTED if working.is_hinted_at else _UNHINTED
        return shares.no_field * share > margin * otherwise * self.claim.value.chance

    @property
    def support(self) -> str | None:
        if self.claim.holders:
            return "held"
        return "repeated" if self.echoes else "worked_out" if self.is_worked_out else None

    @property
    def is_miscalculated(self) -> bool:
        """If it is wrong, then more likely as the result of a step than as a copy of a field."""
        shares = self.binding.shares
        least = _PLAIN_STEP if self.claim.holders else 0
        return (
            self.working.is_hinted_at
            and self.working.likeliest_share > least
            and shares.no_field * self.working.likeliest_pull > shares.pull
        )

    @property
    def result(self) -> Value | None:
        working = self.working
        is_clear = working.likeliest_share > 0.1 and working.likeliest_pull > 0.8 * (
            working.pull + working.unknown
        )
        return working.likeliest if is_clear else None

    @property
    def field(self) -> Fact | None:
        """A tie between different values names no field, and nor does a wrong sum."""
        first, others = self.binding.rival, self.binding.meant[1:50]
        is_one_value = first and all(fact.raw == first.raw or shown(fact) == shown(first) for fact in others)
        return first if is_one_value and not self.is_miscalculated else None


def settle(cases: list[Case]) -> None:
    """What follows from settled values, or repeats the user's, is settled too. A total may come first."""
    unsettled = {
        case.claim for case in cases if not case.support and case.claim.weight is not Weight.TENTATIVE
    }
    supposed = unsettled.copy()
    for case in cases * 3:
        claim = case.claim
        case.worked_share = case.working.share(unsettled)
        case.reached_share = case.working.share(
            {other for other in supposed if other.value.kind == claim.value.kind}
        )
        if case.is_worked_out:
            unsettled.discard(claim)
        if case.explains(case.reached_share):
            supposed.discard(claim)
