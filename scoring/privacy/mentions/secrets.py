"""Passwords, keys and tokens, known by their label or by their issuer's form."""

import re
from collections.abc import Iterator

from factbound.guard.credentials import KEYS
from factbound.scoring.privacy.mentions.base import Mention, Personal
from factbound.scoring.privacy.word_lists import NOT_PASSWORDS

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]*(?:-----END [A-Z ]{0,40}-----)?")
_IN_URL = re.compile(r"://[^\s/:@]{0,100}:(?P<value>[^\s/@]{1,200})@")
_LABELLED = re.compile(
    r"""(?<![a-z]) (?: (?P<password> pass\ ?(?:word|wd|code|phrase) | pwd? )
                     | (?P<pin> pin | otp | (?:one.time|verification|security|log.?in|2fa|mfa)\ code )
                     | (?:api|access|secret|account)?key | token | secret | bearer | basic | sig )
        (?: \ (?:code|number|id) )? (?: \ (?:for|on|to)\ (?:(?:the|my|our)\ )? [\w.@-]{1,40} (?=\ is\b|:) )?
        (?P<link> \\?["']?\ ?[:=] | ['’]s | (?:\ (?:is|was|to|as|now|still|set|changed)){1,4} :? | (?=\ ) )
        (?= \s{0,3} (?: \\?["'“‘`] (?P<quoted>[^"'”’`\\\n]{3,200}) \\?["'”’`]
                      | (?P<value>[^\s"'`]\S{2,499}) ) )""",
    re.VERBOSE | re.IGNORECASE,
)
_LABELS = ("pass", "pw", "pin", "otp", "code", "key", "token", "secret", "bearer", "basic", "sig")
_NEXT_FIELD = re.compile(r"""[&;]\w+=.*|[.,;:?)}\]"'\\]+$""")
_NOT_A_SECRET = re.compile(r"https?://|www\.|\[[A-Z_]+_\d+\]|[\d+-]+-?(?:char|digit|min)|[*•]+$")
_UNLIKE_A_WORD = re.compile(r"\d|[a-z][A-Z]|\w[!@#$%^&*_+=]+\w")
_CLAUSE_ENDS = re.compile(r"[\"'”’`]?(?:[.,;!?)\n]|\s*$| (?:and|but)\b)")
_OWN = re.compile(r"\b(?:my|our)(?: [\w-]+){0,2} $", re.IGNORECASE)


def secrets(text: str) -> Iterator[Mention]:
    spans = [match.span() for match in (*KEYS.finditer(text), *_PRIVATE_KEY.finditer(text))]
    spans += [match.span("value") for match in _IN_URL.finditer(text)] if "://" in text else []
    lower = text.lower()
    if any(label in lower for label in _LABELS):
        spans += filter(None, map(_labelled, _LABELLED.finditer(text)))
    for start, end in dict.fromkeys(spans):
        yield Mention("SECRET", start, end, text[start:end].casefold(), Personal.ALWAYS)


def looks_random(value: str) -> bool:
    """A key or a token, rather than a word that happens to follow "key" or to stand under `signature`."""
    token = value.removeprefix("Bearer ").removeprefix("Basic ")
    return len(token) >= 8 and " " not in token and _UNLIKE_A_WORD.search(token) is not None


def _labelled(match: re.Match[str]) -> tuple[int, int] | None:
    start = match.start("quoted" if match["quoted"] else "value")
    value = match["quoted"] or _NEXT_FIELD.sub("", match["value"])
    end = start + len(value)
    if _NOT_A_SECRET.match(value):
        return None
    if match["pin"]:
        digits = value.rstrip("!")
        return (start, start + len(digits)) if digits.isdigit() and len(digits) >= 4 else None
    if not match["password"]:
        return (start, end) if looks_random(value) and len(value) >= (12 if match["link"] else 16) else None
    if (len(value) >= 4 and _UNLIKE_A_WORD.search(value)) or (match["quoted"] and match["link"]):
        return start, end
    return (start, end) if _is_word_password(match, value, end) else None


def _is_word_password(match: re.Match[str], word: str, end: int) -> bool:
    """ "My password is sunshine" gives one away, and "my password is wrong" does not."""
    word, text = word.rstrip("!").lower(), match.string
    if len(word) < 4 or word in NOT_PASSWORDS or word.endswith(("ed", "ing", "ly", "n't", "n’t")):
        return False
    is_stated = match["link"].endswith((":", "=")) or _OWN.search(
        text, max(0, match.start() - 40), match.start()
    )
    return bool(match["link"] and is_stated and _CLAUSE_ENDS.match(text, end))
