"""Names of places, people, products and companies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.mentions import JOINERS
from factbound.guard.check.lexicon import any_of
from factbound.guard.check.text.reply import NAME, VALUE, Reply
from factbound.guard.check.text.wording import is_advice, is_english, is_excused
from factbound.guard.check.text.words import Phrases, Words, canonical_set, split, words_of
from factbound.guard.verdict import Finding

_LISTS = lexicon.load("names")
_COMMON_WRITTEN = lexicon.word_set(_LISTS["common"])
COMMON = canonical_set(_LISTS["common"])
GENERIC = canonical_set(_LISTS["generic"])
_ACRONYMS = canonical_set(_LISTS["acronyms"])
_IGNORED = JOINERS | canonical_set(_LISTS["titles"]) | {"dr"}
_PUBLIC = frozenset(map(words_of, lexicon.entries(_LISTS["public"])))
_REGIONS = {
    code.lower(): list(map(words_of, lexicon.entries(names)))
    for code, names in lexicon.load("spelling")["regions"].items()
}
_REGION_CODES = Phrases((name, code) for code, names in _REGIONS.items() for name in names)

_CAPITALISED = (
    r"(?:(?:St|Ste|Dr|Mr|Mrs|Ms|Mt|[A-Z])\.(?=\ ?[A-Z])|[A-Z][A-Za-z']{0,30}(?:-[A-Za-z']{1,30}){0,3})"
)
_RUN = re.compile(
    rf"{_CAPITALISED}(?:(?:\ (?:(?:&|of|of\ the|de|del|du|la|van|von)\ )?|(?<=\.)){_CAPITALISED}){{0,11}}",
    re.VERBOSE,
)
_POINTER = re.compile(rf"\b{any_of(_LISTS['pointers'])} (?:to )?(?:the )?$")
_EPONYM = re.compile(rf" {any_of(_LISTS['eponyms'])}\b")
_AS_SUBJECT = re.compile(
    r",? (?:is (?:located|situated|in|at|an?|another|also|one|rated|available|\d)|has (?:an?|\d)|in [A-Z]|located|which)"
)
_LINE_OPENING = re.compile(r"[\W\d]*")
_LABEL_END = re.compile(r"(?: [a-z(&][^\n:]{0,25})?(?::| *$| *\n| *\|)")
_GLOSSED_CODE = re.compile(r" (?:\((?P<bracketed>[A-Z]{2,4})\)|(?:flight )?(?P<carrier>[A-Z][A-Z\d]) ?\d)")
_LOCATED_IN = re.compile(r"\b(?:is|are|'s|'re|located|situated) in $")


@dataclass(slots=True)
class Vocabulary:
    holders: dict[str, set[Field]]
    """For each word, the fields whose values hold it."""
    key_words: set[str]
    prose: set[str]


def mark_whole_names(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    """Set the records' names aside, so that "Studio 54" holds no amount. Flag other names from the catalogue."""
    names = Phrases(
        (words[words[0] == "the" :], field) for field in evidence.names for words in evidence.spellings(field)
    )
    for start, end, _ in reply.phrases(names):
        if not reply.read[start] and not reply.lower[start:end].isdigit():
            reply.take(start, end, NAME)
    if not evidence.known_names.meanings:
        return
    for start, end, _ in reply.phrases(evidence.known_names):
        words = tuple(reply.words_in(start, end))
        if reply.read[start] and reply.read[end - 1] or (len(words) == 1 and words[0] in COMMON):
            continue
        if not any(
            field.key.type != "name" for field in _holding(words, evidence.everything.index(vocabulary))
        ):
            reply.take(start, end)
            if not is_excused(
                reply,
                start,
                end,
                echoed=_is_echo(words, evidence),
                contradicted=bool(evidence.names),
                as_subject=True,
            ):
                yield reply.finding("name", start, end, _likeliest(words, evidence))


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if not is_english(reply):
        return
    for run in _RUN.finditer(reply.text):
        start, end = run.span()
        if (
            reply.lower[start:end] in _COMMON_WRITTEN
            or not reply.read.count(0, start, end)
            or reply.lower[start - 1 : start].isalnum()
        ):
            continue
        for part in re.compile(rb"[^\x01]+").finditer(reply.read, start, end):
            yield from _check_run(reply, evidence, *part.span())


