"""Catching a value that is in the facts, but in another field: the tax given as the total."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.facts.keys import ROLE_OF, Key, role_words
from factbound.guard.exact.text.reply import NAME, Reply
from factbound.guard.exact.text.words import Words, split

_PHRASE_BREAK = re.compile(
    r""",\ | [;(|→] | \b(?:and|but|or|so|before|after|with|including|plus|which|of\ the)\b
       | (?<!is\ )\b(?:from|until)\b
       | \b(?:the|an?|your)\ [$€£]?$""",
    re.VERBOSE,
)
_LABEL_AFTER = re.compile(r"(?: (?:in |of |for |per |a )?|/)(?P<label>[a-z]+)")
_SUBJECT = re.compile(
    r"""(?P<subject>(?:[a-z-]+\ ){0,2}[a-z-]+)
        (?:\ ?:|\ (?:is|are|was|of|takes|costs|lasts|opens?|closes?))
        (?:\ (?:on|at|from|until|about|only))? \ ?$""",
    re.VERBOSE,
)
_WORDS_IN_VIEW = 8


@dataclass(slots=True)
class Roles:
    """Among fields that hold one sort of value: the first that plays each role, and that has each label."""

    by_role: dict[str, Field]
    by_label: dict[str, Field]
    keys: Collection[Key]


def roles_among(fields: Iterable[Field]) -> Roles:
    firsts = {field.key: field for field in reversed(list(fields))}
    return Roles(
        {role: field for key, field in firsts.items() for role in key.roles},
        {label: field for key, field in firsts.items() for label in key.labels},
        firsts.keys(),
    )


def rightful_field(
    reply: Reply, span: tuple[int, int], since: int, holders: Sequence[Field], peers: Sequence[Roles]
) -> Field | None:
    """The field that the words around a value speak of, when that is none of the fields that hold the value.

    `since` is the end of the previous value of the same kind: the words before it label that one.
    """
    held = {field.key for field in holders}
    if all(held.issuperset(roles.keys) for roles in peers) or any(field.is_prose for field in holders):
        return None
    start, end = span
    opening, closing = reply.sentence(start)
    lead = _PHRASE_BREAK.split(reply.lower[max(since, opening) : start])[-1]
    if header := reply.column_header(start):
        lead = f"{reply.lower[opening:start].split('|')[1] if NAME not in reply.read[opening:start] else ''} "
        lead += f"{reply.lower[slice(*header)]}:"
    trailing = match["label"] if (match := _LABEL_AFTER.match(reply.lower, end)) else ""
    near = role_words(f"{lead} {trailing}")[-_WORDS_IN_VIEW:]
    labels = _labels(lead, trailing)
    spoken_of = [roles.by_role.get(ROLE_OF.get(word, "")) for word in reversed(near) for roles in peers]
    labelled = (roles.by_label.get(label) for label in labels for roles in peers)
    spoken_of += [field for field in labelled if field and _is_named_in_full(field, labels, lead, trailing)]
    rivals = [field for field in spoken_of if field is not None and field not in holders]
    if not rivals:
        return None
    said = near + role_words(_PHRASE_BREAK.split(reply.after(end))[0])[:3]
    if any(_is_labelled_beside(field, lead) for field in holders):
        return None
    if NAME in reply.read[opening:closing] and holders:
        rivals = [rival for rival in rivals if all(rival.record is field.record for field in holders)]
    return next(
        (rival for rival in rivals if not any(_is_described(field, said, rival) for field in holders)), None
    )


def _is_labelled_beside(field: Field, lead: str) -> bool:
    """As in {"label": "Lab fee", "amount": 20}, whatever other field is a fee."""
    beside = [value.lower() for value in islice(field.holder.values(), 3) if isinstance(value, str)]
    return len(field.holder) == 2 and any(len(label) > 2 and label in lead for label in beside)


def _labels(lead: str, trailing: str) -> Words:
    """The subject of "the daily rate is", the label of "Rate:", and the word after the value."""
    subject = _SUBJECT.search(lead[-60:])
    return split(f"{subject['subject'] if subject else ''} {trailing}")


def _is_named_in_full(field: Field, labels: Words, lead: str, trailing: str) -> bool:
    """ "The plan is $39" does not speak of `plan_discount`. A label or a following noun may be brief."""
    own = field.key.labels.intersection(split(" ".join(field.key.written)))
    return own.issubset(labels) or lead.rstrip().endswith(":") or not own.isdisjoint(split(trailing))


def _is_described(field: Field, said: list[str], rival: Field) -> bool:
    """Whether the words fit this field at least as well as its rival."""
    roles, labels = {ROLE_OF.get(word) for word in said}, set(split(" ".join(said)))
    if field.key.roles & roles - rival.key.roles or field.key.labels & labels - rival.key.labels:
        return True
    return rival.key.roles & roles <= field.key.roles and (
        bool(field.key.roles & roles) or rival.key.labels & labels <= field.key.labels
    )
