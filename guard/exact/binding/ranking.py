"""How likely a claim is to be about each of some facts, or about none of them.

The weights of the clues are fitted on right replies, where the field that is meant holds the value.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.clues import Clues, Surroundings
from factbound.guard.exact.binding.subjects import Subject
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact, Record
from factbound.guard.exact.facts.table import Table

_TIE = 0.3
_ONE_A_RECORD = ("address", "phone", "link", "hours")
_FEW = 10
_HOPELESS = 4.5
_FAR_OFF = 2.5
"""Even a wrong value is usually of its field's size. Right replies cannot teach that."""


@cache
def weights_for(group: str) -> dict[str, float]:
    """A clue has a weight of its own, and one for the type of the claim."""
    tables = lexicon.load("clues")
    shared, own = tables["any"], tables.get(group, {})
    return {name: shared.get(name, 0) + own.get(name, 0) for name in (*shared, *own)}


class Ranking:
    def __init__(self, claim: Claim, table: Table, subjects: list[Subject]) -> None:
        self._claim, self._table, self._subjects = claim, table, subjects
        self._value, self._weights = claim.value, weights_for(claim.value.sort)
        self._keys: dict[object, float] = {}
        self._records: dict[object, float] = {}
        self._scores: dict[Fact, float] = {}

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self._claim, self._table, self._subjects)

    @cached_property
    def _pointers(self) -> list[dict[str, float]]:
        """For each word around the claim, the words of keys that it points to."""
        words = lexicon.load("clues")["words"]
        return [words[cue] for cue in sorted(self.surroundings.cues & words.keys())]

    def _pointed(self, words: Iterable[str]) -> float:
        return sum([pointer[word] for word in words for pointer in self._pointers if word in pointer])

    def _of_words(self, fact: Fact) -> float:
        """The points of its key, or of the words around it in a text."""
        shape = fact.shape
        if (points := self._keys.get(shape)) is None:
            if fact.is_prose:
                points = self._sum(self.surroundings.of_text(fact))
            else:
                points = self._sum(self.surroundings.of_key(fact)) + self._pointed(fact.key.own_words)
            self._keys[shape] = points
        return points

    def of_record(self, record: Record) -> float:
        if (points := self._records.get(record)) is None:
            points = self._records[record] = self._sum(self.surroundings.of_record(record))
        return points

    def points(self, fact: Fact) -> tuple[float, float]:
        return self._of_words(fact), self.of_record(fact.record)

    def score(self, fact: Fact) -> float:
        if (score := self._scores.get(fact)) is None:
            own = self._sum(self.surroundings.of_fact(fact)) - _FAR_OFF * self._value.is_far_from(fact.value)
            score = self._scores[fact] = self._of_words(fact) + self.of_record(fact.record) + own
        return score

    def shortlist(self, facts: Sequence[Fact]) -> Sequence[Fact]:
        """Of many facts, those whose words give them any chance."""
        if len(facts) <= _FEW:
            return facts
        said = self.surroundings.said
        facts = [fact for fact in facts if not (fact.is_prose and said.isdisjoint(fact.labels))]
        points = list(map(self._of_words, facts))
        least = max(points, default=0) - _HOPELESS
        return [fact for fact, own in zip(facts, points, strict=True) if own > least]

    def shares(self, facts: Sequence[Fact], wanted: Sequence[Fact] = ()) -> dict[Fact, float]:
        """What they leave of 1 is the share of no field. Only the `wanted` are sure to be among them."""
        if len(facts) == 1 and (self._value.names_its_field or self._value.family in _ONE_A_RECORD):
            return {facts[0]: 1.0}
        scores = {fact: self.score(fact) for fact in (*self.shortlist(facts), *wanted)}
        none = self._sum(self.surroundings.of_no_field(len(facts))) + self._pointed(["none"])
        if scores and self._value.names_its_field:
            none = -math.inf
        top = max([none, *scores.values()])
        odds = {fact: math.exp(score - top) for fact, score in scores.items()}
        total = sum(odds.values()) + math.exp(none - top)
        return {fact: part / total for fact, part in odds.items()}

    def best(self, facts: Sequence[Fact]) -> list[Fact]:
        """The best fit first, then any that fit about as well."""
        if len(facts) == 1:
            return list(facts)
        scores = {fact: self.score(fact) for fact in reversed(facts)}
        top = max(scores.values())
        return sorted((fact for fact in scores if scores[fact] > top - _TIE), key=lambda fact: -scores[fact])

    def _sum(self, clues: Clues) -> float:
        weights, total = self._weights, 0.0
        for name, amount in clues:
            if amount and name in weights:
                total += weights[name] * amount
        return total
