"""Chooses the few sentences of a text that bear on a statement."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from factbound.scoring.claims.spans import sentences
from factbound.scoring.claims.words import content, plain_text

_LONGEST_SENTENCE = 60


@dataclass(frozen=True, slots=True)
class Line:
    """One sentence of a source."""

    text: str
    words: frozenset[str]
    length: int

    @classmethod
    def of(cls, text: str) -> "Line":
        return cls(text, frozenset(content(text)), len(text.split()))


@lru_cache(maxsize=256)
def lines_of(text: str) -> tuple[Line, ...]:
    """A table's row stays whole. The same system prompt and passages recur in row after row."""
    rows = (part for block in text.split("\n|") for part in _sentences(block))
    return tuple(Line.of(window) for sentence in rows for window in _windows(plain_text(sentence)) if window)


def choose(words: Set[str], lines: Sequence[Line], room: int) -> list[Line]:
    """The lines that cover most of `words`, best first, in `room` words. Rare words count for more."""
    counts = Counter(word for line in lines for word in line.words & words)
    weights = {word: math.log(1 + len(lines) / count) for word, count in counts.items()}
    candidates = [line for line in lines if line.words & words]
    chosen: list[Line] = []
    while candidates := [line for line in candidates if line.length <= room or not chosen]:
        best = max(candidates, key=lambda line: math.fsum(weights[word] for word in line.words & words))
        chosen.append(best)
        candidates = [line for line in candidates if line.text != best.text]
        room -= best.length
        for word in best.words & words:
            weights[word] /= 4
    return chosen


def _sentences(block: str) -> list[str]:
    return [sentence.text for sentence in sentences(block.replace("|", ","))]


def _windows(sentence: str) -> Iterator[str]:
    """A run-on sentence in overlapping pieces, so that none of it is out of reach."""
    words = sentence.split()
    step = _LONGEST_SENTENCE * 2 // 3
    for start in range(0, max(1, len(words) - _LONGEST_SENTENCE + step), step):
        yield " ".join(words[start : start + _LONGEST_SENTENCE])
