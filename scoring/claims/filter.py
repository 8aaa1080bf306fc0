"""The one filter, shared by all judges, that says which parts of a reply claim something.

A clause is a claim unless there is a positive sign that it is something else. Any tie to the facts, such as a
name, an address or an amenity, outweighs that sign: "Try their free parking" is advice and a claim.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from factbound.guard.exact.text.document import Document
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.codes import Placeholder
from factbound.guard.exact.values.contacts import Phone
from factbound.guard.exact.values.scanning import scan
from factbound.scoring.claims import signs
from factbound.scoring.claims.declining import DECLINES
from factbound.scoring.claims.spans import cuts_in, sentences
from factbound.scoring.claims.words import concepts, content, plain_text
from factbound.scoring.context.restating import subject_names

_COURTESIES = concepts("courtesies")
_SMALL_TALK = concepts("feelings") | concepts("health")
_AMENITIES = concepts("amenities")
_DEALINGS = concepts("dealings")
_HELPERS = concepts("helpers")
_EVERYDAY = _HELPERS | concepts("imperatives") | concepts("places") | _COURTESIES
_IN_ANY_ADVICE = ("number", "count", "duration", "temperature", "mass", "volume")
"""The kinds of value in "ice it for 15 minutes", which tie it to no record."""


class Role(Enum):
    STATEMENT = auto()
    """It asserts something."""
    MENTION = auto()
    """Advice, a question or a courtesy that brings in the facts: "Go to the ER at Elm Clinic"."""
    NONE = auto()


Part = tuple[str, Role]


@dataclass(frozen=True, slots=True)
class Topic:
    """What the facts of one row are about."""

    names: tuple[str, ...]
    words: frozenset[str]
    has_records: bool

    @classmethod
    def of(cls, context: str | Iterable[str] | None, facts: Any, others: Any) -> "Topic":
        text = context if isinstance(context, str) else " ".join(context or ())
        names = (*subject_names(facts), *subject_names(others))
        return cls(names, frozenset(content(text)), facts is not None)


def makes_claims(
    response: str, *, context: str | Iterable[str] | None = None, facts: Any = None, others: Any = None
) -> bool:
    """Whether any part of a reply needs the support of the facts. `context` is what a judge reads."""
    topic = Topic.of(context, facts, others)
    found = (role for _, role in read(response, topic))
    return bool(signs.YES_OR_NO.match(response)) or any(role is not Role.NONE for role in found)


def is_claim(
    sentence: str, *, context: str | Iterable[str] | None = None, facts: Any = None, others: Any = None
) -> bool:
    """The same question for one sentence, or for one claim that a judge extracted."""
    return makes_claims(sentence, context=context, facts=facts, others=others)


def read(response: str, topic: Topic) -> Iterator[Part]:
    """Each clause, with what it does."""
    found = sentences(response)
    for sentence in found:
        text = plain_text(sentence.text)
        is_marked = response[: sentence.start].endswith("# ") or signs.HEADING.match(sentence.text)
        # The last line heads nothing, so a lone "**Paris**" is an answer.
        is_heading = is_marked and sentence is not found[-1] and not signs.HAS_VERB.search(text)
        if is_heading and not brings_in_facts(core(text).lower(), topic):
            yield text, Role.NONE
        else:
            yield from _parts(text, topic)


def _clauses(sentence: str) -> list[str]:
    """The check's clauses, joined wherever one only continues another."""
    starts = [0]
    for cut in cuts_in(Document(sentence), 0, len(sentence)):
        so_far = sentence[starts[-1] : cut].lstrip()
        if signs.STANDS_APART.match(sentence, cut) or (so_far.endswith(",") and signs.LEADS_UP.match(so_far)):
            starts.append(cut)
    pieces = (sentence[start:end] for start, end in pairwise([*starts, len(sentence)]))
    clauses = (clause.strip(" ;-") for piece in pieces for clause in signs.COLON.split(piece))
    return [clause for clause in clauses if any(map(str.isalnum, clause))]


def _parts(sentence: str, topic: Topic) -> list[Part]:
    clauses = _clauses(sentence)
    asks = sentence.rstrip("\"')").endswith("?")
    parts: list[Part] = []
    for clause in clauses:
        text = core(clause).rstrip(",")
        if any(isinstance(value, Placeholder) for value in _values(clause)):
            role = Role.STATEMENT
        elif admission := _admission(text):
            said_first = text[: admission.start()].rpartition(" and ")[0]
            role = Role.STATEMENT if signs.HAS_VERB.search(said_first) else Role.NONE
        elif parts and (inherited := _inherited(clause, parts[-1], topic)):
            role = inherited
        else:
            role = _role(text, topic, asks=asks and clause is clauses[-1])
        parts.append((clause, role))
    return parts


def _admission(clause: str) -> re.Match[str] | None:
    cue = DECLINES.search(clause)
    return cue if cue and not cue["off_topic"] else signs.OUT_OF_ORDER.match(clause)


def core(clause: str) -> str:
    """The clause without its opening "Unfortunately," or "and"."""
    return signs.OPENERS.sub("", clause)


def asserted(advice: str) -> str:
    """Advice without what it tells the user to ask about, to bring or to expect."""
    return signs.USERS_OWN.sub("", signs.ASKED_ABOUT.sub("", advice))


