"""Finding the names in a reply: those that the facts hold, and capitalised runs that they may not."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Weight
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.document import Document, Shape
from factbound.guard.exact.text.words import (
    COMMON,
    FUNCTION_WORDS,
    Phrases,
    canonical,
    canonical_set,
    indexes_of,
)
from factbound.guard.exact.values.addresses import DIRECTIONS, PLAIN_SUFFIXES, Address, stored_address
from factbound.guard.exact.values.base import Mention
from factbound.guard.exact.values.names import GENERIC, VENUES, Name, capitalised_runs

Weighed = tuple[Mention, Weight]

_LISTS = lexicon.load("names")
_POINTER = re.compile(rf"\b{any_of(_LISTS['pointers'])}:? (?:(?:the|a|an) )?[\"']?$")
_PREDICATE = re.compile(rf"[\"']?,? {any_of(_LISTS['predicates'])}\b")
_NO_NAME_AFTER = re.compile(rf"(?:\b{any_of(_LISTS['not_names_after'])},? (?:on |the )?[\"']?|> )$")
_NO_NAME_BEFORE = canonical_set(_LISTS["not_names_before"])
_BREAK = re.compile(r"[.!?:|\n(]| - ")
_LABEL_END = re.compile(r"[^\w\n]*(?:\([^)\n]*\))? *(?::|$|\n| - )")
_ORDINARY = COMMON | GENERIC
_EXTENDS_A_NAME = DIRECTIONS | GENERIC


def held_names(document: Document, table: Table) -> list[tuple[Mention, bool]]:
    """Where the reply has a field's very words, and whether that field is a record's name."""
    present = set(document.words)
    whole = [(fact.value.words, fact) for fact in table.names if present.issuperset(fact.value.words)]
    # One of several things may go by its last word: "the stove".
    listed = (
        fact
        for fact in table.names
        if fact.key.type == "name" and fact.record.parent and len(fact.value.words) > 1
    )
    heads = [
        (fact.value.words[-1:], fact)
        for fact in listed
        if fact.value.words[-1] in present and fact.value.words[-1] not in _ORDINARY
    ]
    phrases = Phrases((*whole, *heads))
    found = []
    for first, last, facts in phrases.find(document.words, present):
        start, words = document.starts[first], document.words[first:last]
        is_a_name = any(fact.key.type == "name" and fact.value.words == words for fact in facts)
        is_everyday = (
            len(words) == 1 and words[0] in COMMON and not (is_a_name and document.text[start].isupper())
        )
        if facts[0].key.type == "address" and words[0].isdigit() and len(words) > 2:
            found.append(
                (
                    Mention(
                        start,
                        document.ends[last - 1],
                        stored_address(document.lower[start : document.ends[last - 1]]),
                    ),
                    False,
                )
            )
        elif (
            not is_everyday
            and (is_a_name or (words[0].isalpha() and not FUNCTION_WORDS.issuperset(words)))
            and not (
                FUNCTION_WORDS.issuperset(words)
                and _opens(document, first)
                and not document.line(start).cells
            )
        ):
            name = Name.of(words, is_proper=not document.text[start].islower())
            found.append((Mention(start, document.ends[last - 1], name), is_a_name))
    return found


def numbered_name(document: Document, table: Table, number: Mention) -> Mention | None:
    """A number after a word that a held name has before its own number: "Aero 15" beside the Aero 14."""
    index = document.index(number.start)
    if number.value.kind != "number" or not index or not document.text[document.starts[index - 1]].isupper():
        return None
    for fact in table.names:
        words = fact.value.words
        if fact.key.type == "name" and any(
            a == document.words[index - 1] and b.isdigit() for a, b in pairwise(words)
        ):
            first = index - 1
            while (
                first
                and document.words[first - 1] not in COMMON
                and document.text[document.starts[first - 1]].isupper()
            ):
                first -= 1
            return Mention(document.starts[first], number.end, Name.of(document.words[first : index + 1]))
    return None


def read_names(
    document: Document, table: Table, held: Sequence[Mention], taken: bytearray
) -> Iterator[Weighed]:
    """`taken` marks the characters of other values."""
    pending = [mention for mention in reversed(held) if taken.find(1, mention.start, mention.end) < 0]
    has_streets = bool(table.stored(Address)) or not table.texts
    for start, end in _runs(document, table, taken):
        inside = []
        while pending and pending[-1].start < end:
            mention = pending.pop()
            if mention.end <= start:
                yield mention, Weight.TENTATIVE
            else:
                inside.append(mention)
        if inside and inside[0].start <= start and inside[0].end >= end:
            yield inside[0], Weight.PLAIN
        elif not inside and (listed := _catalogued(document, table, start, end)):
            yield listed, Weight.PLAIN
        elif not inside and canonical(document.lower[start:end] or "a") in _ORDINARY:
            continue
        elif unknown := _unknown_name(document, start, end, inside, has_streets=has_streets):
            yield unknown
        else:
            yield from ((mention, Weight.PLAIN) for mention in inside)
    yield from ((mention, Weight.TENTATIVE) for mention in reversed(pending))


def _catalogued(document: Document, table: Table, start: int, end: int) -> Mention | None:
    """A name in `known_names` is one even if its words are common, unless it only opens a sentence."""
    if not table.settings.known_names or _opens(document, document.index(start)):
        return None
    words = document.words_in(start, end)
    is_listed = words and COMMON.issuperset(words) and table.is_catalogued(Name.of(words))
    return Mention(start, end, Name.of(words)) if is_listed else None


def _runs(document: Document, table: Table, taken: bytearray) -> list[tuple[int, int]]:
    """Capitalised runs, cut at other values; catalogued names; and places written without capitals."""
    runs = []
    for start, end in capitalised_runs(document.text):
        while (cut := taken.find(1, start, end)) >= 0:
            if cut > start:
                runs.append((start, cut - 1))
            start = cut + len(taken[cut:end]) - len(taken[cut:end].lstrip(b"\1"))
        if start < end:
            runs.append((start, end))
    more = list(_lower_case_places(document))
    if table.settings.known_names:
        more += [
            (document.starts[first], document.ends[last - 1])
            for first, last, _ in table.settings.catalogue.find(document.words)
            if not COMMON.issuperset(document.words[first:last])
            or not (_opens(document, first) or document.text[document.starts[first]].islower())
        ]
    for start, end in more[:100]:
        runs = [run for run in runs if run[1] <= start or run[0] >= end] + [(start, end)]
    return sorted(runs) if more else runs


def _opens(document: Document, index: int) -> bool:
    """Whether a word has its capital from its place, at the start of a sentence, a cell or a list item."""
    return (
        index == 0
        or _BREAK.search(document.text, document.ends[index - 1], document.starts[index]) is not None
    )


def _lower_case_places(document: Document) -> Iterator[tuple[int, int]]:
    """As in "go to lakeside western hospital", in a reply that uses no capitals for names."""
    if not document.text[:1].islower():
        return
    for last in indexes_of(VENUES, document.words):
        first = last
        while (
            first > max(last - 3, 0)
            and document.words[first - 1] not in COMMON
            and document.words[first - 1].isalpha()
        ):
            first -= 1
        if first < last:
            yield document.starts[first], document.ends[last]


def _unknown_name(
    document: Document, start: int, end: int, held: list[Mention], *, has_streets: bool
) -> Weighed | None:
    """The run as one name, unless it holds nothing beyond known names and everyday words."""
    words = document.words
    first, last = document.index(start), document.index(end)
    if first == last:
        return None
    opens = _opens(document, first)
    covered = {
        index
        for mention in held
        for index in range(document.index(mention.start), document.index(mention.end))
    }
    while first < last and first not in covered and words[first] in (COMMON if opens else FUNCTION_WORDS):
        if words[first] in GENERIC and last - first > 1 and words[first] != "new":
            break
        first += 1
    while last > first and last - 1 not in covered and words[last - 1] in FUNCTION_WORDS:
        last -= 1
    rest = [words[index] for index in range(first, last) if index not in covered]
    if held:
        if all(word in COMMON and word not in _EXTENDS_A_NAME for word in rest):
            return None
        first, last = min(first, *covered), max(last, max(covered) + 1)
    elif not rest or (len(rest) == 1 and (rest[0] in COMMON or rest[0] in GENERIC or len(rest[0]) < 2)):
        return None
    is_first = document.starts[first] <= start
    if opens and is_first and len(rest) == last - first == 1 and not _may_be_a_name(document, start, end):
        return None
    start, end, run = document.starts[first], document.ends[last - 1], words[first:last]
    if (
        has_streets
        and len(run) > 1
        and not held
        and not PLAIN_SUFFIXES.isdisjoint(run[-1 - (run[-1] in DIRECTIONS) :][:1])
    ):
        return Mention(start, end, Address(street=Name.of(run).telling)), Weight.PLAIN
    return Mention(start, end, Name.of(run)), _weight(
        document,
        start,
        end,
        run,
        opens and (is_first or len(run) > 1 or _LABEL_END.match(document.text, end) is not None),
    )


def _may_be_a_name(document: Document, start: int, end: int) -> bool:
    """One word that opens a sentence is a name only if something is said of it, or it is a field's value."""
    is_a_value = document.text[start - 2 : start] in (": ", "- ") or document.text[start:end].isupper()
    return is_a_value or document.lower.startswith((" is ", " has ", " in ", " also "), end)


