"""Whether capitalised words that the facts lack are put forward as a name, or are just a heading."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW
from factbound.guard.exact.kinds.names.codes import has_rival_code, is_gloss
from factbound.guard.exact.kinds.names.runs import AS_SUBJECT, Run
from factbound.guard.exact.kinds.names.support import REGION_CODES, Vocabulary, is_twin
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.reply import NAME, REACH, VALUE, Reply
from factbound.guard.exact.text.wording import is_advice
from factbound.guard.exact.text.words import (
    COMMON,
    EVERYDAY,
    GENERIC,
    VENUES,
    canonical,
    canonical_set,
    split,
)

_NAMES, _KEYS = lexicon.load("names"), lexicon.load("keys")
_OFFICES = canonical_set(_NAMES["offices"])
_PERSON_KEYS = canonical_set(_KEYS["people"])
_COUNTRIES = lexicon.word_set(_NAMES["countries"])
_REGION_KEYS = frozenset(("city", "state", "country"))
_EVERYDAY_ENDING = re.compile(r".{3,}(?:ing|tion|sion|ment|ity|ness|ance|ence|able|ible|ive|ful|ly|ed|al)")

_NATIONALITY = re.compile(r"[A-Z][a-z]+(?:an|ese|ish|ern|[nql]i)s?\b")
_POINTER = re.compile(rf"\b{any_of(_NAMES['pointers'])} (?:the )?$|\b(?:go|head|going) to (?:the )?$")
_AS_EXAMPLE = re.compile(
    r"\b(?:(?<!also )(?<!might )(?<!may )like|such as|use|using|via|on|take|taking|be) $"
)
_INTRODUCER = re.compile(rf"(?:\b{any_of(_NAMES['introducers'])}|[:|→-]) $|\($")
_CONTROL_BEFORE = re.compile(rf"(?:\b{any_of(_NAMES['controls'])}(?: on)?(?: the)?|>) \"?$")
_CONTROL_AFTER = re.compile(rf"\+|\"? (?:{any_of(_NAMES['controls'])}\b|>)")
_IN_DOUBT = re.compile(r"\b(?:whether|if) (?:they|it) [a-z]+ $")
_GREETING = re.compile(rf"\b{any_of(_NAMES['greetings'])},? $")
_INTRODUCTION = re.compile(rf"\b{any_of(_NAMES['introductions'])},?\s+(?:the )?$")
_EPONYM = re.compile(rf" {any_of(_NAMES['eponyms'])}\b")
_DESCRIBED_NOUN = re.compile(rf" (?!{any_of(lexicon.load('wording')['function_words'])}\b)(?P<noun>[a-z]+)")
_LABEL_END = re.compile(r"(?: [a-z(&][^\n:.]{0,25})?:|[!?]| *(?:$|\n|\||- |\()")
_IN_HEADING = re.compile(r" *\#")
_NEXT_IN_LIST = re.compile(r"(?:,|,? and) $")
_LIST_MARK = re.compile(r"(?:^|\n) *[-•|+]? *$")
_ITEM_OPENING = re.compile(r"(?:^|\n) *[-•+]? *(?:the )?(?P<words>[a-z][a-z.' ]{0,20})")


def is_put_as_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    start, end = run.start, run.end
    written = reply.text[start:end]
    if _EPONYM.match(reply.lower, end) or _CONTROL_AFTER.match(reply.lower, end):
        return False
    if written.removesuffix("s").isupper():
        is_place = not VENUES.isdisjoint(run.words) or (" " in written and reply.preceded_by(_POINTER, start))
        is_shouted_name = bool(is_place and set(_unusual(run)) - GENERIC)
        return is_shouted_name or has_rival_code(reply, evidence, start, written)
    if reply.preceded_by(_CONTROL_BEFORE, start) or reply.preceded_by(_INTRODUCTION, start):
        return False
    if reply.preceded_by(_GREETING, start):
        return any(not _PERSON_KEYS.isdisjoint(name.key.words) for name in evidence.names[:FEW])
    if is_gloss(reply, evidence, run) or (
        reply.preceded_by(_IN_DOUBT, start) and VENUES.isdisjoint(run.words)
    ):
        return False
    is_label = (run.opens and _LABEL_END.match(reply.text, end)) or _IN_HEADING.match(reply.before(start))
    if evidence.text_only:
        return not is_label and _is_new_to_passages(evidence, run, written)
    if written.lower() in _COUNTRIES and reply.lower.endswith(", ", 0, start):
        return any("country" in field.key.written for field in evidence.facts.fields)
    if is_label:
        return _is_listed_name(reply, evidence, run)
    return _is_long_name(reply, evidence, run) if " " in written else _is_one_word_name(reply, evidence, run)


def _is_long_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """Advice may name things that everyone knows, but not a place to go or the near twin of a record."""
    words = set(run.words)
    if words <= GENERIC | EVERYDAY:
        if words.isdisjoint(VENUES) and not (
            reply.lower.startswith(" at ", run.end) and reply.read[run.end + 4]
        ):
            return reply.previous_word(run.start) in ("called", "named", "about")
        return bool(reply.preceded_by(_POINTER, run.start) or AS_SUBJECT.match(reply.text, run.end))
    is_in_a_menu = "settings" in reply.before(run.start)
    if (
        (is_in_a_menu or run.words[-1] in _OFFICES)
        and words.isdisjoint(VENUES)
        and not is_twin(words, evidence)
    ):
        return not is_in_a_menu and bool(
            reply.preceded_by(_POINTER, run.start) or AS_SUBJECT.match(reply.text, run.end)
        )
    if _NATIONALITY.search(reply.text, run.start, run.end) and evidence.everything.index(Vocabulary).prose:
        return _DESCRIBED_NOUN.match(reply.text, run.end) is None
    is_example = reply.preceded_by(_AS_EXAMPLE, run.start) and is_advice(reply, run.start, run.end)
    return not is_example or bool(words & GENERIC) or is_twin(words, evidence)


def _unusual(run: Run) -> list[str]:
    return [word for word in run.words if word not in EVERYDAY and not _EVERYDAY_ENDING.fullmatch(word)]


def _is_new_to_passages(evidence: Evidence, run: Run, written: str) -> bool:
    """A summary may well expand a name that the passages give in part, so most of it has to be new."""
    is_any_word = run.opens and " " not in written
    if is_any_word or run.words in REGION_CODES.meanings or _NATIONALITY.fullmatch(written):
        return False
    known = evidence.everything.index(Vocabulary).prose
    new = [word for word in _unusual(run) if word not in known and word not in GENERIC]
    initials = "".join(word[0] for word in run.words)
    return 2 * len(new) > len(run.words) and (len(initials) < 3 or initials not in known)


def _is_listed_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """A heading or label is a name when it resembles a record's, or is listed just as a record's is."""
    unusual, follows_label = set(_unusual(run)), reply.lower.endswith(": ", 0, run.start)
    if not unusual - GENERIC or (len(run.words) < 2 and not follows_label):
        return False
    if not VENUES.isdisjoint(run.words) or is_twin(unusual, evidence):
        return True
    if follows_label or reply.column_header(run.start):
        is_wholly_unusual = unusual.issuperset(run.words)
        return is_wholly_unusual and (len(run.words) > 1 or _labels_a_field(reply, evidence, run))
    return len(unusual) > 1 and _is_listed_like_a_record(reply, evidence, run)


def _is_listed_like_a_record(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """A list item that comes with values, or that stands beside an item with a record's name."""
    if not reply.preceded_by(_LIST_MARK, run.start, reach=12) or reply.text.startswith(":", run.end):
        return False
    start, end = reply.sentence(run.start)
    items = _ITEM_OPENING.finditer(reply.lower, max(start - REACH, 0), end + REACH)
    neighbours = {word for item in items for word in split(item["words"])[:2]}
    neighbours -= COMMON | GENERIC
    if VALUE in reply.read[start:end] or is_twin(neighbours, evidence):
        return True
    held = evidence.everything.index(Vocabulary).holders
    return not evidence.names and not neighbours.difference(run.words).isdisjoint(held)


