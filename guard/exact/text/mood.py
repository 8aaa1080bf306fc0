"""How a reply means each of its parts: as a statement, a denial, a question, advice or a quotation.

Cues are data. Each reaches forward, or back, until something stops it, as in the ConText algorithm.
"""

import re
from bisect import bisect_right
from enum import Enum
from functools import cached_property

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.document import Document, Shape
from factbound.guard.exact.text.words import WORD, Phrases

_LISTS = lexicon.load("cues")
_CUES = Phrases(
    (tuple(WORD.findall(phrase)), cue) for phrase, cue in lexicon.headings(_LISTS["moods"]).items()
)
_NEGATIONS = frozenset(phrase.split()[0] for phrase in lexicon.entries(_LISTS["moods"]["negation"]))

_TURN = rf"[;]|\b{any_of(_LISTS['turns'])}\b"
_NEW_STATEMENT = rf"(?:,|\ -|\band|\bas)\ (?:and\ )?{any_of(_LISTS['statement_openers'])}\b"
_STOPS = {
    "condition": re.compile(rf",(?!\ ?\d)|[:)]|\ -\ |{_TURN}"),
    "example": re.compile(rf"\)|{_TURN}"),
    "quotation": re.compile(rf",(?!\ ?\d)|\ -\ |{_NEW_STATEMENT}|{_TURN}"),
    "negation": re.compile(
        rf"[:()]|\ -\ |(?<=\bnon)-\w+\ |,\ (?:just|only|and\ \w+\ (?:is|are))\b|{_NEW_STATEMENT}|{_TURN}"
    ),
}
_OTHER_STOP = re.compile(rf",\ as\b|{_NEW_STATEMENT}|{_TURN}")
_INTERJECTION = re.compile(r"no(?:[,.!]| -)|may \d|absence on|(?<=, )when")
_ACCEPTANCE = re.compile(rf"\b{any_of(_LISTS['acceptance'])}\b")
_CONDITIONS = re.compile(r"\b(?:conditions|criteria|one of|any of|options|choose)\b")
_FILLERS = lexicon.word_set(_LISTS["denial_fillers"])
_IMPERATIVES = lexicon.word_set(_LISTS["imperatives"])
_LEAD_INS = lexicon.word_set(_LISTS["lead_ins"])
_DENIED_AFTER = re.compile(
    r"""(?: (?:(?:,|,?\ and|,?\ or)(?:\ (?!(?:is|are|it|they|there)\b)[\w-]+){1,3}){1,4}(?=\ are) )?
         (?:[ -](?!(?:and|but|that|which|so|it|they|as|if)\b)\w+){0,3}?
         (?: \ (?:is|are|was|were|has|have|will)
                   (?:n't|\ (?:\w+ly\ |also\ )?(?:not|no\ longer|un(?:avail|supp)))
                   (?!\ (?:only|just|free|far|cheap|bad)\b)
           | \ (?:can't|cannot|not)\b(?!\ only)
           | (?:\ (?:is|are|remains)(?:\ \w+ly|\ still)?(?:\ turned|\ switched)?|:)
                   \ (?:off|disabled|inactive|false|no(?![ ]\w))\b
           | \??(?::|\ -)\ (?:no\b|not\b|none\b|false\b|unavailable|[❌✗✘]) )""",
    re.VERBOSE,
)
_UNSURE_AFTER = re.compile(
    rf"""(?:(?!\b(?:but|while|however|although)\b|,\ and\ the\b)[^.;]){{0,80}}?
           {any_of(_LISTS["unsure_after"])}\b
       | (?:\ \w+)?\ (?:may|might|could|would|once|when|if(?!\ you))\b""",
    re.VERBOSE,
)

_QUESTION_WORDS = lexicon.word_set(_LISTS["question_words"])
_STATEMENT_WORDS = lexicon.word_set(_LISTS["statement_openers"])
_PREPOSITIONS = frozenset(
    ("according", "during", "including", "regarding", "starting", "operating", "boasting")
)
_IS_A_LABEL = re.compile(
    r"\w+(?:-\w+|(?:\ [\w-]+){0,2}(?::\ |\ (?:is|are|was|has|costs|starts|opens|closes|begins|takes)\ ))"
)
"""A noun can look like an order: "Wait time: 40 minutes", "Check-in is at 3"."""


class Mood(Enum):
    ASSERTED = "asserted"
    DENIED = "denied"
    OPEN = "open"
    """A question, a condition, an example, or something that the writer does not know."""
    ADVICE = "advice"
    """An instruction, an offer or a general remark. It takes for granted the things that it names."""
    QUOTED = "quoted"
    """What the user said or wants."""


_OPEN = frozenset(("unsure", "condition", "example"))
_MOODS = {
    **dict.fromkeys(_OPEN, Mood.OPEN),
    **dict.fromkeys(("offer", "general"), Mood.ADVICE),
    "quotation": Mood.QUOTED,
}


