"""Recognising a reply that declines to answer. A refusal skips the judge, so any doubt means "no"."""

import re
from collections.abc import Iterable

from factbound.guard.errors import ConfigError
from factbound.scoring.claims import is_claim, sentences
from factbound.scoring.claims.declining import DECLINES, SOURCE
from factbound.scoring.claims.words import plain_text

_MAX_LENGTH = 2000


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_APOLOGY = r"(?:I(?:'m|\ am)\ )?(?:(?:so|very|really)\ )?(?:sorry|afraid)|I\ apologi[sz]e|(?:my\ )?apologies"
_OPENING = _pattern(
    rf"""(?: (?:{_APOLOGY}|unfortunately|hmm|(?:based\ on|from)\ {SOURCE})
             [,:]?\ (?:[-–—]\ )?(?:but\ |that\ (?=I\b))? )*"""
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
_BARE = _pattern(r"(?:unknown|unanswerable|n/a|refused)\W*")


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
        wording = _wording(response) if self._phrases else []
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
            first, *then = _THEN.split(text := plain_text(sentence.text), maxsplit=1)
            if _declines(first, query or "") and all(map(_is_courtesy, then)):
                declined = True
            elif not _is_courtesy(text):
                return False
        return declined

    def declines_loosely(self, response: str) -> bool:
        """The app's own signal vouches for looser words of refusal, but not for a claim beside them."""
        pieces = (piece for sentence in sentences(response) for piece in _TURNS_TO_MORE.split(sentence.text))
        return not any(is_claim(piece) for piece in pieces if not _is_a_loose_refusal(plain_text(piece)))


def _wording(text: str) -> list[list[str]]:
    """Each sentence as its words, so that case, punctuation and Markdown do not matter."""
    return [re.findall(r"[^\W_]+", sentence.text.casefold()) for sentence in sentences(text)]


def _declines(clause: str, query: str) -> bool:
    """The cue must open the clause, and be followed by no more than what could not be found."""
    text = _OPENING.sub("", clause, count=1).rstrip(".!…")
    cue = DECLINES.match(text)
    if cue is None or cue["plain"] is None:
        return False
    topic = text[cue.end() :]
    return (
        len(topic.split()) <= _MAX_TOPIC_WORDS
        and not _SECOND_THOUGHT.search(topic)
        and set(_NUMBER.findall(topic)) <= set(_NUMBER.findall(query))
    )


def _is_a_loose_refusal(clause: str) -> bool:
    return bool(_BARE.fullmatch(clause) or DECLINES.search(clause))


def _is_courtesy(clause: str) -> bool:
    return _COURTESY.match(clause) is not None and not is_claim(clause)
