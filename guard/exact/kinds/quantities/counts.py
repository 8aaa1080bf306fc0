"""Numbers with no unit: counts, years, model numbers."""

import re
from collections import Counter

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field, words_held
from factbound.guard.exact.facts.numbers import PLAIN, WRITTEN, Known, Numbers
from factbound.guard.exact.facts.topic import is_general_knowledge
from factbound.guard.exact.kinds.dates import ends_of_terms
from factbound.guard.exact.kinds.phones import is_public
from factbound.guard.exact.kinds.quantities.arithmetic import Arithmetic
from factbound.guard.exact.kinds.quantities.tolerance import BOUNDS, hedge_of, matching
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.amounts import Amount
from factbound.guard.exact.text.reply import NAME, Reply
from factbound.guard.exact.text.wording import (
    NOUNS_AFTER,
    is_advice,
    is_english,
    is_excused,
    is_unsure,
    opens_with_an_order,
)
from factbound.guard.exact.text.words import Words, split, words_of
from factbound.guard.verdict import Finding

_WORDING = lexicon.load("wording")
_SYNONYMS = {name: words_of(listing) for name, listing in lexicon.load("keys")["counted"].items()}
_PORTIONS = lexicon.word_set(lexicon.load("keys")["portions"])
_PLURAL_AFTER = re.compile(rf"(?: (?!{any_of(_WORDING['function_words'])}\b)[a-z]+){{1,2}}(?<=s)\b")
_LABEL_BEFORE = re.compile(r"(?:(?P<label>[a-z]+)(?::| is| of)? |(?<![a-z])[x×] ?)$")
_STATING = re.compile(
    r"(?:\b(?:is|are|of|for|found|has|have|ext|extension)|'s|:|ext\.|\b(?:it|they) [a-z]+) $"
)
_NUMBERED_PART = re.compile(rf"\b{any_of(_WORDING['numbered_parts'])} (?:\d+(?:,| and|, and| &) )*$")
_NOT_A_COUNT = re.compile(
    rf"s\b|/\d| times (?:as|more|the)\b|[ -](?:[a-z]+ )?{any_of(_WORDING['parts_of_a_reply'])}\b"
)
_ONLY = re.compile(r"(?:\b(?:is|has|have)|'s) (?:only|just) $|\bonly (?:has|have) $")
_LEFT_OVER = re.compile(r"(?: [a-z]+){1,2} (?:left|remaining)\b")
_LEFT_KEYS = frozenset(("left", "remaining", "available", "stock"))
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_BEFORE_A_NAME = re.compile(r" [A-Z]")
_DIGITS = re.compile(r"\d+")
_GOODS = (("item",), ("product",))
_EXTENSION = ("ext", "extension")
_BEFORE_A_YEAR = ("until", "till", "through", "to", "in")
_LIMIT = re.compile(r"\b(?:max|min(?:imum)?\b|limit|up to|at (?:most|least)|capacity)")
_HOLDING = re.compile(r"\b(?:there are|has|have|comes? in) $")
_NAME_IN_STOCK = re.compile(r"(?: +[A-Z][\w-]*){1,4}(?: +[a-z]+)? +in stock\b")
_MEASURES = frozenset(("rating", "money", "distance"))


def check_number(reply: Reply, evidence: Evidence, amount: Amount, arithmetic: Arithmetic) -> Finding | None:
    start, end = amount.start, amount.end
    written = reply.lower[start:end]
    is_article = amount.spelled and 0 < amount.number <= 1 and not reply.preceded_by(_ONLY, start)
    if is_article or _NOT_A_COUNT.match(reply.lower, end):
        return None
    if is_public(written) and not _PLURAL_AFTER.match(reply.lower, end):
        return None
    nouns = ("stock",) if _is_stock_of_a_name(reply, evidence, amount) else _nouns(reply, amount)
    counted = [
        known
        for index in evidence.about(start, end, _counted)
        for noun in nouns
        for known in index.get(noun, ())[:FEW]
    ]
    if not counted and (size := _exceeded_list(reply, evidence, amount, nouns)):
        return reply.finding("count", start, end, str(size))
    if not counted and (amount.spelled or not _is_claim(reply, evidence, amount)):
        return None
    hedge = hedge_of(reply, amount)
    if _is_supported(reply, evidence, amount, hedge, counted):
        return None
    if arithmetic.explains(
        amount, hedge, is_labelled=bool(counted) and not _is_the_rest(reply, end, counted)
    ):
        return None
    echoed = bool(
        matching(amount, None, evidence.user.index(Numbers), WRITTEN)
    ) or written in evidence.user.index(_digits)
    if echoed and (arithmetic.is_compared(amount, counted) or _is_within_limits(reply, amount, counted)):
        return None
    if is_excused(reply, start, end, echoed=echoed, contradicted=bool(counted)):
        return None
    return reply.finding("count" if counted else "number", start, end, counted[0].shown if counted else None)


