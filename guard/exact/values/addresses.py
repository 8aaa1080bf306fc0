"""Street addresses, and the units and postcodes that go with them."""

import re
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.words import COMMON, JOINERS, canonical_set, split
from factbound.guard.exact.values.base import Mention, Mentions, Value
from factbound.guard.exact.values.quantities import UNITS

_LISTS = lexicon.load("spelling")["streets"]
DIRECTIONS = canonical_set(_LISTS["directions"])
SUFFIXES = canonical_set(f"{_LISTS['suffixes']} {_LISTS['prefixes']}")
PLAIN_SUFFIXES = canonical_set(_LISTS["suffixes"]) - canonical_set(_LISTS["weak_suffixes"])
UNIT_WORDS = lexicon.word_set(_LISTS["units"])

_NUMBER = r"(?:\d{1,5}-)?(?P<number>\d{1,6}[A-Za-z]?)"
_NAME_WORD = r"(?:[A-Z][A-Za-z'-]{0,30}|(?:St|Mt|Dr|Jr|Ste|[A-Z])\.|\d{1,3}(?:st|nd|rd|th)|de|del|la)"
_COMPASS_POINT = r"(?:(?:North|South)(?:-?[EeWw](?:a|e)st)?|East|West|[NS]\.?[EW]|[NSEW])"
_DIRECTION = rf"(?:\.?\ {_COMPASS_POINT}(?![\w']|\ [A-Z][a-z]+\ [A-Z]))"

_STREET = re.compile(
    rf"""{_NUMBER} ,?\ ?\n?(?<=\s)
         (?P<street> (?:{_NAME_WORD}\ ){{1,4}} (?i:{any_of(_LISTS["suffixes"])})\b {_DIRECTION}?
           | (?!via)(?i:{any_of(_LISTS["prefixes"])})\.?
             (?:\ (?:(?:de|des|du|la|le|del|of|the)\ ){{0,2}}(?:[dl]')?[A-Z][A-Za-z'-]{{1,30}}){{1,3}}
           | (?P<lower>(?:[a-z]{{3,20}}\ ){{1,2}}) {any_of(_LISTS["plain_suffixes"])}\b )""",
    re.VERBOSE,
)
_NAMED_STREET = re.compile(rf"{_NUMBER},? (?P<street>{_NAME_WORD}(?: {_NAME_WORD}){{0,3}})")
_ADDRESS_LEAD = re.compile(r"(?:[Aa]ddress(?: is|:)|located at) $")
_UNIT = re.compile(rf"{any_of(UNIT_WORDS)}(?!-)\.? ?#? ?(?P<unit>[a-z]?-?\d{{1,5}}[a-z]?)\b(?!%|[.,]\d)")
_POSTCODE = re.compile(r"(?:[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z][A-Z]?\d[A-Z\d]? \d[A-Z][A-Z])\b")
_ZIP = re.compile(r"\d{5}(?:-\d{4})?\b")
_ZIP_LEAD = re.compile(
    r"(?:[ ,] ?[A-Z]{2}|, [A-Z][a-z]+|(?i:zip|zip code|postcode|postal code)(?: is|:)?),? $"
)
_CODES = re.compile(r"(?<![a-z\d])(?=([a-z]{0,2}\d[a-z\d]*))(?=([a-z\d]+ \d[a-z][a-z\d]\b)?)")
_HOUSE_NUMBER = re.compile(
    r"(?<![#\w-])(?<!unit )(?<!suite )(?<!apt )(?<!flat )"
    r"(?:\d+-)?(\d+[a-z]?|one)\b(?=,? [^\W\d]|,? \d+[a-z]{2}|,|$)"
)


@dataclass(frozen=True, slots=True)
class Address(Value):
    """A street, with or without its house number; or units and postcodes, as their letters and digits."""

    family = "address"
    is_identifier = True

    number: str = ""
    street: frozenset[str] = frozenset()
    codes: frozenset[str] = frozenset()

    def rivals(self, held: "Address") -> bool:
        return bool(held.street if self.street else held.codes)

    def agrees(self, held: "Address") -> bool:
        """Parts may be missing or in any order. A suffix or direction may be added where none is held."""
        if not self.street:
            return self.codes <= held.codes
        if self.number and self.number != held.number:
            return False
        extra = self.street - held.street
        for optional in (SUFFIXES, DIRECTIONS):
            if extra and optional.isdisjoint(held.street):
                extra -= optional
        return not extra and bool(held.street)


def read_address(text: str, start: int, streets: frozenset[str] = frozenset()) -> Mentions:
    """The address whose number starts here. `streets` are the words of streets that go without a suffix."""
    match = _STREET.match(text, start)
    if match and match["lower"] and any(word in COMMON or word in UNITS for word in match["lower"].split()):
        return ()  # "2 blocks down the street"
    if match is None and _ADDRESS_LEAD.search(text[max(start - 20, 0) : start]):
        match = _NAMED_STREET.match(text, start)
        match = None if match and match["street"][:2] in ("AM", "PM") else match
    elif match is None and streets:
        match = _NAMED_STREET.match(text, start)
        if match and streets.isdisjoint(split(match["street"].lower())[:1]):
            return ()
    if match:
        street = frozenset(split(match["street"].lower())) - JOINERS
        return (Mention(*match.span(), Address(match["number"].lower(), street)),)
    if (match := _ZIP.match(text, start)) and _ZIP_LEAD.search(text[max(start - 20, 0) : start]):
        return (Mention(*match.span(), Address(codes=frozenset([match[0][:5]]))),)
    return ()


def read_unit(lower: str, start: int) -> Mentions:
    match = _UNIT.match(lower, start)
    return (
        (Mention(*match.span(), Address(codes=frozenset([match["unit"].replace("-", "")]))),) if match else ()
    )


def read_postcode(text: str, start: int) -> Mentions:
    match = _POSTCODE.match(text, start)
    return (
        (Mention(*match.span(), Address(codes=frozenset([match[0].lower().replace(" ", "")]))),)
        if match
        else ()
    )


def stored_address(lower: str) -> Address:
    """A field that holds an address or a part of one, in any order."""
    codes = frozenset(code.replace(" ", "") for pair in _CODES.findall(lower) for code in pair if code)
    words = frozenset(word for word in split(lower) if word not in UNIT_WORDS) - JOINERS
    if not any(len(word) > 2 and word.isalpha() for word in words - {"ste", "apt"}) and SUFFIXES.isdisjoint(
        words - {"ste"}
    ):
        return Address(codes=codes)
    number = _HOUSE_NUMBER.search(lower)
    house = number[1].replace("one", "1") if number else ""
    return Address(house, words, codes - {house})
