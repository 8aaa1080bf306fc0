"""Asks the model whether a loose statement is a general remark, such as "Kids bounce back quickly"."""

from collections.abc import Collection

from factbound.scoring.judges.local.model import Model, Pair

_OFFER = "This describes what a business or product offers."
_REMARK = "This is general advice or sympathy."
_MARGIN = 1.0
# Only a model trained for zero-shot classification can tell the two apart. Any other fails on these.
_KNOWN_OFFERS = ("Breakfast is included.", "Meals are cooked fresh.", "Dogs are allowed.", "It's waterproof.")
_KNOWN_REMARKS = ("Mistakes happen.", "Time matters here.", "Kids bounce back quickly.")


def general_remarks(model: Model, texts: Collection[str]) -> set[str]:
    """None of them, if the model gets the known examples wrong: an unsupported statement then fails."""
    if not texts:
        return set()
    asked = [*texts, *_KNOWN_OFFERS, *_KNOWN_REMARKS]
    answers = model.infer([Pair(text, label) for text in asked for label in (_OFFER, _REMARK)])
    remarks = {
        text
        for text in asked
        if answers[Pair(text, _OFFER)].entailment - answers[Pair(text, _REMARK)].entailment < _MARGIN
    }
    able = remarks.isdisjoint(_KNOWN_OFFERS) and remarks.issuperset(_KNOWN_REMARKS)
    return remarks.intersection(texts) if able else set()
