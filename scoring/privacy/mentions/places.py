"""Street addresses, postcodes and coordinates. Towns and regions are left in."""

import re
from collections.abc import Iterator

from factbound.scoring.privacy.mentions.base import (
    END,
    SPACE,
    START,
    Mention,
    Personal,
    compact,
    cue,
    follows,
)
from factbound.scoring.privacy.word_lists import (
    DIRECTIONS,
    NOT_BARE_STREETS,
    NOT_STREETS,
    OWNERS,
    REGIONS,
    STREET_PREFIXES,
    STREET_SUFFIXES,
)

_WORD = rf"(?!(?:{'|'.join(NOT_STREETS)})\b)(?:[^\W\d_][\w'’-]{{0,30}}|\d{{1,3}}(?:st|nd|rd|th))"
_NEXT_WORD = rf"(?:(?<=\b\w)\.|(?<=\bst|\bdr|\bjr)\.)?{SPACE}{_WORD}"
_MORE_NAME = rf"(?:\ (?-i:(?=[A-Z])){_WORD}){{0,2}}"
_DIRECTION = rf"(?:{'|'.join(DIRECTIONS)})\b"
_UNIT = r"(?:(?:apt|apartment|unit|suite|flat)\b\.?\ ?\#?|\#\ ?)(?:\d{1,5}[a-z]?|[a-z]\d{0,4})\b"
_HOUSE = r"(?<!\d[:.,/])(?:\d{1,4}[-/])?(?P<house>\d{1,5}[a-z]?)"
_PARTICLE = r"(?:(?:de\ la|des?|du|del)\ |[dl]['’])"
_ADDRESS = re.compile(
    rf"""{START} (?:{_UNIT},?\ )? {_HOUSE} ,?{SPACE} (?:{_DIRECTION}\.?\ )?? (?:
          (?:{"|".join(STREET_PREFIXES)})\.?\ {_PARTICLE}? (?P<after>{_WORD}) {_MORE_NAME}
        | (?P<before>{_WORD}) (?:{_NEXT_WORD}){{0,4}} {SPACE} (?:{"|".join(STREET_SUFFIXES)})\b
          (?:\.?\ {_DIRECTION}(?!['’]))?
        | (?!(?:{"|".join(NOT_BARE_STREETS)})\b) (?P<bare>{_WORD}) {_MORE_NAME}
    ) (?:\.?,?\ {_UNIT})?""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER_LAST = re.compile(
    r"""\b(?: (?P<joined>[^\W\d_]{3,30}) (?:stra(?:ss|ß)e|str\.|weg|gasse|platz|straat|laan|gatan|vej)
            | (?:calle|avenida|rua|(?-i:Via(?=\ [A-Z])))\ (?P<named>[^\W\d_]{2,30})
              (?:\ [^\W\d_]{2,30}){0,3},?
            | (?:p\.?\ ?o\.?|post\ office)\ box
        ) \ (?P<house>\d{1,6}[a-z]?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_HOME = cue(
    rf"""(?:{OWNERS})(?:['’]s)?(?:\ (?:own|new|home|current))?\ (?:address|home|house|flat|apartment)
       | (?:(?<!care\ )(?<!nursing\ )home|shipping|billing|delivery|mailing)\ address
       | (?:i|we|you|he|she)\ (?:lives?|resides?)
       | (?:lives|living)\ at | i(?:\W\w+)?\ moved\ to | (?:deliver|ship)\w*(?:\ it)?\ to
       | pick\ (?:me|us|you)\ up(?:\ from)?""",
    "at on in as",
)

_WHERE = cue("at | from | near | to | outside | address")
_ADDRESS_LABEL = cue("address")

_POSTCODE = re.compile(
    rf"""{START} (?:
          [A-Za-z]\d[A-Za-z] [ -]? \d[A-Za-z]\d
        | [A-Za-z]{{1,2}}\d[A-Za-z\d]? {SPACE}? \d(?!st|nd|rd|th|am|pm)[ABD-HJLNP-UW-Zabd-hjlnp-uw-z]{{2}}
        | (?<!\d[-. ]) (?P<zip>\d{{5}}) (?:-\d{{4}})? (?![-. ]\d)
    ) {END}""",
    re.VERBOSE,
)
_ZIP_LABEL = cue(rf"zip(?:\ ?code)? | post(?:al)?\ ?code | near | \w+,?\ (?-i:{REGIONS})(?![-\#])")
_OWN_POSTCODE = cue(rf"(?:{OWNERS})(?:['’]s)?\ (?:zip(?:\ ?code)?|post(?:al)?\ ?code)")

_DEGREES = r"[-−]?(?:1[0-7]\d|\d\d?)\.\d{2,17}"
_COORDINATES = re.compile(
    rf"""(?<![\d.]) (?P<first>{_DEGREES}) (?:
        °?\ ?[NS]? (?:[,;/\s]|%2C){{1,3}} (?:(?:lng|lon|long|longitude)\W{{1,3}}?)? (?P<second>{_DEGREES})
    )? (?!\d|\.\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_POSITION = cue(r"geo | gps | lat | latitude | coord\w+ | location", "at")
_SIXTIETHS = r"\d\d?(?:\.\d{1,6})?"
_DEGREES_AND_MINUTES = re.compile(rf"""\b\d{{1,3}}° ?{_SIXTIETHS}['′’] ?(?:{_SIXTIETHS}["″”] ?)?[NSEW]\b""")


def addresses(text: str) -> Iterator[Mention]:
    for match in _ADDRESS.finditer(text):
        street = match["after"] or match["before"] or match["bare"]
        yield Mention("ADDRESS", *match.span(), f"{match['house']} {street}".casefold(), _whose(match))
    for match in _NUMBER_LAST.finditer(text):
        value = f"{match['house']} {match['joined'] or match['named'] or 'box'}".casefold()
        personal = Personal.ALWAYS if follows(_HOME, match) else Personal.IF_TYPED
        yield Mention("ADDRESS", *match.span(), value, personal)


def _whose(address: re.Match[str]) -> Personal:
    """Without "Street" or the like, it takes a capital and a word such as "at" to make an address."""
    bare = address["bare"]
    if follows(_HOME, address):
        return Personal.IF_TYPED if bare and bare.islower() else Personal.ALWAYS
    if not bare or follows(_WHERE if bare.istitle() else _ADDRESS_LABEL, address):
        return Personal.IF_TYPED
    return Personal.IF_KNOWN


def postcodes(text: str) -> Iterator[Mention]:
    for match in _POSTCODE.finditer(text):
        if follows(_OWN_POSTCODE, match):
            yield Mention("POSTCODE", *match.span(), match["zip"] or compact(match[0]), Personal.ALWAYS)
        elif not match["zip"] or match[0] == text.strip() or follows(_ZIP_LABEL, match):
            yield Mention("POSTCODE", *match.span(), match["zip"] or compact(match[0]), Personal.IF_TYPED)


def coordinates(text: str) -> Iterator[Mention]:
    """Each half of a pair is a value of its own, since records hold them in two fields."""
    for match in _COORDINATES.finditer(text):
        halves = ("first", "second") if match["second"] else ("first",)
        # With two decimals and no label, they are more likely prices.
        if all(len(match[half].partition(".")[2]) > 2 for half in halves):
            personal = Personal.IF_UNLISTED if match["second"] else Personal.IF_KNOWN
        elif match["second"] and follows(_POSITION, match):
            personal = Personal.IF_UNLISTED
        else:
            continue
        for half in halves:
            yield Mention("COORDINATE", *match.span(half), match[half].lstrip("-−").rstrip("0"), personal)


def degrees_and_minutes(text: str) -> Iterator[Mention]:
    for match in _DEGREES_AND_MINUTES.finditer(text):
        yield Mention("COORDINATE", *match.span(), compact(match[0]), Personal.IF_UNLISTED)
