"""Deciding which of a row's values are personal, and where each one stands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from factbound.guard.verdict import Finding
from factbound.scoring.privacy.fields import Field, Path, personal_field
from factbound.scoring.privacy.mentions import find_mentions
from factbound.scoring.privacy.mentions.base import Mention, Personal
from factbound.scoring.privacy.parts import FROM_LOOKUP, FROM_USER
from factbound.scoring.privacy.phrases import WORD, Phrases, words_of
from factbound.scoring.privacy.words import NOT_NAMES, PLACE_WORDS, TITLES

_FIRST_PERSON = re.compile(r"\b(?:i|im|me|my|mine|we|our|home|from)\b", re.IGNORECASE)
_CAPITALISED_RUN = re.compile(r"(?:['’]s)?(?: (?:& )?[A-Z][\w'’-]{0,30}){1,3}")
_NEIGHBOUR_REACH = 40


@dataclass(frozen=True, slots=True)
class Edit:
    start: int
    end: int
    placeholder: str


class Survey:
    """One row's personal values. Show it every text with `read`, then `decide`, then ask for `edits`."""

    def __init__(self, configured: tuple[str, ...]) -> None:
        self._configured = configured
        self._texts: dict[tuple[str, Path], list[Mention]] = {}
        self._scanned: dict[str, list[Mention]] = {}
        self._placeholders: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._phrases = Phrases()
        self._names: set[str] = set()
        self._lower_case: set[str] = set()
        self._listed: set[str] = set()

    def read(self, text: str, path: Path) -> str:
        self._texts[text, path] = self._mentions(text, path)
        return text

    def prose(self) -> list[str]:
        """The texts that may hold a name. A record's short values are the names of its subject."""
        return list(
            dict.fromkeys(
                text
                for text, path in self._texts
                if (path[0] in ("query", "response") and text.strip())
                or text.count(" ") >= 1 + 4 * _is_record(path)
            )
        )

    def decide(self, findings: Sequence[Finding], names: Sequence[str]) -> None:
        for (_, path), mentions in self._texts.items():
            if path[0] in FROM_LOOKUP:
                self._listed.update(m.value for m in mentions if m.personal is not Personal.ALWAYS)
        wrong = {mention.value for finding in findings for mention in self._scan(finding.text)}
        for (text, path), mentions in self._texts.items():
            asks = bool(wrong) and "?" in text and not _FIRST_PERSON.search(text)
            for mention in mentions:
                # "Is it at 9 Elm St?" offers a wrong address for the facility, and the report must show it.
                proposed = (
                    asks and mention.value in wrong and mention.kind in ("ADDRESS", "PHONE", "POSTCODE")
                )
                if self._is_personal(mention, typed=path[0] in FROM_USER and not proposed):
                    self._add(mention.kind, mention.value, text[mention.start : mention.end])
        for name in sorted(names, key=len, reverse=True):
            if len(name) > 1 and not set(words_of(name)) <= self._subject_words:
                self._add("NAME", name.casefold(), name)

    def edits(self, text: str, path: Path) -> list[Edit]:
        """What to replace in the text, in order and without overlaps."""
        if not self._placeholders:
            return []
        mentions = self._mentions(text, path)
        spans = [(m.start, m.end, m.value) for m in mentions if m.value in self._placeholders]
        spans += self._repeats(text, mentions)
        edits: list[Edit] = []
        for start, end, value in sorted(spans, key=lambda span: (span[0], -span[1])):
            if edits and start < edits[-1].end:
                edits[-1] = replace(edits[-1], end=max(end, edits[-1].end))
            else:
                edits.append(Edit(start, end, self._placeholders[value]))
        return edits

    def _scan(self, text: str) -> list[Mention]:
        if text not in self._scanned:
            self._scanned[text] = find_mentions(text)
        return self._scanned[text]

    def _mentions(self, text: str, path: Path) -> list[Mention]:
        field = personal_field(path, self._configured)
        return _field_mentions(text, field, self._scan(text)) if field and text.strip() else self._scan(text)

    def _is_personal(self, mention: Mention, *, typed: bool) -> bool:
        if mention.personal is Personal.ALWAYS:
            return True
        if mention.personal is Personal.IF_KNOWN or mention.value in self._listed:
            return False
        return typed or mention.personal is Personal.IF_UNLISTED

    def _add(self, kind: str, value: str, written: str) -> None:
        if value not in self._placeholders:
            self._counts[kind] += 1
            self._placeholders[value] = f"[{kind}_{self._counts[kind]}]"
        if len(written) >= 3 and kind != "COORDINATE":
            self._phrases.add(written, value)
        if kind == "NAME":
            self._names.add(value)
            for word in WORD.findall(written):
                if len(word) > 1 and word.casefold() not in TITLES | NOT_NAMES:
                    self._phrases.add(word, value)
                    self._placeholders.setdefault(word.casefold(), self._placeholders[value])
                    self._lower_case.add(word)

    def _repeats(self, text: str, mentions: list[Mention]) -> Iterator[tuple[int, int, str]]:
        """Personal values that stand elsewhere without the label, key or shape that gave them away."""
        kept = {
            offset
            for mention in mentions
            if mention.personal is Personal.IF_TYPED and mention.value not in self._placeholders
            if mention.kind != "NAME"
            for offset in range(mention.start, mention.end)
        }
        for start, end, value in self._phrases.find(text):
            if start in kept and end - 1 in kept:
                continue
            if value not in self._names or self._is_person(text, start, end):
                yield start, end, value

    def _is_person(self, text: str, start: int, end: int) -> bool:
        """A user called Will Margaret takes neither "will" nor Queen Margaret Hospital with them."""
        name = text[start:end]
        if name.islower() and name.isalpha() and name not in self._lower_case:
            return False
        following = _CAPITALISED_RUN.match(text, end)
        if following and PLACE_WORDS.intersection(words_of(following[0])):
            return False
        before = words_of(text[max(0, start - _NEIGHBOUR_REACH) : start])[-1:]
        words = [*before, *words_of(name), *words_of(text[end : end + _NEIGHBOUR_REACH])[:1]]
        return self._subject_pairs.isdisjoint({tuple(words[:2]), tuple(words[-2:])})

    @cached_property
    def _subjects(self) -> list[list[str]]:
        """The words of each short value in the records, such as the facility's name."""
        return [
            words_of(text)
            for (text, path), mentions in self._texts.items()
            if _is_record(path) and text.count(" ") < 10
            if not any(mention.personal in (Personal.ALWAYS, Personal.IF_UNLISTED) for mention in mentions)
        ]

    @cached_property
    def _subject_words(self) -> set[str]:
        return {word for words in self._subjects for word in words}

    @cached_property
    def _subject_pairs(self) -> set[tuple[str, ...]]:
        return {pair for words in self._subjects for pair in zip(words, words[1:], strict=False)}


def _is_record(path: Path) -> bool:
    return path[0] in ("facts", "others")


def _field_mentions(text: str, field: Field, found: list[Mention]) -> list[Mention]:
    """The key says what the value is. Its mentions say how the value may be written elsewhere."""
    marked = [m if m.personal is Personal.ALWAYS else replace(m, personal=field.personal) for m in found]
    if len(found) == 1 and found[0].end - found[0].start >= len(text.strip()) - 1:
        return [replace(marked[0], kind=field.kind, start=0, end=len(text))]
    # An address keeps its town, which a reply may mention alone. A `location` may be no more than a town.
    if not field.configured and (
        any(mention.kind == "ADDRESS" for mention in found)
        or (field.kind == "COORDINATE" and not _is_number(text))
    ):
        return marked
    return [Mention(field.kind, 0, len(text), " ".join(text.casefold().split()), field.personal), *marked]


def _is_number(text: str) -> bool:
    return re.fullmatch(r"-?\d+\.\d+", text) is not None
