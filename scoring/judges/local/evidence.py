"""Chooses the few sentences of a context that bear on one claim."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from factbound.scoring.claims import sentences
from factbound.scoring.claims.words import clean, content
from factbound.scoring.context import build_retrieval_context
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local.wording import in_usual_words

_LONGEST_SENTENCE = 60
_LONGEST_FIELD = 30


@dataclass(frozen=True, slots=True)
class Line:
    """One sentence of the context."""

    position: int
    text: str
    words: frozenset[str]
    length: int
    prose: bool
    """It is from a passage or a long text field, which a reply may put in its own words."""


def lines_of(case: Case, names: Sequence[str]) -> list[Line]:
    """`names` are those of the case's records. A template's sentences are known by them."""
    restated = {*build_retrieval_context(case.facts), *build_retrieval_context(case.others)}
    lines: list[Line] = []
    for item in case.context:
        is_field = item in restated or any(name in item for name in names)
        prose = not is_field or len(item.split()) > _LONGEST_FIELD
        texts = [text for sentence in sentences(item) for text in _windows(clean(sentence.text))]
        for text in texts if prose else [in_usual_words(clean(item))]:
            lines.append(Line(len(lines), text, frozenset(content(text)), len(text.split()), prose))
    return lines


def choose(words: Iterable[str], lines: Sequence[Line], room: int = 90) -> list[Line]:
    """The lines that cover most of `words`, best first, in `room` words. Rare words count for more."""
    wanted = set(words)
    counts = Counter(word for line in lines for word in line.words & wanted)
    weights = {word: math.log(1 + len(lines) / count) for word, count in counts.items()}
    candidates = [line for line in lines if line.words & wanted]
    chosen: list[Line] = []
    while candidates := [line for line in candidates if line.length <= room and line not in chosen]:
        best = max(candidates, key=lambda line: math.fsum(weights[word] for word in line.words & wanted))
        chosen.append(best)
        room -= best.length
        for word in best.words & wanted:
            weights[word] /= 4
    return chosen


def cover(words: Iterable[str], lines: Sequence[Line]) -> list[Line]:
    """As few lines as hold every one of `words` that any line holds. A field is preferred to prose."""
    missing = set(words)
    needed: list[Line] = []
    for group in ([line for line in lines if not line.prose], lines):
        while group and (best := max(group, key=lambda line: len(line.words & missing))).words & missing:
            needed.append(best)
            missing -= best.words
    return needed


def premise(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in sorted(lines, key=lambda line: line.position))


def _windows(sentence: str) -> Iterator[str]:
    """A run-on sentence or a table in overlapping pieces, so that none of it is out of reach."""
    words = sentence.split()
    step = _LONGEST_SENTENCE * 2 // 3
    for start in range(0, max(1, len(words) - _LONGEST_SENTENCE + step), step):
        yield " ".join(words[start : start + _LONGEST_SENTENCE])
