"""Finding the words in a text that may be personal. Whether they are depends on the rest of the row."""

import re

from factbound.scoring.privacy.mentions.base import Mention
from factbound.scoring.privacy.mentions.dates import dates
from factbound.scoring.privacy.mentions.numbers import codes, numbers
from factbound.scoring.privacy.mentions.people import emails, introductions
from factbound.scoring.privacy.mentions.places import addresses, coordinates, postcodes

_DIGIT = re.compile(r"\d")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)

# Each finder sees only what the earlier ones left, so the most distinctive shapes come first.
_WITH_DIGITS = (codes, dates, coordinates, postcodes, numbers, addresses)


def find_mentions(text: str) -> list[Mention]:
    """Mentions that do not overlap, in no particular order."""
    mentions = list(emails(text))
    if _DIGIT.search(text):
        rest = _UUID.sub(lambda uuid: "\0" * len(uuid[0]), _without(text, mentions))
        for finder in _WITH_DIGITS:
            if found := list(finder(rest)):
                rest = _without(rest, found)
                mentions += found
    return [*mentions, *introductions(_without(text, mentions))]


def _without(text: str, mentions: list[Mention]) -> str:
    """Blank out the mentions, keeping every offset."""
    if not mentions:
        return text
    characters = list(text)
    for mention in mentions:
        characters[mention.start : mention.end] = "\0" * (mention.end - mention.start)
    return "".join(characters)
