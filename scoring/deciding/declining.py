"""Whether a reply is a refusal. A refusal skips the judge, so it must state nothing."""

import re
from collections.abc import Iterable

from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict
from factbound.scoring.claims import is_claim, sentences
from factbound.scoring.refusals import Refusals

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


class Declining:
    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self.phrases = sorted(set(phrases))
        self._refusals = Refusals(self.phrases)

    def is_refusal(self, row: Row, verdict: Verdict) -> bool:
        response = row.response or ""
        stated = [finding.text for finding in verdict.findings if finding.start < finding.end]
        if self._refusals.matches(response, row.query):
            # The team's own wording may name its help desk.
            return all(any(text in phrase for phrase in self.phrases) for text in stated)
        return bool(row.refused) and not stated and not _states_facts(response)


def _states_facts(response: str) -> bool:
    """The app's signal vouches for looser words of refusal, but not for a claim beside them."""
    pieces = (piece for sentence in sentences(response) for piece in _TURNS_TO_MORE.split(sentence.text))
    return any(is_claim(piece) for piece in pieces if not _DECLINES.search(piece.strip()))
