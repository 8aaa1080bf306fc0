"""One reply, scored as `replay gate` would score it in this folder."""

import json
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from factbound.guard.config import read_config
from factbound.guard.errors import InputError
from factbound.guard.exact import Settings
from factbound.guard.messages import chat_messages
from factbound.guard.records import plain
from factbound.guard.reviews import Reviews
from factbound.guard.rows import Row
from factbound.scoring.aliases import truth
from factbound.scoring.integrations.conversations import as_list, passages
from factbound.scoring.judges import catalogue
from factbound.scoring.judges.hosted.judge import HostedJudge
from factbound.scoring.results import Outcome, Result
from factbound.scoring.running import Policy, Scorer
from factbound.scoring.running.cache import cache_folder
from factbound.scoring.templates import load_template

ConfigPath = str | os.PathLike[str] | None

# Runners call from many threads, and a local model serves one at a time.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, slots=True)
class Grade:
    result: Result
    passed: bool


@dataclass(frozen=True, kw_only=True)
class Grader:
    """An argument beats `factbound.toml`, as a flag does."""

    judge: Any = None
    settings: Settings | None = None
    must_mention: Sequence[str] | None = None
    allow_doubts: bool = False
    config: ConfigPath = None

    def grade(self, turns: Iterable[Mapping[str, Any]]) -> list[Grade]:
        """The turns of one conversation. What the gate would skip does not pass."""
        rows = [_row(number, turn) for number, turn in enumerate(turns, 1)]
        scorer = self._scorer()
        is_local = scorer.judge is not None and not isinstance(scorer.judge, HostedJudge)
        with _ONE_AT_A_TIME if is_local else nullcontext():
            return [Grade(result, self._passes(result)) for result in scorer.score(rows)]

    def _passes(self, result: Result) -> bool:
        return result.outcome is Outcome.PASS or (result.in_doubt and self.allow_doubts)

    def _scorer(self) -> Scorer:
        file = read_config(self.config)
        options = {key.replace("-", "_"): value for key, value in (file | file.get("gate", {})).items()}
        judge, min_score = self._judge(file, options)
        settings = self.settings or Settings.load(self.config)
        named = options.get("must_mention") if self.must_mention is None else self.must_mention
        folder = os.environ.get("FACTBOUND_CACHE") or options.get("cache")
        return Scorer(
            judge,
            settings=settings if named is None else replace(settings, must_mention=named),
            min_score=min_score,
            plain_threshold=options.get("plain_threshold", False),
            refusals=as_list(options.get("refusal")),
            template=load_template(options.get("context_template"), options.get("context_function")),
            policy=Policy(
                deadline=options.get("judge_timeout", Policy().deadline),
                max_cost=options.get("max_cost"),
                cache=None if options.get("no_cache") else cache_folder(folder),
            ),
            reviews=Reviews.load(options.get("reviews"), config=self.config),
        )

    def _judge(self, file: Mapping[str, Any], options: Mapping[str, Any]) -> tuple[Any, float | None]:
        """A judge that nobody named is never called: a test suite should not start to spend by surprise."""
        configured = str(options.get("judge", catalogue.EXACT)).lower()
        if self.judge is not None and not isinstance(self.judge, str):
            return self.judge, None
        name = catalogue.choose(self.judge or configured)
        if name == catalogue.EXACT:
            return None, None
        table = catalogue.table_of(name, file, options.get("judge_model") if name == configured else None)
        min_score = table.pop("min_score", None)
        if name == configured:
            min_score = options.get("min_score", min_score)
        if name != "local":
            return catalogue.build(name, table), min_score
        with _ONE_AT_A_TIME:
            return _local_judge(json.dumps(table, sort_keys=True)), min_score


@cache
def _local_judge(table: str) -> Any:
    """Its model takes seconds to load."""
    return catalogue.build("local", json.loads(table))


def _row(number: int, turn: Mapping[str, Any]) -> Row:
    for name in ("query", "response"):
        if not isinstance(turn.get(name), str | None):
            raise InputError(f"{name} must be text, not of type {type(turn[name]).__name__}.")
    messages, answerable = turn.get("messages"), turn.get("answerable")
    return Row(
        id=str(number),
        conversation="conversation",
        turn=number,
        query=turn.get("query"),
        response=turn.get("response"),
        facts=plain(turn.get("facts")),
        others=plain(turn.get("others")),
        context=passages(plain(turn.get("context"))),
        messages=None if messages is None else chat_messages(messages),
        answerable=None if answerable is None else truth(answerable),
    )
