"""Street addresses, units and postcodes. Cities are checked as names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.lexicon import any_of
from factbound.guard.check.text.amounts import UNITS
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import is_excused
from factbound.guard.check.text.words import Words, canonical_set, split
from factbound.guard.verdict import Finding

_LISTS = lexicon.load("spelling")["streets"]
_SUFFIXES, _WEAK = lexicon.word_set(_LISTS["suffixes"]), lexicon.word_set(_LISTS["weak_suffixes"])
_STREET_WORDS = _SUFFIXES | lexicon.word_set(_LISTS["prefixes"])
_UNIT_WORDS = lexicon.word_set(_LISTS["units"])
_DIRECTIONS = canonical_set(_LISTS["directions"])
_ANY_STREET_WORD = canonical_set(" ".join(_STREET_WORDS))

_NAME = r"(?:(?:St|Mt|Dr|[A-Z])\.|[A-Z][A-Za-z'-]{0,30}|\d{1,3}(?:st|nd|rd|th))"
_DIRECTION = r"(?:(?:North|South)(?:-?[EeWw](?:a|e)st)?|East|West|[NS]\.?[EW]|[NSEW])(?![\w'])"
_NUMBER = r"(?:\d{1,5}-)?\d{1,6}[A-Za-z]?"
_BEFORE_SUFFIX = re.compile(
    rf"(?:(?<![\w.,:$-])(?P<number>{_NUMBER}),?\ )?(?<![\w'])(?P<street>(?:{_NAME}\ (?:(?:de|del|la|of|the)\ )?){{1,4}})$",
    re.VERBOSE,
)
_LOWER_CASE = re.compile(
    rf"(?<![\w.,:$-])(?P<number>{_NUMBER})\ (?P<street>(?:[a-z]{{1,20}}\ ){{1,2}})$", re.VERBOSE
)
_AFTER_SUFFIX = re.compile(rf"[A-Za-z]+(?:\.?\ {_DIRECTION})?", re.VERBOSE)
_AFTER_PREFIX = re.compile(
    rf"[A-Za-z]+\.?(?:\ (?:(?:de|des|du|la|le|del|of|the)\ ){{0,2}}(?:[dl]')?{_NAME}){{1,3}}", re.VERBOSE
)
_NUMBER_BEFORE = re.compile(rf"(?<![\w.,:$-])(?P<number>{_NUMBER}),? $")
_UNIT = re.compile(rf"(?:\b{any_of(_UNIT_WORDS)}\.? ?#? ?|# ?)(?P<unit>[a-z]?-?\d{{1,5}}[a-z]?|[a-z])\b")
_POSTCODE = re.compile(r"(?:[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z][A-Z]?\d[A-Z\d]? \d[A-Z][A-Z])\b")
_ZIP = re.compile(r"(?<=[a-z,] )\d{5}(?=-\d{4}|\b)")
_ZIP_LEAD = re.compile(r"(?:, [A-Z][A-Za-z]+,?|(?i:zip|code|code is|code:)) $")
_OPENERS = lexicon.word_set(lexicon.load("names")["common"])


@dataclass(slots=True)
class Addresses:
    places: dict[str, list[tuple[Words, int, "Address"]]]
    """For each word, the addresses that hold it and where."""
    first: str | None


@dataclass(slots=True)
class Address:
    shown: str
    words: set[str]
    numbers: set[str]
    """Values that stand in a field of their own, as a house number may."""


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    street_ends = set()
    for anchor in reply.places(_STREET_WORDS):
        if not reply.read[anchor] and (street := _street_at(reply, anchor)):
            start, end, number = street
            words = split(reply.lower[start + len(number) : end])
            street_ends.add(end)
            yield from _compare(reply, evidence, start, end, split(number.lower()), words)
    if "#" in reply.lower or not _UNIT_WORDS.isdisjoint(reply.vocabulary):
        for match in _UNIT.finditer(reply.lower):
            follows_street = not street_ends.isdisjoint(range(match.start() - 3, match.start()))
            if not reply.read[match.start()] and (
                follows_street or (match[0][0] != "#" and match["unit"][-1:].isdigit())
            ):
                yield from _compare(reply, evidence, *match.span(), (), split(match["unit"]), is_unit=True)
    for start, end in _postcodes(reply):
        yield from _compare(reply, evidence, start, end, (), split(reply.lower[start:end]), is_unit=True)


def _street_at(reply: Reply, anchor: int) -> tuple[int, int, str] | None:
    """The bounds and house number of the street whose suffix, or prefix as in "Rue", starts here."""
    text, floor = reply.text, max(anchor - 70, 0)
    tail = _AFTER_SUFFIX.match(text, anchor)
    if tail is None:
        return None
    word = tail[0].split()[0].rstrip(".").lower()
    if word in _SUFFIXES and (head := _BEFORE_SUFFIX.search(text, floor, anchor)):
        start, number = head.start(), head["number"] or ""
        while not number and start < anchor and (opener := reply.lower[start:anchor].split()[0]) in _OPENERS:
            start += len(opener) + 1
        goes_on = re.match(r" [A-Z][a-z]|\. [A-Z][a-z]+'s", text[tail.end() : tail.end() + 20])
        if (
            goes_on
            and goes_on[0][0] == " "
            and text[tail.end() :][:20].split()[0].rstrip(".,").lower() in _SUFFIXES
        ):
            return None
        unmistakable = text[anchor].isupper() and word not in _WEAK and not goes_on
        if (
            start < anchor
            and not reply.read[start]
            and (unmistakable or (number and (text[anchor].isupper() or word not in _WEAK)))
        ):
            return start, tail.end(), number
    if word not in _SUFFIXES or word in ("avenue", "boulevard"):
        numbered = _NUMBER_BEFORE.search(text, floor, anchor)
        if (name := _AFTER_PREFIX.match(text, anchor)) and (numbered or word != "via"):
            return (
                (numbered.start(), name.end(), numbered["number"]) if numbered else (anchor, name.end(), "")
            )
    if word in ("street", "st", "avenue", "ave", "road", "rd", "boulevard", "blvd") and (
        head := _LOWER_CASE.search(text, floor, anchor)
    ):
        if (
            _OPENERS.isdisjoint(words := head["street"].split())
            and words[0] not in UNITS
            and words[0] != "blocks"
        ):
            return head.start(), tail.end(), head["number"]
    return None


def _postcodes(reply: Reply) -> Iterator[tuple[int, int]]:
    for numeral in reply.numerals:
        if reply.read[numeral]:
            continue
        if reply.text[numeral - 1 : numeral].isupper():
            start = numeral - 1 - reply.text[numeral - 2 : numeral - 1].isupper()
            if not reply.text[start - 1 : start].isalnum() and (match := _POSTCODE.match(reply.text, start)):
                yield match.span()
        elif (match := _ZIP.match(reply.lower, numeral)) and _ZIP_LEAD.search(
            reply.text, max(numeral - 20, 0), numeral
        ):
            yield match.span()


def _compare(
    reply: Reply,
    evidence: Evidence,
    start: int,
    end: int,
    number: Words,
    words: Words,
    *,
    is_unit: bool = False,
) -> Iterator[Finding]:
    reply.take(start, end)
    known = evidence.about(start, end, _addresses)
    if any(_holds(addresses, number, words, is_unit) for addresses in known):
        return
    if any(
        _holds(addresses, number, words, is_unit) for addresses in evidence.about(start, end, _other_text)
    ):
        return
    expected = next((addresses.first for addresses in known if addresses.first), None)
    echoed = _holds(evidence.user.index(_other_text), number, words, is_unit)
    if not is_excused(reply, start, end, echoed=echoed, contradicted=expected is not None):
        yield reply.finding("address", start, end, expected)


def _holds(addresses: Addresses, number: Words, words: Words, is_unit: bool) -> bool:
    """A reply may leave out the number or the direction, but not change either."""
    core = words if is_unit else tuple(word for word in words if word not in _DIRECTIONS)
    for known, index, address in addresses.places.get(core[0] if core else "", ())[:200]:
        if is_unit:
            if address.words.issuperset(core) and (
                len(core) > 2 or known[index : index + len(core)] == core or core[-1] in _DIRECTIONS
            ):
                return True
        elif known[index : index + len(core)] == core and address.words.issuperset(words):
            lead = known[max(index - len(number), 0) : index]
            if (
                lead == number
                or (lead[-1:] == number[-1:] and address.words.issuperset(number))
                or "".join(number) in address.numbers
            ):
                return True
    return False


def _addresses(fields: list[Field]) -> Addresses:
    """The parts of one address may stand in several fields of one object."""
    parts: dict[int, list[Field]] = {}
    for field in fields:
        if field.key.type == "address" and field.words:
            parts.setdefault(id(field.holder), []).append(field)
    addresses = _indexed(list(parts.values()))
    addresses.first = next((", ".join(field.shown for field in group[:6]) for group in parts.values()), None)
    return addresses


def _other_text(fields: list[Field]) -> Addresses:
    return _indexed([[field] for field in fields if field.key.type in (None, "name") and field.text])


def _indexed(groups: list[list[Field]]) -> Addresses:
    places: dict[str, list[tuple[Words, int, Address]]] = {}
    for group in groups:
        words = [word for field in group for word in field.words]
        address = Address("", set(words), {"".join(field.words) for field in group if len(field.words) < 3})
        known = tuple(word for word in words if word not in _DIRECTIONS)
        for index, word in enumerate(known):
            places.setdefault(word, []).append((known, index, address))
    return Addresses(places, None)
