"""Yes/no fields and a reply's phrases for them: `hasEmergencyRoom` is "emergency room" or "ER" in a reply."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.facts.keys import Key
from factbound.guard.exact.text.words import Phrases, Words, canonical_set, split, words_of

_LISTS = lexicon.load("keys")
_VERBS = lexicon.word_set(_LISTS["flag_verbs"])
_FILLERS = canonical_set(_LISTS["flag_fillers"])
_SYNONYMS = {
    words_of(name): [(words_of(entry), not entry.startswith("!")) for entry in lexicon.entries(listing)]
    for name, listing in _LISTS["synonyms"].items()
}
_TOPICS = {words_of(name): canonical_set(f"{name} {listing}") for name, listing in _LISTS["topics"].items()}
_REQUIRING = frozenset(("required", "requires"))
_PASSIVES = tuple(map(words_of, ("is", "was", "has been")))
_REMARKS = frozenset(map(words_of, ("error", "note", "reason", "warning", "alert", "issue")))
"""Under these keys, a null says that there is none."""
_LETTERS = {"y": True, "n": False}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False, "none": False} | _LETTERS


@dataclass(slots=True)
class Flag:
    field: Field
    value: bool | None
    """Whether the phrase is true: False for "sold out" when a thing is in stock."""
    topic: frozenset[str]
    """If there are any, the sentence must hold one of these words."""

    @property
    def is_guess(self) -> bool:
        """A null that may as well stand for a missing note as for an unknown yes or no."""
        return self.field.value is None and not _is_unknown_flag(self.field)

    @property
    def is_requirement(self) -> bool:
        return not _REQUIRING.isdisjoint(self.field.key.written)


class Flags:
    def __init__(self, fields: list[Field]) -> None:
        self._fields: dict[Key, list[Field]] = {}
        for field in filter(_is_flag, fields):
            self._fields.setdefault(field.key, []).append(field)
        self.phrases = _phrase_table(
            tuple((key, _has_group_prefix(held[0])) for key, held in self._fields.items())
        )

    def called(self, phrase: Words) -> list[Flag]:
        """A count answers only the phrases that deny it: one stop is not "nonstop"."""
        return [
            Flag(field, _truth(field, affirms), topic)
            for key, affirms, topic in self.phrases.meanings.get(phrase, ())[:FEW]
            for field in self._fields[key][:FEW]
            if not affirms or type(field.value) is not int
        ]


def _truth(field: Field, affirms: bool) -> bool | None:
    return None if field.value is None else _answer(field) == affirms


def _answer(field: Field) -> bool:
    return _ANSWERS.get(field.text, bool(field.value))


def is_yes(field: Field) -> bool:
    return field.value is True or (field.text != "" and _is_flag(field) and _answer(field))


def _is_flag(field: Field) -> bool:
    if field.text:
        return field.text in _ANSWERS and not (field.text in _LETTERS and field.key.type == "address")
    if field.value is None:
        is_named = bool(field.key.written) and field.key.words[-1:] not in _REMARKS
        return is_named and (field.key.type is None or _is_unknown_flag(field))
    return isinstance(field.value, bool) or (
        isinstance(field.value, int) and field.key.words[-1:] in _SYNONYMS
    )


def _is_unknown_flag(field: Field) -> bool:
    """Whether a null stands for an unknown yes or no, rather than for a missing phone number."""
    if field.key.words[-1:] in _TOPICS:
        return False
    if field.key.written[0] in _VERBS or field.key.written[-1] in _FILLERS:
        return True
    beside = list(islice(field.holder.values(), FEW))
    alike = sum(value is None or isinstance(value, bool) for value in beside)
    return field.key.type is None and alike > max(len(beside) / 2, 2)


def _has_group_prefix(field: Field) -> bool:
    """Whether the key's first word is a verb, or only groups it with others: `roomWifi`, `roomSafe`."""
    written = field.key.written
    if len(written) < 2 or written[0] in _VERBS:
        return len(written) > 1
    prefix = field.key.path[-1][: len(written[0])]
    return sum(isinstance(name, str) and name.startswith(prefix) for name in islice(field.holder, FEW)) > 2


@lru_cache(maxsize=256)
def _phrase_table(keys: tuple[tuple[Key, bool], ...]) -> Phrases[tuple[Key, bool, frozenset[str]]]:
    """It depends on the keys alone, which an app's records share."""
    entries = []
    for key, drop_prefix in keys:
        phrases, topic = _phrases(key, drop_prefix)
        entries += [(phrase, (key, affirms, topic)) for phrase, affirms in phrases]
    return Phrases(entries)


def _phrases(key: Key, drop_prefix: bool) -> tuple[list[tuple[Words, bool]], frozenset[str]]:
    """Each phrase with whether it affirms the field, and the topic of the key above."""
    own = split(" ".join(key.written))
    words = _without_fillers(split(" ".join(key.written[1:])) if drop_prefix else own)
    if not words or any(word.isdigit() for word in words) or words[0] in ("open", "closed"):
        return [], frozenset()
    *lead, last = words
    forms = [words, ("".join(words),), *((*lead, last + ending) for ending in ("d", "ed", f"{last[-1]}ed"))]
    if lead and last.endswith("ed"):
        forms += [(*lead, *verb, last) for verb in _PASSIVES]
    if len(words) == 2:
        forms += _turned_round(*words) + _respelled(*words)
    phrases = [(form, True) for form in forms] + [pair for form in forms for pair in _SYNONYMS.get(form, ())]
    if last.endswith("able") or (not lead and own[-1] in ("allowed", "permitted")):
        stem = last.removesuffix("able")
        verbs = [("be", *split(stem + ending)) for ending in ("ed", f"{stem[-1:]}ed")]
        verbs += [split(stem + ending) for ending in ("", "e") if stem != last]
        phrases += [
            ((*lead, modal, *verb), modal == "can") for modal in ("can", "cant", "cannot") for verb in verbs
        ]
    return list(dict.fromkeys(phrases)), _TOPICS.get(key.words[: -len(own)][-1:], frozenset())


def _turned_round(first: str, second: str) -> list[Words]:
    """`free_parking` is also "parking is free" and "park for free"."""
    forms: list[Words] = [(second, first), (second, "is", first), (second, "are", first)]
    return [*forms, (second.removesuffix("ing"), "for", first)] if first == "free" else forms


def _respelled(first: str, second: str) -> list[Words]:
    """With another spelling for either word: `onsite_lab` is a "lab on site"."""
    firsts, seconds = (
        [(word,), *(other for other, affirms in _SYNONYMS.get((word,), ()) if affirms)]
        for word in (first, second)
    )
    return [form for one in firsts for two in seconds for form in (one + two, two + one)]


def _without_fillers(words: Words) -> Words:
    """Short fillers go only from the front, since "in" ends "walk in" too."""
    while words and words[0] in _FILLERS:
        words = words[1:]
    while words and words[-1] in _FILLERS and len(words[-1]) > 2:
        words = words[:-1]
    return words
