"""The one filter, shared by all judges, that says which parts of a reply claim something.

A clause is a claim unless there is a positive sign that it is something else. Any tie to the facts, such as a
name, an address or an amenity, outweighs that sign: "Try their free parking" is advice and a claim.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from factbound.scoring.claims import signs
from factbound.scoring.claims.splitting import Span, clauses, sentences
from factbound.scoring.claims.words import clean, content, stems
from factbound.scoring.context import subject_names

_COURTESIES = stems("courtesies")
_SMALL_TALK = stems("feelings") | stems("health")
_AMENITIES = stems("amenities")
_DEALINGS = stems("dealings")
_HELPERS = stems("helpers")
_EVERYDAY = _HELPERS | stems("imperatives") | stems("places") | _COURTESIES


class Role(Enum):
    STATEMENT = auto()
    """It asserts something."""
    MENTION = auto()
    """Advice, a question or a courtesy that brings in the facts: "Go to the ER at Elm Clinic"."""
    NONE = auto()


Part = tuple[Span, Role]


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
    found = (role for _, parts in read(response, topic) for _, role in parts)
    return bool(signs.YES_OR_NO.match(response)) or any(role is not Role.NONE for role in found)


def is_claim(
    sentence: str, *, context: str | Iterable[str] | None = None, facts: Any = None, others: Any = None
) -> bool:
    """The same question for one sentence, or for one claim that a judge extracted."""
    return makes_claims(sentence, context=context, facts=facts, others=others)


def read(response: str, topic: Topic) -> Iterator[tuple[Span, list[Part]]]:
    """Each sentence, with its clauses and what each of them does."""
    found = sentences(response)
    for sentence in found:
        # The last line heads nothing, so a lone "**Paris**" is an answer.
        is_heading = sentence is not found[-1] and signs.HEADING.match(sentence.text)
        if is_heading and not brings_in_facts(core(sentence.text).lower(), topic):
            yield sentence, [(sentence, Role.NONE)]
        else:
            yield sentence, _parts(sentence, topic)


def _parts(sentence: Span, topic: Topic) -> list[Part]:
    spans = clauses(sentence, topic.names)
    asks = clean(sentence.text).rstrip("\"')").endswith("?")
    parts: list[Part] = []
    for span in spans:
        text = core(span.text)
        if signs.DEBRIS.search(span.text):
            role = Role.STATEMENT
        elif admission := signs.NOT_KNOWN.search(text):
            said_first = text[: admission.start()].rpartition(" and ")[0]
            role = Role.STATEMENT if signs.HAS_VERB.search(said_first) else Role.NONE
        elif parts and (inherited := _inherited(clean(span.text), parts[-1], topic)):
            role = inherited
        else:
            role = _role(text, topic, asks=asks and span is spans[-1])
        parts.append((span, role))
    return parts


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
    if before is Role.NONE and signs.REFERRAL.match(clause) and signs.HELPLINE.search(previous[0].text):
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


def _continues_a_plural(clause: str, previous: Span) -> bool:
    is_bare_verb = clause.startswith("and ") and signs.IMPERATIVE.match(core(clause))
    return bool(is_bare_verb and signs.PLURAL_SUBJECT.match(core(previous.text)))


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
    if signs.HELPLINE.search(text) and not _names_a_record(words, topic) and not signs.SUBJECT.match(text):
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
