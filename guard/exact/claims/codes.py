"""Finding the codes that only the facts show to be codes: "T-901146", "3.9.2", "zone B"."""

import re

from factbound.guard.exact.claims.model import Weight
from factbound.guard.exact.claims.names import Weighed
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import labels_of, words_of
from factbound.guard.exact.values.base import Mention
from factbound.guard.exact.values.codes import Code, form_of
from factbound.guard.exact.values.quantities import Quantity

_TOKEN = re.compile(r"(?<![\w$€£#@/.,:+-])[a-z\d]{1,20}(?:[_/.-][a-z\d]{1,20}){0,6}(?![\w%@/]|[-,:.]\w)")
_NO_CODE = re.compile(r"[a-z_/.-]+|\d{1,4}|\d+[.-]\d+|\d+[a-z]+|\d+([/-])\d+\1\d+|[\d-]{9,}")
_LETTER = re.compile(r"\b([A-Za-z]{3,20})(?::| is)? ([A-HJ-Z])(?![\w'&/-]|\.\w| [a-z]+ing\b)")
_MORE_LETTERS = re.compile(r" [A-Z]{2,3}\b")


def read_codes(document: Document, table: Table) -> list[Weighed]:
    """Words in the very form of a stored code. Digits alone count only if they are that code, or nearly."""
    forms = table.code_forms
    found = []
    for match in _TOKEN.finditer(document.lower) if forms else ():
        written = match[0]
        if len(written) > 3 and (stored := forms.get(form_of(written))) and not _NO_CODE.fullmatch(written):
            code = Code.of(written)
            if not written.isdigit() or (
                any(code.resembles(Code.of(other)) for other in stored[:50])
                and all(fact.value.number != int(written) for fact in table.stored(Quantity)[:500])
            ):
                found.append((with_its_letters(document, table, Mention(*match.span(), code)), Weight.PLAIN))
    return found


def read_letters(document: Document, table: Table) -> list[Weighed]:
    """A letter after the label of a field that holds one: "zone B"."""
    labels = {label for fact in table.stored(Code) if len(str(fact.raw)) == 1 for label in fact.context}
    return [
        (Mention(*match.span(2), Code.of(match[2].lower())), Weight.TENTATIVE)
        for match in (_LETTER.finditer(document.text) if labels else ())
        if not labels.isdisjoint(labels_of(words_of(match[1])))
    ]


def with_its_letters(document: Document, table: Table, mention: Mention) -> Mention:
    """A held code may go on after a space, as the number plate "KT19 XYR" does."""
    start, end, code = mention
    if isinstance(code, Code) and (letters := _MORE_LETTERS.match(document.text, end)):
        whole = Code.of(document.lower[start : letters.end()])
        held = (fact.value.joined for fact in table.stored(Code))
        if any(other.startswith(code.joined) and len(other) == len(whole.joined) for other in held):
            return Mention(start, letters.end(), whole)
    return mention
