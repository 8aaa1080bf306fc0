"""The one filter, shared by all judges, that says which parts of a reply claim something.

A clause is a claim unless there is a positive sign that it is something else. Any tie to the facts, such as a
name, an address or an amenity, outweighs that sign: "Try their free parking" is advice and a claim.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from factbound.scoring.claims import signs
from factbound.scoring.claims.splitting import Span, clauses, sentences
from factbound.scoring.claims.words import clean, content, listed, stems
from factbound.scoring.context import subject_names

_COURTESIES = stems("courtesies")
_SMALL_TALK = stems("feelings") | stems("health")
_AMENITIES = stems("amenities")
_DEALINGS = stems("dealings")
_HELPLINES = listed("helplines")
_HELPERS = stems("helpers")
_EVERYDAY = _HELPERS | stems("imperatives") | stems("places") | _COURTESIES


class Role(Enum):
    STATEMENT = auto()
    """It asserts something."""
    MENTION = auto()
    """Advice, a question or a courtesy that brings in the facts: "Go to the ER at Elm Clinic"."""
    NONE = auto()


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
    found = (role for sentence in sentences(response) for _, role in roles(sentence, topic))
    return bool(signs.YES_OR_NO.match(response)) or any(role is not Role.NONE for role in found)


def is_claim(
    sentence: str, *, context: str | Iterable[str] | None = None, facts: Any = None, others: Any = None
) -> bool:
    """The same question for one sentence, or for one claim that a judge extracted."""
    return makes_claims(sentence, context=context, facts=facts, others=others)


def roles(sentence: Span, topic: Topic) -> list[tuple[Span, Role]]:
    """Each clause of a sentence, and what it does."""
    if signs.HEADING.match(sentence.text):
        tied = brings_in_facts(core(sentence.text).lower(), topic)
        return [(sentence, Role.STATEMENT if tied else Role.NONE)]
    parts = clauses(sentence, topic.names)
    asks = clean(sentence.text).rstrip("\"')").endswith("?")
    found: list[tuple[Span, Role]] = []
    for part in parts:
        text = core(part.text)
        before = found[-1][1] if found else None
        if signs.NOT_KNOWN.search(text):
            role = Role.NONE
        elif before is Role.STATEMENT and signs.SHARED_SUBJECT.match(text):
            role = Role.STATEMENT
        elif before and _goes_on(clean(part.text), before, topic):
            role = Role.NONE
        else:
            role = _role(text, topic, asks=asks and part is parts[-1])
        found.append((part, role))
    return found


def core(clause: str) -> str:
    """The clause without its markup and its opening "Unfortunately," or "and"."""
    return signs.OPENERS.sub("", clean(clause))


def asserted(advice: str) -> str:
    """Advice without what it tells the user to ask about, to bring or to expect."""
    return signs.USERS_OWN.sub("", signs.ASKED_ABOUT.sub("", advice))


def is_tied(statement: str, topic: Topic) -> bool:
    """Whether a statement plainly speaks of the facts."""
    text = signs.USERS_OWN.sub("", statement)
    deals = not _DEALINGS.isdisjoint(content(text))
    return deals or opens_with_the_subject(statement, topic) or brings_in_facts(text, topic)


def _goes_on(clause: str, before: Role, topic: Topic) -> bool:
    """Whether a clause only adds to the advice before it: "..., as that can push it deeper"."""
    if before is not Role.STATEMENT and signs.PURPOSE.match(clause):
        return not _AMENITIES.intersection(content(asserted(clause)))
    leans = signs.EXPLANATION.match(clause) or signs.SHARED_SUBJECT.match(core(clause))
    if before is not Role.NONE or not leans or signs.REQUIREMENT.search(clause):
        return False
    return not is_tied(core(clause), topic) and not _is_on_topic(set(content(clause)), topic)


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
        return Role.MENTION if brings_in_facts(asserted(text), topic) else Role.NONE
    commands = signs.IMPERATIVE.match(text) or signs.COMMAND.match(text)
    if commands or (signs.ADVICE.search(text) and not opens_with_the_subject(text, topic)):
        return (
            Role.MENTION
            if brings_in_facts(asserted(text), topic) or _is_on_topic(words, topic)
            else Role.NONE
        )
    if words & _HELPLINES and not _names_a_record(words, topic) and not signs.SUBJECT.match(text):
        return Role.NONE
    if words & _SMALL_TALK:
        return Role.STATEMENT if is_tied(text, topic) or _is_on_topic(words, topic) else Role.NONE
    return Role.STATEMENT


def brings_in_facts(text: str, topic: Topic) -> bool:
    words = set(content(text))
    if words & _AMENITIES or _names_a_record(words, topic):
        return True
    return any(sign.search(text) for sign in (signs.VALUE, signs.SUBJECT, signs.PROPER_NAME))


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
