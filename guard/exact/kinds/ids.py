"""Ids and codes: order numbers, flight numbers, seats, booking references."""

import re
from collections.abc import Iterator

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.facts.roles import rightful_field, roles_among
from factbound.guard.exact.kinds.phones import EMERGENCY_NUMBERS
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.amounts import CURRENCIES, UNITS
from factbound.guard.exact.text.calendar import ISO_DATE
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import is_excused
from factbound.guard.verdict import Finding

_LABEL_WORDS = lexicon.word_set(lexicon.load("wording")["code_labels"])
_LABEL = re.compile(rf"(?:\b{any_of(_LABEL_WORDS)}(?:\.|:| is| in| with)? #?|#|[x•.]{{3}} ?)$")
_VERSION = re.compile(r"v?\d{1,4}(?:\.\d{1,4}){2,3}(?!\.?\d)")
_TOKEN = re.compile(_VERSION.pattern + r"|[a-z0-9]{1,40}(?:[-_][a-z0-9]{1,40}){0,8}")
_TOKEN_START = re.compile(r"(?:[a-z0-9]{1,40}[-_]){0,8}[a-z0-9]{0,40}$")
_SPACED_PREFIX = re.compile(rf"\b(?!ID|PIN|SKU|(?i:{any_of(CURRENCIES)}) )[A-Z]{{2,3}} $")
_AMOUNT = re.compile(
    rf"""\d+(?:st|nd|rd|th|s|x|k|bn)?
           (?:-?{any_of(UNITS)}(?:\d+m(?:in)?)?)? (?:-[a-z]{{2,}})*  # 5km, 3-star, 2h30m
       | \d{{1,4}}-\d{{1,4}} (?:-?[a-z]+)*                          # 15-20
       | [a-z]{{3,}}-\d{{1,4}}s? (?:-[a-z]+)*                       # mid-1990s
       | (?:x|usd|cad|eur|gbp)\d+""",
    re.VERBOSE,
)
_GOES_ON_AS_AMOUNT = re.compile(rf"[.,]\d| ?{any_of(UNITS)}(?![a-z])")
_SERVICE = re.compile(rf"[A-Z][a-z]+{any_of(EMERGENCY_NUMBERS)}")
_GRADE = re.compile(r"[a-z]+\d")
_PIECE = re.compile(r"[a-z]+|\d+")
_SHAPE = str.maketrans("abcdefghijklmnopqrstuvwxyz0123456789", "a" * 26 + "9" * 10)
_LONGEST_AMOUNT, _LONGEST_CODE, _MAX_PIECES = 6, 40, 4


class Codes:
    def __init__(self, fields: list[Field]) -> None:
        self.holders: dict[str, list[Field]] = {}
        """By a code's letters and digits."""
        whole = [field for field in fields if _is_code_field(field)]
        self.shapes = {_squash(field.as_text).translate(_SHAPE): field for field in reversed(whole)}
        """By its pattern of letters and digits."""
        self.roles = roles_among(whole)
        for field in fields:
            for form in _forms(field):
                self.holders.setdefault(form, []).append(field)


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    since = 0
    for start, end, labelled in _candidates(reply):
        written, known = reply.lower[start:end], evidence.about(start, end, Codes)
        code = _squash(written.removeprefix("v") if _VERSION.match(written) else written)
        holders = [field for codes in known for field in codes.holders.get(code, ())[:FEW]]
        rightful = rightful_field(reply, (start, end), since, holders, [codes.roles for codes in known])
        alike = filter(None, (codes.shapes.get(code.translate(_SHAPE)) for codes in known))
        rival = rightful or next(alike, None)
        if not holders and rival is None and (" " in written or (code.isdigit() and len(code) < 4)):
            continue  # left to be read as a number
        reply.take(start, end)
        since = end
        if (holders and rightful is None) or _is_in_pieces(written, known):
            continue
        if not (labelled or rival or _stands_out(reply, evidence, start, end)):
            continue
        echoed = code in evidence.user.index(Codes).holders
        if not is_excused(reply, start, end, echoed=echoed, contradicted=bool(rival), as_subject=True):
            yield reply.finding("id", start, end, rival.shown if rival else None)


def _candidates(reply: Reply) -> Iterator[tuple[int, int, bool]]:
    """Tokens with a digit that are not amounts, and whether a word such as "order" or "gate" labels each."""
    free, has_labels = 0, "#" in reply.lower or not reply.vocabulary.isdisjoint(_LABEL_WORDS)
    for start in reply.numerals:
        if start < free or reply.read[start]:
            continue
        if reply.lower[start - 1 : start] != " " and (lead := reply.preceded_by(_TOKEN_START, start)):
            start = lead.start()
        token = _TOKEN.match(reply.lower, start)
        if token is None:
            continue
        free = token.end()
        is_masked = reply.lower.endswith(("•", ".."), 0, start)
        labelled = (has_labels or is_masked) and reply.preceded_by(_LABEL, start, reach=18) is not None
        if not token[0].isdigit():
            if _is_lettered_code(reply, token, labelled):
                yield start, free, labelled
        elif not _GOES_ON_AS_AMOUNT.match(reply.lower, free):
            if prefix := _SPACED_PREFIX.search(reply.text, max(start - 4, 0), start):
                yield prefix.start(), free, labelled
            is_long = free - start > _LONGEST_AMOUNT and not reply.lower.endswith((".", "$"), 0, start)
            if not reply.read[start] and (labelled or is_long):
                yield start, free, labelled


def _is_lettered_code(reply: Reply, token: re.Match[str], labelled: bool) -> bool:
    written = reply.text[token.start() : token.end()]
    if not labelled and reply.lower.endswith((".", ",", "$"), 0, token.start()):
        return False
    return (written.isupper() and (labelled or written[0].isalpha())) or not _AMOUNT.fullmatch(token[0])


def _stands_out(reply: Reply, evidence: Evidence, start: int, end: int) -> bool:
    """Short codes such as B12 and 4K are everyday words, unless they end a name: "Corvid X2"."""
    if _SERVICE.fullmatch(reply.text, start, end):
        return False
    if end - start > 4 and sum(map(str.isdigit, reply.lower[start:end])) > 2:
        return True
    return evidence.continues_a_value(start)


def _is_in_pieces(written: str, known: list[Codes]) -> bool:
    """A flight's carrier and number may stand in two fields."""
    pieces = _PIECE.findall(written)
    return len(pieces) == 2 and all(
        any(
            field.as_text == piece or field.is_prose
            for codes in known
            for field in codes.holders.get(piece, ())[:FEW]
        )
        for piece in pieces
    )


def _squash(text: str) -> str:
    return "".join(_PIECE.findall(text))


def _is_code_field(field: Field) -> bool:
    if field.key.type == "id":
        return 0 < len(field.as_text) < _LONGEST_CODE
    may_be_code = field.key.type is None or (
        field.key.type in ("rating", "category") and _GRADE.match(field.text)
    )
    if not may_be_code or field.text.isalpha() or ISO_DATE.fullmatch(field.text):
        return False
    return _TOKEN.fullmatch(field.text) is not None


def _forms(field: Field) -> set[str]:
    """The codes that a value holds: its tokens, runs of their pieces, and a code's last four characters."""
    text = field.as_text
    pieces = _PIECE.findall(text)
    forms = {_squash(token) for token in _TOKEN.findall(text)}
    for length in range(1, 3 if field.is_prose else _MAX_PIECES + 1):
        forms.update("".join(pieces[index : index + length]) for index in range(len(pieces)))
    if _is_code_field(field):
        forms.update(("".join(pieces), "".join(pieces)[-4:]))
    return forms
