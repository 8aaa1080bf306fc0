"""Reading numbers with their units, in digits or in words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of

_LISTS = lexicon.load("numbers")
_WORDS: dict[str, int] = _LISTS["words"]
_SCALES: dict[str, float] = _LISTS["scales"]
CURRENCIES = lexicon.headings(_LISTS["currencies"])
UNITS: dict[str, tuple[str, float]] = {
    spelling: (dimension, float(size))
    for dimension, sizes in _LISTS["units"].items()
    for spelling, size in lexicon.headings(sizes).items()
} | dict.fromkeys(CURRENCIES, ("money", 1.0))
"""Each spelling of a unit, with its dimension and its size in that dimension's base unit."""

_FRACTIONS = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "tenth": 1 / 10}
NUMBER_WORDS = frozenset((*_WORDS, *_FRACTIONS))
ARTICLE_UNITS = frozenset(
    ("hour", "mile", "kilometer", "kilometre", "hundred", "thousand", "million", "dozen")
)
"""After "a" or "an", these make an amount. "A night" and "a month" are more often rates."""

_DIGITS = r"""(?: \d{1,3}(?:\.\d{3}){1,4},\d\d                       # 1.234,56
                | \d{1,3}(?:,\d{2,3}){0,4},\d{3}(?:\.\d{1,9})?       # 1,234.56
                | \d{1,15}(?:\.\d{1,20}|,\d\d?(?![,\d]))?            # 1234.56 or 2,3
              )(?!\d)"""
_WORD, _SCALE = any_of(_WORDS), any_of(set(_SCALES) - {"k", "bn"})
_AND = r"(?:(?:(?<=hundred\ )|(?<=thousand\ ))and\ )?"
_SPELLED = rf"{_WORD}(?:[ -]{_AND}(?:{_WORD}|{_SCALE})\b){{0,7}}(?:\ point\ {_WORD})?\b"
_AMOUNT = re.compile(
    rf"""(?P<between>(?<=between\ )|(?<=between\ [$€£]))?
         (?: (?P<digits>{_DIGITS})
           | (?:(?P<parts>{_WORD})[ -](?=[a-z]+\ of\ a))?
             (?P<fraction>half|quarter|(?:third|tenth)(?=s?\ of\ a))(?:s?\ of)?(?:\ an?\b)?
           | (?P<spelled>{_SPELLED}) | an?(?=\ {any_of(ARTICLE_UNITS)}\b) )
         (?P<half>[ -]and[ -]a[ -]half|[ -]1/2)? (?P<quarter>\ and\ a\ quarter)?
         (?P<range> (?(between)\ and\ |(?:\ ?-\ ?|\ to\ |\ or\ ))
                    [$€£]?(?P<upper>{_DIGITS}|{_WORD}\b)(?![:/-]\d) )?
         (?: \ ?(?P<scale>{any_of(_SCALES)})\b )?
         (?P<plus>\+|-(?:plus|odd)\b)?
         (?: (?:\ ?/\ ?|\ out\ of\ )(?P<out_of>5|10|five|ten)(?:\.0)?(?![\d/]) )?
         (?: (?:\ more|\ extra)? [ -]?(?![$€£¥₹]\d)
             (?P<unit>{any_of(UNITS)}|'(?=\ ?\d\d?"))(?![a-z])
             (?: (?P<half_after>\ and\ a\ half) | (?P<quarter_after>\ and\ a\ quarter) )? )?
    """,
    re.VERBOSE,
)
_SMALLER_PART = re.compile(
    rf""",?(?:\ and)?[ -]?(?P<number>\d\d?|{_SPELLED})
         [ -]?(?P<unit>minutes?|mins?|m|hours?|hrs?|h|cents?|inches|oz|")(?![a-z\d])""",
    re.VERBOSE,
)
_CURRENCY_BEFORE = re.compile(rf"(?:[$€£¥₹]|\b{any_of(c for c in CURRENCIES if len(c) == 3)}) ?$")
_OUT_OF_AFTER = re.compile(r"(?: rating)? out of (?:a possible )?(?:5|10|five|ten)\b(?:\.0)?(?: stars)?")
_FEWEST_LINES = 144
"""From here up, a "p" after a number is for the lines of a video and not for pence."""
_MINUS = re.compile(r"(?:(?<![\w°])-|minus |negative )$")
_START = re.compile(rf"(?<![a-z\d])\d+|\b(?:{any_of(NUMBER_WORDS)}\b|an? (?={any_of(ARTICLE_UNITS)}\b))")


