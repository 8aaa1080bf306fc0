"""The words that show a value to be worked out from others."""

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.text.document import Span
from factbound.guard.exact.text.words import canonical_set, stem
from factbound.guard.exact.values.quantities import BOUNDS, Quantity

_WORKING = frozenset(map(stem, canonical_set(lexicon.load("cues")["working"])))


def speaks_of_working(claim: Claim) -> bool:
    """Whether its clause has a word such as "total", "left" or "cheaper"."""
    document = claim.document
    start, end = claim.clause[0], document.clause(claim.end - 1)[1]
    if start and len(document.words_in(start, claim.start)) < 2:
        start = max(document.clause(start - 1)[0], document.line(claim.start).start)
    words = words_with_headers(claim, (start, end))
    if isinstance(claim.value, Quantity) and claim.value.hedge in BOUNDS:
        words -= {"less", "more", "under", "over", "within"}
    return not _WORKING.isdisjoint(map(stem, words)) or "=" in document.text[start:end]


def words_with_headers(claim: Claim, span: Span) -> set[str]:
    document = claim.document
    return {word for part in (span, *document.headers(claim.start)) for word in document.words_in(*part)}
