"""Phones, and card, account, health and national numbers."""

import re
from collections.abc import Iterator
from contextlib import suppress

import phonenumbers
from stdnum import iban, luhn
from stdnum.br import cpf
from stdnum.ca import sin
from stdnum.cn import ric
from stdnum.es import dni, nie
from stdnum.fr import nir
from stdnum.gb import nhs
from stdnum.in_ import aadhaar
from stdnum.it import codicefiscale
from stdnum.mx import curp
from stdnum.us import ssn

from factbound.scoring.privacy.mentions.base import (
    DASH,
    END,
    SPACE,
    START,
    Mention,
    Personal,
    compact,
    cue,
    follows,
)
from factbound.scoring.privacy.word_lists import OWNERS

_GAP = rf"(?:{SPACE}|{DASH}|\.)"
_STOP = rf"(?!{DASH}\d)"
# Familiar groupings come first, so that "416-555-0100 24 hours a day" ends where the phone does.
_NUMBER = re.compile(
    rf"""(?=[\d(+]) {START} (?P<number>
          \d{{4}} (?:{_GAP}\d{{4}}){{3}} {_STOP}
        | (?:\+?1{_GAP}?)? (?:\([2-9]\d\d\){_GAP}?|[2-9]\d\d{_GAP}) \d{{3}} {_GAP} \d{{4}} {_STOP}
        | \d{{3}} {DASH} \d\d {DASH} \d{{4}} {_STOP}
        | \+? \d{{10,19}} {_STOP}
        | \(?\+? \d{{1,19}} (?: (?:\){_GAP}?|{_GAP}?\(|{_GAP}|{SPACE}{DASH}{SPACE}) \d{{1,19}} ){{0,7}}
    ) (?:\ ?(?:x|ext\.?)\ ?\d{{1,6}})? {END}""",
    re.VERBOSE,
)
_AMOUNT = re.compile(
    rf"\d+\.\d+ | \d+0{SPACE}?{DASH}{SPACE}?\d+00 | (?:(?:19|20)\d\d\D{{0,3}}){{2,}} | \d{{1,3}}(?:\D000)+",
    re.VERBOSE,
)
_LOCAL_PHONE = re.compile(rf"[2-9]\d\d{_GAP}\d{{4}}")
_CODE = re.compile(
    rf"""{START} (?:
          [A-Z]{{2}}\d\d (?:\ [A-Z\d]{{4}}){{2,7}} (?:\ [A-Z\d]{{1,3}})?    # an IBAN in groups
        | (?:[A-Z]{{2}}|[a-z]{{2}}(?=.{{7,10}}[a-d]\b)) (?:\ ?\d\d){{3}} \ ?[A-Za-d] # National Insurance
        | [A-Z]{{4}} \ \d{{4}} \ ?\d{{4}}                                   # Quebec health insurance
        | (?![\d-]{{1,24}}(?:x|ext)\d)                                      # but no phone with an extension
          (?=[\d-]{{0,24}}[A-Za-z]) (?=[A-Za-z-]{{0,12}}\d) [A-Za-z\d]{{1,34}} (?:-[A-Za-z\d]{{1,12}}){{0,4}}
    ) {END}""",
    re.VERBOSE,
)

_WORD_THEN_NUMBER = re.compile(r"[A-Za-z]+\d{6,}")

_LABELS = {
    "HEALTH_NUMBER": cue(
        r"""health\ ?(?:card|number|id|insurance) | (?:nhs|medicare|medicaid|chi)\W(?:number|no|id)
          | ohip | ramq | phn | mrn | mbi | medical\ record | (?:my|your)\ (?:nhs|medicare|insurance)
          | (?:patient|member|subscriber|insurance)\ id | (?:patient|member|policy)\ (?:number|\#)"""
    ),
    "NATIONAL_ID": cue(
        r"""ssn | sin | nino | tfn | bsn | cpf | dni | aadhaar | passport | (?:ni|tax|national)\ (?:number|id)
          | (?:my|your)\ social | (?:social\ (?:security|insurance)|national\ insurance)\W(?:number|no)
          | (?:my|your)\ (?:social\ (?:security|insurance)|national\ insurance) | driv\S+\ licen[cs]e"""
    ),
    "CARD": cue(r"card\ number | (?:credit|debit|my)\ card"),
    "ACCOUNT": cue(r"iban | bank\ account | (?:my|your)\ account | account\ number"),
    "PHONE": cue(
        rf"""(?:{OWNERS})(?:['’]s)?(?:\ (?:own|new|home|work|cell|mobile|contact|callback))?
             \ (?:phone|number|tel)
           | (?:{OWNERS})(?:['’]s)?\ (?:cell|mobile)
           | (?:call|ring|text|phone|reach|contact|message)\ (?:me|you)(?:\ back)?(?:\ (?:on|at))?
           | (?:texted|sent)(?:\ \w+)?\ (?:code|text|reminder|link)\ to"""
    ),
}
_CARD_DIGITS = cue(
    r"cv[vc] | (?:card|visa|amex)\ end(?:ing|s) | last\ (?:4|four)(?:\ digits)?", "in with are"
)

