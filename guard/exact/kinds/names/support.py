"""Whether the facts hold a name. Words are compared exactly: a near miss is a different name."""

import re
from itertools import islice

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.kinds.names.runs import Run
from factbound.guard.exact.kinds.phones import precedes_a_help_line
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.words import (
    ACRONYMS,
    COMMON,
    UNTELLING,
    VENUES,
    Phrases,
    Words,
    canonical,
    canonical_set,
    words_of,
)


def _telling(words: Words) -> Words:
    return tuple(word for word in words if word not in UNTELLING)


_PUBLIC = frozenset(_telling(words_of(name)) for name in lexicon.entries(lexicon.load("names")["public"]))
_PUBLIC_WORDS = canonical_set(lexicon.load("names")["public_words"])
_MEDICINES = canonical_set(lexicon.load("names")["medicines"])
_AILMENT = re.compile(r"[a-z]{3,}(?:iti|osi|emia|algia|pathy)|infection|disorder|sepsi")
_NUMERALS = {"1": "i", "2": "ii", "3": "iii", "4": "iv", "5": "v"}
_LANGUAGES = lexicon.load("spelling")["languages"]
_DROPPED_FIRST = COMMON | VENUES
_PARTS_OF_A_PLACE = frozenset(("department", "desk", "team"))
REGIONS = {
    canonical(code.lower()): [_telling(words_of(name)) for name in lexicon.entries(names)]
    for code, names in lexicon.load("spelling")["regions"].items()
}
REGION_CODES = Phrases((name, code) for code, names in REGIONS.items() for name in names)


class Vocabulary:
    def __init__(self, fields: list[Field]) -> None:
        self.holders: dict[str, set[Field]] = {}
        """For each word, the single values that hold it."""
        self.prose: set[str] = set()
        self.keys = {word for key in {field.key for field in fields} for word in key.words}
        self._found: dict[Words, set[Field]] = {}
        for field in fields:
            if field.is_prose:
                self.prose.update(field.words)
            elif field.text:
                for word in field.words:
                    self.holders.setdefault(word, set()).add(field)

    def holding(self, words: Words) -> set[Field]:
        """The values that hold every one of the words."""
        if words not in self._found:
            holders = sorted((self.holders.get(word, set()) for word in words), key=len)
            self._found[words] = set(islice(set.intersection(*holders), FEW)) if holders else set()
        return self._found[words]

    def holds_elsewhere(self, words: Words) -> bool:
        """Whether something other than a record's name holds the words."""
        return self.prose.issuperset(words) or any(field.key.type != "name" for field in self.holding(words))


def is_supported(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """Any record may be named anywhere. Other values, such as a city, must be the right record's."""
    words = run.words
    if not words or words in _PUBLIC or any(set(words).issubset(name.words) for name in evidence.names[:3]):
        return True
    if words[-1] in _MEDICINES or _AILMENT.fullmatch(words[-1]):
        return True
    if VENUES.isdisjoint(words) and precedes_a_help_line(reply, run.end):
        return True
    if not _PUBLIC_WORDS.isdisjoint(words) and not is_twin(set(words) - VENUES, evidence):
        return True
    written = reply.lower[run.start : run.end]
    if any(written in values for values in evidence.about(run.start, run.end, _short_values)):
        return True
    if any(words in names for names in evidence.about(run.start, run.end, _spelled_out)):
        return True
    everything = evidence.everything.index(Vocabulary)
    if any(field.key.type == "name" for field in everything.holding(words)):
        return True
    known = evidence.about(run.start, run.end, Vocabulary)
    spellings = (words, *evidence.aliases.get(reply.words_in(run.start, run.end), ()))
    if any(index.holding(form) or index.prose.issuperset(form) for index in known for form in spellings):
        return True
    initials = "".join(word[0] for word in words)
    if len(words) > 2 and any(
        field.shown == initials.upper() for index in known for field in index.holding((canonical(initials),))
    ):
        return True
    return _is_composed(words, known, run.opens)


def is_twin(words: set[str], evidence: Evidence) -> bool:
    return any(words.intersection(name.words) for name in evidence.names[:FEW])


def _short_values(fields: list[Field]) -> set[str]:
    """Most names are copied as they stand, which needs no comparing of words."""
    return {part for field in fields if not field.is_prose for part in field.text.split(", ")}


def _spelled_out(fields: list[Field]) -> set[Words]:
    """Values that a reply puts as names: "Grade II" for a grade of 2, "Spanish" for the language es."""
    names: set[Words] = set()
    for field in fields:
        if numeral := _NUMERALS.get(field.as_text):
            names.update((word, numeral) for word in field.key.words)
        elif field.text in _LANGUAGES and any(word.startswith("lang") for word in field.key.words):
            names.update((name,) for name in _LANGUAGES[field.text].split())
    return names


def _is_composed(words: Words, known: list[Vocabulary], may_be_heading: bool) -> bool:
    """Whole values side by side ("Dentist Ann Lee"), with at most one name cut short ("Elm UCC")."""
    left, shortened = set(words), False
    holders = {
        field for index in known for word in words for field in islice(index.holders.get(word, ()), FEW)
    }
    for field in sorted(holders, key=lambda field: (-len(left.intersection(field.words)), field.text)):
        own = _telling(field.words)
        if set(words).issuperset(own) or field.key.type == "category":
            left -= set(own)
        elif _opens_with_any(own, words) and field.key.type != "address" and not shortened:
            left, shortened = left - {*own, *_initials(own)}, True
    for first, last, codes in REGION_CODES.find(words):
        if any(code in index.holders for index in known for code in codes):
            left -= set(words[first : last + 1])
    if words[-1] in _PARTS_OF_A_PLACE and len(left) < len(words):
        left.discard(words[-1])
    if may_be_heading or not shortened:
        left -= COMMON
    return all(any(_is_known(word, index) for index in known) for word in left - ACRONYMS)


def _opens_with_any(name: Words, words: Words) -> bool:
    """A short name may leave out a first word such as "Hotel", and a sentence hides one such as "Three"."""
    return name[0] in words or (len(name) > 1 and name[0] in _DROPPED_FIRST and name[1] in words)


def _initials(name: Words) -> set[str]:
    """Of what follows the first word, or the first two."""
    return {"".join(word[0] for word in name[skipped:]) for skipped in (1, 2)}


def _is_known(word: str, index: Vocabulary) -> bool:
    return word in index.keys or word in index.prose or any(map(index.holding, REGIONS.get(word, ())))