def _is_the_rest(reply: Reply, end: int, counted: list[Known]) -> bool:
    """How many are left has to be worked out, unless a field says it."""
    is_held = any(not _LEFT_KEYS.isdisjoint(known.field.key.written) for known in counted)
    return not is_held and len(counted) > 1 and _LEFT_OVER.match(reply.lower, end) is not None


def _exceeded_list(reply: Reply, evidence: Evidence, amount: Amount, nouns: Words) -> int | None:
    """The length of a list that is shorter than stated. A smaller number may count a part of it."""
    if not nouns or amount.upper or not reply.preceded_by(_HOLDING, amount.start):
        return None
    size = sum(lengths[nouns[0]] for lengths in evidence.about(amount.start, amount.end, _list_lengths))
    if not 0 < size < amount.number or is_advice(reply, amount.start, amount.end):
        return None
    is_held = evidence.everything.index(Numbers).between(WRITTEN, amount.number, amount.number)
    return None if is_held or is_unsure(reply, amount.start, amount.end) else size


def _list_lengths(fields: list[Field]) -> Counter[str]:
    """By the last word of the key, for lists of plain values."""
    return Counter(
        field.key.words[-1]
        for field in fields
        if field.key.words and not field.is_prose and isinstance(field.holder.get(field.key.path[-1]), list)
    )


def _is_within_limits(reply: Reply, amount: Amount, counted: list[Known]) -> bool:
    """A party of four is no rival to a maximum of six, unless it is given as the limit."""
    if _LIMIT.search(reply.lower, *reply.sentence(amount.start)):
        return False
    return bool(counted) and all(
        ("maximum" if known.value > amount.number else "minimum") in known.field.key.roles
        for known in counted
    )


def _is_stock_of_a_name(reply: Reply, evidence: Evidence, amount: Amount) -> bool:
    """As in "nine Corvid lamps in stock". A number no greater than that of the records may count those."""
    is_named = _NAME_IN_STOCK.match(reply.text, amount.end) is not None
    return is_named and amount.number > max(evidence.everything.index(_sizes))


def _nouns(reply: Reply, amount: Amount) -> Words:
    """What is being counted: the words after the number, or its label."""
    if header := reply.column_header(amount.start):
        return reply.words_in(*header)
    if ordinal := _ORDINAL.match(reply.lower, amount.end):
        return ("floor",) if reply.lower.startswith(" floor", ordinal.end()) else ()
    if match := NOUNS_AFTER.match(reply.lower, amount.end):
        return split(match[0])
    if match := reply.preceded_by(_LABEL_BEFORE, amount.start, reach=24):
        return split(match["label"] or "quantity")
    return ()


def _is_claim(reply: Reply, evidence: Evidence, amount: Amount) -> bool:
    start, end = amount.start, amount.end
    if reply.preceded_by(_NUMBERED_PART, start) or _ORDINAL.match(reply.lower, end):
        return False
    if evidence.text_only:
        return amount.number > 5 or amount.step < 1
    if reply.previous_word(start) in _EXTENSION:
        return True
    if amount.number < 100 and reply.previous_word(start) in ("call", "ring", "dial"):
        return False  # the start of a number that is spelled in letters
    if amount.number > 999 or _BEFORE_A_NAME.match(reply.text, end) or evidence.continues_a_value(start):
        return True
    is_stated = amount.step < 1 or NOUNS_AFTER.match(reply.lower, end) or reply.preceded_by(_STATING, start)
    if not is_stated and is_english(reply) and not reply.column_header(start):
        return False
    names_a_record = NAME in reply.read[slice(*reply.sentence(start))]
    if is_advice(reply, start, end) or (opens_with_an_order(reply, start) and not names_a_record):
        return False
    return _has_bare_numbers(evidence) or not is_general_knowledge(reply, evidence, start, end)


