"""Which fields of a record are personal, going by their keys."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from factbound.guard.credentials import is_credential
from factbound.guard.errors import ConfigError
from factbound.scoring.privacy.mentions import as_reference, find_mentions
from factbound.scoring.privacy.mentions.base import Mention, Personal
from factbound.scoring.privacy.mentions.secrets import looks_random
from factbound.scoring.privacy.word_lists import REFERENCES, YES_OR_NO

Path = tuple[str, ...]
"""The part of the row, then each key on the way to a value."""

PERSON = "\0"
"""Stands in a path where a record is a person's, although no key above it says so."""

SHORTEST_REPEAT = 3

_SUFFIX = r"(?:_(?:number|num|no|id))?"
_ALWAYS = {
    "BIRTH_DATE": r"dob|date_?of_?birth|birth_?(?:date|day)",
    "CARD": r"(?:credit_|debit_)card|card_(?:number|num|no)|cv[vc]|last_?(?:4|four)",
    "ACCOUNT": r"iban|bank_account|account_number",
    "HEALTH_NUMBER": r"health_(?:card|number|id)|nhs_(?:number|no)|ohip_number|mrn|phn|medical_record"
    r"|(?:patient|insurance|medicare|medicaid)_(?:id|number)",
    "NATIONAL_ID": r"ssn|sin|nino|social_(?:security|insurance)|national_(?:id|insurance)"
    r"|passport_(?:number|no)|tax_id|drivers?_licen[cs]e",
    "SECRET": r"pass(?:word|wd|code|phrase)|pwd"
    r"|(?:access|auth|refresh|id)_token|api_?key|secret|authorization",
}
_CONTACT = {
    "NAME": r"(?:first|last|full|given|family|middle|sur|user)_?name|name",
    "PHONE": r"(?:tele|cell_?|mobile_?)?phone|tel|mobile|cell",
    "ADDRESS": r"(?:street_)?addr(?:ess)?(?:_line)?_?\d?|street|line_?\d",
    "POSTCODE": r"zip(?:_?code)?|post(?:al)?_?code",
    "COORDINATE": r"lat|latitude|lng|lon|longitude|coord(?:inate)?s|lat_?(?:lng|lon)|location|position",
    "IP_ADDRESS": r"ip(?:_addr(?:ess)?)?",
}
_OWNER = (
    r"(?:user|patient|customer|caller|client|member|passenger|guest|recipient|applicant|employee|profile"
    r"|account_holder|emergency_contact|next_of_kin|shipping|ship_to|billing|delivery|(?<![a-z]_)home)s?"
)
_BETWEEN = r"(?:[._](?:contact|details|info|home|work|address|location|geo|primary|current|name))*"
_ANY_CONTACT = "|".join(f"(?P<{kind}>{keys})" for kind, keys in _CONTACT.items())

_KEY_START = r"(?<![^._])"
_SENSITIVE_KEY = re.compile(
    rf"{_KEY_START}(?:{'|'.join(f'(?P<{kind}>{keys})' for kind, keys in _ALWAYS.items())}){_SUFFIX}$"
)
_OWNED_KEY = re.compile(rf"{_KEY_START}{_OWNER}{_BETWEEN}[._](?:{_ANY_CONTACT}){_SUFFIX}$")
# A bare `name` in a request is as often a tool's or a model's as a person's.
_CONTACT_KEY = re.compile(rf"{_KEY_START}(?!name$)(?:{_ANY_CONTACT}){_SUFFIX}$")
_REFERENCE_KEY = re.compile(rf"{_KEY_START}(?:{REFERENCES})s?(?:[._](?:ids?|number|num|no|code|ref))?$")
PEOPLE = ("user", "patient", "customer", "caller", "client", "member", "passenger", "guest", "employee")
_PERSON = "|".join(PEOPLE)
_PERSON_ID = re.compile(rf"(?:{_PERSON})_(?:id|number)")
_PERSON_TOOL = re.compile(
    rf"(?:^|_)(?:{_PERSON}|profile)s?(?:$|_(?:by|id|details|info|profile|address|data))"
)
_ONLY_OF_PEOPLE = re.compile(rf"(?:{_ALWAYS['BIRTH_DATE']}|{_ALWAYS['NATIONAL_ID']}){_SUFFIX}")
_IN_WORDS = ("ADDRESS", "NAME", "SECRET")
_ONE_VALUE = ("BIRTH_DATE", "PHONE")
_DECIMAL = re.compile(r"-?\d+\.\d+")
_WORD_BREAK = re.compile(r"(?<=[a-z\d])(?=[A-Z])|[\W_]+")


