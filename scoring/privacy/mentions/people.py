"""E-mail addresses, and names that people introduce themselves with."""

import re
from collections.abc import Iterator

from factbound.scoring.privacy.mentions.base import Mention, Personal
from factbound.scoring.privacy.word_lists import NOT_NAMES, PLACE_WORDS, ROLE_MAILBOXES

_EMAIL = re.compile(
    r"""(?<![^\W_]) (?P<mailbox> [^\W_][\w.+'-]{0,63}? ) (?:@|%40|＠|\ ?[\[(]at[\])]\ ?)
        (?P<domain> (?:[\w-]{1,63}\.){1,6} [^\W\d_]{2,24} )""",
    re.VERBOSE,
)
_SPELT_EMAIL = re.compile(
    r"""(?<![\w.]) (?P<mailbox> \w[\w.+-]{0,63} (?:\ dot\ \w{1,30}){0,3} ) [ ](?:at|@)[ ]
        (?P<domain> (?:gmail|hotmail|outlook|yahoo|icloud|aol|proton(?:mail)?)
                    (?:(?:\ dot\ |\.)[a-z]{2,3}\b){1,2} )""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGN = re.compile(r"@|%40|＠|[\[(]at[\])]|\.co| dot ")
_INTRODUCTION = re.compile(
    r"\b(?:my|your|patient|customer)(?: \w{1,12})?(?:['’]s)?(?: first| last| full)? name"
    r"(?: is|['’]s|:) (?P<words>[^\W\d_][\w'’-]{0,30}(?: [^\W\d_][\w'’-]{0,30}){0,2})",
    re.IGNORECASE,
)


_GREETING = re.compile(
    r"\b(?:I['’]m|I am|[Tt]his is) (?P<words>[A-ZÀ-Ý][\w'’-]{1,30}(?: [A-ZÀ-Ý][\w'’-]{1,30}){1,2})"
)


def emails(text: str) -> Iterator[Mention]:
    for match in (*_EMAIL.finditer(text), *_SPELT_EMAIL.finditer(text)) if _SIGN.search(text) else ():
        is_role = match["mailbox"].lower() in ROLE_MAILBOXES
        value = f"{match['mailbox']}@{match['domain']}".lower().replace(" dot ", ".")
        yield Mention("EMAIL", *match.span(), value, Personal.IF_TYPED if is_role else Personal.ALWAYS)


def introductions(text: str) -> Iterator[Mention]:
    for match in _INTRODUCTION.finditer(text) if "name" in text.lower() else ():
        if name := _leading_name(match["words"].split(" ")):
            start = match.start("words")
            yield Mention("NAME", start, start + len(name), name.casefold(), Personal.ALWAYS)
    for match in _GREETING.finditer(text):
        name = _leading_name(match["words"].split(" "))
        if " " in name and not name.isupper() and PLACE_WORDS.isdisjoint(name.lower().split()):
            start = match.start("words")
            yield Mention("NAME", start, start + len(name), name.casefold(), Personal.IF_TYPED)


def _leading_name(words: list[str]) -> str:
    """A name ends where its capitals do. Typed in lower case, it is taken to be two words at most."""
    capitalised = words[0][0].isupper()
    name = []
    for word in words if capitalised else words[:2]:
        if word.lower().replace("’", "'") in NOT_NAMES or word[0].isupper() != capitalised:
            break
        name.append(word)
    return " ".join(name)
