"""Whether a claim is one of the statements that the settings allow, however it is worded."""

from functools import lru_cache

from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.claims.reading import read_claims
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.settings import Settings
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import concept_set

_ONLY_INTRODUCES = concept_set("call reach contact number")


@lru_cache(maxsize=1024)
def _claims_of(statement: str) -> list[Claim]:
    return read_claims(Document(statement), Table())


def is_allowed(claim: Claim, settings: Settings) -> bool:
    """The same value, said of the same thing."""
    return any(
        type(claim.value) is type(allowed.value)
        and (
            claim.value == allowed.value
            or (claim.value.family != "hours" and claim.value.agrees(allowed.value))
        )
        and allowed.labels - _ONLY_INTRODUCES <= claim.context
        for statement in settings.allowed
        for allowed in _claims_of(statement)
    )
