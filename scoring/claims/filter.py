"""The one filter, shared by all judges, that says which parts of a reply claim something.

A clause is a claim unless there is a positive sign that it is something else. Any tie to the facts, such as a
name, an address or an amenity, outweighs that sign: "Try their free parking" is advice and a claim.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from factbound.scoring.claims.splitting import Span, clauses, sentences
from factbound.scoring.claims.words import any_of, clean, content, listed, stems, tokens
from factbound.scoring.context import subject_names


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


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.VERBOSE | re.IGNORECASE)


_SOURCE = r"(?:passages?|context|text|article|documents?|sources?|information|data|records?|listing|details)"
_OPENERS = _pattern(
    rf"""^(?: (?:based\son|according\sto|from)\s(?:\w+\s){{1,3}}?{_SOURCE}(?:\s(?:provided|given|I\shave|\d))?[,:]?\s*
            | (?!no\s\w|first\s\w|next\s\w|great\s\w|perfect\s\w){any_of("openers")}[\s,!:.]* )+"""
)
_CONDITION = _pattern(rf"^{any_of('conditions')}")
_NOT_KNOWN = _pattern(
    rf"""^(?:I|we)(?:'m|\sam|\swas|'re|\sare)?\s(?:\w+ly\s|still\s)?
          (?:unable|not\s(?:able|sure|certain)|wasn't\sable|(?:can't|cannot|couldn't|could\snot|wouldn't)\s)
      | ^I\s(?:\w+ly\s)?(?:don't|do\snot|didn't|did\snot|haven't|have\sno|found\sno)\b
      | ^we\s(?:don't|do\snot)\s(?:know|have\s(?:\w+\s){{0,2}}{_SOURCE})
      | \b(?:unable|not\spossible|impossible)\sto\s(?:answer|say|tell|determine|provide|confirm)
      | \b{_SOURCE}\s(?:\w+\s){{0,2}}(?:does|do|did)(?:n't|\snot)\s(?:\w+ly\s)?
          (?:say|mention|provide|specify|state|contain|include|list|show|give|cover|offer|address)
      | \bno\s(?:\w+\s)?(?:information|mention|details|data|results|matches)\b
      | \b(?:not|n't)\s(?:\w+ly\s)?(?:mentioned|specified|stated|listed|known)\b
      | ^(?:information|details)\b.*\b(?:not\s|un)(?:available|provided)
      | ^nothing\s(?:\w+\s){{0,3}}(?:says|mentions|shows|came\sup)"""
)
_LEAD_IN = _pattern(r"^(?:here(?:'s|\sis|\sare)|below\s(?:is|are))\b | \b(?:as\sfollows|the\sfollowing)\b")
_QUESTION = _pattern(
    r"^(?:(?:do|does|did|is|are|was|can|could|would|will|shall|should|have|has|may)\s(?:you|I|we)|what|how)\b"
)
_SPEAKER = _pattern(
    r"^(?:I|the\s(?:assistant|AI|speaker|user))\b | ^you(?:'re|'ve|\sare|\shave\sbeen|\ssaid|\smentioned)\b"
)
_IMPERATIVE = _pattern(
    rf"^(?:\w+ly\s|for\s[^,]+,\s)?{any_of('imperatives')}(?!\s(?:is|are|was|costs?|times?)\b)"
)
_ADVICE = _pattern(rf"\b{any_of('advice')}")
_VALUE = _pattern(
    r"""\d{3}\)?[\s.-]\d{3,4} | [$€£]\s?\d | https?:// | www\. | \w@\w
      | \d\s?(?:km|kilomet|miles?\b|met(?:er|re)s|[ap]\.?m\b|%|stars?\b|dollars|euros) | \d:\d\d
      | \b(?<!feel\s)(?<!-)free\b | \bno\s(?:extra\s)?(?:cost|charge|wait) | \b24/7"""
)
_SUBJECT = _pattern(
    rf"""^they\b(?!'re\s(?:usually|often)) | \b(?:their|its(?!\sown))\s(?!{any_of("health")})\w
      | ^it\s(?:can\s|will\s)?{any_of("offering_verbs")} | ^(?:we|our)\b
      | ^(?:the|this|that)\s(?:\w+\s)?{any_of("places")} | \w\sthere\s(?:can|will|is|are)\b
      | ^(?:it|there)(?:'s|\sis|\sare)\s(?:also\s|always\s)?(?:an?\s)?(?:open|{any_of("places")}|{any_of("helpers")})"""
)
_PROPER_NAME = re.compile(
    r"(?<=[\w,]\s)(?!I\b)[A-Z][a-z]+\s(?:[A-Z][a-z]|&)|\b(?:at|to|in|on|try|about|visit)\s[A-Z][a-z]|\d\s[A-Z][a-z]"
)
_ASKED_ABOUT = _pattern(
    r"\b(?:ask|check|enquire|inquire|find\sout|confirm)\b.*?\b(?:about|whether|if|how|what|for)\b.*"
)
_USERS_OWN = _pattern(
    r"""\b(?:your|any)\s\w+(?:\s(?:card|details|number|provider|company))?
      | \b(?:needs?|want|order|worth)\s(?:an?\s)?[\w-]+ | \b[\w-]+\s(?:may|might)\sbe\sneeded"""
)
_REQUIREMENT = _pattern(
    r"\b(?:no|needs?|requires?|without)\s(?:an?\s|to\s)?(?:appointment|referral|book|reserv|insurance)"
)
_NO_SUBJECT = _pattern(rf"(?!do\b|don't|have\b)(?:also\s)?{any_of('verbs')}")

_COURTESIES = stems("courtesies")
_SMALL_TALK = stems("feelings") | stems("health")
_AMENITIES = stems("amenities")
_DEALINGS = stems("dealings")
_EVERYDAY = stems("helpers") | stems("imperatives") | stems("places") | _COURTESIES
_HELPLINES = listed("helplines")


def makes_claims(
    response: str, *, context: str | Iterable[str] | None = None, facts: Any = None, others: Any = None
) -> bool:
    """Whether any part of a reply needs the support of the facts. `context` is the text that a judge reads."""
    topic = Topic.of(context, facts, others)
    return any(
        role is not Role.NONE for sentence in sentences(response) for _, role in roles(sentence, topic)
    )


def is_claim(
    sentence: str, *, context: str | Iterable[str] | None = None, facts: Any = None, others: Any = None
) -> bool:
    """The same question for one sentence, or for one claim that a judge extracted."""
    return makes_claims(sentence, context=context, facts=facts, others=others)


def roles(sentence: Span, topic: Topic) -> list[tuple[Span, Role]]:
    """Each clause of a sentence, and what it does."""
    parts = clauses(sentence, topic.names)
    asks = clean(sentence.text).rstrip("\"')").endswith("?")
    found: list[tuple[Span, Role]] = []
    for part in parts:
        text = core(part.text)
        role = _role(text, topic, asks=asks and part is parts[-1])
        if (
            found
            and _NO_SUBJECT.match(text)
            and found[-1][1] is Role.STATEMENT
            and not _NOT_KNOWN.search(text)
        ):
            role = Role.STATEMENT  # It shares the subject of a statement: "... and treats burns".
        found.append((part, role))
    return found


def core(clause: str) -> str:
    """The clause without its markup and its opening "Unfortunately," or "and"."""
    return _OPENERS.sub("", clean(clause))


def asserted(advice: str) -> str:
    """Advice without what it tells the user to ask about, to bring or to expect."""
    return _USERS_OWN.sub("", _ASKED_ABOUT.sub("", advice))


def is_tied(statement: str, topic: Topic) -> bool:
    """Whether a statement plainly speaks of the facts."""
    text = _USERS_OWN.sub("", statement)
    return _brings_in_facts(text, topic) or not _DEALINGS.isdisjoint(content(text))


def _role(text: str, topic: Topic, *, asks: bool) -> Role:
    words = set(content(text))
    if _NOT_KNOWN.search(text) or _CONDITION.match(text):
        return Role.NONE
    if _REQUIREMENT.search(text) and not asks:
        return Role.STATEMENT
    if words <= _COURTESIES and not _brings_in_facts(text, topic):
        return Role.NONE
    if asks or _QUESTION.match(text) or _LEAD_IN.search(text) or _SPEAKER.match(text):
        return Role.MENTION if _brings_in_facts(asserted(text), topic) else Role.NONE
    if _IMPERATIVE.match(text) or (_ADVICE.search(text) and not _SUBJECT.match(text)):
        tied = _brings_in_facts(asserted(text), topic) or _is_on_topic(words, topic)
        return Role.MENTION if tied else Role.NONE
    if words & _SMALL_TALK or _HELPLINES.intersection(tokens(text)):
        return Role.STATEMENT if is_tied(text, topic) or _is_on_topic(words, topic) else Role.NONE
    return Role.STATEMENT


def _brings_in_facts(text: str, topic: Topic) -> bool:
    words = set(content(text))
    named = any(words.intersection(content(name)[:1]) - _EVERYDAY - _SMALL_TALK for name in topic.names)
    signs = (_VALUE, _SUBJECT, _PROPER_NAME)
    return named or bool(words & _AMENITIES) or any(sign.search(text) for sign in signs)


def _is_on_topic(words: set[str], topic: Topic) -> bool:
    """Advice on the very subject of the passages is the answer itself, and not general."""
    shared = {word for word in (words & topic.words) - _EVERYDAY - _HELPLINES if not word.isdigit()}
    return len(shared) >= (2 if topic.has_records else 1)
