"""Inquiries about a reply that sums up a record which holds customers' reviews.

"Reviews are mixed" follows from no one sentence, and an NLI model rejects nearly all such statements, true or
not. So impressions and anecdotes are not judged, and the rest is doubted for the concrete things it adds.
"""

import re
from dataclasses import replace

from factbound.scoring.claims.filter import Role
from factbound.scoring.claims.words import content
from factbound.scoring.judges.local import wording
from factbound.scoring.judges.local.evidence import Line, choose, cover, premise
from factbound.scoring.judges.local.inquiry import Inquiry
from factbound.scoring.judges.local.model import Pair
from factbound.scoring.judges.local.statements import Statement
from factbound.scoring.judges.local.values import without_values

_REVIEW_FIELD = re.compile(r"The [^:]{0,40}\b(?:review|comment|feedback|testimonial)")
_ANECDOTE = re.compile(r"\b(?:was|were|had)\b|^(?:They|He|She)\s(?:also\s)?\w+ed\b")
_NAME = re.compile(r"\b(?:in|on|at),?\s[A-Z][\w\s]*(?:,\s[A-Z]\w+)?")

# In log odds, as for passages.
_BENEFIT_LEAST, _BENEFIT_PER_WORD, _BENEFIT_MOST = 5.0, 2.0, 14.0
_COST_OF_NEW_WORD, _COST_OF_NEW_OFFER = 1.5, 4.0
_BENEFIT_WHEN_SUSPECT = 5.0


def holds_reviews(lines: list[Line]) -> bool:
    return any(line.prose and _REVIEW_FIELD.match(line.text) for line in lines)


def inquire(statement: Statement, lines: list[Line], known: frozenset[str]) -> Inquiry:
    said = content(_NAME.sub("", wording.plainly(without_values(statement.text))))
    words = {word for word in said if not wording.is_number(word)} - wording.FRAMING
    words -= set(content(statement.subject or ""))
    new_words = words - known - wording.SUMMARY - wording.KINDS
    is_impression = not wording.IMPRESSIONS.isdisjoint(content(statement.sentence))
    if (is_impression or _ANECDOTE.search(statement.sentence)) and not new_words & wording.AMENITIES:
        return Inquiry(replace(statement, role=Role.NONE))

    needed = cover(words - wording.SUMMARY, lines)
    one_field = len(needed) == 1 and not needed[0].prose
    opposed = one_field and wording.opposes(statement.text, needed[0].text)
    chosen = choose(words, lines) or lines[:1]
    evidence = premise(needed[:2] or chosen[:1])
    if not new_words and not opposed:
        return Inquiry(statement, evidence)

    benefit = min(_BENEFIT_LEAST + _BENEFIT_PER_WORD * len(words), _BENEFIT_MOST)
    cost = _COST_OF_NEW_OFFER if wording.offers_something(statement.text) else _COST_OF_NEW_WORD
    benefit -= cost * len(new_words)
    if opposed or new_words & wording.AMENITIES:
        benefit = min(benefit, _BENEFIT_WHEN_SUSPECT)
    return Inquiry(statement, evidence, Pair(premise(chosen), statement.text), benefit, opposed)
