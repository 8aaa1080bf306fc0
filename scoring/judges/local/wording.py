"""Tells the words that add a fact to a record from those that only dress it up."""

import re
import tomllib
from collections.abc import Set
from importlib.resources import files

from factbound.scoring.claims.words import content, stems, tokens

_DATA = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def _stems(words: str) -> frozenset[str]:
    return frozenset(content(words))


FRAMING = _stems(_DATA["framing"]) | _stems(_DATA["colour"])
IMPRESSIONS = _stems(_DATA["impressions"])
SUMMARY = _stems(_DATA["summary"]) | IMPRESSIONS
AMENITIES = stems("amenities") | {"free"}
STATES = _stems(_DATA["states"])
USUAL = _stems(_DATA["usual"])
KINDS = _stems(_DATA["kinds"])
MEASURES = _stems(_DATA["measures"])
_NUMBERS = _stems(_DATA["numbers"])
_NEGATIONS = frozenset(_DATA["negations"].split())
_TOPICS = [
    {part: _stems(topic.get(part, "")) for part in ("when", "unless", "then", "beside_a_number")}
    for topic in _DATA["topics"]
]
_OFFERS = re.compile(
    r"\b(?:has|have|includ(?:es?|ing)|(?:offer|provide|accept|serve|feature)s?|comes with)\b"
)
_COLOUR = re.compile(rf",?\s(?:{'|'.join(_DATA['colour'].split())})(?![\w-])")
_PARAPHRASES = {usual: re.compile(rf"\b(?:{others})\b") for usual, others in _DATA["paraphrases"].items()}


def plainly(text: str) -> str:
    """The text without opinion or emphasis, and in the words that a record would use."""
    return _COLOUR.sub("", in_usual_words(text))


def in_usual_words(text: str) -> str:
    for usual, others in _PARAPHRASES.items():
        text = others.sub(usual, text)
    return text


def accounted_for(held: Set[str], *, beside_a_number: bool) -> frozenset[str]:
    """`held`, and the words that go with them: a record with a phone number accounts for "reach"."""
    topics = [topic for topic in _TOPICS if topic["when"] & held and not topic["unless"] & held]
    parts = ("then", "beside_a_number") if beside_a_number else ("then",)
    return frozenset(held).union(*(topic[part] for topic in topics for part in parts))


def offers_something(text: str) -> bool:
    return _OFFERS.search(text) is not None


def is_number(word: str) -> bool:
    return word[0].isdigit() or word in _NUMBERS


def opposes(statement: str, evidence: str) -> bool:
    return is_negated(statement) != is_negated(evidence)


def is_negated(text: str) -> bool:
    return "n't" in text or not _NEGATIONS.isdisjoint(tokens(text))
