"""The record of all that can change a verdict. Results compare only when their records are equal."""

import hashlib
import inspect
from typing import Any

import orjson

from factbound.scoring.context import Template
from factbound.scoring.deciding import Bar, Rules
from factbound.scoring.judges.base import Identity


def describe_setup(judge: Identity | None, bar: Bar | None, rules: Rules) -> dict[str, Any]:
    setup: dict[str, Any] = {"judge": "exact"}
    if judge and bar:
        setup = {
            "judge": judge.name,
            "model": judge.model,
            "version": judge.version,
            "options": dict(judge.options),
            "min_score": bar.min_score,
            "plain_threshold": bar.plain_threshold,
            "context_template": rules.template and _fingerprint(rules.template),
        }
    setup |= {"check": rules.settings.to_json(), "refusals": rules.declining.phrases}
    # It must equal itself after a round trip through a results file.
    return dict(orjson.loads(orjson.dumps(setup)))


def _fingerprint(template: Template) -> str:
    if isinstance(template, str):
        return _digest(template)
    name = getattr(template, "__qualname__", type(template).__qualname__)
    try:
        return f"{name} {_digest(inspect.getsource(template))}"
    except (OSError, TypeError):
        return name


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]
