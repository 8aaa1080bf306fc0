"""Finding the words in a text that may be personal. Whether they are depends on the rest of the row."""

import re

from factbound.scoring.privacy.mentions.base import Mention
from factbound.scoring.privacy.mentions.dates import birthdays, dates
from factbound.scoring.privacy.mentions.numbers import codes, numbers
from factbound.scoring.privacy.mentions.people import emails, introductions
from factbound.scoring.privacy.mentions.places import addresses, coordinates, degrees_and_minutes, postcodes

_UUID_OR_TIME = re.compile(r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|T\d\d:\d\d:\d\d(?:\.\d+)?Z?")
_DIGIT = re.compile(r"\d")

# Each finder sees only what the earlier ones left, so the most distinctive shapes come first. It runs only
# if the text has its sign, which is far cheaper to look for than the thing itself.
_FINDERS = [
    (finder, re.compile(sign))
    for finder, sign in (
        (dates, r"(?:1[89]|20)\d\d|'\d\d|\d[-/. ]?\w{1,9}[-/. ]\d\d"),
        (birthdays, r"[Bb](?:irth|orn|-?day)"),
        (codes, r"\d\d ?\d\d|\d-?[A-Za-z]|[A-Za-z]\d"),
        (coordinates, r"\d\.\d\d"),
        (degrees_and_minutes, "°"),
        (postcodes, r"\d{5}|\d[A-Za-z]"),
        (numbers, r"\d\W{0,3}\d\W{0,3}\d"),
        (addresses, r"\s\d|\d\w?,?\s"),
    )
]


def find_mentions(text: str) -> list[Mention]:
    """In no particular order."""
    mentions = list(emails(text))
    rest = _without(text, mentions)
    mentions += introductions(rest)
    if _DIGIT.search(rest):
        if rest.count("-") >= 2:
            rest = _UUID_OR_TIME.sub(lambda match: "\0" * len(match[0]), rest)
        for finder, sign in _FINDERS:
            if sign.search(rest) and (found := list(finder(rest))):
                rest = _without(rest, found)
                mentions += found
    return mentions


def _without(text: str, mentions: list[Mention]) -> str:
    """Blank out the mentions, keeping every offset."""
    if not mentions:
        return text
    characters = list(text)
    for mention in mentions:
        characters[mention.start : mention.end] = "\0" * (mention.end - mention.start)
    return "".join(characters)
