"""Whole dates, which are personal when they are dates of birth."""

import re
from collections.abc import Iterator
from datetime import date

from factbound.scoring.privacy.mentions.base import END, START, Mention, Personal, cue, follows

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_YEAR = r"(?:1[89]|20)\d\d"
_DATE = re.compile(
    rf"""{START} (?<!\d[-/.]) (?:
          {_YEAR} [-/.] [01]?\d [-/.] [0-3]?\d (?=T\d|{END})
        | [0-3]?\d [-/.] [0-3]?\d [-/.] (?:{_YEAR}|\d\d) {END}
        | [0-3]?\d \s [0-3]?\d \s {_YEAR} {END}
        | {_DAY} [-\s/]? (?:of\s)? {_MONTH} ,? [-\s/]? (?:{_YEAR}|'?\d\d) {END}
        | {_MONTH} \s (?:the\s)? {_DAY} ,? \s (?:{_YEAR}|'\d\d) {END}
    ) (?![-/.]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_BIRTHDAY = re.compile(rf"\b(?:{_DAY}\s(?:of\s)?{_MONTH}|{_MONTH}\s{_DAY}){END}", re.IGNORECASE)
_PART = re.compile(rf"\d+|{'|'.join(_MONTHS)}")
_BIRTH = cue(r"born | d\.?o\.?b | date\ of\ birth | birth\ ?(?:date|day) | b-?day", "on the as")

# A user who types a date this old with no label is most likely answering "when were you born?".
_YEARS = 5


def dates(text: str) -> Iterator[Mention]:
    for match in _DATE.finditer(text):
        parts = _PART.findall(match[0].lower())
        year = parts.pop(0 if len(parts[0]) == 4 else -1)
        # Day and month are sorted because 04/03 can be read either way.
        low, high = sorted(_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in parts)
        if follows(_BIRTH, match):
            personal = Personal.ALWAYS
        elif _is_long_ago(year):
            personal = Personal.IF_TYPED
        else:
            personal = Personal.IF_KNOWN
        yield Mention("BIRTH_DATE", *match.span(), f"{year[-2:]}/{low}/{high}", personal)


def birthdays(text: str) -> Iterator[Mention]:
    for match in _BIRTHDAY.finditer(text):
        if follows(_BIRTH, match):
            yield Mention("BIRTH_DATE", *match.span(), match[0].lower(), Personal.ALWAYS)


def _is_long_ago(year: str) -> bool:
    """Two digits are long ago unless they could mean a year close to this one."""
    age = date.today().year - int(year)
    return age >= _YEARS if len(year) == 4 else _YEARS <= age % 100 <= 100 - 2 * _YEARS
