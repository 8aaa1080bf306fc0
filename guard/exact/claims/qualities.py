"""Finding what a reply says in everyday words: qualities, categories, states, opening hours and deeds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product, takewhile

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Weight
from factbound.guard.exact.claims.names import Weighed
from factbound.guard.exact.facts.keys import Key, Path, key_words
from factbound.guard.exact.facts.model import FactOf, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.document import Document, Shape
from factbound.guard.exact.text.words import (
    COMMON,
    FUNCTION_WORDS,
    Phrases,
    Words,
    canonical,
    canonical_set,
    concept,
    concept_set,
    indexes_of,
    labels_of,
    stem,
    words_of,
)
from factbound.guard.exact.values.addresses import SUFFIXES
from factbound.guard.exact.values.base import Mention
from factbound.guard.exact.values.hours import stated_hours
from factbound.guard.exact.values.qualities import STATE, TERMS, Deed, Flag, Term

_KEYS, _CUES = lexicon.load("keys"), lexicon.load("cues")
_CONTAINERS = concept_set(_KEYS["containers"])
_FLAG_VERBS = canonical_set(_KEYS["flag_verbs"])
_SYNONYMS = {words_of(name): lexicon.entries(listing) for name, listing in _KEYS["qualities"].items()}
_HAVING, _NOT_HAD = lexicon.word_set(_CUES["having"]), lexicon.word_set(_CUES["not_had"])
_AFTER_A_QUALITY = canonical_set(_CUES["after_a_quality"])
_ANY_SUCH = lexicon.word_set(_CUES["any_such"])
_REQUIRING = frozenset(map(stem, ("require", "need", "must", "necessary", "mandatory")))
_MARK = re.compile(r" *(?:(?P<yes>yes\b|[✓✔✅])|no\b|[❌✗✘])")
_ADVERBS = (
    r"(?:(?:\w+ly|not|now|still|already|also|just|yet|all|marked|as|been|being|showing|listed|fully)\ )"
)
_ANSWER = re.compile(
    rf"""(?:\ \w+){{0,2}}\??(?::|\ -)\ (?:yes|no|not|none|true|false|included|on|off)\b(?!\ (?!inc|avail)\w)
       | (?:(?:,|,?\ and|,?\ or)(?:\ [\w-]+){{1,3}}){{0,4}}? (?:\ \w+)?
         (?:\ (?:is|are|isn't|aren't))?\ {_ADVERBS}{{0,3}}(?:turned\ )?{any_of(_CUES["had"])}\b(?<!on(?=\ \w))
       | \ at\ (?!the\ nearest)""",
    re.VERBOSE,
)
_LINKING_VERB = r"\b(?:is|are|was|were|has|have|remains?|shows?|isn't|aren't|hasn't|haven't|wasn't)"
_IS = rf"(?:{_LINKING_VERB}|'s|'re|:|\|)\ +{_ADVERBS}{{0,4}}"
_STATE_LEAD = re.compile(rf"{_IS}[\"']?$", re.VERBOSE)
_CATEGORY_LEAD = re.compile(
    rf"""(?: {_IS}(?:an?\ (?:\w+\ )?|in\ )?
           | \b(?:your|comes\ in|has\ an?|uses\ an?|hold\ an?|found\ an?)\ (?:\w+\ )? )$""",
    re.VERBOSE,
)
_SHORT_STATE_END = re.compile(r" *(?:$|[.,;!\n|]|(?:right now|now|at the moment|and|but|so|for your)\b)")
_OPENING_WORDS = frozenset(
    ("open", "opens", "opening", "closed", "closes", "close", "closing", "hours", "operates", "operating")
)
_EVERY_DAY = frozenset(("weekdays", "weekends", "daily", "week"))
_PARTICIPLE = rf"(?P<verb>[a-z]+ed|{any_of(_CUES['participles'])})\b"
_DEED = re.compile(
    rf"""\b(?:i|we)(?:'ve|\ have)?\ (?:{_ADVERBS}|(?:gone|went)\ ahead\ and\ )*
           {_PARTICIPLE.replace("verb", "own")}
       | (?:\b(?:has|have|is|are|was|were)|'s|'re)\ (?!being){_ADVERBS}*{_PARTICIPLE}
       | \b(?P<done>(?:^|(?<=\n))(?:done|all\ done|all\ set|success)(?=[!.,:]|\ +-)
           | went\ through|was\ successful)
       | ^\W*(?:successfully\ |[a-z]+\ (?=[a-z]+(?:[.!\n]|$)))?(?P<opener>[a-z]+ed)\b
           (?!\ [a-z]+\b(?<!the)(?<!your)(?<!it)(?!-))""",
    re.VERBOSE,
)
_AND_ALSO = re.compile(rf"(?:,|\ and)\ {_ADVERBS}*{_PARTICIPLE}", re.VERBOSE)
_NO_EFFECT = concept_set(_CUES["without_effect"])


def read_flags(document: Document, table: Table) -> Iterator[Weighed]:
    """Each place where the reply has the words of a yes/no field."""
    stored = table.stored(Flag)
    if not stored:
        return
    groups = {
        fact.key.path[:-1] for fact in stored if fact.raw is not None and fact.source is not Source.TOOL
    }
    flags = {fact.key: fact for fact in stored if fact.raw is not None or _is_a_flag(fact.key, groups)}
    stems = tuple(map(stem, document.words))
    present = set(stems)
    shared = _shared_prefixes(tuple(flags))
    phrases = Phrases(
        (form, (fact, truth))
        for key, fact in flags.items()
        for form, truth in _forms(fact.value.quality, key.written[0] in shared if key.written else False)
        if present.issuperset(form)
    )
    for first, last, meanings in phrases.find(stems, present):
        start, end = document.starts[first], document.ends[last - 1]
        for fact, truth in meanings:
            if _is_on_topic(document, start, fact, flags):
                yield from _flag_claims(document, start, end, fact, truth)
                break


def _is_a_flag(key: Key, groups: set[Path]) -> bool:
    """A null is a yes or no that is not known only if its key, or the fields beside it, show that."""
    words = [canonical(word) for word in key.written]
    return (
        key.type is None
        and bool(key.labels)
        and (
            key.path[:-1] in groups
            or (len(key.path) > 1 and concept(canonical(key.path[-2].lower() or "-")) in _CONTAINERS)
            or words[0] in _FLAG_VERBS
            or words[-1].endswith(("ed", "able"))
            or (len(key.path) == 1 and not groups)
        )
    )


@lru_cache(maxsize=256)
def _shared_prefixes(keys: tuple[Key, ...]) -> frozenset[str]:
    """A word that opens several longer keys, as in `RoomWifi` and `RoomSafe`, is no part of the quality."""
    openers = [key.written[0] for key in keys if len(key.written) > 1]
    return frozenset(
        word for word in openers if openers.count(word) > 1 and canonical(word) not in _FLAG_VERBS
    )


@lru_cache(maxsize=2048)
def _forms(quality: Words, has_prefix: bool) -> list[tuple[Words, bool]]:
    """The stems by which a reply can name a quality, each with whether it says yes."""
    core = quality[has_prefix:] or quality
    forms = [(core, True), (("".join(core),), True)]
    if len(core) == 2:
        for a, b in product(*([(word,), *map(words_of, _SYNONYMS.get((word,), ()))] for word in core)):
            forms += [((*a, *b), True), *(((*b, *link, *a), True) for link in ((), ("is",), ("for",)))]
    if core and core[-1].endswith("able"):
        forms += [
            ((*core[:-1], "can", "be", core[-1][:-4]), True),
            ((*core[:-1], "cant", "be", core[-1][:-4]), False),
        ]
    forms += [(words_of(other), other[0] != "!") for other in _SYNONYMS.get(core, ())]
    return [
        (tuple(map(stem, form)), truth)
        for form, truth in forms
        if all(form) and not FUNCTION_WORDS.issuperset(form)
    ]


def _is_on_topic(document: Document, start: int, fact: FactOf[Flag], flags: dict[Key, FactOf[Flag]]) -> bool:
    """Under `parking`, the field `street` is meant only in a sentence about parking."""
    path = fact.key.path
    if len(path) - len(fact.record.path) < 2 or len(fact.value.quality) > 1:
        return True
    topic = labels_of(tuple(map(canonical, key_words(path[-2])[-1:]))) - _CONTAINERS
    is_one_of_many = sum(key.path[:-1] == path[:-1] for key in flags) > 2 and (
        fact.value.quality[0] in COMMON or len(flags) > 8 or fact.value.quality[0] in SUFFIXES
    )
    return not (topic and is_one_of_many) or not topic.isdisjoint(
        document.labels_in(*document.sentence(start))
    )


def _flag_claims(
    document: Document, start: int, end: int, fact: FactOf[Flag], truth: bool
) -> Iterator[Weighed]:
    quality = fact.value.quality
    line = document.line(start)
    if line.cells:
        yield from _marks(document, start, quality, truth)
        return
    opening, closing = document.sentence(start)
    before, after = document.written_in(opening, start), document.written_in(end, closing)
    if not _ANY_SUCH.isdisjoint(before[-2:]) or before[-1:] == ("self",):
        return
    is_required = not _REQUIRING.isdisjoint(map(stem, (*before[-4:], *after[:4])))
    if _REQUIRING.isdisjoint(map(stem, document.words_in(start, end))) and is_required != (
        not _REQUIRING.isdisjoint(map(stem, map(canonical, fact.key.written)))
    ):
        return
    if (
        is_required
        or _is_had(document, before, end, fact)
        or _ANSWER.match(document.lower, end)
        or (" " in document.text[start:end] and document.words_in(start, end) != quality)
    ):
        answer = _ANSWER.match(document.lower, end)
        is_short = (
            answer is not None and len(answer[0]) < 28 and not re.search(",| and | or | at ", answer[0])
        )
        yield (
            Mention(start, end, Flag(quality, truth, len(answer[0]) if answer and is_short else 0)),
            Weight.PLAIN,
        )
    elif line.shape is Shape.ITEM or before[-1:] in (("no",), ("non",)):
        yield Mention(start, end, Flag(quality, truth)), Weight.TENTATIVE


def _is_had(document: Document, before: Words, end: int, fact: FactOf[Flag]) -> bool:
    """Whether something is said to have the quality, which does not just describe the noun after it."""
    since = list(takewhile(lambda word: word not in _HAVING, reversed(before)))
    if len(since) == len(before) or not _NOT_HAD.isdisjoint(since):
        return False
    following = document.words_in(end, end + 2)[:1] if document.text[end : end + 1] == " " else ()
    is_a_noun = following and following[0] not in FUNCTION_WORDS | _AFTER_A_QUALITY
    return not is_a_noun or concept(following[0]) in fact.context


def _marks(document: Document, start: int, quality: Words, truth: bool) -> Iterator[Weighed]:
    """The ticks and crosses that a table has under a header, or beside a row's first cell."""
    line = document.line(start)
    column = sum(cell[0] <= start for cell in line.cells) - 1
    if line.shape is Shape.ROW:
        cells = line.cells[1:] if column == 0 else []
    else:
        cells = [
            cell for row in document.lines if row.parent is line for cell in row.cells[column : column + 1]
        ]
    for cell in cells:
        if mark := _MARK.match(document.lower, *cell):
            span = mark.end() - len(mark[0].lstrip()), mark.end()
            yield Mention(*span, Flag(quality, truth == bool(mark["yes"]))), Weight.PLAIN


def read_terms(document: Document, table: Table) -> Iterator[Weighed]:
    """A category or state counts where it is said of something: "it is a hotel", "Status: shipped"."""
    groups = {fact.value.group for fact in table.stored(Term)}
    for first, last, terms in TERMS.find(document.words) if groups else ():
        start, end = document.starts[first], document.ends[last - 1]
        lead = document.lower[max(start - 50, 0) : start]
        for term in terms:
            if term.group not in groups:
                continue
            if term.group != STATE:
                is_said = _CATEGORY_LEAD.search(lead)
                yield Mention(start, end, term), Weight.PLAIN if is_said else Weight.TENTATIVE
            elif _STATE_LEAD.search(lead) and (
                document.words[first] not in ("on", "off", "open", "closed")
                or last - first > 1
                or _SHORT_STATE_END.match(document.lower, end)
            ):
                yield Mention(start, end, term), Weight.PLAIN


def read_hours(document: Document, table: Table) -> Iterator[Weighed]:
    """Opening hours, in a sentence about opening or in a line under one."""
    cues = _OPENING_WORDS & document.vocabulary
    if not cues and _EVERY_DAY.isdisjoint(document.vocabulary):
        return
    sentences = dict.fromkeys(
        document.sentence(document.starts[index]) for index in indexes_of(cues, document.written)
    )
    has_schedule = bool(table.shelf("hours"))
    if has_schedule:
        sentences |= dict.fromkeys(
            document.sentence(document.starts[index]) for index in indexes_of(_EVERY_DAY, document.written)
        )
    elif table.shelf("time") or not table.has_records:
        return
    if has_schedule and "\n" in document.text:
        about = {document.line(start) for start, _ in sentences}
        sentences |= dict.fromkeys((line.start, line.end) for line in document.lines if line.parent in about)
    free = 0
    for start, end in sorted(sentences):
        for hours in stated_hours(document.lower, max(start, free), end):
            if has_schedule or hours.is_timed:
                yield Mention(hours.start, hours.end, hours), Weight.PLAIN
        free = max(free, end)


def read_deeds(document: Document, table: Table) -> Iterator[Weighed]:
    """What the reply says has been done. It matters only where a tool reported failure."""
    if all(fact.value.succeeded for fact in table.calls):
        return
    for match in _DEED.finditer(document.lower):
        group = str(match.lastgroup)
        verbs = frozenset() if group == "done" else frozenset([concept(canonical(match[group].split()[0]))])
        for more in (
            _AND_ALSO.finditer(document.lower, match.end(), document.sentence(match.start())[1])
            if group == "own"
            else ()
        ):
            if (verb := concept(canonical(more["verb"]))) not in _NO_EFFECT:
                yield Mention(*more.span("verb"), Deed(frozenset([verb]))), Weight.POINTED
        if verbs.isdisjoint(_NO_EFFECT):
            start = match.start(group) if group == "done" else match.start() + (match[0][0] == "'")
            yield (
                Mention(start, match.end(group), Deed(verbs)),
                Weight.PLAIN if group == "verb" else Weight.POINTED,
            )