def is_tied(statement: str, topic: Topic) -> bool:
    """Whether a statement plainly speaks of the facts."""
    text = signs.USERS_OWN.sub("", statement)
    deals = not _DEALINGS.isdisjoint(content(text))
    return deals or opens_with_the_subject(statement, topic) or brings_in_facts(text, topic)


def _inherited(clause: str, previous: Part, topic: Topic) -> Role | None:
    """The role of a clause that only adds to the one before it: "..., as that can push it deeper"."""
    text, before = core(clause), previous[1]
    if signs.QUESTION.match(text):
        return None
    shares_subject = signs.SHARED_SUBJECT.match(text)
    if before is Role.STATEMENT and (shares_subject or _continues_a_plural(clause, previous[0])):
        return Role.STATEMENT
    if before is not Role.NONE and signs.RELATIVE.match(text):
        return Role.STATEMENT
    if before is Role.NONE and signs.REFERRAL.match(clause) and _gives_a_help_line(previous[0]):
        return None if is_tied(signs.REFERRAL.sub("", clause), topic) else Role.NONE
    if before is not Role.STATEMENT and signs.PURPOSE.match(clause):
        return None if _AMENITIES.intersection(content(asserted(clause))) else Role.NONE
    explains = before is Role.NONE and (shares_subject or signs.EXPLANATION.match(clause))
    if explains or signs.SPARED.match(clause):
        tied = (
            signs.REQUIREMENT.search(text) or is_tied(text, topic) or _is_on_topic(set(content(text)), topic)
        )
        return None if tied else Role.NONE
    return None


def _continues_a_plural(clause: str, previous: str) -> bool:
    is_bare_verb = clause.startswith("and ") and signs.IMPERATIVE.match(core(clause))
    return bool(is_bare_verb and signs.PLURAL_SUBJECT.match(core(previous)))


def _role(text: str, topic: Topic, *, asks: bool) -> Role:
    words = set(content(text))
    asks = asks and not signs.SUBJECT.match(text)
    if not asks and (signs.SHORT_ANSWER.match(text) or signs.DEED.match(text)):
        return Role.STATEMENT
    if asks or signs.QUESTION.match(text) or signs.CONDITION.match(text):
        return Role.MENTION if brings_in_facts(asserted(text), topic) else Role.NONE
    if signs.REQUIREMENT.search(signs.ASKED_ABOUT.sub("", text)):
        return Role.STATEMENT
    if words <= _COURTESIES or signs.LEAD_IN.search(text) or signs.PERSONAL.match(text):
        is_users_record = topic.has_records and text.lower().startswith("you") and _is_on_topic(words, topic)
        return Role.MENTION if is_users_record or brings_in_facts(asserted(text), topic) else Role.NONE
    commands = signs.IMPERATIVE.match(text) or signs.COMMAND.match(text)
    if commands or (signs.ADVICE.search(text) and not opens_with_the_subject(text, topic)):
        tied = brings_in_facts(asserted(text), topic) or _is_on_topic(words, topic)
        return Role.MENTION if tied else Role.NONE
    if _gives_a_help_line(text) and not _names_a_record(words, topic) and not signs.SUBJECT.match(text):
        return Role.NONE
    if words & _SMALL_TALK:
        return Role.STATEMENT if is_tied(text, topic) or _is_on_topic(words, topic) else Role.NONE
    return Role.STATEMENT


def brings_in_facts(text: str, topic: Topic) -> bool:
    words = set(content(text))
    if words & _AMENITIES or _names_a_record(words, topic):
        return True
    if any(sign.search(text) for sign in (signs.FREE, signs.SUBJECT, signs.PROPER_NAME)):
        return True
    return any(value.kind not in _IN_ANY_ADVICE and not _is_a_help_line(value) for value in _values(text))


def _values(text: str) -> list[Value]:
    return [mention.value for mention in scan(Document(text))]


def _is_a_help_line(value: Value) -> bool:
    return isinstance(value, Phone) and value.is_public


def _gives_a_help_line(text: str) -> bool:
    return bool(signs.CALLING.search(text)) and any(map(_is_a_help_line, _values(text)))


def opens_with_the_subject(text: str, topic: Topic) -> bool:
    """ "Your order should arrive on Friday" is a statement, for all its "should"."""
    thing = signs.USERS_THING.match(text)
    if thing and topic.words.intersection(content(thing[1])) - _SMALL_TALK - _EVERYDAY:
        return True
    return bool(signs.SUBJECT.match(text) or signs.DEED.match(text)) or text.startswith(topic.names)


def _names_a_record(words: set[str], topic: Topic) -> bool:
    """A name is usually shortened to its first word, unless that word is a common one."""
    for name in map(content, topic.names):
        distinctive = name and name[0] not in _EVERYDAY and name[0] not in _SMALL_TALK
        if name and words.issuperset(name[: 1 if distinctive else 2]):
            return True
    return False


def _is_on_topic(words: set[str], topic: Topic) -> bool:
    """Advice on the subject of the passages, or a detailed step, is the answer itself and not general."""
    shared = {word for word in (words & topic.words) - _EVERYDAY if not word.isdigit()}
    if topic.has_records or not topic.words:
        return len(shared) >= 2
    is_a_procedure = len(words - _EVERYDAY) >= 2 and words.isdisjoint(_SMALL_TALK | _HELPERS)
    return bool(shared) or is_a_procedure
