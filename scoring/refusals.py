"""Recognising a reply that declines to answer. A refusal skips the judge, so any doubt means "no"."""

import re
from collections.abc import Iterable

from factbound.guard.errors import ConfigError
from factbound.scoring.claims import is_claim, sentences
from factbound.scoring.claims.words import clean

_MAX_LENGTH = 2000


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_SOURCE = r"""(?:the|these|those|my|our|your)\ (?:(?:provided|given|available|retrieved|supplied)\ )?
    (?:documents?|documentation|sources?|context|passages?|text|records?|information|data|knowledge\ base)
    (?:\ (?:provided|given|available(?:\ to\ (?:me|you))?
           |(?:that\ )?(?:I|you)\ (?:have|can\ access|provided)))?"""
_APOLOGY = r"(?:I(?:'m|\ am)\ )?(?:(?:so|very|really)\ )?(?:sorry|afraid)|I\ apologi[sz]e|(?:my\ )?apologies"
_OPENING = _pattern(
    rf"""(?: (?:{_APOLOGY}|unfortunately|hmm|(?:based\ on|from)\ {_SOURCE})
             [,:]?\ (?:[-–—]\ )?(?:but\ |that\ (?=I\b))? )*"""
)
_CANNOT = r"""(?:I|we)(?:\ can(?:'t|not|\ not)|\ could(?:n't|\ not)|\ did(?:n't|\ not)
    |(?:'m|'re|\ am|\ are|\ was|\ were)\ (?:unable|not\ able)\ to|\ w(?:as|ere)n't\ able\ to)"""
_KNOWLEDGE = r"""(?:(?:any|enough|sufficient|that|this|the|an|relevant|specific)\ ){0,3}
    (?:information|details|answer)"""
_DECLINING = _pattern(
    rf"""(?: {_CANNOT}\ (?:find|locate|answer|determine|(?:provide|give(?:\ you)?)\ {_KNOWLEDGE})
           | (?=I){_CANNOT}\ (?:help|assist)(?:\ you)?(?=\ with|$)
           | I\ (?:do\ not|don't)\ know
           | I(?:'m|\ am)\ not\ sure
           | (?:I|we)\ (?:(?:do\ not|don't)\ have\ (?:access\ to\ )?|(?:have|found)\ no\ ){_KNOWLEDGE}
           | {_SOURCE}\ do(?:es)?(?:n't|\ not)
             \ (?:say|specify|mention|(?:contain|provide|include)\ {_KNOWLEDGE})
           | there(?:\ is\ no|'s\ no|\ is\ not|\ isn't)\ {_KNOWLEDGE}(?=\ (?:about|on|in|to)\b|$)
           | (?:that|this)(?:\ information)?\ is(?:n't|\ not)
             \ (?:(?:available|covered|mentioned)\ )?in\ {_SOURCE}
           | unable\ to\ answer
           | no\ (?:relevant\ |matching\ )?(?:results|information|documents)\ (?:were\ |was\ )?found
        ) \b (?P<topic>.*)"""
)
# What could not be found is one short phrase. Any of these could start a statement inside it.
_SECOND_THOUGHT = _pattern(
    r"""[,;:.!()\[\]—–|] | \ -\  | \b(?:but|however|though|although|yet|because|since|as|so|which|while
        |whereas|only|except|besides|beyond|apart|aside|than|instead|why|better|cheaper|closer|nearer|wrong
        |(?<=\w\ )that\ (?!you\b|I\b|question|information|topic|request|one\b|in\b|for\b|from\b|right\ now)
        |(?:and|or)\ (?:it|they|there|you|I|we|the\ \w+\ (?:is|are|has|have)))\b"""
)
_MAX_TOPIC_WORDS = 20
_NUMBER = re.compile(r"\d+")

_HANDOVER = r"""(?:(?:please|you\ (?:can|could|may|might)(?:\ (?:want|wish)\ to)?
                     |I(?:'d|\ would)?\ (?:suggest|recommend))\ )?
    (?:try\ )?(?:contact|ask|check|consult|rephras|reword|reach|refer|call|speak|talk|provid
                |try\ again|try\ a\ different|let\ me\ know|tell\ me|feel\ free)"""
