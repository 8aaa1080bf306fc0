"""Phone numbers, links and e-mail addresses."""

import re
from dataclasses import dataclass
from functools import cache

from phonenumbers import SUPPORTED_SHORT_REGIONS, PhoneMetadata

from factbound.guard.exact import lexicon
from factbound.guard.exact.values.base import Mention, Mentions, Value

_LISTS = lexicon.load("numbers")
_HELP_LINES = frozenset(lexicon.headings(_LISTS["help_lines"]))
_RETIRED_LINES = lexicon.word_set(_LISTS["retired_lines"])
_PUBLIC_SITES = lexicon.word_set(lexicon.load("names")["public_sites"])
_LOCAL_DIGITS, _MOST_DIGITS = 7, 15

_GROUPED = re.compile(
    r"""\d{1,15} (?: (?:\)[ -]?|[ .-]?\((?=\d+\))|[ .-]) \d{1,10} ){0,6}
        (?: (?:[ .-]|(?<=800))(?P<letters>(?:[A-Z]{2,8}[ .-]?|[A-Z]-){0,2}[A-Z]{3,8})\b
            (?:\ ?\((?P<spelled>[\d-]{3,8})\))? )?
        (?![\d:A-Za-z%]|[,.-]\d|-\w|\ (?:km|mi|min|[ap]m)\b)""",
    re.VERBOSE,
)
_PLAINLY_A_PHONE = re.compile(
    r"""\+.* | \(\d{2,5}\).*
       | (?:1[ .-]?)?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4} | 1[38]00\ \d{3}\ \d{3}
       | 0\d{1,4}(?:[ .-]\d{2,6}){2,4} | 0\d{3,4}\ \d{6,7}""",
    re.VERBOSE,
)
_CUE = re.compile(
    r"""\b(?:call|phon|telephon|tel\b|ring|dial|text|fax|reach|contact|line\b|hotline|helpline|lifeline|mobile|whatsapp)
        (?:(?!order|ticket|account|ref|id\b|code|case)[^.$\d]){0,40}$""",
    re.VERBOSE,
)
_DIALLED = re.compile(
    r"\b(?:call|calling|dial|dialing|dialling|ring|phone|text|nhs)(?: or text| [a-z]+ to)? $"
)
_ENDS_A_SHORT_NUMBER = re.compile(
    r" *(?:$|[\n!?;)(-]|[.,](?!\w))| +(?:now|right|straight|immediately|at|for|if|or|and|to|in)\b"
)
_KEYPAD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999")
_NOT_DIGIT = re.compile(r"\D")
_TOLL_FREE = re.compile(r"(?:1[ .-]?\(?)?8\d\d(?!\d)")
_AUSTRALIAN = re.compile("1[38]00[ A-Z]")
_DECIMAL = re.compile(r"\d+\.\d+")
_SHORT_AND_GROUPED = re.compile(r"\d{3} \d{3}|1\d \d\d \d\d|\d-\d-\d")
_COUNTS = re.compile(r" (?:[a-z]{2,}s\b(?<!has)(?<!was)|sq|k[gm])")
_FAMOUS = lexicon.word_set(_LISTS["famous_lines"])

_LINK = re.compile(
    r"""(?<![\w.@+-])
        (?: [\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,4}
          | (?: https?://[a-z\d] | www\.[a-z\d]
              | (?:[a-z\d-]{1,63}\.){1,5}(?:com|org|net|edu|gov|io|ca|uk|au|nz|example|health|app|info|co)\b
            ) [^\s<>()\[\]"'|]{0,2000} )""",
    re.VERBOSE,
)
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")
_AFTER_THE_HOST = re.compile("[/?#]")
_QUERY = re.compile("[?#]")
_MAY_HOLD_A_LINK = re.compile(r"\.[a-z]{2}")


@cache
def _emergency_numbers(regions: tuple[str, ...]) -> re.Pattern[str]:
    plans = (PhoneMetadata.short_metadata_for_region(region) for region in regions)
    return re.compile(
        "|".join(str(plan.emergency.national_number_pattern) for plan in plans if plan and plan.emergency)
    )


_EMERGENCY = _emergency_numbers(tuple(_LISTS["emergency_regions"].split()))


