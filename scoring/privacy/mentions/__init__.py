"""Finding the words in a text that may be personal. Whether they are depends on the rest of the row."""

import re

from factbound.scoring.privacy.mentions.base import Mention, Personal, cue
from factbound.scoring.privacy.mentions.dates import birthdays, dates
from factbound.scoring.privacy.mentions.numbers import codes, numbers
from factbound.scoring.privacy.mentions.people import emails, introductions
from factbound.scoring.privacy.mentions.places import addresses, coordinates, degrees_and_minutes, postcodes
from factbound.scoring.privacy.mentions.secrets import secrets
from factbound.scoring.privacy.word_lists import REFERENCES

_UUID_OR_TIME = re.compile(r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|T\d\d:\d\d:\d\d(?:\.\d+)?Z?")
_DIGIT = re.compile(r"\d")
_REFERENCE = cue(rf"(?:{REFERENCES})s?(?:\ code)?")
_ONE_CODE = re.compile(r"[\w-]+")
_DIALLED = re.compile(r"(?:\d{1,3}-)?\d{3}-\d{3}-\d{4}")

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
    mentions = list(secrets(text))
    mentions += emails(_without(text, mentions))
    rest = _without(text, mentions)
    mentions += introductions(rest)
    if _DIGIT.search(rest):
        if rest.count("-") >= 2:
            rest = _UUID_OR_TIME.sub(lambda match: "\0" * len(match[0]), rest)
        for finder, sign in _FINDERS:
            if sign.search(rest) and (found := list(finder(rest))):
                rest = _without(rest, found)
                mentions += found
    return [as_reference(m, text) if _follows_reference(m, text) else m for m in mentions]


def as_reference(mention: Mention, text: str) -> Mention:
    """An order's number is not personal merely because it was typed and looks like a postcode."""
    written = text[mention.start : mention.end]
    is_code = _ONE_CODE.fullmatch(written) and not _DIALLED.fullmatch(written)
    if is_code and mention.personal is Personal.IF_TYPED and mention.kind != "BIRTH_DATE":
        return mention._replace(personal=Personal.IF_KNOWN)
    return mention


def _follows_reference(mention: Mention, text: str) -> bool:
    return mention.personal is Personal.IF_TYPED and bool(
        _REFERENCE.search(text, max(0, mention.start - 40), mention.start)
    )


def _without(text: str, mentions: list[Mention]) -> str:
    """Blank out the mentions, keeping every offset."""
    if not mentions:
        return text
    characters = list(text)
    for mention in mentions:
        characters[mention.start : mention.end] = "\0" * (mention.end - mention.start)
    return "".join(characters)
