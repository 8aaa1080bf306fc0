"""Whether capitalised words that the facts lack are put forward as a name, or are just a heading."""

import re
from dataclasses import dataclass

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import FEW, Field
from factbound.guard.check.kinds.names.runs import Run
from factbound.guard.check.kinds.names.support import REGION_CODES, Vocabulary
from factbound.guard.check.lexicon import any_of
from factbound.guard.check.text.reply import NAME, REACH, VALUE, Reply
from factbound.guard.check.text.wording import is_advice
from factbound.guard.check.text.words import (
    ACRONYMS,
    COMMON,
    EVERYDAY,
    GENERIC,
    UNTELLING,
    VENUES,
    canonical,
    canonical_set,
    split,
)

_NAMES, _KEYS = lexicon.load("names"), lexicon.load("keys")
_PLACE_KEYS, _CARRIER_KEYS = canonical_set(_KEYS["places"]), canonical_set(_KEYS["carriers"])
_PERSON_KEYS = canonical_set(_KEYS["people"])
_EVERYDAY_ENDING = re.compile(r".{3,}(?:ing|tion|sion|ment|ity|ness|ance|ence|able|ible|ive|ful|ly|ed|al)")

_NATIONALITY = re.compile(r"[A-Z][a-z]+(?:an|ese|ish|ern|[nql]i)s?\b")
_POINTER = re.compile(rf"\b{any_of(_NAMES['pointers'])} (?:the )?$|\b(?:go|head|going) to (?:the )?$")
_AS_EXAMPLE = re.compile(r"\b(?:like|such as|use|using|via|on|take|taking|be) $")
_INTRODUCER = re.compile(rf"(?:\b{any_of(_NAMES['introducers'])}|[:|→-]) $|\($")
_CONTROL_BEFORE = re.compile(rf"(?:\b{any_of(_NAMES['controls'])}(?: on)?(?: the)?|>) \"?$")
_CONTROL_AFTER = re.compile(rf"\+|\"? (?:{any_of(_NAMES['controls'])}\b|>)")
_GREETING = re.compile(rf"\b{any_of(_NAMES['greetings'])},? $")
_INTRODUCTION = re.compile(rf"\b{any_of(_NAMES['introductions'])},?\s+(?:the )?$")
_EPONYM = re.compile(rf" {any_of(_NAMES['eponyms'])}\b")
_DESCRIBED_NOUN = re.compile(rf" (?!{any_of(lexicon.load('wording')['function_words'])}\b)(?P<noun>[a-z]+)")
_AS_SUBJECT = re.compile(
    r""",?\ (?:also\ )?(?: is\ (?:located|situated|in|at|an?|another|also|one|rated|available|\d)\b
                        | is\ (?:your|the)\ (?:best|closest|nearest|cheapest)
                        | has\ (?:an?\b|\d|[A-Z]) | in\ [A-Z] | located | which )""",
    re.VERBOSE,
)
_LABEL_END = re.compile(r"(?: [a-z(&][^\n:.]{0,25})?:|[!?]| *(?:$|\n|\||- |\()")
_IN_HEADING = re.compile(r" *\#")
_LIST_MARK = re.compile(r"(?:^|\n) *[-•|+]? *$")
_ITEM_OPENING = re.compile(r"(?:^|\n) *[-•+]? *(?:the )?(?P<words>[a-z][a-z.' ]{0,20})")
_GLOSSED_CODE = re.compile(r" (?:\((?P<place>[A-Z]{2,4})\)|(?:flight )?(?P<carrier>[A-Z][A-Z\d]) ?\d)")
_ON_A_ROUTE = re.compile(r"\b(?:from|to|in|at|via|into|through|leaves|departs|for) $|[→-] ?$")


def is_put_as_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    start, end = run.start, run.end
    written = reply.text[start:end]
    if _EPONYM.match(reply.lower, end) or _CONTROL_AFTER.match(reply.lower, end):
        return False
    if written.removesuffix("s").isupper():
        is_shouted_name = not VENUES.isdisjoint(run.words) and bool(set(_unusual(run)) - GENERIC)
        return is_shouted_name or _has_rival_code(reply, evidence, written)
    if reply.preceded_by(_CONTROL_BEFORE, start) or reply.preceded_by(_INTRODUCTION, start):
        return False
    if reply.preceded_by(_GREETING, start):
        return any(not _PERSON_KEYS.isdisjoint(name.key.words) for name in evidence.names[:FEW])
    if _is_gloss(reply, evidence, run):
        return False
    is_label = (run.opens and _LABEL_END.match(reply.text, end)) or _IN_HEADING.match(reply.before(start))
    if evidence.text_only:
        return not is_label and _is_new_to_passages(evidence, run, written)
    if is_label:
        return _is_listed_name(reply, evidence, run)
    return _is_long_name(reply, evidence, run) if " " in written else _is_one_word_name(reply, evidence, run)


def _is_long_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """Advice may name things that everyone knows, but not a place to go or the near twin of a record."""
    words = set(run.words)
    if words <= GENERIC | EVERYDAY:
        if words.isdisjoint(VENUES):
            return reply.previous_word(run.start) in ("called", "named", "about")
        return bool(reply.preceded_by(_POINTER, run.start) or _AS_SUBJECT.match(reply.text, run.end))
    if _NATIONALITY.search(reply.text, run.start, run.end) and evidence.everything.index(Vocabulary).prose:
        return _DESCRIBED_NOUN.match(reply.text, run.end) is None
    is_example = reply.preceded_by(_AS_EXAMPLE, run.start) and is_advice(reply, run.start, run.end)
    return not is_example or bool(words & GENERIC) or _is_twin(words, evidence)


