"""Finding what a reply says in everyday words: categories, states, opening hours and deeds."""

import re
from collections.abc import Iterator

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Weight
from factbound.guard.exact.claims.names import Weighed
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import (
    canonical,
    concept,
    concept_set,
    indexes_of,
)
from factbound.guard.exact.values.base import Mention
from factbound.guard.exact.values.hours import stated_hours
from factbound.guard.exact.values.qualities import STATE, TERMS, Deed, Term

_CUES = lexicon.load("cues")
ADVERBS = r"(?:(?:\w+ly|not|now|still|already|also|just|yet|all|marked|as|been|being|showing|listed|fully)\ )"
_LINKING_VERB = r"\b(?:is|are|was|were|has|have|remains?|shows?|isn't|aren't|hasn't|haven't|wasn't)"
_IS = rf"(?:{_LINKING_VERB}|'s|'re|:|\|)\ +{ADVERBS}{{0,4}}"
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
    rf"""\b(?:i|we)(?:'ve|\ have)?\ (?:{ADVERBS}|(?:gone|went)\ ahead\ and\ )*
           {_PARTICIPLE.replace("verb", "own")}
       | (?:\b(?:has|have|is|are|was|were)|'s|'re)\ (?!being){ADVERBS}*{_PARTICIPLE}
       | \b(?P<done>(?:^|(?<=\n))(?:done|all\ done|all\ set|success)(?=[!.,:]|\ +-)
           | went\ through|was\ successful)
       | ^\W*(?:successfully\ |[a-z]+\ (?=[a-z]+(?:[.!\n]|$)))?(?P<opener>[a-z]+ed)\b
           (?!\ [a-z]+\b(?<!the)(?<!your)(?<!it)(?!-))""",
    re.VERBOSE,
)
_AND_ALSO = re.compile(rf"(?:,|\ and)\ {ADVERBS}*{_PARTICIPLE}", re.VERBOSE)
_THAT = re.compile(r" that\b|(?: [\w-]+){1,3} (?:is|are|was|has)\b")
_NO_EFFECT = concept_set(_CUES["without_effect"])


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
    """What the reply says has been done. It matters only where a tool reported failure, or none acted."""
    if all(fact.value.succeeded for fact in table.calls) and not (
        table.partly_failed or table.has_only_looked
    ):
        return
    for match in _DEED.finditer(document.lower):
        group = str(match.lastgroup)
        verbs = frozenset() if group == "done" else frozenset([concept(canonical(match[group].split()[0]))])
        if group == "own":
            for more in _AND_ALSO.finditer(document.lower, match.end(), document.sentence(match.start())[1]):
                if (verb := concept(canonical(more["verb"]))) not in _NO_EFFECT:
                    yield Mention(*more.span("verb"), Deed(frozenset([verb]))), Weight.POINTED
        is_a_finding_out = match[group] == "confirmed" and _THAT.match(document.lower, match.end())
        if (
            verbs.isdisjoint(_NO_EFFECT)
            and " not " not in match[0]
            and not (is_a_finding_out and group == "own")
        ):
            start = match.start(group) if group == "done" else match.start() + (match[0][0] == "'")
            yield (
                Mention(start, match.end(group), Deed(verbs)),
                Weight.PLAIN if group == "verb" else Weight.POINTED,
            )
