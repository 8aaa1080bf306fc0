"""Phone numbers, however they are grouped."""

import re
from collections.abc import Iterator

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field, words_held
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import is_denied, is_excused
from factbound.guard.verdict import Finding

EMERGENCY_NUMBERS = lexicon.word_set(lexicon.load("numbers")["emergency"])
_HELP_LINES = frozenset(lexicon.headings(lexicon.load("numbers")["help_lines"]))
_ID_WORDS = lexicon.word_set(lexicon.load("wording")["code_labels"]) - {"number"}
_FEWEST_DIGITS, _MOST_DIGITS = 7, 15
_NUMBER = re.compile(
    r"""(?=[\d(). -]{7})
        \d{1,15} (?: (?:\)[ -]?|[ .-]?\(|[ .-]) \d{1,10} ){0,6}
        (?![\d:a-z]|[,-]\w|\ (?:km|mi|min|[ap]m)\b)
    """,
    re.VERBOSE,
)
_PLAINLY_A_PHONE = re.compile(
    r"""\+.* | \(\d{2,5}\).*
       | (?:1[ .-])?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}
       | 0\d{1,4}(?:[ .-]\d{2,6}){2,4}""",
    re.VERBOSE,
)
_CUE = re.compile(r"\b(?:call|phone|telephone|tel|ring|dial|text|fax|reach|contact|line|hotline|helpline)")
_PART_OF_A_CODE = re.compile(r"(?:[a-z\d]-?|[$#])$")
_NOT_PART_OF_IT = re.compile(r"\(0\)|\b\d{4}-\d\d-\d\d\b")
_BEFORE_ITS_NUMBER = re.compile(r"(?: (?:help)?line)?(?:[,:]| at| on| is at)? \(?")
_SHORT_LINES = EMERGENCY_NUMBERS | lexicon.word_set(lexicon.load("numbers")["short_lines"])
_DIALLING = frozenset(("call", "calling", "dial", "dialing", "dialling", "ring", "phone"))
_SHORT_NUMBER = re.compile(
    r"\d{3}(?= *(?:$|[\n!?;)]|[.,](?!\w))| +(?:now|right|straight|immediately|at|for|if|or|and|to)\b)"
)
_NOT_DIGIT = re.compile(r"\D")


class Phones:
    def __init__(self, fields: list[Field]) -> None:
        self.first: str | None = None
        self._by_ending: dict[str, list[str]] = {}
        for field in fields:
            is_phone = field.key.type == "phone" or (
                field.key.type in ("hours", "id") and _PLAINLY_A_PHONE.fullmatch(field.text) is not None
            )  # `after_hours` and `number` may hold a number to call
            if is_phone or (field.text and (field.key.type in (None, "link") or field.is_prose)):
                for match in _NUMBER.finditer(_NOT_PART_OF_IT.sub("", field.as_text)):
                    digits = _NOT_DIGIT.sub("", match[0])
                    if len(digits) >= _FEWEST_DIGITS:
                        self._by_ending.setdefault(digits[-_FEWEST_DIGITS:], []).append(digits)
                        self.first = self.first or (field.shown if is_phone else match[0])

    def holds(self, stated: str) -> bool:
        """One may lack the other's country code or trunk zero. The reply may also leave out the area code."""
        return any(
            known.endswith(stated.lstrip("0")) or (len(known) > 8 and stated.endswith(known.lstrip("0")))
            for known in self._by_ending.get(stated[-_FEWEST_DIGITS:], ())[:FEW]
        )


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    for match in reply.at_numerals(_NUMBER):
        start, end = match.span()
        digits = _NOT_DIGIT.sub("", match[0].replace("(0)", ""))
        if len(digits) > 3 and is_public(digits):
            reply.take(start, end)
        elif _FEWEST_DIGITS <= len(digits) <= _MOST_DIGITS:
            has_opening = reply.lower.endswith(("+", "(") if ")" in match[0] else "+", 0, start)
            yield from _compare(reply, evidence, start - has_opening, end, digits)
    if not evidence.text_only and not reply.vocabulary.isdisjoint(_DIALLING):
        yield from _unknown_short_numbers(reply, evidence)


def _unknown_short_numbers(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    """Three digits to call that are neither a public line nor in the facts."""
    for match in reply.at_numerals(_SHORT_NUMBER):
        digits, (start, end) = match[0], match.span()
        is_dialled = reply.previous_word(start) in _DIALLING and reply.lower[start - 1] == " "
        if not is_dialled or digits in _SHORT_LINES or digits in evidence.everything.index(words_held):
            continue
        reply.take(start, end)
        verb = reply.lower.rfind(reply.previous_word(start), 0, start)
        if digits not in evidence.user.index(words_held) and not is_denied(reply, verb):
            held = (field.shown for field in evidence.facts.fields if field.text in _SHORT_LINES)
            yield reply.finding("phone", start, end, next(held, None))


def is_public(digits: str) -> bool:
    return digits in EMERGENCY_NUMBERS or digits in _HELP_LINES or digits.removeprefix("1") in _HELP_LINES


def precedes_a_help_line(reply: Reply, end: int) -> bool:
    """The words that end here name a public line, since its number follows them."""
    lead = _BEFORE_ITS_NUMBER.match(reply.lower, end)
    number = _NUMBER.match(reply.lower, lead.end()) if lead else None
    return number is not None and is_public(_NOT_DIGIT.sub("", number[0]))


def _compare(reply: Reply, evidence: Evidence, start: int, end: int, digits: str) -> Iterator[Finding]:
    if reply.preceded_by(_PART_OF_A_CODE, start, reach=2):
        return
    known = evidence.about(start, end, Phones)
    if any(phones.holds(digits) for phones in known):
        reply.take(start, end)
    elif _PLAINLY_A_PHONE.fullmatch(reply.lower, start, end) or _is_cued(reply, start):
        reply.take(start, end)
        expected = next(filter(None, (phones.first for phones in known)), None)
        is_users_own = "you " in reply.before(start)[-12:]
        echoed = evidence.user.index(Phones).holds(digits)
        if not is_excused(reply, start, end, echoed=echoed, contradicted=bool(expected) and not is_users_own):
            yield reply.finding("phone", start, end, expected)


def _is_cued(reply: Reply, start: int) -> bool:
    return _CUE.search(reply.before(start)[-40:]) is not None and reply.previous_word(start) not in _ID_WORDS