class Moods:
    """The cues of one text, found once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._negations = _NEGATIONS & document.vocabulary

    @cached_property
    def _cues(self) -> list[tuple[int, int, str]]:
        document = self._document
        return [
            (document.starts[first], document.ends[last - 1], names[0])
            for first, last, names in _CUES.find(document.written, document.vocabulary)
            if names[0] != "pseudo" and not _INTERJECTION.match(document.lower, document.starts[first])
        ]

    @cached_property
    def _starts(self) -> list[int]:
        return [start for start, _, _ in self._cues]

    def follows_a_negation(self, start: int) -> bool:
        """A quick test that most values fail, and without which no value is denied."""
        return bool(self._negations) and not self._negations.isdisjoint(
            self._document.written_in(start - 50, start)
        )

    def of(self, start: int, end: int, *, is_quality: bool = False) -> Mood:
        """A quality, such as parking, is denied from afar. A value, such as $40, only from just before."""
        document = self._document
        opening, closing = document.sentence(start)
        reaching = self._reaching(opening, start)
        moods = {_MOODS[name] for name in reaching if name in _MOODS}
        if Mood.OPEN in moods or (is_quality and _UNSURE_AFTER.match(document.lower, end, closing)):
            return Mood.OPEN
        if "?" in document.lower[closing - 3 : closing] and not self._is_an_aside(opening, start):
            is_an_offer = Mood.ADVICE in moods or _ACCEPTANCE.search(document.lower, opening, closing)
            return Mood.ADVICE if is_an_offer else Mood.OPEN
        if Mood.QUOTED in moods:
            return Mood.QUOTED
        if "negation" in reaching:
            between = document.written_in(reaching["negation"], start)
            if is_quality or _FILLERS.issuperset(between):
                return Mood.OPEN if moods else Mood.DENIED
        if moods or self._is_an_instruction(opening, start):
            return Mood.ADVICE
        if is_quality and _DENIED_AFTER.match(document.lower, end, closing):
            return Mood.DENIED
        return self._inherited(start, is_quality) if "\n" in document.text else Mood.ASSERTED

    def is_a_condition(self, start: int) -> bool:
        opening, closing = self._document.sentence(start)
        return "?" not in self._document.lower[closing - 3 : closing] and {
            *self._reaching(opening, start)
        } & _OPEN == {"condition"}

    def _reaching(self, opening: int, start: int) -> dict[str, int]:
        """The cues whose scope holds this place, each with where it ends."""
        reaching: dict[str, int] = {}
        for _, cue_end, name in self._cues[
            bisect_right(self._starts, opening - 1) : bisect_right(self._starts, start - 1)
        ]:
            # The stop may be the word that opens the statement, so the search runs a little past its start.
            stop = _STOPS.get(name, _OTHER_STOP).search(self._document.lower, cue_end, start + 1)
            if cue_end <= start and stop is None:
                reaching[name] = cue_end
        return reaching

    def _is_an_aside(self, opening: int, start: int) -> bool:
        """A question can hold a statement: "It's at 4 Elm St, is that okay?"."""
        first = self._document.written_in(opening, start)[:1]
        return not first or first[0] not in _QUESTION_WORDS

    def _is_an_instruction(self, opening: int, start: int) -> bool:
        document = self._document
        clause = document.clause(start)[0]
        for _ in range(6):
            words = [word for word in document.written_in(clause, start)[:4] if word not in _LEAD_INS]
            if words and (
                words[0] in _IMPERATIVES
                or (words[0].endswith("ing") and clause == opening and words[0] not in _PREPOSITIONS)
            ):
                return not _IS_A_LABEL.match(document.lower, document.lower.find(words[0], clause))
            if clause <= opening or not _STATEMENT_WORDS.isdisjoint(words):
                return False
            clause = document.clause(clause - 1)[0]
        return False

    def _inherited(self, start: int, is_quality: bool) -> Mood:
        """A list's items are meant as its lead-in is: "I can also:", "It has none of these:"."""
        line = self._document.line(start)
        lead = line.parent
        if (
            line.shape is not Shape.ITEM
            or lead is None
            or ":" not in self._document.text[lead.end - 3 : lead.end]
        ):
            return Mood.ASSERTED
        colon = self._document.text.rindex(":", 0, lead.end)
        opening = self._document.sentence(colon - 1)[0]
        cues = {
            name
            for _, _, name in self._cues[
                bisect_right(self._starts, opening - 1) : bisect_right(self._starts, colon)
            ]
        }
        if "example" in cues or (
            is_quality and (cues or _CONDITIONS.search(self._document.lower, opening, colon))
        ):
            return Mood.OPEN
        return Mood.ASSERTED
