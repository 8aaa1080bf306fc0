"""Numbers with their units, in digits or in words. Rounding and hedges make each an interval."""

import math
import re
from dataclasses import dataclass, replace

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.values.base import Mention, Mentions, Value

_LISTS = lexicon.load("numbers")
_WORDS: dict[str, int] = _LISTS["words"]
SCALES: dict[str, float] = _LISTS["scales"]
CURRENCIES = lexicon.headings(_LISTS["currencies"])
_CURRENCY_CODES = frozenset(name for name in CURRENCIES if len(name) == 3) - {"yen", "rmb", "ksh"}
UNITS: dict[str, tuple[str, float]] = {
    spelling: (dimension, float(size))
    for dimension, sizes in _LISTS["units"].items()
    for spelling, size in lexicon.headings(sizes).items()
} | dict.fromkeys(CURRENCIES, ("money", 1.0))
"""Each spelling of a unit, with its dimension and its size in that dimension's base unit."""
PERIODS = {word: UNITS[period][1] for word, period in lexicon.headings(_LISTS["periods"]).items()}
COUNT = "count"
BOUNDS = ("under", "over", "within")

_FRACTIONS = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "tenth": 1 / 10}
NUMBER_WORDS = frozenset((*_WORDS, *_FRACTIONS))
ARTICLE_UNITS = frozenset(
    ("hour", "mile", "kilometer", "kilometre", "hundred", "thousand", "million", "dozen")
)
"""After "a" or "an", these make an amount. "A night" and "a month" are more often rates."""

_KINDS = frozenset(("distance", "duration", "money", "percentage", "rating", COUNT))
_SLIPS: dict[str | None, float] = {"swap": 0.08, "next_digit": 0.04, "other_digit": 0.006}
"""How often a wrong copy of a number is one given slip of each kind."""
_FAR = 12
_ABOUT, _JUST = 0.1, 0.25
_COARSEST = {"duration": 0.17, "money": 0.05, "data": 0.05, "weight": 0.2, "volume": 0.2}
"""How far rounding may go where a whole unit is a lot: 90 minutes are not "2 hours"."""
_DEGREES = {"°c": "c", "celsius": "c", "°f": "f", "fahrenheit": "f", "kelvin": "k"}
_TO_CELSIUS = {"c": (1.0, 0.0), "f": (1 / 1.8, -32 / 1.8), "k": (1.0, -273.15)}

_DIGITS = r"""(?: \d{1,3}(?:\.\d{3}){1,4},\d\d                       # 1.234,56
                | \d{1,3}(?:,\d{2,3}){0,4},\d{3}(?:\.\d{1,9})?       # 1,234.56
                | \d{1,15}(?:\.\d{1,20}|,\d\d?(?![,\d]))?            # 1234.56 or 2,3
              )(?!\d)"""
