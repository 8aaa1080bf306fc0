"""Finding the words that could be a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.reply import NAME, VALUE, Reply
from factbound.guard.exact.text.words import ACRONYMS, COMMON, GENERIC, UNTELLING, VENUES, Words, canonical

_COMMON_AS_WRITTEN = lexicon.word_set(lexicon.load("names")["common"])
_EVERYDAY_AS_WRITTEN = _COMMON_AS_WRITTEN | lexicon.word_set(lexicon.load("names")["acronyms"])
_NO_NAME = COMMON | ACRONYMS | UNTELLING

_ABBREVIATED = (
    r"(?:|t|te|r|rs|s)\.(?=\ ?[A-Z])(?:(?<=[A-Z]\.)|(?<=St\.|Dr\.|Mr\.|Ms\.|Mt\.)|(?<=Ste\.|Mrs\.))"
)
_CAPITALISED = rf"[A-Z](?:{_ABBREVIATED}|[A-Za-z']{{0,30}}(?:-[A-Za-z']{{1,30}}){{0,3}})"
_BETWEEN = r"(?:\ (?:(?:&|of\ the|of|de|del|du|la|van|von)\ )?|(?<=\.))"
_RUN = re.compile(rf"{_CAPITALISED}(?:{_BETWEEN}{_CAPITALISED}){{0,11}}", re.VERBOSE)
_NOT_A_VALUE, _UNREAD = re.compile(rb"[^\x01]+"), re.compile(rb"\x00+")
_TRIMMED = re.compile(r"[A-Z](?:.*[A-Za-z])?")
_OPENER = re.compile(r"[a-z]{5,}(?:ing|ly)")
_NO_WORDS = re.compile(r"[\W\d]*")

AS_SUBJECT = re.compile(
    r""",?\ (?:also\ )?(?: is\ (?:located|situated|in|at|an?|another|also|one|rated|available|\d)\b
                        | is\ (?:your|the)\ (?:best|closest|nearest|cheapest)
                        | is\ [a-z]+\ [\d.]+\ ?(?:km|mi)
                        | has\ (?:an?\b|\d|[A-Z]) | in\ [A-Z] | located | which )""",
    re.VERBOSE,
)

_PLAIN_WORD = rf"(?!{any_of(lexicon.load('wording')['function_words'])}\b)[a-z']+"
_INTRODUCED = re.compile(
    rf"(?P<noun>\b[a-z]+) (?:(?P<named>called|named)|(?:located|situated) in) "
    rf"(?P<name>{_PLAIN_WORD}(?: {_PLAIN_WORD}){{0,3}})\b"
)
_INTRODUCERS = frozenset(("called", "named", "located", "situated"))


@dataclass(slots=True)
class Run:
    start: int
    end: int
    words: Words
    """Without joiners and titles."""
    opens: bool
    """It opens a sentence, a cell or a quotation, where any word would have a capital."""


def capitalised_runs(reply: Reply) -> Iterator[Run]:
    """Runs of capitalised words that hold more than everyday words and what has been read already."""
    for match in _RUN.finditer(reply.text):
        start, end = match.span()
        if reply.lower[start:end] in _EVERYDAY_AS_WRITTEN or 0 not in reply.read[start:end]:
            continue
        if start and reply.lower[start - 1].isalnum():
            continue
        parts = _NOT_A_VALUE.finditer(reply.read, start, end) if VALUE in reply.read[start:end] else (match,)
        for part in parts:
            if (trimmed := _TRIMMED.search(reply.text, *part.span())) and (
                run := _run(reply, *trimmed.span())
            ):
                yield run


def _run(reply: Reply, start: int, end: int) -> Run | None:
    first, _, rest = reply.lower[start:end].partition(" ")
    opens = _opens(reply, start)
    if opens and not rest and _is_any_first_word(reply, start, end):
        return None
    if all(
        _NO_NAME.issuperset(reply.words_in(*part.span())) for part in _UNREAD.finditer(reply.read, start, end)
    ):
        return None
    if opens and rest and not reply.read[start]:
        precedes_name = reply.read[end - len(rest)] == NAME and canonical(first) not in GENERIC
        if first in _COMMON_AS_WRITTEN or precedes_name or _OPENER.fullmatch(first):
            return _run(reply, end - len(rest), end)
    return Run(start, end, tuple(word for word in reply.words_in(start, end) if word not in UNTELLING), opens)


def _is_any_first_word(reply: Reply, start: int, end: int) -> bool:
    """A first word has a capital anyway. It may be a name if it is a subject, a value or a code."""
    if reply.text[start:end].isupper() or reply.lower.endswith((": ", "| "), 0, start):
        return False
    return not AS_SUBJECT.match(reply.text, end)


def _opens(reply: Reply, start: int) -> bool:
    if reply.lower[start - 2 : start - 1].isalpha() and reply.lower[start - 1] == " ":
        return False
    return reply.lower.endswith((": ", '"', "| ", " - "), 0, start) or bool(
        _NO_WORDS.fullmatch(reply.before(start))
    )


def lower_case_names(reply: Reply, evidence: Evidence) -> Iterator[Run]:
    """Words without capitals that the sentence calls a name or a place, as "a hotel called anchor" does."""
    if reply.vocabulary.isdisjoint(_INTRODUCERS) or evidence.text_only:
        return
    for match in _INTRODUCED.finditer(reply.text):
        start, end = match.span("name")
        words = reply.words_in(start, end)
        if reply.read[start] or words[0] in _NO_NAME:
            continue
        if match["named"]:
            is_name = canonical(match["noun"]) in VENUES
        else:
            cities = [
                field for field in evidence.facts.fields[:FEW] if "city" in field.key.written and field.words
            ]
            is_name = bool(cities) and cities[0].text not in reply.lower[slice(*reply.sentence(start))]
        if is_name:
            yield Run(start, end, words[:2], opens=False)