def _check_run(reply: Reply, evidence: Evidence, start: int, end: int) -> Iterator[Finding]:
    written = reply.lower[start:end]
    start, end = (
        start + len(written) - len(written.lstrip(" .-&'")),
        end - len(written) + len(written.rstrip(" .-&'")),
    )
    unread = [
        word
        for part in re.compile(rb"\x00+").finditer(reply.read, start, end)
        for word in reply.words_in(*part.span())
    ]
    if all(word in COMMON or word in _ACRONYMS or word in _IGNORED for word in unread):
        return
    opens = _LINE_OPENING.fullmatch(reply.before(start)) is not None or reply.lower.endswith(
        (": ", '"', "| ", " - "), 0, start
    )
    first = reply.lower[start:end].split()[0]
    if (
        opens
        and " " in reply.lower[start:end]
        and (
            first in _COMMON_WRITTEN
            or reply.read[start + len(first) + 1] == NAME
            and split(first)[0] not in GENERIC
        )
    ):
        if _is_supported(reply, evidence, start, end):
            return
        start, opens = start + len(first) + 1, False
    words = tuple(word for word in reply.words_in(start, end) if word not in _IGNORED)
    if not words or (opens and len(words) == 1 and not _AS_SUBJECT.match(reply.text, end)):
        return
    if _is_supported(reply, evidence, start, end) or not _is_name(reply, evidence, start, end, words, opens):
        return
    expected = _likeliest(words, evidence)
    twin = (
        any(word not in GENERIC and word in name.words for name in evidence.names[:50] for word in words)
        and len(words) > 1
    )
    misplaced = bool(_LOCATED_IN.search(reply.before(start))) and any(
        f.key.type == "address" for f in evidence.facts.fields[:100]
    )
    if not is_excused(
        reply, start, end, echoed=_is_echo(words, evidence), contradicted=twin or misplaced, as_subject=True
    ):
        yield reply.finding("name", start, end, expected)


def _is_supported(reply: Reply, evidence: Evidence, start: int, end: int) -> bool:
    words = tuple(word for word in reply.words_in(start, end) if word not in _IGNORED)
    if words in _PUBLIC or any(
        field.key.type == "name" for field in _holding(words, evidence.everything.index(vocabulary))
    ):
        return True
    if any(
        _holding(alias, evidence.everything.index(vocabulary))
        for alias in evidence.aliases.get(tuple(reply.words_in(start, end)), ())
    ):
        return True
    return _is_composed(words, evidence.about(start, end, vocabulary))


def _holding(words: Words, known: Vocabulary) -> set[Field]:
    """The fields that hold every one of the words."""
    holders = sorted((known.holders.get(word, set()) for word in words), key=len)
    return set.intersection(*holders) if len(holders) > 1 else holders[0] if holders else set()


def _is_composed(words: Words, known: list[Vocabulary]) -> bool:
    """All from one value, or whole values and labels side by side, with at most one name cut short."""
    if any(_holding(words, index) or index.prose.issuperset(words) for index in known):
        return True
    left, shortened = set(words), 0
    for field in {
        field for index in known for word in words for field in list(index.holders.get(word, ()))[:20]
    }:
        own = [word for word in field.words if word not in _IGNORED] if not field.is_prose else []
        if own and (set(words).issuperset(own) or field.key.type == "category"):
            left -= set(own)
        elif own and own[0] in words and field.key.type != "address" and not shortened:
            left, shortened = left - set(own), 1
    for first, last, codes in _REGION_CODES.find(words):
        if any(code in index.holders for index in known for code in codes):
            left -= set(words[first : last + 1])
    return all(
        word in _ACRONYMS
        or word in COMMON
        or any(word in index.key_words or word in index.prose for index in known)
        or any(_holding(name, index) for name in _REGIONS.get(word, ()) for index in known)
        for word in left
    )