_WORD, _SCALE = any_of(_WORDS), any_of(set(SCALES) - {"k", "bn"})
_AND = r"(?:(?:(?<=hundred\ )|(?<=thousand\ ))and\ )?"
_SPELLED = rf"{_WORD}(?:[ -]{_AND}(?:{_WORD}|{_SCALE})\b){{0,7}}(?:\ point\ {_WORD})?\b"
_AMOUNT = re.compile(
    rf"""(?P<between>(?<=between\ )|(?<=between\ [$€£]))?
         (?: (?P<top>[13])/(?P<bottom>[248])(?=[ -]{any_of(UNITS)}\b) | (?P<digits>{_DIGITS})
           | (?:(?P<parts>{_WORD})[ -](?=[a-z]+\ of\ a))?
             (?P<fraction>half|quarter|(?:third|tenth)(?=s?\ of\ a))(?:s?\ of)?(?:\ an?\b)?
           | (?P<spelled>{_SPELLED}) | an?(?=\ {any_of(ARTICLE_UNITS)}\b) )
         (?P<half>[ -]and[ -]a[ -]half|[ -]1/2)? (?P<quarter>\ and\ a\ quarter)?
         (?: (?P<range>(?(between)\ and\ |(?:-|\ -\ (?![$€£])|\ to\ |\ or\ )))
             [$€£]?(?P<upper>{_DIGITS}|{_WORD}\b)(?![:/-]\d) )?
         (?: \ ?(?P<scale>{any_of(SCALES)})\b )?
         (?P<plus>\+(?!\ ?[$\d])|-(?:plus|odd)\b)?
         (?: (?:\ ?/\ ?|\ out\ of\ )(?P<out_of>5|10|five|ten)(?:\.0)?(?![\d/]) )?
         (?:(?<=\d)(?:st|nd|rd|th)\b(?P<ordinal>))?
         (?: (?(ordinal)(?!)) \)? (?:\ more|\ extra|\ full|\ consecutive)? [ -]?(?![$€£¥₹]\d)
             (?P<unit>{any_of(UNITS)} | '(?=\ ?\d\d?")
                 | in(?=[,.;)]|$|\ ?[|×]|\ (?:wide|long|tall|high|deep|of)\b) )(?![a-z])
             (?: (?P<half_after>\ and\ a\ half)
               | (?P<quarter_after>\ and\ (?:a\ quarter|three[ -]quarters)) )? )?
    """,
    re.VERBOSE,
)
_SMALLER_PART = re.compile(
    rf""",?(?:\ and)?[ -]?(?P<number>\d\d?|{_SPELLED})
         (?: [ -]?(?P<unit>minutes?|mins?|m|hours?|hrs?|h|seconds?|secs?|cents?|inches|in|oz|")(?![a-z\d])
           | (?<=\ [0-5][05])(?=\ ?[|,.)](?!\d)|$) )""",
    re.VERBOSE,
)
_HEDGES = lexicon.headings(_LISTS["hedges"])
_BEFORE = re.compile(
    rf"""(?: (?<![a-z]) (?: (?P<hedge>{any_of(_HEDGES)}) (?:\ an?)?
                          | (?P<rise>rose|gained|up) | (?P<minus>minus|negative) )\ ? )?
         (?P<dash>(?<![\w°%)])-)?
         (?: (?P<currency>(?:\b(?:ca?|us|au?|nz|hk|sg?|mx|nt|r))?[$€£¥₹]
               | \b{any_of(c for c in CURRENCIES if len(c) == 3)}) \ ?-? )? $""",
    re.VERBOSE,
)
_SAYS_SOMETHING = frozenset(phrase.split()[-1] for phrase in (*_HEDGES, *CURRENCIES)) | lexicon.word_set(
    "a an rose gained up minus negative"
)
_AFTER = re.compile(
    rf"""\ or\ (?:(?P<over>more|higher|above|better)|(?P<under>less|fewer|lower|below)|(?P<about>so))\b
       | (?:\ ?/\ ?|\ (?:a|an|per|each)\ )(?P<period>{any_of(PERIODS)})\b
       | (?P<below>\ below)""",
    re.VERBOSE,
)
_OUT_OF_AFTER = re.compile(r"(?: rating)? out of (?:a possible )?(?:5|10|five|ten)\b(?:\.0)?(?: stars)?")
_FEWEST_LINES = 144
"""From here up, a "p" after a number is for the lines of a video and not for pence."""


