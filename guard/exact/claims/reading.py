"""Reading a reply into claims. Where two readers want the same words, the more particular one gets them."""

import re
from bisect import bisect_left
from dataclasses import replace

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.codes import read_codes, read_letters, with_its_letters
from factbound.guard.exact.claims.flags import read_flags
from factbound.guard.exact.claims.model import Claim, Reading, Weight
from factbound.guard.exact.claims.names import Weighed, held_names, numbered_name, read_names
from factbound.guard.exact.claims.qualities import read_deeds, read_hours, read_terms
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.document import Document, Span
from factbound.guard.exact.text.mood import Mood, Moods
from factbound.guard.exact.text.words import COMMON, canonical_set
from factbound.guard.exact.values.addresses import SUFFIXES, Address
from factbound.guard.exact.values.base import Mention
from factbound.guard.exact.values.codes import Code, Custom
from factbound.guard.exact.values.hours import Hours
from factbound.guard.exact.values.moments import Date
from factbound.guard.exact.values.names import VENUES
from factbound.guard.exact.values.qualities import Flag, Term
from factbound.guard.exact.values.quantities import Quantity
from factbound.guard.exact.values.scanning import scan

_CUES = lexicon.load("cues")
_NUMBERED_PARTS = lexicon.word_set(_CUES["numbered_parts"])
_NUMBERED_LIST = re.compile(rf"\b{lexicon.any_of(_NUMBERED_PARTS)} \d(?:, \d)*(?:,|,? and|,? or) $")
_BEFORE_ONE = lexicon.word_set(_CUES["before_one"])
_DAYS = re.compile(r"[a-z]+day (?:to|through|-) [a-z]+day|[a-z]+day-[a-z]+day")
_AT_A_PLACE = re.compile(r" at (?:the )?[A-Z]")
_PARTS_OF_A_REPLY = canonical_set(_CUES["parts_of_a_reply"])


def read_claims(document: Document, table: Table) -> list[Claim]:
    is_english = not document.is_foreign
    held = held_names(document, table)
    found: list[Weighed] = [(mention, Weight.PLAIN) for mention in _custom(document, table)]
    if is_english:
        found += read_hours(document, table)
    found += read_codes(document, table)
    reserved = [mention[:2] for mention, _ in found]
    found += [(mention, Weight.PLAIN) for mention, _ in held if isinstance(mention.value, Address)]
    reserved += [
        mention[:2] for mention, is_a_name in held if is_a_name or isinstance(mention.value, Address)
    ]
    held = [(mention, is_a_name) for mention, is_a_name in held if not isinstance(mention.value, Address)]
    for mention in scan(document, reserved, _streets(table)):
        if model := numbered_name(document, table, mention):
            found.append((model, Weight.PLAIN))
        elif (weight := _weight(document, mention)) is not None:
            found.append((with_its_letters(document, table, mention), weight))
    found += read_letters(document, table)
    taken = bytearray(len(document.text))
    for (start, end, _), _ in found:
        taken[start:end] = b"\1" * (end - start)
    if is_english:
        names = list(read_names(document, table, [mention for mention, _ in held], taken))
        flags = list(read_flags(document, table))
        flagged = {mention.start for mention, _ in flags}
        terms = [pair for pair in read_terms(document, table) if pair[0].start not in flagged]
        qualities = [pair for pair in (*flags, *terms) if not taken[pair[0].start]]
        found += (
            _settled(document, names, {mention[:2] for mention, is_a_name in held if is_a_name}, qualities)
            if qualities
            else names
        )
        found += read_deeds(document, table)
    else:
        found += [(mention, Weight.TENTATIVE) for mention, is_a_name in held if is_a_name]
    found.sort(key=lambda pair: pair[0].start)
    question = table.said[-1][1] if table.said else ""
    reading = Reading(document, [mention for mention, _ in found], Moods(document), question)
    for index, ((start, end, value), weight) in enumerate(found):
        claim = Claim(reading, document, index, start, end, value, weight)
        reading.claims.append(_with_its_truth(claim) if isinstance(value, Flag | Hours) else claim)
    return reading.claims


