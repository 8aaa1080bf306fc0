"""Street addresses, units and postcodes. Cities are checked as names."""

import re
from collections.abc import Iterator

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.streets import DIRECTIONS, PREFIXES, Part, address_parts
from factbound.guard.exact.text.wording import is_excused
from factbound.guard.exact.text.words import Words, split
from factbound.guard.verdict import Finding

_TOKEN = re.compile(r"[a-z0-9]+")
_HOUSE_NUMBERS = {word: str(number) for word, number in lexicon.load("numbers")["words"].items()}


class Addresses:
    """Addresses, each given as the fields that hold its parts."""

    def __init__(self, addresses: list[list[Field]]) -> None:
        self.all = addresses
        self._places: dict[Words, list[tuple[Words, int, list[Field]]]] = {}
        """By each pair of neighbouring words: the address's words, where the pair stands, and its fields."""
        self._tokens: set[str] | None = None
        for fields in addresses:
            words = tuple(word for field in fields for word in field.words if word not in DIRECTIONS)
            for index in range(len(words)):
                self._places.setdefault(words[index : index + 2], []).append((words, index, fields))

    def holds(self, part: Part) -> bool:
        """A reply may leave out a street's number or direction, but not change either."""
        if part.code:
            return part.code in self._all_tokens()
        street = tuple(word for word in part.street if word not in DIRECTIONS)
        stated = part.number + street
        if len(stated) < 2:
            return any(
                set(part.street).issubset(field.words) for fields in self.all[:FEW] for field in fields
            )
        for fields in self._holding(stated):
            if street == part.street or any(set(part.street).issubset(field.words) for field in fields):
                return True
        return any(_has_parts_apart(fields, part) for fields in self._holding(street))

    def _holding(self, stated: Words) -> Iterator[list[Field]]:
        for words, index, fields in self._places.get(stated[:2], ())[:FEW]:
            if words[index : index + len(stated)] == stated:
                yield fields

    def _all_tokens(self) -> set[str]:
        """The words as written, alone and joined to the next: a postcode may have a space or not."""
        if self._tokens is None:
            self._tokens = set()
            for field in (field for fields in self.all for field in fields):
                tokens = _TOKEN.findall(field.as_text)
                self._tokens.update(tokens, map(str.__add__, tokens, tokens[1:]))
        return self._tokens


def _has_parts_apart(fields: list[Field], part: Part) -> bool:
    """The house number or the direction may stand in a field of its own."""
    has_number = not part.number or any(field.words == part.number for field in fields)
    return has_number and set(part.street).issubset(word for field in fields for word in field.words)


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    for part in address_parts(reply):
        start, end = part.start, part.end
        reply.take(start, end)
        if any(
            _is_copied(part, reply.lower[start:end], lines) for lines in evidence.about(start, end, _lines)
        ):
            continue
        known = evidence.about(start, end, _in_address_fields)
        if any(addresses.holds(part) for addresses in known):
            continue
        if any(addresses.holds(part) for addresses in evidence.about(start, end, _in_other_text)):
            continue
        first = next((addresses.all[0] for addresses in known if addresses.all), [])
        echoed = evidence.user.index(_in_other_text).holds(part)
        if not is_excused(reply, start, end, echoed=echoed, contradicted=bool(first)):
            yield reply.finding("address", start, end, ", ".join(field.shown for field in first[:6]) or None)


def _lines(fields: list[Field]) -> list[str]:
    return [line for field in fields if field.key.type == "address" for line in field.text.split(", ")]


def _is_copied(part: Part, written: str, lines: list[str]) -> bool:
    """Most replies give a line as it stands or abbreviated, which needs no index of the addresses."""
    first = lines[:FEW]
    if written in first:
        return True
    words = split(first[0]) if first and part.street else ()
    if len(words) < 2:
        return False
    if words == part.number + part.street:
        return True
    number, street = _HOUSE_NUMBERS.get(words[0], words[0]), words[1:]
    # "Boul. Viau" is "Viau Boulevard" in English.
    is_turned_round = street[0] in PREFIXES and (*street[1:], street[0]) == part.street
    return part.number in ((), (number,)) and (street == part.street or is_turned_round)


def _in_address_fields(fields: list[Field]) -> Addresses:
    by_holder: dict[int, list[Field]] = {}
    for field in fields:
        if field.key.type == "address" and field.words:
            by_holder.setdefault(id(field.holder), []).append(field)
    return Addresses(
        [parts[first : first + FEW] for parts in by_holder.values() for first in range(0, len(parts), FEW)]
    )


def _in_other_text(fields: list[Field]) -> Addresses:
    return Addresses(
        [[field] for field in fields if field.key.type in (None, "name", "id") and field.as_text]
    )
