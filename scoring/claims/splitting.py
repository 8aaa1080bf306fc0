"""Cuts a reply into sentences and clauses, keeping their offsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factbound.scoring.claims.words import any_of, listed


@dataclass(frozen=True, slots=True)
class Span:
    """`text == source[start:end]`."""

    text: str
    start: int
    end: int


_LINE = re.compile(r"^[ \t]*(?:(?:[-*+•>]|\d{1,2}[.)])[ \t]+)*(?P<text>.+)", re.MULTILINE)
_STOP = re.compile(
    r"""(?<![.!?…])[.!?…]+["'”’)\]*_]*(?=\s+[*_"“'(\[]*(?P<next>\w+|\S)) | [。！？]""", re.VERBOSE
)
_LAST_WORD = re.compile(r"[\w.&]*$")
_TITLES = listed("titles")
_ABBREVIATIONS = listed("abbreviations")
_STARTERS = listed("sentence_starters") | listed("imperatives")

_SUBJECT = r"(?:they|it|there|their|its|you|your|I|we|he|she|that[’']s|this\sis)\b"
_JOINT = re.compile(
    rf"""
      ;\s | :\s(?!\d|(?i:yes|no|none)\W*$|[✅✓❌✗]) | \s[—–-]\s(?!\d) | (?<=[a-z])—(?=[a-z])
    | ,\s(?={any_of("joints_after_comma")})
    | ,\s(?=(?:please\s|{any_of("imperatives")}\s(?:a|an|the|to|it|your|them|\d+)\b|{_SUBJECT}))
    | ,\s(?=and\s(?:[^\s,]+\s){{1,6}}{any_of("verbs")})
    | \s(?={any_of("joints")})
    | \s(?=(?:and|or|so|as|since)\s(?:{_SUBJECT}|(?:also\s)?(?:{any_of("verbs")}|{any_of("imperatives")})))
    """,
    re.VERBOSE,
)
_OPENING_CLAUSE = re.compile(rf"(?i)(?:(?:and|but|so|or)\s)?{any_of('subordinators')}[^,]*(,\s)")


def sentences(text: str) -> list[Span]:
    """Each line is a sentence at least. "St." ends one only before a word that usually starts one."""
    found: list[Span] = []
    for line in _LINE.finditer(text):
        whole = Span(line["text"], *line.span("text"))
        stops = (stop.end() for stop in _STOP.finditer(whole.text) if _ends_sentence(stop))
        found += _cut(whole, ((stop, stop) for stop in stops))
    return found


def clauses(sentence: Span, names: Iterable[str] = ()) -> list[Span]:
    """Cut a compound sentence, but never inside one of `names`. A clause keeps its conjunction."""
    text = sentence.text
    for name in names:
        text = text.replace(name, "N" * len(name))
    joints = {joint.span() for joint in _JOINT.finditer(text)}
    for start in [0, *(end for _, end in joints)]:
        if opening := _OPENING_CLAUSE.match(text, start):
            joints.add(opening.span(1))
    return list(_cut(sentence, sorted(joints)))


def _ends_sentence(stop: re.Match[str]) -> bool:
    following = stop["next"]
    if following is None or not stop[0].startswith("."):
        return True
    before = _LAST_WORD.findall(stop.string[max(0, stop.start() - 20) : stop.start()])[0].lower()
    if before in _TITLES or (before == "no" and following.isdigit()):
        return False
    if before in _ABBREVIATIONS or re.fullmatch(r"(?:[a-z]\.)*[a-z]", before):
        return following[0].isupper() and following.lower() in _STARTERS
    return True


def _cut(whole: Span, gaps: Iterable[tuple[int, int]]) -> Iterator[Span]:
    position = 0
    for start, end in [*gaps, (len(whole.text), 0)]:
        piece = whole.text[position:start]
        if any(map(str.isalnum, piece)):
            offset = whole.start + position + len(piece) - len(piece.lstrip())
            yield Span(piece.strip(), offset, offset + len(piece.strip()))
        position = max(position, end)