@dataclass(slots=True)
class Quantity(Value):
    family = "quantity"

    number: float
    step: float = 1.0
    """The precision written: 0.1 for 2.3."""
    dimension: str | None = None
    unit: str = ""
    """Empty when it is not known, as for a field called `distance`."""
    hedge: str | None = None
    period: float = 0.0
    """The seconds for which a price is paid."""
    between: tuple[float, float] | None = None
    """The range of which it is one end."""
    is_spelled: bool = False
    sign: int = 0
    """Whether words beside it say that it is a rise or a fall."""
    tail: int = 0
    """How many characters after it give its period."""
    low: float = math.nan
    high: float = math.nan

    @property
    def kind(self) -> str:
        return self.dimension if self.dimension in _KINDS else "measure" if self.dimension else "number"

    @property
    def size(self) -> float:
        return UNITS[self.unit][1] if self.unit else 1.0

    def settle(self) -> "Quantity":
        """Work out the true values that it fairly describes."""
        number, slack = self.number, self._slack() + 1e-9
        match self.hedge:
            case "under" | "within":
                is_a_term = self.hedge == "within" and self.dimension == "duration"
                self.low, self.high = number * (1 - _JUST) if is_a_term else 0.0, number
            case "over":
                self.low, self.high = number, math.inf
            case "just_under":
                self.low, self.high = number * (1 - _JUST), number
            case "just_over":
                self.low, self.high = number, number + max(number * _JUST, slack)
            case _:
                self.low, self.high = number - slack, number + slack
        return self

    def _slack(self) -> float:
        number, dimension, slack = abs(self.number), self.dimension, self.step / 2
        if dimension == "rating":
            return slack * 0.99  # 4.5 is neither "4 stars" nor "5 stars"
        if dimension in _COARSEST:
            slack = min(slack, number * _COARSEST[dimension] * (1.5 if self.hedge else 1))
        elif dimension == "distance" and number >= 100 and number % 10 == 0:
            slack = 50 if number % 100 == 0 and number < 1000 else 5
        if self.hedge != "about":
            return slack
        is_round = number % 5 == 0 or dimension in ("distance", "duration")
        return max(slack, number * _ABOUT if is_round else min(self.step, number * _ABOUT))

    def rivals(self, held: "Quantity") -> bool:
        return self.dimension == held.dimension or not self.dimension or not held.dimension

    def resembles(self, held: "Quantity") -> bool:
        """The same number in another unit, or for another period."""
        return (
            self.number == held.number
            and self.dimension == held.dimension
            and bool((self.unit and held.unit) or (self.period and held.period))
        )

    @property
    def form(self) -> object:
        return self.dimension, self.unit, self.is_like_a_year

    @property
    def is_like_a_year(self) -> bool:
        return 1900 < self.number < 2100

    @property
    def chance(self) -> float:
        """A round amount stands for those around it, and so is met more often."""
        number, width = abs(self.number), min(self.high - self.low, abs(self.number) / 2)
        grain = next((size for size in (1000, 100, 10, 5, 1) if number % size == 0 and number >= size), 0)
        return min(max(width, self.step, grain / 2) / (3 * number or 1), 0.2)

    def is_exactly(self, held: "Quantity") -> bool:
        return math.isclose(abs(self.number), abs(self.in_own_unit(held)), rel_tol=1e-3)

    def is_far_from(self, held: "Quantity") -> bool:
        own, other = abs(self.number), abs(self.in_own_unit(held))
        if self.dimension == held.dimension not in ("money", None):
            return False
        if not own or not other or own == abs(held.number) or 1 / _FAR < own / other < _FAR:
            return False
        return not (
            math.isnan(other) or self.hedge in BOUNDS or is_a_power_of_ten(max(own / other, other / own))
        )

    def nearness(self, held: "Quantity") -> float:
        own, other = abs(self.number), abs(self.in_own_unit(held))
        if own == abs(held.number):
            return max(0.1 / self.chance, 3)  # in another unit, or with another sign
        if not own or not other or math.isnan(other):
            return 1.0 if max(own, abs(held.number)) < 10 else 0.3
        ratio = max(own / other, other / own)
        near = 3.0 if ratio < 1.35 else 1.5 if ratio < 2.05 else 0.5 if ratio < 6 else 0.1
        if ratio > 1e4:
            return near
        slip = 0.03 if is_a_power_of_ten(ratio) else _SLIPS.get(kind_of_slip(own, other), 0)
        return near + slip / self.chance

    def in_own_unit(self, held: "Quantity") -> float:
        """The held number in this one's unit, or NaN if it cannot be."""
        number = held.number
        if self.unit == held.unit or not self.unit:
            return number
        if not held.unit or (not held.dimension and self.dimension != "money"):
            return number / self.size if held.dimension == "money" else number
        if self.dimension == "temperature":
            own, other = _DEGREES.get(self.unit), _DEGREES.get(held.unit)
            if not (own and other):
                return number
            (scale, shift), (own_scale, own_shift) = _TO_CELSIUS[other], _TO_CELSIUS[own]
            return (number * scale + shift - own_shift) / own_scale
        currency = CURRENCIES.get(self.unit)
        are_codes = self.unit in _CURRENCY_CODES and held.unit in _CURRENCY_CODES
        if are_codes or (currency and CURRENCIES.get(held.unit, currency) != currency):
            return math.nan
        return number * held.size / self.size

    def agrees(self, held: "Quantity") -> bool:
        if self.dimension != held.dimension and self.dimension and held.dimension:
            return False
        number = held.number if self.unit == held.unit else self.in_own_unit(held)
        if self.unit.startswith("calendar") and held.unit.startswith(("business", "working")):
            return False
        if number < 0 <= self.number and self.dimension != "temperature" and self.sign <= 0:
            number = -number  # a debit is told as an amount spent
        if self.period and held.period:
            number *= self.period / held.period
        if self.hedge in BOUNDS:
            return self._bounds(number, held)
        if self.low <= number <= self.high:
            is_rounded_fairly = number == self.number or number > 9 or self.step < 1
            return bool(self.dimension or self.hedge or not held.dimension or is_rounded_fairly)
        if self.between and not held.between and self.between[1] <= 1.5 * self.between[0]:
            return self.dimension == held.dimension and self.between[0] <= number <= self.between[1]
        return False

    def _bounds(self, number: float, held: "Quantity") -> bool:
        """A limit must be repeated as it is. Any bound holds some number, so one of unknown kind is near."""
        if math.isclose(number, self.number, rel_tol=0.02 if self.unit != held.unit else 1e-9):
            return True
        if held.hedge or held.between or not self.low <= number <= self.high:
            return False
        is_alike = self.dimension is not None and self.dimension == held.dimension
        return is_alike or abs(number - self.number) <= self.number * _JUST


