"""Works out what to ask the model about one statement, and how much to make of its answer."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from factbound.scoring.claims.filter import Role, Topic, asserted, is_tied
from factbound.scoring.claims.words import content, stem, stems, tokens
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local.evidence import Line, choose, lines_of, premise
from factbound.scoring.judges.local.model import Pair
from factbound.scoring.judges.local.statements import Statement, statements
from factbound.scoring.judges.local.values import without_values

_DATA = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_FRAMING = frozenset(content(_DATA["framing"]))
_NUMBERS = frozenset(content(_DATA["numbers"]))
_NEGATIONS = frozenset(_DATA["negations"].split())
_TOPICS = [
    (frozenset(content(topic["when"])), frozenset(content(topic["then"]))) for topic in _DATA["topics"]
]
_AMENITIES = stems("amenities") | {"free"}
_HEALTH = stems("health")
_ATTRIBUTED = re.compile(
    r"(?:\b(?:their|its|with\san?)|,\san?)\s((?:(?!(?:at|to|for|or|and|on|in)\b)[\w-]+\s?){1,4})",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Inquiry:
    statement: Statement
    evidence: str | None = None
    pair: Pair | None = None
    """None when the model is not needed."""
    prose: bool = False
    words: frozenset[str] = frozenset()
    new_words: frozenset[str] = frozenset()
    """Those of `words` that the context nowhere holds."""
    opposed: bool = False
    """One of the statement and its best evidence is negated, and the other is not."""
    flagged: bool = False
    """The exact check has a finding in it."""
    tied: bool = True


def inquiries(case: Case) -> list[Inquiry]:
    topic = Topic.of(case.context, case.facts, case.others)
    lines = lines_of(case.context, records=topic.has_records)
    asked = frozenset(content(case.query or ""))
    found = []
    for statement in statements(case.response, topic):
        if statement.role is Role.NONE:
            found.append(Inquiry(statement))
        elif topic.has_records:
            found.append(_of_record(statement, _about(statement.subject, lines, topic), topic, asked))
        else:
            found.append(_of_passages(statement, lines, topic, asked, case))
    return found


def _of_passages(
    statement: Statement, lines: list[Line], topic: Topic, asked: frozenset[str], case: Case
) -> Inquiry:
    words = frozenset(content(statement.text))
    chosen = choose(words, lines) or lines[:1]
    span = statement.span
    return Inquiry(
        statement,
        premise(chosen[:1]),
        Pair(premise(chosen), statement.text),
        prose=True,
        words=words,
        new_words=words - topic.words - asked,
        opposed=_negated(statement.text) != _negated(chosen[0].text),
        flagged=any(finding.start < span.end and span.start < finding.end for finding in case.findings),
        tied=is_tied(statement.text, topic) or len(words & topic.words) > 1,
    )


def _of_record(statement: Statement, lines: list[Line], topic: Topic, asked: frozenset[str]) -> Inquiry:
    name = frozenset(content(" ".join(topic.names)))
    text = without_values(statement.text)
    has_number = any(word[0].isdigit() or word in _NUMBERS for word in set(content(text)) - name)
    known = _known(lines) | (asked & _HEALTH)
    if statement.role is Role.MENTION:
        text = _implied(text, statement.subject, known | name | _FRAMING)
    own_name = frozenset(content(statement.subject or ""))
    words = (
        frozenset(w for w in content(text) if not w[0].isdigit())
        - _FRAMING
        - _NUMBERS
        - (name - known)
        - own_name
    )
    new_words = words - known
    matched = choose(words, lines)
    evidence = premise((matched or choose(set(content(statement.text)) - own_name, lines) or lines)[:1])
    opposed = bool(matched) and _negated(text) != _negated(matched[0].text)
    if not words or (has_number and not new_words and not opposed):
        return Inquiry(statement, evidence)
    prose = any(line.prose for line in lines) and not (words & _AMENITIES and new_words & _AMENITIES)
    chosen = (
        matched
        if len(lines) > 14 and matched
        else [line for line in lines if not line.prose][:14] or lines[:1]
    )
    tied = (
        statement.role is Role.MENTION or is_tied(statement.text, topic) or len(new_words) * 2 <= len(words)
    )
    return Inquiry(
        statement, evidence, Pair(premise(chosen), text), prose, words, new_words, opposed, tied=tied
    )


def _about(subject: str | None, lines: list[Line], topic: Topic) -> list[Line]:
    """Leave out what is said of other records, so that their amenities cannot vouch for this one."""

    def owner(line: Line) -> str | None:
        return max((name for name in topic.names if name in line.text), key=len, default=subject)

    return [line for line in lines if owner(line) == subject] or lines


def _known(lines: list[Line]) -> frozenset[str]:
    held = frozenset().union(*(line.words for line in lines))
    return held.union(*(then for when, then in _TOPICS if when & held))


def _implied(advice: str, subject: str | None, known: frozenset[str]) -> str:
    """What advice takes for granted: "Use their free shuttle" says that they have a free shuttle."""
    text = asserted(advice)
    phrases = [
        match[1].strip() for match in _ATTRIBUTED.finditer(text) if set(content(match[1])) - known - _HEALTH
    ]
    phrases = phrases or [
        word for word in tokens(text.replace("eel free", "")) if stem(word) in _AMENITIES - known
    ]
    return f"{subject or 'It'} has {' '.join(phrases)}." if phrases else ""


def _negated(text: str) -> bool:
    return "n't" in text or not _NEGATIONS.isdisjoint(tokens(text))