def _is_name(reply: Reply, evidence: Evidence, start: int, end: int, words: Words, opens: bool) -> bool:
    """Whether capitalised words that the facts lack are put forward as a name."""
    written = reply.text[start:end]
    if _EPONYM.match(reply.lower, end) or _is_gloss(reply, evidence, start, end):
        return False
    if written.isupper():
        return len(words) == 1 and _has_rival_code(reply, evidence, written)
    if evidence.text_only:
        known = evidence.everything.index(vocabulary).prose
        return not opens and sum(word not in known and word not in COMMON for word in words) >= 2
    if opens and _LABEL_END.match(reply.text, end):
        return (
            len(words) > 1
            and any(word in GENERIC for word in words)
            and not COMMON.issuperset(set(words) - GENERIC)
        )
    if len(words) > 1 and not GENERIC.issuperset(words):
        return True
    if opens:
        return NAME not in reply.read and bool(evidence.names)
    if GENERIC.issuperset(words):
        return False
    return bool(_POINTER.search(reply.before(start))) or not is_advice(reply, start, end)


def _is_gloss(reply: Reply, evidence: Evidence, start: int, end: int) -> bool:
    """A name for a code in the facts: "Toronto (YYZ)", "Air Canada flight AC123"."""
    holders = evidence.everything.index(vocabulary).holders
    match = _GLOSSED_CODE.match(reply.text, end)
    if match and (code := (match["bracketed"] or match["carrier"]).lower()) in holders:
        return not evidence.everything.index(_spells_out_codes)[match.lastgroup or ""] and (
            match.lastgroup == "bracketed" or code[0] == reply.lower[start]
        )
    return (
        not evidence.everything.index(_spells_out_codes)["bracketed"]
        and evidence.everything.index(_has_place_codes)
        and bool(
            re.search(
                r"\b(?:from|to|in|at|via|into|through|leaves|departs|for) $|[→-] ?$", reply.before(start)
            )
        )
    )


def _has_place_codes(fields: list[Field]) -> bool:
    return any(field.text and re.fullmatch("[A-Z]{3}", field.value) and _is_place(field) for field in fields)


def _is_place(field: Field) -> bool:
    return not {
        "origin",
        "destination",
        "from",
        "to",
        "airport",
        "station",
        "departure",
        "arrival",
    }.isdisjoint(field.key.words)


def _spells_out_codes(fields: list[Field]) -> dict[str, bool]:
    """Whether the facts give the names themselves, which leaves the reply nothing to supply."""
    named = [field for field in fields if len(field.text) > 3 and field.text.replace(" ", "").isalpha()]
    return {
        "bracketed": any(_is_place(field) for field in named),
        "carrier": any(not {"airline", "carrier", "operator"}.isdisjoint(field.key.words) for field in named),
    }


def _has_rival_code(reply: Reply, evidence: Evidence, written: str) -> bool:
    """Capitals are a name only where the facts have such a code that the reply leaves unsaid: DHL for UPS."""
    if written.lower() in evidence.everything.index(_initials):
        return False
    codes = evidence.everything.index(_codes)
    return any(len(code) == len(written) and code not in reply.vocabulary for code in codes)


def _codes(fields: list[Field]) -> list[str]:
    return [
        f.text
        for f in fields
        if 1 < len(f.text) < 9 and f.text.isalpha() and f.value.isupper() and f.text not in _ACRONYMS
    ][:50]


def _initials(fields: list[Field]) -> set[str]:
    return {
        "".join(word[0] for word in field.words if word not in JOINERS)
        for field in fields
        if not field.is_prose
    }


def _is_echo(words: Words, evidence: Evidence) -> bool:
    said = evidence.user.index(vocabulary).prose
    return all(word in said or word in GENERIC or word in COMMON for word in words) and not said.isdisjoint(
        set(words) - GENERIC
    )


def _likeliest(words: Words, evidence: Evidence) -> str | None:
    """The name that shares the most words with a wrong one, or else the subject's."""
    best = max(evidence.names[:50], key=lambda name: len(set(words).intersection(name.words)), default=None)
    return best.shown if best else None


def vocabulary(fields: list[Field]) -> Vocabulary:
    known = Vocabulary({}, set(), set())
    for field in fields:
        known.key_words.update(field.key.words)
        if field.is_prose:
            known.prose.update(field.words)
        if field.text:
            for word in field.words:
                known.holders.setdefault(word, set()).add(field)
    return known