def kind_of_slip(own: float, other: float) -> str | None:
    """Whether two digits have changed places, or one differs by one or by more."""
    first, second = f"{own:.2f}", f"{other:.2f}"
    if len(first) != len(second) or (own < 10 and not own % 1):
        return None
    changed = [(a, b) for a, b in zip(first, second, strict=True) if a != b]
    if len(changed) == 1:
        return "next_digit" if abs(int(changed[0][0]) - int(changed[0][1])) == 1 else "other_digit"
    if len(changed) == 2 and changed[0] == changed[1][::-1]:
        return "swap"
    return "next_digit" if changed and is_a_power_of_ten(round(abs(own - other), 2) * 1000) else None


def is_a_power_of_ten(ratio: float) -> bool:
    return ratio > 2 and math.isclose(math.log10(ratio), round(math.log10(ratio)), abs_tol=1e-6)


def read_quantity(lower: str, start: int) -> Mentions:
    """The amount that starts here. A range gives both of its ends."""
    match = _AMOUNT.match(lower, start)
    if match is None:
        return ()
    quantity = _number(match)
    upper = match["upper"] and (_WORDS.get(match["upper"]) or _from_digits(match["upper"])[0])
    if upper and upper * SCALES.get(match["scale"], 1) <= quantity.number:  # "Unit 4 - 2.3 km" is no range
        match, upper = _AMOUNT.match(lower, start, match.start("range")) or match, None
        quantity = _number(match)
    if lower[start - 1 : start] == "." and lower[start - 2 : start - 1] in " $(" and quantity.step == 1:
        start -= 1
        quantity.number, quantity.step = _from_digits(f"0.{match['digits'] or 0}")
    start, end = _read_surroundings(quantity, match, start)
    if not upper:
        return (Mention(start, end, quantity.settle()),)
    quantity.between = quantity.number, upper * SCALES.get(match["scale"], 1)
    far_end = replace(quantity, number=quantity.between[1])
    return (
        Mention(start, match.start("range"), quantity.settle()),
        Mention(match.end("range"), end, far_end.settle()),
    )