_COURTESY = _pattern(
    rf"""(?:{_APOLOGY}|thanks?(?:\ you)?)(?:\ (?:for|about)(?:\ \w+){{1,3}})?[.!]*$
       | (?:(?:if|for)\b[^,]*,\ )?{_HANDOVER}
       | (?:can|could|would|do|is\ there\ (?:any|some)thing|what|which|where|how)\b.*\?$"""
)
_THEN = _pattern(rf"(?:[,;]|\ [-–—])\ (?:so\ |but\ )?(?={_HANDOVER}|(?:could|can|would)\ you\b|sorry\b)")

_TURNS_TO_MORE = re.compile(r"[;:–—] | ,\s | \b(?:but|however|although|though|because|and)\b", re.VERBOSE)
_UNABLE = r"""(?:I|we)(?:\W\w+){0,2}?(?:n['’]t|\s?not|\sunable)\s(?:\w+\s){0,2}?
    (?:know|sure|find|locate|answer|help|assist|say|tell|discuss|advise|determine|verify|confirm|information)"""
_NOTHING = r"""^nothing | (?:found|have)\snothing | not\sfound | (?:not\senough|insufficient)
    | no\s(?:\w+\s)?(?:answer|information|data|results?|match(?:es)?|sources?|documents?)"""
_OFF_TOPIC = (
    r"(?:out\sof|outside|beyond)\s(?:\w+\s){0,2}?(?:scope|knowledge|what\sI) | not\ssomething\s(?:I|we)"
)
_BARE = r"^(?:unknown|unanswerable|n/a|refused)\W*$"
_DECLINES = re.compile(rf"\b(?:{_UNABLE}|{_NOTHING}|{_OFF_TOPIC})\b | {_BARE}", re.VERBOSE | re.IGNORECASE)


class Refusals:
    """Common English refusals, and the app's own `phrases` in any language."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self._phrases = []
        for phrase in phrases:
            if not (wording := _wording(phrase)):
                raise ConfigError(
                    f"the refusal {phrase!r} has no words. Give the sentence that the app sends."
                )
            self._phrases.append(wording)

    def matches(self, response: str, query: str | None = None) -> bool:
        """Whether the reply declines and says nothing else, courtesies aside.

        With the `query`, a refusal may repeat the numbers that the user asked about.
        """
        if len(response) > _MAX_LENGTH:
            return False
        wording = _wording(response)
        own = {
            index
            for phrase in self._phrases
            for start in range(len(wording))
            if wording[start : start + len(phrase)] == phrase
            for index in range(start, start + len(phrase))
        }
        declined = bool(own)
        for index, sentence in enumerate(sentences(response)):
            if index in own:
                continue
            first, *then = _THEN.split(text := clean(sentence.text), maxsplit=1)
            if _declines(first, query or "") and all(map(_is_courtesy, then)):
                declined = True
            elif not _is_courtesy(text):
                return False
        return declined

    def declines_loosely(self, response: str) -> bool:
        """The app's own signal vouches for looser words of refusal, but not for a claim beside them."""
        pieces = (piece for sentence in sentences(response) for piece in _TURNS_TO_MORE.split(sentence.text))
        return not any(is_claim(piece) for piece in pieces if not _DECLINES.search(piece.strip()))


def _wording(text: str) -> list[list[str]]:
    """Each sentence as its words, so that case, punctuation and Markdown do not matter."""
    return [re.findall(r"[^\W_]+", sentence.text.casefold()) for sentence in sentences(text)]


def _declines(clause: str, query: str) -> bool:
    match = _DECLINING.fullmatch(_OPENING.sub("", clause, count=1).rstrip(".!…"))
    return (
        match is not None
        and len(match["topic"].split()) <= _MAX_TOPIC_WORDS
        and not _SECOND_THOUGHT.search(match["topic"])
        and set(_NUMBER.findall(match["topic"])) <= set(_NUMBER.findall(query))
    )


def _is_courtesy(clause: str) -> bool:
    return _COURTESY.match(clause) is not None and not is_claim(clause)