@dataclass(frozen=True, slots=True)
class Field:
    kind: str
    personal: Personal
    configured: bool = False
    only_if_random: bool = False
    """The key may be an ordinary word, as `signature` and `token` are."""


_REFERENCE = Field("REFERENCE", Personal.IF_KNOWN)


def parse_fields(names: Iterable[str]) -> tuple[str, ...]:
    """The configured keys and dotted paths, spelt as `personal_field` compares them."""
    for name in (names := tuple(names)):
        if not re.fullmatch(r"\w[\w -]*(?:\.\w[\w -]*)*", name):
            raise ConfigError(
                f"{name!r} is not a personal field. Give a key such as member_id or a path such as "
                "customer.notes; lists need no brackets."
            )
    return tuple(_spell(name.split(".")) for name in names)


@lru_cache(maxsize=4096)
def personal_field(path: Path, configured: tuple[str, ...]) -> Field | None:
    named = [key for key in path if key != PERSON]
    whole, keys = _spell(named), _spell(named[1:])
    for name in configured:
        # Without a dot, `context` means a key of that name and not the row's passages.
        if f".{name}." in f".{whole if '.' in name else keys}.":
            return Field(name.rpartition(".")[2].upper(), Personal.ALWAYS, configured=True)
    owned = _spell("user" if key == PERSON else key for key in path[1:])
    if match := _SENSITIVE_KEY.search(keys) or _OWNED_KEY.search(keys) or _OWNED_KEY.search(owned):
        return Field(str(match.lastgroup), Personal.ALWAYS)
    if any(map(is_credential, named[1:])):
        return Field("SECRET", Personal.ALWAYS, only_if_random=True)
    if keys in ("name", "body.name"):
        return Field("NAME", Personal.IF_TYPED)
    if match := _CONTACT_KEY.search(keys):
        return Field(str(match.lastgroup), Personal.IF_TYPED)
    return _REFERENCE if _REFERENCE_KEY.search(keys) else None


@lru_cache(maxsize=1024)
def is_about_a_person(keys: tuple[str, ...]) -> bool:
    """A record with a birth date, or with a customer's id and no name of something else."""
    spelt = [_spell([key]) for key in keys]
    if any(map(_ONLY_OF_PEOPLE.fullmatch, spelt)):
        return True
    ids = [key for key in spelt if _PERSON_ID.fullmatch(key)]
    return bool(ids) and (ids[0] == spelt[0] or "name" not in spelt)


def is_person_tool(name: str) -> bool:
    """`get_customer_details` returns a person, and `get_customer_orders` does not."""
    return _PERSON_TOOL.search(_spell([name])) is not None


def mentions_under(field: Field | None, text: str) -> list[Mention]:
    """The key says what the value is. Its mentions say how the value may be written elsewhere."""
    found = find_mentions(text)
    if field is _REFERENCE:
        return [as_reference(mention, text) for mention in found]
    if field is None or not _can_be(field, text):
        return found
    marked = [m if m.personal is Personal.ALWAYS else m._replace(personal=field.personal) for m in found]
    if len(found) == 1 and (found[0].end - found[0].start >= len(text) - 1 or field.kind in _ONE_VALUE):
        return [marked[0]._replace(kind=field.kind, start=0, end=len(text))]
    # An address keeps its town, which a reply may mention alone, and a `location` may be only a town.
    is_place = field.kind == "COORDINATE" and not _DECIMAL.fullmatch(text)
    if not field.configured and (is_place or any(mention.kind == "ADDRESS" for mention in found)):
        return marked
    value = " ".join(text.casefold().split())
    if value in YES_OR_NO or len(value) < SHORTEST_REPEAT:
        # Too common to be the same value wherever it stands.
        value = f"{field.kind} {value}"
    return [Mention(field.kind, 0, len(text), value, field.personal), *marked]


def _can_be(field: Field, text: str) -> bool:
    """`accepts_credit_card: "yes"` holds no card, and `mobile: true` no phone."""
    if field.only_if_random:
        return looks_random(text)
    if field.configured or field.kind in _IN_WORDS:
        return bool(text.strip()) and (field.configured or text.lower() not in YES_OR_NO)
    return any(map(str.isdigit, text))


def _spell(keys: Iterable[str]) -> str:
    """`dateOfBirth`, `Date of birth` and `date-of-birth` are one key."""
    return ".".join(_WORD_BREAK.sub("_", key[:100]).strip("_").lower() for key in keys)