def _weight(document: Document, start: int, end: int, run: tuple[str, ...], opens: bool) -> Weight:
    lead, following = document.lower[max(start - 30, 0) : start], document.words_in(end, end + 2)
    is_everyday = all(word in COMMON or word in GENERIC for word in run)
    is_an_abbreviation = (
        len(run) == 1
        and end - start < 5
        and document.text[start : end - 1].isupper()
        and not _POINTER.search(lead)
        and not lead.endswith((" to ", "with ", " by "))
    )
    if (
        is_an_abbreviation
        or _NO_NAME_AFTER.search(lead)
        or not _NO_NAME_BEFORE.isdisjoint((run[-1], *following[:1]))
    ):
        return Weight.TENTATIVE
    is_a_place = not VENUES.isdisjoint(run) and len(run) > 1
    if is_a_place and not is_everyday:
        return Weight.POINTED
    is_pointed = _POINTER.search(lead) or (
        _PREDICATE.match(document.lower, end) and not run[0].endswith("ing")
    )
    if is_everyday:
        return Weight.POINTED if is_a_place and is_pointed else Weight.TENTATIVE
    if opens and len(run) == 1:
        is_a_value = lead.rstrip().endswith(":") and _LABEL_END.match(document.text, end)
        return Weight.PLAIN if is_a_value else Weight.TENTATIVE
    is_a_label = opens and not lead.rstrip().endswith(":") and _LABEL_END.match(document.text, end)
    if (
        is_a_label
        and document.line(start).shape is Shape.ITEM
        and len(run) > 1
        and document.line(start).end - end < 3
        and COMMON.isdisjoint(run)
    ):
        return Weight.PLAIN  # an item of a list that is nothing but a name
    if is_a_label or document.line(start).shape is Shape.HEADING:
        return Weight.TENTATIVE
    return Weight.POINTED if is_pointed else Weight.PLAIN
