"""Deciding which of a row's values are personal, and where each one stands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from factbound.guard.verdict import Finding
from factbound.scoring.claims import sentences
from factbound.scoring.privacy.keys import SHORTEST_REPEAT, Path, mentions_under, personal_field
from factbound.scoring.privacy.mentions.base import Mention, Personal
from factbound.scoring.privacy.names import Namesakes
from factbound.scoring.privacy.phrases import WORD, Phrases, words_of
from factbound.scoring.privacy.visiting import FROM_LOOKUP, RECORDS, is_from_user, keyed_values
from factbound.scoring.privacy.word_lists import NOT_NAMES, TITLES, YES_OR_NO

_FIRST_PERSON = re.compile(r"\b(?:i|im|me|my|mine|we|our|home|from|near|to)\b", re.IGNORECASE)
_CONTACT_KINDS = ("ADDRESS", "PHONE", "POSTCODE")
_LONGEST_SUBJECT = 8

PLACEHOLDER = re.compile(r"\[(?:[A-Z\d][^\Wa-z]{0,100}_\d+|TOO_DEEP)\]")

# The same records come back row after row, and so does the system prompt.
_in_short_text = lru_cache(maxsize=4096)(mentions_under)
_in_long_text = lru_cache(maxsize=64)(mentions_under)
_SHORT, _LONG = 1000, 100_000


class Edit(NamedTuple):
    start: int
    end: int
    placeholder: str


class Survey:
    """One row's personal values. Show it every text with `read`, then `decide`, then ask for `edits`."""

    def __init__(self, configured: tuple[str, ...]) -> None:
        self._configured = configured
        self._texts: dict[tuple[str, Path], list[Mention]] = {}
        self._placeholders: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._phrases = Phrases()
        self._names: set[str] = set()
        self._name_words: set[str] = set()

    def read(self, text: str, path: Path) -> str:
        if (text, path) not in self._texts:
            self._texts[text, path] = self._mentions(text, path)
            for value, place in keyed_values(text, path):
                self._texts[value, place] = self._mentions(value, place)
        return text

    def prose(self) -> list[str]:
        """The texts to look for names in. A record's short values name its subject, and stay."""
        texts = (
            text
            for text, path in self._texts
            if not _is_subject(text, path) and (" " in text or path[0] in ("query", "response"))
        )
        return list(filter(str.strip, dict.fromkeys(texts)))

    def decide(self, findings: Sequence[Finding], names: Sequence[str]) -> None:
        """`findings` are the check's, and `names` are the recogniser's."""
        listed = {
            mention.value
            for (_, path), mentions in self._texts.items()
            if path[0] in FROM_LOOKUP
            for mention in mentions
        }
        # A tool's `name` argument is as often a clinic's as a person's, and the result shows which.
        looked_up = {text.casefold() for text, path in self._texts if _is_subject(text, path)}
        listed |= {text.casefold() for text, path in self._texts if path == ("arguments", "name")} & looked_up
        wrong = {mention.value for finding in findings for mention in mentions_under(None, finding.text)}
        for (text, path), mentions in self._texts.items():
            quoted = self._quoted(text, path, wrong) if any(m.value in wrong for m in mentions) else set()
            for mention in mentions:
                typed = is_from_user(path) and mention.value not in quoted
                if _is_personal(mention, typed, mention.value in listed):
                    self._add(mention.kind, mention.value, text[mention.start : mention.end])
        self._add_names(names, [finding.text for finding in findings if finding.kind == "name"])

    @property
    def found_any(self) -> bool:
        return bool(self._placeholders)

    def edits(self, text: str, path: Path) -> list[Edit]:
        """What to replace in the text, in order and without overlaps."""
        if (mentions := self._texts.get((text, path))) is None:
            mentions = self._mentions(text, path)
        spans = [(m.start, m.end, m.value) for m in mentions if m.value in self._placeholders]
        spans += self._repeats(text, mentions)
        edits: list[Edit] = []
        for start, end, value in sorted(spans, key=lambda span: (span[0], -span[1])):
            if edits and start < edits[-1].end:
                edits[-1] = edits[-1]._replace(end=max(end, edits[-1].end))
            else:
                edits.append(Edit(start, end, self._placeholders[value]))
        return edits

    def _mentions(self, text: str, path: Path) -> list[Mention]:
        find = (
            _in_short_text if len(text) <= _SHORT else _in_long_text if len(text) <= _LONG else mentions_under
        )
        return find(personal_field(path, self._configured), text)

    def _quoted(self, text: str, path: Path, wrong: set[str]) -> set[str]:
        """The reply's wrong values that this text only quotes: "Is it at 9 Elm St?", or a note on the row."""
        if not is_from_user(path) or personal_field(path, self._configured):
            return set()
        return {
            mention.value
            for sentence in sentences(text)
            if ("?" in sentence.text or path[0] == "extra") and not _FIRST_PERSON.search(sentence.text)
            for mention in mentions_under(None, sentence.text)
            if mention.value in wrong and mention.kind in ("ADDRESS", "PHONE")
        }

    def _add_names(self, names: Sequence[str], wrong_names: Sequence[str]) -> None:
        twins = "\n".join(name for name in wrong_names if names and self._namesakes.is_near_twin(name))
        for name in sorted(dict.fromkeys(names), key=len, reverse=True):
            if len(name) > 1 and name not in twins and not self._namesakes.in_records(name):
                self._add("NAME", name.casefold(), name)

    def _add(self, kind: str, value: str, written: str) -> None:
        if value not in self._placeholders:
            self._counts[kind] += 1
            self._placeholders[value] = f"[{kind}_{self._counts[kind]}]"
        if len(written) >= SHORTEST_REPEAT and kind != "COORDINATE" and written.lower() not in YES_OR_NO:
            self._phrases.add(written, value)
        if kind == "NAME":
            self._names.add(value)
            for word in WORD.findall(written):
                if len(word) > 1 and word.casefold() not in TITLES | NOT_NAMES:
                    self._phrases.add(word, value)
                    self._placeholders.setdefault(word.casefold(), self._placeholders[value])
                    self._name_words.add(word)

    def _repeats(self, text: str, mentions: list[Mention]) -> Iterator[tuple[int, int, str]]:
        """Personal values that stand elsewhere without the label, key or shape that gave them away."""
        if not (repeats := list(self._phrases.find(text))):
            return
        # A user called Oak, or with the id 212, takes nothing out of the clinic's 212 Oak St.
        kept = {
            offset: mention
            for mention in mentions
            if mention.kind in _CONTACT_KINDS and mention.personal is Personal.IF_TYPED
            if mention.value not in self._placeholders
            for offset in range(mention.start, mention.end)
        }
        for start, end, value in repeats:
            around = kept.get(start)
            if around and end <= around.end and end - start < around.end - around.start:
                continue
            if value not in self._names or self._is_person(text, start, end):
                yield start, end, value

    def _is_person(self, text: str, start: int, end: int) -> bool:
        """A user called Will does not take "will" with him, but he does take "will_smith_12"."""
        name = text[start:end]
        if "_" in text[max(0, start - 1) : end + 1]:
            return True
        is_common_word = name.islower() and name.isalpha() and name not in self._name_words
        return not is_common_word and not self._namesakes.is_place(text, start, end)

    @cached_property
    def _namesakes(self) -> Namesakes:
        """A value made of nothing but a person's names, such as a login, is not the name of a place."""
        people = {word.casefold() for word in self._name_words}
        return Namesakes(
            text
            for (text, path), mentions in self._texts.items()
            if _is_subject(text, path) and not people >= {word for word in words_of(text) if word.isalpha()}
            if not any(mention.personal is Personal.ALWAYS for mention in mentions)
        )


def _is_subject(text: str, path: Path) -> bool:
    return path[0] in RECORDS and text.count(" ") < _LONGEST_SUBJECT and "{" not in text and "=" not in text


def _is_personal(mention: Mention, typed: bool, listed: bool) -> bool:
    if mention.personal is Personal.IF_TYPED:
        return typed and not listed
    return mention.personal is Personal.ALWAYS or (mention.personal is Personal.IF_UNLISTED and not listed)