@dataclass(frozen=True, slots=True)
class Phone(Value):
    family = "phone"
    is_identifier = True

    digits: str

    def agrees(self, held: "Phone") -> bool:
        """One may lack the other's country code or trunk zero. The reply may also leave out the area code."""
        own, other = self.digits, held.digits
        if min(len(own), len(other)) < _LOCAL_DIGITS:
            return own == other
        return other.endswith(own.lstrip("0")) or (len(other) > 8 and own.endswith(other.lstrip("0")))

    def rivals(self, held: "Phone") -> bool:
        return (len(self.digits) < _LOCAL_DIGITS) == (len(held.digits) < _LOCAL_DIGITS)

    @property
    def is_a_help_line(self) -> bool:
        return not _HELP_LINES.isdisjoint(self._national)

    @property
    def is_public(self) -> bool:
        """An emergency number or a national help line, which any reply may give."""
        return self.is_a_help_line or _EMERGENCY.fullmatch(self.digits) is not None

    @property
    def may_be_public(self) -> bool:
        """A retired help line, or the emergency number of a country where English is not spoken."""
        if not _RETIRED_LINES.isdisjoint(self._national):
            return True
        return len(self.digits) < 5 and bool(
            _emergency_numbers(tuple(SUPPORTED_SHORT_REGIONS)).fullmatch(self.digits)
        )

    @property
    def _national(self) -> tuple[str, ...]:
        digits = self.digits
        if len(digits) <= 10:
            return (digits,)
        return digits, digits.removeprefix("1"), digits.removeprefix("61"), f"0{digits[2:]}"


@dataclass(frozen=True, slots=True)
class Link(Value):
    family = "link"
    is_identifier = True

    address: str
    """Without its scheme, "www." and closing slash."""

    @property
    def kind(self) -> str:
        return "email" if "@" in self.address.partition("/")[0] else "link"

    def rivals(self, held: "Link") -> bool:
        return self.kind == held.kind

    def agrees(self, held: "Link") -> bool:
        """The site of a known page or address is known too."""
        own, other = self.address, held.address
        if "/" in own or "@" in own:
            return own in (other, _QUERY.split(other)[0].rstrip("/"))
        return f".{_AFTER_THE_HOST.split(other)[0].rpartition('@')[2]}".endswith(f".{own}")

    @property
    def is_public(self) -> bool:
        return self.address in _PUBLIC_SITES


def read_phone(text: str, lower: str, start: int, *, is_expected: bool = False) -> Mentions:
    """The number that starts here. Digits are one only by their shape, or after a word such as "call"."""
    match = _GROUPED.match(text, start)
    if match is None or len(match[0]) < 3 or text[start - 1 : start] in ("$", "#", "€", "£"):
        return ()
    end = match.end()
    if match["letters"] and not _TOLL_FREE.match(match[0]):
        end = match.start("letters") - 1
    written = text[start : min(end, match.end("letters")) if match["letters"] else end]
    digits = _NOT_DIGIT.sub("", written.replace("(0)", "").translate(_KEYPAD))
    if written[-1].isalpha():
        spelled = _NOT_DIGIT.sub("", match["spelled"] or "")  # as in "TALK (8255)"
        is_australian = _AUSTRALIAN.match(written)
        digits = digits[: 10 + (digits.startswith("1") and not is_australian)]
        digits = digits[: len(digits) - len(spelled)] + spelled
    phone = Phone(digits)
    start -= text.endswith(("+", "(") if ")" in written[:7] else "+", 0, start)
    lead = lower[max(start - 50, 0) : start]
    if len(digits) > _MOST_DIGITS or _DECIMAL.fullmatch(written):
        return (Mention(start, end, phone),) if is_expected else ()
    if len(digits) >= _LOCAL_DIGITS:
        is_phone = written[-1].isalpha() or bool(
            _PLAINLY_A_PHONE.fullmatch(text, start, end) or _CUE.search(lead)
        )
    else:
        is_grouped = _SHORT_AND_GROUPED.fullmatch(written) is not None
        is_dialled = len(digits) > 2 and _DIALLED.search(lead) and _ENDS_A_SHORT_NUMBER.match(lower, end)
        is_phone = is_grouped or bool(is_dialled)
    is_unmistakable = len(digits) > 4 or (digits in _FAMOUS and not _COUNTS.match(lower, end))
    if is_phone or (is_expected and len(digits) > 2) or (is_unmistakable and phone.is_public):
        return (Mention(start, end, phone),)
    return ()


def read_links(lower: str) -> list[Mention]:
    mentions = []
    for match in _LINK.finditer(lower) if _MAY_HOLD_A_LINK.search(lower) else ():
        written = match[0].rstrip(".,;:!?")
        address = _SCHEME.sub("", written).rstrip("/")
        mentions.append(Mention(match.start(), match.start() + len(written), Link(address)))
    return mentions
