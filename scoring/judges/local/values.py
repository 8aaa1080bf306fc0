"""Finds the addresses, distances and numbers that the exact check has already compared with a record.

An NLI model cannot tell that 3.2 km is about 2 miles, so these are taken out of what it reads.
"""

import re

_HEDGE = (
    r"(?:about|around|roughly|approximately|just|only|under|over|nearly|almost|less\sthan|a\s(?:little|bit))"
)
_AMOUNT = (
    r"(?:~?\d[\d.,]*|an?|half|quarter|of|couple|few|one|two|three|four|five|six|seven|eight|nine|ten|and)"
)
_DISTANCE = rf"""(?i:\b(?:{_HEDGE}\s){{0,3}}(?:{_AMOUNT}[\s-]?){{1,5}}(?:km|kilomet(?:er|re)s?|mi|miles?|m|met(?:er|re)s)\b
    (?:\saway)?(?:\sfrom\s(?:you|here|your\s\w+|where\syou\sare)\b)?)"""
_PLACE_WORD = r"(?:[A-Z#][\w'.#-]*|\d[\w-]*)"
_ADDRESS = rf"""\b(?:(?:located|situated)\s)?(?:(?:at|on)\s)?(?<![:.])\d+[A-Za-z]?(?:-\d+)?\s(?![AP]\.?M\b)(?:[A-Z]|\d+(?:st|nd|rd|th))[\w'.-]*
    (?:(?:,?\s|,?\sin\s){_PLACE_WORD}){{1,12}}"""
_STREET = r"\bon\s(?:[A-Z][\w'.-]*\s){1,4}(?:Street|St|Avenue|Ave|Road|Rd|Drive|Dr|Lane|Ln|Way|Boulevard|Blvd|Close|Court)\b"
_PHONE = r"(?:\b(?:at|on)\s)?\+?\(?\d[\d\s().-]{6,18}\d"
_LINK = r"(?:\bat\s)?(?<!\S)\S{1,200}\.(?:com|org|net|gov|edu|io|ca|uk)\b\S*"
_VALUE = re.compile("|".join((_DISTANCE, _ADDRESS, _STREET, _PHONE, _LINK)), re.VERBOSE)
_LEFT_OVER = re.compile(r"\(\W*\)|(?:\s*,)+(?=\s*(?:[,.!?]|$))|\s+(?=[,.])|\s(?:and|is)(?=\W*$)")


def without_values(text: str) -> str:
    bare, found = _VALUE.subn("", text)
    return " ".join(_LEFT_OVER.sub("", bare).split()) if found else text
