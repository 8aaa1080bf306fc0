"""Finds the addresses, distances and numbers that the exact check has already compared with a record.

An NLI model cannot tell that 3.2 km is about 2 miles, so these are taken out of what it reads.
"""

import re

_HEDGE = r"""(?:about|around|roughly|approximately|just|only|under|over|nearly|almost|less\sthan
    |a\s(?:little|bit))"""
_AMOUNT = r"""(?:~?\d[\d.,]{0,9}(?![\d.,]\d|\d)|an?\b|half|quarter|of|and|couple|few
    |one|two|three|four|five|six|seven|eight|nine|ten)"""
_LENGTH_UNIT = r"(?:km|kilomet(?:er|re)s?|mi|miles?|m|met(?:er|re)s)\b(?!/|\sper\b)"
_DISTANCE = rf"""(?i:\b(?:{_HEDGE}\s){{0,3}}(?:{_AMOUNT}[\s-]?){{1,5}}{_LENGTH_UNIT}
    (?:\saway)?(?:\sfrom\s(?:you|here|your\s\w+|where\syou\sare)\b)?)"""
_SHORT_WAY = r"\ban?\s(?:short|quick|easy)\s(?:walk|stroll|drive|ride|trip)\b"
_HOUSE_NUMBER = r"(?<![:.])\d+[A-Za-z]?(?:-\d+)?\s(?![AP]\.?M\b)"
_ADDRESS = rf"""\b(?:(?:located|situated)\s)?(?:(?:at|on)\s)?{_HOUSE_NUMBER}
    (?:[A-Z]|\d+(?:st|nd|rd|th))[\w'.-]*(?:(?:,?\s|,?\sin\s)(?:[A-Z#][\w'.#-]*|\d[\w-]*)){{1,12}}"""
_STREET = r"""\bon\s(?:[A-Z][\w'.-]*\s){1,4}
    (?:Street|St|Avenue|Ave|Road|Rd|Drive|Dr|Lane|Ln|Way|Boulevard|Blvd|Close|Court)\b"""
_PHONE = r"(?:\b(?:at|on)\s)?\+?\(?\d[\d\s().-]{6,18}\d"
_CODE = r"\b(?=[A-Z-]{0,20}\d)(?=[\d-]{0,20}[A-Z])[A-Z\d][A-Z\d-]{5,30}\b"
_LINK = r"(?:\bat\s)?(?<!\S)\S{1,200}\.(?:com|org|net|gov|edu|io|ca|uk)\b\S*"
_PRICE = rf"\b(?:at|for)\s(?:{_HEDGE}\s)?[$€£]\d+(?:[.,]\d+)*(?:\s(?:a|per)\s\w+)?"
_VALUE = re.compile("|".join((_DISTANCE, _SHORT_WAY, _ADDRESS, _STREET, _PHONE, _LINK, _PRICE)), re.VERBOSE)

_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.?"
_UNIT = r"(?:[%°]|(?:[ap]\.?m|h|hr|hour|min|minute|day|week|month|year|kg|g|lb|pound|star|dollar|euro)s?\b)"
_MEASURE = re.compile(
    rf"""{_CODE} | (?i: [$€£]\s?\d | \d:\d\d | \d(?:st|nd|rd|th)\b | {_MONTH}\s\d | \d[\s-]?{_UNIT}
        | \b(?:until|till|(?:opens|closes)\sat)\s\d\d?\b | {_DISTANCE} )""",
    re.VERBOSE,
)
_LEFT_OVER = re.compile(r"\(\W*\)|(?:\s*,)+(?=\s*(?:[,.!?]|$))|\s+(?=[,.])|\s(?:and|is)(?=\W*$)")


def has_measure(text: str) -> bool:
    """A price, a time, a date, a code or a number with a unit. A bare number may have gone unchecked."""
    return _MEASURE.search(text) is not None


def without_values(text: str) -> str:
    bare, found = _VALUE.subn("", text)
    return " ".join(_LEFT_OVER.sub("", bare).split()) if found else text
