"""How likely the signs make a claim to be wrong.

The weights are fitted on labelled replies, with whole domains left out, by tests/fitting/check.py.
"""

import math

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.signs import Case, Signs
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.values.names import Name

_MODEL = lexicon.load("weights")
_LIKELY_MEANT = 0.4
_ROOM = frozenset(_MODEL["room"].split())
_LITTLE_ROOM = frozenset(_MODEL["little_room"].split())
_SUSPICIOUS, _EXCUSING = (
    [frozenset(signs.split()) for signs in _MODEL[name]] for name in ("suspicious", "excusing")
)

SURE: float = _MODEL["sure"]
"""From this likelihood up, a claim is a finding."""
SUSPECT: float = _MODEL["suspect"]
"""From this likelihood up, even a claim that has some support is a doubt."""


def features(claim: Claim, signs: Signs) -> dict[str, float]:
    """A sign has three weights: its own, one for the claim's sort, and one for whether a fact holds it."""
    groups = ("any", claim.value.sort, "held" if claim.holders else "unheld")
    return {f"{group}.{sign}": amount for sign, amount in signs.items() for group in groups}


def likelihood(claim: Claim, signs: Signs) -> float:
    weights = _MODEL["weights"]
    total = sum(weights.get(feature, 0) * amount for feature, amount in features(claim, signs).items())
    return 1 / (1 + math.exp(-total))


def bounded(case: Case, signs: Signs, chance: float) -> float:
    claim, seen = case.claim, set(signs)
    least = _least_likelihood(seen)
    if "stated_outright" not in seen:
        is_likely = signs.get("meant_share", 0) > _LIKELY_MEANT and chance > SUSPECT / 3
        least = (least if chance > SUSPECT else min(least, SUSPECT)) * is_likely
    chance = max(chance, least)
    is_a_word = isinstance(claim.value, Name) or claim.value.is_quality
    is_of_something_else = any(seen >= together for together in _EXCUSING)
    if (
        is_of_something_else
        or (claim.mood is Mood.OPEN and not claim.value.is_identifier)
        or (is_a_word and not claim.holders and not case.binding.is_sure)
    ):
        return min(chance, SUSPECT)
    return chance


def _least_likelihood(signs: set[str]) -> float:
    """Some cases need no weighing, as when "the late fee is $25" and `late_fee` is 10.

    Where the words name another field than the one that holds the value, no weight of signs makes it a pass.
    """
    least = SUSPECT * any(signs >= together for together in _SUSPICIOUS)
    is_worked_in_sight = "stated_outright" not in signs or "beside_a_held_value" in signs
    if not signs.isdisjoint(_ROOM) or ("well_worked_out" in signs and is_worked_in_sight):
        return least
    if "sure" not in signs:
        return max(least, SUSPECT * ({"rival_whole_label", "holder_outranked"} <= signs))
    if "rival_rules_it_out" in signs:
        is_plain = not {"by_record", "holder_anothers"} <= signs
    else:
        is_swapped = not signs.isdisjoint(("holder_in_the_same_record", "holder_surely_anothers"))
        is_plain = (
            (
                {"after_is", "rival_whole_label"} <= signs
                and ("in_another_field" not in signs or is_swapped)
                and not signs.isdisjoint(("rival_named", "rival_of_a_near_subject", "rival_the_only_one"))
            )
            or (
                {"stated_outright", "rival_named", "holder_surely_anothers", "holder_the_same_field"} <= signs
            )
            or (
                {"rival_whole_label", "holder_outranked", "holder_in_the_same_record"} <= signs
                and signs.isdisjoint(("is_name", "holder_in_prose", "holder_of_another_kind"))
            )
        )
    if is_plain and signs.isdisjoint(_LITTLE_ROOM):
        return 1.0
    return SUSPECT if is_plain or {"rival_named", "rival_whole_label"} <= signs else least
