"""The one scan that reads the values of any text: a reply, a field, a passage or the user's words.

At each place where a value can start, the readers are tried from the most particular shape to the least.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from factbound.guard.exact.text.document import Document, Span
from factbound.guard.exact.text.words import indexes_of
from factbound.guard.exact.values.addresses import UNIT_WORDS, read_address, read_postcode, read_unit
from factbound.guard.exact.values.base import Mention, Mentions
from factbound.guard.exact.values.codes import (
    PLACEHOLDER,
    PLACEHOLDER_WORDS,
    Code,
    Placeholder,
    chunk_start,
    read_code,
)
from factbound.guard.exact.values.contacts import read_links, read_phone
from factbound.guard.exact.values.moments import DATE_OPENERS, TIME_OPENERS, read_clock, read_date
from factbound.guard.exact.values.quantities import (
    ARTICLE_UNITS,
    CURRENCIES,
    NUMBER_WORDS,
    Quantity,
    read_quantity,
)

_OPENERS = DATE_OPENERS | TIME_OPENERS | NUMBER_WORDS | UNIT_WORDS | ARTICLE_UNITS
_NUMERAL = re.compile(r"[0-9]+")
_HYPHENATED_WORD = re.compile(r"(?:[a-z]{2,}-)+|x|t")
_AFTER_AN_AMOUNT = re.compile(r"\d[a-z]? an? $")
_CODE_PREFIX = re.compile(r"(?<![\w.])([A-Z]{2,5}) $")
_SPACED_CODE = re.compile(r"\d{3,4}[a-z]?\b(?![-,.:/]\d| \d)")
"""As in "CHEM 231" and "NW 482"."""
_NO_PREFIXES = frozenset((*CURRENCIES, "nhs", "aqi", "spf", "id", "pin", "us", "uk", "am", "pm"))
_MILLIONS = re.compile(r"(\d{1,3}(?:\.\d{1,3})?)M\b(?!-)")
_SHARES_A_UNIT = re.compile(r" (?:of(?: the| your| its)?|[x×]) ")
_THOUSANDS = re.compile(r"\d+k-")
_GOES_ON = re.compile(r"[a-z_\d]|-[a-z]*\d|\.\d")


def scan(
    document: Document, taken: Sequence[Span] = (), streets: frozenset[str] = frozenset()
) -> list[Mention]:
    """The values outside the spans that are already taken, in order."""
    text, lower = document.text, document.lower
    found = read_links(lower)
    if "`" not in document.original and (
        "{" in text or not PLACEHOLDER_WORDS.isdisjoint(document.vocabulary)
    ):
        found += [
            Mention(*match.span(), Placeholder(match[0].lower())) for match in PLACEHOLDER.finditer(text)
        ]
    busy = sorted([*taken, *(mention[:2] for mention in found)], reverse=True)
    starts = [match.start() for match in _NUMERAL.finditer(lower)]
    if openers := _OPENERS & document.vocabulary:
        starts += [document.starts[index] for index in indexes_of(openers, document.written)]
        starts.sort()
    free = 0
    for start in starts:
        while busy and busy[-1][0] <= start:
            free = max(free, busy.pop()[1])
        if start >= free:
            is_numeral = lower[start] <= "9"
            if (
                mentions := _at_numeral(text, lower, start, streets)
                if is_numeral
                else _at_word(document, start)
            ):
                found += mentions
                free = mentions[-1].end
    found.sort(key=lambda mention: mention.start)
    if " of " in lower or "×" in lower or " x " in lower:
        _share_units(lower, found)
    return found


def _share_units(lower: str, found: list[Mention]) -> None:
    """As in "20 of the 25 kWh" and "3.5 × 4.5 cm"."""
    for (start, _, whole), (_, end, bare) in pairwise(reversed(found)):
        if (
            isinstance(whole, Quantity)
            and isinstance(bare, Quantity)
            and not bare.dimension
            and whole.kind in ("measure", "distance", "duration")
            and _SHARES_A_UNIT.fullmatch(lower, end, start)
            and (whole.kind == "distance" or (bare.number <= whole.number and " of " in lower[end:start]))
        ):
            bare.dimension, bare.unit = whole.dimension, whole.unit
            bare.settle()


def _at_numeral(text: str, lower: str, start: int, streets: frozenset[str]) -> Mentions:
    before = lower[start - 1] if start else " "
    if (before.isalpha() and before.isascii()) or before in "_-":
        opening = chunk_start(lower, start)
        lead = lower[opening:start]
        is_a_word = (
            _HYPHENATED_WORD.fullmatch(text, opening, start)
            or lead in CURRENCIES
            or (not lead.strip("-0123456789t") and (lead != "t" or lower[opening - 1 : opening].isdigit()))
        )
        if (
            not is_a_word
            and not _THOUSANDS.fullmatch(lead)
            and not (lead.endswith(("am-", "pm-", "day-")) or lead[:-1] in DATE_OPENERS)
        ):
            return read_postcode(text, opening) or read_code(lower, opening)
    if before == " " and (code := _spaced_code(text, lower, start)):
        return (code,)
    if lower.startswith(("24/7", "/7"), start - (lower[start - 3 : start] == "24/")):
        return ()
    if before in "$€£":
        return read_quantity(lower, start)
    mentions = (
        read_date(lower, start)
        or read_phone(text, lower, start)
        or read_clock(lower, start)
        or read_address(text, start, streets)
    )
    if mentions:
        return mentions
    amounts = read_quantity(lower, start)
    if amounts and (millions := _MILLIONS.match(text, start)):
        number, step = float(millions[1]) * 1e6, 10.0 ** (6 - len(millions[1].partition(".")[2]))
        return (Mention(*millions.span(), Quantity(number, step).settle()),)
    if not amounts or _GOES_ON.match(lower, amounts[-1].end):
        return read_code(lower, start)
    return (
        amounts
        if amounts[0].value.kind != "number"
        else read_code(lower, start, unless_plain=True) or amounts
    )


def _spaced_code(text: str, lower: str, start: int) -> Mention | None:
    prefix = _CODE_PREFIX.search(text[max(start - 8, 0) : start])
    if not prefix or prefix[1].lower() in _NO_PREFIXES or not (code := _SPACED_CODE.match(lower, start)):
        return None
    amounts = read_quantity(lower, start)
    if not amounts or amounts[0].value.kind != "number":
        return None
    return Mention(start - len(prefix[0]), code.end(), Code.of(f"{prefix[1]} {code[0]}".lower()))


def _at_word(document: Document, start: int) -> Mentions:
    lower, word = document.lower, document.written[document.index(start)]
    if word in DATE_OPENERS:
        return read_date(lower, start)
    if word in UNIT_WORDS:
        return read_unit(lower, start)
    if word in ARTICLE_UNITS:
        article = document.word_before(start)
        is_a_rate = _AFTER_AN_AMOUNT.search(lower[max(start - 12, 0) : start])
        return (
            read_quantity(lower, start - len(article) - 1) if article in ("a", "an") and not is_a_rate else ()
        )
    return (word in TIME_OPENERS and read_clock(lower, start)) or read_quantity(lower, start)
