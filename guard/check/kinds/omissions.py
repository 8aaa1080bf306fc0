"""Required fields that a reply leaves out."""

from collections.abc import Iterable, Iterator

from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.mentions import JOINERS
from factbound.guard.check.facts.numbers import Numbers
from factbound.guard.check.kinds.dates import dates_in
from factbound.guard.check.kinds.names import COMMON, GENERIC
from factbound.guard.check.kinds.times import times_in
from factbound.guard.check.kinds.tolerance import hedge_before, matching
from factbound.guard.check.text.amounts import all_amounts
from factbound.guard.check.text.calendar import read_dates, read_times
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.words import Phrases, Words, words_of
from factbound.guard.verdict import Finding

_MAX_CANDIDATES = 100


def required_fields(evidence: Evidence, name: str) -> list[Field]:
    """The fields of that name nearest to the top: the order's own `name`, not its items'."""
    fields = [field for field in evidence.facts.fields if field.key.is_called(name)]
    fields = fields or [field for field in evidence.facts.fields if name in field.key.path]
    depth = min((len(field.key.path) for field in fields), default=0)
    return [field for field in fields if len(field.key.path) == depth]


def find_omissions(reply: Reply, evidence: Evidence, required: Iterable[list[Field]]) -> Iterator[Finding]:
    """Of a list of records, the reply has to state the field of one. A null has nothing to state."""
    for fields in required:
        stateable = [field for field in fields[:_MAX_CANDIDATES] if field.words]
        if stateable and not _says_words(reply, evidence, stateable) and not _says_value(reply, stateable):
            end = len(reply.original)
            yield Finding("omission", end, end, "", stateable[0].shown)


def _says_words(reply: Reply, evidence: Evidence, fields: list[Field]) -> bool:
    forms = Phrases((form, field) for field in fields for form in _forms(field, evidence))
    for start, end, holders in reply.phrases(forms):
        said = tuple(reply.words_in(start, end))
        if any(said in evidence.spellings(field) for field in holders) or holders[0].key.type == "address":
            return True
        shared = any(
            name not in fields and name.words[name.words[0] == "the" :][: len(said)] == said
            for name in evidence.names
        )
        goes_on = (
            reply.text[end : end + 1] == " "
            and reply.text[end + 1 : end + 2].isupper()
            and not reply.text[end + 2 : end + 3].isupper()
        )
        is_place = any(
            other.key.type == "address" and " ".join(said) in " ".join(other.words)
            for other in evidence.facts.fields
        )
        if (
            not shared
            and not reply.text[start].islower()
            and (len(said) > 1 or not goes_on)
            and not (is_place and len(said) < 3)
        ):
            return True
    return False


def _forms(field: Field, evidence: Evidence) -> Iterator[Words]:
    """The value, its aliases, and its short forms: a name's opening words, or an address's street line."""
    yield from evidence.spellings(field)
    if field.key.type == "address":
        yield words_of(field.shown.partition(",")[0])
    elif field.key.type == "name":
        words = field.words[field.words[0] == "the" :]
        for length in range(1, min(len(words), 12) + 1):
            if words[length - 1] not in JOINERS and any(
                w not in GENERIC and w not in COMMON and len(w) > 2 for w in words[:length]
            ):
                yield words[:length]
        if words[0] in GENERIC and len(words) > 2:
            yield words[1:]


def _says_value(reply: Reply, fields: list[Field]) -> bool:
    """A phone, an amount, a date or a time, in any of the forms that the check accepts."""
    if fields[0].key.type in ("phone", "id"):
        squashed = "".join(reply.words)
        return any(
            "".join(field.words)[-9 if field.key.type == "phone" else 0 :] in squashed for field in fields
        )
    if fields[0].key.type in ("name", "address"):
        return False
    dates, times, numbers = dates_in(fields).holders, times_in(fields).holders, Numbers(fields)
    if dates:
        return any(
            (day.year, day.month, day.day) in dates
            for _, _, readings in read_dates(reply.lower)
            for day in readings
        )
    if times:
        return any(not readings.isdisjoint(times) for _, _, readings in read_times(reply.lower))
    return any(
        matching(amount, hedge_before(reply, amount), numbers, amount.dimension or "written")
        for amount in all_amounts(reply.lower)
    )
