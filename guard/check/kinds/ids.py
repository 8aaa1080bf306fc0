"""Ids and codes: order numbers, flight numbers, seats, booking references."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.roles import Roles, rightful_field, roles_among
from factbound.guard.check.lexicon import any_of
from factbound.guard.check.text.amounts import UNITS
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import is_excused
from factbound.guard.verdict import Finding

_TOKEN = re.compile(r"[a-z0-9]{1,40}(?:[-_][a-z0-9]{1,40}){0,8}")
_TOKEN_START = re.compile(r"(?:[a-z0-9]{1,40}[-_]){0,8}[a-z0-9]{0,40}$")
_LABELS = any_of(lexicon.load("wording")["code_labels"])
_LABELLED = re.compile(rf"(?:\b{_LABELS}(?:\.|:| is| in| with)? #?|#|[x•.]{{3}} ?)$")
_AMOUNT = re.compile(
    rf"""\d+(?:st|nd|rd|th|s|x|k|bn)?(?:-?{any_of(UNITS)}(?:\d+m(?:in)?)?)?(?:-[a-z]{{2,}})*
       | \d{{1,4}}-\d{{1,4}}(?:-?[a-z]+)* | x\d+ | [a-z]{{3,}}-\d{{1,4}}s?(?:-[a-z]+)* | (?:usd|cad|eur|gbp)\d+""",
    re.VERBOSE,
)
_PIECE = re.compile(r"[a-z]+|\d+")
_SHAPE = str.maketrans("abcdefghijklmnopqrstuvwxyz0123456789", "a" * 26 + "9" * 10, "-_ #")
_MAX_PIECES = 4


@dataclass(slots=True)
class Codes:
    holders: dict[str, list[Field]]
    """By the code's letters and digits."""
    shapes: dict[str, Field]
    """By its pattern of letters and digits."""
    roles: Roles


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    since = free = 0
    for numeral in reply.numerals:
        if numeral < free or reply.read[numeral] or not (token := _token_at(reply.lower, numeral)):
            continue
        start, end = token.span()
        free = end
        labelled = _LABELLED.search(reply.lower, max(start - 18, 0), start) is not None
        if not _is_code(reply, token, labelled):
            continue
        code, known = _squash(token[0]), evidence.about(start, end, _codes)
        rival = next(
            (codes.shapes[shape] for codes in known if (shape := code.translate(_SHAPE)) in codes.shapes),
            None,
        )
        if matched := [field for codes in known for field in codes.holders.get(code, ())[:20]]:
            reply.take(start, end)
            if rival := rightful_field(reply, (start, end), since, matched, [codes.roles for codes in known]):
                yield reply.finding("id", start, end, rival.shown)
            since = end
        elif not (code.isdigit() and len(code) < 4 and rival is None):
            reply.take(start, end)
            if _is_claim(reply, evidence, token, labelled or rival is not None) and not _in_pieces(
                token[0], known
            ):
                echoed = code in evidence.user.index(_codes).holders
                if not is_excused(
                    reply, start, end, echoed=echoed, contradicted=rival is not None, as_subject=True
                ):
                    yield reply.finding("id", start, end, rival.shown if rival else None)


def _token_at(lower: str, numeral: int) -> re.Match[str] | None:
    start = numeral
    if (
        numeral
        and lower[numeral - 1] != " "
        and (lead := _TOKEN_START.search(lower, max(numeral - 40, 0), numeral))
    ):
        start = lead.start()
    return _TOKEN.match(lower, start)


def _is_code(reply: Reply, token: re.Match[str], labelled: bool) -> bool:
    """As opposed to an amount, such as "5km", "3-star" or "30-day"."""
    start, end = token.span()
    if reply.lower[start - 1 : start] in (".", ",", "$") and not labelled:
        return False
    if token[0].isdigit():
        return not re.match(r"[.,]\d|%", reply.lower[end : end + 2]) and (
            len(token[0]) > 6
            or (labelled and not re.match(rf" {any_of(UNITS)}\b", reply.lower[end : end + 14]))
        )
    if labelled and reply.text[start:end].isupper():
        return True
    return not _AMOUNT.fullmatch(token[0]) or (reply.text[start:end].isupper() and token[0][0].isalpha())


def _is_claim(reply: Reply, evidence: Evidence, token: re.Match[str], expected: bool) -> bool:
    """Short codes such as B12 and 4K are everyday words, unless a label or the facts suggest otherwise."""
    if expected or (len(token[0]) > 4 and sum(map(str.isdigit, token[0])) > 2):
        return True
    start = token.start()
    return (
        not evidence.text_only
        and re.search(r"[A-Z]\w+ $", reply.text[max(start - 20, 0) : start]) is not None
        and reply.text[start].isupper()
        and not reply.before(start).endswith("vitamin ")
    )


def _in_pieces(token: str, known: list[Codes]) -> bool:
    """A flight's carrier and number may stand in two fields."""
    pieces = _PIECE.findall(token)
    return len(pieces) == 2 and all(
        any(
            field.shown.lower() == piece or field.is_prose
            for codes in known
            for field in codes.holders.get(piece, ())[:20]
        )
        for piece in pieces
    )


def _squash(text: str) -> str:
    return "".join(_PIECE.findall(text))


def _codes(fields: list[Field]) -> Codes:
    codes = Codes({}, {}, {})
    whole = []
    for field in fields:
        text = field.text or (field.shown if field.is_number else "")
        forms = _forms(text, field.is_prose)
        if (
            forms
            and len(text) < 40
            and (
                field.key.type == "id"
                or (field.key.type is None and _TOKEN.fullmatch(text) and not text.isalpha())
            )
        ):
            code = _squash(text)
            whole.append(field)
            forms.add(code[-4:])
            if not field.is_number or field.key.type == "id":
                codes.shapes.setdefault(code.translate(_SHAPE), field)
        for form in forms:
            codes.holders.setdefault(form, []).append(field)
    codes.roles = roles_among(whole)
    return codes


def _forms(text: str, is_prose: bool) -> set[str]:
    """The codes that a text can be said to hold: its tokens, their pieces, and runs of those."""
    pieces = _PIECE.findall(text)
    forms = {_squash(token) for token in _TOKEN.findall(text)} | set(pieces)
    for length in range(2, 3 if is_prose else _MAX_PIECES + 1):
        forms.update("".join(pieces[index : index + length]) for index in range(len(pieces)))
    return forms | {"".join(pieces)} if pieces and not is_prose else forms