def _settled(
    document: Document, names: list[Weighed], held: set[Span], qualities: list[Weighed]
) -> list[Weighed]:
    """A quality may be written with capitals, as "Wi-Fi" is, but is not read out of a longer name."""
    starts = [mention.start for mention, _ in names]
    kept, dropped = [], set()
    for pair in qualities:
        start, end, _ = pair[0]
        index = bisect_left(starts, end) - 1
        if index >= 0 and (name := names[index][0]).end > start:
            rest = document.words_in(name.start, start) + document.words_in(end, name.end)
            is_a_tier = isinstance(value := pair[0].value, Term) and value.group == "tier"
            is_held = (name.start, name.end) in held and (rest or not is_a_tier)
            is_a_venue = not VENUES.isdisjoint(document.words_in(start, end))
            is_a_place = rest and is_a_venue and names[index][1] is Weight.POINTED
            if is_held or is_a_place or not COMMON.issuperset(rest):
                continue
            dropped.add(index)
        kept.append(pair)
    return kept + [pair for index, pair in enumerate(names) if index not in dropped]


def _with_its_truth(claim: Claim) -> Claim:
    """To deny a yes is to assert a no."""
    value = claim.value
    if isinstance(value, Flag) and claim.mood is Mood.DENIED:
        claim.value, claim.known_mood = replace(value, truth=not value.truth), Mood.ASSERTED
    elif (
        isinstance(value, Flag)
        and claim.mood is Mood.ADVICE
        and _AT_A_PLACE.match(claim.document.text, claim.end)
    ):
        claim.known_mood = Mood.ASSERTED  # "go to the ER at Elm Clinic" takes the ER for granted
    elif isinstance(value, Hours) and not value.is_timed and claim.is_denied:
        claim.known_mood = Mood.ASSERTED  # the reader of hours has already taken the "not"
    return claim


def _custom(document: Document, table: Table) -> list[Mention]:
    return [
        Mention(*match.span(), Custom(kind.name, kind.normalize(match[0])))
        for kind in table.settings.kinds
        for match in re.finditer(kind.pattern, document.text)
        if match[0]
    ]


def _streets(table: Table) -> frozenset[str]:
    """The words of held streets that have no suffix, such as Broadway."""
    addresses = [fact.value for fact in table.stored(Address)]
    bare = [address.street for address in addresses if address.number and SUFFIXES.isdisjoint(address.street)]
    return frozenset().union(*bare) - COMMON if bare else frozenset()


def _weight(document: Document, mention: Mention) -> Weight | None:
    """None for a number that only orders the reply: "Option 2", "three tips"."""
    start, end, value = mention
    if isinstance(value, Quantity) and not value.dimension:
        before = document.word_before(start)
        if before in _NUMBERED_PARTS and value.number < 20 and document.lower[start - 2].isalpha():
            return None
        if _NUMBERED_LIST.search(document.lower, max(start - 30, 0), start):
            return None
        if before in _BEFORE_ONE and document.lower[start:end] == "one":
            return None
        if document.lower.startswith("one of ", start) or not _PARTS_OF_A_REPLY.isdisjoint(
            document.words_in(end, end + 24)[:2]
        ):
            return None
        return Weight.TENTATIVE if value.is_spelled or (value.number <= 1 <= value.step) else Weight.PLAIN
    if isinstance(value, Quantity) and value.is_spelled and value.number == 1 and value.kind == "duration":
        return Weight.TENTATIVE
    if (
        isinstance(value, Address)
        and not value.street
        and document.word_before(end).isdigit()
        and document.lower.startswith("unit", start)
    ):
        return Weight.TENTATIVE
    if isinstance(value, Code) and not value.is_plainly_one and not value.is_tail:
        return Weight.TENTATIVE
    if isinstance(value, Date) and value.day is None and value.month is None:
        is_in_a_range = any(
            match.start() <= start < match.end()
            for match in _DAYS.finditer(document.lower, max(start - 20, 0), end + 20)
        )
        return None if is_in_a_range else Weight.TENTATIVE
    return Weight.PLAIN
