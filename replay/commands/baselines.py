"""What `--baseline` names, as results that were scored in the same way as this run's."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from factbound.guard.errors import InputError
from factbound.guard.rows import Row
from factbound.replay.commands.progress import counted
from factbound.replay.sources import Selection, read_rows
from factbound.scoring.deciding.rescoring import rows_behind
from factbound.scoring.gate.baseline import Baseline, setup_differences
from factbound.scoring.gate.recorded import recorded_rows
from factbound.scoring.results import holds_results, read_results
from factbound.scoring.running import Scorer

SAMPLED_CONVERSATIONS = 1000


@dataclass(frozen=True)
class Unscored:
    """A baseline's rows, checked from end to end and waiting for this run's scorer."""

    name: str
    rows: Callable[[], Iterable[Row]]
    size: int
    why: str
    differences: Sequence[str] = ()
    left_out: int = 0

    def scored(self, scorer: Scorer) -> Baseline:
        with closing(counted(scorer.score(self.rows()), "Baseline: scored", self.size)) as results:
            baseline = Baseline.of(results, self.name)
        note = f"{self.why} It took {self.size:,} of its {self.size + self.left_out:,} rows."
        return replace(
            baseline,
            note=note if self.left_out else self.why,
            rescored=self.differences,
            left_out=self.left_out,
        )


def stored(name: str, rows: Iterable[Row], scorer: Scorer, columns: Mapping[str, str]) -> Baseline | Unscored:
    """Nothing is scored yet. `rows` are this run's, and may be read more than once."""
    if not name:
        raise InputError("--baseline is empty, as an unset variable is. Name a file, or leave it out.")
    if not holds_results(name):
        # The reader of rows takes more shapes, and says best what is wrong.
        return _traffic(name, rows, scorer, columns)
    setups = (result.setup for result in read_results(name) if result.setup != scorer.setup)
    if (setup := next(setups, None)) is None:
        return Baseline.of(read_results(name), name)
    differences = list(setup_differences(setup, scorer.setup))
    why = f"The baseline was scored again with this run's options ({'; '.join(differences)})."
    size = sum(1 for _ in read_results(name))
    return _partners(Unscored(name, lambda: rows_behind(read_results(name)), size, why, differences), rows)


def recorded(rows: Iterable[Row]) -> Unscored:
    if not (size := sum(1 for _ in recorded_rows(rows))):
        raise InputError(
            "--baseline recorded needs replays of requests that production answered, and no row is one. "
            "Give traces to `replay run`, or to `replay send --baseline recorded`."
        )
    why = "The baseline is what production answered to the same requests, scored with this run's options."
    return Unscored("of recorded replies", lambda: recorded_rows(rows), size, why)


def _traffic(name: str, rows: Iterable[Row], scorer: Scorer, columns: Mapping[str, str]) -> Unscored:
    read = partial(read_rows, [name], columns=columns, need_columns=False)
    every = read()
    if all(row.response is None or row.origin == "golden" for row in every):
        raise InputError(
            f"the baseline {name} holds no reply of an app. Name results, traces or transcripts."
        )
    why = "The baseline's replies were scored with this run's options."
    unscored = _partners(Unscored(name, lambda: every, len(every), why), rows)
    if unscored.left_out or scorer.judge is None or len(every) <= SAMPLED_CONVERSATIONS:
        return unscored
    # A month of traffic would cost far more to judge than the release that it is compared with.
    sample = read(Selection(sample=max(SAMPLED_CONVERSATIONS, sum(1 for _ in rows))))
    return replace(unscored, rows=lambda: sample, size=len(sample), left_out=len(every) - len(sample))


def _partners(baseline: Unscored, rows: Iterable[Row]) -> Unscored:
    """When every row has a partner, no other conversation is compared, so none is paid for."""
    wanted = {row.id: hash(row.query) for row in rows}
    partners = {row.id: row.conversation for row in baseline.rows() if wanted.get(row.id) == hash(row.query)}
    if len(partners) < len(wanted):
        return baseline
    conversations = set(partners.values()) - {None}

    def needed() -> Iterator[Row]:
        return (row for row in baseline.rows() if row.id in partners or row.conversation in conversations)

    size = sum(1 for _ in needed())
    return replace(baseline, rows=needed, size=size, left_out=baseline.size - size)
