"""Tries a model on plain cases before it judges anything."""

from statistics import fmean

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.local.model import Model, Pair

_PREMISE = "Elm Hotel is located at 4 Elm St. Elm Hotel has a pool."
_UNSUPPORTED = ("Elm Hotel has free parking.", "Elm Hotel was built last year.", "The staff speak Spanish.")
_USUAL_ODDS = -8.0
"""The default model gives these lower log odds than this, and the benefits of the doubt are set for it."""


def sternness(model: Model) -> float:
    """What to multiply the model's log odds by, so that a mild model cannot pass what the default fails."""
    answers = model.infer([Pair(_PREMISE, hypothesis) for hypothesis in _UNSUPPORTED])
    odds = fmean(answer.entailment for answer in answers.values())
    if not odds < -1:
        raise ConfigError(
            "the local judge's model does not reject statements that are plainly unsupported. Check that its "
            "weights are whole and that id2label in its config.json is in the right order, or name another."
        )
    return max(1.0, _USUAL_ODDS / odds)