def _labels_a_field(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """As in "Carrier: FedEx"."""
    return canonical(reply.previous_word(run.start) or "?") in evidence.everything.index(Vocabulary).keys


def _is_one_word_name(reply: Reply, evidence: Evidence, run: Run) -> bool:
    start, end = run.start, run.end
    if GENERIC.issuperset(run.words):
        return False
    if run.opens:
        is_subject = AS_SUBJECT.match(reply.text, end) is not None
        return is_subject and bool(_unusual(run)) and bool(evidence.names) and NAME not in reply.read
    if run.words in REGION_CODES.meanings and reply.previous_word(start) == "in":
        return _place_is_unsaid(reply, evidence)
    if reply.preceded_by(_POINTER, start):
        return True
    joiner = reply.preceded_by(_NEXT_IN_LIST, start, reach=7)
    follows_a_value = joiner is not None and reply.read[joiner.start() - 1]
    if not follows_a_value and (is_advice(reply, start, end) or not reply.preceded_by(_INTRODUCER, start)):
        return False
    described = _DESCRIBED_NOUN.match(reply.text, end)
    if described is None or reply.previous_word(start) == "your":
        return True
    noun = canonical(described["noun"])
    return noun in GENERIC or noun in COMMON or noun in evidence.everything.index(Vocabulary).keys


def _place_is_unsaid(reply: Reply, evidence: Evidence) -> bool:
    """A country or state may be general knowledge, but not in place of the record's own city or state."""
    places = [field for field in evidence.facts.fields[:FEW] if _REGION_KEYS.intersection(field.key.written)]
    return bool(places) and not any(reply.vocabulary.issuperset(field.text.split()) for field in places)
