"""What is said in everyday words: a yes or no, a category or a state, and a deed."""

from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.words import Phrases, Words, concept_set, words_of
from factbound.guard.exact.values.base import Value

_LISTS = lexicon.load("terms")
STATE = "state"
_LOOKUPS, _LOOKED_AT, _ACTING = (
    concept_set(lexicon.load("cues")[name]) for name in ("lookups", "looked_at", "acting")
)


@dataclass(frozen=True, slots=True)
class Flag(Value):
    """Whether a record has a quality. A source that holds null says neither."""

    family = "attribute"
    is_quality = names_its_field = True

    quality: Words
    truth: bool | None
    answer: int = 0
    """How many characters after its name say yes or no, as in "Autopay is off"."""

    def rivals(self, held: "Flag") -> bool:
        return self.quality == held.quality

    def agrees(self, held: "Flag") -> bool:
        return self.truth == held.truth and self.quality == held.quality


@dataclass(frozen=True, slots=True)
class Term(Value):
    """A member of a family of terms that rule each other out, such as cabins or an order's states."""

    family = "category"
    is_quality = True

    group: str
    meanings: frozenset[str]
    """A term may fit several things: a clinic can be a walk-in centre or a family practice."""
    excludes: frozenset[str] = frozenset()
    """Of a held state, those that a reply surely may not claim."""
    implies: frozenset[str] = frozenset()
    """Of a held state, those that have come before it."""
    needs_label: bool = False
    """It has everyday uses too, so it counts only beside a word of its field: "a fixed rate"."""

    def rivals(self, held: "Term") -> bool:
        if self.group == STATE:
            return held.group == STATE and self.meanings.isdisjoint(held.implies)
        return self.group == held.group

    def resembles(self, held: "Term") -> bool:
        return not self.meanings.isdisjoint(held.excludes)

    def agrees(self, held: "Term") -> bool:
        return self.group == held.group and not self.meanings.isdisjoint(held.meanings | held.implies)


@dataclass(frozen=True, slots=True)
class Deed(Value):
    """Something that a reply says was done, or that a tool was asked to do."""

    family = "action"
    is_quality = True

    verbs: frozenset[str]
    """As concepts. Empty for a plain "Done!", and for a tool with no name."""
    succeeded: bool = True

    @property
    def is_lookup(self) -> bool:
        """`quote_price` only looks, and `send_quote` acts."""
        verbs = self.verbs
        return not _LOOKUPS.isdisjoint(verbs) or (
            not _LOOKED_AT.isdisjoint(verbs) and _ACTING.isdisjoint(verbs)
        )

    def rivals(self, held: "Deed") -> bool:
        return not held.succeeded

    def agrees(self, held: "Deed") -> bool:
        return held.succeeded and not self.verbs.isdisjoint(held.verbs)


def _terms() -> Phrases[Term]:
    meanings: dict[tuple[Words, str, bool], set[str]] = {}
    for group, lines in _LISTS["groups"].items():
        for line in lines:
            for entry in lexicon.entries(line):
                meanings.setdefault((words_of(entry), group, entry[0] == "~"), set()).add(line)
    terms = [
        (words, Term(group, frozenset(lines), needs_label=weak))
        for (words, group, weak), lines in meanings.items()
    ]
    same = {entry: line for line in _LISTS["same_states"] for entry in lexicon.entries(line)}
    excluded = {
        state: frozenset(same.get(other, other) for other in lexicon.entries(others))
        for states, others in _LISTS["states"].items()
        for state in lexicon.entries(states)
    }
    implied = {state: lexicon.word_set(others) for state, others in _LISTS["implied_states"].items()}
    implied = {
        state: frozenset(same.get(other, other) for other in others) for state, others in implied.items()
    }
    for state in {
        *lexicon.entries(_LISTS["other_states"]),
        *excluded,
        *same,
        *(entry for others in _LISTS["states"].values() for entry in lexicon.entries(others)),
    }:
        term = Term(
            STATE,
            frozenset([same.get(state, state)]),
            excluded.get(state, frozenset()),
            implied.get(state, frozenset()),
        )
        terms.append((words_of(state), term))
    return Phrases(terms)


TERMS = _terms()