def _has_bare_numbers(evidence: Evidence) -> bool:
    return PLAIN in evidence.everything.index(Numbers).listed or bool(evidence.everything.index(_counted))


def _is_supported(
    reply: Reply, evidence: Evidence, amount: Amount, hedge: str | None, counted: list[Known]
) -> bool:
    start, end = amount.start, amount.end
    matched = [
        known
        for numbers in evidence.about(start, end, Numbers)
        for known in matching(amount, hedge, numbers, WRITTEN)
    ]
    if counted:
        if hedge in BOUNDS and any((known.value < amount.number) == (hedge == "under") for known in counted):
            return True
        counters = {known.field for known in counted}
        return any(known.field in counters or len(known.field.words) > 2 for known in matched)
    if reply.previous_word(start) in _EXTENSION:
        return any(reply.lower[start:end] in held for held in evidence.about(start, end, _extensions))
    if amount.number in evidence.everything.index(_sizes):
        return True
    may_be_year = amount.number > 999 and reply.previous_word(start) in _BEFORE_A_YEAR
    if may_be_year and any(day.year == amount.number for day in ends_of_terms(evidence)):
        return True
    noun = (NOUNS_AFTER if amount.number < 100 else _PLURAL_AFTER).match(reply.text, end)
    if noun and amount.step == 1 and is_english(reply) and not evidence.text_only:
        return any(known.field.key.type not in _MEASURES or _is_an_aside(known) for known in matched)
    if matched or (amount.step < 1 and not evidence.text_only):
        return bool(matched)
    runs = {digits.lstrip("0") for digits in _DIGITS.findall(reply.lower, start, end)}
    return any(runs <= index for index in evidence.about(start, end, _digits))


def _is_an_aside(known: Known) -> bool:
    """As the number of reviews in "4.7 (312)"."""
    return f"({known.value:g}" in known.field.text


def _counted(fields: list[Field]) -> dict[str, list[Known]]:
    """The numbers of things, under each word for what they count. An item's quantity counts the item."""
    index: dict[str, list[Known]] = {}
    names = {
        field.record: field.words
        for field in fields
        if field.key.type == "name" or field.key.written in _GOODS
    }
    for field in fields:
        if (
            field.key.type in ("count", "hours", None)
            and not field.key.unit
            and field.as_text.isdecimal()
            and len(field.as_text) < 10
        ):
            nouns = set(split(" ".join(field.key.written))) & field.key.labels
            if field.key.written[:1] == ("per",) or _PORTIONS.issuperset(field.key.written):
                nouns = set(field.key.words[: -len(field.key.written)][-1:]) or nouns
            if not nouns.isdisjoint(("quantity", "qty")):
                nouns.update(names.get(field.record, ()))
            for noun in nouns.union(*(_SYNONYMS.get(noun, ()) for noun in nouns)):
                index.setdefault(noun, []).append(Known(int(field.as_text), field))
    return index


def _sizes(fields: list[Field]) -> set[float]:
    """How many items each list has, and how many records there are in all, with or without the first."""
    records = {field.record for field in fields if field.key.path}
    lists = Counter((record.parent, record.list_start) for record in records)
    values = Counter((id(field.holder), field.key) for field in fields)
    top = sum(record.parent is None for record in records)
    return {*lists.values(), *(size for size in values.values() if size > 1), top, top - 1}


def _extensions(fields: list[Field]) -> set[str]:
    return words_held([field for field in fields if field.key.type != "address"])


def _digits(fields: list[Field]) -> set[str]:
    """Every run of digits, those in addresses, dates, codes and the key `iso9001` included."""
    texts = (" ".join(field.key.written) if field.value is True else field.text for field in fields)
    return {digits.lstrip("0") for text in texts for digits in _DIGITS.findall(text)}
