"""Inquiries about a reply that rests on retrieved text."""

from factbound.scoring.claims.filter import Topic
from factbound.scoring.claims.words import content
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local.evidence import Line, choose, premise
from factbound.scoring.judges.local.inquiry import Inquiry
from factbound.scoring.judges.local.model import Pair
from factbound.scoring.judges.local.statements import Statement
from factbound.scoring.judges.local.wording import FRAMING, opposes

# In log odds. The model often doubts a fair paraphrase, and more so the longer it is; but a fair paraphrase
# seldom brings in new words, changes a number or drops a "not".
_BENEFIT_LEAST, _BENEFIT_PER_WORD, _BENEFIT_MOST = 2.0, 1.0, 9.0
_COST_OF_NEW_WORD = 1.75
_COST_OF_WARNING_SIGN = 3.0
_CLOSE_COPY = 0.6
_SECOND_LOOK_WORDS = 240


class Passages:
    def __init__(self, case: Case, topic: Topic, lines: list[Line]) -> None:
        self._case = case
        self._topic = topic
        self._lines = lines
        self._known = topic.words.union(content(case.query or ""), FRAMING)

    def inquire(self, statement: Statement) -> Inquiry:
        words = set(content(statement.text))
        new_words = words - self._known
        chosen = choose(words, self._lines) or self._lines[:1]
        evidence = premise(chosen[:1])
        if (
            not words
            or (not new_words and _is_heading(statement))
            or statement.text.rstrip(".") == evidence.rstrip(".")
        ):
            return Inquiry(statement, evidence)

        is_copy = any(len(words & line.words) >= _CLOSE_COPY * len(words) for line in chosen[:1])
        opposed = is_copy and opposes(statement.text, evidence)
        warnings = opposed + self._has_stray_value(statement, words)
        benefit = min(_BENEFIT_LEAST + _BENEFIT_PER_WORD * len(words), _BENEFIT_MOST)
        benefit -= _COST_OF_NEW_WORD * len(new_words) + _COST_OF_WARNING_SIGN * warnings
        loose = words.isdisjoint(self._topic.words)
        wider = choose(words, self._lines, _SECOND_LOOK_WORDS) or chosen
        narrow, wide = (Pair(premise(lines), statement.text) for lines in (chosen, wider))
        return Inquiry(statement, evidence, narrow, benefit, opposed, loose=loose, wider=wide)

    def _has_stray_value(self, statement: Statement, words: set[str]) -> bool:
        """The exact check found a value nowhere, or a number is missing from the sentence that fits best."""
        span = statement.span
        if any(finding.start < span.end and span.start < finding.end for finding in self._case.findings):
            return True
        numbers = {word for word in words if word[0].isdigit()}
        best = choose(words - numbers, self._lines)[:1] if numbers and not self._topic.has_records else []
        return any(not numbers <= line.words for line in best)


def _is_heading(statement: Statement) -> bool:
    words = content(statement.text)
    return statement.span.text.rstrip("*_").endswith(":") and not any(
        word[0].isdigit() for word in words[:-1]
    )
