"""Catching a value that is in the facts, but in another field: the tax given as the total."""

import re
from collections.abc import Iterable, Sequence

from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.keys import ROLE_OF, role_words
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.words import split

Roles = dict[str, Field]

_PHRASE_BREAK = re.compile(
    r", |[;(|→]|\b(?:and|but|or|so|until|before|after|with|including|plus|from|which|of the)\b|\b(?:the|an?|your) [$€£]?$"
)
_LABEL_AFTER = re.compile(r" (?:in |for |per |a )?([a-z]+)|/([a-z]+)")


def roles_among(fields: Iterable[Field]) -> Roles:
    """The first field that plays each role."""
    roles: Roles = {}
    for field in fields:
        for role in field.key.roles:
            roles.setdefault(role, field)
    return roles


def rightful_field(
    reply: Reply, span: tuple[int, int], since: int, matched: Sequence[Field], peers: Iterable[Roles]
) -> Field | None:
    """The field that the words around a value speak of, when that is none of the fields that hold the value.

    `since` is the end of the previous value of the same kind: words before it label that one.
    """
    rivals = {role: field for roles in peers for role, field in roles.items()}
    for field in matched:
        if field.is_prose:
            return None
        for role in field.key.roles:
            rivals.pop(role, None)
    if not rivals:
        return None
    start, end = span
    lead = reply.lower[max(since, reply.sentence(start)[0]) : start]
    if header := reply.column_header(start):
        lead = f"{lead.rpartition('|')[2]} {reply.lower[slice(*header)]}"
    label = _LABEL_AFTER.match(reply.lower, end)
    near = role_words(_PHRASE_BREAK.split(lead)[-1])[-8:] + ([label[1] or label[2]] if label else [])
    rival = next((rivals[ROLE_OF[word]] for word in reversed(near) if ROLE_OF.get(word) in rivals), None)
    if rival is None:
        return None
    said = near + role_words(_PHRASE_BREAK.split(reply.after(end))[0])[:3]
    roles, words = {ROLE_OF.get(word) for word in said}, set(split(" ".join(said))) - rival.key.labels
    if any(field.key.roles & roles - rival.key.roles or field.key.labels & words for field in matched):
        return None
    return rival