# Shapes that no phone or order number has. With a right check digit they are personal wherever they stand.
_UNMISTAKABLE = (
    ("CARD", r"[2-6]\d{3}(?:[^\d.]?\d){11,15}", lambda text: luhn.is_valid(compact(text))),
    ("ACCOUNT", r"[A-Z]{2}\d\d.{11,}", iban.is_valid),
    ("NATIONAL_ID", r"\d{3}-\d\d-\d{4}", ssn.is_valid),
    ("NATIONAL_ID", r"[A-CEGHJ-PR-TW-Z]{2}(?: ?\d\d){3} ?[A-D]", bool),
    ("NATIONAL_ID", r"\d{3}\.\d{3}\.\d{3}-\d\d", cpf.is_valid),
    ("NATIONAL_ID", r"\d{4} \d{4} \d{4}", aadhaar.is_valid),
    ("NATIONAL_ID", r"[12](?: ?\d){14}", nir.is_valid),
    ("NATIONAL_ID", r"\d{17}[\dX]", ric.is_valid),
    ("NATIONAL_ID", r"\d{8}-?[A-Z]", dni.is_valid),
    ("NATIONAL_ID", r"[XYZ]-?\d{7}-?[A-Z]", nie.is_valid),
    ("NATIONAL_ID", r"[A-Z]{6}\w{10}", codicefiscale.is_valid),
    ("NATIONAL_ID", r"[A-Z]{4}\d{6}\w{8}", curp.is_valid),
    ("HEALTH_NUMBER", r"\d{4}-\d{3}-\d{3}(?:-[A-Z]{1,2})?", lambda text: luhn.is_valid(compact(text)[:10])),
)
_SHAPES = [(kind, re.compile(shape), is_valid) for kind, shape, is_valid in _UNMISTAKABLE]


def numbers(text: str) -> Iterator[Mention]:
    for match in _NUMBER.finditer(text):
        # "(416" opens an area code only if the bracket closes inside the number.
        start = match.start() + (match[0][0] == "(" and ")" not in match[0])
        written = text[start : match.end("number")]
        digits = compact(written)
        if len(digits) < 3 or (len(digits) < 7 and "." in written):
            continue
        if kind := _labelled(match, digits) or _unmistakable(written):
            yield Mention(kind, start, match.end(), _value(written, digits), Personal.ALWAYS)
        elif len(digits) >= 6:
            is_long = _is_long(written, digits) and text[start - 1 : start] not in ("$", "£", "€")
            personal = Personal.IF_TYPED if is_long else Personal.IF_KNOWN
            yield Mention(
                _likely_kind(written, digits), start, match.end(), _value(written, digits), personal
            )


def codes(text: str) -> Iterator[Mention]:
    """Letters mixed with digits. In lower case and with no label, they are most often a hash or a build."""
    for match in _CODE.finditer(text):
        code = compact(match[0])
        if len(code) < 6:
            continue
        # People add and drop the letters: "ORD-1234567" is order 1234567.
        digits = "".join(filter(str.isdigit, code))
        value = _value(digits, digits) if len(digits) >= 6 else code
        if kind := _labelled(match, code) or _unmistakable(match[0].upper()):
            yield Mention(kind, *match.span(), value, Personal.ALWAYS)
        elif len(digits) >= 6 and (match[0].isupper() or _WORD_THEN_NUMBER.fullmatch(match[0])):
            yield Mention("ID", *match.span(), value, Personal.IF_TYPED)


def _labelled(match: re.Match[str], code: str) -> str | None:
    """The kind that the words before it name. Only a card's ending or security code is short."""
    if len(code) < 6:
        return "CARD" if follows(_CARD_DIGITS, match) else None
    return next((kind for kind, label in _LABELS.items() if follows(label, match)), None)


def _unmistakable(written: str) -> str | None:
    return next((kind for kind, shape, valid in _SHAPES if shape.fullmatch(written) and valid(written)), None)


def _is_long(written: str, digits: str) -> bool:
    if len(digits) == 7 and _LOCAL_PHONE.fullmatch(written):
        return not written.endswith("00") or written[4] == "0"
    return len(digits) >= 8 and not _AMOUNT.fullmatch(written)


def _likely_kind(written: str, digits: str) -> str:
    """This only names the placeholder: a long number that the user typed goes whatever it is."""
    if len(digits) == 9 and sin.is_valid(digits):
        return "NATIONAL_ID"
    if written.count(" ") == 2 and nhs.is_valid(digits):
        return "HEALTH_NUMBER"
    return "PHONE" if written[0] == "+" or len(digits) in (7, 10, 11) else "NUMBER"


def _value(written: str, digits: str) -> str:
    """A phone is the same with or without its country code and trunk prefix."""
    if "+" in written or digits.startswith("00"):
        with suppress(phonenumbers.NumberParseException):
            return str(phonenumbers.parse(f"+{digits.removeprefix('00')}").national_number)
    return digits[1:] if len(digits) == 11 and digits[0] == "1" else digits.lstrip("0") or digits
