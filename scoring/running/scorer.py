"""Rows in, results out: the check, the row rules, then the judge."""

import hashlib
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import orjson

from factbound.guard.errors import ConfigError, FactboundError
from factbound.guard.exact import CHECK_VERSION, Settings
from factbound.guard.reviews import Reviews
from factbound.guard.rows import Row
from factbound.scoring.context import Template
from factbound.scoring.deciding import Bar, Declining, Question, Rules
from factbound.scoring.fingerprints import fingerprint
from factbound.scoring.judges.base import Case, Identity, Scale
from factbound.scoring.privacy import Scrubber
from factbound.scoring.results import Result
from factbound.scoring.reviewing.overruling import overrule
from factbound.scoring.running.conversations import Conversations
from factbound.scoring.running.runner import AnyJudge, Runner
from factbound.scoring.running.usage import Policy, Usage

_DEFAULT_SCRUBBER = Scrubber()
_TYPICAL = Case(response="x" * 600, context=("x" * 4000,), query="x" * 100)


class Scorer:
    """`judge=None` is the check alone. `scrubber=None` lets personal data through to judge and results."""

    def __init__(
        self,
        judge: AnyJudge | None = None,
        *,
        settings: Settings | None = None,
        min_score: float | None = None,
        plain_threshold: bool = False,
        refusals: Iterable[str] = (),
        scrubber: Scrubber | None = _DEFAULT_SCRUBBER,
        template: Template | None = None,
        policy: Policy | None = None,
        reviews: Reviews | None = None,
    ) -> None:
        self.judge = judge
        self.name = judge.identity.name if judge else "exact"
        self.scale: Scale | None = judge.scale if judge else None
        self.settings = settings or Settings()
        self.reviews = Reviews() if reviews is None else reviews
        bar = _bar(judge, min_score, plain_threshold) if judge else None
        self._runner = Runner(judge, bar, policy or Policy()) if judge and bar else None
        self.min_score = bar.min_score if bar else None
        declining = Declining(refusals)
        setup = _judge_setup(judge.identity, bar, template) if judge and bar else {"judge": "exact"}
        setup |= {
            "check": self.settings.to_json(),
            "check_version": CHECK_VERSION,
            "refusals": declining.phrases,
            "factbound_version": version("factbound"),
            **({"reviews": self.reviews.digest} if self.reviews.digest else {}),
        }
        self.setup: dict[str, Any] = orjson.loads(orjson.dumps(setup))
        """All that can change a verdict, as a results file gives it back. Only equal setups compare."""
        self._rules = Rules(
            settings=self.settings,
            declining=declining,
            scrubber=scrubber,
            template=template if judge else None,
            has_judge=judge is not None,
            reviews=self.reviews,
            setup=fingerprint(self.setup)[:16],
        )

    @property
    def usage(self) -> Usage:
        """Summed over every call of `score`, which also share one cost cap."""
        return self._runner.usage if self._runner else Usage()

    def score(self, rows: Iterable[Row]) -> Iterator[Result]:
        """One result per row, in input order. Only a bounded number of rows is held at a time."""
        steps = self._steps(rows)
        for result in self._runner.run(steps) if self._runner else steps:
            assert isinstance(result, Result)
            yield replace(overrule(result, self.reviews), setup=self.setup)

    def estimate(self, rows: Iterable[Row]) -> str:
        """What `score` would send and spend, found without calling the judge."""
        if self._runner is None:
            return "Dry run: no judge would run, so it costs nothing."
        guessed = 0

        def cases() -> Iterator[Case]:
            nonlocal guessed
            for step in self._steps(rows):
                if isinstance(step, Question):
                    yield step.case
                elif step.row.response is None and not step.row.error:
                    guessed += 1
                    yield _TYPICAL

        forecast = self._runner.estimate(cases()).forecast()
        return (
            f"{forecast} {guessed:,} rows have no reply yet, so their size is a guess."
            if guessed
            else forecast
        )

    def sign_in(self) -> None:
        """Raise now if the judge would turn us away, or fail to load, later. It costs one tiny call."""
        if self._runner:
            self._runner.sign_in()

    def _steps(self, rows: Iterable[Row]) -> Iterator[Result | Question]:
        with Conversations() as conversations:
            for row in rows:
                try:
                    step = self._rules.apply(conversations.turn(row))
                except FactboundError:
                    raise
                except Exception as error:
                    step = self._rules.failed(row, error)
                yield step


def _bar(judge: AnyJudge, min_score: float | None, plain_threshold: bool) -> Bar:
    if min_score is None:
        min_score = judge.scale.default_min_score
    if not judge.scale.holds(min_score):
        raise ConfigError(
            f"--min-score {min_score} is not on the {judge.identity.name} judge's scale of {judge.scale}. "
            f"Its default is {judge.scale.default_min_score:g}."
        )
    return Bar(float(min_score), plain_threshold)


def _judge_setup(judge: Identity, bar: Bar, template: Template | None) -> dict[str, Any]:
    return {
        "judge": judge.name,
        "model": judge.model,
        "version": judge.version,
        "options": dict(judge.options),
        "min_score": bar.min_score,
        "plain_threshold": bar.plain_threshold,
        "context_template": template and _fingerprint(template),
    }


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