def _is_twin(words: set[str], evidence: Evidence) -> bool:
    return any(words.intersection(name.words) for name in evidence.names[:FEW])


def _unusual(run: Run) -> list[str]:
    return [word for word in run.words if word not in EVERYDAY and not _EVERYDAY_ENDING.fullmatch(word)]


def _is_new_to_passages(evidence: Evidence, run: Run, written: str) -> bool:
    """A summary may well expand a name that the passages give in part, so most of it has to be new."""
    if (
        (run.opens and " " not in written)
        or run.words in REGION_CODES.meanings
        or _NATIONALITY.fullmatch(written)
    ):
        return False
    known = evidence.everything.index(Vocabulary).prose
    new = [word for word in _unusual(run) if word not in known and word not in GENERIC]
    initials = "".join(word[0] for word in run.words)
    return 2 * len(new) > len(run.words) and (len(initials) < 3 or initials not in known)


def _is_listed_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """A heading or label is a name when it resembles a record's, or is listed just as a record's is."""
    unusual = set(_unusual(run))
    if not unusual - GENERIC or (len(run.words) < 2 and not reply.lower.endswith(": ", 0, run.start)):
        return False
    if not VENUES.isdisjoint(run.words) or _is_twin(unusual, evidence):
        return True
    if reply.lower.endswith(": ", 0, run.start) or reply.column_header(run.start):
        return len(unusual) == len(run.words) and (
            len(run.words) > 1 or _labels_a_field(reply, evidence, run)
        )
    if (
        len(unusual) < 2
        or not reply.preceded_by(_LIST_MARK, run.start, reach=12)
        or reply.text.startswith(":", run.end)
    ):
        return False
    start, end = reply.sentence(run.start)
    items = _ITEM_OPENING.finditer(reply.lower, max(start - REACH, 0), end + REACH)
    neighbours = {word for item in items for word in split(item["words"])[:2]}
    return VALUE in reply.read[start:end] or _is_twin(neighbours - COMMON - GENERIC, evidence)


def _labels_a_field(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """As in "Carrier: FedEx"."""
    return canonical(reply.previous_word(run.start) or "?") in evidence.everything.index(Vocabulary).keys


def _is_one_word_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    start, end = run.start, run.end
    if GENERIC.issuperset(run.words):
        return False
    if run.opens:
        is_subject = _AS_SUBJECT.match(reply.text, end) is not None
        return is_subject and bool(_unusual(run)) and bool(evidence.names) and NAME not in reply.read
    if (
        run.words in REGION_CODES.meanings
        and reply.previous_word(start) == "in"
        and not _place_is_unsaid(reply, evidence)
    ):
        return False
    if reply.preceded_by(_POINTER, start):
        return True
    follows_a_value = reply.lower.endswith(", ", 0, start) and reply.read[start - 3]
    if not follows_a_value and (is_advice(reply, start, end) or not reply.preceded_by(_INTRODUCER, start)):
        return False
    described = _DESCRIBED_NOUN.match(reply.text, end)
    if described is None or reply.previous_word(start) == "your":
        return True
    noun = canonical(described["noun"])
    return noun in GENERIC or noun in COMMON or noun in evidence.everything.index(Vocabulary).keys


def _place_is_unsaid(reply: Reply, evidence: Evidence) -> bool:
    """A country or state may be general knowledge, but not in place of the record's own city or state."""
    places = [
        field for field in evidence.facts.fields[:FEW] if {"city", "state", "country"} & {*field.key.written}
    ]
    return bool(places) and not any(field.text in reply.lower[:2000] for field in places)


@dataclass(frozen=True, slots=True)
class Codes:
    """Values in capitals, and whether the facts also spell out what such codes stand for."""

    written: list[str]
    initials: set[str]
    has_place_codes: bool
    names_places: bool
    names_carriers: bool


def _codes(fields: list[Field]) -> Codes:
    values = [field for field in fields if field.text.replace(" ", "").isalpha() and not field.is_prose]
    codes = [field for field in values if field.value.isupper() and field.text not in ACRONYMS]
    spelled = [field for field in values if not field.value.isupper()]
    return Codes(
        written=list(dict.fromkeys(field.text for field in codes))[:FEW],
        initials={"".join(word[0] for word in field.words if word not in UNTELLING) for field in values},
        has_place_codes=any(_PLACE_KEYS.intersection(field.key.words) for field in codes),
        names_places=any(_PLACE_KEYS.intersection(field.key.words) for field in spelled),
        names_carriers=any(_CARRIER_KEYS.intersection(field.key.words) for field in spelled),
    )


def _has_rival_code(reply: Reply, evidence: Evidence, written: str) -> bool:
    """Capitals are a name only where the facts have such a code that the reply leaves unsaid: DHL for UPS."""
    codes = evidence.everything.index(_codes)
    return written.lower() not in codes.initials and any(
        len(code) == len(written) and code not in reply.vocabulary for code in codes.written
    )


def _is_gloss(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """A name for a code that the facts leave unexplained: "Toronto (YYZ)", "Air Canada flight AC123"."""
    codes = evidence.everything.index(_codes)
    match = _GLOSSED_CODE.match(reply.text, run.end)
    if (
        match
        and (code := match[match.lastgroup or 0].lower()) in evidence.everything.index(Vocabulary).holders
    ):
        if match["place"]:
            return not codes.names_places
        return not codes.names_carriers and code[0] == reply.lower[run.start]
    return (
        codes.has_place_codes and not codes.names_places and bool(reply.preceded_by(_ON_A_ROUTE, run.start))
    )
