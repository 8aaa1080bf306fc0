"""The fitted model: from a statement's signals to the chance that the facts do not support it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

import orjson

from factbound.scoring.judges.local.probe import Probe

FILE = files(__package__).joinpath("fitted.json")

# Any signal may mean something else of a long text. These also vary with each setting.
_KINDS_OF_TEXT = ("long_passages", "long_records")
_SETTINGS = ("records", "doubt", "denial_differs")
_VARYING = ("new_words", "outside_premise", "new_claim", "all_new_claims", "entailed", "wrong", "most_wrong")


@dataclass(frozen=True, slots=True)
class Fitted:
    """Written by tests/fitting/local_judge.py."""

    model: str
    """The NLI model that the probes read."""
    claims: Probe
    wrong_words: Probe
    stages: Mapping[str, Mapping[str, float]]
    """For each stage, a logistic regression on the signals so far."""


@cache
def fitted() -> Fitted:
    stored = orjson.loads(FILE.read_bytes())
    return Fitted(
        stored["model"], Probe(**stored["claims"]), Probe(**stored["wrong_words"]), stored["stages"]
    )


def terms(signals: Mapping[str, float]) -> dict[str, float]:
    pairs = (*product(_VARYING, _SETTINGS), *product(signals, _KINDS_OF_TEXT))
    products = {
        f"{name} * {setting}": signals[name] * signals[setting]
        for name, setting in pairs
        if name in signals and name not in _KINDS_OF_TEXT
    }
    return {"constant": 1.0, **signals, **products}


def risk(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    log_odds = sum(weights[name] * value for name, value in terms(signals).items())
    return (1 + math.tanh(log_odds / 2)) / 2
