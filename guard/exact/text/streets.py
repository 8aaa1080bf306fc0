"""Reading the parts of an address out of a reply."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.amounts import UNITS
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.words import COMMON, Words, canonical_set, split

_LISTS = lexicon.load("spelling")["streets"]
DIRECTIONS = canonical_set(_LISTS["directions"])
PREFIXES = canonical_set(_LISTS["prefixes"])
_SUFFIXES, _WEAK_SUFFIXES, _PLAIN_SUFFIXES, _PREFIXES, _UNIT_WORDS = (
    lexicon.word_set(_LISTS[name])
    for name in ("suffixes", "weak_suffixes", "plain_suffixes", "prefixes", "units")
)
_STREET_WORDS = _SUFFIXES | _PREFIXES
_PARTICLES = frozenset(("de", "del", "la"))
_MAX_NAME_WORDS = 4

_NUMBER_BEFORE = re.compile(
    r"(?<![a-z\d.,:$-])(?:\d{1,5}-)?(?P<number>\d{1,6}[a-z]?)(?:,? |(?P<wrapped> ?\n))\Z"
)
_DIRECTION_AFTER = re.compile(
    r"\.? (?:(?:North|South)(?:-?[EeWw](?:a|e)st)?|East|West|[NS]\.?[EW]|[NSEW])(?![\w'])"
)
_NAME_AFTER = re.compile(
    r"\.?(?: (?:(?:de|des|du|la|le|del|of|the) ){0,2}(?:[dl]')?[A-Z][A-Za-z'-]{1,30}){1,3}"
)
_NEXT_CAPITALISED = re.compile(r"(?:(?<=St)\.)? (?P<word>[A-Z][a-z]+)")
_UNIT = re.compile(rf"(?:\b{any_of(_UNIT_WORDS)}\.? ?#? ?|# ?)(?P<unit>[a-z]?-?\d{{1,5}}[a-z]?|[a-z])\b")
_POSTCODE = re.compile(r"(?<![\w-])(?:[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z][A-Z]?\d[A-Z\d]? \d[A-Z][A-Z])\b")
_DUTCH_POSTCODE = re.compile(r"(?<=, )\d{4} [A-Z]{2}(?= [A-Z][a-z])")
_ZIP = re.compile(r"\d{5}(?=-\d{4}|\b)")
_ZIP_LEAD = re.compile(r"(?:, [A-Z][A-Za-z]+,?|(?i:zip|zip code|postcode|postal code)(?: is|:)?) $")


@dataclass(slots=True)
class Part:
    """A street, with or without its house number; or a unit or postcode, as its letters and digits."""

    start: int
    end: int
    number: Words = ()
    street: Words = ()
    code: str = ""


def address_parts(reply: Reply) -> Iterator[Part]:
    street_ends = set()
    for index in reply.indexes(_STREET_WORDS):
        if not reply.read[reply.starts[index]] and (
            part := _ending_at(reply, index) or _opening_at(reply, index)
        ):
            street_ends.add(part.end)
            yield part
    for match in _units(reply):
        follows_street = not street_ends.isdisjoint(range(match.start() - 3, match.start()))
        is_plainly_a_unit = match[0][0] != "#" and not match["unit"].isalpha()
        if not reply.read[match.start()] and (follows_street or is_plainly_a_unit):
            yield Part(*match.span(), code=match["unit"].replace("-", ""))
    for numeral in reply.numerals:
        if not reply.read[numeral] and (postcode := _postcode_at(reply.text, numeral)):
            yield Part(*postcode.span(), code=postcode[0].lower().replace(" ", ""))


def _units(reply: Reply) -> Iterator[re.Match[str]]:
    if "#" in reply.lower:
        return _UNIT.finditer(reply.lower)
    return filter(None, map(_UNIT.match, repeat(reply.lower), reply.places(_UNIT_WORDS)))


def _ending_at(reply: Reply, index: int) -> Part | None:
    """The street whose suffix is this word: "12 Elm Street West"."""
    suffix, end = reply.written[index], reply.ends[index]
    if suffix not in _SUFFIXES:
        return None
    is_capitalised = reply.text[reply.starts[index]].isupper()
    first = _name_start(reply, index)
    if first == index and suffix in _PLAIN_SUFFIXES:
        first, is_capitalised = _lower_case_name_start(reply, index), False
    if direction := _DIRECTION_AFTER.match(reply.text, end):
        end = direction.end()
    following = _NEXT_CAPITALISED.match(reply.text, end)
    if first == index or (following and following["word"].lower() in _SUFFIXES):
        return None
    if number := _number_before(reply, reply.starts[first]):
        is_street = is_capitalised or suffix not in _WEAK_SUFFIXES
    else:
        while first < index and reply.words[first] in COMMON:
            first += 1
        is_in_a_name = following is not None and following["word"].lower() not in COMMON
        is_street = first < index and is_capitalised and suffix not in _WEAK_SUFFIXES and not is_in_a_name
    return _street(reply, number, reply.starts[first], end) if is_street else None


def _opening_at(reply: Reply, index: int) -> Part | None:
    """The street whose prefix is this word: "12 Rue des Lilas"."""
    if reply.written[index] not in _PREFIXES or not (
        name := _NAME_AFTER.match(reply.text, reply.ends[index])
    ):
        return None
    number = _number_before(reply, reply.starts[index])
    if reply.written[index] == "via" and (number is None or reply.text[reply.starts[index]].islower()):
        return None
    return _street(reply, number, reply.starts[index], name.end())


def _number_before(reply: Reply, start: int) -> re.Match[str] | None:
    """A number that ends the line above is a house number only after "at" or "is"."""
    number = reply.preceded_by(_NUMBER_BEFORE, start, reach=16)
    if number and number["wrapped"] and reply.previous_word(number.start()) not in ("at", "is"):
        return None
    return number


def _street(reply: Reply, number: re.Match[str] | None, start: int, end: int) -> Part | None:
    if reply.read[number.start() if number else start]:
        return None
    if number is None:
        return Part(start, end, street=reply.words_in(start, end))
    return Part(number.start(), end, split(number["number"]), reply.words_in(start, end))


def _name_start(reply: Reply, index: int) -> int:
    """Walk back from a suffix over capitalised words and ordinals."""
    first = index
    while first > max(index - _MAX_NAME_WORDS, 0):
        word, start = reply.written[first - 1], reply.starts[first - 1]
        gap = reply.text[reply.ends[first - 1] : reply.starts[first]]
        is_joined = gap in (" ", "-") or (gap == ". " and len(word) < 3)
        is_ordinal = word[0].isdigit() and not word.isdigit()
        is_name = reply.text[start].isupper() and not reply.text[start - 1 : start].isdigit()
        if not is_joined or not (is_name or is_ordinal or (word in _PARTICLES and first < index)):
            break
        first -= 1
    return first


def _lower_case_name_start(reply: Reply, index: int) -> int:
    """As in "12 elm street", but not "2 blocks down the street"."""
    for first in (index - 1, index - 2):
        if (
            first < 1
            or reply.words[first] in COMMON
            or reply.written[first] in UNITS
            or reply.words[first] == "block"
        ):
            break
        if reply.written[first - 1].isdigit():
            return first
    return index


def _postcode_at(text: str, numeral: int) -> re.Match[str] | None:
    if text[numeral - 1 : numeral].isupper():
        return _POSTCODE.match(text, numeral - 1) or _POSTCODE.match(text, max(numeral - 2, 0))
    if match := _DUTCH_POSTCODE.match(text, numeral):
        return match
    match = _ZIP.match(text, numeral)
    return match if match and _ZIP_LEAD.search(text, max(numeral - 20, 0), numeral) else None
