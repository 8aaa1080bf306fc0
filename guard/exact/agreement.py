"""What a reply agrees to without repeating it, as a plain yes to "is their number 555-0142?" does."""

import re
from typing import NamedTuple

from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.document import REACH, Document

_YES = re.compile(
    r"\W*(?P<yes>yes|yep|correct|exactly|that's (?:right|correct)|(?:it|they) (?:is|are|do|does))"
    r"(?=[,.!]| -|$)"
)
_NEGATION = re.compile(r"\b(?:no|not|never|without)\b|n't\b")
_QUALIFIED = re.compile(
    r"\b\d|\b(?:but|however|though|although|only|nearby|if|almost|nearly|close|sort of)\b"
)
_STATEMENT_WITH_A_TAG = re.compile(
    r"""(?:^|[.!?]\ ) (?:so\ |and\ )? (?:i\ (?:read|heard|saw|think|thought)\ (?:that\ )?)?
        (?P<statement>(?:[^.!?,]|[.,]\d)+) [,.][ ]
        (?: (?:that's\ |is\ that\ )?(?:right|correct)(?:,\ isn't\ it)? | yes | yeah
          | (?:isn't|aren't|don't|doesn't)\ (?:it|they) )\?""",
    re.VERBOSE | re.IGNORECASE,
)
_QUESTION = re.compile(
    r"""(?:^|[.!?]\ ) (?P<verb>is|are|do|does)\ (?:(?P<pronoun>it|they|there)\ |(?=(?:its|their|the)\ ))
        (?P<rest>(?:[^.!?,]|[.,]\d)+)\?""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_PLAIN_CLAIM = re.compile(
    r"\b(?:i|we|my|our|me|us|or|than|enough|too|before|after|by|until|till|from|for|near\w*|else\w*)\b"
)
"""A yes to "is it open until 5?" is fair when it closes at 6, and the user's own affairs are no facts."""


class Proposal(NamedTuple):
    text: str
    """The user's question, put as a statement."""
    start: int
    end: int
    """Where the reply says yes."""


def says_yes(reply: Document, position: int) -> bool:
    """Whether this place is in a sentence that opens the reply with a yes."""
    return _YES.match(reply.lower) is not None and reply.sentence(position)[0] < 16


def agreed_proposal(reply: Document, query: str) -> Proposal | None:
    """Only a plain yes to the one question of a query counts."""
    yes = _YES.match(reply.lower)
    if yes is None or len(query) > REACH or query.count("?") != 1:
        return None
    answer = reply.lower[slice(*reply.sentence(yes.start("yes")))]
    if _NEGATION.search(answer) or _QUALIFIED.search(answer):
        return None
    text = _as_statement(clean(query))
    if text is None or _NEGATION.search(text.lower()) or _NO_PLAIN_CLAIM.search(text.lower()):
        return None
    return Proposal(f"{text}.", *yes.span("yes"))


def _as_statement(query: str) -> str | None:
    if tagged := _STATEMENT_WITH_A_TAG.search(query):
        return tagged["statement"]
    if asked := _QUESTION.search(query):
        return (
            f"{asked['pronoun']} {asked['verb'].lower()} {asked['rest']}"
            if asked["pronoun"]
            else asked["rest"]
        )
    return None
