"""The judges by name, built from their `[judges.NAME]` tables."""

import inspect
from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, get_args

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.base import Judge
from factbound.scoring.judges.hosted.endpoint import variable
from factbound.scoring.judges.hosted.judge import HostedJudge

EXACT = "exact"
JUDGES = {
    "deepeval": "factbound.scoring.judges.hosted.deepeval:DeepEvalJudge",
    "azure": "factbound.scoring.judges.hosted.azure:AzureJudge",
    "local": "factbound.scoring.judges.local:LocalJudge",
}
_NAMES = ", ".join(JUDGES)
_CODE_ONLY = ("credential",)


def choose(name: str | None) -> str:
    """One judge never stands in for another, so there is no default."""
    if name is None and variable("AZURE_OPENAI_ENDPOINT") and variable("JUDGE_DEPLOYMENT"):
        return "azure"
    if name is None:
        raise ConfigError(
            "No judge is configured. Set AZURE_OPENAI_ENDPOINT and JUDGE_DEPLOYMENT, or name one: "
            "--judge local (needs no key), --judge deepeval, or --judge exact (no judge; also --mock)."
        )
    if name.lower() not in (*JUDGES, EXACT):
        raise ConfigError(f"There is no judge {name!r}. Choose one of: {_NAMES}, {EXACT}.")
    return name.lower()


def table_of(name: str, config: Mapping[str, Any], model: str | None = None) -> dict[str, Any]:
    """The judge's own settings in factbound.toml. `model` beats the one that they name."""
    tables = config.get("judges", {})
    if not isinstance(tables, dict):
        raise ConfigError("`judges` holds one table per judge, as in [judges.local]. Did you mean `judge`?")
    for key, table in tables.items():
        if key not in JUDGES or not isinstance(table, dict):
            raise ConfigError(f"[judges.{key}] is not the table of a judge. There are tables for: {_NAMES}.")
    own = {key.replace("-", "_"): value for key, value in tables.get(name, {}).items()}
    return own | ({"deployment" if name == "azure" else "model": model} if model else {})


def build(name: str, options: Mapping[str, Any]) -> Judge | HostedJudge:
    make = resolve_name(JUDGES[name])
    parameters = inspect.signature(make, eval_str=True).parameters
    known = [key for key in parameters if key not in _CODE_ONLY]
    for key, value in options.items():
        if key not in known:
            raise ConfigError(
                f"[judges.{name}] has no option {key!r}. It has: min_score, {', '.join(known)}."
            )
        if not _fits(value, parameters[key].annotation):
            raise ConfigError(f"[judges.{name}] {key} = {value!r} has the wrong type. Check its quotes.")
    judge: Judge | HostedJudge = make(**options)
    return judge


def _fits(value: object, annotation: Any) -> bool:
    kinds = get_args(annotation) or (annotation,)
    return type(value) in kinds or (type(value) is int and float in kinds)