@dataclass(slots=True)
class Amount:
    """A number as written. `dimension` is None when it has no unit."""

    start: int
    end: int
    number: float
    step: float = 1.0
    """The precision written: 0.1 for 2.3."""
    dimension: str | None = None
    size: float = 1.0
    unit: str = ""
    upper: float | None = None
    """The far end of a range."""
    spelled: bool = False
    or_more: bool = False


def all_amounts(lower: str) -> Iterator[Amount]:
    return amounts_at(lower, (match.start() for match in _START.finditer(lower)))


def amounts_at(lower: str, starts: Iterable[int]) -> Iterator[Amount]:
    """The amounts that begin at any of these positions, which are in order."""
    free = 0
    for start in starts:
        if start >= free and (match := _AMOUNT.match(lower, start)):
            amount = _read_number(match)
            if _is_no_range(amount, match):
                match = _AMOUNT.match(lower, start, match.start("range")) or match
                amount = _read_number(match)
            _read_unit(amount, match)
            free = amount.end
            yield amount


def _is_no_range(amount: Amount, match: re.Match[str]) -> bool:
    """A spaced hyphen also parts a label from its value: "Lamp x2 - $49", "Unit 4 - 2.3 km"."""
    if amount.upper is None or not match["range"].startswith(" - "):
        return False
    is_priced_once = match["range"][3] in "$€£" and not match.string.endswith(
        ("$", "€", "£"), 0, match.start()
    )
    return is_priced_once or amount.upper < amount.number


def _read_number(match: re.Match[str]) -> Amount:
    lower, start = match.string, match.start()
    if digits := match["digits"]:
        if lower[start - 1 : start] == "." and digits.isdigit() and lower[start - 2 : start - 1] in " $(":
            start, digits = start - 1, f"0.{digits}"
        number, step = _from_digits(digits)
    elif match["fraction"]:
        number, step = _WORDS.get(match["parts"], 1) * _FRACTIONS[match["fraction"]], 0.2
    else:
        number, step = _from_words(match["spelled"] or "one")
    if match["half"] or match["half_after"]:
        number, step = number + 0.5, 0.5
    elif match["quarter"] or match["quarter_after"]:
        number, step = number + 0.25, 0.25
    scale = _SCALES.get(match["scale"], 1.0)
    amount = Amount(
        start, match.end(), number * scale, step * scale, spelled=not digits, or_more=bool(match["plus"])
    )
    if upper := match["upper"]:
        amount.upper = (_WORDS[upper] if upper in _WORDS else _from_digits(upper)[0]) * scale
    return amount


def _read_unit(amount: Amount, match: re.Match[str]) -> None:
    lower, unit = match.string, (match["unit"] or "").replace("-", " ").replace("'", "ft")
    if currency := _CURRENCY_BEFORE.search(lower, max(amount.start - 4, 0), amount.start):
        if unit == "m":
            amount.number, amount.step = amount.number * 1e6, amount.step * 1e6
        amount.start, unit = currency.start(), currency[0].strip()
    elif match["out_of"] and not unit:
        unit = "stars"
    elif unit == '"' and lower.count('"', max(amount.start - 80, 0), amount.start) % 2:
        amount.end, unit = amount.end - 1, ""
    elif unit == "p" and amount.number >= _FEWEST_LINES:
        unit = ""
    if not unit:
        return
    amount.unit = unit
    amount.dimension, amount.size = UNITS[unit]
    if amount.dimension == "temperature":
        if _MINUS.search(lower, max(amount.start - 10, 0), amount.start) or lower.startswith(
            " below", amount.end
        ):
            amount.number = -amount.number
    elif amount.dimension == "rating" and (scale := _OUT_OF_AFTER.match(lower, amount.end)):
        amount.end = scale.end()
    elif part := _SMALLER_PART.match(lower, amount.end):
        dimension, size = UNITS["min" if part["unit"] == "m" else part["unit"]]
        if dimension == amount.dimension and size < amount.size:
            number = int(part["number"]) if part["number"].isdigit() else _from_words(part["number"])[0]
            amount.end, amount.step = part.end(), size / amount.size
            amount.number += number * amount.step


def _from_digits(digits: str) -> tuple[float, float]:
    if "," in digits[-3:] and "." not in digits[-3:]:
        digits = digits.replace(".", "").replace(",", ".")
    return float(digits.replace(",", "")), 10.0 ** -len(digits.partition(".")[2])


def _from_words(spelled: str) -> tuple[float, float]:
    whole, _, tenths = spelled.replace("-", " ").partition(" point ")
    total = group = 0.0
    for word in whole.split():
        scale = _SCALES.get(word)
        if scale is None:
            group += _WORDS.get(word, 0)
        elif scale < 1000:
            group *= scale
        else:
            total, group = total + group * scale, 0
    return (total + group + _WORDS[tenths] / 10, 0.1) if tenths else (total + group, 1.0)
