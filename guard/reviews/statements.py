"""What a clause says of one value, in a form that is equal however the clause is worded."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

CLAIM, REPLY = "claim", "reply"
"""The kinds of statement that have no one value: a judge's claim, and a reply as a whole."""
CONTACTS = ("phone", "link", "email", "address")
"""Of such a value, all that matters is whose it is."""
PLACEHOLDER = re.compile(r"\[[A-Z][A-Z\d_]*_\d+\]")
REACH = 400

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_TOKEN = re.compile(
    rf"{PLACEHOLDER.pattern}|\d+(?:[.,:]\d+)*|[^\W\d_]+(?=n't)|n't|[^\W\d_]+|[$€£%]|[,:()|]|(?<![\w)])-(?=\$?\d)"
)
_SENTENCE_END = re.compile(r"\n|(?<!\b[A-Z])(?<!\b[SDM][tr])(?<!\b[ap]\.m)[.!?][*_\"')]*\s+(?![a-z])")
_CLAUSE_END = re.compile(
    rf"""; | \s[—–]\s(?!\d) | ,\s(?:and|but|or|so|while)\s
    | \s(?:and|but|so|while)\s(?=(?:{"|".join(_WORDS["subjects"].split())})\b)""",
    re.VERBOSE | re.IGNORECASE,
)
_CONTACT = re.compile(
    r"(?P<phone>\+?\(?\d[\d ().-]{7,18}\d)|(?P<link>(?:https?://|www\.|\b[\w.+-]{1,64}@)\S*\w)"
)
_MARKUP = re.compile(r"^\s*(?:[-*•#>]+|\d+[.)])\s+|\*\*|__|`")
_SAME = {word: meaning for meaning, words in _WORDS["same"].items() for word in words.split()}


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    word = _SAME.get(word.casefold(), word.casefold())
    if word[0].isdigit():
        return re.sub(r",(?=\d{3}\b)|[.:]0+$", "", word)
    return re.sub(r"(?<=\w{3})(?:ies|ied|y|ing|e?d|es?|(?<!s)s)$", "", word)


def _stems(name: str) -> frozenset[str]:
    return frozenset(map(_stem, _WORDS[name].split()))


_EMPTY = frozenset(_WORDS["empty"].split()) - {"free", "may"}
_REACHING = _stems("reaching") | {_stem("free"), "may"}
_NEGATIVE = frozenset([*_WORDS["negative"].split(), "n't"])
_DIRECTIONS = frozenset(_WORDS["directions"].split())
_OURS, _THEIRS, _GENERAL = (frozenset(_WORDS[name].split()) for name in ("ours", "theirs", "general"))


@dataclass(frozen=True, slots=True)
class Statement:
    value: str
    about: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Wording:
    """A clause, cut at the value that it states. A clause taken as a whole has only `before`."""

    before: str
    value: str = ""
    after: str = ""

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Wording":
        before, after = text[max(0, start - REACH) : start], text[end : end + REACH]
        clause_before = _CLAUSE_END.split(_SENTENCE_END.split(before + "X")[-1])[-1][:-1]
        after = _CLAUSE_END.split(_SENTENCE_END.split(after)[0])[0]
        if not re.search(r"[^\W\d_]", clause_before + after):
            heading = before.rpartition("\n")[0].rstrip().rpartition("\n")[2]
            clause_before = f"{heading} " if heading.rstrip("*").endswith(":") else clause_before
        return cls(
            _MARKUP.sub("", clause_before).lstrip(), text[start:end], _MARKUP.sub("", after).rstrip(" .!")
        )

    def __str__(self) -> str:
        return self.before + self.value + self.after

    def statement(self, kind: str) -> Statement:
        if not self.value:
            return Statement(
                "" if kind in (CLAIM, REPLY) else kind, tuple(sorted(map(_gist, clauses(self.before))))
            )
        before, after = _tokens(self.before), _tokens(self.after)
        if kind in CONTACTS:
            return Statement(_contact(self.value, kind), _owner(before, after))
        value = " ".join(sorted(_content(_tokens(self.value))))
        about = set(_content([*before, "00", *after]))
        if re.search("dollar|euro|pound", value):
            about.discard(_stem("price"))
        return Statement(value, tuple(sorted(about)))

    @property
    def is_general(self) -> bool | None:
        """Whether it is said of the app itself, or of a record. None when the words do not tell."""
        before, after = _tokens(self.before.lower()), _tokens(self.after.lower())
        for word in [*reversed(before), *after]:
            if word in _OURS or word in _THEIRS:
                return word in _OURS
        return True if _GENERAL.intersection(before + after) else None


def without(statements: Iterable[str], text: str) -> str:
    """The clauses of `text` that make none of the statements, however worded, each on a line."""
    gists = {_gist(clause) for statement in statements for clause in clauses(statement)}
    return "\n".join(clause for clause in clauses(text) if _gist(clause) not in gists)


def _gist(clause: str) -> str:
    contacts = [_contact(match[0], str(match.lastgroup)) for match in _CONTACT.finditer(clause)]
    words = set(_content(_tokens(_CONTACT.sub(" ", clause))))
    return " ".join([*contacts, *sorted(words - _REACHING if contacts else words)])


def clauses(text: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(text):
        yield from (clause for clause in _CLAUSE_END.split(sentence) if re.search(r"\w", clause))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("’", "'"))


def _content(tokens: list[str]) -> Iterator[str]:
    tokens = [token for token in tokens if token and token not in ",:()|"]
    several_numbers = sum(token[0].isdigit() for token in tokens) > 1
    previous = label = ""
    denied = False
    for token in tokens:
        lower = token.lower()
        if lower in _NEGATIVE:
            denied = True
        elif lower not in _EMPTY:
            stem = token if token[0] == "[" else _stem(token)
            if denied and token != "00":
                yield f"not>{stem}"
                denied = False
            if previous in _DIRECTIONS and not token.islower():
                yield f"{previous}>{stem}"
            elif token[0].isdigit() and several_numbers:
                yield f"{label}>{stem}"
            else:
                yield stem
            label = stem if token[0].isalpha() and stem != _stem("price") else label
        previous = lower
    if denied:
        yield f"not>{label}"


def _contact(value: str, kind: str) -> str:
    if PLACEHOLDER.search(value):
        return value
    if kind == "phone":
        return re.sub(r"^1(?=\d{10}$)", "", re.sub(r"\W", "", value))
    if kind == "address":
        return " ".join(map(_stem, _tokens(value.replace(",", ""))))
    return re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", value.lower())


def _owner(before: list[str], after: list[str]) -> tuple[str, ...]:
    phrases = [*reversed(list(_phrases(before))), *_phrases(after)]
    owner = next((words for words, definite in phrases if definite), phrases[0][0] if phrases else [])
    near = " ".join(before).lower().rpartition(",")[2].split()
    return (*sorted(set(owner)), *["not"] * (not _NEGATIVE.isdisjoint(near)))


def _phrases(tokens: list[str]) -> Iterator[tuple[list[str], bool]]:
    words: list[str] = []
    definite, previous = False, ""
    for token in [*tokens, ","]:
        lower = token.lower()
        if lower == "s" or (words and "of" in (lower, previous) and lower in _EMPTY):
            pass
        elif lower in _EMPTY or lower in _NEGATIVE or token in ",:()|" or _stem(token) in _REACHING:
            if words:
                yield words, definite
            words, definite = [], False
        else:
            definite |= previous in ("our", "the", "their", "its", "your") or token[0].isupper()
            words += [token] if token[0] == "[" else map(_stem, _SAME.get(lower, lower).split())
        previous = lower
