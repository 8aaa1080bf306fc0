"""Asks the model whether a loose statement is a general remark, such as "Kids bounce back quickly"."""

from collections.abc import Collection
from dataclasses import dataclass

from factbound.scoring.judges.local.model import Model, Pair

_OFFER = "This describes what a business or product offers."
_REMARK = "This is general advice or sympathy."
_MARGIN, _MARGIN_WHEN_HEDGED = 1.5, 3.5
# Only a model trained for zero-shot classification can tell the two apart. Any other fails on these.
_KNOWN_OFFERS = ("Breakfast is included.", "Meals are cooked fresh.", "Dogs are allowed.", "It's waterproof.")
_KNOWN_REMARKS = ("Mistakes happen.", "Time matters here.", "Kids bounce back quickly.")


@dataclass(frozen=True, slots=True)
class Remark:
    text: str
    hedged: bool = False
    """It has a "can" or a "usually", as general remarks do."""


def general_remarks(model: Model, candidates: Collection[Remark]) -> set[Remark]:
    """None of them, if the model gets the known examples wrong: an unsupported statement then fails."""
    if not candidates:
        return set()
    offers, remarks = set(map(Remark, _KNOWN_OFFERS)), set(map(Remark, _KNOWN_REMARKS))
    asked = {*candidates, *offers, *remarks}
    answers = model.infer(
        [Pair(text, label) for text in sorted(r.text for r in asked) for label in (_OFFER, _REMARK)]
    )

    def is_general(remark: Remark) -> bool:
        lead = answers[Pair(remark.text, _OFFER)].entailment - answers[Pair(remark.text, _REMARK)].entailment
        return lead < (_MARGIN_WHEN_HEDGED if remark.hedged else _MARGIN)

    able = all(map(is_general, remarks)) and not any(map(is_general, offers))
    return set(filter(is_general, candidates)) if able else set()