def _number(match: re.Match[str]) -> Quantity:
    digits, fraction, scale = match.group("digits", "fraction", "scale")
    if digits:
        number, step = _from_digits(digits)
    elif match["top"]:
        number, step = int(match["top"]) / int(match["bottom"]), 0.1
    elif fraction:
        number, step = _WORDS.get(match["parts"], 1) * _FRACTIONS[fraction], 0.2
    else:
        number, step = _from_words(match["spelled"] or "one")
    if match["half"] or match["half_after"]:
        number, step = number + 0.5, 0.5
    elif match["quarter"] or match["quarter_after"]:
        number, step = number + (0.75 if "three" in (match["quarter_after"] or "") else 0.25), 0.25
    size = SCALES[scale] if scale else 1
    return Quantity(number * size, step * size, hedge=match["plus"] and "over", is_spelled=not digits)


def _read_surroundings(quantity: Quantity, match: re.Match[str], start: int) -> tuple[int, int]:
    """Its unit, hedge, sign and period. Gives the bounds of the number with its unit."""
    lower, end, unit = match.string, match.end(), (match["unit"] or "").replace("-", " ").replace("'", "ft")
    unit = "inch" if unit == "in" else unit
    lead = lower[max(start - 22, 0) : start]
    last = lead.rstrip().rpartition(" ")[2]
    before = _BEFORE.search(lead) if last in _SAYS_SOMETHING or not last.isalpha() else None
    if before and before["currency"]:
        if unit in ("m", "b"):
            quantity.number, quantity.step = quantity.number * 1e6, quantity.step * 1e6
        start, unit = (
            start - len(lead) + before.start("currency"),
            before["currency"][-1:] if "$" in before["currency"] else before["currency"],
        )
    elif match["out_of"] and not unit:
        unit = "stars"
    elif unit == '"' and lower.count('"', max(start - 80, 0), start) % 2:
        end, unit = end - 1, ""
    elif unit == "p" and quantity.number >= _FEWEST_LINES:
        unit = ""
    if unit:
        quantity.unit, quantity.dimension = unit, UNITS[unit][0]
        end = _read_smaller_part(quantity, lower, end)
    _read_wording(quantity, before, _AFTER.match(lower, end))
    return start, end


def _read_wording(quantity: Quantity, before: re.Match[str] | None, after: re.Match[str] | None) -> None:
    if before and before["hedge"]:
        quantity.hedge = _HEDGES[before["hedge"].replace("-", " ")]
    if before and before["rise"]:
        quantity.sign = 1
    is_negative = before is not None and bool(before["minus"] or before["dash"])
    if after and after["period"]:
        quantity.period = PERIODS[after["period"]] if quantity.dimension in ("money", "percentage") else 0
        quantity.tail = len(after[0]) if quantity.period else 0
    elif after and after["below"]:
        is_negative = True
    elif after:
        quantity.hedge = after.lastgroup
    if is_negative and quantity.dimension == "temperature":
        quantity.number = -quantity.number


def _read_smaller_part(quantity: Quantity, lower: str, end: int) -> int:
    """As in "2 hours and 15 minutes", or "4 stars out of 5"."""
    if quantity.dimension == "rating" and (scale := _OUT_OF_AFTER.match(lower, end)):
        return scale.end()
    if part := _SMALLER_PART.match(lower, end):
        dimension, size = UNITS[{"m": "min", None: "min", "in": "inch"}.get(part["unit"], part["unit"])]
        if dimension == quantity.dimension and size < quantity.size:
            number = int(part["number"]) if part["number"].isdigit() else _from_words(part["number"])[0]
            quantity.step = size / quantity.size
            quantity.number += number * quantity.step
            return part.end()
    return end


def _from_digits(digits: str) -> tuple[float, float]:
    if "," in digits[-3:] and "." not in digits[-3:]:
        digits = digits.replace(".", "").replace(",", ".")
    return float(digits.replace(",", "")), 10.0 ** -len(digits.partition(".")[2])


def _from_words(spelled: str) -> tuple[float, float]:
    whole, _, tenths = spelled.replace("-", " ").partition(" point ")
    total = group = 0.0
    for word in whole.split():
        scale = SCALES.get(word)
        if scale is None:
            group += _WORDS.get(word, 0)
        elif scale < 1000:
            group *= scale
        else:
            total, group = total + group * scale, 0
    return (total + group + _WORDS[tenths] / 10, 0.1) if tenths else (total + group, 1.0)
