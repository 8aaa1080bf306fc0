"""How likely a claim in question is to be wrong: by rule where the case is plain, and else by its signs.

The weights are fitted on labelled replies, with whole domains left out, by tests/fitting/check.py.
"""

import math
import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.cases import Case
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.signs import Signs
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import Deed

_MODEL = lexicon.load("weights")
_PATTERNS = {
    name: [[term.split("|") for term in pattern.split()] for pattern in _MODEL[name]]
    for name in ("plain", "named", "room", "little_room", "suspicious", "excusing")
}
_LIKELY_MEANT = 0.4
_THEIRS = re.compile(r"\b(?:you (?:on|at)|your(?: \w+){1,2}(?:,| is| as)?) $")

SURE: float = _MODEL["sure"]
"""From this likelihood up, a claim is a finding."""
SUSPECT: float = _MODEL["suspect"]
"""From this likelihood up, even a claim that has some support is a doubt."""


def by_rule(case: Case) -> float | None:
    """None where the signs have to be weighed."""
    claim, binding, value = case.claim, case.binding, case.claim.value
    is_a_slip = (
        value.is_identifier
        and not claim.holders
        and (claim.weight is not Weight.TENTATIVE or not binding.meant)
    )
    if isinstance(value, Deed) or (not case.echoes and (is_a_slip or value.family == "hours")):
        return 1.0 if binding.is_sure else SUSPECT if binding.meant else 0.0
    if case.echoes and _is_plainly_repeated(case):
        return 0.0
    stands_against_nothing = not (binding.meant or case.is_miscalculated)
    return 0.0 if stands_against_nothing and (claim.holders or isinstance(value, Name)) else None


def _is_plainly_repeated(case: Case) -> bool:
    """As in "you said $40", and "we'll call you on 555-0111"."""
    claim, binding = case.claim, case.binding
    if claim.mood is Mood.QUOTED:
        return True
    if binding.basis not in ("kind", ""):
        return False
    is_theirs = not binding.meant or _THEIRS.search(claim.document.lower, claim.sentence[0], claim.start)
    return isinstance(claim.value, Name) or (claim.value.is_identifier and bool(is_theirs))


def features(claim: Claim, signs: Signs) -> dict[str, float]:
    """A sign has three weights: its own, one for the claim's sort, and one for whether a fact holds it."""
    groups = ("any", claim.value.sort, "held" if claim.holders else "unheld")
    return {f"{group}.{sign}": amount for sign, amount in signs.items() for group in groups}


def likelihood(claim: Claim, signs: Signs) -> float:
    weights = _MODEL["weights"]
    total = sum(weights.get(feature, 0) * amount for feature, amount in features(claim, signs).items())
    return 1 / (1 + math.exp(-total))


def bounded(case: Case, signs: Signs, chance: float) -> float:
    """No weight of signs makes "the late fee is $25" a pass when `late_fee` is 10."""
    claim = case.claim
    least = SUSPECT * _shows("suspicious", signs)
    if not _shows("room", signs):
        is_plain = _shows("plain", signs)
        if is_plain or _shows("named", signs):
            least = 1.0 if is_plain and not _shows("little_room", signs) else SUSPECT
    if "stated_outright" not in signs:  # in a longer reply, the weights must not flatly disagree
        is_likely = signs.get("meant_share", 0) > _LIKELY_MEANT and chance > SUSPECT / 3
        least = (least if chance > SUSPECT else min(least, SUSPECT)) * is_likely
    is_a_word = isinstance(claim.value, Name) or claim.value.is_quality
    is_at_most_a_doubt = (
        _shows("excusing", signs)
        or (claim.mood is Mood.OPEN and not claim.value.is_identifier)
        or (is_a_word and not claim.holders and not case.binding.is_sure)
    )
    return min(max(chance, least), SUSPECT if is_at_most_a_doubt else 1.0)


def _shows(name: str, signs: Signs) -> bool:
    return any(
        all(any((sign.lstrip("!") in signs) != (sign[0] == "!") for sign in term) for term in pattern)
        for pattern in _PATTERNS[name]
    )
