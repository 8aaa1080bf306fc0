"""The typed readings of one stored value. An ambiguous form, such as cents or dollars, has several."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.keys import DIMENSIONS, Key
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import Words, canonical_set, concept_set, split, words_of
from factbound.guard.exact.values.addresses import stored_address
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Phone, read_phone
from factbound.guard.exact.values.moments import WEEKDAYS, Clock, Date, on_the_24_hour_clock
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import STATE, TERMS, Flag, Term
from factbound.guard.exact.values.quantities import COUNT, CURRENCIES, SCALES, UNITS, Quantity
from factbound.guard.exact.values.scanning import scan

SHORT = 80
"""A longer string is prose."""

_LISTS = lexicon.load("keys")
_FLAG_VERBS = canonical_set(_LISTS["flag_verbs"])
_FLAG_FILLERS = canonical_set(_LISTS["flag_fillers"])
_STATUS_KEYS = lexicon.word_set(_LISTS["status_keys"])
_TRUTHS = {**dict.fromkeys(("true", "yes", "y"), True), **dict.fromkeys(("false", "no", "n"), False)}
_NUMERIC = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|[1-9]\d{0,18}|0)(?:\.\d{1,20})?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d[\d:.]*(?:z| ?utc| ?[-+]\d\d:?\d\d)?)?")
_ISO_DURATION = re.compile(r"p(?:(\d+)d)?t?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?")
_SECONDS = re.compile(r"\d{1,9}(?:\.\d{1,9})?s")
_DECIMAL = re.compile(r"[\d.]+")
_SIDES = re.compile(r"\d{1,5}(?:\.\d{1,3})?(?: ?[x×] ?\d{1,5}(?:\.\d{1,3})?){1,2}")
_TOKEN = re.compile(r"[#*•x]*[a-z\d][a-z\d_./:-]*")
_FOUR_DIGIT_TIME = re.compile(r"(?:[01]\d|2[0-3])[0-5][05]")
_FOUR_DIGIT_SPAN = re.compile(r"([0-2]\d)([0-5]\d) ?- ?([0-2]\d)([0-5]\d)")
_TIMED = concept_set("time start end open close departure arrival")
_DIGIT = re.compile(r"\d")
_OFFSET = re.compile(r"(?:utc|gmt)?([-+]\d\d?):?(\d\d)?")
_WITHOUT_CENTS = ("jpy", "krw", "vnd", "clp", "ugx")
_PERIODS = (("hour",), ("day",), ("week",), ("month",), ("year",))
_EPOCHS = 6e8, 4e9
"""From 1989 to 2096, in seconds."""
_SI_UNITS = {
    "duration": ("sec", "ms", "min"),
    "distance": ("m", "km", "mi"),
    "speed": ("m/s",),
    "weight": ("g", "kg"),
    "temperature": ("°c", "°f", "kelvin"),
    "data": ("bytes",),
}
_STATES_OF_A_FLAG: dict[tuple[Words, bool | None], list[Term]] = {
    (words_of(name), truth): TERMS.meanings[words_of(state)][-1:]
    for name, states in _LISTS["flag_states"].items()
    for truth, state in zip((True, False), states.split(), strict=True)
}


class Frame(NamedTuple):
    """What the fields beside and above a value say about how to read it."""

    currency: str = ""
    zone: tzinfo | None = None
    unit: str = ""
    """As written: a unit, a scale such as "millions", or a system such as "metric"."""
    period: float = 0.0


def zone_of(value: object) -> tzinfo | None:
    with suppress(ValueError, OSError, LookupError):
        if isinstance(value, int):
            return timezone(
                timedelta(seconds=value * (3600 if abs(value) < 15 else 60 if abs(value) < 900 else 1))
            )
        if isinstance(value, str):
            if offset := _OFFSET.fullmatch(value.lower()):
                minutes = abs(int(offset[1])) * 60 + int(offset[2] or 0)
                return timezone(timedelta(minutes=-minutes if offset[1][0] == "-" else minutes))
            return ZoneInfo(value)
    return None


@lru_cache(maxsize=8192, typed=True)
def readings(key: Key, value: str | float | None, frame: Frame) -> tuple[Value, ...]:
    """A string must be short."""
    if isinstance(value, str):
        return _text(key, value, frame)
    if value is None or isinstance(value, bool):
        words = key.written[key.written[:1] == ("is",) :]
        return Flag(quality_of(key), value), *_STATES_OF_A_FLAG.get((words, value), ())
    if not abs(value) < 1e30:
        return ()
    if value in (0, 1) and key.written and key.written[0] in ("is", "has", "can"):
        return (Flag(quality_of(key), bool(value)),)
    if (
        key.type == "hours"
        and type(value) is int
        and 100 <= value <= 2400
        and value % 100 < 60
        and value % 5 == 0
    ):
        return Clock(frozenset([value // 100 * 60 + value % 100])), Quantity(value)
    if key.type in ("id", "phone", "address"):
        return _text(key, str(value), frame)
    return _number(key, value, frame)


@lru_cache(maxsize=1024)
def quality_of(key: Key) -> Words:
    """What a yes/no field is about: `hasEmergencyRoom` is about an emergency room."""
    words = split(" ".join(key.written))
    core = (
        tuple(word for word in words[words[0] in _FLAG_VERBS :] if word not in _FLAG_FILLERS) if words else ()
    )
    if core and words[-1] == "in":
        return (*core, "in")  # as in `accepts_walk_ins`
    if not core and len(key.path) > 1:
        return split(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key.path[-2]).lower())
    return core


def _number(key: Key, number: float, frame: Frame) -> tuple[Value, ...]:
    if key.type == "coordinate":
        return (Quantity(number, dimension=COUNT),)
    if (not key.unit or key.type == "duration") and number > 1e7 and not key.is_an_amount:
        seconds = number / 1000 if number > _EPOCHS[1] else number
        if _EPOCHS[0] < seconds < _EPOCHS[1]:
            return *_moment(datetime.fromtimestamp(seconds, UTC), frame), Code.of(str(int(number)))
        if 19_000_101 <= number <= 20_991_231:
            with suppress(ValueError):
                return Date.of(datetime.strptime(str(int(number)), "%Y%m%d")), Code.of(str(int(number)))
    dimension = key.type if key.type in DIMENSIONS else None
    unit, scale = key.unit or "", key.scale * SCALES.get(frame.unit.removeprefix("in ").removesuffix("s"), 1)
    if frame.unit.startswith("e-") and key.is_an_amount:
        scale = float(f"1{frame.unit}")
    if (
        not unit
        and frame.unit in UNITS
        and dimension in (None, COUNT, UNITS[frame.unit][0])
        and "per" not in key.written
    ):
        dimension, unit = UNITS[frame.unit][0], frame.unit
    if dimension == "money" and ((unit and unit not in CURRENCIES) or frame.unit in ("minor", "minor_units")):
        unit, scale = "", 0.01
    if dimension in ("money", None) and not unit:
        unit = frame.currency.lower() * (frame.currency.lower() in CURRENCIES)
    quantity = Quantity(
        number * scale, 1, dimension, unit, "under" * key.is_limit or None, key.period or frame.period
    )
    others = _other_readings(quantity, key, number, scale, frame)
    # Payment services write the currency in lower case, and amounts in its smallest unit.
    return (*others, quantity) if dimension == "money" and frame.currency.islower() else (quantity, *others)


def _other_readings(
    quantity: Quantity, key: Key, number: float, scale: float, frame: Frame
) -> list[Quantity]:
    dimension, others = quantity.dimension, []
    if (
        0 < abs(number) <= 1
        and (number % 1 or dimension in (None, "percentage"))
        and (dimension in (None, "percentage", "rating", COUNT) or "discount" in key.written)
    ):
        others.append(replace(quantity, number=number * 100, dimension="percentage", unit=""))
    if dimension is None and key.written[-1:] == ("min",) and len(key.written) > 1:
        others.append(replace(quantity, dimension="duration", unit="min"))
    if (
        dimension in (None, "money")
        and (frame.currency or "amount" in key.written)
        and scale == 1
        and type(number) is int
        and frame.currency.lower() not in _WITHOUT_CENTS
    ):
        currency = frame.currency.lower() * (frame.currency.lower() in CURRENCIES)
        others.append(replace(quantity, number=number / 100, dimension="money", unit=currency))
    is_a_guess = (dimension == COUNT and type(number) is float) or key.written[-1:] in _PERIODS
    if (
        is_a_guess and frame.currency.lower() in CURRENCIES
    ):  # as in {"parts": 32.0, "week": 180, "ccy": "GBP"}
        others.append(replace(quantity, dimension="money", unit=frame.currency.lower()))
    if not quantity.unit:
        others += [replace(quantity, unit=unit) for unit in _SI_UNITS.get(dimension or "", ())]
    return others


def _moment(moment: datetime, frame: Frame) -> tuple[Value, ...]:
    if moment.tzinfo and frame.zone and not moment.utcoffset():
        local = moment.astimezone(frame.zone)
        is_a_day = (moment.hour, moment.minute) == (0, 0)
        return *_moment(local, Frame()), *([Date.of(moment)] if is_a_day else [])
    offset = moment.replace(tzinfo=moment.tzinfo or frame.zone).utcoffset()
    is_floating = moment.tzinfo is UTC or (moment.tzinfo is not None and moment.tzname() == "UTC")
    offsets = () if offset is None else (int(offset.total_seconds()) // 60,)
    clock = Clock(frozenset([moment.hour * 60 + moment.minute]), offsets, is_floating=is_floating)
    return Date.of(moment, is_floating=is_floating), clock


def _text(key: Key, text: str, frame: Frame) -> tuple[Value, ...]:
    plain = clean(text).strip()
    lower = plain.lower()
    if lower in _TRUTHS and key.type not in ("address", "id", "name"):
        return (Flag(quality_of(key), _TRUTHS[lower]),)
    if not _DIGIT.search(lower):
        values = _wording(key, plain, lower)
        return (*values, *_scanned(key, plain)) if "." in lower or lower[:3] in WEEKDAYS else values
    if _FOUR_DIGIT_TIME.fullmatch(lower) and not _TIMED.isdisjoint(key.context):
        return (Clock(frozenset([int(lower[:2]) * 60 + int(lower[2:])])),)
    if typed := _typed(key, lower, frame) or _several(key, lower, frame):
        return typed
    if key.type == "phone" and (phones := read_phone(plain, lower, _first_digit(lower), is_expected=True)):
        return phones[0].value, *_scanned(key, plain[phones[0].end :])
    if key.type == "address":
        return stored_address(lower), Name.of(split(lower))
    is_token = _TOKEN.fullmatch(lower) is not None
    if key.type == "id" and (is_token or len(lower) < 12):
        is_tail = lower[0] in "*•" or key.written[-1] in ("4", "four", "mask")
        if len(lower) < 4 and lower.isdigit():
            return Code.of(lower), Quantity(int(lower), 1, COUNT)
        return Code.of(lower, is_tail=is_tail), *([Phone(re.sub(r"\D", "", lower))] if len(lower) > 9 else [])
    scanned = _scanned(key, plain)
    if (
        plain.isupper()
        and len(plain) < 10
        and " " in plain
        and all(isinstance(value, Code) for value in scanned)
    ):
        scanned.append(Code.of(lower))  # a number plate, with or without its space
    is_a_code = lower[0].isalpha() and not any(value.family in ("link", "date", "time") for value in scanned)
    if is_token and key.type != "name" and (is_a_code or all(isinstance(value, Code) for value in scanned)):
        return Code.of(lower, is_tail=lower[0] in "*•"), Name.of(split(lower), is_proper=False)
    return *_wording(key, plain, lower), *scanned


def _several(key: Key, lower: str, frame: Frame) -> tuple[Value, ...]:
    """The values that one token runs together, as "0900-1730" and "3.5x2" do."""
    if key.type == "hours" and (span := _FOUR_DIGIT_SPAN.fullmatch(lower)):
        return tuple(_scanned(key, "{}:{}-{}:{}".format(*span.groups())))
    if key.type != "id" and _SIDES.fullmatch(lower):
        sides = (value for side in _DECIMAL.findall(lower) for value in _number(key, float(side), frame))
        return *sides, Code.of(lower)
    return ()


def _first_digit(lower: str) -> int:
    return next(index for index, character in enumerate(lower) if character.isdigit())


def _typed(key: Key, lower: str, frame: Frame) -> tuple[Value, ...]:
    """A number, a moment or a duration that is stored as a string."""
    if key.type not in ("id", "phone", "address", "name") and _NUMERIC.fullmatch(lower):
        digits = lower.replace(",", "")
        number = _number(key, float(digits) if "." in digits else int(digits), frame)
        return (*number, Code.of(lower)) if len(lower) > 3 and lower.isdigit() else number
    if _ISO.fullmatch(lower):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(lower.upper().replace("UTC", "Z").replace(" Z", "Z"))
            return _moment(moment, frame) if len(lower) > 10 else (Date.of(moment),)
    if key.type == "duration" and _SECONDS.fullmatch(lower):
        return (Quantity(float(lower[:-1]), 1, "duration", "sec"),)
    if lower[0] == "p" and key.type != "id" and (parts := _ISO_DURATION.fullmatch(lower)):
        seconds = sum(
            int(part or 0) * size for part, size in zip(parts.groups(), (86400, 3600, 60, 1), strict=True)
        )
        return (Quantity(seconds / 60, 1, "duration", "min"),)
    return ()


def _wording(key: Key, plain: str, lower: str) -> tuple[Value, ...]:
    words = split(lower)
    if not words or (key.type != "name" and not re.search(r"[^\W\d]", lower)):
        return ()
    is_a_code = "_" in plain or (plain.isupper() and key.type == "category")
    values: list[Value] = [
        Name.of(words, is_proper=not plain.islower() and lower[-2:] not in ("am", "pm") and not is_a_code)
    ]
    if key.type == "address" and len(words) > 1:
        values.append(stored_address(lower))
    if key.type == "id" or (len(plain) == 1 and plain.isupper()):
        values.append(Code.of(lower))
    if len(words) <= 4:
        is_a_status = not _STATUS_KEYS.isdisjoint(key.written) and key.type != "address"
        for first, last, terms in TERMS.find(words)[: 1 if is_a_status else 3]:
            is_whole = last - first == len(words)
            is_a_state = is_a_status or (is_whole and plain.isupper())
            is_qualified = not {"not", "partially", "partial", "non"}.isdisjoint(words)
            values += [
                term
                for term in terms
                if not is_qualified
                and (is_a_state if term.group == STATE else is_whole or key.type in ("category", "name"))
            ]
        if (
            is_a_status
            and not any(isinstance(value, Term) for value in values)
            and len(words) > 0
            and len(plain) > 2
        ):
            values.append(Term(STATE, frozenset([" ".join(words)])))
    return tuple(values)


def _scanned(key: Key, plain: str) -> list[Value]:
    values: list[Value] = []
    for _, _, value in scan(Document(plain)):
        if isinstance(value, Quantity) and not value.dimension:
            dimension = key.type if key.type in DIMENSIONS else COUNT
            value = replace(value, dimension=dimension, unit=key.unit or "")
        elif isinstance(value, Clock):
            value = replace(value, minutes=frozenset(on_the_24_hour_clock(set(value.minutes))))
        values.append(whole_date(value))
    return values + [Date(None, None, None, day) for day in _listed_days(plain.lower())]


def whole_date(value: Value) -> Value:
    """A date with its weekday, where that can be worked out."""
    day = value.whole() if isinstance(value, Date) and not value.is_swappable else None
    return Date.of(day) if day else value


def _listed_days(lower: str) -> list[int]:
    """As in "TUE" and "Wed-Sun"."""
    days = [WEEKDAYS.get(word) for word in re.split(r" ?[-,/] ?", lower)]
    if None in days:
        return []
    first, *rest = (day or 0 for day in days)
    if len(rest) == 1 and "-" in lower:
        return [(first + step) % 7 for step in range((rest[0] - first) % 7 + 1)]
    return [first, *rest]
