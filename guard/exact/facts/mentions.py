"""Where a reply names a record, and so which records each of its statements is about."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.fields import Field, Record
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.words import COMMON, GENERIC, JOINERS, UNTELLING, Phrases, Words

_WORDING = lexicon.load("wording")
_ANY_RECORD = lexicon.word_set(_WORDING["any_record"])
_SEVERAL = lexicon.word_set(_WORDING["comparisons"]) | {"respectively", "both", "former", "latter", "other"}
_TELLS_NOTHING = UNTELLING | COMMON | GENERIC
_LEADING = UNTELLING | GENERIC
_MAX_SHARING = 4
"""Words that more records than this share name none of them."""
_MAX_IN_VIEW = 12

_LISTED_TOGETHER = re.compile(r"[ ,]*(?:(?:and|or|&|/|not|rather than|instead of) )?(?:the |an? )?| ?\(")
_LEADS_TO_NAME = re.compile(
    r"""(?: (?:\ (?!and\ )[a-z']+){0,3}
              \ (?:at|for|to|from|with|on|in|of|called|named) (?:\ the|\ an?|\ your)?
          | \ ?[x×]
        )? \ \(?""",
    re.VERBOSE,
)
_IN_STREET = re.compile(rf" (?i:{any_of(lexicon.load('spelling')['streets']['suffixes'])})\b")
_ITEM = re.compile(r" *[-•+|]|  |[a-z ]{1,25}: ")
_BOUND = re.compile(r"\b(?:less|more|fewer) than (?=[$€£]?\d)")
_NEW_SUBJECT = re.compile(r"\b(?:so|but|while|whereas)\b|;")
_OPENING = re.compile(r"(?:^\W*|(?:\b(?:but|while|whereas)|[;|]) )(?P<article>the )?$|^\W*at $")
_SET_AGAINST = (" vs ", " vs. ", " versus ", " against ", " compared to ", " compared with ")
_PRONOUNS = ("it ", "it's ", "its ", "they", "their ", "that ")
_REFERS_TO_QUERY = re.compile(rf"(?:(?:yes|no)\W+)?(?:{'|'.join(_PRONOUNS)})")
_DETAIL = re.compile(r"the (?:fare|price|cost|rate|rent|wait|address|phone number|number) is\b")
_WORD = re.compile(r"[a-z]+")


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    records: list[Record]
    certain: bool
    """A name or an id, as opposed to a word such as "the hospital"."""

    @property
    def is_hint(self) -> bool:
        return not self.certain and len(self.records) == 1


def find_mentions(
    reply: Reply, handles: Iterable[tuple[Words, Field]], places: set[Words]
) -> Iterator[Mention]:
    """Runs of words that all come from one record's name or id. `places` are other values, such as a city."""
    holders: dict[str, set[tuple[Words, Field]]] = {}
    for handle in handles:
        for word in handle[0]:
            holders.setdefault(word, set()).add(handle)
    words, free = reply.words, 0
    for first in [index for index, word in enumerate(words) if word in holders and word not in JOINERS]:
        if first < free:
            continue
        shared, free = holders[words[first]], first + 1
        while free < len(words) and reply.starts[free] - reply.ends[free - 1] <= len(" - "):
            narrower = shared & holders.get(words[free], set())
            if not narrower or "\n" in reply.text[reply.ends[free - 1] : reply.starts[free]]:
                break
            shared, free = narrower, free + 1
        if mention := _mention(reply, first, free, shared, places):
            yield mention


def find_subject_values(reply: Reply, values: Iterable[Field]) -> Iterator[Mention]:
    """Any value of just one record names it too, when it opens a clause: "Brightloom pays"."""
    for start, end, fields in reply.phrases(Phrases((field.words, field) for field in values)):
        opening = _OPENING.search(reply.before(start)) if len(fields) == 1 else None
        if opening and (opening["article"] or not COMMON.issuperset(fields[0].words)):
            yield Mention(start, end, [fields[0].record], certain=True)


def _mention(
    reply: Reply, first: int, stop: int, shared: set[tuple[Words, Field]], places: set[Words]
) -> Mention | None:
    if len(shared) > _MAX_SHARING:
        return None
    while reply.words[stop - 1] in JOINERS and not any(
        name[-1] == reply.words[stop - 1] for name, _ in shared
    ):
        stop -= 1
    run, start, end = tuple(reply.words[first:stop]), reply.starts[first], reply.ends[stop - 1]
    whole = [field for name, field in shared if _is_whole(run, name)]
    if not whole and len(run) == 1 and run[0].isdigit() and len(run[0]) < 3:
        return None
    if not whole and len(run) == 1 and _IN_STREET.match(reply.text, start - 1):
        return None  # the "Street" of an address is not the "St" of a name
    opens_name = any(field.key.type != "id" and _opens(run[0], name) for name, field in shared)
    is_short_name = (
        (opens_name or len(run) > 1 or _tells_apart(reply, first, shared))
        and (not _TELLS_NOTHING.issuperset(run) or _is_made_a_name(reply, run, start, end))
        and run not in places
    )
    is_capitalised = reply.text[start].isupper()
    if whole:
        certain = is_capitalised or len(run) > 1 or run[0] not in COMMON
    elif len(shared) == 1 and reply.previous_word(start) == "the" and not is_capitalised:
        ((name, field),) = shared  # "the stove" among an order's lines
        certain = field.record.parent is not None and name[-1] == run[-1] and run[-1] not in _TELLS_NOTHING
    else:
        certain = is_short_name and is_capitalised and not _IN_STREET.match(reply.text, end)
    records = {field.record for field in whole or (field for _, field in shared)}
    return Mention(start, end, sorted(records, key=lambda record: record.start), certain)


def _is_made_a_name(reply: Reply, run: Words, start: int, end: int) -> bool:
    """Capitals make a name of everyday words, as in "First Choice", but not of "Urgent Care"."""
    return (
        len(run) > 1
        and reply.text[start:end].istitle()
        and not _LEADING.issuperset(run)
        and run[0] not in JOINERS
    )


def _tells_apart(reply: Reply, index: int, shared: set[tuple[Words, Field]]) -> bool:
    """The last word of just one name, put as a name by itself: "on Gold", for Meridian Gold."""
    (name, field), *rest = shared
    is_last_word = not rest and field.key.type == "name" and name[-1] == reply.words[index]
    return is_last_word and reply.previous_word(reply.starts[index]) in ("on", "with", "for", "under")


def _opens(word: str, name: Words) -> bool:
    """Whether the name begins with the word, leaving aside a first word such as "The" or "Hotel"."""
    return word in name[: 1 + (name[0] in _LEADING)]


def _is_whole(run: Words, name: Words) -> bool:
    return run == name[name[0] in JOINERS :] or run == name


class Subjects:
    """Which records a statement may be about."""

    def __init__(
        self,
        reply: Reply,
        mentions: Iterable[Mention],
        asked_about: Callable[[], Mention | None],
        facts_end: int,
    ) -> None:
        self._reply, self._asked_about, self._facts_end = reply, asked_about, facts_end
        self._all = sorted(mentions, key=_start)
        self._certain = [mention for mention in self._all if mention.certain]

    def of(self, start: int, end: int) -> tuple[list[Record], bool] | None:
        """The records named for it, and whether all the facts count too. None stands for any record."""
        reply = self._reply
        if (header := reply.column_header(start)) and (above := _within(self._certain, *header)):
            return _records(above), False
        opening, closing = reply.sentence(start)
        if reply.lower.endswith(_SET_AGAINST, 0, start) and not _within(self._certain, start, closing):
            return None
        words = set(_WORD.findall(_BOUND.sub("", reply.lower[opening:closing])))
        named = _narrowest(_within(self._certain, opening, closing))
        before, after = _within(named, opening, start + 1), _within(named, start + 1, closing)
        hinted = [mention for mention in _within(self._all, opening, closing) if mention.is_hint]
        if named and not _SEVERAL.isdisjoint(words):
            earlier, open_to_facts = self._carried_over(opening)
            return None if "other" in words else (_records(named + hinted + earlier), open_to_facts)
        linked = after[:1] if after and _LEADS_TO_NAME.fullmatch(reply.lower, end, after[0].start) else []
        if before:
            hinted = _within(hinted, before[-1].end, closing)
            return _records(self._last_together(before) + linked + hinted), False
        if linked or (after and _ITEM.match(reply.lower, opening)):
            return _records(linked or after), False
        if not _ANY_RECORD.isdisjoint(words):
            return None
        earlier, open_to_facts = self._carried_over(opening)
        stands_alone = not after or _NEW_SUBJECT.search(reply.lower, end, after[0].start)
        return _records(earlier + after[:1] + hinted), open_to_facts and bool(earlier or stands_alone)

    def _last_together(self, mentions: list[Mention]) -> list[Mention]:
        first = len(mentions) - 1
        while first > 0 and _LISTED_TOGETHER.fullmatch(
            self._reply.lower, mentions[first - 1].end, mentions[first].start
        ):
            first -= 1
        return mentions[max(first, 0) :]

    def _carried_over(self, opening: int) -> tuple[list[Mention], bool]:
        """The mentions of the last sentence that had any, and whether the reply may have moved on since."""
        index = bisect_left(self._certain, opening, key=_start)
        if index == 0:
            return self._from_the_query()
        last, text = self._certain[index - 1], self._reply.lower
        mentions = _narrowest(_within(self._certain, self._reply.sentence(last.start)[0], opening))
        between = text[max(last.end, opening - 600) : opening]
        is_a_detail = (
            _DETAIL.match(text, opening) and len(_records(mentions)) == 1 and self._is_among_facts(last)
        )
        goes_on = (text.startswith(_PRONOUNS, opening) or is_a_detail) and "\n" not in between
        return mentions, not (goes_on or _ITEM.match(text, opening))

    def _from_the_query(self) -> tuple[list[Mention], bool]:
        """Until the reply names a record, "it" is the one that the user named."""
        asked = self._asked_about()
        if asked is None:
            return [], True
        if self._is_among_facts(asked):
            return ([asked], False) if _REFERS_TO_QUERY.match(self._reply.lower) else ([], True)
        return [asked], True

    def _is_among_facts(self, mention: Mention) -> bool:
        return mention.records[0].start < self._facts_end


def _start(mention: Mention) -> int:
    return mention.start


def _within(mentions: list[Mention], start: int, end: int) -> list[Mention]:
    return mentions[bisect_left(mentions, start, key=_start) : bisect_left(mentions, end, key=_start)]


def _narrowest(mentions: list[Mention]) -> list[Mention]:
    """An airline that runs two of the flights adds nothing to the number of one."""
    singled_out = {mention.records[0] for mention in mentions if len(mention.records) == 1}
    return [
        mention
        for mention in mentions
        if len(mention.records) == 1 or singled_out.isdisjoint(mention.records)
    ]


def _records(mentions: list[Mention]) -> list[Record]:
    return list(dict.fromkeys(record for mention in mentions for record in mention.records))[:_MAX_IN_VIEW]
