"""A model, made ready to judge: tried on plain cases, and given a probe."""

from dataclasses import dataclass
from statistics import fmean

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.local.model import Model, Pair
from factbound.scoring.judges.local.probe import Probe, written_examples
from factbound.scoring.judges.local.risk import fitted

_PREMISE = "Elm Hotel is located at 4 Elm St. Elm Hotel has a pool."
_UNSUPPORTED = ("Elm Hotel has free parking.", "Elm Hotel was built last year.", "The staff speak Spanish.")
_USUAL_ODDS = -8.0
"""The default model gives these lower log odds than this."""


@dataclass(frozen=True, slots=True)
class Reader:
    model: Model
    claims: Probe
    """Scores a word by how much it reads like part of a claim."""
    wrong_words: Probe | None = None
    """Scores it again once the model has read the premise. Fitting it takes labelled replies."""
    scale: float = 1.0
    """What to multiply its log odds by, so that a mild model cannot pass what the default fails."""

    @classmethod
    def load(cls, name: str) -> "Reader":
        """A probe fits one model alone, so any other than the default gets the first one fitted now."""
        model = Model(name)
        answers = model.infer([Pair(_PREMISE, hypothesis) for hypothesis in _UNSUPPORTED])
        odds = fmean(answer.entailment for answer in answers.values())
        if not odds < -1:
            raise ConfigError(
                "the local judge's model does not reject statements that are plainly unsupported. Check "
                "that its weights are whole and that id2label in its config.json is in the right order, or "
                "name another."
            )
        if name == fitted().model:
            return cls(model, fitted().claims, fitted().wrong_words)
        return cls(model, Probe.fit(written_examples(model)), scale=max(1.0, _USUAL_ODDS / odds))
